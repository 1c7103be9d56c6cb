module

public import Formal.Chain.Variance
public import Formal.MDP.Regret

/-!
# A potential that absorbs the variances

An optimistic value `U` errs, at each step, by a term `y` that is summable and by two variances:
that of `V*`, and that of its own surplus `G = U - V*`. The potential adds to the regret `V* - V^π`
three terms whose Bellman errors cancel both. The term in `V* (2 H - V*)` replaces the law of total
variance, and the term in `G²` pays for the dependence of `U` on the data. Nothing here is random.
-/

@[expose] public section

namespace Formal.Online

open Episodic
open MDP (deterministic isStochastic_deterministic)

variable {𝕜 : Type} [OrderedField 𝕜] {A : Type _} {S : Type _} [Fintype A] [Fintype S] {H j : Nat}
  (M : Episodic S A H 𝕜) (U : Nat → S → 𝕜) (π : Nat → S → A) (lam : 𝕜)

/-- `U` lies between the optimal value and `H`, and is zero from step `H`. -/
structure IsOptimistic : Prop where
  /-- It is at least the optimal value. -/
  Vopt_le : ∀ j s, M.Vopt j s ≤ U j s
  /-- It is at most `H`, and at most zero once the episode is over. -/
  le_cap : ∀ j s, U j s ≤ if j < H then (H : 𝕜) else 0

/-- How far `U` lies above the optimal value. -/
def surplus (j : Nat) (s : S) : 𝕜 := U j s - M.Vopt j s

/-- What the policy `π` loses from step `j` on. -/
def loss (j : Nat) (s : S) : 𝕜 := M.Vopt j s - M.V (fun j => deterministic (π j)) j s

/-- `V* (2 H - V*)`, which bounds the variances of `V*` that are still to come. -/
def varianceBudget (j : Nat) (s : S) : 𝕜 := M.Vopt j s * (2 * H - M.Vopt j s)

/-- The potential, with the weight `lam` on the variances of the optimal value. -/
def potential (j : Nat) (s : S) : 𝕜 :=
  loss M π j s + surplus M U j s + surplus M U j s ^ 2 / (4 * H) -
    3 * lam / 2 * varianceBudget M j s

/-- The Bellman error of `U` at the action `a`. -/
def excess (j : Nat) (s : S) (a : A) : 𝕜 := U j s - M.Qopt j s a - M.P j s a ⬝ᵥ surplus M U (j + 1)

theorem loss_eq (hj : j < H) (s : S) :
    loss M π j s = M.gap j s (π j s) + M.P j s (π j s) ⬝ᵥ loss M π (j + 1) := by
  unfold loss
  rw [mean_sub, M.V_deterministic π hj, gap, Qopt, backup]
  ring

theorem loss_last : loss M π H = 0 := by
  funext s; simp [loss, Vopt_of_le, V_of_le]

variable {M U π lam} (hM : M.IsStandard)
include hM

theorem loss_mem (j : Nat) (s : S) : 0 ≤ loss M π j s ∧ loss M π j s ≤ H :=
  hM.Vopt_sub_V_mem (fun _ => isStochastic_deterministic _) j s

theorem varianceBudget_mem [Nonempty A] (j : Nat) (s : S) :
    0 ≤ varianceBudget M j s ∧ varianceBudget M j s ≤ (H : 𝕜) ^ 2 :=
  have := hM.Vopt_mem_horizon j s
  ⟨mul_nonneg this.1 (by linarith), by rw [varianceBudget]; linarith [sq_nonneg (H - M.Vopt j s)]⟩

/-- Whatever the action, the budget falls in the mean by at least the variance of the next optimal
value. -/
theorem distVar_le_varianceBudget (hj : j < H) (s : S) (a : A) :
    distVar (M.P j s a) (M.Vopt (j + 1)) ≤
      varianceBudget M j s - M.P j s a ⬝ᵥ varianceBudget M (j + 1) := by
  have : Nonempty A := ⟨a⟩
  have next : M.P j s a ⬝ᵥ varianceBudget M (j + 1) =
      2 * H * M.P j s a ⬝ᵥ M.Vopt (j + 1) - M.P j s a ⬝ᵥ fun t => M.Vopt (j + 1) t ^ 2 := by
    unfold varianceBudget dotProduct; sum_ring
  have falls : 0 ≤ M.Vopt j s - M.P j s a ⬝ᵥ M.Vopt (j + 1) := by
    linarith [show 0 ≤ M.Vopt j s - (M.r j s a + M.P j s a ⬝ᵥ M.Vopt (j + 1)) from
      M.gap_nonneg hj s a, hM.r_nonneg j s a]
  rw [next, distVar, varianceBudget]
  linarith [mul_nonneg falls (show 0 ≤ 2 * H - M.Vopt j s - M.P j s a ⬝ᵥ M.Vopt (j + 1) by
    linarith [hM.Vopt_mem_horizon j s])]

namespace IsOptimistic
variable (hU : IsOptimistic M U)
include hU

omit hM in
theorem last : U H = 0 := funext fun s =>
  le_antisymm (by simpa using hU.le_cap H s) (by simpa [Vopt_of_le] using hU.Vopt_le H s)

omit hM in
theorem le_horizon (j : Nat) (s : S) : U j s ≤ H := le_trans (hU.le_cap j s) (by split <;> simp)

theorem mem [Nonempty A] (j : Nat) (s : S) : 0 ≤ U j s ∧ U j s ≤ H :=
  ⟨le_trans (hM.Vopt_mem j s).1 (hU.Vopt_le j s), hU.le_horizon j s⟩

theorem surplus_mem [Nonempty A] (j : Nat) (s : S) : 0 ≤ surplus M U j s ∧ surplus M U j s ≤ H := by
  rw [surplus]
  constructor <;> linarith [hU.Vopt_le j s, hU.le_horizon j s, (hM.Vopt_mem j s).1]

omit hM in
theorem potential_last : potential M U π lam H = 0 := by
  funext s; simp [potential, loss_last, surplus, varianceBudget, hU.last, Vopt_of_le]

theorem excess_le (j : Nat) (s : S) (a : A) : excess M U j s a ≤ H := by
  have : Nonempty A := ⟨a⟩
  have row := (hM.kernel j).row s a
  rw [excess, Qopt, backup]
  linarith [hU.le_horizon j s, hM.r_nonneg j s a, row.mean_mem (hU.surplus_mem hM (j + 1)),
    row.mean_mem (hM.Vopt_mem_horizon (j + 1))]

theorem potential_mem (hH : 0 < H) (hlam : 0 ≤ lam) (j : Nat) (s : S) :
    loss M π j s - 3 / 2 * lam * H ^ 2 ≤ potential M U π lam j s ∧
      potential M U π lam j s ≤ 5 * H / 4 := by
  have : Nonempty A := ⟨π j s⟩
  have hG := hU.surplus_mem hM j s
  have hψ := varianceBudget_mem hM j s
  have square : surplus M U j s ^ 2 / (4 * H) ≤ H / 4 :=
    (div_le_iff₀ (by positivity)).2 (by linarith [pow_le_pow_left₀ hG.1 hG.2 2])
  have total : loss M π j s + surplus M U j s ≤ H := by
    rw [loss, surplus]
    linarith [hU.le_horizon j s, (hM.V_mem (fun j => isStochastic_deterministic (π j)) j s).1]
  rw [potential]
  constructor
  · linarith [mul_le_mul_of_nonneg_left hψ.2 hlam,
    show 0 ≤ surplus M U j s ^ 2 / (4 * H) by positivity]
  · linarith [mul_nonneg hlam hψ.1]

theorem potential_le (hlam : 0 ≤ lam) (hj : j < H) (s : S) {y : 𝕜} (hy : 0 ≤ y)
    (small : excess M U j s (π j s) ≤ y + lam * distVar (M.P j s (π j s)) (M.Vopt (j + 1)) +
      distVar (M.P j s (π j s)) (surplus M U (j + 1)) / (6 * H)) :
    potential M U π lam j s ≤ 3 / 2 * y + M.P j s (π j s) ⬝ᵥ potential M U π lam (j + 1) := by
  have : Nonempty A := ⟨π j s⟩
  have hH : (0 : 𝕜) < H := cast_pos.2 (by omega)
  have row := (hM.kernel j).row s (π j s)
  have line₁ := loss_eq M π hj s
  have line₂ : surplus M U j s - M.P j s (π j s) ⬝ᵥ surplus M U (j + 1) =
      excess M U j s (π j s) - M.gap j s (π j s) := by rw [surplus, excess, gap]; ring
  have line₄ := mul_le_mul_of_nonneg_left (distVar_le_varianceBudget hM hj s (π j s)) hlam
  generalize M.P j s (π j s) = μ at *
  generalize hm : y + lam * distVar μ (M.Vopt (j + 1)) +
    distVar μ (surplus M U (j + 1)) / (6 * H) = m at small
  have line₃ : (surplus M U j s ^ 2 - (μ ⬝ᵥ surplus M U (j + 1)) ^ 2) / (4 * H) ≤ m / 2 := by
    have now := hU.surplus_mem hM j s
    have next := row.mean_mem (hU.surplus_mem hM (j + 1))
    rw [div_le_iff₀ (by positivity)]
    linarith [mul_le_mul (a := surplus M U j s - μ ⬝ᵥ surplus M U (j + 1)) (b := m)
      (c := surplus M U j s + μ ⬝ᵥ surplus M U (j + 1)) (d := 2 * H)
      (by linarith [M.gap_nonneg hj s (π j s)]) (by linarith) (by linarith) (hm ▸ by positivity)]
  unfold potential
  mean_simp row
  rw [distVar.eq_1 μ (surplus M U (j + 1))] at hm
  linarith

end IsOptimistic

/-- The potential lies between the loss less `(3/2) lam H²` and `5 H / 4`. If the Bellman error of
`U` is at most `y` plus the two variances, that of the potential is at most `(3/2) y`. -/
@[result "online.potential"]
theorem potential_lemma (hU : IsOptimistic M U) (hlam : 0 ≤ lam) (hj : j < H) (s : S) :
    let W := potential M U π lam
    let P := M.P j s (π j s)
    let ζ := excess M U j s (π j s)
    (loss M π j s - 3 / 2 * lam * H ^ 2 ≤ W j s ∧ W j s ≤ 5 * H / 4) ∧ ζ ≤ H ∧
    ∀ y, 0 ≤ y →
      ζ ≤ y + lam * distVar P (M.Vopt (j + 1)) + distVar P (surplus M U (j + 1)) / (6 * H) →
      W j s ≤ 3 / 2 * y + P ⬝ᵥ W (j + 1) :=
  ⟨hU.potential_mem hM (by omega) hlam j s, hU.excess_le hM j s _,
    fun _ => hU.potential_le hM hlam hj s⟩

end Formal.Online
