module

public import Formal.Foundation.Exp
public import Hunt.Certificate.Evaluate
public meta import Hunt.Certificate.Evaluate
public meta import Lean.Meta.Tactic.Simp.Main

/-!
# Certificates for a sum over samples, by their counts

If a term uses a sample `x : Fin N → S` only in sums and products over the draws, it depends only on
how often each outcome occurs. The sum over all samples is then one over the counts, with
multinomial weights: `N + 1` terms for a coin, in place of `2 ^ N`.
-/

public section

namespace Formal.Meta.Certificate

variable {K : Type} [OrderedField K] {S : Type} [Fintype S] {N : Nat}

/-- The counts `c` with `k` more of the outcome `s`. -/
@[expose] def bump (c : S → Nat) (s : S) (k : Nat) (t : S) : Nat := if t = s then c t + k else c t

/-- The counts `c` with those of a sample added. -/
def tally : {N : Nat} → (Fin N → S) → (S → Nat) → S → Nat
  | 0, _, c => c
  | _ + 1, x, c => tally (fun i => x i.succ) (bump c (x 0) 1)

/-- How often each outcome occurs in a sample. -/
def counts (x : Fin N → S) : S → Nat := tally x fun _ => 0

theorem counts_zero (x : Fin 0 → S) : counts x = fun _ => 0 := by rw [counts, tally]

theorem counts_vecCons (a : S) (x : Fin N → S) : counts (vecCons a x) = bump (counts x) a 1 := by
  suffices ∀ c, tally x (bump c a 1) = bump (tally x c) a 1 from this _
  induction N with
  | zero => exact fun _ => rfl
  | succ N ih => exact fun c => by rw [tally, tally, ← ih]; congr 1; grind [bump]

theorem sum_draws (x : Fin N → S) (g : S → K) : ∑ i, g (x i) = ∑ s, (counts x s : K) * g s := by
  suffices ∀ c, ∑ s, (tally x c s : K) * g s = ∑ i, g (x i) + ∑ s, (c s : K) * g s by
    simp [counts, this]
  induction N with
  | zero => simp [tally]
  | succ N ih =>
    intro c
    have (s : S) : (bump c (x 0) 1 s : K) * g s = c s * g s + if s = x 0 then g s else 0 := by
      unfold bump
      split <;> simp [add_mul]
    rw [tally, ih, sum_fin_succ, sum_congr this, sum_add_distrib,
      sum_eq_single (f := fun s => if s = x 0 then g s else 0) (x 0) (by simp +contextual)]
    grind

theorem prod_draws (x : Fin N → S) (g : S → K) : ∏ i, g (x i) = ∏ s, g s ^ counts x s := by
  suffices ∀ c, ∏ s, g s ^ tally x c s = (∏ i, g (x i)) * ∏ s, g s ^ c s by simp [counts, this]
  induction N with
  | zero => simp [tally]
  | succ N ih =>
    intro c
    have (s : S) : g s ^ bump c (x 0) 1 s = g s ^ c s * if s = x 0 then g s else 1 := by
      unfold bump
      split <;> simp [pow_succ]
    rw [tally, ih, prod_fin_succ, prod_congr this, prod_mul_distrib,
      prod_eq_single (f := fun s => if s = x 0 then g s else 1) (x 0) (by simp +contextual)]
    grind

/-- The sum of `G k j` over `k + j = N`, each term as often as `k` draws can be chosen from `N`. -/
@[expose] def binomialSum (N : Nat) (G : Nat → Nat → K) : K :=
  (factorial N : K) * ∑ k < N + 1, G k (N - k) / (factorial k * factorial (N - k) : Nat)

/-- Pascal's rule. -/
private theorem binomialSum_succ (G : Nat → Nat → K) :
    binomialSum (N + 1) G = binomialSum N fun k j => G (k + 1) j + G k (j + 1) := by
  let term (k j : Nat) : K := G k j / (factorial k * factorial j : Nat)
  have ne (n : Nat) : (factorial n : K) ≠ 0 := by simpa using Nat.ne_of_gt (factorial_pos n)
  have succ_ne (n : Nat) : (n : K) + 1 ≠ 0 := by positivity
  have split : (N + 1 : K) * ∑ k < N + 2, term k (N + 1 - k) =
      ∑ k < N + 2, k * term k (N + 1 - k) +
        ∑ k < N + 2, (N + 1 - k : Nat) * term k (N + 1 - k) := by
    rw [mul_sum, ← sum_add_distrib]
    exact sum_range_congr fun k hk => by rw [cast_sub (by omega), cast_add, cast_one]; ring
  rw [sum_range_succ' (fun k => k * term k _),
    sum_range_succ (fun k => (N + 1 - k : Nat) * term k (N + 1 - k))] at split
  simp only [cast_zero, zero_mul, zero_add, Nat.sub_self, add_zero, ← sum_add_distrib] at split
  rw [binomialSum, binomialSum, factorial, cast_mul, cast_add, cast_one, mul_comm (N + 1 : K),
    mul_assoc, split]
  refine congrArg _ (sum_range_congr fun k hk => ?_)
  rw [Nat.add_sub_add_right, show N + 1 - k = N - k + 1 by omega]
  simp only [term, factorial, cast_mul, cast_add, cast_one]
  grind [ne k, ne (N - k), succ_ne k, succ_ne (N - k)]

/-- The sum of `F` over the counts that `N` draws from the list of outcomes add to `c`. -/
private def overDraws (F : (S → Nat) → K) (l : List S) : Nat → (S → Nat) → K
  | 0, c => F c
  | N + 1, c => ∑ s ∈ l, overDraws F l N (bump c s 1)

/-- The same sum, by the count of each outcome in turn. -/
@[expose] def overCounts (F : (S → Nat) → K) : List S → Nat → (S → Nat) → K
  | [], N, c => if N = 0 then F c else 0
  | [s], N, c => F (bump c s N)
  | s :: l, N, c => binomialSum N fun k j => overCounts F l j (bump c s k)

private theorem bump_zero (c : S → Nat) (s : S) : bump c s 0 = c := funext (by simp [bump])

private theorem bump_bump (c : S → Nat) (s : S) (k : Nat) :
    bump (bump c s 1) s k = bump c s (k + 1) := funext (by grind [bump])

private theorem overDraws_cons (F : (S → Nat) → K) (s : S) (l : List S) (c : S → Nat) :
    overDraws F (s :: l) N c = binomialSum N fun k j => overDraws F l j (bump c s k) := by
  induction N generalizing c with
  | zero => simp [overDraws, binomialSum, factorial, bump_zero]
  | succ N ih =>
    have comm (t : S) (k : Nat) : bump (bump c t 1) s k = bump (bump c s k) t 1 :=
      funext (by grind [bump])
    rw [binomialSum_succ, overDraws, sum_cons, ih]
    simp only [bump_bump]
    simp only [ih, comm, overDraws, binomialSum, add_div, sum_add_distrib, mul_add, sum_div]
    rw [← mul_sum, sum_comm]

private theorem overDraws_eq (F : (S → Nat) → K) (l : List S) (N : Nat) (c : S → Nat) :
    overDraws F l N c = overCounts F l N c := by
  fun_induction overCounts F l N c with
  | case1 => rfl
  | case2 N => cases N <;> simp_all [overDraws]
  | case3 s N c => induction N generalizing c <;> simp [overDraws, bump_zero, bump_bump, *]
  | case4 => simp only [overDraws_cons, *]

theorem sum_eq_overCounts (f : (Fin N → S) → K) (F : (S → Nat) → K) (h : ∀ x, f x = F (counts x)) :
    ∑ x, f x = overCounts F univ N fun _ => 0 := by
  suffices ∀ c, ∑ x : Fin N → S, F (tally x c) = overDraws F univ N c by
    rw [← overDraws_eq, ← this]
    exact sum_congr h
  clear h f
  induction N with
  | zero => exact fun _ => sum_tuple_zero _
  | succ N ih => simp [sum_tuple_succ, tally, overDraws, ih]

/-- A sum over samples, for the extension below. It unfolds to a sum over the first draw. -/
@[expose] def overSamples (f : (Fin (N + 1) → S) → K) : K := ∑ a, ∑ v, f (vecCons a v)

/-- Up to seven draws, listing the samples is as quick as counting them. -/
@[certificate_rule high] theorem sum_eq_overSamples (f : (Fin (N + 8) → S) → K) :
    ∑ x, f x = overSamples f := sum_tuple_succ f

theorem overSamples_eq (f : (Fin (N + 1) → S) → K) (F : (S → Nat) → K)
    (h : ∀ x, f x = F (counts x)) : overSamples f = overCounts F univ (N + 1) fun _ => 0 :=
  (sum_tuple_succ f).symm.trans (sum_eq_overCounts f F h)

meta section

open Lean Lean.Meta Hunt.Certificate

/-- If `f` is `fun i => … (row i) …` for a row of draws in `x`, that row. A row is `x` at `depth`
indices. -/
private def rowIn? (x : Expr) (depth : Nat) (f : Expr) : MetaM (Option Expr) := do
  unless x.occurs f do return none
  let .forallE _ domain _ _ ← whnfR (← inferType f) | return none
  withLocalDeclD `i domain fun i => do
    let isDraw (y : Expr) := y.getAppFn == x && y.getAppNumArgs == depth + 1 &&
      y.appArg! == i && !y.hasLooseBVars && !i.occurs y.appFn!
    return ((← Core.betaReduce (f.app i)).find? isDraw).map (·.appFn!)

/-- Rewrites a sum or product over a row of draws by its counts, and unfolds a definition that is
applied to draws. It fails at any other use of the sample `x`. -/
private def byDraws (x : Expr) (depth : Nat) : Simp.Simproc := fun e => do
  if !x.occurs e || e.isAppOf ``counts then return .done { expr := e }
  if e.getAppFn == x then throwError "the order of the draws may matter"
  unless e.isAppOf ``sum || e.isAppOf ``prod do
    let hasDraws (f : Expr) : MetaM Bool :=
      pure (f.eta.getAppFn == x) <||> Option.isSome <$> rowIn? x depth f
    unless ← pure e.getAppFn.isConst <&&> e.getAppArgs.anyM (hasDraws ·) do return .continue
    return (← withTransparency .all (unfoldDefinition? e)).elim .continue (.visit { expr := · })
  let some row ← rowIn? x depth e.appArg! | return .continue
  let .forallE _ draws outcomes _ ← whnfR (← inferType row) | return .continue
  let g ← withLocalDeclD `i draws fun i => withLocalDeclD `s outcomes fun s => do
    let body := (← Core.betaReduce (e.appArg!.app i)).replace fun y =>
      if y == row.app i then s else none
    if i.occurs body then return none
    return some (← mkLambdaFVars #[s] body)
  let some g := g | return .continue
  let h ← mkAppM (if e.isAppOf ``sum then ``sum_draws else ``prod_draws) #[row, g]
  let some (_, left, right) := (← inferType h).eq? | return .continue
  unless ← withDefault (isDefEq left e) do return .continue
  return .visit { expr := ← Core.betaReduce right, proof? := h }

/-- For a function `f` of a sample whose rows of draws stand at `depth` indices: the function `F`
of its counts, of the type `tables`, and a proof that `f x` is `F` at the counts of `x`. -/
def throughCounts? (f tables : Expr) (depth : Nat) : MetaM (Option (Expr × Expr)) := do
  withLocalDeclD `x (← whnf (← inferType f)).bindingDomain! fun x => withDefault do
    let context ← Simp.mkContext { dsimp := false } (congrTheorems := ← getSimpCongrTheorems)
    let some (result, _) ← observing? <|
      Simp.main (f.beta #[x]) context (methods := { pre := byDraws x depth }) | return none
    let F ← withLocalDeclD `c tables fun c =>
      mkLambdaFVars #[c] <| result.expr.replace fun y =>
        if y.isAppOfArity ``counts 4 && y.appArg!.getAppFn == x then mkAppN c y.appArg!.getAppArgs
        else none
    if x.occurs F then return none
    return some (F, ← mkLambdaFVars #[x] (← result.getProof))

/-- A sum over samples whose terms depend on the counts alone. -/
@[certificate_extension overSamples] def sumByCounts : Extension := fun e => do
  let outcomes := (← whnf (← inferType e.appArg!)).bindingDomain!.bindingBody!
  let some (F, h) ← throughCounts? e.appArg! (← mkArrow outcomes Nat.mkType) 0 | return none
  Finding.ofProof (mkAppN (mkConst ``overSamples_eq) (e.getAppArgs ++ #[F, h]))

end

end Formal.Meta.Certificate
