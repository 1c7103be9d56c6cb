module

public import Formal.Foundation.Result
public import Formal.MDP.Generative
import Formal.Chain.Conditioning
import Formal.MDP.Absorbing
import Formal.MDP.SoftBackup
import Formal.MDP.Tilt

/-!
# Planning in the empirical model

Every policy that is greedy in the empirical model is `ε`-optimal from order `(1 - γ)⁻³ ε⁻²` samples
of each pair. There is no perturbation of the rewards, no limit on `ε` and no least sample size.

The empirical optimal value depends on all the data, so Chernoff's bound does not apply to it. It
applies to the values with one state absorbing, and one of those is close. So the empirical optimal
value nearly satisfies a soft Bellman inequality of the true model, along any greedy policy.

## Implementation notes

The size `m` of the grid belongs to the bound, not to the algorithm. The event holds all greedy
policies at once, so any rule for ties is covered; `MDP.exists_isGreedy` gives one.
-/

public section

namespace Formal.Generative

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {θ t ε η δ : ℝ} {N m : Nat}

/-- The sample `y` overrates `W`: its mean passes the soft mean under `μ` by more than `t`. -/
private abbrev Overrates (θ t : ℝ) (μ W : S → ℝ) (y : Fin N → S) : Prop :=
  softMean θ μ W + t < empiricalDist y ⬝ᵥ W

/-- An absorbed value ignores the data at its own state, so Chernoff's bound applies there. -/
private theorem eventProb_overrates_le (h : M.IsValid) (hN : 0 < N) (hθ : 0 < θ) (s : S) (a : A)
    (j : Fin m) : eventProb (M.sampleLaw N)
      (fun x => Overrates θ t (M.P s a) ((M.empirical x).absorbedValue s j) (x s a)) ≤
        exp (-(N * (θ * t))) := by
  refine eventProb_frozen_le (fun s => isDist_piDist fun a => (h.kernel.row s a).iid N) (· = s)
    (fun x => (M.empirical x).absorbedValue s j) (fun W x => Overrates θ t (M.P s a) W (x s a))
    (fun x y same => ?_) (fun W x y same hx => same s rfl ▸ hx) fun W => ?_
  · exact absorbedValue_congr (by rfl) (fun u hu => by simp [same u hu]) j
  · rw [← sampleLaw_eq, h.eventProb_sampleLaw s a (Overrates θ t (M.P s a) W)]
    exact (h.kernel.row s a).chernoff_of_le hN hθ
      (by linarith [mul_softMean (ne_of_gt hθ) (M.P s a) W])

variable [Nonempty A]

/-- If no absorbed value is overrated at a pair, the empirical optimal value nearly is not. -/
private theorem Qopt_empirical_le (h : M.IsStandard) (hN : 0 < N) (hθ : 0 < θ) (hm : 0 < m)
    {x : S → A → Fin N → S} {s : S} {a : A}
    (good : ∀ j : Fin m, ¬Overrates θ t (M.P s a) ((M.empirical x).absorbedValue s j) (x s a)) :
    (M.empirical x).Qopt s a ≤
      M.softBackup θ (M.empirical x).Vopt s a + M.γ * (1 / (m * (1 - M.γ)) + t) := by
  have h' : (M.empirical x).IsStandard := ⟨h.empirical hN x, h.pos, h.r_nonneg, h.r_le_one⟩
  obtain ⟨j, close⟩ := h'.exists_absorbedValue hm (h'.Vopt_mem s)
  have mean := calc empiricalDist (x s a) ⬝ᵥ (M.empirical x).Vopt
      ≤ empiricalDist (x s a) ⬝ᵥ (M.empirical x).absorbedValue s j :=
        dotProduct_le_dotProduct (isDist_empiricalDist hN _).nonneg (close · |>.1)
    _ ≤ softMean θ (M.P s a) ((M.empirical x).absorbedValue s j) + t := not_lt.1 (good j)
    _ ≤ softMean θ (M.P s a) (M.empirical x).Vopt + 1 / (m * (1 - M.γ)) + t :=
        add_le_add ((h.kernel.row s a).softMean_le_add (ne_of_gt hθ) (close · |>.2)) le_rfl
  simp only [Qopt, backup, softBackup]
  linarith [mul_le_mul_of_nonneg_left mean h.nonneg]

/-- On such data, a nearly greedy policy truly earns almost the empirical optimal value. -/
private theorem Vopt_empirical_le (h : M.IsStandard) (hN : 0 < N) (hε : 0 < ε) (hm : 0 < m)
    {x : S → A → Fin N → S} {π : S → A}
    (good : ∀ s a (j : Fin m), ¬Overrates (4 * (1 - M.γ) ^ 2 * ε / M.γ) ((1 - M.γ) * ε / (2 * M.γ))
      (M.P s a) ((M.empirical x).absorbedValue s j) (x s a))
    (greedy : ∀ s, (M.empirical x).Vopt s - η ≤ (M.empirical x).Qopt s (π s)) (s : S) :
    (M.empirical x).Vopt s ≤
      M.V (deterministic π) s + ε + 1 / (m * (1 - M.γ) ^ 2) + η / (1 - M.γ) := by
  have hθ : 0 < 4 * (1 - M.γ) ^ 2 * ε / M.γ := by positivity
  refine le_trans (h.le_V_of_le_softBackup (π := π) hθ
    (c := η + 1 / (m * (1 - M.γ)) + M.γ * ((1 - M.γ) * ε / (2 * M.γ))) (fun s => ?_) s)
    (le_of_eq (by field))
  linarith [greedy s, Qopt_empirical_le h hN hθ hm (good s (π s)),
    mul_le_of_le_one_left (b := 1 / (m * (1 - M.γ))) (by positivity) (le_of_lt h.lt_one)]

/-- **Planning.** Outside probability `|S| (|A| m + 2) exp (-2 N (1 - γ)³ ε² / γ²)`, every policy
that is greedy in the empirical model up to `η` loses at most
`2 ε + 1 / (m (1 - γ)²) + η / (1 - γ)` in every state. -/
@[result "generative.planning"]
theorem planning (h : M.IsStandard) (hN : 0 < N) (hε : 0 < ε) (hη : 0 ≤ η) (hm : 0 < m) :
    eventProb (M.sampleLaw N) (fun x => ∃ π : S → A,
      (∀ s, (M.empirical x).Vopt s - η ≤ (M.empirical x).Qopt s (π s)) ∧
        2 * ε + 1 / (m * (1 - M.γ) ^ 2) + η / (1 - M.γ) < M.suboptimality (deterministic π)) ≤
      card S * (card A * m + 2) * exp (-(2 * N * (1 - M.γ) ^ 3 * ε ^ 2 / M.γ ^ 2)) := by
  have law := h.isDist_sampleLaw N
  obtain ⟨best, optimal⟩ := h.exists_optimal
  have overrated := law.eventProb_exists_le fun i : S × A × Fin m =>
    eventProb_overrates_le (θ := 4 * (1 - M.γ) ^ 2 * ε / M.γ) (t := (1 - M.γ) * ε / (2 * M.γ))
      h.toIsValid hN (by positivity) i.1 i.2.1 i.2.2
  rw [show N * (4 * (1 - M.γ) ^ 2 * ε / M.γ * ((1 - M.γ) * ε / (2 * M.γ))) =
    2 * N * (1 - M.γ) ^ 3 * ε ^ 2 / M.γ ^ 2 by field] at overrated
  refine le_trans (law.eventProb_le_add overrated (h.eventProb_V_error_le best hN hε) ?_)
    (by simp only [card_prod, card_fin]; linarith)
  rintro x ⟨π, greedy, loses⟩
  by_contra good
  simp only [not_or, not_exists, Prod.forall] at good
  refine not_le.2 loses (supNorm_le_of_nonneg (by positivity)
    (fun s => sub_nonneg.2 (h.V_le_Vopt (isStochastic_deterministic π) s)) fun s => ?_)
  have accurate := abs_le.1 (le_trans (abs_le_supNorm _ s) (not_lt.1 good.2))
  rw [sub_apply, optimal] at accurate
  rw [sub_apply]
  linarith [Vopt_empirical_le h hN hε hm good.1 greedy s,
    (h.empirical hN x).V_le_Vopt (isStochastic_deterministic best) s]

/-- **The samples that suffice for planning.** For every `ε > 0`, with
`9 γ² log (|S| (|A| m + 2) / δ) / (2 (1 - γ)³ ε²)` samples of each pair and `m ≥ 3 / ((1 - γ)² ε)`,
every policy that is greedy in the empirical model is `ε`-optimal outside probability `δ`. -/
@[result "generative.planning_size"]
theorem planning_size [Nonempty S] (h : M.IsStandard) (hN : 0 < N) (hε : 0 < ε) (hδ : 0 < δ)
    (hm : 3 / ((1 - M.γ) ^ 2 * ε) ≤ m)
    (enough : 9 * M.γ ^ 2 * log (card S * (card A * m + 2) / δ) / (2 * (1 - M.γ) ^ 3 * ε ^ 2) ≤ N) :
    eventProb (M.sampleLaw N) (fun x => ∃ π : S → A,
      (∀ s a, (M.empirical x).Qopt s a ≤ (M.empirical x).Qopt s (π s)) ∧
        ε < M.suboptimality (deterministic π)) ≤ δ := by
  have := card_pos (α := S)
  have m_pos : 0 < m := cast_pos.1 (lt_of_lt_of_le (by positivity) hm)
  have grid : 1 / (m * (1 - M.γ) ^ 2) ≤ ε / 3 := calc
    1 / (m * (1 - M.γ) ^ 2) ≤ 1 / (3 / ((1 - M.γ) ^ 2 * ε) * (1 - M.γ) ^ 2) := by gcongr
    _ = ε / 3 := by field
  refine (h.isDist_sampleLaw N).eventProb_le_of_imp
    (le_trans (planning (ε := ε / 3) h hN (by positivity) le_rfl m_pos)
      (mul_exp_neg_le (by positivity) hδ ?_))
    fun x => .imp fun π ⟨greedy, loses⟩ => ⟨fun s => ?_, ?_⟩
  · rw [div_le_iff₀ (by positivity)] at enough
    rw [le_div_iff₀ (by positivity)]
    linarith
  · rw [sub_zero, ← (h.empirical hN x).iSup_Qopt]
    exact iSup_le (greedy s)
  · linarith

end Formal.Generative
