module

public import Formal.DQ.Milestones
public import Formal.DRL.Finite
public import Formal.DRL.LearnerTables
public import Formal.MDP.Mirror
public import Formal.Textbook.Linear

/-!
# The closed forms that the export uses

The harness never adds up a series, and never tries every real vector. It evaluates the right side
of one of the theorems listed here, and only on models that satisfy the theorem's hypotheses.
-/

public section

namespace Formal

/-- Theorems `HasSum f a`, equations and equivalences for what cannot be evaluated as it stands, and
sufficient conditions for what cannot be decided, such as that irrational weights sum to one. -/
meta def Meta.Export.closedForms : List Lean.Name :=
  [``MDP.IsValid.V_eq, ``MDP.IsValid.occupancy_eq, ``IsErgodic.hasSum_groupInverse,
    ``IsErgodic.hasSum_excess, ``DQ.hasSum_actionValue, ``IsDiscounted.hasSum,
    ``IsDiscounted.hasSum_mulVec, ``IsDiscounted.hasSum_vecMul, ``hasSum_geometric,
    ``DRL.FiniteModel.IsValid.d_eq, ``DRL.FiniteModel.IsValid.q_eq, ``DRL.FiniteModel.IsValid.ρ_eq,
    ``DRL.LearnerTables.IsValid.isMeasurable, ``isProbabilityMeasure_ofWeights_iff,
    ``Measure.ext_iff_singleton, ``MDP.isStochastic_mirrorStep, ``MDP.isStochastic_mirrorDescent,
    ``Textbook.fitError_le_iff]

end Formal
