module

public import Formal.Chain.Contraction
public import Formal.DQ.Milestones
public import Formal.DRL.LearnerTables
public import Formal.MDP.Mirror
public import Formal.Meta.Certificate.Analysis
public import Formal.Meta.Certificate.Counts
public import Formal.Meta.Certificate.Finite
public import Formal.Meta.Certificate.FirstTime
public import Formal.Meta.Certificate.Matrix
public import Formal.Meta.Certificate.Measure
public import Formal.Meta.Certificate.Optimal
public import Formal.Meta.Certificate.Reachability
public import Formal.Meta.Certificate.Samples
public import Formal.Meta.Certificate.Series
public import Formal.Meta.Certificate.Supremum
public import Formal.Meta.Certificate.Values
public import Formal.TD.Coercivity
public import Formal.Textbook.Linear
public import Hunt

/-!
# All that the library teaches the hunt

`formal-rl` adds this module to a file that imports the library. It gathers the modules that have
rules or finite models in them, and the extensions of `Formal/Meta/Certificate/`, which evaluate the
notions that need a guess. See `docs/certificates.md`.
-/
