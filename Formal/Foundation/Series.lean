module

public import Formal.Foundation.Limit

/-!
# Series

`HasSum f a` says that the partial sums of `f` converge to `a`, and `∑' n, f n` is that limit.

## Implementation notes

Mathlib's `HasSum` asks for unconditional convergence; ours is the ordered limit. The two agree on
absolutely convergent series, and every series of this library is one. A divergent series has the
value `0`, so each theorem about a `∑'` comes with a `HasSum`.
-/

@[expose] public section

namespace Formal

section OrderedField

variable {K : Type} [OrderedField K] {f g : Nat → K} {a b c : K}

/-- The partial sums of `f` converge to `a`. -/
def HasSum (f : Nat → K) (a : K) : Prop := Tendsto (fun n => ∑ i < n, f i) a

/-- The partial sums of `f` converge. -/
def Summable (f : Nat → K) : Prop := ∃ a, HasSum f a

/-- The sum of a series, written `∑' n, f n`; `0` if it diverges. -/
noncomputable def tsum (f : Nat → K) : K := lim fun n => ∑ i < n, f i

open Lean in
@[inherit_doc tsum]
scoped macro "∑'" xs:explicitBinders ", " body:term:67 : term =>
  return ⟨← expandExplicitBinders ``tsum xs body⟩

/-- Prints series with `∑'`. -/
@[scoped app_unexpander tsum] meta def unexpandTsum : Lean.PrettyPrinter.Unexpander
  | `($_ fun $x:ident => $body) => `(∑' $x:ident, $body)
  | _ => throw ()

theorem Summable.hasSum (h : Summable f) : HasSum f (∑' n, f n) := tendsto_lim h
theorem hasSum_zero : HasSum (fun _ => (0 : K)) 0 := by simp [HasSum, tendsto_const]

namespace HasSum

theorem tendsto (h : HasSum f a) : Tendsto (fun n => ∑ i < n, f i) a := h
theorem summable (h : HasSum f a) : Summable f := ⟨a, h⟩
@[hunt_adapter] theorem tsum_eq (h : HasSum f a) : ∑' n, f n = a := h.tendsto.lim_eq
theorem unique (ha : HasSum f a) (hb : HasSum f b) : a = b := ha.tendsto.unique hb
theorem congr (h : HasSum f a) (hg : ∀ n, f n = g n) : HasSum g a := funext hg ▸ h

theorem add (hf : HasSum f a) (hg : HasSum g b) : HasSum (fun n => f n + g n) (a + b) :=
  (hf.tendsto.add hg).congr fun _ => sum_add_distrib.symm

theorem sub (hf : HasSum f a) (hg : HasSum g b) : HasSum (fun n => f n - g n) (a - b) :=
  (hf.tendsto.sub hg).congr fun _ => sum_sub_distrib.symm

theorem mul_left (h : HasSum f a) (c : K) : HasSum (fun n => c * f n) (c * a) :=
  (h.tendsto.const_mul c).congr fun _ => mul_sum c

theorem mul_right (h : HasSum f a) (c : K) : HasSum (fun n => f n * c) (a * c) :=
  (h.tendsto.mul_const c).congr fun _ => sum_mul c

theorem le_of_le (hf : HasSum f a) (hg : HasSum g b) (h : ∀ n, f n ≤ g n) : a ≤ b :=
  hf.tendsto.le_of_le hg fun _ => by gcongr

theorem nonneg (hf : HasSum f a) (h : ∀ n, 0 ≤ f n) : 0 ≤ a := hasSum_zero.le_of_le hf h

theorem abs_le (hf : HasSum f a) (hg : HasSum g b) (h : ∀ n, |f n| ≤ g n) : |a| ≤ b :=
  hf.tendsto.abs.le_of_le hg fun _ => le_trans (abs_sum_le_sum_abs f) (by gcongr)

theorem sum_le (hf : HasSum f a) (h : ∀ n, 0 ≤ f n) (n : Nat) : ∑ i < n, f i ≤ a :=
  hf.tendsto.le_of_monotone (fun _ => by gcongr) n

/-- The tail of a series. -/
theorem tail (h : HasSum f a) (k : Nat) : HasSum (fun n => f (k + n)) (a - ∑ i < k, f i) :=
  ((h.tendsto.shift k).sub (tendsto_const _)).congr fun n => by
    simp [Nat.add_comm n, sum_range_add]

theorem succ (h : HasSum f a) : HasSum (fun n => f (n + 1)) (a - f 0) := by
  simpa [Nat.add_comm] using h.tail 1

theorem tendsto_zero (h : HasSum f a) : Tendsto f 0 := by
  simpa [sum_range_succ] using (h.tendsto.shift 1).sub h

end HasSum

theorem hasSum_sum {ι : Type _} (l : List ι) {f : ι → Nat → K} {a : ι → K}
    (h : ∀ i, HasSum (f i) (a i)) : HasSum (fun n => ∑ i ∈ l, f i n) (∑ i ∈ l, a i) :=
  (tendsto_sum l h).congr fun _ => sum_comm

/-- Dominated convergence for series, when the terms tend to zero. -/
theorem tendsto_zero_of_hasSum_of_le {f : Nat → Nat → K} {g s : Nat → K} (hg : HasSum g b)
    (hs : ∀ n, HasSum (f n) (s n)) (hfg : ∀ n k, |f n k| ≤ g k) (hf : ∀ k, Tendsto (f · k) 0) :
    Tendsto s 0 := by
  refine tendsto_of_abs_le_mul 2 fun ε hε => ?_
  obtain ⟨N, hN⟩ := (hg ε hε).exists
  refine (tendsto_sum (.range N) hf ε hε).mono fun n hn => ?_
  have tail := ((hs n).tail N).abs_le (hg.tail N) fun _ => hfg n _
  simp only [sum_const, mul_zero] at hn hN
  grind

private theorem sum_abs_mul_rev_le {ε : K} (hf : HasSum (|f ·|) a) (hg : ∀ k, |g k| ≤ ε) (m : Nat) :
    ∑ k < m, |f (m - 1 - k)| * |g k| ≤ a * ε := calc
  ∑ k < m, |f (m - 1 - k)| * |g k| ≤ ∑ k < m, |f (m - 1 - k)| * ε := by gcongr
  _ ≤ a * ε := by
    rw [← sum_mul, sum_range_reflect (|f ·|)]
    exact mul_le_mul_of_nonneg_right (hf.sum_le (abs_nonneg <| f ·) m) (by grind [hg 0])

/-- The convolution of an absolutely convergent series with a null sequence is null. -/
theorem tendsto_sum_mul_rev (hf : HasSum (|f ·|) a) (hg : Tendsto g 0) :
    Tendsto (fun n => ∑ k < n, f (n - 1 - k) * g k) 0 := by
  refine tendsto_of_abs_le_mul (1 + a) fun ε hε => ?_
  obtain ⟨N, hN⟩ := hg ε hε
  have head : Tendsto (fun n => ∑ k < N, |f (n - 1 - k)| * |g k|) 0 := by
    simpa using tendsto_sum (.range N) fun k =>
      (hf.tendsto_zero.comp (k := (· - 1 - k)) fun M => ⟨M + k + 1, by omega⟩).mul_const |g k|
  refine ((head.eventually_lt hε).and (eventually_ge N)).mono fun n ⟨h, hn⟩ => ?_
  obtain ⟨m, rfl⟩ := Nat.exists_eq_add_of_le hn
  have tail := sum_abs_mul_rev_le hf (g := fun k => g (N + k)) (ε := ε)
    (fun k => by grind [hN (N + k)]) m
  rw [sub_zero]
  refine le_trans (abs_sum_le_sum_abs _) ?_
  simp only [sum_range_add, abs_mul, show ∀ k, N + m - 1 - (N + k) = m - 1 - k by omega]
  linarith

/-- The Cauchy product of two series, one of which converges absolutely. -/
theorem HasSum.mul (hf : HasSum f a) (habs : Summable (|f ·|)) (hg : HasSum g b) :
    HasSum (fun n => ∑ k < n + 1, f (n - k) * g k) (a * b) := by
  have partials (n : Nat) : ∑ m < n, ∑ k < m + 1, f (m - k) * g k =
      ∑ k < n, f (n - 1 - k) * ∑ j < k + 1, g j := by
    induction n with
    | zero => rfl
    | succ n ih =>
      rw [sum_range_succ, ih]
      simp [sum_range_succ g, mul_add, sum_add_distrib, Nat.sub_sub, Nat.add_comm 1,
        sum_range_succ' fun k => f (n - k) * sum _ g]
  have rest := tendsto_sum_mul_rev habs.hasSum
    (sub_self b ▸ (hg.tendsto.shift 1).sub (tendsto_const b))
  refine (add_zero (a * b) ▸ (hf.tendsto.mul_const b).add rest).congr fun n => ?_
  rw [partials, ← sum_range_reflect f]
  simp [mul_sub, sum_sub_distrib, sum_mul]

end OrderedField

variable {ℝ : Type} [RealField ℝ] {f g : Nat → ℝ} {x c : ℝ}

theorem summable_of_sum_le (h : ∀ n, 0 ≤ f n) (hc : ∀ n, ∑ i < n, f i ≤ c) : Summable f :=
  exists_tendsto_of_monotone (fun _ => by gcongr) hc

/-- The comparison test. -/
theorem Summable.of_abs_le (hg : Summable g) (h : ∀ n, |f n| ≤ g n) : Summable f := by
  have hg2 := hg.hasSum.mul_left 2
  obtain ⟨a, ha⟩ := summable_of_sum_le (f := fun n => f n + g n) (fun n => by grind) fun n =>
    le_trans (sum_range_le_sum_range fun i _ => by grind) (hg2.sum_le (fun i => by grind) n)
  exact ⟨_, by simpa using ha.sub hg.hasSum⟩

/-- The geometric series. -/
@[hunt_rule] theorem hasSum_geometric (h0 : 0 ≤ x) (h1 : x < 1) : HasSum (x ^ ·) (1 / (1 - x)) := by
  have := ((tendsto_const 1).sub (tendsto_pow_zero h0 h1)).div_const (1 - x)
  rw [sub_zero] at this
  exact this.congr fun n => by field [one_sub_mul_geom_sum x n]

theorem summable_of_abs_le_geometric (h0 : 0 ≤ x) (h1 : x < 1) (h : ∀ n, |f n| ≤ c * x ^ n) :
    Summable f := ((hasSum_geometric h0 h1).mul_left c).summable.of_abs_le h

end Formal
