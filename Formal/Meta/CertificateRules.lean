module

public import Formal.Chain.Contraction
public import Formal.Chain.Event
public import Formal.Chain.MixingTime
public import Formal.Foundation.Interval
public import Formal.Foundation.Model
public import Formal.Foundation.Pivots
public import Formal.Foundation.Probability.Atoms
public import Formal.Foundation.Probability.Normal
public import Formal.Meta.ExportModels
public import Formal.TD.Defs

/-!
# The rules that certificates are made with

The evaluator knows a few operations and connectives. It reaches them by unfolding definitions and
by the lemmas here, which put each notion in a form that finitely many comparisons decide.
-/

@[expose] public section

namespace Formal.Meta.Certificate

/-! ### Writing a model down -/

/-- `sequence a [b, c]` is `a, b, c, c, …`. -/
def sequence {γ : Type} (a : γ) : List γ → Nat → γ
  | [], _ => a
  | b :: l, n => match n with | 0 => a | n + 1 => sequence b l n

/-- The function whose values are `a :: l`, in the order of `univ`. -/
def table {α γ : Type} [Fintype α] (a : γ) (l : List γ) (x : α) : γ := sequence a l (univ.idxOf x)

/-- The element at position `i` of `univ`. -/
def element {α : Type} [Fintype α] [Inhabited α] (i : Nat) : α := univ[i]!

/-- `f i`, for a table `f` whose type is inferred from `i` and from the result. -/
def entry {α γ : Type} (i : α) (f : α → γ) : γ := f i

/-- A statement about every real field may be tested in an unspecified one. -/
theorem false_of_realField (h : ∀ (ℝ : Type) [RealField ℝ], False) : False := h Real

/-! ### Logic -/

section
variable {α : Type} {p q : Prop}

/-- `p` holds for each item of a list. -/
def Every (p : α → Prop) : List α → Prop
  | [] => True
  | a :: l => p a ∧ Every p l

theorem forall_iff_every [Fintype α] {l : List α} (h : univ = l) (p : α → Prop) :
    (∀ a, p a) ↔ Every p l := by
  have (l : List α) : Every p l ↔ ∀ a ∈ l, p a := by induction l <;> simp [Every, *]
  simp [this, ← h]

theorem forall_of_tail (p : Nat → Prop) (n : Nat) (head : ∀ i : Fin n, p i)
    (tail : ∀ k, p (k + n)) (i : Nat) : p i :=
  if h : i < n then head ⟨i, h⟩ else Nat.sub_add_cancel (Nat.le_of_not_lt h) ▸ tail _

theorem exists_iff (p : α → Prop) : Exists p ↔ ¬∀ a, ¬p a := by simp
theorem or_iff : p ∨ q ↔ (¬p → q) := Classical.or_iff_not_imp_left
theorem not_of_iff (h : p ↔ q) (hq : ¬q) : ¬p := mt h.1 hq

end

/-! ### Arithmetic -/

section
variable {K : Type} [OrderedField K] {α β : Type}

theorem abs_eq (x : K) : |x| = max x (-x) := by grind
theorem min_eq (x y : K) : min x y = -max (-x) (-y) := by grind
theorem inv_eq_neg (x : K) : x⁻¹ = -(-x)⁻¹ := by simp [inv_neg]
theorem pow_even (x : K) (n : Nat) : x ^ (2 * n) = x ^ n * x ^ n := by rw [← pow_add, Nat.two_mul]
theorem lt_iff (x y : K) : x < y ↔ ¬y ≤ x := not_le.symm
theorem eq_iff (x y : K) : x = y ↔ x ≤ y ∧ y ≤ x := by grind
theorem ofNat_eq (n : Nat) : (OfNat.ofNat n : K) = ((n : Rat) : K) := (ratCast_ofNat n).symm
theorem natCast_eq (n : Nat) : (n : K) = ((n : Rat) : K) := (ratCast_natCast n).symm

theorem ofScientific_eq (m : Nat) (negative : Bool) (e : Nat) :
    (OfScientific.ofScientific m negative e : K) =
      if negative then (m : K) / 10 ^ e else (m : K) * 10 ^ e := rfl

theorem eq_ratCast (q : Rat) : q = ratCast q := by
  rw [ratCast_def]
  exact (Rat.mkRat_self q).symm.trans (Rat.mkRat_eq_div ..)

theorem not_cast_add_le {x : K} {k n : Nat} (h : x < n) : ¬((k + n : Nat) : K) ≤ x := by linarith

theorem sum_of_eq {l l' : List α} (h : l = l') (f : α → K) : sum l f = sum l' f := h ▸ rfl
theorem prod_of_eq {l l' : List α} (h : l = l') (f : α → K) : prod l f = prod l' f := h ▸ rfl

theorem iSup_of_eq [Fintype α] {l : List α} (h : univ = l) (f : α → K) :
    iSup f = (l.map f).max?.getD 0 := h ▸ rfl

theorem eventProb_eq [Fintype α] (μ : α → K) (E : α → Prop) {_ : DecidablePred E} :
    eventProb μ E = ∑ x, μ x * if E x then 1 else 0 := sum_congr fun _ => by grind

/-- The matrix with these rows, in the order of `univ`. -/
def ofRows [Fintype α] (rows : List (List Rat)) : Matrix α α K :=
  fun s t => (((rows.getD (univ.idxOf s) []).getD (univ.idxOf t) 0 : Rat) : K)

theorem inv_eq_ofRows [Fintype α] (A : Matrix α α K) (rows : List (List Rat))
    (h : Matrix.IsInverse A (ofRows rows)) : Matrix.inv A = ofRows rows := h.inv_eq

theorem inv_eq_zero [Fintype α] (A : Matrix α α K) (rows : List (List Rat))
    (h : A * ofRows rows = 0 ∧ (ofRows rows : Matrix α α K) ≠ 0) : Matrix.inv A = 0 :=
  dif_neg fun ⟨B, hB⟩ => h.2 <| by
    rw [← Matrix.one_mul (ofRows rows), ← hB.mul_eq_one', Matrix.mul_assoc, h.1, Matrix.mul_zero]

theorem rowMixes_of_mixes [Fintype α] [Nonempty α] {P : Matrix α α K} {ρ : α → K} {C lam : K}
    (h : Mixes P ρ (C / 2) lam) : RowMixes P ρ C lam := rowMixes_iff.2 h

end

/-! ### Analysis -/

variable {ℝ : Type} [RealField ℝ] {S : Type} [Fintype S] {d : Nat}

theorem exp_eq_sq (x : ℝ) : exp x = exp (x / 2) ^ 2 := by rw [sq, ← exp_add]; congr 1; ring
theorem log_eq_neg (x : ℝ) : log x = log (-x) := (log_neg_eq_log x).symm
theorem log_eq_zero {x : ℝ} (h : x = 0) : log x = 0 := by rw [h, log_zero]
theorem Φ_eq_half {x : ℝ} (h : x = 0) : Φ x = 1 / 2 := by rw [h, Φ_zero]

theorem mixingTime_eq_of (m ρ ε : ℝ) (t : Nat) (h : m * ρ ^ t ≤ ε ∧
    (t = 0 ∨ 0 ≤ m ∧ 0 ≤ ρ ∧ ρ ≤ 1 ∧ ε < m * ρ ^ (t - 1))) : mixingTime m ρ ε = t :=
  mixingTime_eq h.1 fun k hk => h.2.elim (by omega) fun ⟨hm, h0, h1, last⟩ =>
    lt_of_lt_of_le last (mul_le_mul_of_nonneg_left (pow_le_pow_of_le_one h0 h1 (by omega)) hm)

/-- The covariance of the features, less `ω` times the identity. -/
def shifted (M : TD.Process S d ℝ) (ω : ℝ) : Matrix (Fin d) (Fin d) ℝ :=
  (fun i j => ∑ s, M.π s * M.φ s i * M.φ s j) - ω • 1

theorem quadratic_shifted (M : TD.Process S d ℝ) (ω : ℝ) (x : Fin d → ℝ) :
    x ⬝ᵥ shifted M ω *ᵥ x = M.valueNormSq x - ω * ‖x‖₂ ^ 2 := by
  rw [shifted, sub_mulVec, smul_mulVec, one_mulVec, dotProduct_sub, dotProduct_smul, twoNorm_sq]
  congr 1
  simp only [TD.Process.valueNormSq, mulVec, dotProduct, sq, mul_sum, sum_mul]
  refine ((sum_congr fun _ => sum_comm).trans sum_comm).trans ?_
  exact sum_congr fun s => sum_congr fun i => sum_congr fun j => by ring

theorem isCoercive_of {M : TD.Process S d ℝ} {ω : ℝ} (pos : 0 < ω)
    (h : Matrix.PivotsNonneg (shifted M ω)) : M.IsCoercive ω :=
  ⟨pos, fun x => sub_nonneg.1 (quadratic_shifted M ω x ▸ h.nonneg x)⟩

theorem isLeastEigenvalue_of {M : TD.Process S d ℝ} {ω : ℝ} (h : M.IsCoercive ω)
    (zero : Matrix.HasZeroPivot (shifted M ω)) : M.IsLeastEigenvalue ω := by
  refine ⟨h.pos, fun x hx => by simpa [hx] using h.le x, ?_⟩
  obtain ⟨x, ⟨i, hi⟩, hx⟩ := zero.exists_eq_zero
  have ne : ‖x‖₂ ≠ 0 := fun h => hi (congrFun (eq_zero_of_twoNorm_sq_nonpos (by simp [h])) i)
  have unit : ‖‖x‖₂⁻¹ • x‖₂ = 1 := by simp [twoNorm_smul, abs_of_nonneg, ne]
  have := quadratic_shifted M ω (‖x‖₂⁻¹ • x)
  rw [mulVec_smul, smul_dotProduct, dotProduct_smul, hx, unit] at this
  exact ⟨_, unit, by linarith⟩

/-! ### Measures on finite spaces -/

section
variable [MeasurableSpace S] [DiscreteMeasurableSpace S] {μ ν : Measure ℝ S}

theorem isDensity_of {f : S → ℝ} (h0 : ∀ a, 0 ≤ f a)
    (h : ∀ a, ν {x | x = a} = μ {x | x = a} * f a) : IsDensity f ν μ := by
  have := isDensity_ofWeights (fun a => measure_nonneg μ {x | x = a}) h0 h
  rwa [← eq_ofWeights fun _ => rfl, ← eq_ofWeights fun _ => rfl] at this

theorem absolutelyContinuous_of (h : ∀ a, μ {x | x = a} = 0 → ν {x | x = a} = 0) : ν ≪ μ := by
  have := ofWeights_absolutelyContinuous (fun a => measure_nonneg ν {x | x = a})
    (fun a => measure_nonneg μ {x | x = a}) h
  rwa [← eq_ofWeights fun _ => rfl, ← eq_ofWeights fun _ => rfl] at this

/-- The probability of any event of a sample from a finite model. -/
theorem sample_apply {A ι : Type} [Fintype A] [Fintype ι] [MeasurableSpace A]
    [DiscreteMeasurableSpace A] {F : DRL.FiniteModel S A ι ℝ} (h : F.IsValid) (n : Nat)
    (E : (Fin n → DRL.Obs S A ℝ) → Prop) : h.toModel.P.iid n E = ∑ v : Fin n → S × A × ι × S,
      (∏ k, let (s, a, i, t) := v k; F.μ s * F.πb s a * F.prob s a i * F.P s a t) *
        indicator (E fun k => let (s, a, i, t) := v k; ((s, a), F.reward s a i, t)) := by
  refine (HasAtoms.iid (w := fun (s, a, i, t) => F.μ s * F.πb s a * F.prob s a i * F.P s a t)
    (x := fun (s, a, i, t) => ((s, a), F.reward s a i, t)) ⟨fun _ => ?_, fun f hf => ?_⟩ n).apply E
  · simp only [Prod.ext_iff]
    measurability
  · simp only [h.integral_P f, DRL.FiniteModel.expect, sum_prod_type, mul_sum, mul_assoc]

end

theorem measure_eq_integral {α : Type} [MeasurableSpace α] (μ : Measure ℝ α) {A : α → Prop}
    (h : MeasurableSet A) : μ A = ∫ x, indicator (A x) ∂μ := (integral_indicator h).symm

/-- The lemmas that the evaluator tries, in order, before it unfolds a definition. Each concludes
with an equation, a `HasSum`, an equivalence, a predicate or a negation. -/
meta def rules : List Lean.Name :=
  Export.closedForms ++
  [``exists_iff, ``or_iff, ``iff_iff_implies_and_implies, ``Subtype.forall, ``not_cast_add_le,
    ``le_refl, ``sum_tuple_zero, ``sum_tuple_succ, ``eventProb_eq, ``mixes_of_spread_le,
    ``rowMixes_of_mixes, ``isErgodic_of_spread_lt, ``isCoercive_of, ``isLeastEigenvalue_of,
    ``isDensity_of, ``absolutelyContinuous_of, ``sample_apply, ``measure_eq_integral,
    ``DRL.FiniteModel.IsValid.integral_P, ``DRL.FiniteModel.IsValid.integral_R,
    ``DRL.FiniteModel.IsValid.integral_pairs, ``DRL.FiniteModel.IsValid.nextLe,
    ``DRL.FiniteModel.IsValid.isValid_toModel, ``DRL.FiniteModel.IsValid.stateLaw_eq,
    ``integral_ofWeights, ``integral_mixture, ``integral_compProd, ``integral_comp, ``integral_prod,
    ``integral_map, ``integral_dirac]

end Formal.Meta.Certificate
