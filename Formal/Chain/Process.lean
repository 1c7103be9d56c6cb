module

public import Formal.Chain.Event
public import Formal.Chain.History
public import Formal.Chain.Mean

/-!
# Processes that depend on their whole history

A process on a finite type `Ω` gives each history `h` a distribution `p h` of the next outcome,
which is what `IsStochastic p` says. No Markov property is assumed.

## Main definitions

* `procMean p n F h`: the mean of `F` after `n` more steps, given the history `h`.
* `procProb p n E`: the probability that the history of the first `n` steps lies in `E`.
* `Reaches p h n g`: `g` can follow `h` in `n` steps, each of positive probability.

## Main statements

* `procMean_add_steps`: the tower rule.
* `procMean_eq_dotProduct`: a history weighs the product of the probabilities of its steps.
* `IsStochastic.procMean_le_of_step`: a supermartingale does not grow in the mean.
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {Ω : Type _} {ι : Type _} {p q : List Ω → Ω → K}
  {g h : List Ω} {m n : Nat}

/-- `Reaches p h n g` says that `g` is `h` continued by `n` outcomes of weights other than zero. -/
inductive Reaches (p : List Ω → Ω → K) (h : List Ω) : Nat → List Ω → Prop
  /-- No step. -/
  | refl : Reaches p h 0 h
  /-- One more step. -/
  | step {n : Nat} {g : List Ω} {ω : Ω} : Reaches p h n g → p g ω ≠ 0 → Reaches p h (n + 1) (ω :: g)

namespace Reaches

theorem length_eq (r : Reaches p h n g) : g.length = h.length + n := by
  induction r <;> simp [*, Nat.add_assoc]

theorem length (r : Reaches p [] n g) : g.length = n := by simpa using r.length_eq

theorem suffix (r : Reaches p h n g) : h <:+ g := by
  induction r with
  | refl => exact List.suffix_refl _
  | step _ _ ih => exact ih.trans (List.suffix_cons ..)

/-- Each step of a history that can occur has a weight other than zero. -/
theorem ne_zero {ω : Ω} (r : Reaches p [] n h) (hg : ω :: g <:+ h) : p g ω ≠ 0 := by
  induction r with
  | refl => simp at hg
  | step _ positive ih =>
    obtain e | hg := List.suffix_cons_iff.1 hg
    · cases e; exact positive
    · exact ih hg

end Reaches

variable [Fintype Ω] {F G : List Ω → K} {E E₁ E₂ : List Ω → Prop} {c δ δ₁ δ₂ : K}

/-- The mean of `F` after `n` more steps of the process `p`, given the history so far. -/
def procMean (p : List Ω → Ω → K) : Nat → (List Ω → K) → List Ω → K
  | 0, F, h => F h
  | n + 1, F, h => p h ⬝ᵥ fun ω => procMean p n F (ω :: h)

open Classical in
/-- The probability that the history of the first `n` steps lies in `E`. -/
noncomputable def procProb (p : List Ω → Ω → K) (n : Nat) (E : List Ω → Prop) : K :=
  procMean p n (fun h => if E h then 1 else 0) []

@[simp] theorem procMean_zero : procMean p 0 F h = F h := rfl

theorem procMean_succ : procMean p (n + 1) F h = p h ⬝ᵥ fun ω => procMean p n F (ω :: h) := rfl

/-- The tower rule. -/
theorem procMean_add_steps (m n : Nat) (F : List Ω → K) (h : List Ω) :
    procMean p (m + n) F h = procMean p m (procMean p n F) h := by
  induction m generalizing h with
  | zero => simp
  | succ m ih => simp only [Nat.add_right_comm m 1 n, procMean_succ, ih]

/-- Condition on all but the last step. -/
theorem procMean_succ' :
    procMean p (n + 1) F h = procMean p n (fun g => p g ⬝ᵥ fun ω => F (ω :: g)) h :=
  procMean_add_steps n 1 F h

theorem procMean_add (F G : List Ω → K) :
    procMean p n (fun g => F g + G g) h = procMean p n F h + procMean p n G h := by
  induction n generalizing h <;> simp only [procMean, mean_add, *]

theorem procMean_sub (F G : List Ω → K) :
    procMean p n (fun g => F g - G g) h = procMean p n F h - procMean p n G h := by
  induction n generalizing h <;> simp only [procMean, mean_sub, *]

theorem procMean_const_mul (c : K) (F : List Ω → K) :
    procMean p n (fun g => c * F g) h = c * procMean p n F h := by
  induction n generalizing h <;> simp only [procMean, mean_const_mul, *]

theorem procMean_sum (l : List ι) (F : ι → List Ω → K) :
    procMean p n (fun g => ∑ i ∈ l, F i g) h = ∑ i ∈ l, procMean p n (F i) h := by
  induction n generalizing h <;> simp only [procMean, mean_sum, *]

/-- Only the histories that can occur matter, for the function and for the process. -/
theorem procMean_congr_process (hpq : ∀ j < n, ∀ g, Reaches p h j g → p g = q g)
    (hFG : ∀ g, Reaches p h n g → F g = G g) : procMean p n F h = procMean q n G h := by
  induction n generalizing F G with
  | zero => exact hFG h .refl
  | succ n ih =>
    rw [procMean_succ', procMean_succ']
    refine ih (fun j hj => hpq j (by omega)) fun g r => ?_
    rw [← hpq n (by omega) g r]
    exact mean_congr fun ω hω => hFG _ (r.step hω)

theorem procMean_congr (hFG : ∀ g, Reaches p h n g → F g = G g) :
    procMean p n F h = procMean p n G h := procMean_congr_process (fun _ _ _ _ => rfl) hFG

/-- A martingale keeps its mean. -/
theorem procMean_eq_of_step (Y : Nat → List Ω → K)
    (hY : ∀ j < n, ∀ g, Reaches p h j g → p g ⬝ᵥ (fun ω => Y (j + 1) (ω :: g)) = Y j g) :
    procMean p n (Y n) h = Y 0 h := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [procMean_succ', procMean_congr (hY n (by omega)), ih fun j _ => hY j (by omega)]

/-- The law of the first `n` outcomes, newest first: the product of the weights of the steps. -/
def procLaw (p : List Ω → Ω → K) (n : Nat) (x : Fin n → Ω) : K := pathProd p (List.ofFn x)

theorem procMean_eq_dotProduct (n : Nat) (F : List Ω → K) :
    procMean p n F [] = procLaw p n ⬝ᵥ fun x => F (List.ofFn x) := by
  induction n generalizing F with
  | zero => rw [dotProduct, sum_tuple_zero]; simp [procLaw]
  | succ n ih =>
    rw [procMean_succ', ih]
    simp only [dotProduct, procLaw, sum_tuple_succ, List.ofFn_succ, vecCons_zero, vecCons_succ,
      pathProd_cons, mul_sum, mul_assoc]
    exact sum_comm

namespace IsStochastic
variable (hp : IsStochastic p)
include hp

theorem procMean_const (c : K) : procMean p n (fun _ => c) h = c := by
  induction n generalizing h <;> simp only [procMean, (hp.row _).dotProduct_const, *]

theorem isDist_procLaw (n : Nat) : IsDist (procLaw p n) :=
  ⟨fun _ => pathProd_nonneg hp.nonneg _, by
    simpa [dotProduct, hp.procMean_const] using (procMean_eq_dotProduct (p := p) n fun _ => 1).symm⟩

theorem procMean_mono (hFG : ∀ g, Reaches p h n g → F g ≤ G g) :
    procMean p n F h ≤ procMean p n G h := by
  induction n generalizing F G with
  | zero => exact hFG h .refl
  | succ n ih =>
    rw [procMean_succ', procMean_succ']
    exact ih fun g r => (hp.row g).mean_mono fun ω hω => hFG _ (r.step hω)

theorem procMean_le (hF : ∀ g, Reaches p h n g → F g ≤ c) : procMean p n F h ≤ c :=
  le_trans (hp.procMean_mono hF) (le_of_eq (hp.procMean_const c))

theorem le_procMean (hF : ∀ g, Reaches p h n g → c ≤ F g) : c ≤ procMean p n F h :=
  le_trans (le_of_eq (hp.procMean_const c).symm) (hp.procMean_mono hF)

/-- A supermartingale does not grow in the mean. -/
theorem procMean_le_of_step (Y : Nat → List Ω → K)
    (hY : ∀ j < n, ∀ g, Reaches p h j g → p g ⬝ᵥ (fun ω => Y (j + 1) (ω :: g)) ≤ Y j g) :
    procMean p n (Y n) h ≤ Y 0 h := by
  induction n with
  | zero => exact le_rfl
  | succ n ih =>
    rw [procMean_succ']
    exact le_trans (hp.procMean_mono (hY n (by omega))) (ih fun j _ => hY j (by omega))

/-- Later steps do not change the mean of a function of the first `m`. -/
theorem procMean_past (hm : m ≤ n) (F : List Ω → K) :
    procMean p n (fun h => F (past h m)) [] = procMean p m F [] := by
  obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le hm
  rw [procMean_add_steps]
  refine procMean_congr fun g r => ?_
  rw [procMean_congr fun h r' => congrArg F (past_eq_of_suffix r'.suffix r.length),
    hp.procMean_const]

/-! ### Probabilities -/

/-- Markov's inequality. -/
theorem procProb_le_procMean (h0 : ∀ h, 0 ≤ F h) (h1 : ∀ h, Reaches p [] n h → E h → 1 ≤ F h) :
    procProb p n E ≤ procMean p n F [] :=
  hp.procMean_mono fun h r => by split <;> simp [h0 h, h1 h r, *]

theorem procProb_nonneg : 0 ≤ procProb p n E := hp.le_procMean fun _ _ => by split <;> simp

theorem procProb_le_one : procProb p n E ≤ 1 := hp.procMean_le fun _ _ => by split <;> simp

/-- An event that cannot occur has probability at most any `δ ≥ 0`. -/
theorem procProb_le_of_not (hδ : 0 ≤ δ) (hE : ∀ h, Reaches p [] n h → ¬E h) : procProb p n E ≤ δ :=
  hp.procMean_le fun h r => by simp [hE h r, hδ]

/-- An event inside one of probability at most `δ` has probability at most `δ`. -/
theorem procProb_le_of_imp (h₁ : procProb p n E₁ ≤ δ) (hE : ∀ h, Reaches p [] n h → E h → E₁ h) :
    procProb p n E ≤ δ :=
  le_trans (hp.procProb_le_procMean (fun _ => by split <;> simp) fun h r e => by simp [hE h r e]) h₁

/-- The union bound for two events. -/
theorem procProb_le_add (h₁ : procProb p n E₁ ≤ δ₁) (h₂ : procProb p n E₂ ≤ δ₂)
    (hE : ∀ h, Reaches p [] n h → E h → E₁ h ∨ E₂ h) : procProb p n E ≤ δ₁ + δ₂ := by
  refine le_trans ?_ (add_le_add h₁ h₂)
  rw [procProb, procProb, procProb, ← procMean_add]
  exact hp.procMean_mono fun h r => by have := hE h r; grind

/-- The union bound, over a list of events. -/
theorem procProb_le_length_mul (l : List ι) {E' : ι → List Ω → Prop}
    (hE' : ∀ i ∈ l, procProb p n (E' i) ≤ δ) (hE : ∀ h, Reaches p [] n h → E h → ∃ i ∈ l, E' i h) :
    procProb p n E ≤ l.length * δ := by
  induction l generalizing E with
  | nil => exact hp.procProb_le_of_not (by simp) (by simpa using hE)
  | cons i l ih =>
    have rest := ih (fun i hi => hE' i (by simp [hi])) fun _ _ => id
    refine le_trans (hp.procProb_le_add (hE' i (by simp)) rest (by simpa using hE)) ?_
    rw [List.length_cons]
    linarith

/-- The union bound, over a finite type. -/
theorem procProb_exists_le [Fintype ι] {E' : ι → List Ω → Prop}
    (hE : ∀ i, procProb p n (E' i) ≤ δ) : procProb p n (fun h => ∃ i, E' i h) ≤ card ι * δ :=
  hp.procProb_le_length_mul univ (fun i _ => hE i) (by simp)

/-- The union bound, over the numbers below `m`. -/
theorem procProb_exists_lt_le {E' : Nat → List Ω → Prop} (hE : ∀ i < m, procProb p n (E' i) ≤ δ) :
    procProb p n (fun h => ∃ i < m, E' i h) ≤ m * δ := by
  simpa using hp.procProb_le_length_mul (List.range m) (E' := E') (by simpa using hE)
    (E := fun h => ∃ i < m, E' i h) (n := n) (δ := δ) (by simp)

end IsStochastic

end Formal
