module

public import Formal.Chain.TwoState
public import Formal.DQ.Bias

/-!
# Differences-in-Q on two states

The worked example, with every hypothesis of Theorem 1 proved, and three families on which the
orders of the bias are exact.
-/

@[expose] public section

namespace Formal.DQ

variable {ℝ : Type} [RealField ℝ] {a₀ b₀ a₁ b₁ a b g δ p : ℝ} {r₀ r₁ : Fin 2 → ℝ}

/-- The model whose chains are `twoState a₀ b₀` and `twoState a₁ b₁`. -/
def twoStateModel (a₀ b₀ a₁ b₁ : ℝ) (r₀ r₁ : Fin 2 → ℝ) : Model (Fin 2) ℝ :=
  ⟨twoState a₀ b₀, twoState a₁ b₁, r₀, r₁, twoStateLaw a₀ b₀, twoStateLaw a₁ b₁⟩

/-- All the hypotheses of Theorem 1. -/
structure Hypotheses {S : Type _} [Fintype S] (M : Model S ℝ) (ρ : S → ℝ) (C lam δ : ℝ) : Prop where
  /-- The chains are stochastic and the laws stationary. -/
  valid : M.IsValid
  /-- The control chain is primitive. -/
  primitive₀ : IsPrimitive M.P₀
  /-- The treatment chain is primitive. -/
  primitive₁ : IsPrimitive M.P₁
  /-- `ρ` is stationary for the experiment. -/
  stationary : IsStationary M.P ρ
  /-- The experiment mixes. -/
  mixes : Mixes M.P ρ C lam
  /-- The impact of treatment is at most `δ`. -/
  impact : M.Impact δ

private theorem mixture_eq (ha : a = (1 - p) * a₀ + p * a₁) (hb : b = (1 - p) * b₀ + p * b₁) :
    (twoStateModel a₀ b₀ a₁ b₁ r₀ r₁).mixture p = twoState a b := by
  simp [Model.mixture, twoStateModel, twoState, funext_iff, Fin.forall_fin_two]
  and_intros <;> linarith

private theorem P_eq (ha : a = (a₀ + a₁) / 2) (hb : b = (b₀ + b₁) / 2) :
    (twoStateModel a₀ b₀ a₁ b₁ r₀ r₁).P = twoState a b := by
  rw [← Model.mixture_half, mixture_eq] <;> linarith

private theorem valid (h₀ : 0 < a₀ ∧ a₀ < 1 ∧ 0 < b₀ ∧ b₀ < 1)
    (h₁ : 0 < a₁ ∧ a₁ < 1 ∧ 0 < b₁ ∧ b₁ < 1) : (twoStateModel a₀ b₀ a₁ b₁ r₀ r₁).IsValid := by
  constructor <;> (first | apply isStochastic_twoState | apply isStationary_twoState) <;> linarith

private theorem impact (hδ : |a₁ - a₀| ≤ δ ∧ |b₁ - b₀| ≤ δ) :
    (twoStateModel a₀ b₀ a₁ b₁ r₀ r₁).Impact δ := by
  simp [Model.Impact, twoStateModel, twoState, tvDist, Fin.forall_fin_two]
  grind

private theorem hypotheses {C lam : ℝ} (h₀ : 0 < a₀ ∧ a₀ < 1 ∧ 0 < b₀ ∧ b₀ < 1)
    (h₁ : 0 < a₁ ∧ a₁ < 1 ∧ 0 < b₁ ∧ b₁ < 1) (ha : a = (a₀ + a₁) / 2) (hb : b = (b₀ + b₁) / 2)
    (hC : max a b ≤ C * (a + b)) (hlam : lam = 1 - a - b ∧ 0 < lam)
    (hδ : |a₁ - a₀| ≤ δ ∧ |b₁ - b₀| ≤ δ) :
    Hypotheses (twoStateModel a₀ b₀ a₁ b₁ r₀ r₁) (twoStateLaw a b) C lam δ where
  valid := valid h₀ h₁
  primitive₀ := by apply isPrimitive_twoState <;> linarith
  primitive₁ := by apply isPrimitive_twoState <;> linarith
  stationary := by rw [P_eq ha hb]; apply isStationary_twoState <;> linarith
  mixes := by rw [P_eq ha hb]; apply mixes_twoState <;> grind
  impact := impact hδ

theorem Hypotheses.isErgodic {S : Type _} [Fintype S] {M : Model S ℝ} {ρ : S → ℝ} {C lam : ℝ}
    (h : Hypotheses M ρ C lam δ) : IsErgodic M.P ρ :=
  h.mixes.isErgodic h.valid.stochastic h.stationary

/-- The worked example meets every hypothesis of Theorem 1. Its `V`, `Q` and `D`, from their series,
and its `ATE` have the values shown; the bias `-1 / 147` is within the sharp bound `6 / 49`, and
Theorem 1 applies. -/
@[result "dq.witness"]
theorem witness :
    let M : Model (Fin 2) ℝ := twoStateModel (1 / 4) (1 / 2) (1 / 2) (1 / 2) ![0, 1] ![0, 2]
    let ρ : Fin 2 → ℝ := ![4 / 7, 3 / 7]
    Hypotheses M ρ (4 / 7) (1 / 8) (1 / 4) ∧
      |M.ATE - M.D ρ| ≤
        2 * (log (4 / 7 : ℝ) + 2) ^ 2 * (1 / (1 - 1 / 8)) ^ 2 * M.rmax * (1 / 4) ^ 2 ∧
      M.V ρ = ![-36 / 49, 48 / 49] ∧
      M.Q ρ = ![![-93 / 98, -51 / 98], ![47 / 98, 145 / 98]] ∧
      M.ATE = 2 / 3 ∧ M.naive ρ = 3 / 7 ∧ M.D ρ = 33 / 49 ∧
      M.width * spread (M.G ρ) ^ 2 * (1 / 4) ^ 2 = 6 / 49 := by
  intro M ρ
  have hρ : ρ = twoStateLaw (3 / 8) (1 / 2) := by simp [ρ, twoStateLaw]
  have h : Hypotheses M ρ (4 / 7) (1 / 8) (1 / 4) := by rw [hρ]; apply hypotheses <;> norm_num
  have hP : M.P = twoState (3 / 8) (1 / 2) := P_eq (by simp) (by simp)
  have hG : groupInverse M.P ρ =
      (1 / (3 / 8 + 1 / 2) ^ 2 : ℝ) • ![![(3 / 8 : ℝ), -(3 / 8)], ![-(1 / 2), 1 / 2]] := by
    rw [hρ, hP, groupInverse_twoState (by simp)]
  refine ⟨h, bias_explicit h.valid h.stationary h.mixes h.impact, ?_⟩
  simp only [funext_iff, Fin.forall_fin_two, Model.D, Model.V, Model.Q, actionValue, vecCons_zero,
    vecCons_one, (h.isErgodic.hasSum_excess _ _).tsum_eq,
    (hasSum_actionValue h.isErgodic h.valid.stochastic₀ _ _).tsum_eq,
    (hasSum_actionValue h.isErgodic h.valid.stochastic₁ _ _).tsum_eq, Model.G, hG]
  norm_num [M, ρ, twoStateModel, twoState, twoStateLaw, mulVec, dotProduct, Model.r, Model.ATE,
    Model.naive, Model.width, span, spread, tvDist]

/-- Two states that the experiment switches with probability `g / 2`. Treatment lowers the chance of
leaving state `0` by `δ`. -/
def slowSwitch (g δ : ℝ) (r₀ r₁ : Fin 2 → ℝ) : Model (Fin 2) ℝ :=
  twoStateModel ((g + δ) / 2) (g / 2) ((g - δ) / 2) (g / 2) r₀ r₁

section
variable (hδ : 0 < δ) (hδg : δ < g) (hg : g < 1)
include hδ hδg hg

private theorem slowSwitch_spec (r₀ r₁ : Fin 2 → ℝ) :
    Hypotheses (slowSwitch g δ r₀ r₁) ![1 / 2, 1 / 2] (1 / 2) (1 - g) δ ∧
      (slowSwitch g δ r₀ r₁).D ![1 / 2, 1 / 2] = (r₁ 0 + r₁ 1 - r₀ 0 - r₀ 1) / 2 +
        δ / (4 * g) * (r₀ 0 + r₁ 0 - r₀ 1 - r₁ 1) := by
  have hρ : twoStateLaw (g / 2) (g / 2) = ![1 / 2, 1 / 2] := by
    rw [twoStateLaw, show g / 2 / (g / 2 + g / 2) = 1 / 2 by field]
  have h : Hypotheses (slowSwitch g δ r₀ r₁) (twoStateLaw (g / 2) (g / 2)) (1 / 2) (1 - g) δ := by
    apply hypotheses <;> grind
  refine hρ ▸ ⟨h, ?_⟩
  rw [h.valid.D_eq h.isErgodic, Model.G, slowSwitch,
    P_eq (a := g / 2) (b := g / 2) (by ring) (by ring), groupInverse_twoState (by linarith), hρ]
  simp [twoStateModel, twoState, mulVec, dotProduct, Model.r]
  field

/-- The orders `δ²` and `(1 - λ)⁻²` are both attained: on `slowSwitch`, with `1 - λ = g`, the bias
exceeds `δ² / (2 g²)`, a quarter of the upper bound `2 δ² / g²`. -/
@[result "dq.lower_bound"]
theorem lower_bound :
    let M := slowSwitch g δ ![-1, 1] ![1, -1]
    Hypotheses M ![1 / 2, 1 / 2] (1 / 2) (1 - g) δ ∧ M.D ![1 / 2, 1 / 2] = 0 ∧
      M.ATE = 2 * δ ^ 2 / (4 * g ^ 2 - δ ^ 2) ∧ δ ^ 2 / (2 * g ^ 2) < M.ATE ∧
      M.ATE ≤ 2 * δ ^ 2 / g ^ 2 := by
  intro M
  obtain ⟨h, hD⟩ := slowSwitch_spec hδ hδg hg ![-1, 1] ![1, -1]
  have : δ ^ 2 < g ^ 2 := by nlinarith
  have : 0 < δ ^ 2 := by positivity
  have hATE : M.ATE = 2 * δ ^ 2 / (4 * g ^ 2 - δ ^ 2) := by
    simp [M, slowSwitch, twoStateModel, Model.ATE, twoStateLaw, dotProduct]
    field
  refine ⟨h, by simpa using hD, hATE, ?_, by rw [hATE]; gcongr 1⟩
  rw [hATE, div_lt_div_iff₀ (by positivity) (by positivity)]
  nlinarith

/-- On `slowSwitch` with rewards that depend on the state alone, the naive estimate errs by more
than `δ / g`, while `D` errs at third order. -/
@[result "dq.naive_first_order"]
theorem naive_first_order :
    let M := slowSwitch g δ ![1, -1] ![1, -1]
    Hypotheses M ![1 / 2, 1 / 2] (1 / 2) (1 - g) δ ∧ M.naive ![1 / 2, 1 / 2] = 0 ∧
      M.D ![1 / 2, 1 / 2] = δ / g ∧ M.ATE = 4 * g * δ / (4 * g ^ 2 - δ ^ 2) ∧ δ / g < M.ATE ∧
      M.ATE - M.D ![1 / 2, 1 / 2] = δ ^ 3 / (g * (4 * g ^ 2 - δ ^ 2)) := by
  intro M
  obtain ⟨h, hD⟩ := slowSwitch_spec hδ hδg hg ![1, -1] ![1, -1]
  have : 0 < 4 * g ^ 2 - δ ^ 2 := by nlinarith
  have hD : M.D ![1 / 2, 1 / 2] = δ / g := hD.trans (by entrywise)
  have hATE : M.ATE = 4 * g * δ / (4 * g ^ 2 - δ ^ 2) := by
    simp [M, slowSwitch, twoStateModel, Model.ATE, twoStateLaw, dotProduct]
    field
  have bias : M.ATE - M.D ![1 / 2, 1 / 2] = δ ^ 3 / (g * (4 * g ^ 2 - δ ^ 2)) := by field [hD, hATE]
  exact ⟨h, by simp [M, Model.naive, slowSwitch, twoStateModel], hD, hATE,
    by rw [← sub_pos, ← hD, bias]; positivity, bias⟩

end

/-- Unless `p = 1 / 2`, the plain difference in Q has a bias of first order: here `(1 - 2 p) δ`. -/
@[result "dq.general_p_plain"]
theorem general_p_plain (h0 : 0 ≤ p) (h1 : p ≤ 1) (hδ : 0 ≤ δ) (hδ1 : δ < 1 / 2) :
    let M := twoStateModel (1 / 2) (1 / 2) (1 / 2 + δ) (1 / 2 - δ) ![0, 0] ![0, 1]
    let ρ := ![1 / 2 - p * δ, 1 / 2 + p * δ]
    M.IsValid ∧ IsStationary (M.mixture p) ρ ∧ Mixes (M.mixture p) ρ 1 (1 / 2) ∧ M.Impact δ ∧
      M.ATE - M.weightedD ρ p p = (1 - 2 * p) * δ := by
  intro M ρ
  have hM : M.IsValid := valid (by simp) (by grind)
  have : 0 ≤ p * δ ∧ p * δ ≤ δ := ⟨by positivity, by nlinarith⟩
  have one (x : ℝ) : 1 / 2 + x + (1 / 2 - x) = 1 := by ring
  have hP : M.mixture p = twoState (1 / 2 + p * δ) (1 / 2 - p * δ) := mixture_eq (by ring) (by ring)
  have hρ : ρ = twoStateLaw (1 / 2 + p * δ) (1 / 2 - p * δ) := by simp [twoStateLaw, one, ρ]
  have stationary : IsStationary (M.mixture p) ρ := by
    rw [hP, hρ]; apply isStationary_twoState <;> linarith
  have mixes : Mixes (M.mixture p) ρ 1 (1 / 2) := by
    rw [hP, hρ]; apply mixes_twoState <;> grind
  have h := mixes.isErgodic (hM.stochastic_mixture h0 h1) stationary
  refine ⟨hM, stationary, mixes, impact (by grind), ?_⟩
  rw [hM.weightedD_eq h, hP, hρ, groupInverse_twoState (by linarith)]
  entrywise [M, twoStateModel, twoState, twoStateLaw, one, Model.ATE, Model.Δ, mulVec, dotProduct]

end Formal.DQ
