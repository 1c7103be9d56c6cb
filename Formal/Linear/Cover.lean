module

public import Formal.Foundation.Grid
public import Formal.Linear.Defs
import Formal.Foundation.SqrtBounds

/-!
# A finite cover of the values of LSVI-UCB

The value of the next step depends on the same records as the noise, so no bound for a fixed
function applies to it. But it has only `d + d²` bounded parameters. Rounding them gives one of
finitely many functions, fixed before the data, whose number does not depend on the states.

## Implementation notes

The rounded matrix need not be symmetric or positive, since `√` of a negative number is `0`.
-/

@[expose] public section

namespace Formal.Linear

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} {ι : Type _} [Fintype ι]
  {φ : S → A → ι → ℝ} {β : ℝ} {H K N j : Nat} {data : Nat → List (Record S A ℝ)}

private theorem abs_clip_sub_le (cap x y : ℝ) :
    |max 0 (min cap x) - max 0 (min cap y)| ≤ |x - y| := by
  grind

/-- The optimistic value moves little with its parameters. -/
private theorem abs_optimistic_sub_le {w w' : ι → ℝ} {B B' : Matrix ι ι ℝ} {g c : ℝ} {s : S} {a : A}
    (hφ : ‖φ s a‖₂ ≤ 1) (hβ : 0 ≤ β) (hc : 0 ≤ c) (hw : ∀ i, |w' i - w i| ≤ g)
    (hB : ∀ i k, |B' i k - B i k| ≤ c ^ 2) (cap : ℝ) :
    |optimistic φ β cap w' B' s a - optimistic φ β cap w B s a| ≤
      card ι * g + β * (card ι * c) := by
  have mean : |φ s a ⬝ᵥ (w' - w)| ≤ card ι * g := abs_dotProduct_le_card hφ hw
  have form : |φ s a ⬝ᵥ (B' - B) *ᵥ φ s a| ≤ card ι * (card ι * c ^ 2) :=
    abs_dotProduct_le_card hφ fun i => by
      rw [mulVec, dotProduct_comm]
      exact abs_dotProduct_le_card hφ (hB i)
  simp only [sub_mulVec, dotProduct_sub, abs_le] at mean form
  have up : √(φ s a ⬝ᵥ B' *ᵥ φ s a) ≤ √(φ s a ⬝ᵥ B *ᵥ φ s a) + card ι * c :=
    sqrt_le_sqrt_add (by positivity) (by linarith)
  have down : √(φ s a ⬝ᵥ B *ᵥ φ s a) ≤ √(φ s a ⬝ᵥ B' *ᵥ φ s a) + card ι * c :=
    sqrt_le_sqrt_add (by positivity) (by linarith)
  refine le_trans (abs_clip_sub_le ..) (abs_le.2 ⟨?_, ?_⟩)
  · linarith [mul_le_mul_of_nonneg_left down hβ]
  · linarith [mul_le_mul_of_nonneg_left up hβ]

/-- A weight vector and a matrix, with each entry on a grid of `N` points. -/
abbrev Rounding (ι : Type _) (N : Nat) := (ι → Fin N) × (ι → ι → Fin N)

variable [Fintype A]

/-- The value at step `j` with the weights rounded in `[-H K, H K]` and the matrix in `[-1, 1]`. -/
noncomputable def roundedValue (φ : S → A → ι → ℝ) (β : ℝ) (H K j : Nat) (c : Rounding ι N)
    (s : S) : ℝ :=
  ⨆ a, optimistic φ β (H - j : Nat) (fun i => gridPoint (H * K / N : ℝ) (c.1 i))
    (fun i k => gridPoint (1 / N : ℝ) (c.2 i k)) s a

theorem roundedValue_mem (c : Rounding ι N) (s : S) :
    0 ≤ roundedValue φ β H K j c s ∧ roundedValue φ β H K j c s ≤ H :=
  (iSup_optimistic_mem (cast_nonneg _) ..).imp_right (le_trans · (cast_le_cast (Nat.sub_le H j)))

variable [Nonempty A] (hφ : ∀ s a, ‖φ s a‖₂ ≤ 1) (few : ∀ j < H, (data j).length ≤ K)
  (rewards : ∀ j, ∀ e ∈ data j, 0 ≤ e.reward ∧ e.reward ≤ 1)
include hφ few rewards

/-- The value of LSVI-UCB has bounded parameters. -/
private theorem exists_parameters (j : Nat) : ∃ (w : ι → ℝ) (B : Matrix ι ι ℝ),
    (∀ i, |w i| ≤ H * K) ∧ (∀ i k, |B i k| ≤ 1) ∧
      ∀ s, lsviV φ β H data j s = ⨆ a, optimistic φ β (H - j : Nat) w B s a := by
  obtain hj | hj := Nat.lt_or_ge j H
  · have h := isCoercive_gram φ (data j)
    refine ⟨_, _, fun i => ?_, by simpa using h.abs_inv_apply_le, lsviV_of_lt hj⟩
    have target (e) (he : e ∈ data j) : |e.reward + lsviV φ β H data (j + 1) e.next| ≤ H := by
      have left : ((H - (j + 1) : Nat) : ℝ) + 1 ≤ H := by
        exact_mod_cast (by omega : H - (j + 1) + 1 ≤ H)
      have value := lsviV_mem (φ := φ) (β := β) (H := H) (data := data) (j + 1) e.next
      rw [abs_of_nonneg (add_nonneg (rewards j e he).1 value.1)]
      linarith [rewards j e he]
    calc |weights φ (data j) (lsviV φ β H data (j + 1)) i| ≤ (data j).length * H :=
          le_trans (abs_le_twoNorm _ i) <| le_trans (h.twoNorm_inv_le _) <|
            twoNorm_linearCombo_le target fun e => hφ e.state e.action
      _ ≤ H * K := by rw [mul_comm]; gcongr [few j hj]
  · refine ⟨0, 0, fun _ => ?_, by simp, fun s => ?_⟩
    · rw [zero_apply, abs_zero]; positivity
    · simp [lsviV_of_le hj, optimistic, Nat.sub_eq_zero_of_le hj]

/-- Some rounded function is uniformly close to the value of LSVI-UCB. -/
theorem exists_roundedValue {c : ℝ} (hβ : 0 ≤ β) (hN : 0 < N) (hc : 0 ≤ c) (fine : 1 / N ≤ c ^ 2)
    (j : Nat) :
    ∃ point : Rounding ι N, ∀ s, |roundedValue φ β H K j point s - lsviV φ β H data j s| ≤
      card ι * (H * K / N : ℝ) + β * (card ι * c) := by
  obtain ⟨w, B, hw, hB, value⟩ := exists_parameters (β := β) hφ few rewards j
  have pos : (0 : ℝ) < N := cast_pos.2 hN
  obtain ⟨w', near⟩ :=
    exists_gridPoints (g := (H * K / N : ℝ)) (x := w) hN (by simpa [ne_of_gt pos] using hw)
  obtain ⟨B', close⟩ := Classical.skolem.1 fun i =>
    exists_gridPoints (g := (1 / N : ℝ)) (x := B i) hN (by simpa [ne_of_gt pos] using hB i)
  refine ⟨(w', B'), fun s => ?_⟩
  rw [value]
  exact abs_iSup_sub_iSup_le fun a =>
    abs_optimistic_sub_le (hφ s a) hβ hc near (fun i k => le_trans (close i k) fine) _

end Formal.Linear
