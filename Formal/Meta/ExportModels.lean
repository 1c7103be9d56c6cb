module

public import Formal.Meta.Certificate.Values
public import Formal.Meta.ExportSeries

/-!
# The finite models that the export uses

A measure, a kernel or a learner is no table of numbers. A variable of such a type is sampled as a
finite object that stands for one.
-/

@[expose] public section

namespace Formal.Meta.Export

/-- Each takes a finite object and the proof that it is valid. A type that is left open has two
elements. -/
meta def finiteModels : List Lean.Name :=
  [``DRL.FiniteModel.IsValid.toModel, ``DRL.LearnerTables.IsValid.toLearners,
    ``IsStochastic.toKernel, ``ofMasses]

end Formal.Meta.Export
