import Formal

/-!
# Test conjectures, round 1

Forty statements about Markov chains and reinforcement learning, some true and some false. The
labels, in the docstrings and in `Round1.tsv`, are model-labelled: a language model wrote the
statements and judged them, and none is proved here.
-/

open Formal

namespace Round1

variable {ℝ : Type} [RealField ℝ] {S A : Type} [Fintype S] [Fintype A]

/-- The relative entropy of `μ` from `ν`. -/
noncomputable def kl (μ ν : S → ℝ) : ℝ := ∑ s, μ s * log (μ s / ν s)

/-- The Shannon entropy, in nats. -/
noncomputable def entropy (μ : S → ℝ) : ℝ := -∑ s, μ s * log (μ s)

/-- Detailed balance. -/
def Reversible (P : Matrix S S ℝ) (ρ : S → ℝ) : Prop := ∀ s t, ρ s * P s t = ρ t * P t s

/-- The Dirichlet form of a chain. -/
def dirichlet (P : Matrix S S ℝ) (ρ f : S → ℝ) : ℝ :=
  (∑ s, ∑ t, ρ s * P s t * (f s - f t) ^ 2) / 2

/-- Value iteration, started at zero. -/
def valueIter (M : MDP S A ℝ) : Nat → S → ℝ
  | 0 => fun _ => 0
  | k + 1 => M.bellman (valueIter M k)

/-- The discounted return of a list of rewards. -/
def discounted (γ : ℝ) : List ℝ → ℝ
  | [] => 0
  | r :: l => r + γ * discounted γ l

/-- False: a factor 2 is missing. With `γ = 1/2`, let state 0 stay for reward 0 or move for reward 1
to an absorbing state of reward 1; staying is greedy for `f = (3, 1)`, with `ε = 1` and loss 2. -/
theorem greedy_loss [Nonempty A] (M : MDP S A ℝ) (π : Matrix S A ℝ) (f : S → ℝ) (ε : ℝ)
    (hM : M.IsStandard) (hf : ‖f - M.Vopt‖ ≤ ε) (hπ : MDP.IsGreedy (M.backup f) π) :
    M.suboptimality π ≤ M.γ * ε / (1 - M.γ) := by sorry

/-- False: the gap can be two widths, so the constant is 8. Take `L = 1`, `n = 2`, `μ = 0`, `est =
1` and `best = 2`. -/
theorem ucb_pull_count (μ est best L : ℝ) (n : Nat) (hn : 0 < n) (hL : 0 < L) (hgap : μ < best)
    (hconf : |est - μ| ≤ √(2 * L / n)) (hpick : best ≤ est + √(2 * L / n)) :
    (n : ℝ) ≤ 4 * L / (best - μ) ^ 2 := by sorry

/-- False: coverage is missing. With `b = (1, 0)`, `π = (0, 1)` and `r = 1` the sides are 0 and
1. -/
theorem importance_sampling_mean (b π r : A → ℝ) (hb : IsDist b) (hπ : IsDist π) :
    ∑ a, b a * (π a / b a * r a) = π ⬝ᵥ r := by sorry

/-- False: the error is quadratic in `H`. If a state of reward 1 leaks to one of reward 0 with
probability `ε = 1/10` in one model only, the values at `H = 10` differ by about `3.49`. -/
theorem episodic_simulation {H : Nat} (M M' : Episodic S A H ℝ) (π : Nat → Matrix S A ℝ) (ε : ℝ)
    (hM : M.IsStandard) (hM' : M'.IsStandard) (hπ : ∀ j, IsStochastic (π j)) (hr : M.r = M'.r)
    (hP : ∀ j s a, tvDist (M.P j s a) (M'.P j s a) ≤ ε) (s : S) :
    |M.V π 0 s - M'.V π 0 s| ≤ (H : ℝ) * ε := by sorry

/-- True: the diagonal of a coupling has mass at most `∑ min μ ν`, which is one minus the
distance. -/
theorem coupling_disagreement {n : Nat} (μ ν : Fin n → ℝ) (c : Fin n → Fin n → ℝ)
    (hμ : IsDist μ) (hc : ∀ x y, 0 ≤ c x y) (h₁ : ∀ x, ∑ y, c x y = μ x)
    (h₂ : ∀ y, ∑ x, c x y = ν y) :
    (∑ x, ∑ y, if x = y then 0 else c x y) ≥ tvDist μ ν := by sorry

/-- False: the gap can be twice the conductance. `twoState (1/2) (1/2)` has gap 1, and one state has
mass `1/2` and outflow `1/4`. -/
theorem gap_bottleneck (P : Matrix S S ℝ) (ρ : S → ℝ) (g : ℝ) (B : S → Bool)
    (hP : IsStochastic P) (hρ : IsDist ρ) (hrev : Reversible P ρ)
    (hgap : ∀ f, g * distVar ρ f ≤ dirichlet P ρ f)
    (hB : eventProb ρ (fun s => B s = true) ≤ 1 / 2) :
    g * eventProb ρ (fun s => B s = true)
      ≤ ∑ s, ∑ t, if B s && !B t then ρ s * P s t else 0 := by sorry

/-- True: by Jensen's inequality and the Bellman equation for the variance of the return, which is
at most `1 / (1 - γ) ^ 2`. -/
theorem total_deviation (M : MDP S A ℝ) (π : Matrix S A ℝ) (hM : M.IsStandard)
    (hπ : IsStochastic π) :
    M.γ * ‖M.G π *ᵥ stepDev (M.chain π) (M.V π)‖ ≤ √(2 / (1 - M.γ) ^ 3) := by sorry

/-- False: the linear term has Euler's constant, which exceeds `1/2`. At `n = 7` the sides are
`18.15` and `18.12`. -/
theorem coupon_time (n : Nat) (c : Nat → ℝ) (hn : 1 ≤ n) (hend : c n = 0)
    (hstep : ∀ k < n, c k = 1 + (k : ℝ) / n * c k + (1 - (k : ℝ) / n) * c (k + 1)) :
    c 0 ≤ (n : ℝ) * log (n : ℝ) + (n : ℝ) / 2 + 1 := by sorry

/-- False: on a path of three states that holds at its ends with probability `1/2`, an end reaches
the middle in 2 steps on average and the middle reaches that end in 4. -/
theorem hitting_symmetric_kernel (P : Matrix S S ℝ) (h : S → S → ℝ) (hP : IsStochastic P)
    (hsym : ∀ s t, P s t = P t s) (h0 : ∀ z, h z z = 0)
    (hstep : ∀ s z, s ≠ z → h s z = 1 + ∑ t, P s t * h t z) (x y : S) :
    h x y = h y x := by sorry

/-- False: rewards may be negative. With one state of reward `-1` the first iterate is below
zero. -/
theorem value_iteration_order [Nonempty A] (M : MDP S A ℝ) (hM : M.IsValid) (k : Nat) (s : S) :
    valueIter M k s ≤ valueIter M (k + 1) s := by sorry

/-- False: negative eigenvalues are ignored. The chain that swaps two states allows `g = 1` and
preserves the variance. -/
theorem gap_variance_decay (P : Matrix S S ℝ) (ρ : S → ℝ) (g : ℝ) (hP : IsStochastic P)
    (hρ : IsDist ρ) (hrev : Reversible P ρ) (hg : 0 < g) (hg1 : g ≤ 1)
    (hgap : ∀ f, g * distVar ρ f ≤ dirichlet P ρ f) (f : S → ℝ) :
    distVar ρ (P *ᵥ f) ≤ (1 - g) ^ 2 * distVar ρ f := by sorry

/-- True: by induction on the first list. -/
theorem return_of_append (γ : ℝ) (l m : List ℝ) :
    discounted γ (l ++ m) = discounted γ l + γ ^ l.length * discounted γ m := by sorry

/-- False: two epochs of lengths 1 and 2 fit in `T = 3`, and `Nat.log2 3 = 1`. -/
theorem doubling_epochs (K T : Nat) (hT : 2 ≤ T)
    (hfit : ((List.range K).map fun k => 2 ^ k).sum ≤ T) : K ≤ Nat.log2 T := by sorry

/-- False: two transpositions of three states are reversible for the uniform law, but their product
is a rotation. -/
theorem systematic_scan_balance (P Q : Matrix S S ℝ) (ρ : S → ℝ) (hP : IsStochastic P)
    (hQ : IsStochastic Q) (hρ : IsDist ρ) (h₁ : Reversible P ρ) (h₂ : Reversible Q ρ) :
    Reversible (P * Q) ρ := by sorry

/-- False: the constant should be 2. At `T = 7` the sides are `4.018` and `3.969`. -/
theorem bonus_sum (T : Nat) : ∑ t < T, 1 / √((t : ℝ) + 1) ≤ 3 / 2 * √(T : ℝ) := by sorry

/-- True: moving mass `δ` lowers the mean by at most `δ` times the span, and the ball contains
`μ`. -/
theorem robust_tv_ball (μ v : S → ℝ) (δ : ℝ) (hμ : IsDist μ) (hδ : 0 ≤ δ) :
    sInf (fun x : ℝ => ∃ ν : S → ℝ, IsDist ν ∧ tvDist ν μ ≤ δ ∧ x = ν ⬝ᵥ v)
      ≥ μ ⬝ᵥ v - δ * span v := by sorry

/-- False: two tails need a factor 2. One fair toss deviates by `1/2` surely, and the bound is `exp
(-1/2)`. -/
theorem coin_deviation (p ε : ℝ) (N : Nat) (hp : 0 ≤ p) (hp1 : p ≤ 1) (hε : 0 < ε) (hN : 0 < N) :
    eventProb (iidDist (coin p) N) (fun x => ε ≤ |empiricalDist x 0 - p|)
      ≤ exp (-2 * (N : ℝ) * ε ^ 2) := by sorry

/-- True: telescope the value of `π'` along the paths of `π`. -/
theorem performance_difference (M : MDP S A ℝ) (π π' : Matrix S A ℝ) (μ : S → ℝ)
    (hM : M.IsValid) (hπ : IsStochastic π) (hπ' : IsStochastic π') (hμ : IsDist μ) :
    M.J π μ - M.J π' μ
      = (∑ s, ∑ a, M.occupancy π μ (s, a) * (M.Q π' s a - M.V π' s)) / (1 - M.γ) := by sorry

/-- False: holding doubles the duration. For `N = 2` the equations give `h 1 = 2`. -/
theorem lazy_ruin_duration (h : Nat → ℝ) (N : Nat) (h0 : h 0 = 0) (hN : h N = 0)
    (hstep : ∀ i, 0 < i → i < N → h i = 1 + h i / 2 + (h (i - 1) + h (i + 1)) / 4)
    (k : Nat) (hk : k ≤ N) : h k ≤ (N : ℝ) ^ 2 / 4 := by sorry

/-- False: the matrix must be doubly stochastic. If both rows are `(9/10, 1/10)`, the uniform law
loses entropy. -/
theorem entropy_step (P : Matrix S S ℝ) (μ : S → ℝ) (hP : IsStochastic P)
    (hprim : IsPrimitive P) (hμ : IsDist μ) : entropy (μ ᵥ* P) ≥ entropy μ := by sorry

/-- False: the number of blocks must be rounded down. The chain `0 → 1 → 2 → 2` has `m = 2`, `ε =
1`, and is at distance 1 after one step. -/
theorem doeblin_blocks (P : Matrix S S ℝ) (ρ ν : S → ℝ) (ε : ℝ) (m k : Nat)
    (hP : IsStochastic P) (hρ : IsStationary P ρ) (hν : IsDist ν) (hm : 0 < m) (hε : 0 < ε)
    (hmin : ∀ s t, ε * ν t ≤ (P ^ m) s t) :
    mixDist P ρ k ≤ (1 - ε) ^ ((k + m - 1) / m) := by sorry

/-- True: the difference is the relative entropy of `ν` from the tilt of `μ` by `f`. -/
theorem change_of_measure (μ ν f : S → ℝ) (hμ : IsDist μ) (hν : IsDist ν) (hpos : ∀ s, 0 < μ s) :
    ν ⬝ᵥ f - kl ν μ ≤ logMeanExp μ f := by sorry

/-- True: the law is a geometric one conditioned on being at most `K`, which lowers its mean. -/
theorem finite_queue_length (p : Nat → ℝ) (a b : ℝ) (K : Nat) (ha : 0 < a) (hab : a < b)
    (hbal : ∀ i < K, a * p i = b * p (i + 1)) (hsum : ∑ i < K + 1, p i = 1) :
    ∑ i < K + 1, (i : ℝ) * p i ≤ a / (b - a) := by sorry

/-- True: group the pulls by arm; each pull of `a` costs `best - μ a`. -/
theorem regret_by_counts {k : Nat} (μ : Fin k → ℝ) (best : ℝ) (pulls : List (Fin k)) :
    (pulls.length : ℝ) * best - (pulls.map μ).sum
      = ∑ a, (pulls.count a : ℝ) * (best - μ a) := by sorry

/-- False: the denominator should be `(1 - γ) (1 - γ')`. One state of reward 1 with discounts `1/2`
and `3/4` gives 2 against 1. -/
theorem discount_sensitivity [Nonempty A] (M : MDP S A ℝ) (γ' : ℝ) (hM : M.IsStandard)
    (hle : M.γ ≤ γ') (hlt : γ' < 1) :
    ‖(MDP.mk M.P M.r γ').Vopt - M.Vopt‖ ≤ (γ' - M.γ) / (1 - M.γ) ^ 2 := by sorry

/-- False: a factor 2 is missing. Let `P` have uniform rows on two states, `C = 1/2`, `lam = 1/10`,
and `P'` rows `(3/5, 2/5)`; the sides are `1/10` and `1/18`. -/
theorem stationary_perturbation (P P' : Matrix S S ℝ) (ρ ρ' : S → ℝ) (C lam ε : ℝ)
    (hP : IsStochastic P) (hP' : IsStochastic P') (hρ : IsStationary P ρ)
    (hρ' : IsStationary P' ρ') (hmix : Mixes P ρ C lam) (hε : ∀ s, tvDist (P s) (P' s) ≤ ε) :
    tvDist ρ ρ' ≤ C * ε / (1 - lam) := by sorry

/-- False: a factor 2 is missing. For `twoState (1/4) (1/4)` and `m = n = 1` the sides are `1/8` and
`1/16`. -/
theorem mixDist_add (P : Matrix S S ℝ) (ρ : S → ℝ) (hP : IsStochastic P)
    (hρ : IsStationary P ρ) (m n : Nat) :
    mixDist P ρ (m + n) ≤ mixDist P ρ m * mixDist P ρ n := by sorry

/-- False: the sampling law must be stationary. With both states moving to the second, `φ = (1, 2)`,
`d = (9/10, 1/10)` and `γ = 9/10`, the sum is `-0.68`. -/
theorem td_drift_sampling_law (P : Matrix S S ℝ) (d φ : S → ℝ) (γ : ℝ) (hP : IsDiscounted P γ)
    (hd : IsDist d) (hpos : ∀ s, 0 < d s) :
    0 ≤ ∑ s, d s * φ s * (φ s - γ * (P *ᵥ φ) s) := by sorry

/-- False: a slip only delays the agent. For `N = 1` and `γ = p = 1/2` the value is `1/3`, above
`1/4`. -/
theorem slippery_corridor (v : Nat → ℝ) (γ p : ℝ) (N : Nat) (hγ : 0 < γ) (hγ1 : γ < 1)
    (hp : 0 < p) (hp1 : p ≤ 1) (hgoal : v N = 1)
    (hstep : ∀ i < N, v i = γ * (p * v (i + 1) + (1 - p) * v i)) : v 0 ≤ (γ * p) ^ N := by sorry

/-- False: the threshold should be `2 a log a`. With `a = 10` and `n = 24`, `a log n` is about
`31.8`. -/
theorem sample_size_inversion (a : ℝ) (n : Nat) (ha : 3 ≤ a) (hn : (n : ℝ) ≥ a * log a) :
    (n : ℝ) ≥ a * log (n : ℝ) := by sorry

/-- False: the 2 belongs under the root. For `μ = (1, 0)` and uniform `ν` the sides are `0.5` and
`0.416`. -/
theorem tv_sqrt_kl (μ ν : S → ℝ) (hμ : IsDist μ) (hν : IsDist ν) (hpos : ∀ s, 0 < ν s) :
    tvDist μ ν ≤ √(kl μ ν) / 2 := by sorry

/-- False: the floor is `α σ`. With `α = 1/2`, `σ = 1`, `e 0 = 0` and equality throughout, `e 2 =
3/8` exceeds `1/4`. -/
theorem constant_step_floor (e : Nat → ℝ) (α σ : ℝ) (hα : 0 < α) (hα1 : α < 1) (hσ : 0 ≤ σ)
    (he : ∀ n, 0 ≤ e n) (hrec : ∀ n, e (n + 1) ≤ (1 - α) * e n + α ^ 2 * σ) (n : Nat) :
    e n ≤ (1 - α) ^ n * e 0 + α ^ 2 * σ := by sorry

/-- True: this is Jensen's inequality for the logarithm of `μ / ν` under `μ`. -/
theorem kl_chi_square (μ ν : S → ℝ) (hμ : IsDist μ) (hν : IsDist ν) (hpos : ∀ s, 0 < ν s) :
    kl μ ν ≤ log (1 + ∑ s, (μ s - ν s) ^ 2 / ν s) := by sorry

/-- True: at a state where `v - h` is least, the residual of `v` is at least `g`. -/
theorem gain_residual [Nonempty S] [Nonempty A] (P : S → A → S → ℝ) (r : S → A → ℝ) (g : ℝ)
    (h v : S → ℝ) (hP : MDP.IsKernel P) (hopt : ∀ s, g + h s = ⨆ a, r s a + P s a ⬝ᵥ h) :
    ∃ s a, g ≤ r s a + P s a ⬝ᵥ v - v s := by sorry

/-- False: the constant should be `η`. For uniform `μ`, `η = 1`, `q = (1, -1)` and `q' = 0` the left
side is `tanh 1`, about `0.76`. -/
theorem softmax_lipschitz (μ q q' : A → ℝ) (η : ℝ) (hμ : IsDist μ) (hη : 0 < η) :
    ‖gibbs μ η q - gibbs μ η q'‖₁ ≤ η / 2 * ‖q - q'‖ := by sorry

/-- False: take `γ = 9/10`, an absorbing state of reward 0, and a state whose actions have (reward,
chance to stay) `(0, 0)`, `(1, 0)`, `(7/10, 1/2)`, `(1/5, 1)`. Policy iteration visits all four in
order. -/
theorem policy_iteration_steps [Nonempty A] (M : MDP S A ℝ) (π : Nat → S → A)
    (hM : M.IsStandard)
    (hπ : ∀ k s a, M.Q (MDP.deterministic (π k)) s a
      ≤ M.Q (MDP.deterministic (π k)) s (π (k + 1) s)) :
    M.V (MDP.deterministic (π (card S))) = M.Vopt := by sorry

/-- True: the first step has weight 1, and the bound passes from `t` to `t + 1` because the step
size is at least `1 / (t + 1)`. -/
theorem rescaled_rate_bonus (x : Nat → ℝ) (H : Nat) (hH : 1 ≤ H)
    (hrec : ∀ t : Nat, x (t + 1) = (1 - ((H : ℝ) + 1) / ((H : ℝ) + t + 1)) * x t
      + ((H : ℝ) + 1) / ((H : ℝ) + t + 1) / √((t : ℝ) + 1)) (t : Nat) (ht : 1 ≤ t) :
    x t ≤ 2 / √(t : ℝ) := by sorry

/-- True: this is Cantelli's inequality, from Markov's inequality for a shifted square. -/
theorem one_sided_variance_tail (μ f : S → ℝ) (t : ℝ) (hμ : IsDist μ) (ht : 0 < t) :
    eventProb μ (fun s => f s ≥ μ ⬝ᵥ f + t) ≤ distVar μ f / (distVar μ f + t ^ 2) := by sorry

/-- True: tilting towards `Q` raises its mean in every state, so the policy improves. -/
theorem natural_gradient_step (M : MDP S A ℝ) (π : Matrix S A ℝ) (η : ℝ) (hM : M.IsValid)
    (hπ : IsStochastic π) (hη : 0 ≤ η) (s : S) : M.V (M.mirrorStep η π) s ≥ M.V π s := by sorry

/-- True: average the equations for `h` under `ρ` and cancel `ρ ⬝ᵥ h`. -/
theorem return_time_mean (P : Matrix S S ℝ) (ρ h : S → ℝ) (z : S) (hP : IsStochastic P)
    (hρ : IsStationary P ρ) (h0 : h z = 0) (hstep : ∀ s, s ≠ z → h s = 1 + P s ⬝ᵥ h) :
    1 + P z ⬝ᵥ h = 1 / ρ z := by sorry

end Round1
