module

public import Formal.Chain.Process
public import Formal.Chain.SoftMean
public import Formal.Foundation.Result

/-!
# The inequalities of Ville, Azuma and Freedman

Each bounds the probability that something happens at *some* stage `g <:+ h` of the first `T` steps
of a process. Azuma's and Freedman's are Ville's, for an exponential supermartingale. The ranges and
variances may depend on the history, and only their sum up to the stage in question is bounded.
-/

@[expose] public section

namespace Formal

/-- **Ville's inequality**: a supermartingale that is not negative rarely gets large. -/
@[result "online.ville"]
theorem ville {K : Type} [OrderedField K] {Ω : Type _} [Fintype Ω] {p : List Ω → Ω → K}
    {Y : List Ω → K} {u : K} (hp : IsStochastic p) (h0 : ∀ h, 0 ≤ Y h)
    (hY : ∀ h, p h ⬝ᵥ (fun ω => Y (ω :: h)) ≤ Y h) (hu : 0 < u) (T : Nat) :
    procProb p T (fun h => ∃ g, g <:+ h ∧ u ≤ Y g) ≤ Y [] / u := by
  classical
  let stopped (h : List Ω) : K := if ∃ g, g <:+ h ∧ u ≤ Y g then u else Y h
  have first_hit (h : List Ω) (first : ∀ g, g <:+ h → u ≤ Y g → g = h) : stopped h ≤ Y h := by
    simp only [stopped]
    split
    next hit => exact hit.elim fun g hg => first g hg.1 hg.2 ▸ hg.2
    next => exact le_rfl
  have step (h : List Ω) : p h ⬝ᵥ (fun ω => stopped (ω :: h)) ≤ stopped h := by
    by_cases hit : ∃ g, g <:+ h ∧ u ≤ Y g
    · exact (hp.row h).dotProduct_le fun ω => by
        simp only [stopped, if_pos hit, le_refl,
          if_pos (hit.imp fun _ hg => And.intro (hg.1.trans (List.suffix_cons ω h)) hg.2)]
    · refine le_trans ((hp.row h).mean_mono fun ω _ => ?_)
        (le_trans (hY h) (by simp [stopped, hit]))
      exact first_hit _ fun g hg large =>
        (List.suffix_cons_iff.1 hg).resolve_right fun hg => hit ⟨g, hg, large⟩
  calc procProb p T (fun h => ∃ g, g <:+ h ∧ u ≤ Y g)
      ≤ procMean p T (fun h => u⁻¹ * stopped h) [] :=
        hp.procProb_le_procMean (fun h => by simp only [stopped]; positivity)
          fun h _ hit => by simp [stopped, hit, ne_of_gt hu]
    _ ≤ u⁻¹ * Y [] := by
      rw [procMean_const_mul]
      gcongr
      exact le_trans (hp.procMean_le_of_step (fun _ => stopped) fun _ _ g _ => step g)
        (first_hit [] fun _ hg _ => List.suffix_nil.1 hg)
    _ = Y [] / u := by ring

variable {ℝ : Type} [RealField ℝ] {Ω : Type _} [Fintype Ω] {p X : List Ω → Ω → ℝ} {u Λ : ℝ}

/-- Ville's inequality for `exp (∑ X - ∑ b)`, where `b h` bounds the log moment of `X h`. -/
theorem ville_exp {b : List Ω → ℝ} (hp : IsStochastic p)
    (hX : ∀ h, p h ⬝ᵥ (fun ω => exp (X h ω)) ≤ exp (b h)) (Λ : ℝ) (T : Nat) :
    procProb p T (fun h => ∃ g, g <:+ h ∧ Λ ≤ pathSum X g - pathSum (fun g _ => b g) g) ≤
      exp (-Λ) := by
  let Y (g : List Ω) := exp (pathSum X g - pathSum (fun g _ => b g) g)
  have step (h : List Ω) : p h ⬝ᵥ (fun ω => Y (ω :: h)) ≤ Y h := calc
    p h ⬝ᵥ (fun ω => Y (ω :: h)) = Y h * exp (-b h) * p h ⬝ᵥ fun ω => exp (X h ω) := by
      rw [← mean_const_mul]
      exact mean_congr fun ω _ => by simp only [Y, ← exp_add, pathSum_cons]; congr 1; ring
    _ ≤ Y h * exp (-b h) * exp (b h) :=
      mul_le_mul_of_nonneg_left (hX h) (mul_nonneg (exp_nonneg _) (exp_nonneg _))
    _ = Y h := by rw [mul_assoc, mul_comm (exp (-b h)), exp_mul_exp_neg, mul_one]
  rw [exp_neg, ← one_div, ← show Y [] = 1 by simp [Y]]
  exact hp.procProb_le_of_imp (ville (Y := Y) hp (fun _ => exp_nonneg _) step (exp_pos Λ) T)
    fun _ _ ⟨g, hg, large⟩ => ⟨g, hg, exp_le_exp_of_le large⟩

/-- **Azuma's inequality**, for increments with the moments of a centred variable in an interval of
length `c h`. -/
theorem azuma_of_moment {c : List Ω → ℝ} (hp : IsStochastic p)
    (hX : ∀ h θ, p h ⬝ᵥ (fun ω => exp (θ * X h ω)) ≤ exp (θ ^ 2 * c h ^ 2 / 8))
    (hu : 0 < u) (hΛ : 0 < Λ) (T : Nat) :
    procProb p T (fun h => ∃ g, g <:+ h ∧
      √(u * Λ / 2) < pathSum X g ∧ pathSum (fun g _ => c g ^ 2) g ≤ u) ≤ exp (-Λ) := by
  obtain ⟨θ, hθ, rfl⟩ : ∃ θ, 0 < θ ∧ Λ = θ ^ 2 * u / 8 :=
    ⟨√(8 * Λ / u), by positivity, by rw [sq_sqrt (by positivity)]; field⟩
  rw [sqrt_eq_of_sq_eq (y := θ * u / 4) (by positivity) (by ring)]
  refine hp.procProb_le_of_imp (ville_exp (X := fun h ω => θ * X h ω)
    (b := fun h => θ ^ 2 / 8 * c h ^ 2) hp (fun h => div_mul_eq_mul_div (θ ^ 2) .. ▸ hX h θ) _ T)
    fun h _ ⟨g, hg, large, small⟩ => ⟨g, hg, ?_⟩
  rw [pathSum_const_mul, pathSum_const_mul]
  linarith [mul_lt_mul_of_pos_left large hθ, mul_le_mul_of_nonneg_left small (sq_nonneg θ)]

/-- **Azuma's inequality.** The increment `X h` has mean zero and lies in an interval of length
`c h`. It is enough that it has the exponential moments of such a variable. -/
@[result "online.azuma"]
theorem azuma {c : List Ω → ℝ} (hp : IsStochastic p)
    (hX : ∀ h, (p h ⬝ᵥ X h = 0 ∧ ∃ a, ∀ ω, a ≤ X h ω ∧ X h ω ≤ a + c h) ∨
      ∀ θ, p h ⬝ᵥ (fun ω => exp (θ * X h ω)) ≤ exp (θ ^ 2 * c h ^ 2 / 8))
    (hu : 0 < u) (hΛ : 0 < Λ) (T : Nat) :
    procProb p T (fun h => ∃ g, g <:+ h ∧
      √(u * Λ / 2) < pathSum X g ∧ pathSum (fun g _ => c g ^ 2) g ≤ u) ≤ exp (-Λ) :=
  azuma_of_moment hp (fun h θ => (hX h).elim
    (fun ⟨centred, _, range⟩ => by simpa [centred] using (hp.row h).mean_exp_centred_le range θ)
    (· θ)) hu hΛ T

/-- **Freedman's inequality.** The increments have mean zero and size at most `c`, and `u` bounds
the sum of their variances. -/
@[result "online.freedman"]
theorem freedman {c : ℝ} (hp : IsStochastic p) (centred : ∀ h, p h ⬝ᵥ X h = 0)
    (hX : ∀ h ω, |X h ω| ≤ c) (hu : 0 < u) (hΛ : 0 < Λ) (T : Nat) :
    procProb p T (fun h => ∃ g, g <:+ h ∧ √(2 * u * Λ) + c * Λ / 3 < pathSum X g ∧
      pathSum (fun g _ => distVar (p g) (X g)) g ≤ u) ≤ exp (-Λ) := by
  have hc : 0 ≤ c := (hp.row []).nonempty.elim fun ω => le_trans (abs_nonneg _) (hX [] ω)
  obtain ⟨y, hy, rfl⟩ : ∃ y, 0 < y ∧ Λ = y ^ 2 * u / 2 :=
    ⟨√(2 * Λ / u), by positivity, by rw [sq_sqrt (by positivity)]; field⟩
  rw [sqrt_eq_of_sq_eq (y := y * u) (by positivity) (by ring)]
  obtain ⟨θ, hθ, slope⟩ : ∃ θ, 0 < θ ∧ θ * (1 + c * y / 3) = y :=
    ⟨y / (1 + c * y / 3), by positivity, by field⟩
  have slack : 1 - θ * c / 3 = θ / y := by field [slope]
  have moment (h : List Ω) :
      p h ⬝ᵥ (fun ω => exp (θ * X h ω)) ≤ exp (y * θ / 2 * distVar (p h) (X h)) := by
    have := (hp.row h).logMeanExp_le_bernstein (f := X h) (c := c) (by simpa [centred] using hX h)
      (le_of_lt hθ) (by linarith [div_pos hθ hy])
    rw [slack, show θ ^ 2 / (2 * (θ / y)) = y * θ / 2 by field] at this
    simpa [← (hp.row h).exp_logMeanExp, centred] using this
  refine hp.procProb_le_of_imp (ville_exp hp moment _ T)
    fun h _ ⟨g, hg, large, small⟩ => ⟨g, hg, ?_⟩
  rw [pathSum_const_mul, pathSum_const_mul]
  linarith [mul_lt_mul_of_pos_left large hθ, congrArg (· * (y * u)) slope,
    mul_le_mul_of_nonneg_left small (le_of_lt (mul_pos hy hθ))]

end Formal
