module

public import Formal.Foundation.Gram
public import Formal.Foundation.Result

/-!
# The elliptical potential

Measure each vector in the inverse of the Gram matrix of those before it. The squares total at most
a constant times `d log n`: few vectors can point in a new direction.

## Implementation notes

The usual proof takes the logarithm of a determinant. Here the trace of the inverse shows that
doubling the ridge lowers the total by at most `2 d`, and a ridge of `n` leaves at most `1`.
-/

@[expose] public section

namespace Formal.Linear

open Matrix

section OrderedField
variable {K : Type} [OrderedField K] {ι : Type _} {κ : Type _} [Fintype ι] {x : κ → ι → K} {s : K}

/-- The sum over a list of `x iᵀ Λ⁻¹ x i`, where `Λ` is the Gram matrix of the entries after `i`.
The list has its newest entry first, so those are the earlier ones. -/
noncomputable def ellipticalSum (s : K) (x : κ → ι → K) : List κ → K
  | [] => 0
  | i :: l => ellipticalSum s x l + x i ⬝ᵥ (ridgeGram s x l)⁻¹ *ᵥ x i

private theorem term_le_double (hs : 0 < s) (l : List κ) (v : ι → K) :
    v ⬝ᵥ (ridgeGram s x l)⁻¹ *ᵥ v ≤ v ⬝ᵥ (ridgeGram (2 * s) x l)⁻¹ *ᵥ v +
      s * ((ridgeGram s x l)⁻¹ *ᵥ v) ⬝ᵥ (ridgeGram s x l)⁻¹ *ᵥ v := by
  have solves := (isCoercive_ridgeGram x l hs).isInverse.mulVec_cancel v
  generalize (ridgeGram s x l)⁻¹ *ᵥ v = u at solves ⊢
  have form := dotProduct_ridgeGram (s := s) x l u
  rw [solves] at form
  linarith [(isCoercive_ridgeGram (s := 2 * s) x l (by linarith)).le_inv u v,
    dotProduct_ridgeGram (s := 2 * s) x l u, dotProduct_comm u v]

variable (hx : ∀ i, x i ⬝ᵥ x i ≤ 1)
include hx

private theorem term_le (hs : 0 < s) (l : List κ) (i : κ) :
    x i ⬝ᵥ (ridgeGram s x l)⁻¹ *ᵥ x i ≤ 1 / s :=
  le_trans ((isCoercive_ridgeGram x l hs).inv_le (x i)) (by gcongr [hx i])

/-- Each vector lowers the trace of the inverse. -/
private theorem sq_le_trace_sub (hs : 1 ≤ s) (l : List κ) (i : κ) :
    ((ridgeGram s x l)⁻¹ *ᵥ x i) ⬝ᵥ (ridgeGram s x l)⁻¹ *ᵥ x i ≤
      2 * (trace (ridgeGram s x l)⁻¹ - trace (ridgeGram s x (i :: l))⁻¹) := by
  have h := isCoercive_ridgeGram (s := s) x l (by linarith)
  have nonneg := h.inv_nonneg (x i)
  have small := le_trans (term_le (s := s) hx (by linarith) l i) ((div_le_one (by linarith)).2 hs)
  have factor : (2 : K)⁻¹ ≤ (1 + x i ⬝ᵥ (ridgeGram s x l)⁻¹ *ᵥ x i)⁻¹ :=
    inv_anti₀ (by linarith) (by linarith)
  rw [ridgeGram_cons, (h.isInverse_add (x i)).inv_eq, trace_sub, trace_smul, trace_vecMulVec]
  linarith [mul_le_mul_of_nonneg_right factor (dotProduct_self_nonneg ((ridgeGram s x l)⁻¹ *ᵥ x i))]

/-- Doubling the ridge lowers the sum by at most twice the dimension. -/
theorem ellipticalSum_le_double (hs : 1 ≤ s) (l : List κ) :
    ellipticalSum s x l ≤ ellipticalSum (2 * s) x l + 2 * card ι := by
  have pos : 0 < s := by linarith
  let τ (l : List κ) := trace (ridgeGram s x l)⁻¹
  have last : 0 ≤ τ l := sum_nonneg fun i => ((isCoercive_ridgeGram x l pos).inv_apply_self i).1
  have first : τ [] ≤ card ι * (1 / s) :=
    le_trans (sum_le_sum fun i => ((isCoercive_ridgeGram x [] pos).inv_apply_self i).2) (by simp)
  calc ellipticalSum s x l ≤ ellipticalSum (2 * s) x l + 2 * s * (τ [] - τ l) := by
        clear last
        induction l with
        | nil => simp [ellipticalSum]
        | cons i l ih =>
          simp only [τ, ellipticalSum] at ih ⊢
          linarith [term_le_double (x := x) pos l (x i),
            mul_le_mul_of_nonneg_left (sq_le_trace_sub hx hs l i) (le_of_lt pos)]
    _ ≤ ellipticalSum (2 * s) x l + 2 * s * (card ι * (1 / s) - 0) := by gcongr
    _ = ellipticalSum (2 * s) x l + 2 * card ι := by field

private theorem ellipticalSum_le_div (hs : 0 < s) (l : List κ) :
    ellipticalSum s x l ≤ l.length / s := by
  induction l with
  | nil => simp [ellipticalSum]
  | cons i l ih =>
    rw [ellipticalSum, List.length_cons, cast_add, cast_one]
    linarith [term_le hx hs l i]

theorem ellipticalSum_le (l : List κ) (m : Nat) :
    ellipticalSum 1 x l ≤ 2 * card ι * m + l.length / 2 ^ m := by
  have doubled : ellipticalSum 1 x l ≤ 2 * card ι * m + ellipticalSum ((2 : K) ^ m) x l := by
    induction m with
    | zero => simp
    | succ m ih =>
      rw [pow_succ', cast_add, cast_one]
      linarith [ellipticalSum_le_double hx (one_le_pow₀ (a := (2 : K)) (n := m) (by simp)) l]
  linarith [ellipticalSum_le_div (s := (2 : K) ^ m) hx (by positivity) l]

end OrderedField

variable {ℝ : Type} [RealField ℝ] {ι : Type _} {κ : Type _} [Fintype ι]

theorem ellipticalSum_le_log {x : κ → ι → ℝ} (hx : ∀ i, ‖x i‖₂ ≤ 1) {l : List κ} {n : Nat}
    (hn : 1 ≤ n) (hl : l.length ≤ n) :
    ellipticalSum 1 x l ≤ card ι * (3 + 4 * log (n : ℝ)) := by
  obtain empty | hd := Nat.eq_zero_or_pos (card ι)
  · clear hl
    induction l <;> simp_all [ellipticalSum, dotProduct, List.eq_nil_of_length_eq_zero empty]
  have d1 : (1 : ℝ) ≤ card ι := by exact_mod_cast hd
  have low : (2 : ℝ) ^ n.log2 ≤ n := by exact_mod_cast Nat.log2_self_le (n := n) (by omega)
  have high : (l.length : ℝ) ≤ 2 ^ (n.log2 + 1) := by
    exact_mod_cast Nat.le_trans hl (Nat.le_of_lt Nat.lt_log2_self)
  have steps : (n.log2 : ℝ) ≤ 2 * log (n : ℝ) := by
    have := log_le_log (by positivity) low
    rw [log_pow (by simp)] at this
    linarith [mul_le_mul_of_nonneg_left (half_le_log_two (ℝ := ℝ)) (cast_nonneg n.log2)]
  have bound := ellipticalSum_le (fun i => dotProduct_self_le_one (hx i)) l (n.log2 + 1)
  rw [cast_add, cast_one] at bound
  linarith [(div_le_one (by positivity)).2 high,
    mul_le_mul_of_nonneg_left steps (cast_nonneg (card ι))]

private theorem sum_invNorm_sq (x : Nat → ι → ℝ) (n : Nat) :
    ∑ k < n, invNorm (ridgeGram 1 x (.range k)) (x k) ^ 2 =
      ellipticalSum 1 x (List.range n).reverse := by
  induction n with
  | zero => rfl
  | succ n ih =>
    have order : ridgeGram 1 x (List.range n).reverse = ridgeGram 1 x (.range n) := by
      funext a b
      rw [ridgeGram, ridgeGram, sum_perm (List.reverse_perm _)]
    rw [sum_range_succ, ih, (isCoercive_ridgeGram x _ zero_lt_one).invNorm_sq]
    simp [List.range_succ, ellipticalSum, order]

/-- **The elliptical potential lemma,** for vectors in the unit ball. -/
@[result "linear.potential"]
theorem potential {x : Nat → ι → ℝ} (hx : ∀ k, ‖x k‖₂ ≤ 1) (n : Nat) :
    let total := ∑ k < n, invNorm (ridgeGram 1 x (.range k)) (x k) ^ 2
    (∀ m : Nat, total ≤ 2 * card ι * m + n / 2 ^ m) ∧
      (1 ≤ n → total ≤ card ι * (3 + 4 * log (n : ℝ))) := by
  simp only [sum_invNorm_sq]
  have halving := ellipticalSum_le (fun k => dotProduct_self_le_one (hx k)) (List.range n).reverse
  exact ⟨by simpa using halving, fun hn => ellipticalSum_le_log hx hn (by simp)⟩

end Formal.Linear
