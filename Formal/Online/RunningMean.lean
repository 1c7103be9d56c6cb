module

public import Formal.Chain.History
public import Formal.Foundation.SqrtBounds

/-!
# Running means with the step size `(H + 1) / (H + t)`

`runningMean H key i z h` averages `z` over the steps of `h` whose key is `i`, as Q-learning
averages its targets. The first step size is one, so the initial value is erased. Recent terms weigh
more than old ones, yet over all later times a term counts only `1 + 1 / H` times.
-/

@[expose] public section

namespace Formal.Online

section OrderedField

variable {𝕜 : Type} [OrderedField 𝕜] {Ω : Type _} {ι : Type _} [DecidableEq ι] {H t n : Nat}
  {key : List Ω → Ω → ι} {i : ι} {z z' : List Ω → Ω → 𝕜} {h : List Ω} {ω : Ω}

/-- The step size of visit number `t ≥ 1`. -/
def stepSize (H t : Nat) : 𝕜 := (H + 1) / (H + t)

/-- The running mean of `z` over the steps with the key `i`; zero if there is none. -/
def runningMean (H : Nat) (key : List Ω → Ω → ι) (i : ι) (z : List Ω → Ω → 𝕜) : List Ω → 𝕜
  | [] => 0
  | ω :: h =>
    let α := stepSize H (tally key i h + 1)
    if key h ω = i then (1 - α) * runningMean H key i z h + α * z h ω else runningMean H key i z h

/-- The share of the mean of `n` visits that is left after `t`. -/
def retention (H t n : Nat) : 𝕜 := ∏ k ∈ List.range' (n + 1) (t - n), (1 - stepSize H k)

/-- The weight, after `t` visits, of the visit that had `n` before it. -/
def visitWeight (H t n : Nat) : 𝕜 := stepSize H (n + 1) * retention H t (n + 1)

@[simp] theorem stepSize_one : (stepSize H 1 : 𝕜) = 1 := by rw [stepSize, cast_one]; field

theorem one_sub_stepSize (H n : Nat) : 1 - (stepSize H (n + 1) : 𝕜) = n / (H + n + 1) := by
  rw [stepSize, cast_add, cast_one, ← add_assoc]; field

@[simp] theorem retention_self : (retention H t t : 𝕜) = 1 := by simp [retention]

theorem retention_of_lt (hn : n < t) :
    (retention H t n : 𝕜) = (1 - stepSize H (n + 1)) * retention H t (n + 1) := by
  rw [retention, show t - n = t - (n + 1) + 1 by omega, List.range'_succ, prod_cons, retention]

theorem runningMean_of_tally_eq_zero (none : tally key i h = 0) : runningMean H key i z h = 0 := by
  induction h <;> simp_all [tally, runningMean]

/-- The recursion, with its denominator cleared. -/
theorem runningMean_visit (visit : key h ω = i) :
    (H + tally key i h + 1) * runningMean H key i z (ω :: h) =
      tally key i h * runningMean H key i z h + (H + 1) * z h ω := by
  simp only [runningMean, if_pos visit, one_sub_stepSize]
  rw [stepSize, cast_add, cast_one, ← add_assoc]
  field

theorem runningMean_nonneg (hz : ∀ g ω, ω :: g <:+ h → 0 ≤ z g ω) :
    0 ≤ runningMean H key i z h := by
  induction h with
  | nil => exact le_rfl
  | cons ω h ih =>
    have before := ih fun g ω' hg => hz g ω' (hg.trans (List.suffix_cons ..))
    have now := hz h ω (List.suffix_refl _)
    simp only [runningMean, one_sub_stepSize]
    unfold stepSize
    positivity

/-- Summed over the visits, the means so far are at most `1 + 1 / H` times the terms. -/
theorem keySum_runningMean_le (hH : 0 < H) (hz : ∀ g ω, ω :: g <:+ h → 0 ≤ z g ω) :
    keySum key i (fun g _ => runningMean H key i z g) h ≤ (1 + 1 / H) * keySum key i z h := by
  have exact (h : List Ω) : H * keySum key i (fun g _ => runningMean H key i z g) h +
      (H + tally key i h) * runningMean H key i z h = (H + 1) * keySum key i z h := by
    unfold keySum
    induction h with
    | nil => simp [runningMean]
    | cons ω h ih =>
      by_cases visit : key h ω = i
      · simp only [pathSum_cons, tally, if_pos visit]
        linarith [runningMean_visit (H := H) (z := z) visit]
      · simpa [tally, runningMean, visit] using ih
  rw [show (1 + 1 / H) * keySum key i z h = (H + 1) * keySum key i z h / H by field,
    le_div_iff₀ (cast_pos.2 hH)]
  linarith [exact h, mul_nonneg (show (0 : 𝕜) ≤ H + tally key i h by positivity)
    (runningMean_nonneg (H := H) (key := key) (i := i) hz)]

/-- The running mean is a weighted sum, with weights that depend on the counts alone. -/
theorem keySum_visitWeight (ht : tally key i h ≤ t) :
    keySum key i (fun g ω => visitWeight H t (tally key i g) * z g ω) h =
      retention H t (tally key i h) * runningMean H key i z h := by
  unfold keySum
  induction h with
  | nil => simp [runningMean]
  | cons ω h ih =>
    by_cases visit : key h ω = i <;> simp only [tally, visit, if_true, if_false] at ht
    · rw [pathSum_cons, ih (by omega), retention_of_lt ht]
      simp only [runningMean, tally, if_pos visit, visitWeight]
      ring
    · simpa [tally, runningMean, visit] using ih ht

/-- The squares of the weights total at most the last step size. -/
theorem sum_visitWeight_sq_le (H t : Nat) :
    ∑ n < t, (visitWeight H t n : 𝕜) ^ 2 ≤ stepSize H t := by
  suffices ∀ m ≤ t, ∑ n < m, (visitWeight H t n : 𝕜) ^ 2 ≤
    (retention H t m : 𝕜) ^ 2 * stepSize H m by
    simpa using this t (Nat.le_refl t)
  intro m hm
  induction m with
  | zero => simp only [List.range_zero, sum_nil, stepSize]; positivity
  | succ m ih =>
    have shrinks : (1 - stepSize H (m + 1)) * stepSize H m ≤ (stepSize H (m + 1) : 𝕜) := by
      have : (m : 𝕜) / (H + m) ≤ 1 := by
        obtain rfl | positive := Nat.eq_zero_or_pos m
        · simp
        · exact (div_le_one (by positivity)).2 (by linarith [cast_nonneg (K := 𝕜) H])
      rw [one_sub_stepSize, stepSize, stepSize, cast_add, cast_one, ← add_assoc]
      linarith [mul_le_mul_of_nonneg_left this (show (0 : 𝕜) ≤ (H + 1) / (H + m + 1) by positivity)]
    have before := ih (by omega)
    rw [retention_of_lt hm] at before
    rw [sum_range_succ, visitWeight.eq_1 H t m]
    linarith [mul_le_mul_of_nonneg_left shrinks
      (show (0 : 𝕜) ≤ (1 - stepSize H (m + 1)) * (retention H t (m + 1) : 𝕜) ^ 2 by
        rw [one_sub_stepSize]; positivity)]

end OrderedField

variable {ℝ : Type} [RealField ℝ] {Ω : Type _} {ι : Type _} [DecidableEq ι] {H : Nat}
  {key : List Ω → Ω → ι} {i : ι} {b : Nat → ℝ} {c C : ℝ}

/-- A running mean of terms between `c / √t` and `C / √t` lies between `c / √t` and
`(4/3) C / √t`. -/
theorem runningMean_bonus_mem (hH : 0 < H) (hc : 0 ≤ c) (hC : 0 ≤ C)
    (hb : ∀ t : Nat, 0 < t → c / √(t : ℝ) ≤ b t ∧ b t ≤ C / √(t : ℝ)) (h : List Ω) :
    c / √(tally key i h : ℝ) ≤ runningMean H key i (fun g _ => b (tally key i g + 1)) h ∧
      runningMean H key i (fun g _ => b (tally key i g + 1)) h ≤
        4 / 3 * C / √(tally key i h : ℝ) := by
  induction h with
  | nil => simp [runningMean, tally]
  | cons ω h ih =>
    by_cases visit : key h ω = i
    case neg => simpa [runningMean, tally, visit] using ih
    have recursion := runningMean_visit (H := H) (z := fun g _ => b (tally key i g + 1)) visit
    have now := hb (tally key i h + 1) (by omega)
    rw [tally, if_pos visit]
    generalize runningMean H key i (fun g _ => b (tally key i g + 1)) (ω :: h) = next at *
    generalize runningMean H key i (fun g _ => b (tally key i g + 1)) h = m at *
    generalize tally key i h = t at *
    rw [cast_add, cast_one] at now ⊢
    have y_pos : 0 < √((t : ℝ) + 1) := by positivity
    have x_sq := sq_sqrt (cast_nonneg (K := ℝ) t)
    have y_sq := sq_sqrt (show 0 ≤ (t : ℝ) + 1 by positivity)
    have root : (t : ℝ) / √(t : ℝ) = √(t : ℝ) := by
      obtain rfl | positive := Nat.eq_zero_or_pos t
      · simp
      · field [x_sq]
    have above : (t : ℝ) ≤ √(t : ℝ) * √((t : ℝ) + 1) := by
      rw [← sqrt_mul (cast_nonneg t)]
      exact le_sqrt_of_sq_le (by linarith [cast_nonneg (K := ℝ) t])
    have below : √(t : ℝ) * √((t : ℝ) + 1) ≤ t + 1 / 2 := by
      linarith [sq_nonneg (√(t : ℝ) - √((t : ℝ) + 1))]
    have scale : 0 ≤ t * √((t : ℝ) + 1) := by positivity
    have total : (0 : ℝ) < H + t + 1 := by positivity
    rw [div_le_iff₀ y_pos, le_div_iff₀ y_pos] at now ⊢
    constructor <;> refine le_of_mul_le_mul_left ?_ total
    · linarith [congrArg (· * √((t : ℝ) + 1)) recursion, mul_le_mul_of_nonneg_left ih.1 scale,
        congrArg (c * √((t : ℝ) + 1) * ·) root, mul_le_mul_of_nonneg_left above hc,
        mul_le_mul_of_nonneg_left now.1 (show (0 : ℝ) ≤ H + 1 by positivity)]
    · linarith [congrArg (· * √((t : ℝ) + 1)) recursion, mul_le_mul_of_nonneg_left ih.2 scale,
        congrArg (C * √((t : ℝ) + 1) * ·) root, mul_le_mul_of_nonneg_left below hC,
        mul_le_mul_of_nonneg_left now.2 (show (0 : ℝ) ≤ H + 1 by positivity),
        mul_le_mul_of_nonneg_left (show (1 : ℝ) ≤ H by linarith) hC]

end Formal.Online
