module

public import Formal.Chain.Event
public import Formal.Foundation.Result
public import Formal.MDP.Episodic

/-!
# Why posterior sampling works

Exercise 4. Given the history, the sampled model and the true one are exchangeable. So the regret
can be measured against the sampled model's own optimal value, and the simulation lemma turns that
into errors at the pairs that the episode visits.

An outcome is a triple: the true model, the history, and the sampled model.
-/

@[expose] public section

namespace Formal.Textbook

variable {K : Type} [OrderedField K] {Θ : Type _} {𝓗 : Type _} [Fintype Θ] [Fintype 𝓗]
  {joint : Θ × 𝓗 → K}

/-- The probability of the history `h` under a joint law of the true model and the history. -/
def evidence (joint : Θ × 𝓗 → K) (h : 𝓗) : K := ∑ θ, joint (θ, h)

/-- The law of an outcome, when the sample is drawn from the posterior, independently of the true
model given the history. -/
def outcomeLaw (joint : Θ × 𝓗 → K) (o : (Θ × 𝓗) × Θ) : K :=
  joint o.1 * (joint (o.2, o.1.2) / evidence joint o.1.2)

/-- The mean of `f` of the true and the sampled model, given the history `h`; `0` if `h` has
probability zero. -/
def posteriorMean (joint : Θ × 𝓗 → K) (h : 𝓗) (f : Θ → Θ → K) : K :=
  (∑ θ, ∑ θ', outcomeLaw joint ((θ, h), θ') * f θ θ') / evidence joint h

/-- The true model and the history have the given joint law. -/
theorem outcomeLaw_marginal (hj : IsDist joint) (f : Θ × 𝓗 → K) :
    outcomeLaw joint ⬝ᵥ (fun o => f o.1) = joint ⬝ᵥ f := by
  rw [dotProduct, sum_prod_type]
  refine sum_congr fun ⟨θ, h⟩ => ?_
  simp only [outcomeLaw, ← sum_mul, ← mul_sum, ← sum_div]
  by_cases zero : evidence joint h = 0
  · simp [eq_zero_of_sum_nonpos (hj.nonneg ⟨·, h⟩) (le_of_eq zero) θ]
  · rw [← evidence, div_self zero, mul_one]

theorem isDist_outcomeLaw (hj : IsDist joint) : IsDist (outcomeLaw joint) :=
  ⟨fun o => by unfold outcomeLaw evidence; positivity,
    by simpa [dotProduct, hj.sum_eq_one] using outcomeLaw_marginal hj fun _ => 1⟩

/-- The true and the sampled model may be exchanged. -/
theorem outcomeLaw_swap (g : Θ × 𝓗 → K) :
    outcomeLaw joint ⬝ᵥ (fun o => g (o.2, o.1.2)) = outcomeLaw joint ⬝ᵥ fun o => g o.1 := by
  rw [dotProduct, sum_bij (fun o : (Θ × 𝓗) × Θ => ((o.2, o.1.2), o.1.1))
    (fun o => ((o.2, o.1.2), o.1.1)) (by simp) (by simp)]
  exact sum_congr fun o => by simp only [outcomeLaw]; ring

theorem outcomeLaw_both (hj : IsDist joint) (g : Θ × 𝓗 → K) (c : K) :
    outcomeLaw joint ⬝ᵥ (fun o => c * (g o.1 + g (o.2, o.1.2))) = 2 * c * joint ⬝ᵥ g := calc
  outcomeLaw joint ⬝ᵥ (fun o => c * (g o.1 + g (o.2, o.1.2)))
    = c * (outcomeLaw joint ⬝ᵥ (fun o => g o.1) + outcomeLaw joint ⬝ᵥ fun o => g (o.2, o.1.2)) := by
    unfold dotProduct; sum_ring
  _ = 2 * c * joint ⬝ᵥ g := by rw [outcomeLaw_swap, outcomeLaw_marginal hj]; ring

omit [Fintype 𝓗] in
/-- Given the history, any function has the same mean at the true model and at the sample. -/
@[result "textbook.posterior_symmetry"]
theorem posterior_symmetry (joint : Θ × 𝓗 → K) (g : Θ → 𝓗 → K) (h : 𝓗) :
    posteriorMean joint h (fun θ _ => g θ h) = posteriorMean joint h fun _ θ' => g θ' h := by
  rw [posteriorMean, posteriorMean, sum_comm]
  congr 1
  simp only [outcomeLaw]
  sum_ring

variable {S : Type _} {A : Type _} [Fintype S] [Fintype A] {H : Nat} {M : Θ → Episodic S A H K}
  {π : Θ → Nat → Matrix S A K} {s : S}

/-- The mean loss of one episode from `s`, played with the policy `π` of the sampled model. -/
def bayesRegret (joint : Θ × 𝓗 → K) (M : Θ → Episodic S A H K) (π : Θ → Nat → Matrix S A K)
    (s : S) : K := outcomeLaw joint ⬝ᵥ fun o => (M o.1.1).Vopt 0 s - (M o.1.1).V (π o.2) 0 s

/-- The regret is the mean gap between the values of one policy in the sampled and the true
model. -/
@[result "textbook.bayes_regret"]
theorem bayes_regret (optimal : ∀ θ, (M θ).V (π θ) 0 s = (M θ).Vopt 0 s) : bayesRegret joint M π s =
    outcomeLaw joint ⬝ᵥ fun o => (M o.2).V (π o.2) 0 s - (M o.1.1).V (π o.2) 0 s := by
  have := outcomeLaw_swap (joint := joint) fun p => (M p.1).Vopt 0 s
  simp only [bayesRegret, optimal, dotProduct, mul_sub, sum_sub_distrib] at this ⊢
  rw [this]

/-- The simulation lemma: the gap between two values of a policy is the sum of the one-step errors
along that policy in the second model. -/
@[result "textbook.simulation"]
theorem simulation (M M' : Episodic S A H K) (π : Nat → Matrix S A K) (s : S) :
    M.V π 0 s - M'.V π 0 s = M'.expectedSum π s fun j t a =>
      M.r j t a - M'.r j t a + (M.P j t a - M'.P j t a) ⬝ᵥ M.V π (j + 1) := by
  rw [Episodic.expectedSum_eq, ← Episodic.V_sub_V, sub_apply]

/-- `w` bounds the distance between two models at each pair and step. -/
def IsWidth (w : S → A → K) (M M' : Episodic S A H K) : Prop :=
  ∀ j < H, ∀ s a, |M.r j s a - M'.r j s a| + H * tvDist (M.P j s a) (M'.P j s a) ≤ w s a

theorem V_sub_V_le {M M' : Episodic S A H K} {π : Nat → Matrix S A K} {w : S → A → K}
    (h : M.IsStandard) (h' : M'.IsStandard) (hπ : ∀ j, IsStochastic (π j)) (hw : IsWidth w M M')
    (s : S) : M.V π 0 s - M'.V π 0 s ≤ M'.expectedSum π s fun _ => w := by
  have : Nonempty S := ⟨s⟩
  rw [simulation]
  refine h'.expectedSum_mono hπ (fun j hj t a => ?_) s
  have spread : span (M.V π (j + 1)) ≤ H := span_le fun u v => by
    linarith [h.V_mem hπ (j + 1) u, h.V_mem hπ (j + 1) v, H.sub_le (j + 1)]
  rw [sub_dotProduct]
  linarith [hw j hj t a, le_abs_self (M.r j t a - M'.r j t a),
    abs_le.1 (((h.kernel j).row t a).abs_dotProduct_sub_le ((h'.kernel j).row t a) (M.V π (j + 1))),
    mul_le_mul_of_nonneg_left spread (tvDist_nonneg (M.P j t a) (M'.P j t a))]

/-- If `w` is a width only when two tests `p` and `p'` pass, each test that fails costs `H`. -/
private theorem V_sub_V_le_of_imp {M M' : Episodic S A H K} {π : Nat → Matrix S A K} {w : S → A → K}
    {p p' : Bool} (h : M.IsStandard) (h' : M'.IsStandard) (hπ : ∀ j, IsStochastic (π j))
    (hw0 : ∀ s a, 0 ≤ w s a) (hw : p → p' → IsWidth w M M') (s : S) : M.V π 0 s - M'.V π 0 s ≤
      H * ((1 - if p' then 1 else 0) + (1 - if p then 1 else 0)) +
        M'.expectedSum π s fun _ => w := by
  have widths := h'.expectedSum_mono (c := fun _ _ => 0) hπ (fun _ _ => hw0) s
  rw [Episodic.expectedSum, sum_eq_zero (by simp [dotProduct])] at widths
  have upper : M.V π 0 s ≤ H := (h.V_mem hπ 0 s).2
  have lower := (h'.V_mem hπ 0 s).1
  split <;> split <;> first | linarith | linarith [V_sub_V_le h h' hπ (hw ‹_› ‹_›) s]

/-- If confidence sets `C` hold the true model with probability `1 - δ`, and `w` bounds their width,
the regret is at most `2 δ H` plus the widths along the episode. -/
@[result "textbook.posterior_width"]
theorem posterior_width {C : 𝓗 → Θ → Bool} {w : 𝓗 → S → A → K} {δ : K} (hj : IsDist joint)
    (hM : ∀ θ, (M θ).IsStandard) (hπ : ∀ θ j, IsStochastic (π θ j))
    (optimal : ∀ θ, (M θ).V (π θ) 0 s = (M θ).Vopt 0 s)
    (hC : 1 - δ ≤ eventProb joint fun p => C p.2 p.1) (hw0 : ∀ h s a, 0 ≤ w h s a)
    (hw : ∀ h θ θ', C h θ → C h θ' → IsWidth (w h) (M θ) (M θ')) :
    bayesRegret joint M π s ≤ 2 * δ * H +
      outcomeLaw joint ⬝ᵥ fun o => (M o.1.1).expectedSum (π o.2) s fun _ => w o.1.2 := by
  let miss (p : Θ × 𝓗) : K := 1 - if C p.2 p.1 then 1 else 0
  have rare : joint ⬝ᵥ miss ≤ δ := by
    simp only [miss, dotProduct, eventProb, mul_sub, sum_sub_distrib, mul_one, mul_ite_zero] at hC ⊢
    linarith
  rw [bayes_regret optimal]
  refine le_trans (dotProduct_le_dotProduct (isDist_outcomeLaw hj).nonneg fun o =>
    V_sub_V_le_of_imp (hM o.2) (hM o.1.1) (hπ o.2) (hw0 o.1.2) (hw o.1.2 _ _) s) ?_
  refine le_trans (le_of_eq (dotProduct_add ..)) (add_le_add ?_ le_rfl)
  linarith [outcomeLaw_both hj miss H, mul_le_mul_of_nonneg_left rare (cast_nonneg H)]

end Formal.Textbook
