module

public import Formal.Chain.Event
public import Formal.Chain.Variance

/-!
# Independent samples

`piDist μ` is the law of independent draws, one from each `μ i`, and `iidDist μ N` that of `N` draws
from `μ`. `empiricalDist x` gives each point its share of the sample `x`, so that
`empiricalDist x ⬝ᵥ f` is the sample mean of `f`.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {ι : Type _} {S : Type _} [Fintype ι] {N : Nat}

/-- The law of independent draws, one from each `μ i`. -/
def piDist (μ : ι → S → K) (x : ι → S) : K := ∏ i, μ i (x i)

/-- The law of `N` independent draws from `μ`. -/
def iidDist (μ : S → K) (N : Nat) : (Fin N → S) → K := piDist fun _ => μ

/-- The coin that shows `0` with probability `p`. -/
def coin (p : K) : Fin 2 → K := ![p, 1 - p]

theorem isDist_coin {p : K} (h0 : 0 ≤ p) (h1 : p ≤ 1) : IsDist (coin p) := by
  simp [isDist_iff, coin, Fin.forall_fin_two, *]

theorem piDist_eq_zero_iff {μ : ι → S → K} {x : ι → S} : piDist μ x = 0 ↔ ∃ i, μ i (x i) = 0 := by
  simp [piDist, prod_eq_zero_iff]

variable [Fintype S]

/-- The fraction of the sample `x` that equals `s`; `0` if the sample is empty. -/
def empiricalDist (x : Fin N → S) (s : S) : K := (∑ i, if x i = s then 1 else 0) / N

/-- The mean of a product of functions of distinct coordinates is the product of their means. -/
theorem piDist_dotProduct_prod (μ f : ι → S → K) :
    piDist μ ⬝ᵥ (fun x => ∏ i, f i (x i)) = ∏ i, μ i ⬝ᵥ f i := by
  simp only [dotProduct, piDist, prod_sum, prod_mul_distrib]

theorem isDist_piDist {μ : ι → S → K} (h : ∀ i, IsDist (μ i)) : IsDist (piDist μ) :=
  ⟨fun x => by unfold piDist; positivity, by simp [piDist, ← prod_sum, (h _).sum_eq_one]⟩

theorem IsDist.iid {μ : S → K} (h : IsDist μ) (N : Nat) : IsDist (iidDist μ N) :=
  isDist_piDist fun _ => h

/-- Coordinate `i` has the law `μ i`. -/
theorem piDist_dotProduct_apply {μ : ι → S → K} (h : ∀ i, IsDist (μ i)) (i : ι) (f : S → K) :
    piDist μ ⬝ᵥ (fun x => f (x i)) = μ i ⬝ᵥ f := by
  have := piDist_dotProduct_prod μ fun j s => if j = i then f s else 1
  rw [prod_eq_single (f := fun j => μ j ⬝ᵥ _) i fun j hj => by
    simp [hj, (h j).dotProduct_const]] at this
  simpa +contextual [prod_eq_single i] using this

theorem eventProb_piDist_apply {μ : ι → S → K} (h : ∀ i, IsDist (μ i)) (i : ι) (E : S → Prop)
    [DecidablePred E] : eventProb (piDist μ) (fun x => E (x i)) = eventProb (μ i) E := by
  simpa only [eventProb_eq_dotProduct] using
    piDist_dotProduct_apply h i fun s => if E s then 1 else 0

/-- Condition on the first draw. -/
theorem iidDist_succ_dotProduct (μ : S → K) (F : (Fin (N + 1) → S) → K) :
    iidDist μ (N + 1) ⬝ᵥ F = μ ⬝ᵥ fun s => iidDist μ N ⬝ᵥ fun x => F (vecCons s x) := by
  simp only [dotProduct, iidDist, piDist, sum_tuple_succ, prod_fin_succ, vecCons_zero,
    vecCons_succ, mul_sum, mul_assoc]

theorem empiricalDist_dotProduct (x : Fin N → S) (f : S → K) :
    empiricalDist x ⬝ᵥ f = (∑ i, f (x i)) / N := by
  simp only [dotProduct, empiricalDist, div_mul_eq_mul_div, ← sum_div, sum_mul]
  rw [sum_comm]
  simp

theorem isDist_empiricalDist (hN : 0 < N) (x : Fin N → S) : IsDist (empiricalDist x : S → K) :=
  ⟨fun s => by unfold empiricalDist; positivity, by
    simpa [dotProduct, Nat.ne_of_gt hN] using empiricalDist_dotProduct x fun _ => (1 : K)⟩

namespace IsDist
variable {μ f : S → K} (h : IsDist μ)
include h

private theorem iid_sq_sum (hf : μ ⬝ᵥ f = 0) (N : Nat) (c : K) :
    iidDist μ N ⬝ᵥ (fun x => (c + ∑ i, f (x i)) ^ 2) = c ^ 2 + N * distVar μ f := by
  induction N generalizing c with
  | zero => simp [(h.iid 0).dotProduct_const]
  | succ N ih =>
    have step := h.dotProduct_affine (fun s => (f s - -c) ^ 2) 1 (N * distVar μ f)
    rw [h.dotProduct_sq_sub, hf] at step
    simp only [iidDist_succ_dotProduct, sum_fin_succ, vecCons_zero, vecCons_succ, ← add_assoc, ih]
    simp only [one_mul, sub_neg_eq_add, add_comm _ c] at step
    linarith

/-- The mean square error of a sample mean. -/
theorem iid_sq_error (hN : 0 < N) (f : S → K) :
    iidDist μ N ⬝ᵥ (fun x => (empiricalDist x ⬝ᵥ f - μ ⬝ᵥ f) ^ 2) = distVar μ f / N := by
  have centred : μ ⬝ᵥ (fun s => f s - μ ⬝ᵥ f) = 0 := by simp [h.dotProduct_sub_const]
  have := h.iid_sq_sum centred N 0
  rw [distVar, centred, h.dotProduct_sq_sub] at this
  simp only [← (isDist_empiricalDist hN _).dotProduct_sub_const f]
  simp only [empiricalDist_dotProduct, zero_add, dotProduct.eq_1 (iidDist μ N), div_pow,
    ← mul_div_assoc, ← sum_div] at this ⊢
  field [this]

/-- A loss at the largest of independent estimates has at most the mean of all their losses. -/
theorem piDist_dotProduct_iSup_le [Nonempty ι] {F : K → K} (hF : ∀ x, 0 ≤ F x) (g : S → K) :
    piDist (fun _ : ι => μ) ⬝ᵥ (fun y => F (⨆ i, g (y i))) ≤ card ι * μ ⬝ᵥ fun s => F (g s) := calc
  piDist (fun _ : ι => μ) ⬝ᵥ (fun y => F (⨆ i, g (y i)))
    ≤ piDist (fun _ : ι => μ) ⬝ᵥ fun y => ∑ i, F (g (y i)) :=
    dotProduct_le_dotProduct (isDist_piDist fun _ => h).nonneg fun y => by
      obtain ⟨i, hi⟩ := exists_eq_iSup fun i => g (y i)
      exact hi ▸ single_le_sum (fun i => hF (g (y i))) i
  _ = ∑ i, piDist (fun _ : ι => μ) ⬝ᵥ fun y => F (g (y i)) := by
    simp only [dotProduct, mul_sum]; exact sum_comm
  _ = card ι * μ ⬝ᵥ fun s => F (g s) := by
    simp [piDist_dotProduct_apply (fun _ : ι => h) _ fun s => F (g s)]

end IsDist

/-- The mean square error of the frequency of a coin, with any factor `c`. -/
theorem coin_sq_error {p : K} (h0 : 0 ≤ p) (h1 : p ≤ 1) (hN : 0 < N) (c : K) :
    iidDist (coin p) N ⬝ᵥ (fun y => c * (empiricalDist y 0 - p) ^ 2) = c * (p * (1 - p) / N) := by
  refine (dotProduct_smul ..).trans (congrArg _ ?_)
  have := (isDist_coin h0 h1).iid_sq_error hN ![1, 0]
  simp [distVar, dotProduct, coin] at this ⊢
  linarith

end Formal
