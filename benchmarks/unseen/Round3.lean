import Formal

/-!
# Test conjectures, round 3

Forty statements about Markov chains and reinforcement learning, some true and some false. The
labels, in the docstrings and in `Round3.tsv`, are model-labelled: a language model wrote the
statements and judged them, and none is proved here.
-/

open Formal

namespace Round3

variable {ℝ : Type} [RealField ℝ] {S A : Type} [Fintype S] [Fintype A]

/-- Relative entropy, with the convention that states outside the support of `μ` add nothing. -/
noncomputable def relEnt (μ ν : S → ℝ) : ℝ :=
  ∑ s, if μ s = 0 then 0 else μ s * (log (μ s) - log (ν s))

/-- The chain `P` is in detailed balance with the law `ρ`. -/
structure InBalance (P : Matrix S S ℝ) (ρ : S → ℝ) : Prop where
  /-- `P` is a chain. -/
  stochastic : IsStochastic P
  /-- `ρ` is a law. -/
  dist : IsDist ρ
  /-- The flows in the two directions agree. -/
  flow : ∀ s t, ρ s * P s t = ρ t * P t s

/-- `h s` is the mean time to reach `z` from `s`. -/
def IsHittingTime (P : Matrix S S ℝ) (z : S) (h : S → ℝ) : Prop :=
  h z = 0 ∧ ∀ s, s ≠ z → h s = 1 + (P *ᵥ h) s

/-- The probability of avoiding `z` at the times `0, …, k`. -/
def avoid (P : Matrix S S ℝ) (z : S) : Nat → S → ℝ
  | 0, s => if s = z then 0 else 1
  | k + 1, s => if s = z then 0 else ∑ t, P s t * avoid P z k t

/-- Erlang's loss probability at load `a`, by the number of servers. -/
def erlangB (a : ℝ) : Nat → ℝ
  | 0 => 1
  | n + 1 => a * erlangB a n / ((n : ℝ) + 1 + a * erlangB a n)

/-- The exponential weights after `t` rounds. -/
noncomputable def hedge (η : ℝ) (loss : Nat → A → ℝ) (t : Nat) (a : A) : ℝ :=
  exp (-η * ∑ s < t, loss s a) / ∑ b, exp (-η * ∑ s < t, loss s b)

/-- The length of a queue that starts at `q` and receives the given net inputs. -/
def queueAfter (q : Int) : List Int → Int
  | [] => q
  | x :: l => queueAfter (max (q + x) 0) l

/-- False: without symmetry the step must be of order `m / L ^ 2`. The rows `(1/10, 1)`, `(-1,
1/10)` with `L = 2` and `α = 1/2` multiply squared lengths by `1.1525`. -/
theorem linear_step_stability {d : Nat} (B : Matrix (Fin d) (Fin d) ℝ) (m L α : ℝ) (hm : 0 < m)
    (hlow : ∀ x, x ⬝ᵥ (B *ᵥ x) ≥ m * (x ⬝ᵥ x)) (hup : ∀ x, ‖B *ᵥ x‖₂ ≤ L * ‖x‖₂)
    (hα : 0 < α) (hαL : α * L ≤ 1) (x : Fin d → ℝ) : ‖x - α • (B *ᵥ x)‖₂ ≤ ‖x‖₂ := by sorry

/-- False: errors compound. If the wrong action ends a stream of unit rewards, then `γ = 9/10` and
`ε = 1/10` lose more than `4.7`, against a bound of 2. -/
theorem imitation_error (M : MDP S A ℝ) (π π' : Matrix S A ℝ) (μ : S → ℝ) (ε : ℝ)
    (hM : M.IsStandard) (hπ : IsStochastic π) (hπ' : IsStochastic π') (hμ : IsDist μ)
    (hε : ∀ s, tvDist (π s) (π' s) ≤ ε) : M.J π' μ ≥ M.J π μ - 2 * ε / (1 - M.γ) := by sorry

/-- True: track the logarithm of the total weight and apply Hoeffding's lemma in each round. -/
theorem hedge_regret (loss : Nat → A → ℝ) (η : ℝ) (T : Nat) (hη : 0 < η)
    (hl : ∀ t a, 0 ≤ loss t a ∧ loss t a ≤ 1) (a : A) :
    ∑ t < T, (hedge η loss t ⬝ᵥ loss t - loss t a) ≤ log (card A : ℝ) / η + η * T / 8 := by sorry

/-- False: the gap grows with the number of actions. With `η = 1`, one action of value 2 and eight
of value 0, it is about `1.04`. -/
theorem boltzmann_gap [Nonempty A] (q : A → ℝ) (η : ℝ) (hη : 0 < η) :
    (⨆ a, q a) - gibbs (fun _ => 1 / (card A : ℝ)) η q ⬝ᵥ q ≤ 1 / η := by sorry

/-- False: the rate at half load is `log 2 - 1/2`. For `a = 3` and `n = 6` the sides are `0.0522`
and `0.0498`. -/
theorem erlang_staffing (a : ℝ) (n : Nat) (ha : 0 < a) (hn : 2 * a ≤ n) :
    erlangB a n ≤ exp (-(n : ℝ) / 2) := by sorry

/-- False: strictly fewer than half may be bad. For `[0, 10]`, `m = 0` and `r = 1` the entry chosen
is 10. -/
theorem median_of_estimates (l : List Int) (m : Int) (r : Nat) (hne : l ≠ [])
    (hsorted : l.Pairwise (· ≤ ·))
    (hbad : 2 * l.countP (fun x => decide (r < (x - m).natAbs)) ≤ l.length) :
    (l.getD (l.length / 2) 0 - m).natAbs ≤ r := by sorry

/-- True: the new value is at least one Bellman step from the old one, and at most optimal. -/
theorem policy_iteration_rate [Nonempty A] (M : MDP S A ℝ) (π π' : Matrix S A ℝ) (hM : M.IsValid)
    (hπ : IsStochastic π) (hπ' : MDP.IsGreedy (M.Q π) π') :
    M.suboptimality π' ≤ M.γ * M.suboptimality π := by sorry

/-- False: averages converge only like `1 / T`. With uniform rows on two states, `C = lam = 1/2`, `r
= (1, 0)` and `T = 1` the sides are `1/2` and `1/4`. -/
theorem time_average_bias (P : Matrix S S ℝ) (ρ r : S → ℝ) (C lam : ℝ) (hP : IsStochastic P)
    (hρ : IsStationary P ρ) (hmix : Mixes P ρ C lam) (T : Nat) (hT : 0 < T) (s : S) :
    |(∑ t < T, (P ^ t *ᵥ r) s) / T - ρ ⬝ᵥ r| ≤ C * lam ^ T * span r := by sorry

/-- False: the sum is `γ (1 + γ) / (1 - γ) ^ 3`. At `γ = 3/4` the sides are 84 and 64. -/
theorem discounted_square_time (γ x : ℝ) (h0 : 0 ≤ γ) (h1 : γ < 1)
    (hx : HasSum (fun t : Nat => (t : ℝ) ^ 2 * γ ^ t) x) : x ≤ 1 / (1 - γ) ^ 3 := by sorry

/-- False: a factor 2 is missing. For `μ = (1, 0)`, uniform `ν` and `m = 1/2` the sides are `log 2`
and `1/2`. -/
theorem relEnt_by_distance (μ ν : S → ℝ) (m : ℝ) (hμ : IsDist μ) (hν : IsDist ν) (hm : 0 < m)
    (hmin : ∀ s, ν s ≥ m) : relEnt μ ν ≤ tvDist μ ν ^ 2 / m := by sorry

/-- False: a 2 is missing under the root. A random sign and its negative have `σ = 1` and maximum 1,
above `√(log 2)`. -/
theorem maximisation_bias [Nonempty A] (μ : S → ℝ) (X : A → S → ℝ) (σ : ℝ) (hμ : IsDist μ)
    (hσ : 0 < σ) (hsub : ∀ a η, logMeanExp μ (fun s => η * X a s) ≤ η ^ 2 * σ ^ 2 / 2) :
    ∑ s, μ s * (⨆ a, X a s) ≤ σ * √(log (card A : ℝ)) := by sorry

/-- False: a harmonic factor is needed. With uniform rows on five states, hitting takes 5 steps and
covering takes `125/12`. -/
theorem cover_by_hitting (P : Matrix S S ℝ) (h : S → S → ℝ) (c : S → (S → Bool) → ℝ) (B : ℝ)
    (hP : IsStochastic P) (hh : ∀ z, IsHittingTime P z (h z)) (hB : ∀ z s, h z s ≤ B)
    (hdone : ∀ s, c s (fun _ => true) = 0)
    (hstep : ∀ s seen, (∃ u, seen u = false) →
      c s seen = 1 + ∑ t, P s t * c t (fun u => seen u || decide (u = t))) (s : S) :
    c s (fun u => decide (u = s)) ≤ 2 * B := by sorry

/-- True: the gain is at most 1, so following `π` until `z` gives up at most 1 in each step. -/
theorem bias_and_travel_time (P : S → A → S → ℝ) (r : S → A → ℝ) (g : ℝ) (h d : S → ℝ)
    (π : S → A) (z : S) (hP : MDP.IsKernel P) (hr : ∀ s a, 0 ≤ r s a ∧ r s a ≤ 1)
    (hopt : ∀ s, g + h s = ⨆ a, r s a + P s a ⬝ᵥ h)
    (hd : IsHittingTime (fun s => P s (π s)) z d) (s : S) : h z - h s ≤ d s := by sorry

/-- True: this is Hoeffding's inequality, solved for `N`. -/
theorem monte_carlo_samples (μ f : S → ℝ) (ε δ : ℝ) (N : Nat) (hμ : IsDist μ)
    (hf : ∀ s, 0 ≤ f s ∧ f s ≤ 1) (hε : 0 < ε) (hδ : 0 < δ) (hδ1 : δ < 1)
    (hN : (N : ℝ) ≥ log (2 / δ) / (2 * ε ^ 2)) :
    eventProb (iidDist μ N) (fun x => |(∑ i, f (x i)) / N - μ ⬝ᵥ f| ≤ ε) ≥ 1 - δ := by sorry

/-- True: with `x = (1 - p) / p > 1` the solution is `(x ^ k - 1) / (x ^ N - 1)`, at most `x ^ k / x
^ N`. -/
theorem uphill_success (u : Nat → ℝ) (p : ℝ) (N k : Nat) (hp : 0 < p) (hp1 : p < 1 / 2)
    (h0 : u 0 = 0) (hN : u N = 1)
    (hstep : ∀ i, i + 2 ≤ N → u (i + 1) = p * u (i + 2) + (1 - p) * u i) (hk : k ≤ N) :
    u k ≤ (p / (1 - p)) ^ (N - k) := by sorry

/-- False: the least stationary mass is missing. The rows `(0, 1, 0)`, `(0.01, 0, 0.99)`, `(0, 0.01,
0.99)` allow `lam = 1/9`, and the distance after one step is about `0.99`. -/
theorem spectral_mixing (P : Matrix S S ℝ) (ρ : S → ℝ) (lam : ℝ) (h : InBalance P ρ)
    (hpos : ∀ s, 0 < ρ s) (h0 : 0 < lam) (h1 : lam < 1)
    (hvar : ∀ f, distVar ρ (P *ᵥ f) ≤ lam ^ 2 * distVar ρ f) : Mixes P ρ 1 lam := by sorry

/-- False: distances add up along the path. The rows `(1, 0, 0)`, `(1/2, 1/2, 0)`, `(0, 1, 0)` have
`β = 1/2`, and the outer two are disjoint. -/
theorem neighbour_coupling {n : Nat} (P : Matrix (Fin (n + 1)) (Fin (n + 1)) ℝ) (β : ℝ)
    (hP : IsStochastic P) (hβ : 0 ≤ β)
    (hnb : ∀ i : Fin n, tvDist (P i.castSucc) (P i.succ) ≤ β) : spread P ≤ β := by sorry

/-- True: by induction, since `n / (n + 1) + 1 / (n + 2) ≤ 1`; the first step forgets `e 0`. -/
theorem decaying_step_rate (e : Nat → ℝ) (c : ℝ) (hc : 0 ≤ c)
    (hrec : ∀ n : Nat, e (n + 1) ≤ (1 - 2 / ((n : ℝ) + 2)) * e n + 4 * c / ((n : ℝ) + 2) ^ 2)
    (n : Nat) (hn : 0 < n) : e n ≤ 4 * c / ((n : ℝ) + 1) := by sorry

/-- False: the time must be doubled. The walk on a triangle has separation 1 and distance `1/3`
after one step. -/
theorem separation_distance (P : Matrix S S ℝ) (ρ : S → ℝ) (h : InBalance P ρ)
    (hpos : ∀ s, 0 < ρ s) (k : Nat) (s t : S) :
    1 - (P ^ k) s t / ρ t ≤ 2 * mixDist P ρ k := by sorry

/-- True: split off the first term of the series that defines the occupancy. -/
theorem occupancy_flow (M : MDP S A ℝ) (π : Matrix S A ℝ) (μ : S → ℝ) (hM : M.IsValid)
    (hπ : IsStochastic π) (hμ : IsDist μ) (t : S) :
    ∑ a, M.occupancy π μ (t, a)
      = (1 - M.γ) * μ t + M.γ * ∑ s, ∑ a, M.occupancy π μ (s, a) * M.P s a t := by sorry

/-- True: by reversibility the return probability is `ρ s` times `∑ t, (P ^ k) s t ^ 2 / ρ t`, and
that sum is at least 1. -/
theorem even_return (P : Matrix S S ℝ) (ρ : S → ℝ) (h : InBalance P ρ) (k : Nat) (s : S) :
    (P ^ (2 * k)) s s ≥ ρ s := by sorry

/-- True: this is the data processing inequality, by the log-sum inequality for each output. -/
theorem relEnt_channel (W : Matrix S A ℝ) (μ ν : S → ℝ) (hW : IsStochastic W) (hμ : IsDist μ)
    (hν : IsDist ν) (hac : ∀ s, 0 < μ s → 0 < ν s) :
    relEnt (μ ᵥ* W) (ν ᵥ* W) ≤ relEnt μ ν := by sorry

/-- False: the squares must be weighted by `p`. For `p = (1/10, 9/10)` and unit losses the sides are
`100/9` and 4. -/
theorem loss_estimate_moment (p loss : A → ℝ) (hp : IsDist p) (hpos : ∀ a, 0 < p a)
    (hl : ∀ a, 0 ≤ loss a ∧ loss a ≤ 1) :
    ∑ i, p i * (∑ a, (if a = i then loss a / p a else 0) ^ 2) ≤ (card A : ℝ) ^ 2 := by sorry

/-- False: longer cycles matter. The lazy rotation of four states meets the condition on triangles
and is not reversible. -/
theorem triangle_criterion (P : Matrix S S ℝ) (ρ : S → ℝ) (hP : IsStochastic P)
    (hprim : IsPrimitive P) (hρ : IsStationary P ρ)
    (hcyc : ∀ x y z, P x y * P y z * P z x = P x z * P z y * P y x) : InBalance P ρ := by sorry

/-- True: going to `y` first and then to `z` is one way of reaching `z`. -/
theorem hitting_detour (P : Matrix S S ℝ) (x y z : S) (toY toZ : S → ℝ) (hP : IsStochastic P)
    (hy : IsHittingTime P y toY) (hz : IsHittingTime P z toZ) : toZ x ≤ toY x + toZ y := by sorry

/-- False: this form is for small `δ`. With `N = 1`, `p = 1/10` and `δ = 9` the sides are `0.1` and
`0.067`. -/
theorem relative_upper_tail (p δ : ℝ) (N : Nat) (hp : 0 < p) (hp1 : p < 1) (hδ : 0 < δ) :
    eventProb (iidDist (coin p) N) (fun x => empiricalDist x 0 ≥ (1 + δ) * p)
      ≤ exp (-(δ ^ 2 * N * p) / 3) := by sorry

/-- False: the modulus is `γ (1 - lam) / (1 - γ lam)`. One state with `γ = lam = 1/2` and `f = 1`
gives `1/3` against `1/4`. -/
theorem lambda_return_modulus (P : Matrix S S ℝ) (f : S → ℝ) (γ lam : ℝ) (hP : IsDiscounted P γ)
    (h0 : 0 ≤ lam) (h1 : lam < 1) (s : S) :
    |(1 - lam) * ∑' n : Nat, lam ^ n * γ ^ (n + 1) * (P ^ (n + 1) *ᵥ f) s|
      ≤ γ * (1 - lam) * ‖f‖ := by sorry

/-- True: the right side is half the mean square of an increment, which is at least `ε` times the
same for independent draws. -/
theorem minorisation_gap (P : Matrix S S ℝ) (ρ f : S → ℝ) (ε : ℝ) (hP : IsStochastic P)
    (hρ : IsStationary P ρ) (hmin : ∀ s t, P s t ≥ ε * ρ t) :
    ε * distVar ρ f ≤ ∑ s, ρ s * f s * (f s - (P *ᵥ f) s) := by sorry

/-- False: the entropic risk is convex but not subadditive. If `f = g` is a random sign, the sides
are `1.325` and `0.868`. -/
theorem entropic_risk_sum (μ f g : S → ℝ) (hμ : IsDist μ) :
    logMeanExp μ (f + g) ≤ logMeanExp μ f + logMeanExp μ g := by sorry

/-- False: the total is of order `H ^ 2`. With `H = 6`, a first step that leads with equal chances
to rewards 1 or 0 for good has variance `25/4`. -/
theorem episode_variance {H : Nat} (M : Episodic S A H ℝ) (π : Nat → Matrix S A ℝ)
    (hM : M.IsStandard) (hπ : ∀ j, IsStochastic (π j)) (s : S) :
    M.expectedSum π s (fun j t a => distVar (M.P j t a) (M.V π (j + 1))) ≤ (H : ℝ) := by sorry

/-- False: the chain `0 → 1 → 2` reaches 2 within `B = 2` steps, but avoids it surely up to time
1. -/
theorem hitting_tail (P : Matrix S S ℝ) (z : S) (h : S → ℝ) (B : ℝ) (hP : IsStochastic P)
    (hh : IsHittingTime P z h) (hB : ∀ s, h s ≤ B) (k : Nat) (s : S) :
    avoid P z k s ≤ exp (-(k : ℝ) / B) := by sorry

/-- False: the hypothesis allows diagonal moves. The single move `(1, 1)` covers a distance of 2. -/
theorem grid_heuristic (moves : List (Int × Int))
    (h : ∀ m ∈ moves, m.1.natAbs ≤ 1 ∧ m.2.natAbs ≤ 1) :
    (moves.map Prod.fst).sum.natAbs + (moves.map Prod.snd).sum.natAbs ≤ moves.length := by sorry

/-- False: with `γ = 9/10`, let one action earn `0.1, 0, 1, 1, …` and the other `0, 0.5, 0.5, …`.
One step of lookahead picks the first, worth `8.2`, and two steps pick the second, worth `4.5`. -/
theorem deeper_lookahead [Nonempty A] (M : MDP S A ℝ) (π π' : Matrix S A ℝ) (hM : M.IsStandard)
    (hπ : MDP.IsGreedy M.r π) (hπ' : MDP.IsGreedy (M.backup (M.bellman 0)) π') :
    M.suboptimality π' ≤ M.suboptimality π := by sorry

/-- False: the number of arms is missing. Two arms of gap 1, each pulled once, with `L = 1`, give 2
against `√2`. -/
theorem gap_free_regret (gap : A → ℝ) (n : A → Nat) (L : ℝ) (hgap : ∀ a, 0 ≤ gap a ∧ gap a ≤ 1)
    (hL : 1 ≤ L) (hn : ∀ a, 0 < gap a → (n a : ℝ) ≤ L / gap a ^ 2) :
    ∑ a, gap a * n a ≤ √(L * ∑ a, (n a : ℝ)) := by sorry

/-- False: the moment is exponential in `H`. For `π = (1, 0)`, uniform `b` and `c = H = 2` the sides
are 4 and 3. -/
theorem trajectory_weight_moment (b π : A → ℝ) (c : ℝ) (H : Nat) (hb : IsDist b) (hπ : IsDist π)
    (hpos : ∀ a, 0 < b a) (hc : ∀ a, π a ≤ c * b a) :
    ∑ x : Fin H → A, iidDist b H x * (∏ i, π (x i) / b (x i)) ^ 2
      ≤ 1 + (H : ℝ) * (c - 1) := by sorry

/-- True: the part of a weight `w` above `c` is at most `w ^ 2 / (4 c)`. -/
theorem clipped_weight_bias (b π r : A → ℝ) (c : ℝ) (hb : IsDist b) (hπ : IsDist π)
    (hpos : ∀ a, 0 < b a) (hr : ∀ a, 0 ≤ r a ∧ r a ≤ 1) (hc : 0 < c) :
    π ⬝ᵥ r - ∑ a, b a * min (π a / b a) c * r a ≤ (∑ a, π a ^ 2 / b a) / (4 * c) := by sorry

/-- False: the minimiser of the relaxed problem may have negative entries. For uniform `μ`, `v = (0,
1)` and `δ = 4` the target mean is `-1/2`. -/
theorem chi_square_adversary (μ v : S → ℝ) (δ : ℝ) (hμ : IsDist μ) (hpos : ∀ s, 0 < μ s)
    (hδ : 0 < δ) :
    ∃ ν : S → ℝ, IsDist ν ∧ ∑ s, (ν s - μ s) ^ 2 / μ s ≤ δ ∧
      ν ⬝ᵥ v ≤ μ ⬝ᵥ v - √(δ * distVar μ v) := by sorry

/-- False: the divergence is unbounded as `ε` nears `1/2`. At `ε = 0.45` the sides are `0.830` and
`0.81`. -/
theorem biased_coin_divergence (ε : ℝ) (h0 : 0 < ε) (h1 : ε < 1 / 2) :
    relEnt (coin (1 / 2 : ℝ)) (coin (1 / 2 + ε)) ≤ 4 * ε ^ 2 := by sorry

/-- True: the optimal value is feasible, and every feasible vector lies above it. -/
theorem linear_programme [Nonempty A] (M : MDP S A ℝ) (μ : S → ℝ) (hM : M.IsValid)
    (hμ : IsDist μ) :
    sInf (fun x : ℝ => ∃ v : S → ℝ, (∀ s a, v s ≥ M.backup v s a) ∧ x = μ ⬝ᵥ v) = μ ⬝ᵥ M.Vopt := by
    sorry

/-- True: each step is monotone and never widens a difference. -/
theorem queue_start_effect (q q' : Int) (l : List Int) (h : q ≤ q') :
    queueAfter q l ≤ queueAfter q' l ∧ queueAfter q' l - queueAfter q l ≤ q' - q := by sorry

end Round3
