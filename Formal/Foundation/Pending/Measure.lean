module

public import Formal.Foundation.Product
public import Formal.Foundation.Series

/-!
# General lemmas first needed by measure theory
-/

@[expose] public section

namespace Formal

variable {K : Type} [OrderedField K] {ι : Type _} {a b : K}

/-! ### For `Order` -/

theorem le_of_forall_pos_le_add_mul (c : K) (h : ∀ ε : K, 0 < ε → a ≤ b + c * ε) : a ≤ b :=
  le_of_forall_pos_le_add fun ε hε => le_trans (h (ε / (|c| + 1)) (by positivity)) <| by
    gcongr 1
    rw [← mul_div_assoc, div_le_iff₀ (by positivity)]
    nlinarith [le_abs_self c]

/-! ### For `Fintype` -/

theorem univ_fin_add (m n : Nat) :
    (univ : List (Fin (m + n))) = univ.map (Fin.castAdd n) ++ univ.map (Fin.natAdd m) := by
  refine List.ext_getElem (by simp) fun i _ _ => ?_
  simp only [univ_fin, List.getElem_append]
  split <;> grind

/-! ### For `Product` -/

theorem prod_fin_add {m n : Nat} (f : Fin (m + n) → K) :
    ∏ i, f i = (∏ i : Fin m, f (i.castAdd n)) * ∏ i : Fin n, f (i.natAdd m) := by
  rw [univ_fin_add, prod_append, prod_map, prod_map]

theorem prod_filter (l : List ι) (p : ι → Bool) (f : ι → K) :
    ∏ i ∈ l.filter p, f i = ∏ i ∈ l, if p i then f i else 1 := by
  induction l <;> grind [prod_nil, prod_cons]

theorem prod_ite_mem [Fintype ι] {l : List ι} (hl : l.Nodup) (f : ι → K) :
    ∏ i, (if i ∈ l then f i else 1) = ∏ i ∈ l, f i := by
  have : (univ.filter (· ∈ l)).Perm l :=
    (List.perm_ext_iff_of_nodup (nodup_univ.filter _) hl).2 (by simp)
  simp [← prod_perm this, prod_filter]

/-! ### For `Series` -/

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

end Formal
