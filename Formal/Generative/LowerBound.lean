module

public import Formal.Foundation.Result
public import Formal.Generative.Adaptive
public import Formal.Generative.Defs
public import Formal.MDP.HardChain
import Formal.Chain.Conditioning
import Formal.MDP.Comparison

/-!
# No algorithm needs fewer queries

Every pair outside a sink is a copy of the hard chain. An algorithm asks at one of them seldom, even
if it adapts its queries. It then cannot notice that this pair stays a little more often, which
moves its optimal action value by more than `2 ε`. So estimating `Qopt` takes order
`|S| |A| (1 - γ)⁻³ ε⁻² log (1 / δ)` queries in total.

The algorithm is deterministic: a function `query` of the answers so far, and a function `estimate`
of all the answers. The same two serve every model.
-/

@[expose] public section

namespace Formal.Generative

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {sink : S}
  {p : S × A → ℝ} {γ ε δ : ℝ} {n : Nat}

/-- The state `sink` pays `0` and absorbs. Every other pair `i` pays `1`, stays with probability
`p i`, and else falls to the sink. -/
def sinkModel (sink : S) (p : S × A → ℝ) (γ : ℝ) : MDP S A ℝ where
  P s a t := (if s = t then p (s, a) else 0) + if sink = t then 1 - p (s, a) else 0
  r s _ := if s = sink then 0 else 1
  γ := γ

/-- The probability that the estimate from `n` adaptive queries is within `ε` of `M.Qopt`. -/
noncomputable def successProb (M : MDP S A ℝ) (query : List S → S × A)
    (estimate : (Fin n → S) → S → A → ℝ) (ε : ℝ) : ℝ :=
  eventProb (answerLaw (fun i => M.P i.1 i.2) query n) fun y => error M (estimate y) ≤ ε

omit [Fintype A] in
theorem isStandard_sinkModel (hp : ∀ i, 0 ≤ p i ∧ p i ≤ 1) (hγ : 0 < γ) (hγ1 : γ < 1) :
    (sinkModel sink p γ).IsStandard := by
  refine ⟨⟨⟨fun s a => ⟨fun t => ?_, by simp [sinkModel, sum_add_distrib]⟩⟩, le_of_lt hγ, hγ1⟩, hγ,
    fun s a => ?_, fun s a => ?_⟩ <;> simp only [sinkModel]
  · positivity [hp (s, a)]
  · positivity
  · split <;> simp

/-- The action that stays most often has the value of the hard chain. -/
theorem Qopt_sinkModel (hp : ∀ i, 0 ≤ p i ∧ p i ≤ 1) (hγ : 0 < γ) (hγ1 : γ < 1) {s : S} {a : A}
    (hs : s ≠ sink) (best : ∀ b, p (s, b) ≤ p (s, a)) :
    (sinkModel sink p γ).Qopt s a = hardValue (p (s, a)) γ := by
  have : Nonempty A := ⟨a⟩
  have h := isStandard_sinkModel (sink := sink) hp hγ hγ1
  have backup_eq (f : S → ℝ) (t : S) (b : A) : (sinkModel sink p γ).backup f t b =
      (if t = sink then 0 else 1) + γ * (p (t, b) * f t + (1 - p (t, b)) * f sink) := by
    simp [backup, sinkModel, dotProduct, add_mul, sum_add_distrib]
  have at_sink : (sinkModel sink p γ).Vopt sink = 0 := by
    obtain ⟨b, hb⟩ := h.exists_Qopt_eq sink
    rw [Qopt, backup_eq, if_pos rfl] at hb
    exact le_antisymm (le_of_mul_le_mul_left (c := 1 - γ) (by linarith) (by linarith))
      (h.Vopt_mem sink).1
  have Qopt_eq (b : A) :
      (sinkModel sink p γ).Qopt s b = 1 + γ * (p (s, b) * (sinkModel sink p γ).Vopt s) := by
    simp [Qopt, backup_eq, hs, at_sink]
  have optimal : (sinkModel sink p γ).Vopt s = (sinkModel sink p γ).Qopt s a := by
    rw [← h.iSup_Qopt]
    exact iSup_eq a fun b => by rw [Qopt_eq, Qopt_eq]; gcongr [h.Vopt_mem s]
  have fixed := Qopt_eq a
  rw [optimal] at fixed
  rw [hardValue_eq (hp _).1 (hp _).2 hγ hγ1, eq_div_iff (by nlinarith [hp (s, a)])]
  linarith

/-- Two such models differ only in the answers at the pair `i`. -/
private theorem hasRatioMoment_sinkModel {p₀ p₁ : ℝ} {i : S × A} (hi : i.1 ≠ sink)
    (hp : 0 ≤ p₀ ∧ p₀ ≤ 1) (h0 : 0 < p₁) (h1 : p₁ < 1) (j : S × A) :
    HasRatioMoment ((sinkModel sink (fun _ => p₀) γ).P j.1 j.2)
      ((sinkModel sink (fun j => if j = i then p₁ else p₀) γ).P j.1 j.2)
      (1 + if j = i then (p₁ - p₀) ^ 2 / (p₁ * (1 - p₁)) else 0) := by
  by_cases same : j = i
  · subst same
    refine ⟨fun t => by simp only [sinkModel]; grind, ?_⟩
    rw [sum_congr (g := fun t => (if j.1 = t then p₀ * (p₀ / p₁) else 0) +
      if sink = t then (1 - p₀) * ((1 - p₀) / (1 - p₁)) else 0) fun t => ?_]
    · simp [sum_add_distrib]; field
    · simp only [sinkModel, if_true]
      split <;> split <;> simp_all
  · have row := (isStandard_sinkModel (sink := sink) (p := fun _ : S × A => p₀) (γ := 1 / 2)
      (fun _ => hp) (by simp) (by simp)).kernel.row j.1 j.2
    simpa [sinkModel, same] using row.hasRatioMoment_self

/-- The two-point bound, when the answers differ only at the query `i`, and the event has at most
`k` such queries. -/
private theorem log_le_of_few_queries {μ ν : S × A → S → ℝ} {query : List S → S × A} {i : S × A}
    {χ k q : ℝ} {F : (Fin n → S) → Prop} [DecidablePred F] (hμ : ∀ j, IsDist (μ j))
    (ratio : ∀ j, HasRatioMoment (ν j) (μ j) (1 + if j = i then χ else 0)) (hχ : 0 ≤ χ)
    (few : ∀ y, F y → queryCount query y i ≤ k) (hq : 0 < q)
    (likely : q ≤ eventProb (answerLaw ν query n) F)
    (unlikely : eventProb (answerLaw μ query n) F ≤ δ) : log (q ^ 2 / δ) ≤ k * χ := by
  have moments (y : Fin n → S) (hy : F y) := calc
    ∏ t, (1 + if asked query y t = i then χ else 0)
      ≤ ∏ t, exp (if asked query y t = i then χ else 0) :=
        prod_le_prod (by positivity) fun t => add_comm (1 : ℝ) _ ▸ add_one_le_exp _
    _ = exp (queryCount query y i * χ) := by simp [← exp_sum, queryCount, sum_mul]
    _ ≤ exp (k * χ) := by gcongr [few y hy]
  have key := calc
    q ^ 2 ≤ eventProb (answerLaw ν query n) F ^ 2 := by gcongr
    _ ≤ eventProb (answerLaw μ query n) F * exp (k * χ) :=
        sq_eventProb_answerLaw_le hμ ratio (fun _ => by positivity) (exp_nonneg _) moments
    _ ≤ δ * exp (k * χ) := by gcongr
  have : 0 < δ := not_le.1 fun neg => by
    linarith [mul_le_mul_of_nonneg_right neg (exp_nonneg (k * χ)), pow_pos hq 2]
  rwa [log_le_iff_le_exp (by positivity), div_le_iff₀ this, mul_comm]

/-- An algorithm that is accurate in the base model, and wherever one pair is raised to `p₁`, tells
them apart. -/
private theorem log_le_of_accurate {p₀ p₁ m : ℝ} {query : List S → S × A}
    {estimate : (Fin n → S) → S → A → ℝ} (h0 : 0 ≤ p₀) (h01 : p₀ < p₁) (h1 : p₁ < 1) (hγ : 0 < γ)
    (hγ1 : γ < 1) (hδ : δ < 1 / 2) (gap : 2 * ε < hardValue p₁ γ - hardValue p₀ γ) (pos : 0 < m)
    (hm : ∑ i : S × A, (if i.1 ≠ sink then 1 else 0) = m)
    (base : 1 - δ ≤ successProb (sinkModel sink (fun _ => p₀) γ) query estimate ε)
    (raised : ∀ i : S × A, i.1 ≠ sink → 1 - δ ≤
      successProb (sinkModel sink (fun j => if j = i then p₁ else p₀) γ) query estimate ε) :
    log ((1 / 2 - δ) ^ 2 / δ) ≤ 2 * n / m * ((p₁ - p₀) ^ 2 / (p₁ * (1 - p₁))) := by
  have range₀ (_ : S × A) : 0 ≤ p₀ ∧ p₀ ≤ 1 := ⟨h0, by linarith⟩
  have law₀ := isDist_answerLaw (fun j : S × A =>
    (isStandard_sinkModel (sink := sink) range₀ hγ hγ1).kernel.row j.1 j.2) query n
  obtain ⟨i, hi, seldom⟩ := exists_seldom_asked law₀ query (·.1 ≠ sink) pos hm
  have range₁ (j : S × A) : 0 ≤ (if j = i then p₁ else p₀) ∧ (if j = i then p₁ else p₀) ≤ 1 := by
    split <;> constructor <;> linarith
  have rows (j : S × A) := (isStandard_sinkModel (sink := sink) range₁ hγ hγ1).kernel.row j.1 j.2
  have ratio := hasRatioMoment_sinkModel (γ := γ) hi (range₀ i) (by linarith) h1
  have hχ : 0 ≤ (p₁ - p₀) ^ 2 / (p₁ * (1 - p₁)) := by positivity
  generalize (p₁ - p₀) ^ 2 / (p₁ * (1 - p₁)) = χ at ratio hχ ⊢
  -- The pair `i` is seldom asked, and the estimate is right for the base model.
  let F (y : Fin n → S) :=
    queryCount query y i ≤ 2 * n / m ∧ error (sinkModel sink (fun _ => p₀) γ) (estimate y) ≤ ε
  have likely := le_trans base <| law₀.eventProb_le_add seldom (le_refl (eventProb _ F))
    fun y right => (lt_or_ge _ _).imp_right (⟨·, right⟩)
  let M₁ := sinkModel sink (fun j => if j = i then p₁ else p₀) γ
  have unlikely : eventProb (answerLaw (fun j => M₁.P j.1 j.2) query n) F +
      successProb M₁ query estimate ε ≤ 1 :=
    (isDist_answerLaw rows query n).eventProb_add_le_one fun y hy right => by
      have near₀ := abs_le.1 (le_trans (abs_sub_le_error _ _ i.1 i.2) hy.2)
      have near₁ := abs_le.1 (le_trans (abs_sub_le_error _ _ i.1 i.2) right)
      rw [Qopt_sinkModel range₀ hγ hγ1 hi fun _ => le_rfl] at near₀
      rw [Qopt_sinkModel range₁ hγ hγ1 hi fun _ => by grind, if_pos rfl] at near₁
      linarith
  exact log_le_of_few_queries (F := F) rows ratio hχ (fun _ hy => hy.1) (by linarith)
    (by linarith) (by linarith [raised i hi])

/-- **The lower bound.** Let an algorithm make `n` adaptive queries in total. Suppose that its
estimate is within `ε` of `Qopt` with probability `1 - δ`, both in the base model and in each model
in which one pair stays more often. Then
`n ≥ 9 (4 γ - 1) (|S| - 1) |A| log ((1 / 2 - δ)² / δ) / (4096 (1 - γ)³ ε²)`. -/
@[result "generative.lower_bound"]
theorem lower_bound [Nonempty A] (sink : S) (hS : 2 ≤ card S) (hγ : 1 / 4 < γ) (hγ1 : γ < 1)
    (hε : 0 < ε) (hε1 : ε ≤ 3 / (64 * (1 - γ))) (hδ : δ < 1 / 2) (query : List S → S × A)
    (estimate : (Fin n → S) → S → A → ℝ) :
    let p₀ := hardStay γ
    let p₁ := p₀ + 32 * (1 - γ) ^ 2 * ε / (9 * γ)
    1 - δ ≤ successProb (sinkModel sink (fun _ => p₀) γ) query estimate ε →
    (∀ i : S × A, i.1 ≠ sink → 1 - δ ≤
      successProb (sinkModel sink (fun j => if j = i then p₁ else p₀) γ) query estimate ε) →
    9 * (4 * γ - 1) * ((card S - 1) * card A) * log ((1 / 2 - δ) ^ 2 / δ) /
      (4096 * (1 - γ) ^ 3 * ε ^ 2) ≤ n := by
  dsimp only
  intro base raised
  have pairs : (0 : ℝ) < (card S - 1) * card A := by positivity [card_pos (α := A)]
  have count : ∑ i : S × A, (if i.1 ≠ sink then 1 else 0 : ℝ) = (card S - 1) * card A := by
    rw [sum_prod_type, sum_congr (g := fun s => card A - if s = sink then (card A : ℝ) else 0)
      fun s => by split <;> simp [*]]
    simp [sum_sub_distrib, sub_mul]
  have pos := hardStay_pos hγ
  have lt_one := (hardStay_mem (le_of_lt hγ) hγ1).2
  have Δ_pos : 0 < 32 * (1 - γ) ^ 2 * ε / (9 * γ) := by positivity
  have half : 32 * (1 - γ) ^ 2 * ε / (9 * γ) ≤ (1 - hardStay γ) / 2 := calc
    32 * (1 - γ) ^ 2 * ε / (9 * γ) ≤ 32 * (1 - γ) ^ 2 * (3 / (64 * (1 - γ))) / (9 * γ) := by gcongr
    _ = (1 - hardStay γ) / 2 := by rw [one_sub_hardStay (by linarith)]; field
  have gap := lt_hardValue_sub (le_of_lt hγ) hγ1 Δ_pos (by linarith)
  have bound := log_le_of_accurate (le_of_lt pos) (by linarith) (by linarith) (by linarith) hγ1 hδ
    (lt_of_le_of_lt (le_of_eq (by field)) gap) pairs count base raised
  rw [add_sub_cancel_left] at bound
  generalize ((card S - 1) * card A : ℝ) = m at pairs bound ⊢
  calc 9 * (4 * γ - 1) * m * log ((1 / 2 - δ) ^ 2 / δ) / (4096 * (1 - γ) ^ 3 * ε ^ 2)
      ≤ 9 * (4 * γ - 1) * m * (2 * n / m * ((32 * (1 - γ) ^ 2 * ε / (9 * γ)) ^ 2 /
          (hardStay γ * ((1 - hardStay γ) / 2)))) / (4096 * (1 - γ) ^ 3 * ε ^ 2) := by
        gcongr 2
        exact le_trans bound (by gcongr)
    _ = (n : ℝ) := by rw [one_sub_hardStay (by linarith), hardStay]; field

end Formal.Generative
