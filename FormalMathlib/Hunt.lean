module

public import FormalMathlib.Hunt.Density
public import FormalMathlib.Hunt.Divisors
public import FormalMathlib.Hunt.ENNReal
public import FormalMathlib.Hunt.Euclidean
public import FormalMathlib.Hunt.Exp
public import FormalMathlib.Hunt.Finset
public import FormalMathlib.Hunt.Floor
public import FormalMathlib.Hunt.IntegerRange
public import FormalMathlib.Hunt.Integral
public import FormalMathlib.Hunt.Inverse
public import FormalMathlib.Hunt.Kernel
public import FormalMathlib.Hunt.Lebesgue
public import FormalMathlib.Hunt.Log
public import FormalMathlib.Hunt.Matrix
public import FormalMathlib.Hunt.MatrixNorm
public import FormalMathlib.Hunt.MatrixSeries
public import FormalMathlib.Hunt.Maximum
public import FormalMathlib.Hunt.Measure
public import FormalMathlib.Hunt.Mixing
public import FormalMathlib.Hunt.NNReal
public import FormalMathlib.Hunt.NNRealPower
public import FormalMathlib.Hunt.Norm
public import FormalMathlib.Hunt.Numbers
public import FormalMathlib.Hunt.PMF
public import FormalMathlib.Hunt.PosDef
public import FormalMathlib.Hunt.Power
public import FormalMathlib.Hunt.Prime
public import FormalMathlib.Hunt.Range
public import FormalMathlib.Hunt.Recurrence
public import FormalMathlib.Hunt.Sample
public import FormalMathlib.Hunt.Series
public import FormalMathlib.Hunt.Sqrt
public import FormalMathlib.Hunt.Stochastic
public import FormalMathlib.Hunt.Supremum
public import FormalMathlib.Hunt.Tuple
public import FormalMathlib.Hunt.Variance

/-!
# Hunting Mathlib's statements

Import this for the tactic `hunt` on goals in Mathlib's terms. It needs `Hunt` and Mathlib, and not
`Formal`. `docs/mathlib-hunts.md` says what is covered.

Each rule is a proved lemma that rewrites one of Mathlib's notions, until only arithmetic and
*primitives* are left. `harness/hunt/notions/mathlib.py` evaluates those. A rule matches only the
instances that it is stated with.

## Implementation notes

Each module below marks with `-- trigger` the imports that define its notions. The command
`formal-rl` adds the module to a file that has those imports, directly or not.
-/
