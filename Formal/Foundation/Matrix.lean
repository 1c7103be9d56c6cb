module

public import Formal.Foundation.Vector

/-!
# Matrices

A matrix is a function of a row and a column. Square matrices have `*`, `1` and `^`; `M *ᵥ v` acts
on a column vector and `x ᵥ* M` on a row vector. `rowNorm M` is the largest absolute row sum, the
operator norm that belongs to `‖v‖`.

## Implementation notes

`Matrix` is an abbreviation, so `P s` is a row and needs no conversion. Functions get no pointwise
product in this library, so `*` is never ambiguous.
-/

@[expose] public section

namespace Formal

/-- Matrices with rows `S`, columns `T` and entries in `K`. -/
abbrev Matrix (S : Type _) (T : Type _) (K : Type) := S → T → K

variable {K : Type} [OrderedField K] {S : Type _} {T : Type _}

/-- A matrix times a column vector, written `M *ᵥ v`. -/
def mulVec [Fintype T] (M : Matrix S T K) (v : T → K) : S → K := fun s => M s ⬝ᵥ v

/-- A row vector times a matrix, written `x ᵥ* M`. -/
def vecMul [Fintype S] (x : S → K) (M : Matrix S T K) : T → K := fun t => ∑ s, x s * M s t

@[inherit_doc] scoped infixr:73 " *ᵥ " => mulVec
@[inherit_doc] scoped infixl:73 " ᵥ* " => vecMul

section MulVec
variable [Fintype T] (M N : Matrix S T K) (v w : T → K) (c : K)

theorem mulVec_apply (s : S) : (M *ᵥ v) s = ∑ t, M s t * v t := rfl
@[simp] theorem mulVec_zero : M *ᵥ 0 = 0 := by entrywise [mulVec]
@[simp] theorem zero_mulVec : (0 : Matrix S T K) *ᵥ v = 0 := by entrywise [mulVec]
theorem mulVec_add : M *ᵥ (v + w) = M *ᵥ v + M *ᵥ w := by entrywise [mulVec]
theorem mulVec_sub : M *ᵥ (v - w) = M *ᵥ v - M *ᵥ w := by entrywise [mulVec]
theorem mulVec_smul : M *ᵥ (c • v) = c • M *ᵥ v := by entrywise [mulVec]
theorem sub_mulVec : (M - N) *ᵥ v = M *ᵥ v - N *ᵥ v := by entrywise [mulVec]
theorem neg_mulVec : -M *ᵥ v = -(M *ᵥ v) := by entrywise [mulVec]
theorem smul_mulVec : (c • M) *ᵥ v = c • M *ᵥ v := by entrywise [mulVec]

variable {M v w}

@[positivity] theorem mulVec_nonneg (hM : ∀ s t, 0 ≤ M s t) (hv : ∀ t, 0 ≤ v t) (s : S) :
    0 ≤ (M *ᵥ v) s := dotProduct_nonneg (hM s) hv

@[gcongr] theorem mulVec_le_mulVec (hM : ∀ s t, 0 ≤ M s t) (h : ∀ t, v t ≤ w t) (s : S) :
    (M *ᵥ v) s ≤ (M *ᵥ w) s := dotProduct_le_dotProduct (hM s) h

end MulVec

section VecMul
variable [Fintype S] (M N : Matrix S T K) (x y : S → K) (c : K)

theorem vecMul_apply (t : T) : (x ᵥ* M) t = ∑ s, x s * M s t := rfl
@[simp] theorem zero_vecMul : 0 ᵥ* M = 0 := by entrywise [vecMul]
@[simp] theorem vecMul_zero : x ᵥ* (0 : Matrix S T K) = 0 := by entrywise [vecMul]
theorem sub_vecMul : (x - y) ᵥ* M = x ᵥ* M - y ᵥ* M := by entrywise [vecMul]
theorem smul_vecMul : (c • x) ᵥ* M = c • x ᵥ* M := by entrywise [vecMul]
theorem vecMul_add : x ᵥ* (M + N) = x ᵥ* M + x ᵥ* N := by entrywise [vecMul]
theorem vecMul_sub : x ᵥ* (M - N) = x ᵥ* M - x ᵥ* N := by entrywise [vecMul]
theorem vecMul_smul : x ᵥ* (c • M) = c • x ᵥ* M := by entrywise [vecMul]

variable [Fintype T]

theorem dotProduct_mulVec (v : T → K) : x ⬝ᵥ M *ᵥ v = x ᵥ* M ⬝ᵥ v := by
  simp only [dotProduct, mulVec, vecMul, mul_sum, sum_mul, mul_assoc]
  exact sum_comm

theorem sum_vecMul : ∑ t, (x ᵥ* M) t = ∑ s, x s * ∑ t, M s t := by
  simp only [vecMul, mul_sum]
  exact sum_comm

/-- The largest absolute row sum; `0` if there is no row. -/
def rowNorm (M : Matrix S T K) : K := ⨆ s, ‖M s‖₁

@[positivity] theorem rowNorm_nonneg : 0 ≤ rowNorm M := by unfold rowNorm; positivity
theorem oneNorm_le_rowNorm (s : S) : ‖M s‖₁ ≤ rowNorm M := le_iSup (‖M ·‖₁) s
@[simp] theorem rowNorm_neg : rowNorm (-M) = rowNorm M := by simp [rowNorm, oneNorm]

theorem rowNorm_le_iff [Nonempty S] {M : Matrix S T K} {c : K} : rowNorm M ≤ c ↔ ∀ s, ‖M s‖₁ ≤ c :=
  iSup_le_iff

theorem supNorm_mulVec_le (v : T → K) : ‖M *ᵥ v‖ ≤ rowNorm M * ‖v‖ :=
  supNorm_le (by positivity) fun s =>
    le_trans (abs_dotProduct_le (M s) v) (by gcongr [oneNorm_le_rowNorm M])

theorem oneNorm_vecMul_le : ‖x ᵥ* M‖₁ ≤ ‖x‖₁ * rowNorm M := calc
  ‖x ᵥ* M‖₁ ≤ ∑ t, ∑ s, |x s * M s t| := sum_le_sum fun _ => abs_sum_le_sum_abs _
  _ = ∑ s, |x s| * ‖M s‖₁ := by rw [sum_comm]; simp only [oneNorm, abs_mul, mul_sum]
  _ ≤ ∑ s, |x s| * rowNorm M := by gcongr [oneNorm_le_rowNorm M]
  _ = ‖x‖₁ * rowNorm M := (sum_mul _).symm

end VecMul

/-! ### Square matrices -/

variable [Fintype S]

scoped instance : Mul (Matrix S S K) := ⟨fun M N s => M s ᵥ* N⟩
scoped instance : One (Matrix S S K) := ⟨fun s t => if s = t then 1 else 0⟩

/-- The power of a square matrix, written `M ^ n`. -/
def Matrix.pow (M : Matrix S S K) : Nat → Matrix S S K
  | 0 => 1
  | n + 1 => pow M n * M

scoped instance : NatPow (Matrix S S K) := ⟨Matrix.pow⟩

namespace Matrix
variable (A B C : Matrix S S K) (c : K) (m n : Nat)

theorem mul_row (s : S) : (A * B) s = A s ᵥ* B := rfl
theorem mul_apply (s t : S) : (A * B) s t = ∑ u, A s u * B u t := rfl
theorem one_apply (s t : S) : (1 : Matrix S S K) s t = if s = t then 1 else 0 := rfl
@[simp] theorem pow_zero : A ^ 0 = 1 := rfl
theorem pow_succ : A ^ (n + 1) = A ^ n * A := rfl
@[simp] theorem one_mul : 1 * A = A := by entrywise [mul_apply, one_apply]
@[simp] theorem mul_one : A * 1 = A := by entrywise [mul_apply, one_apply]
@[simp] theorem zero_mul : 0 * A = 0 := by entrywise [mul_apply]
@[simp] theorem mul_zero : A * 0 = 0 := by entrywise [mul_apply]
@[simp] theorem pow_one : A ^ 1 = A := one_mul A
theorem mul_add : A * (B + C) = A * B + A * C := by entrywise [mul_apply]
theorem add_mul : (A + B) * C = A * C + B * C := by entrywise [mul_apply]
theorem mul_sub : A * (B - C) = A * B - A * C := by entrywise [mul_apply]
theorem sub_mul : (A - B) * C = A * C - B * C := by entrywise [mul_apply]
theorem neg_mul : -A * B = -(A * B) := by entrywise [mul_apply]
theorem mul_neg : A * -B = -(A * B) := by entrywise [mul_apply]
theorem smul_mul : c • A * B = c • (A * B) := by entrywise [mul_apply]
theorem mul_smul : A * c • B = c • (A * B) := by entrywise [mul_apply]

theorem mul_assoc : A * B * C = A * (B * C) :=
  funext fun s => funext fun t => (dotProduct_mulVec B (A s) (C · t)).symm

theorem pow_add : A ^ (m + n) = A ^ m * A ^ n := by
  induction n <;> simp [← Nat.add_assoc, pow_succ, mul_assoc, *]

theorem pow_succ' : A ^ (n + 1) = A * A ^ n := by rw [Nat.add_comm, pow_add, pow_one]

theorem smul_pow : (c • A) ^ n = c ^ n • A ^ n := by
  induction n <;> simp only [pow_succ, pow_zero, smul_mul, mul_smul, *] <;> entrywise

end Matrix

variable (A B : Matrix S S K) (v : S → K)

@[simp] theorem one_mulVec : (1 : Matrix S S K) *ᵥ v = v := by
  entrywise [mulVec_apply, Matrix.one_apply]

@[simp] theorem vecMul_one : v ᵥ* (1 : Matrix S S K) = v := by entrywise [vecMul, Matrix.one_apply]

theorem mul_mulVec : (A * B) *ᵥ v = A *ᵥ B *ᵥ v :=
  funext fun s => (dotProduct_mulVec B (A s) v).symm

theorem vecMul_mul : v ᵥ* (A * B) = v ᵥ* A ᵥ* B := funext fun t => dotProduct_mulVec A v (B · t)

theorem rowNorm_mul_le : rowNorm (A * B) ≤ rowNorm A * rowNorm B :=
  iSup_le_of_nonneg (by positivity) fun s =>
    le_trans (oneNorm_vecMul_le B (A s)) (by gcongr [oneNorm_le_rowNorm A])

theorem supNorm_pow_mulVec_le (n : Nat) : ‖A ^ n *ᵥ v‖ ≤ rowNorm A ^ n * ‖v‖ := by
  induction n with
  | zero => simp
  | succ n ih =>
    rw [Matrix.pow_succ', mul_mulVec, pow_succ', mul_assoc]
    exact le_trans (supNorm_mulVec_le _ _) (by gcongr)

/-! ### The inverse -/

/-- `B` is a two-sided inverse of `A`. -/
structure Matrix.IsInverse (A B : Matrix S S K) : Prop where
  /-- `B` is a right inverse. -/
  mul_eq_one : A * B = 1
  /-- `B` is a left inverse. -/
  mul_eq_one' : B * A = 1

open Classical in
/-- The two-sided inverse, written `A⁻¹`; the zero matrix if there is none. -/
noncomputable def Matrix.inv (A : Matrix S S K) : Matrix S S K :=
  if h : ∃ B, IsInverse A B then h.choose else 0

noncomputable scoped instance : Inv (Matrix S S K) := ⟨Matrix.inv⟩

theorem Matrix.IsInverse.inv_eq {A B : Matrix S S K} (h : IsInverse A B) : A⁻¹ = B := by
  have hA : ∃ B, IsInverse A B := ⟨B, h⟩
  calc A⁻¹ = hA.choose * (A * B) := by rw [h.mul_eq_one, mul_one]; exact dif_pos hA
    _ = B := by rw [← mul_assoc, hA.choose_spec.mul_eq_one', one_mul]

end Formal
