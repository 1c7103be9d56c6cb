module

public import Formal.Foundation.Fintype
public meta import Lean.Elab.Deriving.Basic

/-!
# `deriving Fintype` for enumerations

An inductive type whose constructors take no arguments is finite, and `univ` lists them in the order
of their declaration:

```
inductive Action | run | repair deriving Fintype
```

Decidable equality is derived too, unless the type has it already. The handler belongs to
`Formal.Fintype` alone, so Mathlib's handler for its own class is not touched.
-/

public meta section

namespace Formal

open Lean Elab Command

/-- Declares the `Fintype` instance of the enumeration `name`. -/
def deriveFintype (name : Name) : CommandElabM Unit := do
  unless ← isEnumType name do
    throwError "`Fintype` can be derived only for an enumeration, a type without parameters whose \
      constructors take no arguments. For `{.ofConstName name}`, use `Fintype.ofInverse`."
  let decidable ← liftTermElabM do
    Meta.synthInstance? (← Meta.mkAppM ``DecidableEq #[← mkConstWithLevelParams name])
  if decidable.isNone then
    applyDerivingHandlers ``DecidableEq #[name]
  let constructors : Array Term := (← getConstInfoInduct name).ctors.toArray.map (mkCIdent ·)
  elabCommand <| ← `(instance : Formal.Fintype $(mkCIdent name) :=
    Formal.Fintype.mk [$constructors,*] (by decide +kernel) fun a => by cases a <;> decide +kernel)

initialize registerDerivingHandler ``Fintype fun names => do
  names.forM deriveFintype
  return true

end Formal
