module

public import Formal.MDP.Optimal
public import Formal.Meta.Certificate.Matrix
public meta import Formal.Meta.Certificate.Matrix

/-!
# Certificates for optimal values

Policy iteration guesses the optimal values in rationals. The proof then checks one Bellman
equation, where the definition would compare all policies. If the kernel is written as one next
state for each state and action, as in a gridworld, its entries are never listed.
-/

public section

namespace Formal.Meta.Certificate

variable {ℝ : Type} [RealField ℝ] {S A : Type} [Fintype S] [Fintype A]

/-- The vector with these entries, in the order of `univ`. -/
@[expose] def ofEntries (entries : List Rat) (s : S) : ℝ := (entries.getD (univ.idxOf s) 0 : Rat)

theorem Vopt_eq_ofEntries (M : MDP S A ℝ) (entries : List Rat) (h : M.IsValid) (_ : Nonempty A)
    (fixed : M.bellman (ofEntries entries) = ofEntries entries) : M.Vopt = ofEntries entries :=
  (h.eq_Vopt fixed).symm

theorem Vopt_eq_of_moves (M : MDP S A ℝ) (next : S → A → S) (entries : List Rat)
    (moves : ∀ s a t, M.P s a t = if t = next s a then 1 else 0) (h0 : 0 ≤ M.γ) (h1 : M.γ < 1)
    (actions : Nonempty A)
    (fixed : ∀ s, ⨆ a, M.r s a + M.γ * ofEntries entries (next s a) = ofEntries entries s) :
    M.Vopt = ofEntries entries := by
  have row (s : S) (a : A) : IsDist (M.P s a) := ⟨by grind, by simp [moves]⟩
  refine Vopt_eq_ofEntries M entries ⟨⟨row⟩, h0, h1⟩ actions (funext fun s => ?_)
  simpa [MDP.bellman, MDP.backup, dotProduct, moves] using fixed s

/-- This needs no bound on the discount. -/
@[certificate_rule]
theorem expectedReward_eq (M : MDP S A ℝ) (π : Matrix S A ℝ) (h : IsStochastic (M.chain π)) (s : S)
    (t : Nat) : M.expectedReward π s t = (M.chain π ^ t *ᵥ M.reward π) s :=
  (pathExpect_state h _ (Nat.le_refl t)).trans (congrFun (one_mulVec _) s)

meta section

open Lean Lean.Meta Hunt.Certificate

/-- An action's reward, and its discounted chances of the next states. -/
private abbrev Choice := Rat × List Rat

/-- The value of a choice, if the next states have the values `v`. -/
private def Choice.value (c : Choice) (v : List Rat) : Rat := c.1 + (c.2.zipWith (· * ·) v).sum

/-- The values of a policy, which has a choice for each state. -/
private def Choice.solve (policy : List Choice) : List Rat :=
  let system := policy.mapIdx fun s c => c.2.mapIdx fun t p => (if s == t then 1 else 0) - p
  let inverse := (guessInverse system).toOption.getD []
  inverse.map fun row => Choice.value (0, row) (policy.map (·.1))

/-- An action's reward, and the position of its only next state. -/
private abbrev Move := Rat × Nat

/-- The values of a policy of moves. From each state it walks until it closes a cycle. -/
private def Move.solve (γ : Rat) (policy : List Move) : List Rat :=
  let moves := policy.toArray
  (List.range moves.size).map fun start => Id.run do
    let mut (s, total, discount) := (start, (0 : Rat), (1 : Rat))
    let mut visits : Std.HashMap Nat (Rat × Rat) := {}
    while !visits.contains s do
      visits := visits.insert s (total, discount)
      (s, total, discount) := (moves[s]!.2, total + discount * moves[s]!.1, discount * γ)
    let (before, entering) := visits[s]!
    return before + (total - before) / (1 - discount / entering)

/-- The optimal values of a valid process by Howard's policy iteration. `solve` gives the values of
a policy, and `value` that of one of a state's `choices`. -/
private partial def iteratePolicies {C : Type} [BEq C] (solve : List C → List Rat)
    (value : C → List Rat → Rat) (choices : List (List C))
    (policy := choices.filterMap (·.head?)) : List Rat :=
  let v := solve policy
  let better := policy.zipWith (ys := choices) <|
    List.foldl fun best c => if value best v < value c v then c else best
  if better == policy then v else iteratePolicies solve value choices better

/-- The function `next`, if the kernel `P` unfolds to `fun s a t => if t = next s a then 1 else 0`
or has that equation reversed, and a proof of this form. `states` is the instance of `Fintype`. -/
private def moves? (P states : Expr) : MetaM (Option (Expr × Expr)) := observing? do
  forallBoundedTelescope (← inferType P) (some 3) fun xs _ => do
    let some entry ← whnfUntil (P.beta xs) ``ite | failure
    let_expr ite _ test _ yes no := entry | failure
    let some (_, left, right) := test.eq? | failure
    let next := if left == xs[2]! then right else left
    guard (yes.nat? == some 1 && no.nat? == some 0 && !xs[2]!.occurs next)
    let reached ← mkEq xs[2]! next
    let decidable := mkApp2 (← mkAppOptM ``Fintype.decEq #[none, states]) xs[2]! next
    let claim ← mkEq entry (← mkAppOptM ``ite #[none, reached, decidable, yes, no])
    return (← mkLambdaFVars xs.pop next,
      ← mkLambdaFVars xs (← byTactic claim (← `(tactic| grind only))))

/-- The optimal values of a process with rational data. -/
@[certificate_extension MDP.Vopt] def findOptimalValues : Extension := fun e => do
  let args := e.getAppArgs
  let #[K, _, S, A, states, actions, M] := args.take 7 | return none
  let some real ← synthInstance? (.app (mkConst ``RealField) K) | return none
  let s ← guessOnce (mkAppN e.getAppFn args[:7]) do
    let entry (field : Name) (indices : Array Expr) := do
      exactNumber (mkAppN (← mkAppM field #[M]) indices) "is a number of the process"
    let by_ (name : Name) (rest : Array Expr) := do
      let lemma := mkAppN (mkConst name) (#[K, real, S, A, states, actions, M] ++ rest)
      Step.ofProof (← discharge lemma)
    let (next, γ) := (← elements S states, ← entry ``MDP.γ #[])
    let all {C : Type} (k : Expr → Expr → EvalM C) := next.mapM fun s => do
      (← elements A actions).mapM fun a => return (← entry ``MDP.r #[s, a], ← k s a)
    let written ← moves? (← mkAppM ``MDP.P #[M]) states
    if let (true, some (move, same)) := (0 ≤ γ && γ < 1, written) then
      let moves ← all fun s a => return next.idxOf (← normal (move.beta #[s, a])).next
      if moves.all (·.all (·.2 < next.length)) then
        let v := iteratePolicies (Move.solve γ) (fun m v => m.1 + γ * v[m.2]!) moves
        return ← by_ ``Vopt_eq_of_moves #[move, ← entriesExpr v, same]
    discard (prove (← mkAppOptM ``MDP.IsValid #[K, args[1]!, S, A, states, M]))
    let choices ← all fun s a => next.mapM fun t => (γ * ·) <$> entry ``MDP.P #[s, a, t]
    by_ ``Vopt_eq_ofEntries #[← entriesExpr (iteratePolicies Choice.solve Choice.value choices)]
  return some (.step (← s.apply args[7:]))

end

end Formal.Meta.Certificate
