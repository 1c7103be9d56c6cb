module

public import Formal.Foundation.Limit
public import Formal.Foundation.Vector

/-!
# Fixed points of monotone maps that discount constants

Blackwell's conditions on a map of vectors, which every Bellman operator meets: it is monotone, and
it shrinks an added constant by a factor `γ < 1`. Such a map has exactly one fixed point, which lies
above every subsolution and below every supersolution.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {T : (S → ℝ) → S → ℝ} {γ : ℝ}
  {f g : S → ℝ}

/-- `T` is monotone and discounts constants by `γ`. -/
structure IsDiscounting (T : (S → ℝ) → S → ℝ) (γ : ℝ) : Prop where
  /-- The discount is not negative. -/
  nonneg : 0 ≤ γ
  /-- The discount is below one. -/
  lt_one : γ < 1
  /-- A lead of at most `c` becomes one of at most `γ c`. -/
  le_add : ∀ (f g : S → ℝ) (c : ℝ), (∀ s, f s ≤ g s + c) → ∀ s, T f s ≤ T g s + γ * c

namespace IsDiscounting
variable (h : IsDiscounting T γ)
include h

omit [Fintype S] in
theorem mono (hfg : ∀ s, f s ≤ g s) (s : S) : T f s ≤ T g s := by
  simpa using h.le_add f g 0 (by simpa using hfg) s

/-- The map is a contraction. -/
theorem abs_sub_le (f g : S → ℝ) (s : S) : |T f s - T g s| ≤ γ * ‖f - g‖ := by
  have close (s : S) := abs_le.1 (show |f s - g s| ≤ ‖f - g‖ from abs_le_supNorm (f - g) s)
  have above := h.le_add f g ‖f - g‖ (fun s => by linarith [close s]) s
  have below := h.le_add g f ‖f - g‖ (fun s => by linarith [close s]) s
  exact abs_le.2 ⟨by linarith, by linarith⟩

/-- The comparison principle: a subsolution lies below a supersolution. -/
theorem le_of_le (hf : ∀ s, f s ≤ T f s) (hg : ∀ s, T g s ≤ g s) (s : S) : f s ≤ g s := by
  have : Nonempty S := ⟨s⟩
  obtain ⟨t, worst⟩ := exists_eq_iSup fun s => f s - g s
  have lead (s : S) : f s ≤ g s + (f t - g t) := by linarith [le_iSup (fun s => f s - g s) s]
  have : (1 - γ) * (f t - g t) ≤ (1 - γ) * 0 := by linarith [h.le_add f g _ lead t, hf t, hg t]
  linarith [lead s, le_of_mul_le_mul_left this (sub_pos.2 h.lt_one)]

theorem eq_of_fixed (hf : T f = f) (hg : T g = g) : f = g := funext fun s =>
  le_antisymm (h.le_of_le (by simp [hf]) (by simp [hg]) s)
    (h.le_of_le (by simp [hg]) (by simp [hf]) s)

/-- A large constant is a supersolution, and its negative a subsolution. -/
private theorem exists_barrier :
    ∃ c : ℝ, (∀ s, -c ≤ T (fun _ => -c) s) ∧ ∀ s, T (fun _ => c) s ≤ c := by
  have := h.lt_one
  obtain ⟨c, hc⟩ : ∃ c, (1 - γ) * c = ‖T 0‖ := ⟨‖T 0‖ / (1 - γ), by field⟩
  refine ⟨c, fun s => ?_, fun s => ?_⟩
  · linarith [h.le_add 0 (fun _ => -c) c (fun _ => by rw [zero_apply]; linarith) s,
      abs_le.1 (abs_le_supNorm (T 0) s)]
  · linarith [h.le_add (fun _ => c) 0 c (by simp) s, le_supNorm (T 0) s]

/-- The iterates from a subsolution increase to a fixed point. -/
theorem exists_fixed : ∃ f, T f = f := by
  obtain ⟨c, sub, super⟩ := h.exists_barrier
  let u (n : Nat) : S → ℝ := n.repeat T fun _ => -c
  have rises (n : Nat) : ∀ s, u n s ≤ u (n + 1) s := by
    induction n with
    | zero => exact sub
    | succ n ih => exact h.mono ih
  have limit (s : S) : Tendsto (u · s) (lim (u · s)) := tendsto_lim <|
    exists_tendsto_of_monotone (rises · s) fun n => h.le_of_le (rises n) super s
  let f (s : S) : ℝ := lim (u · s)
  have distance : Tendsto (fun n => γ * ∑ s, |u n s - f s|) 0 := by
    simpa [f] using
      (tendsto_sum univ fun s => ((limit s).sub (tendsto_const (f s))).abs).const_mul γ
  refine ⟨f, funext fun s => (distance.squeeze fun n => ?_).unique ((limit s).shift 1)⟩
  calc |T (u n) s - T f s| ≤ γ * ‖u n - f‖ := h.abs_sub_le ..
    _ ≤ γ * ‖u n - f‖₁ :=
      mul_le_mul_of_nonneg_left (supNorm_le (oneNorm_nonneg _) (abs_le_oneNorm _)) h.nonneg

end IsDiscounting

end Formal
