module

public import Formal.Foundation.Real
public import Formal.Foundation.Sum

/-!
# Limits of sequences

`Tendsto u a` is the textbook definition with `ε` and `N`. `Eventually p` says that `p n` holds for
all large `n`.
-/

@[expose] public section

namespace Formal

/-- `p n` holds for all large `n`. -/
def Eventually (p : Nat → Prop) : Prop := ∃ N, ∀ n, N ≤ n → p n

namespace Eventually
variable {p q : Nat → Prop}

theorem of_forall (h : ∀ n, p n) : Eventually p := ⟨0, fun n _ => h n⟩
theorem mono (h : Eventually p) (hq : ∀ n, p n → q n) : Eventually q := h.imp (by grind)
theorem «exists» (h : Eventually p) : ∃ n, p n := h.imp fun N h => h N (Nat.le_refl N)

theorem and (hp : Eventually p) (hq : Eventually q) : Eventually fun n => p n ∧ q n :=
  hp.elim fun M _ => hq.elim fun N _ => ⟨M + N, by grind⟩

end Eventually

theorem eventually_ge (N : Nat) : Eventually (N ≤ ·) := ⟨N, fun _ => id⟩

section OrderedField

variable {K : Type} [OrderedField K] {u v w : Nat → K} {a b c : K}

/-- The sequence `u` converges to `a`. -/
def Tendsto (u : Nat → K) (a : K) : Prop := ∀ ε : K, 0 < ε → Eventually fun n => |u n - a| < ε

theorem tendsto_const (a : K) : Tendsto (fun _ => a) a := fun _ _ => .of_forall (by simpa)

/-- To converge, it is enough to come within a fixed multiple of every `ε`. -/
theorem tendsto_of_abs_le_mul (c : K)
    (h : ∀ ε : K, 0 < ε → Eventually fun n => |u n - a| ≤ c * ε) : Tendsto u a := fun ε hε =>
  (h (ε / (|c| + 1)) (by positivity)).mono fun n hn => lt_of_le_of_lt hn <| by
    rw [← mul_div_assoc, div_lt_iff₀ (by positivity)]
    nlinarith [le_abs_self c]

namespace Tendsto

theorem congr (h : Tendsto u a) (hv : ∀ n, u n = v n) : Tendsto v a := funext hv ▸ h

theorem congr' (h : Tendsto u a) (hv : Eventually fun n => u n = v n) : Tendsto v a :=
  fun ε hε => ((h ε hε).and hv).mono (by grind)

theorem comp (h : Tendsto u a) {k : Nat → Nat} (hk : ∀ N, Eventually fun n => N ≤ k n) :
    Tendsto (fun n => u (k n)) a := fun ε hε => (h ε hε).elim fun N hN => (hk N).mono fun _ => hN _

theorem shift (h : Tendsto u a) (k : Nat) : Tendsto (fun n => u (n + k)) a :=
  h.comp fun N => ⟨N, by omega⟩

theorem of_shift {k : Nat} (h : Tendsto (fun n => u (n + k)) a) : Tendsto u a :=
  (h.comp (k := (· - k)) fun N => ⟨N + k, by omega⟩).congr' ⟨k, by grind⟩

theorem eventually_lt (h : Tendsto u a) (hc : a < c) : Eventually fun n => u n < c :=
  (h (c - a) (by linarith)).mono (by grind)

theorem eventually_gt (h : Tendsto u a) (hc : c < a) : Eventually fun n => c < u n :=
  (h (a - c) (by linarith)).mono (by grind)

theorem add (hu : Tendsto u a) (hv : Tendsto v b) : Tendsto (fun n => u n + v n) (a + b) :=
  tendsto_of_abs_le_mul 2 fun ε hε => ((hu ε hε).and (hv ε hε)).mono (by grind)

theorem neg (h : Tendsto u a) : Tendsto (fun n => -u n) (-a) :=
  fun ε hε => (h ε hε).mono (by grind)

theorem sub (hu : Tendsto u a) (hv : Tendsto v b) : Tendsto (fun n => u n - v n) (a - b) := by
  simpa only [sub_eq_add_neg] using hu.add hv.neg

protected theorem abs (h : Tendsto u a) : Tendsto (fun n => |u n|) |a| :=
  fun ε hε => (h ε hε).mono fun _ => lt_of_le_of_lt (abs_abs_sub_abs_le _ _)

protected theorem min (hu : Tendsto u a) (hv : Tendsto v b) :
    Tendsto (fun n => min (u n) (v n)) (min a b) :=
  fun ε hε => ((hu ε hε).and (hv ε hε)).mono (by simp only [abs_lt]; grind)

theorem mul (hu : Tendsto u a) (hv : Tendsto v b) : Tendsto (fun n => u n * v n) (a * b) :=
  tendsto_of_abs_le_mul (|a| + 1 + |b|) fun ε hε =>
    (((hu ε hε).and (hv ε hε)).and (hu.abs.eventually_lt (c := |a| + 1) (by linarith))).mono
      fun n h => calc
        |u n * v n - a * b| = |u n * (v n - b) + b * (u n - a)| := by congr 1; ring
        _ ≤ |u n| * |v n - b| + |b| * |u n - a| := by simp only [← abs_mul, abs_add_le]
        _ ≤ (|a| + 1) * ε + |b| * ε := by gcongr
        _ = (|a| + 1 + |b|) * ε := by ring

theorem const_mul (h : Tendsto u a) (c : K) : Tendsto (fun n => c * u n) (c * a) :=
  (tendsto_const c).mul h

theorem mul_const (h : Tendsto u a) (c : K) : Tendsto (fun n => u n * c) (a * c) :=
  h.mul (tendsto_const c)

theorem div_const (h : Tendsto u a) (c : K) : Tendsto (fun n => u n / c) (a / c) := by
  simpa only [div_eq_mul_inv] using h.mul_const c⁻¹

theorem pow (h : Tendsto u a) (k : Nat) : Tendsto (fun n => u n ^ k) (a ^ k) := by
  induction k <;> simp [tendsto_const, pow_succ, mul, *]

theorem inv (h : Tendsto u a) (ha : a ≠ 0) : Tendsto (fun n => (u n)⁻¹) a⁻¹ :=
  have := abs_pos.2 ha
  tendsto_of_abs_le_mul (1 / (|a| / 2 * |a|)) fun ε hε =>
    ((h ε hε).and (h.abs.eventually_gt (c := |a| / 2) (by linarith))).mono fun n h =>
      have : u n ≠ 0 := abs_pos.1 (by linarith)
      calc |(u n)⁻¹ - a⁻¹| = |(u n - a) / (u n * a)| := by rw [abs_sub_comm]; congr 1; field
        _ ≤ ε / (|a| / 2 * |a|) := by rw [abs_div, abs_mul]; gcongr
        _ = 1 / (|a| / 2 * |a|) * ε := by ring

theorem div (hu : Tendsto u a) (hv : Tendsto v b) (hb : b ≠ 0) :
    Tendsto (fun n => u n / v n) (a / b) := by simpa only [div_eq_mul_inv] using hu.mul (hv.inv hb)

/-- Weak inequalities pass to the limit. -/
theorem le_of_eventually (hu : Tendsto u a) (hv : Tendsto v b) (h : Eventually fun n => u n ≤ v n) :
    a ≤ b := by
  by_contra hab
  obtain ⟨n, hn⟩ := (((hv.sub hu).eventually_lt (c := 0) (by linarith)).and h).exists
  linarith

theorem le_of_le (hu : Tendsto u a) (hv : Tendsto v b) (h : ∀ n, u n ≤ v n) : a ≤ b :=
  hu.le_of_eventually hv (.of_forall h)

theorem le_const (hu : Tendsto u a) (h : ∀ n, u n ≤ c) : a ≤ c := hu.le_of_le (tendsto_const c) h
theorem const_le (hu : Tendsto u a) (h : ∀ n, c ≤ u n) : c ≤ a := (tendsto_const c).le_of_le hu h

theorem unique (ha : Tendsto u a) (hb : Tendsto u b) : a = b :=
  le_antisymm (ha.le_of_le hb fun _ => le_rfl) (hb.le_of_le ha fun _ => le_rfl)

/-- A sequence converges if its distance from `a` is eventually below a null sequence. -/
theorem squeeze' (hv : Tendsto v 0) (h : Eventually fun n => |u n - a| ≤ v n) : Tendsto u a :=
  fun _ hε => ((hv.eventually_lt hε).and h).mono fun _ _ => by linarith

theorem squeeze (hv : Tendsto v 0) (h : ∀ n, |u n - a| ≤ v n) : Tendsto u a :=
  hv.squeeze' (.of_forall h)

end Tendsto

theorem tendsto_sum {ι : Type _} (l : List ι) {u : ι → Nat → K} {a : ι → K}
    (h : ∀ i, Tendsto (u i) (a i)) : Tendsto (fun n => ∑ i ∈ l, u i n) (∑ i ∈ l, a i) := by
  induction l with
  | nil => exact tendsto_const 0
  | cons i l ih => exact (h i).add ih

theorem le_of_forall_le_succ (h : ∀ n, u n ≤ u (n + 1)) {m n : Nat} (hmn : m ≤ n) : u m ≤ u n := by
  induction hmn <;> grind

theorem Tendsto.le_of_monotone (hu : Tendsto u a) (h : ∀ n, u n ≤ u (n + 1)) (n : Nat) : u n ≤ a :=
  (tendsto_const _).le_of_eventually hu ⟨n, fun _ => le_of_forall_le_succ h⟩

open Classical in
/-- The limit of a sequence; `0` if it does not converge. -/
noncomputable def lim (u : Nat → K) : K := if h : ∃ a, Tendsto u a then h.choose else 0

theorem tendsto_lim (h : ∃ a, Tendsto u a) : Tendsto u (lim u) := by
  simpa only [lim, dif_pos h] using h.choose_spec

theorem Tendsto.lim_eq (h : Tendsto u a) : lim u = a := (tendsto_lim ⟨a, h⟩).unique h

end OrderedField

variable {ℝ : Type} [RealField ℝ] {u : Nat → ℝ} {c : ℝ}

/-- A bounded increasing sequence converges. -/
theorem exists_tendsto_of_monotone (h : ∀ n, u n ≤ u (n + 1)) (hc : ∀ n, u n ≤ c) :
    ∃ a, Tendsto u a := by
  obtain ⟨a, ha⟩ := exists_isLUB (fun x => ∃ n, u n = x) ⟨_, 0, rfl⟩ ⟨c, by simpa⟩
  refine ⟨a, fun ε hε => ?_⟩
  obtain ⟨_, ⟨N, rfl⟩, hN⟩ := ha.exists_gt (c := a - ε) (by linarith)
  exact ⟨N, fun n hn => by grind [le_of_forall_le_succ h hn, ha.le _ ⟨n, rfl⟩]⟩

/-- A bounded decreasing sequence converges. -/
theorem exists_tendsto_of_antitone (h : ∀ n, u (n + 1) ≤ u n) (hc : ∀ n, c ≤ u n) :
    ∃ a, Tendsto u a :=
  (exists_tendsto_of_monotone (u := (-u ·)) (c := -c) (by simpa) (by simpa)).elim fun a ha =>
    ⟨-a, by simpa using ha.neg⟩

theorem eventually_lt_cast (c : ℝ) : Eventually fun n => c < n :=
  (exists_nat_gt c).imp fun _ _ _ _ => by linarith

theorem tendsto_div_cast (c : ℝ) : Tendsto (fun n => c / n) 0 := fun ε hε =>
  (eventually_lt_cast (|c| / ε)).mono fun n hn => by
    have : (0 : ℝ) < n := lt_of_le_of_lt (by positivity) hn
    rwa [sub_zero, abs_div, abs_cast, div_lt_iff₀ this, mul_comm, ← div_lt_iff₀ hε]

theorem tendsto_pow_zero (h0 : 0 ≤ c) (h1 : c < 1) : Tendsto (c ^ ·) 0 := by
  obtain ⟨a, ha⟩ := exists_tendsto_of_antitone (u := (c ^ ·))
    (fun n => by gcongr) (pow_nonneg h0)
  have : a * c = a := (ha.mul_const c).unique (by simpa only [pow_succ] using ha.shift 1)
  rwa [show a = 0 by nlinarith] at ha

end Formal
