module

public import Formal.DQ.Bias
public import Formal.DRL.Limit
public import Formal.DRL.Remainder
public import Formal.Foundation.Model
public import Formal.Generative.Planning
public import Formal.Online.Bernstein
public import Formal.Online.LowerBound
public import Formal.PlugIn.SampleSize
public import Formal.TD.Rates

/-!
# The headline theorems

Each theorem is restated here in full, and then in our sharper form. This file and the definitions
that it names are all that a sceptic has to read. Those of the papers are in the `Defs` of
`Formal.DQ`, `Formal.TD`, `Formal.PlugIn` and `Formal.DRL`, and the planner is in
`Formal.Online.UCBVI`. They rest on the general ones of `Formal.MDP`, `Formal.Chain` and
`Formal.Foundation`.

`ℝ` is any complete ordered field. The last section shows that there is one, and pins the axioms.
-/

@[expose] public section

universe u v w

namespace Formal.Main

variable {ℝ : Type} [RealField ℝ]

/-! ### Differences-in-Q (Farias, Li, Peng and Zheng, Theorem 1) -/

/-- There is one polynomial `q` such that, in every finite model whose experiment mixes and whose
treatment moves each row by at most `δ`, the bias of differences-in-Q is at most
`q (log C) (1 - λ)⁻² r_max δ²`. -/
theorem dq_bias : ∃ (degree : Nat) (q : Nat → ℝ),
    ∀ (S : Type u) [Fintype S] (M : DQ.Model S ℝ) (ρ : S → ℝ) (C lam δ : ℝ),
      IsStochastic M.P₀ → IsStochastic M.P₁ → IsPrimitive M.P₀ → IsPrimitive M.P₁ →
      IsStationary M.P₀ M.ρ₀ → IsStationary M.P₁ M.ρ₁ → IsStationary M.P ρ →
      0 < lam → lam < 1 → (∀ s (k : Nat), tvDist ((M.P ^ k) s) ρ ≤ C * lam ^ k) →
      (∀ s, tvDist (M.P₁ s) (M.P₀ s) ≤ δ) →
      |(M.ρ₁ ⬝ᵥ M.r₁ - M.ρ₀ ⬝ᵥ M.r₀) - ∑ s, ρ s * (M.Q ρ s 1 - M.Q ρ s 0)| ≤
        (∑ i < degree + 1, q i * log C ^ i) * (1 / (1 - lam)) ^ 2 * max ‖M.r₀‖ ‖M.r₁‖ * δ ^ 2 :=
  DQ.bias.imp fun _ => .imp fun _ h S _ M ρ C lam δ P₀ P₁ p₀ p₁ ρ₀ ρ₁ hρ h0 h1 mix =>
    h S M ρ C lam δ ⟨P₀, P₁, ρ₀, ρ₁⟩ p₀ p₁ hρ ⟨h0, h1, mix⟩

/-- Sharper, and without primitivity: the bias is at most `w κ² δ²`, where `w` is the mean span of
the rewards and `κ` the spread of the group inverse, and `κ` grows only as `log C`. -/
theorem dq_bias_sharp {S : Type u} [Fintype S] {M : DQ.Model S ℝ} {ρ : S → ℝ} {C lam δ : ℝ}
    (hM : M.IsValid) (hρ : IsStationary M.P ρ) (hmix : Mixes M.P ρ C lam) (hδ : M.Impact δ) :
    let κ := spread (groupInverse M.P ρ)
    |M.ATE - M.D ρ| ≤ (span M.r₀ + span M.r₁) / 2 * κ ^ 2 * δ ^ 2 ∧
      κ ≤ clippedLog (2 * C) / (1 - lam) :=
  (DQ.bias_sharp hM hρ hmix hδ).imp_right (·.1)

/-! ### Projected TD(0) under Markov sampling (Bhandari, Russo and Singal, Theorem 3) -/

section TD

variable {S : Type u} [Fintype S] {d : Nat} {M : TD.Problem S d ℝ} {m ρ ω : ℝ} {T : Nat}

/-- Along one stationary trajectory: (a) the step size `1 / √T`, (b) a constant step size, and
(c) decaying step sizes. `M.θ α s t` is the iterate at time `t` on the path `s`. -/
theorem td_theorem3 (h : M.IsValid) (hmix : Mixes M.P M.π m ρ) (hω : M.IsLeastEigenvalue ω) :
    let E := pathExpect M.π M.P T
    let τ (ε : ℝ) : ℝ := mixingTime m ρ ε
    let G := M.rmax + 2 * M.R
    let averaged (α : Nat → ℝ) := E fun s => M.valueNormSq (M.θstar - TD.average (M.θ α s) T)
    (1 ≤ T → averaged (fun _ => 1 / √(T : ℝ)) ≤
      (‖M.θstar - M.θ₀‖₂ ^ 2 + G ^ 2 * (9 + 12 * τ (1 / √(T : ℝ)))) / (2 * √(T : ℝ) * (1 - M.γ))) ∧
    (∀ a : ℝ, 0 < a → a < 1 / (2 * ω * (1 - M.γ)) →
      E (fun s => ‖M.θstar - M.θ (fun _ => a) s T‖₂ ^ 2) ≤
        exp (-2 * a * (1 - M.γ) * ω * T) * ‖M.θstar - M.θ₀‖₂ ^ 2 +
          a * G ^ 2 * (9 + 12 * τ a) / (2 * (1 - M.γ) * ω)) ∧
    (1 ≤ T → averaged (fun t => 1 / (ω * (t + 1) * (1 - M.γ))) ≤
      G ^ 2 * (9 + 24 * τ (1 / (ω * (T + 1) * (1 - M.γ)))) * (1 + log (T : ℝ)) /
        (T * (1 - M.γ) ^ 2 * ω)) :=
  ⟨TD.theorem3a h hmix, fun _ ha _ => TD.theorem3b h hmix hω ha, TD.theorem3c h hmix hω⟩

/-- Sharper: each part holds with the smaller of `5 + 12 τ` and `1 + 12 K` for its constant. Here
`K` is at most `clippedLog m / (1 - ρ)` whatever `T` and the step size, so each rate loses a
logarithm. -/
theorem td_sharp (h : M.IsValid) (hmix : Mixes M.P M.π m ρ) (hω : M.IsCoercive ω) (hT : 1 ≤ T) :
    let K := ∑ k < T, mixDist M.P M.π k
    let B (ε : ℝ) : ℝ := min (1 + 12 * K) (5 + 12 * mixingTime m ρ ε)
    K ≤ clippedLog m / (1 - ρ) ∧
    M.averageError M.π (fun _ => 1 / √(T : ℝ)) T ≤
      (‖M.θstar - M.θ₀‖₂ ^ 2 + M.G ^ 2 * B (1 / √(T : ℝ))) / (2 * √(T : ℝ) * (1 - M.γ)) ∧
    (∀ a q : ℝ, 0 < a → 0 ≤ q → q = 1 - 2 * a * (1 - M.γ) * ω → M.lastError M.π (fun _ => a) T ≤
      q ^ T * ‖M.θstar - M.θ₀‖₂ ^ 2 + (1 - q ^ T) * (a * M.G ^ 2 * B a / (2 * (1 - M.γ) * ω))) ∧
    M.averageError M.π (M.decayingStep ω) T ≤
      M.G ^ 2 * B (M.decayingStep ω T) * harmonic T / (T * (1 - M.γ) ^ 2 * ω) := by
  refine ⟨hmix.sum_mixDist_le h.stochastic h.stationary.toIsDist T, ?_, ?_, ?_⟩ <;>
    simp only [min_def]
  · split
    · exact (TD.sharp_a h hT).1
    · exact (TD.sharp_a h hT).2 m ρ hmix
  · rintro a _ ha hq rfl
    split
    · exact (TD.sharp_b h hω ha hq).1
    · exact (TD.sharp_b h hω ha hq).2 m ρ hmix
  · split
    · exact (TD.sharp_c h hω hT).1
    · exact (TD.sharp_c h hω hT).2 m ρ hmix

end TD

/-! ### Plug-in policy evaluation (Li, Wei, Chi and Chen, Theorem 3) -/

open MDP in
/-- There is one constant `c₀` such that, for every discounted MDP and every policy fixed in
advance, this many samples per pair make the value in the empirical MDP accurate to `ε`, except with
probability `δ`. The data `x` give `N` next states for each state and action. -/
theorem plugin_theorem3 : ∃ c₀ : ℝ, 0 < c₀ ∧
    ∀ (S : Type u) (A : Type v) [Fintype S] [Fintype A] [Nonempty S] (M : MDP S A ℝ) (π : S → A)
      (δ ε : ℝ) (N : Nat), M.IsStandard → 0 < δ → δ < 1 → 0 < ε → ε ≤ 1 / (1 - M.γ) → 0 < N →
      c₀ * log (card S * log (exp 1 / (1 - M.γ)) / δ) / ((1 - M.γ) ^ 3 * ε ^ 2) ≤ N →
      eventProb (fun x : S → A → Fin N → S => ∏ s, ∏ a, ∏ i, M.P s a (x s a i))
        (fun x => ε < ‖(M.empirical x).V (deterministic π) - M.V (deterministic π)‖) ≤ δ :=
  PlugIn.theorem3

/-- Sharper: a tail bound for every `N` and `ε`, with no iterated logarithm. It gives `c₀ = 1`. -/
theorem plugin_sharp {S : Type u} {A : Type v} [Fintype S] [Fintype A] {M : MDP S A ℝ} {N : Nat}
    {ε : ℝ} (h : M.IsStandard) (π : S → A) (hN : 0 < N) (hε : 0 < ε) :
    PlugIn.failureProb M π N ε ≤ 2 * card S * exp (-(2 * N * (1 - M.γ) ^ 3 * ε ^ 2 / M.γ ^ 2)) :=
  PlugIn.sharp h π hN hε

/-! ### Planning with a generative model -/

open MDP in
/-- For every discounted MDP and every accuracy `ε`, this many samples per pair make every policy
that is greedy in the empirical MDP `ε`-optimal in every state, except with probability `δ`. The
integer `m` appears only in the bound. -/
theorem generative_planning {S : Type u} {A : Type v} [Fintype S] [Fintype A] [Nonempty S]
    [Nonempty A] {M : MDP S A ℝ} {N m : Nat} {ε δ : ℝ} (h : M.IsStandard) (hN : 0 < N) (hε : 0 < ε)
    (hδ : 0 < δ) (hm : 3 / ((1 - M.γ) ^ 2 * ε) ≤ m)
    (enough : 9 * M.γ ^ 2 * log (card S * (card A * m + 2) / δ) / (2 * (1 - M.γ) ^ 3 * ε ^ 2) ≤ N) :
    eventProb (fun x : S → A → Fin N → S => ∏ s, ∏ a, ∏ i, M.P s a (x s a i))
      (fun x => ∃ π : S → A, (∀ s a, (M.empirical x).Qopt s a ≤ (M.empirical x).Qopt s (π s)) ∧
        ε < ‖M.Vopt - M.V (deterministic π)‖) ≤ δ :=
  Generative.planning_size h hN hε hδ hm enough

open MDP in
/-- Sharper: a tail bound for every `N`, `ε` and `m`, and for policies that are greedy only up to
`η`, such as those of an iteration that was stopped early. -/
theorem generative_planning_sharp {S : Type u} {A : Type v} [Fintype S] [Fintype A] [Nonempty A]
    {M : MDP S A ℝ} {N m : Nat} {ε η : ℝ} (h : M.IsStandard) (hN : 0 < N) (hε : 0 < ε) (hη : 0 ≤ η)
    (hm : 0 < m) :
    eventProb (M.sampleLaw N) (fun x => ∃ π : S → A,
      (∀ s, (M.empirical x).Vopt s - η ≤ (M.empirical x).Qopt s (π s)) ∧
        2 * ε + 1 / (m * (1 - M.γ) ^ 2) + η / (1 - M.γ) < ‖M.Vopt - M.V (deterministic π)‖) ≤
      card S * (card A * m + 2) * exp (-(2 * N * (1 - M.γ) ^ 3 * ε ^ 2 / M.γ ^ 2)) :=
  Generative.planning h hN hε hη hm

/-! ### Double reinforcement learning (Kallus and Uehara, Theorem 6) -/

section DRL

variable {S : Type u} {A : Type v} {Ω : Type _} [MeasurableSpace S] [MeasurableSpace A]
  [MeasurableSpace Ω] {Pr : Measure ℝ Ω} {M : DRL.Model S A ℝ} {L : DRL.Learners S A ℝ} {w : S → ℝ}
  {η : S × A → ℝ} {Cw Cs Cη : ℝ}

/-- For each `n`, on any probability space, `O n 0, …, O n (n - 1)` are independent transitions
`((s, a), r, s')`, such as the first `n` of one sequence. `M.IsValid` asks for `0 ≤ γ < 1`, rewards
in `[0, Rmax]` and overlap. The learners make `w' j` and `q' j` from fold `j`, and `estimate`
averages

`ψ = (1 - γ) ∫ v' dν + w'(s) η(s, a) (r + γ v'(s') - q'(s, a))`

over the sample, each transition at the candidates of the other fold. The estimate of the target's
value `ρ` is asymptotically linear in `φ = w η (r + γ v(s') - q)`, and normal with the variance
`∫ φ²`, which may be zero. -/
theorem drl_theorem6 {Ω : Nat → Type _} [∀ n, MeasurableSpace (Ω n)] {Pr : ∀ n, Measure ℝ (Ω n)}
    {O : ∀ n, Fin n → Ω n → DRL.Obs S A ℝ} (hO : ∀ n, IsIID (O n) (Pr n) M.P) (h : M.IsValid)
    (hw : IsDensity w M.d M.μ) (hη : IsDensity η (M.μ ⊗ₘ M.πe) (M.μ ⊗ₘ M.πb))
    (hL : L.IsMeasurable) :
    let w' (j : Fin 2) (n : Nat) (ω : Ω n) := L.w n j (fold j fun i => O n i ω)
    let q' (j : Fin 2) (n : Nat) (ω : Ω n) := L.q n j (fold j fun i => O n i ω)
    let errW j n ω := l2Norm (fun s => w' j n ω s - w s) M.μ
    let errQ j n ω := l2Norm (fun x => q' j n ω x - M.q x) (M.μ ⊗ₘ M.πb)
    let estimate (n : Nat) (ω : Ω n) :=
      (∑ i, M.ψ η (w' (foldOf i).rev n ω) (q' (foldOf i).rev n ω) (O n i ω)) / n
    let Vanishes (X : ∀ n, Ω n → ℝ) := TendstoInProbability Pr X 0
    -- (6a): the ratio of state laws is bounded, and so is that of the next state to the state.
    (∀ᵐ s ∂M.μ, w s ≤ Cw) → (∀ B, MeasurableSet B → M.P {o | B o.2.2} ≤ Cs * M.μ B) →
    -- Added to the paper's hypotheses: the ratio of the policies is bounded.
    (∀ᵐ x ∂M.μ ⊗ₘ M.πb, η x ≤ Cη) →
    -- (6b): the candidates lie in the ranges of the true functions.
    (∀ j n, ∀ᵐ ω ∂Pr n, (∀ s, 0 ≤ w' j n ω s ∧ w' j n ω s ≤ Cw) ∧
      ∀ x, 0 ≤ q' j n ω x ∧ q' j n ω x ≤ M.Rmax / (1 - M.γ)) →
    -- (6c): both learners are consistent.
    (∀ j, Vanishes (errW j)) → (∀ j, Vanishes (errQ j)) →
    -- (6d), needed only within each fold: the product of the errors is `o(1 / √n)`.
    (∀ j, Vanishes fun n ω => √(n : ℝ) * (errW j n ω * errQ j n ω)) →
    Vanishes (fun n ω => √(n : ℝ) * (estimate n ω - M.ρ) - (∑ i, M.φ w η (O n i ω)) / √(n : ℝ)) ∧
      TendstoInLaw Pr (fun n ω => √(n : ℝ) * (estimate n ω - M.ρ))
        (normalCDF (∫ o, M.φ w η o ^ 2 ∂M.P)) :=
  fun state next action range errW errQ product =>
    (DRL.theorem6 h ⟨hw, hη⟩ ⟨state, next, action⟩ hL hO
      (fun j n => (range j n).mono fun _ h => ⟨h.1, h.2⟩) errW errQ product).2.imp_right (·.1)

/-- Sharper: a tail bound on the remainder for every `n`. The learners enter only through the
probability that in some fold their errors exceed `x` or `y`, or the product exceeds `z`. -/
theorem drl_sharp {n : Nat} {O : Fin n → Ω → DRL.Obs S A ℝ} {t : ℝ} (hO : IsIID O Pr M.P)
    (h : M.IsValid) (hr : M.HasRatios w η) (hB : M.HasBounds w η Cw Cs Cη) (hL : L.IsMeasurable)
    (hb : ∀ j, ∀ᵐ ω ∂Pr, M.InRange Cw (L.w.fit j (O · ω)) (L.q.fit j (O · ω))) (hn : 0 < n)
    (ht : 0 < t) (x y z : ℝ) :
    let κ := 1 + M.γ * √(Cs * Cη)
    Pr {ω | t + √Cη * κ * √(n : ℝ) * z <
        |√(n : ℝ) * (M.estimate η L (O · ω) - M.ρ) - (∑ i, M.φ w η (O i ω)) / √(n : ℝ)|} ≤
      Pr {ω | M.ErrorsExceed w L x y z (O · ω)} +
        4 * ((√Cη * M.Qmax) ^ 2 * x ^ 2 + (Cw * Cη * κ) ^ 2 * y ^ 2) / t ^ 2 :=
  DRL.remainder h hr hB hL hO hb hn ht x y z

end DRL

/-! ### The minimax regret of online exploration

The process is `Episodic.law`, and the agent's tables are `UCBVI.Q`, which see the rewards and the
history but not the transitions. -/

section Online

open Online

variable {S : Type u} {A : Type v} [Fintype S] [Fintype A] {H K : Nat}

/-- UCBVI with Bernstein's bonus `b`, however it breaks ties, has regret of order `H √(S A K)` up to
the logarithm `L`, except with probability `δ`. -/
theorem online_bernstein {P : S → A → S → ℝ} {r : Nat → S → A → ℝ} {s₀ : S} {b : Nat → ℝ → ℝ}
    {π : History Unit A S → Nat → S → A} {δ L : ℝ} (hP : ∀ s a, IsDist (P s a))
    (hr : ∀ j s a, 0 ≤ r j s a ∧ r j s a ≤ 1) (hH : 0 < H) (hK : 0 < K) (h0 : 0 < δ) (h1 : δ ≤ 1)
    (hL : log (3 * H * card S * card A * (K * H) / δ) ≤ L)
    (hb : ∀ n : Nat, 0 < n → ∀ v : ℝ, 0 ≤ v → v ≤ (H : ℝ) ^ 2 →
      let β := √(2 * (L / n)) * √v + 5 * H * (L / n)
      β ≤ b n v ∧ b n v ≤ β + H / n)
    (greedy : ∀ h, ∀ j < H, ∀ s a, UCBVI.Q H s₀ r b h j s a ≤ UCBVI.Q H s₀ r b h j s (π h j s)) :
    let M : Episodic S A H ℝ := ⟨fun _ => P, r⟩
    procProb (M.law s₀ (policyAgent H s₀ π)) (K * H) (fun h =>
      6 * H * L * √((card S : ℝ) * card A * K) + 9 * (card S + 5) * H * card S * card A * L ^ 2 <
        ∑ k < K, (M.Vopt 0 s₀ - M.V (fun j => MDP.deterministic (π (past h (k * H)) j)) 0 s₀)) ≤
      δ := by
  intro M
  have hM : M.IsHomogeneous := ⟨⟨fun _ => ⟨hP⟩, (hr · · · |>.1), (hr · · · |>.2)⟩, fun _ => rfl⟩
  exact (hM.law_policyAgent s₀ π).procProb_le_of_imp (UCBVI.regret_bernstein hM
    ⟨card_pos (h := ⟨s₀⟩), card_pos (h := ⟨π [] 0 s₀⟩), hH, hK, h0, h1, hL⟩ hb greedy)
    fun _ reach large => by rwa [hM.regret_policyAgent π reach.length]

/-- No agent does better than that order, even one that knows the rewards, draws its actions at
random, and remembers its own coins in marks from `Z`. -/
theorem online_lower_bound (hS : 4 ≤ card S) (hA : 2 ≤ card A) (hH : 3 ≤ H)
    (hK : card S * card A ≤ K) :
    ∃ (r : Nat → S → A → ℝ) (s₀ : S), ∀ (Z : Type w) [Fintype Z]
      (agent : History Z A S → Z × A → ℝ), (∀ h, IsDist (agent h)) →
      ∃ M : Episodic S A H ℝ, M.IsStandard ∧ (∀ j, M.P j = M.P 0) ∧ M.r = r ∧
        √((H : ℝ) * card S * card A * (K * H)) / 120 ≤
          K * M.Vopt 0 s₀ - procMean (M.law s₀ agent) (K * H) (costSum H s₀ fun _ => M.r) [] := by
  obtain ⟨r, s₀, bound⟩ := lower_bound.{w} (ℝ := ℝ) hS hA hH
    (Nat.lt_of_lt_of_le (Nat.mul_pos (by omega) (by omega)) hK)
  refine ⟨r, s₀, fun Z _ agent ha => (bound Z agent ⟨ha⟩).imp fun M ⟨hM, hr, _, large⟩ =>
    ⟨hM.toIsStandard, hM.P_eq, hr, ?_⟩⟩
  rw [← hM.meanRegret_eq ⟨ha⟩]
  exact large hK

end Online

/-! ### The numbers exist, and the axioms are the standard three -/

/-- Cauchy sequences of rationals form a complete ordered field. -/
theorem reals_exist : Nonempty (RealField Real) := ⟨inferInstance⟩

/-- info: 'Formal.Main.dq_bias' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms dq_bias

/-- info: 'Formal.Main.dq_bias_sharp' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms dq_bias_sharp

/-- info: 'Formal.Main.td_theorem3' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms td_theorem3

/-- info: 'Formal.Main.td_sharp' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms td_sharp

/-- info: 'Formal.Main.plugin_theorem3' depends on axioms: [propext, Classical.choice,
Quot.sound] -/
#guard_msgs in #print axioms plugin_theorem3

/-- info: 'Formal.Main.plugin_sharp' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms plugin_sharp

/-- info: 'Formal.Main.generative_planning' depends on axioms: [propext, Classical.choice,
Quot.sound] -/
#guard_msgs in #print axioms generative_planning

/-- info: 'Formal.Main.generative_planning_sharp' depends on axioms: [propext, Classical.choice,
Quot.sound] -/
#guard_msgs in #print axioms generative_planning_sharp

/-- info: 'Formal.Main.drl_theorem6' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms drl_theorem6

/-- info: 'Formal.Main.drl_sharp' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms drl_sharp

/-- info: 'Formal.Main.online_bernstein' depends on axioms: [propext, Classical.choice,
Quot.sound] -/
#guard_msgs in #print axioms online_bernstein

/-- info: 'Formal.Main.online_lower_bound' depends on axioms: [propext, Classical.choice,
Quot.sound] -/
#guard_msgs in #print axioms online_lower_bound

/-- info: 'Formal.Main.reals_exist' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms reals_exist

end Formal.Main
