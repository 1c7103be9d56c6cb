module

public import Formal.DRL.Score

/-!
# Double reinforcement learning in a finite sample

Theorem 6 with explicit constants: a tail bound on the remainder of the linear expansion, and a
bound on the distance from the normal law. The learners enter only through the probability that
their errors exceed the levels `x`, `y` and `z`.
-/

@[expose] public section

namespace Formal.DRL

variable {ℝ : Type} [RealField ℝ] {S : Type _} {A : Type _} [MeasurableSpace S] [MeasurableSpace A]
  {M : Model S A ℝ} {w : S → ℝ} {η : S × A → ℝ} {Cw Cs Cη t : ℝ} {L : Learners S A ℝ}
  {Ω : Type _} [MeasurableSpace Ω] {Pr : Measure ℝ Ω} {n : Nat} {O : Fin n → Ω → Obs S A ℝ}
  (h : M.IsValid) (hr : M.HasRatios w η) (hB : M.HasBounds w η Cw Cs Cη) (hL : L.IsMeasurable)
  (hO : IsIID O Pr M.P) (hb : ∀ j, ∀ᵐ ω ∂Pr, M.InRange Cw (L.w.fit j (O · ω)) (L.q.fit j (O · ω)))
  (hn : 0 < n) (ht : 0 < t)
include h hr hB hL hO hb hn ht

/-- The remainder of the linear expansion exceeds `t + K √n z` with probability at most
`β + 4 (a² x² + b² y²) / t²`. Here `β` is the probability that the errors exceed their levels, and
`K = √Cη * κ`, `a = √Cη * Qmax` and `b = Cw * Cη * κ` are the constants of `drl.bias_sharp`. -/
@[result "drl.remainder"]
theorem remainder (x y z : ℝ) :
    Pr {ω | t + √Cη * M.κ Cs Cη * √(n : ℝ) * z <
        |√(n : ℝ) * (M.estimate η L (O · ω) - M.ρ) - (∑ i, M.φ w η (O i ω)) / √(n : ℝ)|} ≤
      Pr {ω | M.ErrorsExceed w L x y z (O · ω)} +
        4 * ((√Cη * M.Qmax) ^ 2 * x ^ 2 + (Cw * Cη * M.κ Cs Cη) ^ 2 * y ^ 2) / t ^ 2 := by
  have := Learner.measure_lt_remainder_le hO (M.isMeasurable_score hr.action.measurable hL)
    (h.essBounded_oracle hr hB).measurable hn
    (V := 2 * (√Cη * M.Qmax) ^ 2 * x ^ 2 + 2 * (Cw * Cη * M.κ Cs Cη) ^ 2 * y ^ 2) (by positivity) ht
    (√Cη * M.κ Cs Cη * z)
  refine le_trans (measure_mono fun ω far => ?_) <| le_trans this <|
    add_le_add (measure_mono_ae ((ae_all_iff.2 hb).mono fun ω hb bad => ?_)) (le_of_eq (by ring))
  · rw [← Learner.remainder_eq _ _ M.ρ (O · ω)]
    simp only [h.ψ_eq, add_sub_cancel_left]
    exact lt_of_le_of_lt (le_of_eq (by ring)) far
  · by_contra small
    simp only [Model.ErrorsExceed, not_exists, not_or, not_lt] at small
    exact bad fun j => ⟨h.essBounded_error hr hB hL (hb j),
      h.variance_error_le hr hB hL (hb j) (small j).1 (small j).2.1,
      le_trans (h.abs_integral_error_le hr hB hL (hb j))
        (mul_le_mul_of_nonneg_left (small j).2.2 (by positivity))⟩

/-- If `EB > 0`, the distribution function of `√n (ρ̂ - ρ)` is uniformly near that of `N(0, EB)`:
within the Berry–Esseen bound for `φ`, plus the size and the probability of the remainder. -/
@[result "drl.normal_rate"]
theorem normal_rate (hEB : 0 < M.EB w η) (x y : ℝ) {z : ℝ} (hz : 0 ≤ z) (u : ℝ) :
    |Pr {ω | √(n : ℝ) * (M.estimate η L (O · ω) - M.ρ) ≤ u} - Φ (u / √(M.EB w η))| ≤
      10 * (Cw * Cη * M.Qmax) / (√(M.EB w η) * √(n : ℝ)) +
        (t + √Cη * M.κ Cs Cη * √(n : ℝ) * z) / √(M.EB w η) +
        (Pr {ω | M.ErrorsExceed w L x y z (O · ω)} +
          4 * ((√Cη * M.Qmax) ^ 2 * x ^ 2 + (Cw * Cη * M.κ Cs Cη) ^ 2 * y ^ 2) / t ^ 2) := by
  obtain ⟨-, int, centred⟩ := influence h hr
  have oracle := hO.berry_esseen int.measurable (h.ae_abs_φ_le hr hB) centred (sqrt_pos hEB)
    (sq_sqrt (le_of_lt hEB)).symm hn
  exact le_trans (abs_measure_le_sub_Φ_le (sqrt_pos hEB) (by positivity) oracle _ u)
    (add_le_add le_rfl (remainder h hr hB hL hO hb hn ht x y z))

end Formal.DRL
