module

public import Formal.Foundation.Series
public import FormalMathlib.Sum
public import Mathlib.Topology.Algebra.InfiniteSum.Real

/-!
# Limits and series

Limits of sequences are the same notion. Series are not: the library's is the limit of the partial
sums in order, and Mathlib's is unconditional. They agree on a series that converges absolutely, and
so on any series of terms that are not negative. The alternating harmonic series has a sum only in
the library's sense.
-/

public section

namespace FormalMathlib.Bridge

open Filter Topology

variable {u f : ℕ → ℝ} {a : ℝ}

theorem eventually_iff {p : ℕ → Prop} : (∀ᶠ n in atTop, p n) ↔ Formal.Eventually p :=
  eventually_atTop

theorem tendsto_iff : Tendsto u atTop (𝓝 a) ↔ Formal.Tendsto u a := by
  simp only [Metric.tendsto_nhds, Real.dist_eq, abs_eq, eventually_iff]
  rfl

theorem limUnder_eq (h : ∃ a, Tendsto u atTop (𝓝 a)) : limUnder atTop u = Formal.lim u :=
  have ⟨_, h⟩ := h
  h.limUnder_eq.trans (tendsto_iff.1 h).lim_eq.symm

theorem tendsto_sum_range_iff :
    Tendsto (fun n => ∑ i ∈ Finset.range n, f i) atTop (𝓝 a) ↔ Formal.HasSum f a := by
  simp only [tendsto_iff, sum_range_eq, Formal.HasSum]

theorem hasSum_iff_of_nonneg (h : ∀ n, 0 ≤ f n) : HasSum f a ↔ Formal.HasSum f a :=
  (hasSum_iff_tendsto_nat_of_nonneg h a).trans tendsto_sum_range_iff

/-- Unconditional convergence is absolute convergence. -/
theorem summable_iff : Summable f ↔ Formal.Summable fun n => Formal.abs (f n) := by
  simp only [← abs_eq]
  exact summable_abs_iff.symm.trans <|
    exists_congr fun _ => hasSum_iff_of_nonneg fun _ => abs_nonneg _

theorem hasSum_iff : HasSum f a ↔ Summable f ∧ Formal.HasSum f a :=
  ⟨fun h => ⟨h.summable, tendsto_sum_range_iff.1 h.tendsto_sum_nat⟩,
    fun ⟨h, ha⟩ => h.hasSum_iff_tendsto_nat.2 (tendsto_sum_range_iff.2 ha)⟩

theorem tsum_eq (h : Summable f) : ∑' n, f n = Formal.tsum f :=
  (hasSum_iff.1 h.hasSum).2.tsum_eq.symm

/-- With terms that are not negative no hypothesis is needed: both give `0` if the sum diverges. -/
theorem tsum_eq_of_nonneg (h : ∀ n, 0 ≤ f n) : ∑' n, f n = Formal.tsum f := by
  by_cases summable : Summable f
  · exact tsum_eq summable
  · rw [tsum_eq_zero_of_not_summable summable, Formal.tsum, Formal.lim, dif_neg]
    exact fun ⟨a, ha⟩ => summable ⟨a, (hasSum_iff_of_nonneg h).2 ha⟩

end FormalMathlib.Bridge
