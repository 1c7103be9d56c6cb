module

public import Formal.Chain.Ergodic
public import Formal.Chain.GroupInverse
public import Formal.Chain.Mixing
public import Formal.Chain.Perturbation
public import Formal.Chain.Stochastic
public import Formal.Chain.TotalVariation
public import Formal.Chain.TwoState
public import Formal.DQ.Bias
public import Formal.DQ.Defs
public import Formal.DQ.Examples
public import Formal.DQ.Milestones
public import Formal.DQ.Refutations
public import Formal.Foundation.Abs
public import Formal.Foundation.Elimination
public import Formal.Foundation.Exp
public import Formal.Foundation.Field
public import Formal.Foundation.Fintype
public import Formal.Foundation.Limit
public import Formal.Foundation.Log
public import Formal.Foundation.Matrix
public import Formal.Foundation.Maximum
public import Formal.Foundation.Model
public import Formal.Foundation.Order
public import Formal.Foundation.Product
public import Formal.Foundation.RatCast
public import Formal.Foundation.Real
public import Formal.Foundation.Result
public import Formal.Foundation.Series
public import Formal.Foundation.Sqrt
public import Formal.Foundation.Sum
public import Formal.Foundation.Tactic.Attr
public import Formal.Foundation.Tactic.Facts
public import Formal.Foundation.Tactic.GCongr
public import Formal.Foundation.Tactic.Linarith
public import Formal.Foundation.Tactic.Nonlinear
public import Formal.Foundation.Tactic.NormNum
public import Formal.Foundation.Tactic.Positivity
public import Formal.Foundation.Tactic.Reify
public import Formal.Foundation.Tactic.Simplex
public import Formal.Foundation.Tactic.Term
public import Formal.Foundation.Vector
public import Formal.Meta.Audit
public import Formal.Meta.Dependencies

/-!
# Machine-checked reinforcement-learning theory

`import Formal` and `open Formal` give the whole library. `make imports` writes this file.
-/
