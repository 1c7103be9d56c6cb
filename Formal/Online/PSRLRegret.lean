module

public import Formal.Online.Confidence
public import Formal.Online.Lag
public import Formal.Online.PSRL
public import Formal.Online.Potential

/-!
# The Bayesian regret of posterior sampling

For any prior on a finite family, the mean regret is at most
`9 H L √(S A K) + 18 (S + 5) H S A L² + 2 H² S A`. The size of the family does not enter.

The sample has the law of the true model, so both are close to the estimates, and so to each other.
Their optimal values have the same mean. A potential like that of UCBVI bounds what the sample's
policy loses by the difference of those values and by the costs of the pairs that it visits. Nothing
is claimed for a fixed model.
-/

@[expose] public section

namespace Formal.Online.PSRL

open Episodic
open MDP (deterministic isStochastic_deterministic)

variable {ℝ : Type} [RealField ℝ] {Θ : Type _} {A : Type _} {S : Type _} [Fintype Θ] [Fintype A]
  [Fintype S] {H K : Nat} {s₀ : S} {L lam : ℝ}

/-- Two rows `μ` and `μ'` that are both close to the estimate `ν` agree on the optimal value `f'` of
the second, up to the variances that the potential absorbs. -/
private theorem abs_mean_sub_le {μ μ' ν f f' : S → ℝ} {H ℓ : ℝ} (hμ : IsDist μ) (hμ' : IsDist μ')
    (hν : IsDist ν) (hH : 0 < H) (hℓ : 0 ≤ ℓ) (hlam : 0 < lam) (hf : ∀ t, 0 ≤ f t ∧ f t ≤ H)
    (hf' : ∀ t, 0 ≤ f' t ∧ f' t ≤ H) (close : BernsteinClose H f ℓ μ ν)
    (close' : BernsteinClose H f' ℓ μ' ν) (uniform : UniformClose ℓ μ ν)
    (uniform' : UniformClose ℓ μ' ν) :
    |μ' ⬝ᵥ f' - μ ⬝ᵥ f'| ≤ (9 / (2 * lam) + (9 * card S + 38) * H) * ℓ + lam * distVar μ f +
      distVar μ (fun t => f' t - f t) / (8 * H) := by
  have τ_sq := sq_sqrt (show 0 ≤ 2 * ℓ by linarith)
  have triangle :=
    hμ.sqrt_distVar_le_add (f := f) (g := fun t => f' t - f t) (k := f') fun t => by ring
  have sampled : √(distVar μ' f') ≤ 2 * √(distVar μ f') + 2 * H * √(card S * ℓ) := by
    refine sqrt_le_add (by positivity) (by positivity) ?_
    rw [mul_pow, mul_pow, sq_sqrt (hμ.distVar_nonneg f'), sq_sqrt (by positivity)]
    linarith [uniform.distVar_le hμ hν hH hf', uniform'.le_distVar hμ' hν hH hf']
  have scale : 1 / (8 * H) * (2 * H) = 1 / 4 := by field
  have rest := uniform.abs_mean_sub_le hμ hν (η := 1 / (8 * H))
    (hμ.abs_sub_mean_le (a := -H) (H := 2 * H) (f := fun t => f' t - f t) fun t => by
      constructor <;> linarith [hf t, hf' t]) (by positivity) (by linarith)
  have optimal := mul_sqrt_le hlam (hμ.distVar_nonneg f) (3 * √(2 * ℓ))
  have surplus := mul_sqrt_le (η := 5 / (88 * H)) (by positivity)
    (hμ.distVar_nonneg fun t => f' t - f t) (2 * √(2 * ℓ))
  have cross := mul_sqrt_le (η := 1 / 2) (x := card S * ℓ) (by simp) (by positivity) (√(2 * ℓ))
  rw [scale, mean_sub, mean_sub] at rest
  rw [mul_pow, τ_sq] at optimal surplus
  rw [τ_sq] at cross
  refine abs_le.2 ⟨?_, ?_⟩ <;> linarith [abs_le.1 close, abs_le.1 close', abs_le.1 rest,
    mul_le_mul_of_nonneg_left sampled (sqrt_nonneg (2 * ℓ)),
    mul_le_mul_of_nonneg_left triangle (sqrt_nonneg (2 * ℓ)),
    mul_le_mul_of_nonneg_left cross (le_of_lt hH), show 0 ≤ H * ℓ by positivity]

/-- What the optimal policy `π` of the model `M'` loses in `M`, if the rows that it plays agree up
to a cost `c` and the two variances. -/
private theorem loss_le {M M' : Episodic S A H ℝ} {π : Nat → S → A} {c : Nat → S → A → ℝ}
    (hM : M.IsStandard) (hM' : M'.IsStandard) (rewards : M'.r = M.r) (hH : 0 < H) (hlam : 0 ≤ lam)
    (optimal : ∀ j, M'.V (fun j => deterministic (π j)) j = M'.Vopt j)
    (agree : ∀ j < H, ∀ s,
      |M'.P j s (π j s) ⬝ᵥ M'.Vopt (j + 1) - M.P j s (π j s) ⬝ᵥ M'.Vopt (j + 1)| ≤ c j s (π j s) +
        lam * distVar (M.P j s (π j s)) (M.Vopt (j + 1)) +
        distVar (M.P j s (π j s)) (surplus M M'.Vopt (j + 1)) / (8 * H)) (s : S) :
    loss M π 0 s + 3 / 2 * surplus M M'.Vopt 0 s ≤
      2 * lam * H ^ 2 + 2 * (M.withReward c).V (fun j => deterministic (π j)) 0 s := by
  have : Nonempty A := ⟨π 0 s⟩
  have range (j t) : -H ≤ surplus M M'.Vopt j t ∧ surplus M M'.Vopt j t ≤ H := by
    rw [surplus]; constructor <;> linarith [hM.Vopt_mem_horizon j t, hM'.Vopt_mem_horizon j t]
  suffices ∀ j s,
      loss M π j s + 3 / 2 * surplus M M'.Vopt j s + surplus M M'.Vopt j s ^ 2 / (4 * H) ≤
      2 * lam * varianceBudget M j s + 2 * (M.withReward c).V (fun j => deterministic (π j)) j s by
    linarith [this 0 s, mul_le_mul_of_nonneg_left (varianceBudget_mem hM 0 s).2 hlam,
      show 0 ≤ surplus M M'.Vopt 0 s ^ 2 / (4 * H) by positivity]
  intro j
  induction j using backward_induction H with
  | last j hj => simp [loss, surplus, varianceBudget, Vopt_of_le _ hj, V_of_le _ _ hj]
  | step j hj ih =>
    intro s
    have row := (hM.kernel j).row s (π j s)
    have next := row.mean_mono fun t _ => ih t
    have error := agree j hj s
    have gap := M.gap_nonneg hj s (π j s)
    have drift : surplus M M'.Vopt j s - M.P j s (π j s) ⬝ᵥ surplus M M'.Vopt (j + 1) =
        M'.P j s (π j s) ⬝ᵥ M'.Vopt (j + 1) - M.P j s (π j s) ⬝ᵥ M'.Vopt (j + 1) -
          M.gap j s (π j s) := by
      unfold surplus
      rw [mean_sub, ← optimal j, V_deterministic _ _ hj, optimal, rewards, Episodic.gap, Qopt,
        backup]
      ring
    generalize M'.P j s (π j s) ⬝ᵥ M'.Vopt (j + 1) - M.P j s (π j s) ⬝ᵥ M'.Vopt (j + 1) = y
      at error drift
    have squares :
        (surplus M M'.Vopt j s ^ 2 - (M.P j s (π j s) ⬝ᵥ surplus M M'.Vopt (j + 1)) ^ 2) / (4 * H) ≤
          (|y| + M.gap j s (π j s)) / 2 := by
      have := abs_mul_le (abs_sub y (M.gap j s (π j s))) (d := 2 * H)
        (b := surplus M M'.Vopt j s + M.P j s (π j s) ⬝ᵥ surplus M M'.Vopt (j + 1))
        (abs_le.2 (by constructor <;> linarith [range j s, row.mean_mem (range (j + 1))]))
      rw [← drift, abs_of_nonneg gap] at this
      exact (div_le_iff₀ (by positivity)).2 (by linarith [(abs_le.1 this).2])
    mean_simp row at next
    rw [distVar.eq_1 _ (surplus M M'.Vopt (j + 1))] at error
    rw [loss_eq M π hj, V_deterministic _ _ hj]
    dsimp only
    linarith [le_abs_self y,
      mul_le_mul_of_nonneg_left (distVar_le_varianceBudget hM hj s (π j s)) hlam]

/-- The cost of a pair after the history `h`. -/
private noncomputable def cost (H : Nat) (s₀ : S) (L lam : ℝ) (h : History Θ A S) (_ : Nat) (s : S)
    (a : A) : ℝ := lagCost H 0 ((9 / (2 * lam) + (9 * card S + 38) * H) * L) (visitCount H s₀ h s a)

open Classical in
/-- Zero if the model is close to the estimates of `h`, and otherwise one. -/
private noncomputable def misfit (M : Episodic S A H ℝ) (s₀ : S) (L : ℝ) (h : History Θ A S) : ℝ :=
  if AtOptimal M s₀ L BernsteinClose h ∧ AtVisited M s₀ L UniformClose h then 0 else 1

omit [Fintype Θ] in
/-- The loss in one episode, for the true model `M` and the sample `M'`. -/
private theorem loss_le_cost {M M' : Episodic S A H ℝ} {π : Nat → S → A} (hM : M.IsHomogeneous)
    (hM' : M'.IsHomogeneous) (rewards : M'.r = M.r) (hH : 0 < H) (hL : 0 ≤ L) (hlam : 0 < lam)
    (optimal : ∀ j, M'.V (fun j => deterministic (π j)) j = M'.Vopt j) (h : History Θ A S) :
    loss M π 0 s₀ ≤ 2 * lam * H ^ 2 +
      2 * (M.withReward (cost H s₀ L lam h)).V (fun j => deterministic (π j)) 0 s₀ +
      3 / 2 * (H * misfit M s₀ L h + M.Vopt 0 s₀) +
      3 / 2 * (H * misfit M' s₀ L h - M'.Vopt 0 s₀) := by
  have : Nonempty A := ⟨π 0 s₀⟩
  have costs := hM.expectedSum_mono (π := fun j => deterministic (π j)) (c := fun _ _ _ => 0)
    (c' := cost H s₀ L lam h) (fun _ => isStochastic_deterministic _)
    (fun _ _ _ _ => lagCost_nonneg le_rfl (by positivity)) s₀
  rw [expectedSum, sum_eq_zero (by simp [dotProduct]), expectedSum_eq] at costs
  have crude : loss M π 0 s₀ + 3 / 2 * (M'.Vopt 0 s₀ - M.Vopt 0 s₀) ≤ 3 / 2 * H := by
    rw [loss]
    linarith [hM.Vopt_mem_horizon 0 s₀, hM'.Vopt_mem_horizon 0 s₀,
      (hM.V_mem (fun j => isStochastic_deterministic (π j)) 0 s₀).1]
  have : 0 ≤ lam * H ^ 2 := by positivity
  unfold misfit
  split <;> split
  case isTrue.isTrue good good' =>
    have := loss_le (c := cost H s₀ L lam h) hM.toIsStandard hM'.toIsStandard rewards hH
      (le_of_lt hlam) optimal (fun j hj s => ?_) s₀
    · rw [surplus] at this
      linarith
    have row := (hM.kernel 0).row s (π j s)
    have row' := (hM'.kernel 0).row s (π j s)
    rw [hM.P_eq j, hM'.P_eq j, add_assoc]
    refine le_lagCost_add (by positivity) (abs_le.2 ?_) fun visited => ?_
    · constructor <;> linarith [row.mean_mem (hM'.Vopt_mem_horizon (j + 1)),
        row'.mean_mem (hM'.Vopt_mem_horizon (j + 1))]
    · unfold surplus
      linarith [abs_mean_sub_le row row' (isDist_estimate ..) (cast_pos.2 hH) (by positivity) hlam
        (hM.Vopt_mem_horizon _) (hM'.Vopt_mem_horizon _) (good.1 j hj s _ visited)
        (good'.1 j hj s _ visited) (good.2 s _ visited) (good'.2 s _ visited)]
  all_goals linarith

private theorem procMean_misfit_le {M : Episodic S A H ℝ} {agent : Agent Θ A S ℝ} {δ : ℝ} {k : Nat}
    (hM : M.IsHomogeneous) (ha : IsStochastic agent) (hL : IsLevel (card S) (card A) H K δ L)
    (hk : k < K) : procMean (M.law s₀ agent) (k * H) (misfit M s₀ L) [] ≤ δ := by
  have hp := hM.law ha s₀
  obtain ⟨-, close, -, uniform⟩ := confidence (s₀ := s₀) hM ha hL.horizon hL.pos K
  rw [← hp.procMean_past (Nat.mul_le_mul_right H (Nat.le_of_lt hk))]
  refine le_trans (hp.procMean_mono fun h _ => ?_)
    (le_trans (hp.procProb_le_add close uniform fun _ _ => id) ?_)
  · split
    · unfold misfit; split <;> simp
    next fine =>
      exact le_of_eq (if_pos ⟨of_not_failsOnce (fine ∘ .inl) hk, of_not_failsOnce (fine ∘ .inr) hk⟩)
  · linarith [hL.budget, hL.exp_le, exp_pos (-L),
      show 0 ≤ H * (card S * card A * (K * H) * exp (-L)) by positivity]

variable {μ : Θ → ℝ} {P : Θ → S → A → S → ℝ} {π : Θ → Nat → S → A} {r : Nat → S → A → ℝ}
  (hμ : IsDist μ) (hM : ∀ θ, (model H P r θ).IsStandard)
  (optimal : ∀ θ j, (model H P r θ).V (fun j => deterministic (π θ j)) j = (model H P r θ).Vopt j)
include hμ hM optimal

/-- The Bayesian regret of episode `k`. The optimal values of the two models cancel in the mean. -/
private theorem episode_le {δ : ℝ} {k : Nat} (hL : IsLevel (card S) (card A) H K δ L)
    (hlam : 0 < lam) (hk : k < K) :
    let E (θ : Θ) (F : History Θ A S → ℝ) :=
      procMean ((model H P r θ).law s₀ (agent H s₀ μ P π)) (k * H) F []
    (μ ⬝ᵥ fun θ => E θ ((model H P r θ).episodeRegret s₀ (agent H s₀ μ P π))) ≤
      2 * lam * H ^ 2 + 3 * H * δ +
      2 * μ ⬝ᵥ fun θ =>
        E θ ((model H P r θ).episodeMean s₀ (agent H s₀ μ P π) (cost H s₀ L lam)) := by
  intro E
  have ha := isStochastic_agent (s₀ := s₀) (π := π) hμ hM
  have hp (θ : Θ) := (hM θ).law ha s₀
  let sample (h : History Θ A S) (z : Θ) :=
    H * misfit (model H P r z) s₀ L h - (model H P r z).Vopt 0 s₀
  have given (θ : Θ) (h : History Θ A S) (hh : H ∣ h.length) :
      (model H P r θ).episodeRegret s₀ (agent H s₀ μ P π) h ≤ 2 * lam * H ^ 2 +
        2 * (model H P r θ).episodeMean s₀ (agent H s₀ μ P π) (cost H s₀ L lam) h +
        3 / 2 * (H * misfit (model H P r θ) s₀ L h + (model H P r θ).Vopt 0 s₀) +
        3 / 2 * posterior H s₀ μ P h ⬝ᵥ sample h := by
    have post := isDist_posterior (s₀ := s₀) hμ hM h
    have := post.mean_mono fun z _ => loss_le_cost (s₀ := s₀) (M := model H P r θ)
      (M' := model H P r z) ⟨hM θ, fun _ => rfl⟩ ⟨hM z, fun _ => rfl⟩ rfl hL.horizon
      (le_of_lt hL.pos) hlam (optimal z) h
    simp only [episodeRegret, episodeMean_eq hμ hM hh, loss, sample] at this ⊢
    mean_simp post at this ⊢
    exact this
  have mean := hμ.mean_mono fun θ _ => (hp θ).procMean_mono (n := k * H) (h := [])
    fun h reach => given θ h (reach.length ▸ Nat.dvd_mul_left ..)
  have rare := hμ.dotProduct_le fun θ =>
    procMean_misfit_le (s₀ := s₀) (M := model H P r θ) ⟨hM θ, fun _ => rfl⟩ ha hL hk
  simp only [procMean_add, procMean_const_mul, (hp _).procMean_const, mean_add, mean_const_mul,
    mean_posterior hμ hM] at mean
  simp only [sample, procMean_sub, procMean_const_mul, (hp _).procMean_const] at mean
  mean_simp hμ at mean
  simp only [E]
  linarith [mul_le_mul_of_nonneg_left rare (cast_nonneg H)]

/-- **Posterior sampling.** For any prior, and any optimal policies `π θ`, the Bayesian regret is at
most `9 H L √(S A K) + 18 (S + 5) H S A L² + 2 H² S A`, where `L ≥ log (3 H S A T²)`. -/
@[result "online.psrl"]
theorem bayesRegret_le (hH : 0 < H) (hK : 0 < K)
    (hL : log (3 * H * card S * card A * (K * H) ^ 2 : ℝ) ≤ L) : bayesRegret H s₀ μ P π r K ≤
      9 * H * L * √((card S : ℝ) * card A * K) + 18 * (card S + 5) * H * card S * card A * L ^ 2 +
        2 * H ^ 2 * card S * card A := by
  have ha := isStochastic_agent (s₀ := s₀) (π := π) hμ hM
  have level : IsLevel (card S) (card A) H K (1 / (K * H) : ℝ) L :=
    ⟨card_pos (h := ⟨s₀⟩), card_pos (h := hμ.nonempty.elim fun θ => ⟨π θ 0 s₀⟩), hH, hK,
      by positivity, (div_le_one (by positivity)).2 (by linarith [Nat.mul_pos hK hH]),
      le_trans (le_of_eq (by congr 1; ring)) hL⟩
  have L_pos := level.pos
  obtain ⟨lam, hlam, variances, counts⟩ := level.exists_balance
  have hC : 0 ≤ (9 / (2 * lam) + (9 * card S + 38) * H) * L := by positivity
  have costs (θ : Θ) : procMean ((model H P r θ).law s₀ (agent H s₀ μ P π)) (K * H)
      (costSum H s₀ (cost H s₀ L lam)) [] ≤ H ^ 2 * (card S * card A) +
        (9 / (2 * lam) + (9 * card S + 38) * H) * L * (card S * card A) * L :=
    ((hM θ).law ha s₀).procMean_le fun h reach => le_trans (lag hH le_rfl hC s₀ h) (by
      rw [reach.length, cast_mul]
      linarith [mul_le_mul_of_nonneg_left level.one_add_log_le
        (mul_nonneg hC (show (0 : ℝ) ≤ card S * card A by positivity))])
  have total := hμ.dotProduct_le costs
  have episodes := sum_range_le_sum_range fun k =>
    episode_le (s₀ := s₀) (k := k) hμ hM optimal level hlam
  simp only [(hM _).procMean_costSum ha, mean_sum] at total
  simp only [sum_add_distrib, sum_const, List.length_range, ← mul_sum] at episodes
  simp only [bayesRegret, (hM _).meanRegret_eq_sum ha, mean_sum]
  have failures : (K : ℝ) * (3 * H * (1 / (K * H))) = 3 := by field
  have : (1 : ℝ) * 1 * 1 ^ 2 ≤ H * (card S * card A) * L ^ 2 := by
    gcongr [level.one_le, level.one_le_pairs]
  linarith [show 0 ≤ H * L * √((card S : ℝ) * card A * K) by positivity]

end Formal.Online.PSRL
