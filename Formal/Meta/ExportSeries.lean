module

public import Formal.DQ.Milestones
public import Formal.DRL.Finite

/-!
# The closed forms that the export uses

The harness never adds up a series. It evaluates the right side of one of the theorems listed
here, and only on models that satisfy the theorem's hypotheses.
-/

public section

namespace Formal

/-- Theorems `HasSum f a`, and equations for quantities that are defined by series. -/
meta def Meta.Export.closedForms : List Lean.Name :=
  [``MDP.IsValid.V_eq, ``MDP.IsValid.occupancy_eq, ``IsErgodic.hasSum_groupInverse,
    ``IsErgodic.hasSum_excess, ``DQ.hasSum_actionValue, ``IsDiscounted.hasSum,
    ``IsDiscounted.hasSum_mulVec, ``IsDiscounted.hasSum_vecMul, ``hasSum_geometric,
    ``DRL.FiniteModel.IsValid.d_eq, ``DRL.FiniteModel.IsValid.q_eq, ``DRL.FiniteModel.IsValid.ρ_eq]

/-- How a variable that is made of measures is sampled: as one of these, applied to a finite object
and the proof that it is valid. A type that is left open has two elements. -/
meta def Meta.Export.finiteModels : List Lean.Name :=
  [``DRL.FiniteModel.IsValid.toModel, ``IsStochastic.toKernel]

end Formal
