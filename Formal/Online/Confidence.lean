module

public import Formal.Chain.Closeness
public import Formal.MDP.Transfer
public import Formal.Online.Level
import Formal.Foundation.Grid

/-!
# The estimates are close in every episode

Each condition of `Formal.Chain.Closeness` holds at the start of every episode, at every visited
pair, outside a small probability. The agent is arbitrary. The first three are bounds for
independent draws, moved to the random count by `transfer`. The fourth depends only on a pair's
vector of successor counts, so it is a union over those vectors.
-/

@[expose] public section

namespace Formal.Online

open Episodic

variable {ℝ : Type} [RealField ℝ] {Z : Type _} {A : Type _} {S : Type _} [Fintype A] [Fintype S]
  {H K : Nat} {M : Episodic S A H ℝ} {s₀ : S} {agent : Agent Z A S ℝ} {L ε : ℝ}

/-- After the history `h`, the estimate of each pair with `n ≥ 1` visits is `Close`, with
`ℓ = L / n`. -/
def AtVisited (M : Episodic S A H ℝ) (s₀ : S) (L : ℝ) (Close : ℝ → (S → ℝ) → (S → ℝ) → Prop)
    (h : History Z A S) : Prop := ∀ s a, 0 < visitCount H s₀ h s a →
  Close (L / visitCount H s₀ h s a) (M.P 0 s a) (estimate H s₀ h s a)

/-- `AtVisited`, for a condition on the optimal value that follows each step. -/
def AtOptimal (M : Episodic S A H ℝ) (s₀ : S) (L : ℝ)
    (Close : ℝ → (S → ℝ) → ℝ → (S → ℝ) → (S → ℝ) → Prop) (h : History Z A S) : Prop :=
  ∀ j < H, AtVisited M s₀ L (Close H (M.Vopt (j + 1))) h

/-- `Good` fails at the start of one of the first `K` episodes of `h`. -/
def FailsOnce (H K : Nat) (Good : History Z A S → Prop) (h : History Z A S) : Prop :=
  ∃ k < K, ¬Good (past h (k * H))

omit [Fintype A] [Fintype S] in
theorem of_not_failsOnce {Good : History Z A S → Prop} {h : History Z A S} {k : Nat}
    (fine : ¬FailsOnce H K Good h) (hk : k < K) : Good (past h (k * H)) :=
  Classical.byContradiction fun bad => fine ⟨k, hk, bad⟩

variable [Fintype Z] (hM : M.IsHomogeneous) (ha : IsStochastic agent) (hH : 0 < H)
include hM ha hH

/-- The union over the pairs. Before the last episode, each count is below `T`. -/
private theorem fails_le_of_pair {Close : ℝ → (S → ℝ) → (S → ℝ) → Prop}
    (pair : ∀ s a, procProb (M.law s₀ agent) (K * H) (fun h => ∃ N < K * H, 0 < N ∧ ∃ g, g <:+ h ∧
      visitCount H s₀ g s a = N ∧ ¬Close (L / N) (M.P 0 s a) (estimate H s₀ g s a)) ≤ K * H * ε) :
    procProb (M.law s₀ agent) (K * H) (FailsOnce H K (AtVisited M s₀ L Close)) ≤
      card S * card A * (K * H) * ε := by
  have hp := hM.law ha s₀
  rw [mul_assoc, mul_assoc]
  refine hp.procProb_le_of_imp (hp.procProb_exists_le fun s => hp.procProb_exists_le (pair s))
    fun h _ ⟨k, hk, bad⟩ => ?_
  simp only [AtVisited, Classical.not_forall] at bad
  obtain ⟨s, a, visited, far⟩ := bad
  exact ⟨s, a, _, Nat.lt_of_le_of_lt (Nat.le_trans (tally_le_length ..) (length_past_le ..))
    (Nat.mul_lt_mul_of_pos_right hk hH), visited, _, past_suffix .., rfl, far⟩

open Classical in
/-- A bound for independent draws holds at every step, pair and count. The last step needs none. -/
private theorem fails_atOptimal_le {Close : ℝ → (S → ℝ) → ℝ → (S → ℝ) → (S → ℝ) → Prop} (hL : 0 < L)
    (hε : 0 ≤ ε) (zero : ∀ ℓ μ ν, 0 ≤ ℓ → Close H (fun _ => 0) ℓ μ ν)
    (iid : ∀ μ f N, IsDist μ → 0 < N → (∀ t, 0 ≤ f t ∧ f t ≤ (H : ℝ)) →
      eventProb (iidDist μ N) (fun x => ¬Close H f (L / N) μ (empiricalDist x)) ≤ ε) :
    procProb (M.law s₀ agent) (K * H) (FailsOnce H K (AtOptimal M s₀ L Close)) ≤
      (H - 1) * (card S * card A * (K * H) * ε) := by
  have hp := hM.law ha s₀
  have : Nonempty A := (ha.row []).nonempty.elim (⟨·.2⟩)
  have step (j : Nat) := fails_le_of_pair (s₀ := s₀) (K := K) (L := L) (ε := ε)
    (Close := Close H (M.Vopt (j + 1))) hM ha hH fun s a => by
      rw [← cast_mul]
      refine hp.procProb_exists_lt_le fun N _ => ?_
      obtain rfl | hN := Nat.eq_zero_or_pos N
      · exact hp.procProb_le_of_not hε (by simp)
      · exact hp.procProb_le_of_imp (le_trans (transfer_estimate hM ha s a hN
          (¬Close H (M.Vopt (j + 1)) (L / N) (M.P 0 s a) ·) _)
          (iid _ _ N ((hM.kernel 0).row s a) hN (hM.Vopt_mem_horizon _))) fun _ _ => (·.2)
  rw [show (H : ℝ) - 1 = (H - 1 : Nat) by rw [cast_sub hH, cast_one]]
  refine hp.procProb_le_of_imp (hp.procProb_exists_lt_le fun j _ => step j)
    fun h _ ⟨k, hk, bad⟩ => ?_
  simp only [AtOptimal, Classical.not_forall] at bad
  obtain ⟨j, hj, bad⟩ := bad
  refine ⟨j, Nat.lt_of_not_le fun last => bad fun s a _ => ?_, k, hk, bad⟩
  rw [M.Vopt_of_le (by omega)]
  exact zero _ _ _ (by positivity)

omit hH in
/-- One vector `c` of successor counts that is not uniformly close has a function that shows it, and
Chernoff's bound for that function makes the vector unlikely. -/
private theorem procProb_counts_le (s : S) (a : A) (c : S → Nat) (T : Nat) :
    procProb (M.law s₀ agent) T (fun h => ∃ g, g <:+ h ∧ 0 < visitCount H s₀ g s a ∧
      (∀ t, (successors H s₀ s a g).count t = c t) ∧
      ¬UniformClose (L / visitCount H s₀ g s a) (M.P 0 s a) (estimate H s₀ g s a)) ≤
      exp (-L) ^ card S := by
  have hp := hM.law ha s₀
  by_cases occurs : ∃ g : History Z A S, 0 < visitCount H s₀ g s a ∧
    (∀ t, (successors H s₀ s a g).count t = c t) ∧
    ¬UniformClose (L / visitCount H s₀ g s a) (M.P 0 s a) (estimate H s₀ g s a)
  · obtain ⟨g₀, hN, counts₀, far⟩ := occurs
    obtain ⟨f, hf⟩ := Classical.not_forall.1 far
    have tail := le_trans (transfer_estimate (s₀ := s₀) hM ha s a hN
      (logMeanExp (M.P 0 s a) f + card S * (L / visitCount H s₀ g₀ s a) < · ⬝ᵥ f) T)
      (((hM.kernel 0).row s a).chernoff hN f _)
    rw [show -((visitCount H s₀ g₀ s a : ℝ) * (card S * (L / visitCount H s₀ g₀ s a))) =
      card S * -L by field, exp_nat_mul] at tail
    refine hp.procProb_le_of_imp tail fun h _ ⟨g, hg, _, counts, _⟩ => ?_
    have same : visitCount H s₀ g s a = visitCount H s₀ g₀ s a := by
      simp only [← length_successors]
      exact (List.perm_iff_count.2 fun t => (counts t).trans (counts₀ t).symm).length_eq
    have : (estimate H s₀ g s a : S → ℝ) = estimate H s₀ g₀ s a :=
      funext fun t => by simp only [estimate, same, counts, counts₀]
    exact ⟨g, hg, same, this ▸ not_le.1 hf⟩
  · exact hp.procProb_le_of_not (by positivity) fun _ _ ⟨g, _, hg⟩ => occurs ⟨g, hg⟩

theorem fails_uniformClose_le (L : ℝ) (K : Nat) :
    procProb (M.law s₀ agent) (K * H) (FailsOnce H K (AtVisited M s₀ L UniformClose)) ≤
      card S * card A * (K * H) * exp (-L) := by
  have hp := hM.law ha s₀
  refine fails_le_of_pair hM ha hH fun s a =>
    le_of_le_pow hp.procProb_le_one (by positivity) (card_pos (h := ⟨s⟩)) ?_
  have vectors : ((K : ℝ) * H) ^ card S = card (S → Fin (K * H)) := by simp [card_fun]
  rw [mul_pow, vectors]
  refine hp.procProb_le_of_imp (hp.procProb_exists_le fun c : S → Fin (K * H) =>
    procProb_counts_le hM ha s a (c ·) _) fun h _ ⟨N, hN, visited, g, hg, count, far⟩ => ?_
  subst count
  exact ⟨fun t => ⟨(successors H s₀ s a g).count t,
    Nat.lt_of_le_of_lt List.count_le_length (length_successors g ▸ hN)⟩, g, hg, visited,
    fun _ => rfl, far⟩

/-- For any agent, each kind of closeness holds in all episodes, at all steps and visited pairs,
outside a small multiple of `ρ = S A T exp (-L)`. -/
@[result "online.confidence"]
theorem confidence (hL : 0 < L) (K : Nat) :
    let fails (Good : History Z A S → Prop) :=
      procProb (M.law s₀ agent) (K * H) (FailsOnce H K Good)
    let ρ : ℝ := card S * card A * (K * H) * exp (-L)
    fails (AtOptimal M s₀ L HoeffdingClose) ≤ 2 * (H - 1) * ρ ∧
    fails (AtOptimal M s₀ L BernsteinClose) ≤ 2 * (H - 1) * ρ ∧
    fails (AtOptimal M s₀ L VarianceClose) ≤ (H - 1) * ρ ∧
    fails (AtVisited M s₀ L UniformClose) ≤ ρ := by
  dsimp only
  refine ⟨?_, ?_, ?_, fails_uniformClose_le hM ha hH L K⟩
  · refine le_trans (fails_atOptimal_le hM ha hH hL (by positivity) (fun _ _ _ _ => ?_)
      fun _ _ _ hμ hN hf => hμ.eventProb_not_hoeffdingClose hN hL hf (cast_pos.2 hH)) (by linarith)
    simp only [HoeffdingClose, dotProduct_const, mul_zero, sub_self, abs_zero]
    positivity
  · refine le_trans (fails_atOptimal_le hM ha hH hL (by positivity) (fun _ _ _ _ => ?_)
      fun _ _ _ hμ hN hf => hμ.eventProb_not_bernsteinClose hN hL hf) (by linarith)
    simp only [BernsteinClose, dotProduct_const, mul_zero, sub_self, abs_zero]
    positivity
  · refine fails_atOptimal_le hM ha hH hL (by positivity) (fun _ _ _ _ => ?_)
      fun _ _ _ hμ hN hf => hμ.eventProb_not_varianceClose hN hL hf
    simp only [VarianceClose, distVar, sq, dotProduct_const, mul_zero, sub_self]
    positivity

end Formal.Online
