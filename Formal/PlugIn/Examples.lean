module

public import Formal.MDP.HardChain
public import Formal.PlugIn.SampleSize

/-!
# Plug-in evaluation on two states

The worked example, with every hypothesis of Theorem 3 proved and its exact failure probabilities.
Then a chain on which the total-variance bound is attained in the limit, and on which Lemma 11 fails
for rewards of both signs.
-/

@[expose] public section

namespace Formal.PlugIn

open MDP

variable {ℝ : Type} [RealField ℝ] {p γ ε : ℝ} {N : Nat}

/-- On a hard chain, failure depends only on how often the first state stays. -/
theorem failureProb_hardChain (h0 : 0 ≤ p) (h1 : p ≤ 1) (hγ : 0 < γ) (hγ1 : γ < 1) (hN : 0 < N) :
    failureProb (hardChain p γ) (fun _ => 0) N ε = eventProb (iidDist (coin p) N)
      fun y => ε < |1 / (1 - γ * empiricalDist y 0) - 1 / (1 - γ * p)| := by
  refine (eventProb_congr fun x hx => ?_).trans
    ((isStandard_hardChain h0 h1 hγ hγ1).eventProb_sampleLaw 0 0 _)
  have d := isDist_empiricalDist (K := ℝ) hN (x 0 0)
  rw [error, empirical_hardChain hN hx, V_hardChain h0 h1 hγ hγ1,
    V_hardChain (d.nonneg 0) (d.le_one 0) hγ hγ1]
  simp [supNorm, max_eq_left]

/-- The hypothesis of the lower bound can be met: with enough samples, the plug-in estimate is
accurate on every hard chain. -/
theorem exists_accurate {δ : ℝ} (hγ : 0 < γ) (hγ1 : γ < 1) (hε : 0 < ε) (hδ : 0 < δ) :
    ∃ (N : Nat) (estimate : (Fin 2 → Fin 1 → Fin N → Fin 2) → ℝ), ∀ p, 0 ≤ p → p ≤ 1 →
      1 - δ ≤ eventProb ((hardChain p γ).sampleLaw N)
        fun x => |estimate x - hardValue p γ| ≤ ε := by
  obtain ⟨N, hN⟩ := exists_nat_gt (γ ^ 2 * log (2 * card (Fin 2) / δ) / (2 * (1 - γ) ^ 3 * ε ^ 2))
  refine ⟨N + 1, fun x => ((hardChain 0 γ).empirical x).V (deterministic fun _ => 0) 0,
    fun p h0 h1 => ?_⟩
  have h := isStandard_hardChain h0 h1 hγ hγ1
  refine (h.isDist_sampleLaw _).one_sub_le_eventProb
    (failureProb_le h (fun _ => 0) N.succ_pos hε hδ (le_trans (le_of_lt hN) (by gcongr)))
    fun x hx => supNorm_le_iff.1 (not_lt.1 hx) (0 : Fin 2)

private theorem failureProb_two (ε : ℝ) :
    failureProb (hardChain (1 / 2) (2 / 5)) (fun _ => 0) 2 ε =
      (if ε < 5 / 12 then 1 / 4 else 0) + (if ε < 0 then 1 / 2 else 0) +
        if ε < 1 / 4 then 1 / 4 else 0 := by
  rw [failureProb_hardChain] <;> try simp
  simp only [eventProb, sum_tuple_succ, sum_tuple_zero]
  norm_num [iidDist, piDist, prod_fin_succ, coin, empiricalDist]
  grind

/-- With `γ = 2 / 5`, `ε = 1 / 5` and `δ = 1 / 10`, five hundred samples are enough for
Theorem 3. -/
private theorem enough_samples (hN : 500 ≤ N) :
    log (card (Fin 2) * depth (2 / 5 : ℝ) / (1 / 10)) / ((1 - 2 / 5) ^ 3 * (1 / 5) ^ 2) ≤ N := by
  have hm := one_le_depth (γ := (2 / 5 : ℝ)) (by simp) (by simp)
  have : depth (2 / 5 : ℝ) ≤ 2 := by
    linarith [depth_eq (γ := (2 / 5 : ℝ)) (by simp),
      one_sub_inv_le_log (x := (1 - 2 / 5 : ℝ)) (by simp)]
  have : log (card (Fin 2) * depth (2 / 5 : ℝ) / (1 / 10)) ≤ (4 : Nat) * 1 := by
    rw [card_fin, log_le_iff_le_exp (by positivity), exp_nat_mul]
    linarith [pow_le_pow_left₀ (by simp) (le_of_lt (exp_one_bounds (ℝ := ℝ)).1) 4]
  linarith

/-- The worked example meets every hypothesis of Theorem 3 with `c₀ = 1`, `ε = 1 / 5`, `δ = 1 / 10`
and `N ≥ 500`. Its value, from the series, and its variances are as shown. With two samples the
error is `1 / 4`, `0` or `5 / 12`, so the same conclusion is false for them. -/
@[result "plugin.witness"]
theorem witness :
    let M : MDP (Fin 2) (Fin 1) ℝ := hardChain (1 / 2) (2 / 5)
    let π : Fin 2 → Fin 1 := fun _ => 0
    let V := M.V (deterministic π)
    M.IsStandard ∧ 1 / 5 ≤ 1 / (1 - M.γ) ∧
      (∀ N : Nat, 500 ≤ N →
        log (card (Fin 2) * depth M.γ / (1 / 10)) / ((1 - M.γ) ^ 3 * (1 / 5) ^ 2) ≤ N ∧
          failureProb M π N (1 / 5) ≤ 1 / 10) ∧
      M.G (deterministic π) = ![![5 / 4, 5 / 12], ![0, 5 / 3]] ∧ V = ![5 / 4, 0] ∧
      stepVar (M.chain (deterministic π)) V = ![25 / 64, 0] ∧
      M.G (deterministic π) *ᵥ stepVar (M.chain (deterministic π)) V = ![125 / 256, 0] ∧
      failureProb M π 2 (1 / 5) = 1 / 2 ∧ failureProb M π 2 (1 / 4) = 1 / 4 ∧
      failureProb M π 2 (5 / 12) = 0 := by
  intro M π V
  have h : M.IsStandard := by apply isStandard_hardChain <;> simp
  have hV : V = ![5 / 4, 0] := by unfold V M; rw [V_hardChain] <;> simp
  have hG : M.G (deterministic π) = ![![5 / 4, 5 / 12], ![0, 5 / 3]] := by
    apply Matrix.IsInverse.inv_eq
    constructor <;>
      simp [funext_iff, Fin.forall_fin_two, Matrix.mul_apply, Matrix.one_apply, M, hardChain, coin]
  refine ⟨h, by simp [M, hardChain], fun N hN => ⟨enough_samples hN,
    c0 h π (by simp) (by simp) (by simp) (by omega) (enough_samples hN)⟩, hG, hV, ?_⟩
  simp only [hG, hV]
  simp only [M, π, failureProb_two]
  simp [funext_iff, Fin.forall_fin_two, stepVar, distVar, hardChain, coin, mulVec, dotProduct]

/-- The chain whose next state is a fair coin. -/
def fairChain : Matrix (Fin 2) (Fin 2) ℝ := fun _ => coin (1 / 2)

private theorem fairChain_spec (h0 : 0 ≤ γ) (h1 : γ < 1) (a b : ℝ) :
    let m := γ * (a + b) / (2 * (1 - γ))
    resolvent fairChain γ *ᵥ ![a, b] = ![a + m, b + m] ∧
      ‖resolvent fairChain γ *ᵥ stepDev fairChain ![a + m, b + m]‖ = |a - b| / (2 * (1 - γ)) := by
  intro m
  have h : IsDiscounted fairChain γ := ⟨⟨fun _ => isDist_coin (by simp) (by simp)⟩, h0, h1⟩
  have : stepDev fairChain ![a + m, b + m] = fun _ => |a - b| / 2 := funext fun _ =>
    sqrt_eq_of_sq_eq (by positivity) <| by
      entrywise [div_pow, stepVar, distVar, fairChain, coin, dotProduct]
  refine ⟨h.resolvent_eq ?_, ?_⟩
  · simp [Fin.forall_fin_two, fairChain, coin, mulVec, dotProduct, m]
    constructor <;> field
  · rw [this, h.resolvent_const, supNorm, iSup_const, abs_of_nonneg (by positivity), div_div]

/-- The constant `1 / 2` of the sharp total-variance bound is the best possible: on `fairChain` with
rewards of span `1`, the left side is the bound times `√(1 - γ)`, which tends to `1` as `γ → 0`. -/
theorem total_variance_tight (h0 : 0 ≤ γ) (h1 : γ < 1) :
    ‖resolvent fairChain γ *ᵥ stepDev fairChain (resolvent fairChain γ *ᵥ ![0, 1])‖ =
      √(1 - γ) * (span ![0, 1] / (2 * (1 - γ) * √(1 - γ))) := by
  obtain ⟨hV, hσ⟩ := fairChain_spec h0 h1 0 1
  rw [hV, hσ]
  norm_num [span]
  field

/-- Lemma 11 is false for rewards of both signs. -/
theorem variance_bound_needs_nonneg :
    let γ : ℝ := 99 / 100
    let W := resolvent fairChain γ *ᵥ ![1, -1]
    4 * ‖W‖ / (γ * √(1 - γ)) < ‖resolvent fairChain γ *ᵥ stepDev fairChain W‖ := by
  obtain ⟨hV, hσ⟩ := fairChain_spec (γ := (99 / 100 : ℝ)) (by simp) (by simp) 1 (-1)
  simp only [hV, hσ, sqrt_eq_of_sq_eq (x := (1 - 99 / 100 : ℝ)) (y := 1 / 10) (by simp) (by simp)]
  norm_num [supNorm]

end Formal.PlugIn
