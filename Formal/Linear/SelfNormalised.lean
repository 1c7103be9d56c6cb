module

public import Formal.Chain.Entries
public import Formal.Chain.Martingale
public import Formal.Foundation.Gram
import Formal.Foundation.Grid

/-!
# A self-normalised bound

Weigh bounded noise by vectors that are known before it is drawn. In the inverse of their Gram
matrix, the squared length of the sum is of order `d log n`, at all times at once.

## Implementation notes

The usual proof mixes exponential supermartingales over a Gaussian. Here that is a union bound over
a grid, which needs no integral and no determinant.
-/

@[expose] public section

namespace Formal.Linear

open Matrix

variable {ℝ : Type} [RealField ℝ] {Ω : Type _} {ι : Type _} {κ : Type _} [Fintype ι] {n : Nat}
  {δ R : ℝ}

/-- A vector with entries of size at most `1 / n` is short in the Gram matrix of `n` vectors. -/
private theorem dotProduct_ridgeGram_le {x : κ → ι → ℝ} {l : List κ} {e : ι → ℝ}
    (hx : ∀ i, ‖x i‖₂ ≤ 1) (hn : 1 ≤ n) (hl : l.length ≤ n) (he : ∀ a, |e a| ≤ 1 / n) :
    e ⬝ᵥ ridgeGram 1 x l *ᵥ e ≤ 2 * card ι := by
  have n1 : (1 : ℝ) ≤ n := by exact_mod_cast hn
  have short : e ⬝ᵥ e ≤ card ι * (1 / n : ℝ) ^ 2 :=
    le_trans (sum_le_sum fun a => sq (e a) ▸ sq_le_sq_of_abs_le (he a)) (by simp)
  have term (i : κ) : (e ⬝ᵥ x i) ^ 2 ≤ e ⬝ᵥ e := by
    simpa [twoNorm_sq] using sq_le_sq_of_abs_le (abs_dotProduct_le_mul (le_refl ‖e‖₂) (hx i))
  calc e ⬝ᵥ ridgeGram 1 x l *ᵥ e ≤ (1 + l.length) * e ⬝ᵥ e := by
        rw [dotProduct_ridgeGram, add_mul, ← sum_const]
        exact add_le_add le_rfl (sum_le_sum_of_mem fun i _ => term i)
    _ ≤ 2 * (n : ℝ) ^ 2 * (card ι * (1 / n : ℝ) ^ 2) :=
        mul_le_mul (by nlinarith [cast_le_cast (K := ℝ) hl]) short (by positivity) (by positivity)
    _ = 2 * card ι := by field

/-- Some point of a fixed grid nearly attains the supremum that gives the norm of a sum. -/
private theorem exists_gridPoint_le {x : κ → ι → ℝ} {c : κ → ℝ} {l : List κ} (hx : ∀ i, ‖x i‖₂ ≤ 1)
    (hc : ∀ i, |c i| ≤ 1) (hn : 1 ≤ n) (hl : l.length ≤ n) : ∃ point : ι → Fin (4 * n ^ 2),
      let w (a : ι) := gridPoint (1 / n : ℝ) (point a)
      2 * invNorm (ridgeGram 1 x l) (linearCombo c x l) ^ 2 - card ι / 4 ≤
        ∑ i ∈ l, w ⬝ᵥ x i * c i - ∑ i ∈ l, (w ⬝ᵥ x i) ^ 2 / 8 := by
  have h := isCoercive_ridgeGram x l (zero_lt_one (K := ℝ))
  have n1 : (1 : ℝ) ≤ n := by exact_mod_cast hn
  have inBox (a : ι) :
      |((ridgeGram 1 x l)⁻¹ *ᵥ ((4 : ℝ) • linearCombo c x l)) a| ≤
        (4 * n ^ 2 : Nat) * (1 / n : ℝ) := calc
    |((ridgeGram 1 x l)⁻¹ *ᵥ ((4 : ℝ) • linearCombo c x l)) a| ≤ ‖(4 : ℝ) • linearCombo c x l‖₂ :=
      le_trans (abs_le_twoNorm _ a) (h.twoNorm_inv_le _)
    _ ≤ 4 * n := by
      rw [twoNorm_smul, abs_of_nonneg (by simp)]
      linarith [twoNorm_linearCombo_le (l := l) (fun i _ => hc i) hx, cast_le_cast (K := ℝ) hl]
    _ = (4 * n ^ 2 : Nat) * (1 / n : ℝ) := by push_cast; field
  obtain ⟨point, near⟩ := exists_gridPoints (Nat.mul_pos (by omega) (Nat.pow_pos hn)) inBox
  refine ⟨point, ?_⟩
  intro w
  have square := h.complete_square w ((4 : ℝ) • linearCombo c x l)
  have error := dotProduct_ridgeGram_le
    (e := w - (ridgeGram 1 x l)⁻¹ *ᵥ ((4 : ℝ) • linearCombo c x l)) hx hn hl near
  generalize w - (ridgeGram 1 x l)⁻¹ *ᵥ ((4 : ℝ) • linearCombo c x l) = e at square error
  simp only [mulVec_smul, dotProduct_smul, smul_dotProduct, dotProduct_ridgeGram x l w,
    dotProduct_linearCombo x l w, mul_comm (c _)] at square
  rw [h.invNorm_sq, ← sum_div]
  linarith [dotProduct_self_nonneg w]

variable [Fintype Ω] {p Y : List Ω → Ω → ℝ} {x : List Ω → ι → ℝ}

/-- The squared length of the sum of `(Y - its mean) • x` over the entries `l`, in the inverse of
the Gram matrix of those `x`. -/
noncomputable def normalisedNoise (p Y : List Ω → Ω → ℝ) (x : List Ω → ι → ℝ)
    (l : List (List Ω × Ω)) : ℝ :=
  invNorm (ridgeGram 1 (fun e => x e.1) l)
    (linearCombo (fun e => Y e.1 e.2 - p e.1 ⬝ᵥ Y e.1) (fun e => x e.1) l) ^ 2

/-- Ville's inequality in the direction `w`. -/
private theorem direction_le (hp : IsStochastic p) (hY : ∀ h ω, 0 ≤ Y h ω ∧ Y h ω ≤ 1)
    (used : List Ω → Bool) (w : ι → ℝ) (Λ : ℝ) (T : Nat) :
    procProb p T (fun h => ∃ g, g <:+ h ∧
      Λ ≤ ∑ e ∈ (pathEntries g).filter (used ·.1), w ⬝ᵥ x e.1 * (Y e.1 e.2 - p e.1 ⬝ᵥ Y e.1) -
        ∑ e ∈ (pathEntries g).filter (used ·.1), (w ⬝ᵥ x e.1) ^ 2 / 8) ≤ exp (-Λ) := by
  have bound := ville_exp (X := fun g ω => if used g then w ⬝ᵥ x g * (Y g ω - p g ⬝ᵥ Y g) else 0)
    (b := fun g => if used g then (w ⬝ᵥ x g) ^ 2 / 8 else 0) hp (fun g => by
      split
      · simpa using (hp.row g).mean_exp_centred_le (c := 0) (w := 1) (by simpa using hY g)
          (w ⬝ᵥ x g)
      · simp [(hp.row g).dotProduct_const]) Λ T
  simpa only [pathSum_ite] using bound

private theorem unit_le (hp : IsStochastic p) (hx : ∀ h, ‖x h‖₂ ≤ 1)
    (hY : ∀ h ω, 0 ≤ Y h ω ∧ Y h ω ≤ 1) (used : List Ω → Bool) (hn : 1 ≤ n) (L : ℝ) (T : Nat) :
    procProb p T (fun h => ∃ g, g <:+ h ∧ ((pathEntries g).filter (used ·.1)).length ≤ n ∧
      card ι * log (4 * n : ℝ) + L / 2 <
        normalisedNoise p Y x ((pathEntries g).filter (used ·.1))) ≤ exp (-L) := by
  have n1 : (1 : ℝ) ≤ n := by exact_mod_cast hn
  have union := hp.procProb_exists_le fun point : ι → Fin (4 * n ^ 2) =>
    direction_le (x := x) hp hY used (fun a => gridPoint (1 / n : ℝ) (point a))
      (card ι * log (4 * (n : ℝ) ^ 2) + L) T
  have total : (card (ι → Fin (4 * n ^ 2)) : ℝ) * exp (-(card ι * log (4 * (n : ℝ) ^ 2) + L)) =
      exp (-L) := by
    rw [neg_add, exp_add, exp_neg, exp_nat_mul, exp_log (by positivity), card_fun, card_fin,
      ← mul_assoc]
    push_cast
    rw [mul_inv_cancel₀ (by positivity), one_mul]
  refine hp.procProb_le_of_imp (total ▸ union) fun h _ ⟨g, hg, few, large⟩ => ?_
  have centred (e : List Ω × Ω) : |Y e.1 e.2 - p e.1 ⬝ᵥ Y e.1| ≤ 1 := by
    rw [abs_le]
    constructor <;> linarith [hY e.1 e.2, (hp.row e.1).mean_mem (hY e.1)]
  obtain ⟨point, attains⟩ := exists_gridPoint_le (fun e : List Ω × Ω => hx e.1) centred hn few
  have logs : log (4 * (n : ℝ) ^ 2) + 1 ≤ 2 * log (4 * n : ℝ) := by
    rw [log_mul (by simp) (by positivity), log_mul (by simp) (by positivity),
      log_pow (by positivity), show (4 : ℝ) = 2 * 2 by simp, log_mul (by simp) (by simp)]
    linarith [half_le_log_two (ℝ := ℝ)]
  refine ⟨point, g, hg, le_trans ?_ attains⟩
  rw [normalisedNoise] at large
  linarith [mul_le_mul_of_nonneg_left logs (cast_nonneg (card ι)), cast_nonneg (K := ℝ) (card ι)]

private theorem normalisedNoise_mul (R : ℝ) (l : List (List Ω × Ω)) :
    normalisedNoise p (fun h => R • Y h) x l = R ^ 2 * normalisedNoise p Y x l := by
  have scaled : linearCombo (fun e => (R • Y e.1) e.2 - p e.1 ⬝ᵥ (R • Y e.1)) (fun e => x e.1) l =
      R • linearCombo (fun e => Y e.1 e.2 - p e.1 ⬝ᵥ Y e.1) (fun e => x e.1) l := by
    entrywise [linearCombo]
  simp only [normalisedNoise, (isCoercive_ridgeGram _ l zero_lt_one).invNorm_sq, scaled]
  simp only [mulVec_smul, dotProduct_smul, smul_dotProduct]
  ring

/-- The self-normalised bound on the steps that `used` picks, while they number at most `n`. -/
theorem procProb_normalisedNoise_le (hp : IsStochastic p) (hx : ∀ h, ‖x h‖₂ ≤ 1)
    (hY : ∀ h ω, 0 ≤ Y h ω ∧ Y h ω ≤ R) (used : List Ω → Bool) (hn : 1 ≤ n) (L : ℝ) (T : Nat) :
    procProb p T (fun h => ∃ g, g <:+ h ∧ ((pathEntries g).filter (used ·.1)).length ≤ n ∧
      R ^ 2 * (card ι * log (4 * n : ℝ) + L / 2) <
        normalisedNoise p Y x ((pathEntries g).filter (used ·.1))) ≤ exp (-L) := by
  have scale (h : List Ω) (ω : Ω) : (0 ≤ Y h ω / R ∧ Y h ω / R ≤ 1) ∧ Y h ω = R * (Y h ω / R) := by
    obtain ⟨low, high⟩ := hY h ω
    obtain rfl | pos := eq_or_lt_of_le (le_trans low high)
    · simpa using le_antisymm high low
    · exact ⟨⟨by positivity, (div_le_one pos).2 high⟩, by field⟩
  refine hp.procProb_le_of_imp (unit_le hp hx (fun h ω => (scale h ω).1) used hn L T)
    fun h _ ⟨g, hg, few, large⟩ => ⟨g, hg, few, not_le.1 fun small => not_le.2 large ?_⟩
  rw [show Y = fun h => R • fun ω => Y h ω / R from funext fun h => funext fun ω => (scale h ω).2,
    normalisedNoise_mul]
  exact mul_le_mul_of_nonneg_left small (sq_nonneg R)

/-- **The self-normalised bound.** Let the vectors `x` lie in the unit ball, with at most `n` of
them not zero in `T` steps, and let `Y` lie in `[0, R]`. Outside probability `δ`, the bound holds at
all times. -/
@[result "linear.self_normalised"]
theorem self_normalised {T : Nat} (hp : IsStochastic p) (hx : ∀ h, ‖x h‖₂ ≤ 1)
    (hY : ∀ h ω, 0 ≤ Y h ω ∧ Y h ω ≤ R) (hn : 1 ≤ n)
    (few : ∀ h : List Ω, h.length = T → (pathEntries h).countP (x ·.1 ≠ 0) ≤ n) (hδ : 0 < δ) :
    procProb p T (fun h => ∃ g, g <:+ h ∧
      R ^ 2 * (card ι * log (4 * n : ℝ) + log (1 / δ) / 2) <
        normalisedNoise p Y x (pathEntries g)) ≤ δ := by
  have bound := procProb_normalisedNoise_le hp hx hY (x · ≠ 0) hn (log (1 / δ)) T
  rw [show exp (-log (1 / δ)) = δ by rw [one_div, log_inv hδ, neg_neg, exp_log hδ]] at bound
  refine hp.procProb_le_of_imp bound fun h reach ⟨g, hg, large⟩ => ⟨g, hg, ?_, ?_⟩
  · rw [← List.countP_eq_length_filter]
    exact Nat.le_trans (pathEntries_suffix hg).sublist.countP_le (few h reach.length)
  · have drop (c : List Ω × Ω → ℝ) (a : ι) :
        ∑ e ∈ (pathEntries g).filter (x ·.1 ≠ 0), c e * x e.1 a =
          ∑ e ∈ pathEntries g, c e * x e.1 a :=
      sum_filter_of_zero fun e zero => by simp [show x e.1 = 0 by simpa using zero]
    unfold normalisedNoise ridgeGram linearCombo at large ⊢
    simpa only [drop] using large

end Formal.Linear
