module

public import Formal.Foundation.Fintype
public import Formal.Foundation.Measure.Tactic

/-!
# Measurable spaces and maps

A set is a predicate, and `{x | p x}` is another way to write `fun x => p x`. A σ-algebra is a
family of sets that contains the empty one and is closed under complements and unions of sequences.

## Main statements

* `generateFrom_le`: the σ-algebra that a family generates is the least one that contains it.
* `measurable_prod_iff`, `measurable_pi_iff`: a map into a product is measurable exactly when its
  components are.
-/

@[expose] public section

namespace Formal

/-- `{x | p x}` is the set of all `x` with `p x`, that is, the predicate `p`. -/
scoped macro "{" x:ident type:(Lean.Parser.Term.typeSpec)? " | " p:term "}" : term =>
  `(fun $x:ident $[$type:typeSpec]? => ($p : Prop))

/-- A type with a σ-algebra. -/
class MeasurableSpace (α : Type _) where
  /-- The sets of the σ-algebra. -/
  sets : (α → Prop) → Prop
  /-- The empty set is one. -/
  empty : sets fun _ => False
  /-- So is the complement of one. -/
  compl : ∀ A, sets A → sets {x | ¬A x}
  /-- So is the union of a sequence of them. -/
  iUnion : ∀ A : Nat → α → Prop, (∀ n, sets (A n)) → sets {x | ∃ n, A n x}

/-- A type that injects into `Nat`. -/
class Countable (ι : Type _) : Prop where
  /-- The injection exists. -/
  exists_injective : ∃ code : ι → Nat, ∀ i j, code i = code j → i = j

instance : Countable Nat := ⟨id, fun _ _ => id⟩

instance {ι : Type _} [Fintype ι] : Countable ι :=
  ⟨fun i => Fintype.index i, fun _ _ h => by simpa using congrArg Fintype.get (Fin.ext h)⟩

variable {α : Type _} {β : Type _} {γ : Type _} {ι : Type _}

theorem set_ext {A B : α → Prop} (h : ∀ x, A x ↔ B x) : A = B := funext fun x => propext (h x)

/-- The set `A` is in the σ-algebra. -/
def MeasurableSet [MeasurableSpace α] (A : α → Prop) : Prop := MeasurableSpace.sets A

/-- The preimage under `f` of every measurable set is measurable. -/
def Measurable [MeasurableSpace α] [MeasurableSpace β] (f : α → β) : Prop :=
  ∀ B : β → Prop, MeasurableSet B → MeasurableSet {x | B (f x)}

/-! ### Generated σ-algebras -/

/-- The sets that complements and unions of sequences make from those in `C`. -/
inductive GenerateMeasurable (C : (α → Prop) → Prop) : (α → Prop) → Prop
  /-- A set of the family. -/
  | basic (A) : C A → GenerateMeasurable C A
  /-- The empty set. -/
  | empty : GenerateMeasurable C fun _ => False
  /-- A complement. -/
  | compl (A) : GenerateMeasurable C A → GenerateMeasurable C {x | ¬A x}
  /-- A union. -/
  | iUnion (A : Nat → α → Prop) :
    (∀ n, GenerateMeasurable C (A n)) → GenerateMeasurable C {x | ∃ n, A n x}

/-- The σ-algebra that the family `C` generates. -/
@[implicit_reducible] def generateFrom (C : (α → Prop) → Prop) : MeasurableSpace α :=
  ⟨GenerateMeasurable C, .empty, .compl, .iUnion⟩

/-- A σ-algebra that contains a family contains the σ-algebra that it generates. -/
theorem generateFrom_le {C : (α → Prop) → Prop} (m : MeasurableSpace α) (h : ∀ A, C A → m.sets A)
    (A : α → Prop) (hA : (generateFrom C).sets A) : m.sets A := by
  induction hA with
  | basic A hA => exact h A hA
  | empty => exact m.empty
  | compl A _ ih => exact m.compl A ih
  | iUnion A _ ih => exact m.iUnion A ih

/-- Measurability may be tested on a generating family. -/
theorem measurable_generateFrom [m : MeasurableSpace α] {C : (β → Prop) → Prop} {f : α → β}
    (h : ∀ B, C B → MeasurableSet {x | B (f x)}) : @Measurable α β _ (generateFrom C) f :=
  generateFrom_le
    ⟨fun B => m.sets {x | B (f x)}, m.empty, fun _ => m.compl _, fun _ => m.iUnion _⟩ h

variable [MeasurableSpace α] [MeasurableSpace β] [MeasurableSpace γ]

/-! ### Measurable sets -/

namespace MeasurableSet
variable {A B : α → Prop}

theorem congr (hA : MeasurableSet A) (h : ∀ x, A x ↔ B x) : MeasurableSet B := set_ext h ▸ hA

/-- A set that has the same elements as a measurable one is measurable. -/
theorem of_iff (A : α → Prop) (h : ∀ x, B x ↔ A x) (hA : MeasurableSet A := by measurability) :
    MeasurableSet B := set_ext h ▸ hA

theorem comp {A : β → Prop} {g : α → β} (hf : MeasurableSet A) (hg : Measurable g) :
    MeasurableSet {x | A (g x)} := hg A hf

@[measurability] theorem compl (h : MeasurableSet A) : MeasurableSet {x | ¬A x} :=
  MeasurableSpace.compl A h

@[measurability high] theorem const (p : Prop) : MeasurableSet fun _ : α => p := by
  have empty : MeasurableSet fun _ : α => False := MeasurableSpace.empty
  by_cases h : p
  · exact empty.compl.congr (by simp [h])
  · exact empty.congr (by simp [h])

@[measurability] theorem iUnion [hι : Countable ι] {A : ι → α → Prop}
    (h : ∀ i, MeasurableSet (A i)) : MeasurableSet {x | ∃ i, A i x} := by
  obtain ⟨code, hcode⟩ := hι
  refine congr (MeasurableSpace.iUnion (fun n x => ∃ i, code i = n ∧ A i x) fun n => ?_)
    fun x => ⟨by grind, fun ⟨i, hi⟩ => ⟨_, i, rfl, hi⟩⟩
  by_cases hn : ∃ i, code i = n
  · exact hn.elim fun i _ => (h i).congr (by grind)
  · exact (const False).congr (by grind)

@[measurability] theorem iInter [Countable ι] {A : ι → α → Prop} (h : ∀ i, MeasurableSet (A i)) :
    MeasurableSet {x | ∀ i, A i x} := of_iff {x | ¬∃ i, ¬A i x} (by simp)

@[measurability] theorem union (hA : MeasurableSet A) (hB : MeasurableSet B) :
    MeasurableSet {x | A x ∨ B x} :=
  (iUnion (A := fun b => cond b B A) (Bool.rec hA hB)).congr (by simp)

@[measurability] theorem inter (hA : MeasurableSet A) (hB : MeasurableSet B) :
    MeasurableSet {x | A x ∧ B x} := of_iff {x | ¬(¬A x ∨ ¬B x)} (by simp)

@[measurability] theorem imp (hA : MeasurableSet A) (hB : MeasurableSet B) :
    MeasurableSet {x | A x → B x} := of_iff {x | ¬A x ∨ B x} (by grind)

@[measurability] theorem iff (hA : MeasurableSet A) (hB : MeasurableSet B) :
    MeasurableSet {x | A x ↔ B x} := of_iff {x | (A x → B x) ∧ (B x → A x)} (by grind)

@[measurability] theorem forall_mem (l : List ι) {A : ι → α → Prop} (h : ∀ i, MeasurableSet (A i)) :
    MeasurableSet {x | ∀ i ∈ l, A i x} := by
  induction l <;> simp only [List.forall_mem_cons, List.not_mem_nil, false_imp_iff] <;>
    measurability

end MeasurableSet

/-! ### Measurable maps -/

@[measurability high] theorem measurable_id : Measurable fun x : α => x := fun _ => id
@[measurability high] theorem measurable_const (b : β) : Measurable fun _ : α => b :=
  fun _ _ => .const _

theorem Measurable.comp {f : β → γ} {g : α → β} (hf : Measurable f) (hg : Measurable g) :
    Measurable fun x => f (g x) := fun B hB => hg _ (hf B hB)

/-- A function that has the same values as a measurable one is measurable. -/
theorem Measurable.of_eq {g : α → β} (f : α → β) (h : ∀ x, g x = f x)
    (hf : Measurable f := by measurability) : Measurable g := funext h ▸ hf

@[measurability] theorem Measurable.ite {A : α → Prop} {_ : ∀ x, Decidable (A x)} {f g : α → β}
    (hA : MeasurableSet A) (hf : Measurable f) (hg : Measurable g) :
    Measurable fun x => if A x then f x else g x := fun B _ =>
  .of_iff {x | A x ∧ B (f x) ∨ ¬A x ∧ B (g x)} (by grind)

/-! ### Products -/

/-- `R` is the product of two measurable sets. -/
def IsRectangle (R : α × β → Prop) : Prop :=
  ∃ A B, MeasurableSet A ∧ MeasurableSet B ∧ R = {p | A p.1 ∧ B p.2}

@[hunt_standard] instance : MeasurableSpace (α × β) := generateFrom IsRectangle

@[measurability] theorem Measurable.fst {f : α → β × γ} (h : Measurable f) :
    Measurable fun x => (f x).1 := fun B hB =>
  h {p | B p.1} (.basic _ ⟨B, _, hB, .const True, by simp⟩)

@[measurability] theorem Measurable.snd {f : α → β × γ} (h : Measurable f) :
    Measurable fun x => (f x).2 := fun B hB =>
  h {p | B p.2} (.basic _ ⟨_, B, .const True, hB, by simp⟩)

@[measurability] theorem Measurable.prodMk {f : α → β} {g : α → γ} (hf : Measurable f)
    (hg : Measurable g) : Measurable fun x => (f x, g x) :=
  measurable_generateFrom fun _ ⟨A, B, hA, hB, h⟩ => h ▸ (hf A hA).inter (hg B hB)

/-- A map into a product is measurable exactly when both components are. -/
theorem measurable_prod_iff {f : α → β × γ} :
    Measurable f ↔ (Measurable fun x => (f x).1) ∧ Measurable fun x => (f x).2 :=
  ⟨fun h => ⟨h.fst, h.snd⟩, fun h => h.1.prodMk h.2⟩

@[hunt_standard] instance : MeasurableSpace (ι → α) :=
  generateFrom fun S => ∃ i A, MeasurableSet A ∧ S = {v | A (v i)}

@[measurability low] theorem Measurable.eval {f : α → ι → β} (h : Measurable f) (i : ι) :
    Measurable fun x => f x i := fun B hB => h {v | B (v i)} (.basic _ ⟨i, B, hB, rfl⟩)

@[measurability low] theorem measurable_pi_lambda {f : α → ι → β}
    (h : ∀ i, Measurable fun x => f x i) : Measurable f :=
  measurable_generateFrom fun _ ⟨i, A, hA, e⟩ => e ▸ h i A hA

/-- A map into a power is measurable exactly when every component is. -/
theorem measurable_pi_iff {f : α → ι → β} : Measurable f ↔ ∀ i, Measurable fun x => f x i :=
  ⟨(·.eval), measurable_pi_lambda⟩

@[measurability] theorem Measurable.vecCons {n : Nat} {f : α → β} {g : α → Fin n → β}
    (hf : Measurable f) (hg : Measurable g) : Measurable fun x => vecCons (f x) (g x) :=
  measurable_pi_lambda (Fin.cases hf hg.eval)

/-! ### Discrete spaces -/

/-- The σ-algebra of all sets. -/
@[implicit_reducible, hunt_standard]
def MeasurableSpace.discrete (α : Type _) : MeasurableSpace α :=
  ⟨fun _ => True, trivial, fun _ _ => trivial, fun _ _ => trivial⟩

/-- Every set is measurable. -/
class DiscreteMeasurableSpace (α : Type _) [MeasurableSpace α] : Prop where
  /-- Every set is measurable. -/
  forall_measurableSet : ∀ A : α → Prop, MeasurableSet A

instance : @DiscreteMeasurableSpace ι (.discrete ι) :=
  @DiscreteMeasurableSpace.mk _ (.discrete ι) fun _ => trivial

@[hunt_standard] instance : MeasurableSpace Nat := .discrete _
@[hunt_standard] instance : MeasurableSpace Bool := .discrete _
@[hunt_standard] instance : MeasurableSpace Unit := .discrete _
@[hunt_standard] instance (n : Nat) : MeasurableSpace (Fin n) := .discrete _

variable [DiscreteMeasurableSpace β]

@[measurability high] theorem MeasurableSet.of_discrete (B : β → Prop) : MeasurableSet B :=
  DiscreteMeasurableSpace.forall_measurableSet B

@[measurability high] theorem Measurable.of_discrete (f : β → α) : Measurable f :=
  fun _ _ => .of_discrete _

@[measurability] theorem measurableSet_eq_of_discrete {f : α → β} (hf : Measurable f) (b : β) :
    MeasurableSet {x | f x = b} := hf (· = b) (.of_discrete _)

/-- A function of a countable discrete variable and another is measurable if it is so in the
other. -/
theorem Measurable.of_countable [Countable β] {F : β → α → γ} {g : α → β}
    (hF : ∀ b, Measurable (F b)) (hg : Measurable g) : Measurable fun x => F (g x) x := fun B _ =>
  .of_iff {x | ∃ b, g x = b ∧ B (F b x)} (by simp)

@[measurability low] theorem Measurable.comp_discrete (F : β → γ) {g : α → β} (hg : Measurable g) :
    Measurable fun x => F (g x) := (of_discrete F).comp hg

@[measurability low] theorem MeasurableSet.comp_discrete (B : β → Prop) {g : α → β}
    (hg : Measurable g) : MeasurableSet {x | B (g x)} := (of_discrete B).comp hg

instance [Countable β] [DiscreteMeasurableSpace α] : DiscreteMeasurableSpace (α × β) :=
  ⟨fun A => .of_iff {p | ∃ b, p.2 = b ∧ A (p.1, b)} (by simp) <| .iUnion fun b =>
    .inter (by measurability) (.comp_discrete (fun a => A (a, b)) measurable_id.fst)⟩

section
variable [MeasurableSpace ι] [DiscreteMeasurableSpace ι] [Countable β] {f : α → ι} {g : α → β}

@[measurability low] theorem Measurable.comp_discrete₂ (F : ι → β → γ) (hf : Measurable f)
    (hg : Measurable g) : Measurable fun x => F (f x) (g x) :=
  (hf.prodMk hg).comp_discrete fun p => F p.1 p.2

@[measurability low] theorem MeasurableSet.comp_discrete₂ (B : ι → β → Prop) (hf : Measurable f)
    (hg : Measurable g) : MeasurableSet {x | B (f x) (g x)} :=
  comp_discrete (fun p => B p.1 p.2) (hf.prodMk hg)

end

instance [Fintype ι] [Fintype β] : DiscreteMeasurableSpace (ι → β) :=
  ⟨fun A => .of_iff {v | ∃ w, A w ∧ ∀ i, v i = w i} (by simp [← funext_iff])⟩

end Formal
