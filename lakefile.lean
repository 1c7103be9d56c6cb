import Lake
open Lake DSL

package «formal-rl» where
  leanOptions := #[
    ⟨`autoImplicit, false⟩,
    ⟨`linter.missingDocs, true⟩,
    ⟨`linter.extra, true⟩]

/-- The hunt's side in Lean. It imports Lean's core alone. -/
@[default_target]
lean_lib Hunt where
  globs := #[.andSubmodules `Hunt]

/-- Every file under `Formal/` is built, whether or not another one imports it. -/
@[default_target]
lean_lib Formal where
  globs := #[.andSubmodules `Formal]

/-- The bridge to Mathlib. It builds only from a project that requires both this one and Mathlib. -/
lean_lib FormalMathlib where
  globs := #[.andSubmodules `FormalMathlib]
