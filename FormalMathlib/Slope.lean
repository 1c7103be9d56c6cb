module

public import Formal.Foundation.Slope
public import FormalMathlib.Real
import Mathlib.Analysis.Asymptotics.Lemmas
public import Mathlib.Analysis.Calculus.Deriv.Basic

/-!
# Derivatives

The library's `HasSlope F F'` asks for a remainder of second order, so it gives a derivative at
every point. The converse fails.
-/

public section

namespace FormalMathlib.Bridge

open Asymptotics Filter Topology

theorem hasDerivAt_of_hasSlope {F F' : ℝ → ℝ} (h : Formal.HasSlope F F') (x : ℝ) :
    HasDerivAt F (F' x) x := by
  obtain ⟨C, -, hC⟩ := h.remainder (|x| + 1)
  simp only [← abs_eq] at hC
  refine hasDerivAt_iff_isLittleO.2 <|
    IsBigO.trans_isLittleO (.of_bound C ?_) (isLittleO_pow_sub_sub x one_lt_two)
  filter_upwards [(continuous_abs.tendsto x).eventually_le_const (lt_add_one |x|)] with y hy
  rw [norm_pow, norm_norm]
  exact hC x y (lt_add_one |x|).le hy

end FormalMathlib.Bridge
