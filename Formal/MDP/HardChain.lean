module

public import Formal.Chain.Testing
public import Formal.MDP.Generative

/-!
# The hard chain

`hardChain p γ` has one action and two states. The first pays `1` and stays with probability `p`;
the second pays `0` and absorbs. At `p = hardStay γ`, a small change in `p` moves the value a long
way but the data hardly at all, so this chain is the hard instance of the lower bounds.
-/

@[expose] public section

namespace Formal.MDP

section OrderedField

variable {K : Type} [OrderedField K] {p γ : K} {N : Nat}

/-- The state `0` pays `1` and stays with probability `p`; the state `1` pays `0` and absorbs. -/
def hardChain (p γ : K) : MDP (Fin 2) (Fin 1) K :=
  ⟨fun s _ => coin (![p, 0] s), fun s _ => ![1, 0] s, γ⟩

/-- The probability of staying that makes `hardChain` hard; in `[0, 1)` if `1 / 4 ≤ γ < 1`. -/
def hardStay (γ : K) : K := (4 * γ - 1) / (3 * γ)

/-- The value of the first state of `hardChain`. -/
noncomputable def hardValue (p γ : K) : K := (hardChain p γ).V (deterministic fun _ => 0) 0

theorem isStandard_hardChain (h0 : 0 ≤ p) (h1 : p ≤ 1) (hγ : 0 < γ) (hγ1 : γ < 1) :
    (hardChain p γ).IsStandard := by
  refine ⟨⟨⟨?_⟩, le_of_lt hγ, hγ1⟩, hγ, ?_, ?_⟩ <;>
    simp [hardChain, Fin.forall_fin_two, isDist_coin, *]

theorem one_sub_hardStay (hγ : 0 < γ) : 1 - hardStay γ = (1 - γ) / (3 * γ) := by
  unfold hardStay; field

theorem hardStay_mem (hγ : 1 / 4 ≤ γ) (hγ1 : γ < 1) : 0 ≤ hardStay γ ∧ hardStay γ < 1 :=
  ⟨by unfold hardStay; positivity, by rw [← sub_pos, one_sub_hardStay (by linarith)]; positivity⟩

theorem hardStay_pos (hγ : 1 / 4 < γ) : 0 < hardStay γ := by unfold hardStay; positivity

theorem coin_empiricalDist (hN : 0 < N) (y : Fin N → Fin 2) :
    coin (empiricalDist y 0 : K) = empiricalDist y := by
  have := (isDist_empiricalDist (K := K) hN y).sum_eq_one
  simp [funext_iff, Fin.forall_fin_two, coin] at this ⊢
  linarith

/-- On data that can occur, the empirical process is again a hard chain. -/
theorem empirical_hardChain (hN : 0 < N) {x : Fin 2 → Fin 1 → Fin N → Fin 2}
    (hx : (hardChain p γ).sampleLaw N x ≠ 0) :
    (hardChain p γ).empirical x = hardChain (empiricalDist (x 0 0) 0) γ := by
  have absorbed (i : Fin N) : x 1 0 i ≠ 0 := fun e => hx <| piDist_eq_zero_iff.2
    ⟨1, piDist_eq_zero_iff.2 ⟨0, piDist_eq_zero_iff.2 ⟨i, by simp [hardChain, coin, e]⟩⟩⟩
  have : (empiricalDist (x 1 0) 0 : K) = 0 := by simp [empiricalDist, absorbed]
  simpa [hardChain, funext_iff (α := Fin 2) (β := fun _ => Fin 1 → _), funext_iff (α := Fin 1),
    Fin.forall_fin_two, coin_empiricalDist hN, this] using
      (coin_empiricalDist (K := K) hN (x 1 0)).symm

end OrderedField

variable {ℝ : Type} [RealField ℝ] {p q γ : ℝ}

theorem V_hardChain (h0 : 0 ≤ p) (h1 : p ≤ 1) (hγ : 0 < γ) (hγ1 : γ < 1) :
    (hardChain p γ).V (deterministic fun _ => 0) = ![1 / (1 - γ * p), 0] := by
  have : γ * p < 1 := by nlinarith
  refine (isStandard_hardChain h0 h1 hγ hγ1).V_eq_of_bellman (isStochastic_deterministic _) ?_
  simp only [deterministic_dotProduct]
  simp [Fin.forall_fin_two, backup, hardChain, coin, dotProduct]
  field

/-- The closed form of `hardValue`. -/
theorem hardValue_eq (h0 : 0 ≤ p) (h1 : p ≤ 1) (hγ : 0 < γ) (hγ1 : γ < 1) :
    hardValue p γ = 1 / (1 - γ * p) := congrFun (V_hardChain h0 h1 hγ hγ1) 0

theorem hardValue_hardStay (hγ : 1 / 4 ≤ γ) (hγ1 : γ < 1) :
    hardValue (hardStay γ) γ = 3 / (4 * (1 - γ)) := by
  obtain ⟨h0, h1⟩ := hardStay_mem hγ hγ1
  rw [hardValue_eq h0 (le_of_lt h1) (by linarith) hγ1,
    show 1 - γ * hardStay γ = 4 * (1 - γ) / 3 by unfold hardStay; field]
  field

theorem hardValue_sub (hp : 0 ≤ p ∧ p ≤ 1) (hq : 0 ≤ q ∧ q ≤ 1) (hγ : 0 < γ) (hγ1 : γ < 1) :
    hardValue q γ - hardValue p γ = γ * (q - p) * hardValue p γ * hardValue q γ := by
  have : γ * p < 1 ∧ γ * q < 1 := by constructor <;> nlinarith
  rw [hardValue_eq hp.1 hp.2 hγ hγ1, hardValue_eq hq.1 hq.2 hγ hγ1]
  field

/-- The value gains more than its first-order term. -/
theorem lt_hardValue_sub {Δ : ℝ} (hγ : 1 / 4 ≤ γ) (hγ1 : γ < 1) (hΔ : 0 < Δ)
    (hΔ1 : Δ ≤ 1 - hardStay γ) :
    9 * γ * Δ / (16 * (1 - γ) ^ 2) < hardValue (hardStay γ + Δ) γ - hardValue (hardStay γ) γ := by
  have hp := hardStay_mem hγ hγ1
  have gap := hardValue_sub (p := hardStay γ) (q := hardStay γ + Δ) (γ := γ) (by grind) (by grind)
    (by linarith) hγ1
  have pos : 0 < hardValue (hardStay γ + Δ) γ := by
    rw [hardValue_eq (by linarith) (by linarith) (by linarith) hγ1]
    exact div_pos zero_lt_one (by nlinarith)
  rw [hardValue_hardStay hγ hγ1, add_sub_cancel_left] at *
  calc 9 * γ * Δ / (16 * (1 - γ) ^ 2)
      = γ * Δ * (3 / (4 * (1 - γ))) * (3 / (4 * (1 - γ))) := by field
    _ < hardValue (hardStay γ + Δ) γ - 3 / (4 * (1 - γ)) := by
      rw [gap]
      gcongr 1
      rw [← sub_pos, gap]
      positivity

/-- The data of two hard chains differ only in the tosses at the first state. -/
theorem hasRatioMoment_hardChain (h0 : 0 < p) (h1 : p < 1) (Δ γ : ℝ) (N : Nat) :
    HasRatioMoment ((hardChain (p + Δ) γ).sampleLaw N) ((hardChain p γ).sampleLaw N)
      ((1 + Δ ^ 2 / (p * (1 - p))) ^ N) := by
  have rows : ∀ s, HasRatioMoment (coin (![p + Δ, 0] s)) (coin (![p, 0] s))
      (![1 + Δ ^ 2 / (p * (1 - p)), 1] s) := Fin.forall_fin_two.2
    ⟨hasRatioMoment_coin h0 h1 Δ, (isDist_coin le_rfl zero_le_one).hasRatioMoment_self⟩
  simpa [prod_fin_succ, sampleLaw_eq, hardChain] using
    HasRatioMoment.pi fun s => HasRatioMoment.pi fun _ : Fin 1 => (rows s).iid N

end Formal.MDP
