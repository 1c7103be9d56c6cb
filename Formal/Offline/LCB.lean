module

public import Formal.Foundation.Result
public import Formal.Foundation.Sqrt
public import Formal.Offline.Defs
import Formal.Offline.Pessimistic

/-!
# Pessimistic planning competes with every covered policy

A pessimistic policy earns at least the pessimistic value. That value is at least the value of any
other policy, less the penalties along it. If the data cover that policy, the penalties are small.
So order `|S| C (1 - γ)⁻³ ε⁻²` transitions suffice, and only the one policy need be covered.
-/

public section

namespace Formal.Offline

open MDP

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [Fintype S] [Fintype A] {M : MDP S A ℝ}
  {μ : S × A → ℝ} {ρ : S → ℝ} {π : S → A} {N m : Nat} {θ Λ C δ ε : ℝ}

theorem Covers.one_le (cover : Covers M μ C ρ π) (h : M.IsValid) (hμ : IsDist μ) : 1 ≤ C := by
  simpa only [← mul_sum, hμ.sum_eq_one, mul_one,
    (h.isDist_occupancy (isStochastic_deterministic π) cover.initial).sum_eq_one] using
      sum_le_sum cover.le

/-- A deterministic policy occupies at most `|S|` pairs, so costs that are small under `μ` have a
small value. -/
private theorem Covers.J_le (cover : Covers M μ C ρ π) (h : M.IsValid) (hμ : IsDist μ)
    {c : S × A → ℝ} {b : ℝ} (nonneg : ∀ p, 0 ≤ c p) (small : ∀ p, μ p * c p ≤ b) (extra : ℝ) :
    (M.withReward fun s a => c (s, a) + extra).J (deterministic π) ρ ≤
      (card S * (C * b) + extra) / (1 - M.γ) := by
  have policy := isStochastic_deterministic (K := ℝ) π
  have mean := (h.isDist_occupancy policy cover.initial).dotProduct_affine c 1 extra
  simp only [one_mul] at mean
  rw [h.J_withReward policy, mean]
  gcongr 2
  calc M.occupancy (deterministic π) ρ ⬝ᵥ c
      = ∑ s, M.occupancy (deterministic π) ρ (s, π s) * c (s, π s) := by
        rw [dotProduct, sum_prod_type]
        exact sum_congr fun s => sum_eq_single (π s) fun a ha => by
          simp [occupancy, deterministic, ha.symm]
    _ ≤ ∑ s, C * (μ (s, π s) * c (s, π s)) := sum_le_sum fun s =>
        mul_assoc C .. ▸ mul_le_mul_of_nonneg_right (cover.le _) (nonneg _)
    _ ≤ ∑ _ : S, C * b := by gcongr [cover.one_le h hμ]
    _ = card S * (C * b) := by simp

/-- The bound, on data that are accurate and give each pair its share of the visits. -/
private theorem J_sub_le {x : Fin N → (S × A) × S} {learnt : S → A} (h : M.IsStandard)
    (hμ : IsDist μ) (hN : 0 < N) (hθ : 0 < θ) (hΛ : 0 ≤ Λ) (hm : 0 < m)
    (good : IsAccurate M θ Λ m x) (share : ∀ p, N * μ p ≤ 2 * (visits x p + Λ))
    (chosen : IsPessimistic M.r M.γ (Λ / θ) x learnt) (cover : Covers M μ C ρ π) :
    M.J (deterministic π) ρ - M.J (deterministic learnt) ρ ≤
      card S * C * Λ / (N * (1 - M.γ)) * (4 / θ + 2 / (1 - M.γ)) + 5 * θ / (8 * (1 - M.γ) ^ 2) +
        2 / (m * (1 - M.γ) ^ 2) := by
  obtain ⟨c, hc⟩ := Classical.axiomOfChoice fun p : S × A =>
    good.exists_softBackup_le h hθ hΛ hm p.1 p.2
  have small (p : S × A) : μ p * c p ≤ Λ * (4 / θ + 2 / (1 - M.γ)) / N := by
    obtain ⟨nonneg, capped, shrinks, -⟩ := hc p
    rw [le_div_iff₀ (by positivity)]
    linarith [mul_le_mul_of_nonneg_right (share p) nonneg, mul_le_mul_of_nonneg_left capped hΛ]
  have costs := cover.J_le h.toIsValid hμ (hc · |>.1) small (1 / (m * (1 - M.γ)))
  have earns := h.le_V_of_le_softBackup hθ (good.le_softBackup h hθ hΛ hm chosen)
  have rival := h.V_le_of_softBackup_le (π := π) (c := fun s a => c (s, a) + 1 / (m * (1 - M.γ))) hθ
    (fun s => by positivity [(hc (s, π s)).1])
    (fun s => (Vopt_pessimistic_mem (penalty := Λ / θ) h (by positivity) x s).1)
    fun s => (hc (s, π s)).2.2.2
  have discount : M.γ * θ / (8 * (1 - M.γ) ^ 2) ≤ 1 * θ / (8 * (1 - M.γ) ^ 2) := by gcongr
  have mean := cover.initial.dotProduct_le
    (f := M.V (deterministic π) - M.V (deterministic learnt) -
      (M.withReward fun s a => c (s, a) + 1 / (m * (1 - M.γ))).V (deterministic π))
    (c := 1 / (m * (1 - M.γ)) / (1 - M.γ) + 5 * θ / (8 * (1 - M.γ) ^ 2)) fun s => by
      simp only [sub_apply]
      linarith [earns s, rival s]
  simp only [dotProduct_sub, J] at mean costs ⊢
  linarith

variable [Nonempty S] [Nonempty A]

private theorem one_le_level (hm : 0 < m) (hδ : 0 < δ) (hδ1 : δ < 1) :
    1 ≤ log (3 * card S * card A * m / δ) := one_le_log <| calc
  (3 : ℝ) = 3 * 1 * 1 * 1 / 1 := by ring
  _ ≤ 3 * card S * card A * m / δ := by gcongr [card_pos (α := S), card_pos (α := A)]

open Classical in
/-- **Pessimistic planning.** Let `Λ = log (3 |S| |A| m / δ)`, and penalise a pair with `n` visits
by `Λ / (θ n)`. With probability `1 - δ`, every pessimistic policy comes within this bound of every
policy that the data cover, from every initial law and for every `C` at once. -/
@[result "offline.lcb"]
theorem lcb (h : M.IsStandard) (hμ : IsDist μ) (hN : 0 < N) (hθ : 0 < θ) (hm : 0 < m) (hδ : 0 < δ)
    (hδ1 : δ < 1) :
    let Λ := log (3 * card S * card A * m / δ)
    1 - δ ≤ eventProb (dataLaw M μ N) fun x => ∀ learnt, IsPessimistic M.r M.γ (Λ / θ) x learnt →
      ∀ C ρ π, Covers M μ C ρ π → M.J (deterministic π) ρ - M.J (deterministic learnt) ρ ≤
        card S * C * Λ / (N * (1 - M.γ)) * (4 / θ + 2 / (1 - M.γ)) + 5 * θ / (8 * (1 - M.γ) ^ 2) +
          2 / (m * (1 - M.γ) ^ 2) := by
  intro Λ
  have law := isDist_dataLaw h.toIsValid hμ N
  have deviates := law.eventProb_exists_le fun i : Fin 2 × (S × A) × Fin m =>
    eventProb_deviates_le h.toIsValid hμ (![θ, -θ] i.1) Λ (Λ / θ) i.2.1 i.2.2
  have few := law.eventProb_exists_le (eventProb_few_visits_le h.toIsValid hμ · Λ)
  have level : 3 * card S * card A * m * exp (-Λ) ≤ δ :=
    mul_exp_neg_le (by positivity [card_pos (α := S), card_pos (α := A)]) hδ le_rfl
  refine law.one_sub_le_eventProb
    (le_trans (law.eventProb_or_le deviates few) ?_)
    fun x good learnt chosen C ρ π cover => ?_
  · simp only [card_prod, card_fin]
    linarith [le_mul_of_one_le_left (a := (m : ℝ)) (b := card S * card A * exp (-Λ)) (by positivity)
      (by linarith)]
  · exact J_sub_le h hμ hN hθ (le_trans zero_le_one (one_le_level hm hδ hδ1)) hm
      (fun side p j bad => good (.inl ⟨(side, p, j), bad⟩))
      (fun p => not_lt.1 fun bad => good (.inr ⟨p, bad⟩)) chosen cover

open Classical in
/-- **The transitions that suffice.** With the penalty `2 Λ / ((1 - γ)² ε n)`, which does not depend
on `C`, a pessimistic policy is within `ε` of every policy that is covered with a constant `C` such
that `N ≥ 24 |S| C Λ / ((1 - γ)³ ε²)`. -/
@[result "offline.lcb_size"]
theorem lcb_size (h : M.IsStandard) (hμ : IsDist μ) (hN : 0 < N) (hε : 0 < ε)
    (hε1 : ε ≤ 1 / (1 - M.γ)) (hm : 8 / ((1 - M.γ) ^ 2 * ε) ≤ m) (hδ : 0 < δ) (hδ1 : δ < 1) :
    let Λ := log (3 * card S * card A * m / δ)
    1 - δ ≤ eventProb (dataLaw M μ N) fun x =>
      ∀ learnt, IsPessimistic M.r M.γ (Λ / ((1 - M.γ) ^ 2 * ε / 2)) x learnt →
      ∀ C ρ π, Covers M μ C ρ π → 24 * card S * C * Λ / ((1 - M.γ) ^ 3 * ε ^ 2) ≤ N →
        M.J (deterministic π) ρ - M.J (deterministic learnt) ρ ≤ ε := by
  intro Λ
  have m_pos : 0 < m := cast_pos.1 (lt_of_lt_of_le (by positivity) hm)
  refine le_trans (lcb (θ := (1 - M.γ) ^ 2 * ε / 2) h hμ hN (by positivity) m_pos hδ hδ1)
    ((isDist_dataLaw h.toIsValid hμ N).eventProb_mono
      fun x bound learnt chosen C ρ π cover enough => le_trans (bound learnt chosen C ρ π cover) ?_)
  have data : card S * C * Λ / (N * (1 - M.γ)) ≤ (1 - M.γ) ^ 2 * ε ^ 2 / 24 := by
    rw [div_le_iff₀ (by positivity)] at enough ⊢
    linarith
  calc card S * C * Λ / (N * (1 - M.γ)) * (4 / ((1 - M.γ) ^ 2 * ε / 2) + 2 / (1 - M.γ)) +
        5 * ((1 - M.γ) ^ 2 * ε / 2) / (8 * (1 - M.γ) ^ 2) + 2 / (m * (1 - M.γ) ^ 2)
      ≤ (1 - M.γ) ^ 2 * ε ^ 2 / 24 * (4 / ((1 - M.γ) ^ 2 * ε / 2) + 2 / (1 - M.γ)) +
        5 * ((1 - M.γ) ^ 2 * ε / 2) / (8 * (1 - M.γ) ^ 2) +
          2 / (8 / ((1 - M.γ) ^ 2 * ε) * (1 - M.γ) ^ 2) := by gcongr
    _ = (43 / 48 + ε * (1 - M.γ) / 12) * ε := by field
    _ ≤ ε := mul_le_of_le_one_left (le_of_lt hε)
        (by linarith [(le_div_iff₀ (by positivity)).1 hε1])

open Classical in
/-- **The rate.** Tuned to a known `C`, a pessimistic policy is within
`5 √(|S| C Λ / ((1 - γ)³ N))` of every policy that is covered with that constant. -/
@[result "offline.lcb_rate"]
theorem lcb_rate (h : M.IsStandard) (hμ : IsDist μ) (hN : 0 < N) (hC : 1 ≤ C) (hδ : 0 < δ)
    (hδ1 : δ < 1) :
    let Λ := log (3 * card S * card A * N / δ)
    1 - δ ≤ eventProb (dataLaw M μ N) fun x =>
      ∀ learnt, IsPessimistic M.r M.γ (Λ / (2 * √(card S * C * Λ * (1 - M.γ) / N))) x learnt →
      ∀ ρ π, Covers M μ C ρ π → M.J (deterministic π) ρ - M.J (deterministic learnt) ρ ≤
        5 * √(card S * C * Λ / ((1 - M.γ) ^ 3 * N)) := by
  intro Λ
  have hΛ : 1 ≤ Λ := one_le_level hN hδ hδ1
  have large : 1 * 1 * 1 ≤ card S * C * Λ := by gcongr [card_pos (α := S)]
  obtain ⟨y, pos, square⟩ : ∃ y, 0 < y ∧ card S * C * Λ = y ^ 2 * ((1 - M.γ) * N) :=
    ⟨√(card S * C * Λ / ((1 - M.γ) * N)), by positivity, by rw [sq_sqrt (by positivity)]; field⟩
  rw [sqrt_eq_of_sq_eq (y := (1 - M.γ) * y) (by positivity) (by rw [square]; field),
    sqrt_eq_of_sq_eq (y := y / (1 - M.γ)) (by positivity) (by rw [square]; field)]
  refine le_trans (lcb (θ := 2 * ((1 - M.γ) * y)) h hμ hN (by positivity) hN hδ hδ1)
    ((isDist_dataLaw h.toIsValid hμ N).eventProb_mono fun x bound learnt chosen ρ π cover => ?_)
  obtain small | big := le_total y (1 / 5)
  · calc M.J (deterministic π) ρ - M.J (deterministic learnt) ρ
        ≤ card S * C * Λ / (N * (1 - M.γ)) * (4 / (2 * ((1 - M.γ) * y)) + 2 / (1 - M.γ)) +
          5 * (2 * ((1 - M.γ) * y)) / (8 * (1 - M.γ) ^ 2) +
            2 * (card S * C * Λ) / (N * (1 - M.γ) ^ 2) :=
          le_trans (bound learnt chosen C ρ π cover) (add_le_add le_rfl (by gcongr))
      _ = (13 / 4 + 4 * y) * (y / (1 - M.γ)) := by rw [square]; field
      _ ≤ 5 * (y / (1 - M.γ)) := by gcongr
  · have most := cover.initial.dotProduct_le (h.V_mem (isStochastic_deterministic π) · |>.2)
    have least := cover.initial.le_dotProduct (h.V_mem (isStochastic_deterministic learnt) · |>.1)
    rw [J, J]
    linarith [div_le_div_of_nonneg_right big (c := 1 - M.γ) (by positivity)]

end Formal.Offline
