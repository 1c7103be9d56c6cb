module

public import Formal.Chain.Mixing

/-!
# Existence and uniqueness of the stationary law

A chain that mixes towards `ρ` has `ρ` as its only stationary law. A primitive chain mixes: some
power has a column bounded below by `ε`, and so shrinks rows of sum zero by the factor `1 - ε`.

## Main statements

* `Mixes.isStationary`, `Mixes.eq_of_isStationary`: existence and uniqueness under mixing.
* `IsPrimitive.exists_isStationary`, `IsPrimitive.isErgodic`: a primitive chain mixes.
-/

@[expose] public section

namespace Formal

variable {ℝ : Type} [RealField ℝ] {S : Type _} [Fintype S] {P : Matrix S S ℝ} {ρ μ x : S → ℝ}
  {C lam ε : ℝ}

/-- `P` is stochastic and mixes, at some geometric rate, towards its stationary law `ρ`. -/
structure IsErgodic (P : Matrix S S ℝ) (ρ : S → ℝ) : Prop where
  /-- `P` is stochastic. -/
  stochastic : IsStochastic P
  /-- `ρ` is stationary. -/
  stationary : IsStationary P ρ
  /-- `P` mixes. -/
  mixes : ∃ C lam, Mixes P ρ C lam

/-- A limit of the laws of a chain is stationary. -/
theorem IsStochastic.isStationary_of_tendsto (hP : IsStochastic P) (hμ : IsDist μ)
    (h : ∀ t, Tendsto (fun k : Nat => (μ ᵥ* P ^ k) t) (ρ t)) : IsStationary P ρ := by
  have hk (k : Nat) := hμ.vecMul (hP.pow k)
  refine isStationary_iff.2 ⟨⟨fun t => (h t).const_le fun k => (hk k).nonneg t, ?_⟩, fun t => ?_⟩
  · exact (tendsto_sum univ h).unique ((tendsto_const 1).congr fun k => (hk k).sum_eq_one.symm)
  · refine (tendsto_sum univ fun s => (h s).mul_const (P s t)).unique (((h t).shift 1).congr ?_)
    exact fun k => by rw [Matrix.pow_succ, vecMul_mul]; rfl

namespace Mixes

theorem abs_sub_le (h : Mixes P ρ C lam) (s t : S) (k : Nat) :
    |(P ^ k) s t - ρ t| ≤ 2 * C * lam ^ k := by
  have : |(P ^ k) s t - ρ t| ≤ ‖(P ^ k) s - ρ‖₁ := abs_le_oneNorm ((P ^ k) s - ρ) t
  linarith [oneNorm_sub ((P ^ k) s) ρ, h.tvDist_le s k]

theorem tendsto (h : Mixes P ρ C lam) (hμ : IsDist μ) (t : S) :
    Tendsto (fun k : Nat => (μ ᵥ* P ^ k) t) (ρ t) :=
  hμ.sum_mul_const (ρ t) ▸ tendsto_sum univ fun s => .const_mul (c := μ s) <|
    (mul_zero (2 * C) ▸ (tendsto_pow_zero (le_of_lt h.pos) h.lt_one).const_mul (2 * C)).squeeze
      (h.abs_sub_le s t)

theorem isStationary [hS : Nonempty S] (h : Mixes P ρ C lam) (hP : IsStochastic P) :
    IsStationary P ρ :=
  hS.elim fun s => hP.isStationary_of_tendsto (hP.row s) (h.tendsto (hP.row s))

theorem eq_of_isStationary (h : Mixes P ρ C lam) (hμ : IsStationary P μ) : μ = ρ :=
  funext fun t => (tendsto_const (μ t)).unique <| by
    simpa only [(hμ.pow _).vecMul_eq] using h.tendsto hμ.toIsDist t

theorem isErgodic (h : Mixes P ρ C lam) (hP : IsStochastic P) (hρ : IsStationary P ρ) :
    IsErgodic P ρ := ⟨hP, hρ, C, lam, h⟩

end Mixes

/-- Doeblin's argument. -/
theorem IsStochastic.oneNorm_vecMul_le_of_column (hP : IsStochastic P) {u : S}
    (hu : ∀ s, ε ≤ P s u) (hx : ∑ s, x s = 0) : ‖x ᵥ* P‖₁ ≤ ‖x‖₁ * (1 - ε) := by
  have : Nonempty S := ⟨u⟩
  let Q : Matrix S S ℝ := fun s t => P s t - if t = u then ε else 0
  have hQ (s t : S) : 0 ≤ Q s t := by grind [hP.nonneg s t]
  calc ‖x ᵥ* P‖₁ = ‖x ᵥ* Q‖₁ := by
        simp only [oneNorm, vecMul_apply, Q, mul_sub, sum_sub_distrib, ← sum_mul, hx, zero_mul,
          sub_zero]
    _ ≤ ‖x‖₁ * rowNorm Q := Formal.oneNorm_vecMul_le Q x
    _ ≤ ‖x‖₁ * (1 - ε) := by
      gcongr
      simp only [rowNorm_le_iff, oneNorm, abs_of_nonneg (hQ _ _)]
      simp [Q, sum_sub_distrib, hP.sum_eq_one]

/-- If `N` steps shrink rows of sum zero by `lam ^ N ≥ 1 / 2`, then `k` steps do by
`2 * lam ^ k`. -/
private theorem contracts_of_pow (hP : IsStochastic P) {N : Nat} (hN : 0 < N) (h0 : 0 ≤ lam)
    (h1 : lam ≤ 1) (hlam : 1 / 2 ≤ lam ^ N)
    (h : ∀ x : S → ℝ, ∑ s, x s = 0 → ‖x ᵥ* P ^ N‖₁ ≤ ‖x‖₁ * lam ^ N) (k : Nat)
    (hx : ∑ s, x s = 0) : ‖x ᵥ* P ^ k‖₁ ≤ 2 * ‖x‖₁ * lam ^ k := by
  induction k using Nat.strongRecOn with | _ k ih
  obtain hk | hk := Nat.le_total k N
  · nlinarith [(hP.pow k).oneNorm_vecMul_le x, pow_le_pow_of_le_one h0 h1 hk]
  · obtain ⟨j, rfl⟩ := Nat.exists_eq_add_of_le' hk
    rw [Matrix.pow_add, vecMul_mul]
    linarith [h (x ᵥ* P ^ j) (by rw [(hP.pow j).sum_vecMul, hx]),
      mul_le_mul_of_nonneg_right (ih j (by omega)) (pow_nonneg h0 N)]

namespace IsPrimitive

/-- A primitive chain shrinks rows of sum zero geometrically. -/
theorem contracts [hS : Nonempty S] (h : IsPrimitive P) (hP : IsStochastic P) :
    ∃ lam : ℝ, 0 < lam ∧ lam < 1 ∧
      ∀ (x : S → ℝ) (k : Nat), ∑ s, x s = 0 → ‖x ᵥ* P ^ k‖₁ ≤ 2 * ‖x‖₁ * lam ^ k := by
  obtain ⟨u⟩ := id hS
  obtain ⟨n, hn⟩ := h
  obtain ⟨ε, h0, h1, hε⟩ : ∃ ε : ℝ, 0 < ε ∧ ε ≤ 1 / 2 ∧ ∀ s, ε ≤ (P ^ n) s u := by
    obtain ⟨a, ha⟩ := exists_eq_iInf ((P ^ n) · u)
    exact ⟨min (1 / 2) ((P ^ n) a u), by positivity, by simp,
      fun s => le_trans (min_le_right ..) (ha ▸ iInf_le ((P ^ n) · u) s)⟩
  have : 0 < ε / (n + 1) := by positivity
  have : ε / (n + 1) ≤ ε / 1 := by gcongr
  have bernoulli : 1 - ε ≤ (1 + -(ε / (n + 1))) ^ (n + 1) := by
    linarith [one_add_mul_le_pow (a := -(ε / (n + 1))) (by linarith) (n + 1),
      div_mul_cancel₀ ε (b := (n : ℝ) + 1) (by positivity)]
  refine ⟨1 + -(ε / (n + 1)), by linarith, by linarith, fun x k =>
    contracts_of_pow hP n.add_one_pos (by linarith) (by linarith) (by linarith) (fun x hx => ?_) k⟩
  refine le_trans ((hP.pow _).oneNorm_vecMul_le_of_column (u := u) (ε := ε) (fun s => ?_) hx)
    (by gcongr)
  exact Matrix.pow_succ' P n ▸ (hP.row s).le_dotProduct hε

theorem isErgodic (h : IsPrimitive P) (hP : IsStochastic P) (hρ : IsStationary P ρ) :
    IsErgodic P ρ := by
  have := hρ.nonempty
  obtain ⟨lam, h0, h1, hlam⟩ := h.contracts hP
  refine ⟨hP, hρ, 2, lam, h0, h1, fun s k => ?_⟩
  have hs := isStochastic_one (K := ℝ) |>.row s
  have := hlam _ k (hs.sum_sub_eq_zero hρ.toIsDist)
  rw [sub_vecMul, (hρ.pow k).vecMul_eq, ← Matrix.mul_row, Matrix.one_mul, oneNorm_sub,
    oneNorm_sub] at this
  nlinarith [hs.tvDist_le_one hρ.toIsDist]

theorem exists_isStationary [hS : Nonempty S] (h : IsPrimitive P) (hP : IsStochastic P) :
    ∃ ρ, IsStationary P ρ := by
  obtain ⟨u⟩ := id hS
  obtain ⟨lam, h0, h1, hlam⟩ := h.contracts hP
  have steps (t : S) : Summable fun k : Nat => ((P u ᵥ* P - P u) ᵥ* P ^ k) t :=
    summable_of_abs_le_geometric (le_of_lt h0) h1 fun k => le_trans (abs_le_oneNorm _ t)
      (hlam _ k (((hP.row u).vecMul hP).sum_sub_eq_zero (hP.row u)))
  refine ⟨_, hP.isStationary_of_tendsto (hP.row u) fun t =>
    ((tendsto_const (P u t)).add (steps t).hasSum).congr fun n => ?_⟩
  simp [sub_vecMul, ← vecMul_mul, ← Matrix.pow_succ', sum_range_sub fun k => (P u ᵥ* P ^ k) t]

end IsPrimitive

end Formal
