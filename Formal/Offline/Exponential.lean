module

public import Formal.Chain.Testing
public import Formal.Foundation.Euclid
public import Formal.Foundation.Option
public import Formal.Foundation.Result
public import Formal.MDP.Episodic

/-!
# Linear values and good coverage are not enough

In this episodic process with one action, every value is linear in features of norm one, and the
data cover every direction of the features equally. Yet evaluating the first state takes
`d ^ (H - 1)` records of each step.

A state is a place and a sign. The data start only from the `d` places `some c`. Every step leads to
the place `none`, whose features are the normalised sum of the others, so each step multiplies the
value by `√d`. A bias `Δ` in the sign of one late step thus becomes `√d ^ (H - 1) Δ` at the start.

## Implementation notes

The rewards lie in `[-1, 1]`, so the process is not `IsStandard`. A record holds a reward, but never
that of the place `none`, which would give `Δ` away.
-/

@[expose] public section

namespace Formal.Offline.Exponential

open MDP

variable {ℝ : Type} [RealField ℝ] {d H N j : Nat} {Δ ε δ : ℝ}

/-- A place and a sign. -/
abbrev State (d : Nat) := Option (Fin d) × Bool

/-- `1` for `true` and `-1` for `false`. -/
def sign (σ : Bool) : ℝ := if σ then 1 else -1

/-- The features: a signed unit vector at `some c`, and their normalised sum at `none`. -/
noncomputable def feature : State d → Fin d → ℝ
  | (some c, σ), k => if c = k then sign σ else 0
  | (none, σ), _ => sign σ / √(d : ℝ)

/-- Every step leads to the place `none` and keeps the sign, except that step `H - 2` keeps it only
with probability `(1 + Δ) / 2`. The last step pays the sign at `none`, and the sign over `√d`
elsewhere. The earlier rewards at `none` are those that make the values linear. -/
noncomputable def model (d H : Nat) (Δ : ℝ) : Episodic (State d) (Fin 1) H ℝ where
  P j s _ t :=
    if t.1 = none then (1 + (if j + 2 = H then Δ else 1) * sign s.2 * sign t.2) / 2 else 0
  r j
    | (some _, σ), _ => if j + 1 = H then sign σ / √(d : ℝ) else 0
    | (none, σ), _ =>
      sign σ * if j + 1 = H then 1 else (√(d : ℝ) - 1) * √(d : ℝ) ^ (H - 2 - j) * Δ

/-- What a record is drawn from: a place `c`, a sign, and the next state. -/
abbrev Draw (d : Nat) := (Fin d × Bool) × State d

/-- The law of a draw at step `j`: the state is uniform on the `2 d` states `(some c, σ)`. -/
def drawLaw (M : Episodic (State d) (Fin 1) H ℝ) (j : Nat) (o : Draw d) : ℝ :=
  M.P j (some o.1.1, o.1.2) 0 o.2 / (2 * d)

/-- The record of a draw at step `j`: the state, its reward and the next state. -/
def record (M : Episodic (State d) (Fin 1) H ℝ) (j : Nat) (o : Draw d) : State d × ℝ × State d :=
  ((some o.1.1, o.1.2), M.r j (some o.1.1, o.1.2) 0, o.2)

/-- The probability that the estimate from `N` independent records of each step is within `ε` of the
first value of the state `(none, true)`. -/
def successProb (M : Episodic (State d) (Fin 1) H ℝ)
    (estimate : (Fin H → Fin N → State d × ℝ × State d) → ℝ) (ε : ℝ) : ℝ :=
  eventProb (piDist fun j : Fin H => iidDist (drawLaw M j) N) fun x =>
    |estimate (fun j i => record M j (x j i)) - M.Vopt 0 (none, true)| ≤ ε

/-- The value of `(none, true)` at the step `j < H`. -/
private noncomputable def top (d H : Nat) (Δ : ℝ) (j : Nat) : ℝ :=
  if j + 1 = H then 1 else √(d : ℝ) ^ (H - 1 - j) * Δ

private theorem sum_state (f : State d → ℝ) (zero : ∀ c σ, f (some c, σ) = 0) :
    ∑ t, f t = f (none, false) + f (none, true) := by
  simp [sum_prod_type, sum_option, zero]

theorem isKernel_model (h0 : 0 ≤ Δ) (h1 : Δ ≤ 1) (j : Nat) : IsKernel ((model d H Δ).P j) := by
  refine ⟨fun s _ => ⟨fun t => ?_, ?_⟩⟩
  · simp only [model, sign]
    (repeat' split) <;> linarith
  · rw [sum_state _ (by simp [model])]
    entrywise [model, sign]

private theorem Vopt_model (hd : 0 < d) (hj : j < H) (s : State d) : (model d H Δ).Vopt j s =
    sign s.2 * if s.1 = none then top d H Δ j else top d H Δ j / √(d : ℝ) := by
  induction j using backward_induction H generalizing s with
  | last j late => omega
  | step j _ ih =>
    rw [Episodic.Vopt_of_lt _ hj, iSup_fin_one, Episodic.Qopt, Episodic.backup]
    by_cases last : j + 1 = H
    · rw [Episodic.Vopt_of_le _ (by omega)]
      obtain ⟨_ | c, σ⟩ := s <;> entrywise [model, top, last]
    have next : (model d H Δ).P j s 0 ⬝ᵥ (model d H Δ).Vopt (j + 1) =
        sign s.2 * (√(d : ℝ) ^ (H - 2 - j) * Δ) := by
      rw [dotProduct, sum_state _ (by simp [model]), ih (by omega), ih (by omega)]
      by_cases biased : j + 2 = H
      · entrywise [model, top, biased, sign.eq_1 true, sign.eq_1 false, show H - 2 - j = 0 by omega]
      · entrywise [model, top, biased, sign.eq_1 true, sign.eq_1 false,
          show H - 1 - (j + 1) = H - 2 - j by omega]
    rw [next, top, if_neg last, show H - 1 - j = H - 2 - j + 1 by omega, pow_succ]
    obtain ⟨_ | c, σ⟩ := s <;> simp [model, last] <;> field

private theorem top_mem (hd : 0 < d) (h0 : 0 ≤ Δ) (h1 : √(d : ℝ) ^ (H - 1) * Δ ≤ 1) (j : Nat) :
    0 ≤ top d H Δ j ∧ top d H Δ j ≤ 1 := by
  have : 1 ≤ √(d : ℝ) := le_sqrt_of_sq_le (by linarith)
  unfold top
  split
  · simp
  · exact ⟨by positivity, le_trans
      (mul_le_mul_of_nonneg_right (pow_le_pow_right₀ this (by omega)) h0) h1⟩

private theorem abs_sign (σ : Bool) : |(sign σ : ℝ)| = 1 := by cases σ <;> simp [sign]

private theorem abs_reward_le (hd : 0 < d) (h0 : 0 ≤ Δ) (h1 : √(d : ℝ) ^ (H - 1) * Δ ≤ 1)
    (hj : j < H) (s : State d) : |(model d H Δ).r j s 0| ≤ 1 := by
  have root : 1 ≤ √(d : ℝ) := le_sqrt_of_sq_le (by linarith)
  obtain ⟨_ | c, σ⟩ := s <;> simp only [model] <;> split
  · simp [abs_sign]
  · have := (top_mem hd h0 h1 j).2
    rw [top, if_neg ‹_›, show H - 1 - j = H - 2 - j + 1 by omega, pow_succ] at this
    rw [abs_mul, abs_sign, abs_of_nonneg (by positivity)]
    linarith [show 0 ≤ √(d : ℝ) ^ (H - 2 - j) * Δ by positivity]
  · rwa [abs_div, abs_sign, abs_of_nonneg (sqrt_nonneg _), div_le_one (by positivity)]
  · simp

theorem twoNorm_feature (hd : 0 < d) (s : State d) : ‖(feature s : Fin d → ℝ)‖₂ = 1 := by
  refine sqrt_eq_of_sq_eq zero_le_one ?_
  obtain ⟨_ | c, _ | _⟩ := s <;> simp +contextual [feature, sign, dotProduct] <;>
    field [sq_sqrt (cast_nonneg (K := ℝ) d)]

private theorem exists_weights (hd : 0 < d) (h0 : 0 ≤ Δ) (h1 : √(d : ℝ) ^ (H - 1) * Δ ≤ 1)
    (hj : j < H) : ∃ w : Fin d → ℝ, ‖w‖₂ ≤ 1 ∧ ∀ s, (model d H Δ).Vopt j s = feature s ⬝ᵥ w := by
  have range := top_mem hd h0 h1 j
  refine ⟨top d H Δ j • feature (none, true), ?_, fun s => ?_⟩
  · rw [twoNorm_smul, twoNorm_feature hd, abs_of_nonneg range.1]
    linarith
  · rw [Vopt_model hd hj]
    obtain ⟨_ | c, σ⟩ := s <;> simp [feature, dotProduct, sign.eq_1 true] <;>
      field [sq_sqrt (cast_nonneg (K := ℝ) d)]

private theorem drawLaw_dotProduct (h0 : 0 ≤ Δ) (h1 : Δ ≤ 1) (f : Fin d × Bool → ℝ) :
    drawLaw (model d H Δ) j ⬝ᵥ (fun o => f o.1) = (∑ s, f s) / (2 * d) := by
  rw [dotProduct, sum_prod_type, sum_div]
  refine sum_congr fun s => ?_
  simp only [drawLaw, ← sum_mul, ← sum_div, ((isKernel_model h0 h1 j).row _ _).sum_eq_one]
  ring

theorem isDist_drawLaw (hd : 0 < d) (h0 : 0 ≤ Δ) (h1 : Δ ≤ 1) (j : Nat) :
    IsDist (drawLaw (model d H Δ) j) := by
  refine ⟨fun o => div_nonneg (((isKernel_model h0 h1 j).row _ _).nonneg _) (by positivity), ?_⟩
  have := drawLaw_dotProduct (d := d) (H := H) (j := j) h0 h1 fun _ => 1
  simp only [dotProduct, mul_one] at this
  rw [this, sum_const, length_univ, card_prod, card_fin, show card Bool = 2 from rfl]
  field

/-- The two laws differ only at the step `H - 2`, where a draw has `χ² = Δ²`. -/
private theorem hasRatioMoment_drawLaw (hd : 0 < d) (Δ : ℝ) (j : Nat) :
    HasRatioMoment (drawLaw (model d H Δ) j) (drawLaw (model d H 0) j)
      (if j + 2 = H then 1 + Δ ^ 2 else 1) := by
  split
  next biased =>
    have : (2 * d : ℝ) ≠ 0 := by positivity
    refine ⟨fun o => ?_, ?_⟩
    · by_cases place : o.2.1 = none <;> simp only [drawLaw, model, biased, place, if_true, if_false]
      · exact fun zero => absurd zero (by simp only [zero_mul]; positivity)
      · exact id
    · rw [sum_prod_type, sum_congr (g := fun _ => (1 + Δ ^ 2) / (2 * d)) fun s => ?_]
      · rw [sum_const, length_univ, card_prod, card_fin, show card Bool = 2 from rfl]
        field
      · rw [sum_state _ (by simp [drawLaw, model])]
        obtain ⟨c, _ | _⟩ := s <;> simp [drawLaw, model, biased, sign] <;> field
  next plain =>
    rw [show drawLaw (model d H Δ) j = drawLaw (model d H 0) j by
      unfold drawLaw; simp [model, plain]]
    exact (isDist_drawLaw hd le_rfl zero_le_one j).hasRatioMoment_self

private theorem samples_needed (hd : 0 < d) (hH : 2 ≤ H) (hε : ε < 1 / 2) (hδ : δ < 1)
    (scale : √(d : ℝ) ^ (H - 1) * Δ = 1) {estimate : (Fin H → Fin N → State d × ℝ × State d) → ℝ}
    (base : 1 - δ ≤ successProb (model d H 0) estimate ε)
    (biased : 1 - δ ≤ successProb (model d H Δ) estimate ε) :
    (d : ℝ) ^ (H - 1) * log ((1 - δ) ^ 2 / δ) ≤ N := by
  have ratio := HasRatioMoment.pi fun j : Fin H => (hasRatioMoment_drawLaw (H := H) hd Δ j).iid N
  rw [prod_eq_single (⟨H - 2, by omega⟩ : Fin H) fun j ne => by
    rw [if_neg fun e => ne (Fin.ext (by simp only; omega)), one_pow], if_pos (by simp only; omega)]
    at ratio
  have first (Δ : ℝ) : (model d H Δ).Vopt 0 (none, true) = √(d : ℝ) ^ (H - 1) * Δ := by
    simp [Vopt_model hd (show 0 < H by omega), top, sign, show 1 ≠ H by omega]
  have bound := ratio.log_le_of_disjoint
    (isDist_piDist fun j => (isDist_drawLaw hd le_rfl zero_le_one _).iid N) (sq_nonneg Δ) hδ base
    biased fun x near far => by
      rw [first] at near far
      change |estimate (fun j i => record (model d H 0) j (x j i)) - _| ≤ ε at far
      linarith [abs_le.1 near, abs_le.1 far]
  have square : (d : ℝ) ^ (H - 1) * Δ ^ 2 = 1 := by
    rw [← mul_self_sqrt (cast_nonneg d), mul_pow]
    field [scale]
  linarith [mul_le_mul_of_nonneg_left bound (pow_nonneg (cast_nonneg d) (H - 1)),
    congrArg ((N : ℝ) * ·) square]

/-- **An exponential lower bound.** Take the two models with `Δ = 0` and `Δ = 1 / √d ^ (H - 1)`.
The features have norm one. In both models the rewards lie in `[-1, 1]`, each value is linear with
weights of norm at most one, and the features of the data have the second moment `I / d`. Yet an
estimate of the first value that is within `ε < 1 / 2` with probability `1 - δ` in both needs
`d ^ (H - 1) log ((1 - δ)² / δ)` records of each step. -/
@[result "offline.exponential"]
theorem exponential (hd : 0 < d) (hH : 2 ≤ H) :
    let M (i : Fin 2) := model d H (![0, 1 / √(d : ℝ) ^ (H - 1)] i)
    (∀ s : State d, ‖(feature s : Fin d → ℝ)‖₂ = 1) ∧
    (∀ i, ∀ j < H, IsKernel ((M i).P j) ∧ (∀ s, |(M i).r j s 0| ≤ 1) ∧
      (∃ w : Fin d → ℝ, ‖w‖₂ ≤ 1 ∧ ∀ s, (M i).Vopt j s = feature s ⬝ᵥ w) ∧
      ∀ k l, drawLaw (M i) j ⬝ᵥ (fun o => feature (some o.1.1, o.1.2) k *
        feature (some o.1.1, o.1.2) l) = if k = l then 1 / (d : ℝ) else 0) ∧
    ∀ (N : Nat) (estimate : (Fin H → Fin N → State d × ℝ × State d) → ℝ) (ε δ : ℝ), ε < 1 / 2 →
      δ < 1 → (∀ i, 1 - δ ≤ successProb (M i) estimate ε) →
      (d : ℝ) ^ (H - 1) * log ((1 - δ) ^ 2 / δ) ≤ N := by
  have scale : √(d : ℝ) ^ (H - 1) * (1 / √(d : ℝ) ^ (H - 1)) = 1 :=
    mul_div_cancel₀ _ (by positivity)
  refine ⟨twoNorm_feature hd, fun i j hj => ?_, fun N estimate ε δ hε hδ accurate =>
    samples_needed hd hH hε hδ scale (accurate 0) (accurate 1)⟩
  have range : ∀ i, 0 ≤ ![0, 1 / √(d : ℝ) ^ (H - 1)] i ∧
      √(d : ℝ) ^ (H - 1) * ![0, 1 / √(d : ℝ) ^ (H - 1)] i ≤ 1 :=
    Fin.forall_fin_two.2 ⟨by simp, div_nonneg zero_le_one (by positivity), le_of_eq scale⟩
  obtain ⟨h0, h1⟩ := range i
  have le_one := le_trans (le_mul_of_one_le_left h0
    (one_le_pow₀ (le_sqrt_of_sq_le (by linarith)))) h1
  refine ⟨isKernel_model h0 le_one j, abs_reward_le hd h0 h1 hj, exists_weights hd h0 h1 hj,
    fun k l => ?_⟩
  rw [drawLaw_dotProduct h0 le_one fun s => feature (some s.1, s.2) k * feature (some s.1, s.2) l,
    sum_prod_type, sum_eq_single k fun c ne => by simp [feature, ne]]
  split <;> simp [feature, sign, *]
  field

end Formal.Offline.Exponential
