module

public meta import Lean.Attributes

/-!
# The attribute `@[result "id"]`

A theorem carries its public id. The audit, the blueprint and the harness all read these ids from
the compiled environment, so there is no second list.
-/

public meta section

namespace Formal

open Lean

/-- `@[result "dq.bias"]` gives a theorem its public id. -/
syntax (name := result) &"result " str : attr

/-- The id of each result. -/
initialize resultAttribute : ParametricAttribute String ← registerParametricAttribute {
  name := `result
  descr := "the public id of a theorem"
  getParam := fun _ stx => return stx[1].isStrLit?.getD "" }

end Formal
