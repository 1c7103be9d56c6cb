module

public import Formal.Chain.Entropy
public import Formal.Chain.ExpMoment
public import Formal.MDP.Transfer

/-!
# One agent in two models

An agent behaves alike in two models unless it often plays the pairs at which they differ. The
divergence between the laws of its history is the sum, over the pairs, of the mean number of visits
times the divergence of the two rows. The agent's own factors are the same in both laws, and cancel.
-/

@[expose] public section

namespace Formal.Online

open Episodic

variable {ℝ : Type} [RealField ℝ] {Z : Type _} {A : Type _} {S : Type _} [Fintype Z] [Fintype A]
  [Fintype S] {H : Nat} {M₀ M₁ : Episodic S A H ℝ} {s₀ : S} {agent : Agent Z A S ℝ}

/-- The mean number of visits to a pair in the first `t` steps. -/
def meanVisits (M : Episodic S A H ℝ) (s₀ : S) (agent : Agent Z A S ℝ) (t : Nat)
    (s : S) (a : A) : ℝ :=
  procMean (M.law s₀ agent) t (fun h => visitCount H s₀ h s a) []

/-- The logarithm of the ratio of the weights of a history in the two models. -/
private noncomputable def logRatio (M₀ M₁ : Episodic S A H ℝ) (s₀ : S) : History Z A S → ℝ :=
  pathSum fun g ω =>
    log (M₀.P 0 (stateAt H s₀ g) ω.action ω.next / M₁.P 0 (stateAt H s₀ g) ω.action ω.next)

/-- The decomposition of the divergence. -/
private theorem procMean_logRatio (h₀ : M₀.IsHomogeneous) (ha : IsStochastic agent) (t : Nat) :
    procMean (M₀.law s₀ agent) t (logRatio M₀ M₁ s₀) [] =
      ∑ x : S × A, meanVisits M₀ s₀ agent t x.1 x.2 *
        klDiv (M₀.P 0 x.1 x.2) (M₁.P 0 x.1 x.2) := by
  let d (x : S × A) := klDiv (M₀.P 0 x.1 x.2) (M₁.P 0 x.1 x.2)
  have martingale := procMean_eq_of_step (p := M₀.law s₀ agent) (h := []) (n := t)
    (fun _ h => logRatio M₀ M₁ s₀ h - pathSum (fun g ω => d (pairAt H s₀ g ω)) h) fun _ _ g _ => by
      rw [law_dotProduct, h₀.P_eq]
      refine (mean_congr fun x _ => ?_).trans ((ha.row g).dotProduct_const _)
      simp only [logRatio, pathSum_cons, pairAt]
      mean_simp ((h₀.kernel 0).row _ _)
      simp only [d, klDiv, dotProduct]
      ring
  rw [procMean_sub, show logRatio M₀ M₁ s₀ ([] : History Z A S) = 0 from rfl, pathSum_nil, sub_self,
    sub_eq_zero] at martingale
  simp only [martingale, meanVisits, mul_comm _ (klDiv _ _), ← procMean_const_mul,
    ← procMean_sum]
  refine procMean_congr fun h _ => (pathSum_eq_sum_keySum (pairAt H s₀) (fun x _ _ => d x) h).trans
    (sum_congr fun x => ?_)
  rw [keySum_tally _ _ fun _ => d x, sum_const, List.length_range, mul_comm]
  rfl

private theorem procMean_exp_logRatio (h₀ : M₀.IsHomogeneous) (h₁ : M₁.IsHomogeneous)
    (support : ∀ s a t, M₀.P 0 s a t = 0 ↔ M₁.P 0 s a t = 0) (t : Nat) (F : History Z A S → ℝ) :
    procMean (M₀.law s₀ agent) t (fun h => exp (-logRatio M₀ M₁ s₀ h) * F h) [] =
      procMean (M₁.law s₀ agent) t F [] := by
  have ratio (s a t) : M₀.P 0 s a t * exp (-log (M₀.P 0 s a t / M₁.P 0 s a t)) = M₁.P 0 s a t := by
    obtain zero | positive := eq_or_lt_of_le (((h₀.kernel 0).row s a).nonneg t)
    · rw [← zero, (support s a t).1 zero.symm, zero_mul]
    · have := (eq_or_lt_of_le (((h₁.kernel 0).row s a).nonneg t)).resolve_left
        fun zero => ne_of_gt positive ((support s a t).2 zero.symm)
      rw [exp_neg, exp_log (div_pos positive this)]
      field
  induction t generalizing F with
  | zero => simp [logRatio]
  | succ t ih =>
    rw [procMean_succ', procMean_succ', ← ih]
    refine procMean_congr fun g _ => ?_
    rw [← mean_const_mul]
    refine sum_congr fun ω => ?_
    simp only [law, h₀.P_eq (_ % H), h₁.P_eq (_ % H), logRatio, pathSum_cons, neg_add, exp_add]
    conv => rhs; rw [← ratio]
    ring

/-- A statistic in `[0, 1]` has nearly the same mean in two models, if the agent gathers little
information `I` to tell them apart: `E₁ f ≤ E₀ f + I / η + η / 8`. -/
@[result "online.change_of_measure"]
theorem change_of_measure {f : History Z A S → ℝ} {η : ℝ} (h₀ : M₀.IsHomogeneous)
    (h₁ : M₁.IsHomogeneous) (support : ∀ s a t, M₀.P 0 s a t = 0 ↔ M₁.P 0 s a t = 0)
    (ha : IsStochastic agent) (hf : ∀ h, 0 ≤ f h ∧ f h ≤ 1) (hη : 0 < η) (t : Nat) :
    procMean (M₁.law s₀ agent) t f [] ≤ procMean (M₀.law s₀ agent) t f [] +
      (∑ x : S × A, meanVisits M₀ s₀ agent t x.1 x.2 *
        klDiv (M₀.P 0 x.1 x.2) (M₁.P 0 x.1 x.2)) / η +
      η / 8 := by
  have law₀ := (h₀.law ha s₀).isDist_procLaw t
  have law₁ := (h₁.law ha s₀).isDist_procLaw t
  have same := procMean_exp_logRatio (s₀ := s₀) (agent := agent) h₀ h₁ support t
    fun h => exp (-η * f h)
  rw [← procMean_logRatio h₀ ha]
  simp only [procMean_eq_dotProduct, ← exp_add] at same ⊢
  have jensen := law₀.exp_dotProduct_le fun x =>
    -logRatio M₀ M₁ s₀ (List.ofFn x) + -η * f (List.ofFn x)
  rw [same, ← law₁.exp_logMeanExp, exp_le_exp, mean_add, mean_neg, mean_const_mul] at jensen
  refine le_of_mul_le_mul_left ?_ hη
  rw [mul_add, mul_add, mul_div_cancel₀ _ (ne_of_gt hη)]
  linarith [law₁.logMeanExp_le_hoeffding (fun x => hf (List.ofFn x)) (-η)]

end Formal.Online
