import Formal

/-!
# Test conjectures, round 2

Forty statements about Markov chains and reinforcement learning, some true and some false. The
labels, in the docstrings and in `Round2.tsv`, are model-labelled: a language model wrote the
statements and judged them, and none is proved here.
-/

open Formal

namespace Round2

variable {ℝ : Type} [RealField ℝ] {S A : Type} [Fintype S] [Fintype A]

/-- The Kullback–Leibler divergence. -/
noncomputable def KL (p q : S → ℝ) : ℝ := p ⬝ᵥ fun s => log (p s / q s)

/-- The first time at which the chain is within `ε` of `ρ` from every start. -/
noncomputable def tmix (P : Matrix S S ℝ) (ρ : S → ℝ) (ε : ℝ) : ℝ :=
  sInf fun x : ℝ => ∃ k : Nat, x = (k : ℝ) ∧ mixDist P ρ k ≤ ε

/-- The lazy version of a chain. -/
def lazy (P : Matrix S S ℝ) : Matrix S S ℝ := fun s t => (P s t + if s = t then 1 else 0) / 2

/-- The Metropolis chain for the weights `w` and the proposal `Q`. -/
def metropolis (w : S → ℝ) (Q : Matrix S S ℝ) : Matrix S S ℝ := fun s t =>
  let move : S → ℝ := fun u => Q s u * min 1 (w u * Q u s / (w s * Q s u))
  move t + if s = t then 1 - ∑ u, move u else 0

/-- Q-learning along a sequence of transitions, from the zero table. -/
def qLearn (r : S → A → ℝ) (γ : ℝ) (α : Nat → ℝ) (x : Nat → S) (u : Nat → A) :
    Nat → S → A → ℝ
  | 0 => fun _ _ => 0
  | t + 1 => fun s a =>
    let Q := qLearn r γ α x u t
    if s = x t ∧ a = u t then (1 - α t) * Q s a + α t * (r s a + γ * ⨆ b, Q (x (t + 1)) b)
    else Q s a

/-- The mean number of balls in the first of Ehrenfest's urns, of `N` in all. -/
def urnMean (N : Nat) (x₀ : ℝ) : Nat → ℝ
  | 0 => x₀
  | t + 1 => urnMean N x₀ t + 1 - 2 * urnMean N x₀ t / N

/-- True: use `a √R ≤ (a ^ 2 + R) / 2` and rearrange. -/
theorem self_bounding_regret (R a b : ℝ) (hR : 0 ≤ R) (h : R ≤ a * √R + b) : R
      ≤ a ^ 2 + 2 * b := by sorry

/-- True: by the formula for return times the sum is a harmonic function of the start. The equations
force irreducibility, so it is constant. -/
theorem random_target (P : Matrix S S ℝ) (ρ : S → ℝ) (h : S → S → ℝ) (hP : IsStochastic P)
    (hρ : IsStationary P ρ)
    (hh : ∀ s z, h s z = if s = z then 0 else 1 + ∑ t, P s t * h t z) (x y : S) :
    ∑ z, ρ z * h x z = ∑ z, ρ z * h y z := by sorry

/-- True: each update is a convex combination of two numbers of size at most `1 / (1 - γ)`. -/
theorem q_learning_range (r : S → A → ℝ) (γ : ℝ) (α : Nat → ℝ) (x : Nat → S) (u : Nat → A)
    (hr : ∀ s a, |r s a| ≤ 1) (hγ : 0 ≤ γ) (hγ1 : γ < 1) (hα : ∀ t, 0 ≤ α t ∧ α t ≤ 1)
    (t : Nat) (s : S) (a : A) : |qLearn r γ α x u t s a| ≤ 1 / (1 - γ) := by sorry

/-- True: the potential telescopes, so the value of every policy drops by `Φ s`. -/
theorem potential_shaping [Nonempty A] (M : MDP S A ℝ) (Φ : S → ℝ) (hM : M.IsValid) (s : S) :
    (M.withReward fun t a => M.r t a + M.γ * (M.P t a ⬝ᵥ Φ) - Φ t).Vopt s = M.Vopt s - Φ s := by
    sorry

/-- True: write `μ - ν` as the distance times a difference of two laws, and use convexity. -/
theorem row_overlap_contraction (P : Matrix S S ℝ) (μ ν : S → ℝ) (k : Nat) (hP : IsStochastic P)
    (hμ : IsDist μ) (hν : IsDist ν) :
    tvDist (μ ᵥ* P ^ k) (ν ᵥ* P ^ k) ≤ spread P ^ k * tvDist μ ν := by sorry

/-- False: entropy is not Lipschitz at the boundary. For `(1, 0)` and `(9/10, 1/10)` the sides are
`0.325` and `0.139`. -/
theorem entropy_continuity (p q : S → ℝ) (hp : IsDist p) (hq : IsDist q) :
    |(∑ s, p s * log (p s)) - ∑ s, q s * log (q s)| ≤ 2 * tvDist p q * log (card S : ℝ) := by sorry

/-- False: idle time is not banked. The inputs `[-1, 1]` leave a workload of 1, although they sum to
0. -/
theorem workload_net_input (l : List Int) :
    l.foldl (fun q x => max 0 (q + x)) 0 ≤ max 0 l.sum := by sorry

/-- False: the chain with uniform rows on two states mixes in one step, and its lazy version needs 6
for `ε = 1/100`. -/
theorem lazy_mixing_time (P : Matrix S S ℝ) (ρ : S → ℝ) (ε : ℝ) (hP : IsStochastic P)
    (hprim : IsPrimitive P) (hρ : IsStationary P ρ) (hε : 0 < ε) (hε1 : ε ≤ 1 / 4) :
    tmix (lazy P) ρ ε ≤ 2 * tmix P ρ ε + 1 := by sorry

/-- False: a factor 2 is missing. For `twoState (1/4) (1/4)`, `f = (1, -1)` and `T = 4` the sides
are `8.25` and 8. -/
theorem path_sum_variance (a b : ℝ) (f : Fin 2 → ℝ) (T : Nat) (ha : 0 < a) (hb : 0 < b)
    (hab : a + b ≤ 1) (hf : twoStateLaw a b ⬝ᵥ f = 0) :
    pathExpect (twoStateLaw a b) (twoState a b) T (fun x => (∑ t < T, f (x t)) ^ 2)
      ≤ (T : ℝ) * distVar (twoStateLaw a b) f / (a + b) := by sorry

/-- False: with losses that alternate between `(1, 0)` and `(0, 1)` the leader can lose every round.
At `T = 18` the regret is 9, above `2 √18`. -/
theorem follow_the_leader (loss : Nat → Fin 2 → ℝ) (pick : Nat → Fin 2) (T : Nat)
    (hl : ∀ t a, 0 ≤ loss t a ∧ loss t a ≤ 1)
    (hpick : ∀ t < T, ∀ a, ∑ s < t, loss s (pick t) ≤ ∑ s < t, loss s a) (a : Fin 2) :
    ∑ t < T, (loss t (pick t) - loss t a) ≤ 2 * √(T : ℝ) := by sorry

/-- False: a factor 2 is missing. For `T = 1` and `x 0 = 1` the sides are 1 and `log 2`. -/
theorem scalar_potential (x : Nat → ℝ) (T : Nat) (hx : ∀ t, |x t| ≤ 1) :
    ∑ t < T, x t ^ 2 / (1 + ∑ s < t, x s ^ 2) ≤ log (1 + ∑ t < T, x t ^ 2) := by sorry

/-- True: the bias is the mean of the product of the two errors, and Cauchy–Schwarz bounds it. -/
theorem doubly_robust_bias (b π r w q : A → ℝ) (hb : IsDist b) (hπ : IsDist π)
    (hpos : ∀ a, 0 < b a) :
    |π ⬝ᵥ q + (∑ a, b a * w a * (r a - q a)) - π ⬝ᵥ r|
      ≤ √(∑ a, b a * (w a - π a / b a) ^ 2) * √(∑ a, b a * (r a - q a) ^ 2) := by sorry

/-- False: with a single ball the urn is periodic, and the mean stays at distance `1/2` from
`1/2`. -/
theorem urn_relaxation (N t : Nat) (x₀ : ℝ) (hN : 0 < N) (h0 : 0 ≤ x₀) (h1 : x₀ ≤ N) :
    |urnMean N x₀ t - (N : ℝ) / 2| ≤ (N : ℝ) / 2 * exp (-2 * (t : ℝ) / N) := by sorry

/-- True: the flow between distinct states is the smaller of the two proposed flows, so detailed
balance holds. -/
theorem metropolis_target (w : S → ℝ) (Q : Matrix S S ℝ) (hw : IsDist w) (hpos : ∀ s, 0 < w s)
    (hQ : IsStochastic Q) : w ᵥ* metropolis w Q = w := by sorry

/-- False: laziness is missing. `twoState (9/10) (9/10)` returns with probability `0.1` after one
step and `0.82` after two. -/
theorem return_probability_order (P : Matrix S S ℝ) (ρ : S → ℝ) (hP : IsStochastic P)
    (hρ : IsDist ρ) (hrev : ∀ s t, ρ s * P s t = ρ t * P t s) (hloop : ∀ s, 0 < P s s)
    (s : S) (hs : 0 < ρ s) (k : Nat) : (P ^ k) s s ≥ (P ^ (k + 1)) s s := by sorry

/-- False: the estimator is biased. With one sample its mean is `b ⬝ᵥ r`, which is `1/2` for uniform
`b` and `r = (1, 0)`, whereas `π = (3/4, 1/4)` has value `3/4`. -/
theorem self_normalised_mean (b π r : A → ℝ) (N : Nat) (hN : 0 < N) (hb : IsDist b)
    (hπ : IsDist π) (hpos : ∀ a, 0 < b a ∧ 0 < π a) :
    ∑ x : Fin N → A, iidDist b N x *
      ((∑ i, π (x i) / b (x i) * r (x i)) / ∑ i, π (x i) / b (x i)) = π ⬝ᵥ r := by sorry

/-- False: the bound holds in the norm weighted by `ρ`. With `γ = 0`, `φ = 1`, `ρ = (9/10, 1/10)`
and `r = (0, 1)`, the error is `9/10` at `θ = 1/10` and `1/2` at `w = 1/2`. -/
theorem td_limit_quality (P : Matrix S S ℝ) (ρ r φ : S → ℝ) (γ θ w : ℝ) (hP : IsDiscounted P γ)
    (hρ : IsStationary P ρ) (hpos : ∀ s, 0 < ρ s)
    (hθ : ∑ s, ρ s * φ s * (r s + γ * θ * (P *ᵥ φ) s - θ * φ s) = 0) :
    ‖θ • φ - resolvent P γ *ᵥ r‖ ≤ ‖w • φ - resolvent P γ *ᵥ r‖ / (1 - γ) := by sorry

/-- False: truncating the queue raises every remaining probability. For `K = 1` and load `1/2` the
sides are `1/3` and `1/4`. -/
theorem blocking_probability (load : ℝ) (K : Nat) (h0 : 0 < load) (h1 : load < 1) (hK : 1 ≤ K) :
    load ^ K / (∑ i < K + 1, load ^ i) ≤ (1 - load) * load ^ K := by sorry

/-- True: each entry of the difference lies between `γ` times the least and the largest entry of `f
- g`. -/
theorem bellman_span [Nonempty A] (M : MDP S A ℝ) (f g : S → ℝ) (hM : M.IsValid) :
    span (M.bellman f - M.bellman g) ≤ M.γ * span (f - g) := by sorry

/-- True: under a stationary law, Cauchy–Schwarz bounds the cross term by `γ` times the squared
norm. -/
theorem td_drift_form {d : Nat} (M : TD.Process S d ℝ) (hM : M.IsValid) (x : Fin d → ℝ) :
    x ⬝ᵥ (M.drift *ᵥ x) ≥ (1 - M.γ) * M.valueNormSq x := by sorry

/-- False: up to `2 τ - 1` samples are left over. For `T = 7` and `τ = 2` one pair of blocks covers
4 samples and leaves 3. -/
theorem blocking_remainder (T τ : Nat) (hτ : 0 < τ) (hT : 2 * τ ≤ T) :
    T - 2 * τ * (T / (2 * τ)) ≤ τ := by sorry

/-- False: the logarithm needs `1 / (1 - γ)` too. With `γ = 9/10`, `ε = 1/2` and `H = 7` the tail is
about `4.78`. -/
theorem effective_horizon (γ ε : ℝ) (H : Nat) (hγ : 0 < γ) (hγ1 : γ < 1) (hε : 0 < ε) (hε1 : ε < 1)
    (hH : (H : ℝ) ≥ log (1 / ε) / (1 - γ)) : ∑' t : Nat, γ ^ (H + t) ≤ ε := by sorry

/-- False: the model depends on the stage. With `H = 2`, let stage 0 pay nothing and leave the only
state that pays 1 at stage 1. -/
theorem value_to_go_order [Nonempty A] {H : Nat} (M : Episodic S A H ℝ) (hM : M.IsStandard)
    (j : Nat) (hj : j < H) (s : S) : M.Vopt (j + 1) s ≤ M.Vopt j s := by sorry

/-- False: with the factor `1/2` this needs nonnegative losses. At `η = 1`, `loss = -1` the sides
are `e` and `5/2`. -/
theorem weight_update_quadratic (η loss : ℝ) (hη : 0 < η) (h : -1 ≤ η * loss) :
    exp (-(η * loss)) ≤ 1 - η * loss + η ^ 2 * loss ^ 2 / 2 := by sorry

/-- False: the distance can grow linearly. For `coin 0`, `coin (1/10)` and `N = 2` the sides are
`0.19` and `0.141`. -/
theorem product_distance (μ ν : S → ℝ) (N : Nat) (hμ : IsDist μ) (hν : IsDist ν) :
    tvDist (iidDist μ N) (iidDist ν N) ≤ √(N : ℝ) * tvDist μ ν := by sorry

/-- False: the worst case is cubic. On a clique of 5 vertices with a tail of 3, the end of the tail
takes 73 steps to reach, above 64. -/
theorem graph_walk_hitting {n : Nat} (adj : Fin n → Fin n → Bool) (h : Fin n → ℝ) (z : Fin n)
    (hsym : ∀ i j, adj i j = adj j i) (hirr : ∀ i, adj i i = false)
    (hdeg : ∀ i, ∃ j, adj i j = true) (hz : h z = 0)
    (hstep : ∀ i, i ≠ z →
      h i = 1 + (∑ j, if adj i j then h j else 0) / (∑ j, if adj i j then (1 : ℝ) else 0))
    (i : Fin n) : h i ≤ (n : ℝ) ^ 2 := by sorry

/-- False: the whole span is needed. If a state of reward 1 moves to an absorbing one of reward 0,
then `g = 0`, `h = (1, 0)` and the left side is `1 - γ`. -/
theorem vanishing_discount (P : Matrix S S ℝ) (r h v : S → ℝ) (g γ : ℝ) (hP : IsDiscounted P γ)
    (hh : ∀ s, g + h s = r s + P s ⬝ᵥ h) (hv : ∀ s, v s = r s + γ * (P s ⬝ᵥ v)) (s : S) :
    |(1 - γ) * v s - g| ≤ (1 - γ) * span h / 2 := by sorry

/-- False: the third moment matters. For a Bernoulli variable of mean `1/10` and `η = 1` the sides
are `0.159` and `0.145`. -/
theorem cumulant_variance (μ f : S → ℝ) (η : ℝ) (hμ : IsDist μ) (hf : ∀ s, 0 ≤ f s ∧ f s ≤ 1)
    (hη : 0 ≤ η) (hη1 : η ≤ 1) :
    logMeanExp μ (fun s => η * f s) ≤ η * (μ ⬝ᵥ f) + η ^ 2 * distVar μ f / 2 := by sorry

/-- True: by backward induction, since the bonus covers the error of the model on the true optimal
value. -/
theorem bonus_optimism [Nonempty A] {H : Nat} (M M' : Episodic S A H ℝ) (hM : M.IsStandard)
    (hM' : ∀ j, MDP.IsKernel (M'.P j))
    (hb : ∀ j < H, ∀ s a,
      M'.r j s a ≥ M.r j s a + |(M.P j s a - M'.P j s a) ⬝ᵥ M.Vopt (j + 1)|) (s : S) :
    M'.Vopt 0 s ≥ M.Vopt 0 s := by sorry

/-- False: a logarithm is lost at this step size. `n * e n` is the harmonic number, which passes 5
at `n = 83`. -/
theorem harmonic_step_rate (e : Nat → ℝ) (h0 : e 0 = 1)
    (hrec : ∀ n : Nat, e (n + 1) = (1 - 1 / ((n : ℝ) + 1)) * e n + 1 / ((n : ℝ) + 1) ^ 2)
    (n : Nat) (hn : 1 ≤ n) : e n ≤ 5 / (n : ℝ) := by sorry

/-- False: this bounds the error of `M.bellman f`, not of `f`. One state of reward 1 with `γ = 1/2`
and `f = 0` gives 2 against 1. -/
theorem stopping_rule [Nonempty A] (M : MDP S A ℝ) (f : S → ℝ) (hM : M.IsStandard) :
    ‖M.Vopt - f‖ ≤ M.γ / (1 - M.γ) * ‖M.bellman f - f‖ := by sorry

/-- True: expand the mean of `(max f - f) (f - min f)`, which is nonnegative. -/
theorem variance_by_range (μ f : S → ℝ) (hμ : IsDist μ) :
    distVar μ f ≤ ((⨆ s, f s) - μ ⬝ᵥ f) * (μ ⬝ᵥ f - ⨅ s, f s) := by sorry

/-- False: for `(9/10, 1/10)`, `(1/2, 1/2)` and `(1/10, 9/10)` the sides are `1.758` and `0.879`. -/
theorem kl_via_midpoint (p q r : S → ℝ) (hp : IsDist p) (hq : IsDist q) (hr : IsDist r)
    (hpos : ∀ s, 0 < p s ∧ 0 < q s ∧ 0 < r s) : KL p r ≤ KL p q + KL q r := by sorry

/-- False: the loss is quadratic in the horizon. With absorbing states of rewards 1 and 0, `γ =
9/10` and `δ = 1/10`, the robust value is `5.26` and the bound is 9. -/
theorem contamination_price [Nonempty A] (M : MDP S A ℝ) (W : S → ℝ) (δ : ℝ) (hM : M.IsStandard)
    (hδ : 0 ≤ δ) (hδ1 : δ ≤ 1)
    (hW : ∀ s, W s = ⨆ a, M.r s a + M.γ * ((1 - δ) * (M.P s a ⬝ᵥ W) + δ * ⨅ t, W t)) (s : S) :
    W s ≥ M.Vopt s - δ / (1 - M.γ) := by sorry

/-- True: apply Cauchy–Schwarz to `|√p - √q| (√p + √q)`. -/
theorem affinity_distance (p q : S → ℝ) (hp : IsDist p) (hq : IsDist q) :
    tvDist p q ^ 2 + (∑ s, √(p s * q s)) ^ 2 ≤ 1 := by sorry

/-- False: let a single reward be paid when the second action repeats the first. Both constant
policies earn `γ`, and their mixture earns `γ / 2`. -/
theorem mixed_policy_value (M : MDP S A ℝ) (π π' : Matrix S A ℝ) (hM : M.IsStandard)
    (hπ : IsStochastic π) (hπ' : IsStochastic π') (s : S) :
    M.V (fun t a => (π t a + π' t a) / 2) s ≥ min (M.V π s) (M.V π' s) := by sorry

/-- True: the errors add up to at least `∑ min p q`, and the Bretagnolle–Huber inequality bounds
that sum. -/
theorem testing_errors (p q : S → ℝ) (test : S → Bool) (hp : IsDist p) (hq : IsDist q)
    (hac : ∀ s, q s = 0 → p s = 0) :
    eventProb p (fun s => test s = true) + eventProb q (fun s => test s = false)
      ≥ exp (-KL p q) / 2 := by sorry

/-- True: an arm pulled `n` times contributes at most `2 √n`, and Cauchy–Schwarz adds the arms
up. -/
theorem visit_count_bonus (arm : Nat → A) (T : Nat) :
    ∑ t < T, 1 / √(∑ s < t + 1, if arm s = arm t then (1 : ℝ) else 0)
      ≤ 2 * √((card A : ℝ) * T) := by sorry

/-- False: the number of states is missing. One sample from the uniform law on three states has
error `4/3`. -/
theorem empirical_law_error (μ : S → ℝ) (N : Nat) (hμ : IsDist μ) (hN : 0 < N) :
    ∑ x : Fin N → S, iidDist μ N x * ‖empiricalDist x - μ‖₁ ≤ 1 / √(N : ℝ) := by sorry

/-- False: the mean is not the best baseline. With `π = (1/10, 9/10)`, `score = (9/10, -1/10)` and
`r = (0, 1)` it multiplies the variance by 64. -/
theorem mean_baseline_variance (π score r : A → ℝ) (hπ : IsDist π) (hscore : π ⬝ᵥ score = 0)
    (hr : ∀ a, 0 ≤ r a) :
    distVar π (fun a => score a * (r a - π ⬝ᵥ r)) ≤ distVar π (fun a => score a * r a) := by sorry

end Round2
