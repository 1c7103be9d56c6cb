import Formal

/-!
# Test conjectures, round 4

Forty statements about Markov chains and reinforcement learning, some true and some false. The
labels, in the docstrings and in `Round4.tsv`, are model-labelled: a language model wrote the
statements and judged them, and none is proved here.
-/

open Formal

namespace Round4

variable {ℝ : Type} [RealField ℝ] {S A : Type} [Fintype S] [Fintype A]

/-! ## Markov chains -/

/-- False: a factor 2 is missing. The two-state chain that switches with probability 1/4 is at
distance 1/4 after one step and 1/8 after two. -/
theorem mixDist_submultiplicative [DecidableEq S] (P : Matrix S S ℝ) (ρ : S → ℝ)
    (hP : IsStochastic P) (hρ : IsStationary P ρ) (m n : Nat) (hm : 0 < m) (hn : 0 < n) :
    mixDist P ρ (m + n) ≤ mixDist P ρ m * mixDist P ρ n := by sorry

/-- True: by the strong Markov property, the right side is the mean time to reach `u` after a visit
to `t`, which is no earlier than the first visit to `u`. -/
theorem hitting_triangle [DecidableEq S] (P : Matrix S S ℝ) (hP : IsStochastic P)
    (hirr : IsIrreducible P) (s t u : S) :
    hittingTime P (· = u) s ≤ hittingTime P (· = t) s + hittingTime P (· = u) t := by sorry

/-- False: a symmetric matrix need not have symmetric hitting times. For the walk on a path of three
states that holds at the ends with probability 1/2, an end reaches the middle in 2 steps on average,
and the middle reaches that end in 4. -/
theorem hitting_symmetric [DecidableEq S] (P : Matrix S S ℝ) (hP : IsStochastic P)
    (hirr : IsIrreducible P) (hsym : ∀ s t, P s t = P t s) (s t : S) :
    hittingTime P (· = t) s = hittingTime P (· = s) t := by sorry

/-- True: a reversible chain tours three states equally fast in both directions. Write each hitting
time with the fundamental matrix `Z`, and use that `Z s t / ρ t` is symmetric. -/
theorem hitting_cycle [DecidableEq S] (P : Matrix S S ℝ) (ρ : S → ℝ) (hP : IsStochastic P)
    (hirr : IsIrreducible P) (hρ : IsDist ρ) (hrev : IsReversible P ρ) (s t u : S) :
    hittingTime P (· = t) s + hittingTime P (· = u) t + hittingTime P (· = s) u =
      hittingTime P (· = u) s + hittingTime P (· = t) u + hittingTime P (· = s) t := by sorry

/-- True: Peskun's ordering. The Dirichlet form grows with the entries off the diagonal, and the
variance is the same for both chains. -/
theorem peskun_gap (P Q : Matrix S S ℝ) (ρ : S → ℝ) (hP : IsStochastic P) (hQ : IsStochastic Q)
    (hρ : IsDist ρ) (hrevP : IsReversible P ρ) (hrevQ : IsReversible Q ρ)
    (hle : ∀ s t, s ≠ t → Q s t ≤ P s t) : spectralGap Q ρ ≤ spectralGap P ρ := by sorry

/-- False: this needs the absolute gap, or a lazy chain. The simple walk on a path of three states
has the eigenvalues 1, 0 and -1, so its gap is 1, but it keeps the variance of `(1, -1, 1)`. -/
theorem variance_decay [DecidableEq S] (P : Matrix S S ℝ) (ρ f : S → ℝ) (hP : IsStochastic P)
    (hirr : IsIrreducible P) (hρ : IsDist ρ) (hrev : IsReversible P ρ) :
    distVar ρ (P *ᵥ f) ≤ (1 - spectralGap P ρ) ^ 2 * distVar ρ f := by sorry

/-- True: `ρ t` times the mean hitting time from `ρ` is the diagonal entry of the group inverse,
which the spectral decomposition bounds by `(1 - ρ t) / gap`. -/
theorem gap_mul_hitting_le [DecidableEq S] (P : Matrix S S ℝ) (ρ : S → ℝ) (hP : IsStochastic P)
    (hirr : IsIrreducible P) (hρ : IsDist ρ) (hrev : IsReversible P ρ) (t : S) :
    spectralGap P ρ * ρ t * (∑ s, ρ s * hittingTime P (· = t) s) ≤ 1 - ρ t := by sorry

/-! ## Dynamic programming -/

section Discounted

variable [DecidableEq S] [DecidableEq A]

/-- False: a factor 2 is missing. Let `γ = 1/2`. State 0 can stay for no reward, or move for the
reward 1 to state 1, which pays 1 for ever. The estimate `(7/2, 1/2)` is off by 3/2, and its greedy
policy stays and loses 2. -/
theorem greedy_loss (M : MDP S A ℝ) (hM : M.IsStandard) (f : S → ℝ) (π : Matrix S A ℝ)
    (hπ : MDP.IsGreedy (M.backup f) π) :
    M.suboptimality π ≤ M.γ * ‖f - M.Vopt‖ / (1 - M.γ) := by sorry

/-- True: the value of each policy is linear in the rewards, and a maximum of linear functions is
convex. -/
theorem optimal_value_convex_in_reward [Nonempty A] (M : MDP S A ℝ) (hM : M.IsValid)
    (r₁ r₂ : S → A → ℝ) (c : ℝ) (h0 : 0 ≤ c) (h1 : c ≤ 1) (s : S) :
    (M.withReward fun x a => c * r₁ x a + (1 - c) * r₂ x a).Vopt s ≤
      c * (M.withReward r₁).Vopt s + (1 - c) * (M.withReward r₂).Vopt s := by sorry

/-- True: MacQueen's bound. If one backup raises `f` by at most `c`, the `k`-th backup after it
raises it by at most `γ ^ k * c`. Sum the series. -/
theorem macqueen_upper [Nonempty A] (M : MDP S A ℝ) (hM : M.IsValid) (f : S → ℝ) (s : S) :
    M.Vopt s ≤ M.bellman f s + M.γ / (1 - M.γ) * ⨆ t, (M.bellman f t - f t) := by sorry

/-- True: for every policy the difference is the sum of `γ ^ t - β ^ t` times a mean reward in
`[0, 1]`, which is at most `1 / (1 - γ) - 1 / (1 - β)`. -/
theorem shorter_planning_horizon [Nonempty A] (M : MDP S A ℝ) (hM : M.IsStandard) (β : ℝ)
    (h0 : 0 ≤ β) (hβ : β ≤ M.γ) :
    ‖M.Vopt - ({ M with γ := β } : MDP S A ℝ).Vopt‖ ≤ (M.γ - β) / ((1 - M.γ) * (1 - β)) := by sorry

/-- False: the value is not convex in the transitions. Let `γ = 1/2`, with one action. State 0 pays
nothing and moves with probability 1/2 to a state that pays 1 for ever. Its value is 2/3, and the
estimate from one sample has the mean 1/2. -/
theorem plug_in_overestimates [Nonempty A] (M : MDP S A ℝ) (hM : M.IsStandard) (N : Nat)
    (hN : 0 < N) (s : S) :
    M.Vopt s ≤ ∑ x : S → A → Fin N → S, M.sampleLaw N x * (M.empirical x).Vopt s := by sorry

/-! ## Policy gradients -/

/-- False: the return is linear in the occupancy, not in the policy. Let `γ = 1/2`. Action 1 moves
from the start to an absorbing state, where it pays 1; action 0 stays and pays nothing. The two
constant policies earn 1 and 0, and their even mixture earns 1/3. -/
theorem return_concave_in_policy (M : MDP S A ℝ) (hM : M.IsStandard) (μ : S → ℝ) (hμ : IsDist μ)
    (π π' : Matrix S A ℝ) (hπ : IsStochastic π) (hπ' : IsStochastic π') :
    (M.J π μ + M.J π' μ) / 2 ≤ M.J (fun s a => (π s a + π' s a) / 2) μ := by sorry

/-- True: the difference of the occupancies is `γ` times the old occupancy, times the difference of
the chains, times the new resolvent, whose rows sum to `1 / (1 - γ)`. -/
theorem occupancy_shift (M : MDP S A ℝ) (hM : M.IsValid) (μ : S → ℝ) (hμ : IsDist μ)
    (π π' : Matrix S A ℝ) (hπ : IsStochastic π) (hπ' : IsStochastic π') :
    tvDist (M.stateOccupancy π' μ) (M.stateOccupancy π μ) ≤
      M.γ / (1 - M.γ) * ∑ s, M.stateOccupancy π μ s * tvDist (π' s) (π s) := by sorry

/-- True: action values lie in `[0, 1 / (1 - γ)]`, and a mean absolute deviation is at most half the
range. -/
theorem gradient_oneNorm_le [Nonempty A] (M : MDP S A ℝ) (hM : M.IsStandard) (μ : S → ℝ)
    (hμ : IsDist μ) (θ : S × A → ℝ) :
    ‖Policy.policyGradient M μ θ‖₁ ≤ 1 / (2 * (1 - M.γ) ^ 2) := by sorry

end Discounted

/-- The total variance of the REINFORCE estimate with the baseline `b`, in a bandit with the rewards
`r` and a softmax policy whose probabilities are `p`. -/
def reinforceVariance [DecidableEq A] (p r : A → ℝ) (b : ℝ) : ℝ :=
  ∑ i, distVar p fun a => (r a - b) * ((if a = i then 1 else 0) - p i)

/-- False: the mean reward is not the best baseline, and can be worse than none. With the rewards
`(1, 0)` and the probabilities `(9/10, 1/10)`, it multiplies the variance by 64. -/
theorem mean_baseline_helps [DecidableEq A] (p r : A → ℝ) (hp : IsDist p) (hpos : ∀ a, 0 < p a)
    (hr : ∀ a, 0 ≤ r a ∧ r a ≤ 1) :
    reinforceVariance p r (p ⬝ᵥ r) ≤ reinforceVariance p r 0 := by sorry

/-- False: unlike log-sum-exp, the Boltzmann average can expand distances. At the temperature 1 it
maps `(1, -1)` to 0.76 and `(2, -2)` to 1.93. -/
theorem boltzmann_average_nonexpansive (τ : ℝ) (hτ : 0 < τ) (q q' : A → ℝ) :
    |boltzmann τ q ⬝ᵥ q - boltzmann τ q' ⬝ᵥ q'| ≤ ‖q - q'‖ := by sorry

/-! ## Temporal differences and stochastic approximation -/

/-- False: the states must be drawn from the stationary law. Let both states move to the second,
with the features 1 and 2, uniform weights and `γ = 9/10`. The drift is -1/5. -/
theorem off_policy_drift_nonneg {d : Nat} (M : TD.Process S d ℝ) (hP : IsStochastic M.P)
    (hπ : IsDist M.π) (hpos : ∀ s, 0 < M.π s) (h0 : 0 ≤ M.γ) (h1 : M.γ < 1) (x : Fin d → ℝ) :
    0 ≤ x ⬝ᵥ (M.drift *ᵥ x) := by sorry

/-- True: the projected Bellman operator contracts by `γ` in the stationary norm, and Pythagoras'
identity gives the factor `1 - γ ^ 2`. -/
theorem td_fixed_point_quasi_optimal {d : Nat} (M : TD.Process S d ℝ) (hM : M.IsValid) (V : S → ℝ)
    (hV : ∀ s, V s = ∑ t, M.P s t * (M.reward s t + M.γ * V t)) (θ w : Fin d → ℝ)
    (hθ : M.gbar θ = 0) :
    (1 - M.γ ^ 2) * (∑ s, M.π s * (M.φ s ⬝ᵥ θ - V s) ^ 2) ≤
      ∑ s, M.π s * (M.φ s ⬝ᵥ w - V s) ^ 2 := by sorry

/-- The mean of the λ-return that bootstraps from `f`. -/
noncomputable def lambdaReturn [DecidableEq S] (P : Matrix S S ℝ) (r : S → ℝ) (γ lam : ℝ)
    (f : S → ℝ) : S → ℝ :=
  f + resolvent P (γ * lam) *ᵥ (r + γ • (P *ᵥ f) - f)

/-- True: the difference is `γ (1 - λ) (1 - γ λ P)⁻¹ P (f - g)`, and the rows of the inverse are not
negative and sum to `1 / (1 - γ λ)`. -/
theorem lambda_return_contracts [DecidableEq S] (P : Matrix S S ℝ) (r f g : S → ℝ) (γ lam : ℝ)
    (h : IsDiscounted P γ) (h0 : 0 ≤ lam) (h1 : lam ≤ 1) :
    ‖lambdaReturn P r γ lam f - lambdaReturn P r γ lam g‖ ≤
      γ * (1 - lam) / (1 - γ * lam) * ‖f - g‖ := by sorry

/-- False: Chung's lemma gives the rate `1 / n` only for `c > 1`. With `c = 1`, `b = 1` and equality
at every step, `n * x n` is the `n`-th harmonic number. -/
theorem chung_rate (x : Nat → ℝ) (b c : ℝ) (hb : 0 ≤ b) (hc : 0 < c) (hx : ∀ n, 0 ≤ x n)
    (hstep : ∀ n : Nat, x (n + 1) ≤ (1 - c / ((n : ℝ) + 1)) * x n + b / ((n : ℝ) + 1) ^ 2) :
    ∃ C : ℝ, ∀ n : Nat, (n : ℝ) * x n ≤ C := by sorry

/-! ## Bandits and online learning -/

/-- The weights of Hedge in round `t`, with the learning rate `η`. -/
noncomputable def hedge (η : ℝ) (loss : Nat → A → ℝ) (t : Nat) : A → ℝ :=
  boltzmann 1 fun a => -η * ∑ k < t, loss k a

/-- True: follow the logarithm of the total weight, and use `exp (-x) ≤ 1 - x + x ^ 2 / 2` for
`x ≥ 0`. -/
theorem hedge_second_order (η : ℝ) (hη : 0 < η) (loss : Nat → A → ℝ) (hl : ∀ t a, 0 ≤ loss t a)
    (T : Nat) (a : A) :
    ∑ t < T, (hedge η loss t ⬝ᵥ loss t - loss t a) ≤
      log (card A : ℝ) / η + η / 2 * ∑ t < T, ∑ b, hedge η loss t b * loss t b ^ 2 := by sorry

/-- False: following the leader has linear regret against an adversary. With two experts whose
losses alternate between `(1, 0)` and `(0, 1)`, and ties given to the first, six rounds have the
regret 3, and the bound is 2.88. -/
theorem follow_the_leader_regret (loss : Nat → A → ℝ) (hl : ∀ t a, 0 ≤ loss t a ∧ loss t a ≤ 1)
    (play : Nat → A) (hlead : ∀ t a, ∑ k < t, loss k (play t) ≤ ∑ k < t, loss k a) (T : Nat)
    (a : A) :
    ∑ t < T, (loss t (play t) - loss t a) ≤ √(2 * (T : ℝ) * log (card A : ℝ)) := by sorry

/-- True: the guarantee of inverse gap weighting. Split the regret into the estimated gaps and two
errors of estimation, bound the errors by the inequality of the means, and use `lam ≤ card A`. -/
theorem inverse_gap_weighting (est f p : A → ℝ) (η lam : ℝ) (hη : 0 < η) (hlam : 0 < lam)
    (hp : IsDist p) (hdef : ∀ a, p a = 1 / (lam + 2 * η * ((⨆ b, est b) - est a))) :
    (⨆ a, f a) - p ⬝ᵥ f ≤ (card A : ℝ) / η + η * ∑ a, p a * (est a - f a) ^ 2 := by sorry

/-- False: the variance in the denominator must be that of the second arm. At `p = 1/2` and
`q = 1/100` the divergence is 1.61 and the bound is 0.96. -/
theorem bernoulli_kl_le (p q : ℝ) (hp0 : 0 < p) (hp1 : p < 1) (hq0 : 0 < q) (hq1 : q < 1) :
    klDiv (coin p) (coin q) ≤ (p - q) ^ 2 / (p * (1 - p)) := by sorry

/-! ## Episodic MDPs -/

/-- True: by the law of total variance the sum is at most the variance of the return, which lies in
`[0, H]`. -/
theorem total_variance_le [DecidableEq S] {H : Nat} (M : Episodic S A H ℝ) (hM : M.IsStandard)
    (π : Nat → Matrix S A ℝ) (hπ : ∀ j, IsStochastic (π j)) (s : S) :
    M.expectedSum π s (fun j x a => distVar (M.P j x a) (M.V π (j + 1))) ≤ (H : ℝ) ^ 2 / 4 := by
  sorry

/-- False: errors compound, so a factor `H` is missing. Let `H = 2`. The expert earns 1 at each
step, and a learner who differs only at the first earns nothing there and falls into a state without
reward. One mistake costs 2. -/
theorem cloning_loss [DecidableEq S] {H : Nat} (M : Episodic S A H ℝ) (hM : M.IsStandard)
    (expert learner : Nat → Matrix S A ℝ) (he : ∀ j, IsStochastic (expert j))
    (hl : ∀ j, IsStochastic (learner j)) (s : S) :
    M.V expert 0 s - M.V learner 0 s ≤
      M.expectedSum expert s fun j x _ => tvDist (expert j x) (learner j x) := by sorry

/-- False: this needs a model that is the same at every step. Let `H = 2`. State 0 pays 1 at step 0
and nothing at step 1, and moves to a state that pays 1. Its values are 2 and 0. -/
theorem one_more_step [Nonempty A] {H : Nat} (M : Episodic S A H ℝ) (hM : M.IsStandard) (j : Nat)
    (hj : j < H) (s : S) : M.Vopt j s ≤ M.Vopt (j + 1) s + 1 := by sorry

/-! ## Off-policy evaluation -/

/-- The self-normalised importance sampling estimate of the mean of `r` under `π`, from the actions
`x` drawn from `μ`. -/
def weightedEstimate {N : Nat} (π μ r : A → ℝ) (x : Fin N → A) : ℝ :=
  (∑ i, π (x i) / μ (x i) * r (x i)) / ∑ i, π (x i) / μ (x i)

/-- False: the estimate is consistent but biased. From one sample its mean is that under `μ`: 1/2 in
place of 3/4, for a uniform `μ`, `π = (3/4, 1/4)` and `r = (1, 0)`. -/
theorem weighted_estimate_unbiased (π μ r : A → ℝ) (hπ : IsDist π) (hμ : IsDist μ)
    (hπpos : ∀ a, 0 < π a) (hμpos : ∀ a, 0 < μ a) (N : Nat) (hN : 0 < N) :
    ∑ x : Fin N → A, iidDist μ N x * weightedEstimate π μ r x = π ⬝ᵥ r := by sorry

/-- True: clipping a weight `w` at `c` removes at most `w ^ 2 / (4 c)`, since `(w - 2 c) ^ 2` is not
negative. -/
theorem clipping_bias (π μ r : A → ℝ) (hπ : IsDist π) (hμ : IsDist μ)
    (hcover : ∀ a, μ a = 0 → π a = 0) (hr : ∀ a, 0 ≤ r a ∧ r a ≤ 1) (c : ℝ) (hc : 0 < c) :
    |π ⬝ᵥ r - ∑ a, μ a * min (π a / μ a) c * r a| ≤ (∑ a, π a ^ 2 / μ a) / (4 * c) := by sorry

/-! ## Concentration and sample sizes -/

/-- True: the mean error of each frequency is at most its standard deviation, and by Cauchy–Schwarz
these sum to at most `√((card S - 1) / N)`. -/
theorem empirical_tv_mean [DecidableEq S] (μ : S → ℝ) (hμ : IsDist μ) (N : Nat) (hN : 0 < N) :
    ∑ x : Fin N → S, iidDist μ N x * tvDist (empiricalDist x) μ ≤
      √(((card S : ℝ) - 1) / N) / 2 := by sorry

/-- False: the empirical Bernstein bound needs its term of order `1 / N`. Two tosses of a coin with
the mean 1/10 both show 0 with probability 0.81, and then the width is 0. Take `δ = 1/2`. -/
theorem empirical_bernstein_variance_only [DecidableEq S] (μ f : S → ℝ) (hμ : IsDist μ)
    (hf : ∀ s, 0 ≤ f s ∧ f s ≤ 1) (N : Nat) (hN : 2 ≤ N) (δ : ℝ) (h0 : 0 < δ) (h1 : δ < 1) :
    eventProb (iidDist μ N) (fun x =>
      √(2 * distVar (empiricalDist x) f * log (2 / δ) / ((N : ℝ) - 1)) <
        μ ⬝ᵥ f - empiricalDist x ⬝ᵥ f) ≤ δ := by sorry

/-- True: a state of mass `p` adds `p (1 - p) ^ N` to the mean missing mass, and that is at most
`p exp (-N p) ≤ 1 / (e N)`. -/
theorem missing_mass_mean [DecidableEq S] (μ : S → ℝ) (hμ : IsDist μ) (N : Nat) (hN : 0 < N) :
    ∑ x : Fin N → S, iidDist μ N x * (∑ s, if empiricalDist x s = (0 : ℝ) then μ s else 0) ≤
      (card S : ℝ) / (exp (1 : ℝ) * N) := by sorry

/-- False: a factor 2 is missing, and Jensen's inequality points the other way. For two draws and a
state of mass 9/10, the left side is 0.595 and the right side is 5/9. -/
theorem inverse_count_mean [DecidableEq S] (μ : S → ℝ) (hμ : IsDist μ) (s : S) (hs : 0 < μ s)
    (N : Nat) (hN : 0 < N) :
    ∑ x : Fin N → S, iidDist μ N x / max 1 ((N : ℝ) * empiricalDist x s) ≤ 1 / (N * μ s) := by
  sorry

/-! ## Information inequalities -/

/-- True: the Bretagnolle–Huber inequality. The squared Bhattacharyya coefficient is at least
`exp (-KL)` by Jensen's inequality, and at most `1 - TV ^ 2` by Cauchy–Schwarz. -/
theorem bretagnolle_huber (μ ν : S → ℝ) (hμ : IsDist μ) (hν : IsDist ν)
    (hac : ∀ s, ν s = 0 → μ s = 0) : tvDist μ ν ^ 2 ≤ 1 - exp (-klDiv μ ν) := by sorry

/-- False: Fannes' inequality has a binary entropy term as well. The laws `(1, 0)` and
`(9/10, 1/10)` differ in entropy by 0.33, and the bound is 0.14. -/
theorem entropy_lipschitz (μ ν : S → ℝ) (hμ : IsDist μ) (hν : IsDist ν) :
    |shannonEntropy μ - shannonEntropy ν| ≤ ‖μ - ν‖₁ * log (card S : ℝ) := by sorry

/-! ## Robust MDPs -/

/-- True: each row of `M` is a mixture of the scenarios, so the Bellman operator of `M` does not
lower the robust value `W`. Its iterates from `W` rise to the optimal value. -/
theorem robust_value_le [DecidableEq S] [DecidableEq A] [Nonempty A] {n : Nat} (M : MDP S A ℝ)
    (hM : M.IsValid) (K : Fin n → S → A → S → ℝ) (hK : ∀ i, MDP.IsKernel (K i))
    (w : S → A → Fin n → ℝ) (hw : ∀ s a, IsDist (w s a))
    (hmix : ∀ s a t, M.P s a t = ∑ i, w s a i * K i s a t) (W : S → ℝ)
    (hW : ∀ s, W s = ⨆ a, ⨅ i, (M.withKernel (K i)).backup W s a) (s : S) :
    W s ≤ M.Vopt s := by sorry

/-- False: without rectangularity the worst model need not be a vertex. States 0 and 1 pay 1, and
state 2 is absorbing and pays nothing. One model moves from 0 to 1 and stays there, and the other
stays at 0 but moves from 1 to 2. From state 0 only their mixture ever reaches 2. -/
theorem worst_model_at_vertex [DecidableEq S] (M : MDP S A ℝ) (hM : M.IsStandard)
    (P' : S → A → S → ℝ) (hP' : MDP.IsKernel P') (π : Matrix S A ℝ) (hπ : IsStochastic π) (c : ℝ)
    (h0 : 0 ≤ c) (h1 : c ≤ 1) (s : S) :
    min (M.V π s) ((M.withKernel P').V π s) ≤
      (M.withKernel fun x a y => c * M.P x a y + (1 - c) * P' x a y).V π s := by sorry

/-! ## Queues -/

/-- Erlang's probability that a call is lost, under the offered load `a`, by number of servers. -/
def erlangLoss (a : ℝ) : Nat → ℝ
  | 0 => 1
  | n + 1 => a * erlangLoss a n / ((n : ℝ) + 1 + a * erlangLoss a n)

/-- True: the loss probability is convex in the number of servers. When the servers are tried in
order, each one carries less load than the one before it. -/
theorem erlang_loss_convex (a : ℝ) (ha : 0 < a) (n : Nat) :
    2 * erlangLoss a (n + 1) ≤ erlangLoss a n + erlangLoss a (n + 2) := by sorry

/-- The stationary mean number of customers in the M/M/1 queue with the load `ρ` and room for `K`
customers. -/
def meanQueue (K : Nat) (ρ : ℝ) : ℝ := (∑ k < K + 1, (k : ℝ) * ρ ^ k) / ∑ k < K + 1, ρ ^ k

/-- False: the mean is convex in the load for an unlimited buffer, but a finite one saturates. With
room for two, the loads 1/2, 7/10 and 9/10 give 0.571, 0.767 and 0.930. -/
theorem mean_queue_convex (K : Nat) (hK : 2 ≤ K) (x y : ℝ) (hx : 0 < x) (hxy : x ≤ y) (hy : y < 1) :
    meanQueue K ((x + y) / 2) ≤ (meanQueue K x + meanQueue K y) / 2 := by sorry

end Round4
