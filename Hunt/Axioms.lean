module

public meta import Lean.Elab.Command

/-!
# The standard axioms

The audit of a library and the check of a certificate both hold a proof to this list.
-/

public meta section

namespace Hunt

open Lean

/-- The only axioms that a proof may rest on. -/
def standardAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- Prints `standardAxioms`, for `harness/hunt/certificate.py`. -/
scoped elab "#standard_axioms" : command => logInfo s!"standard axioms: {standardAxioms}"

end Hunt
