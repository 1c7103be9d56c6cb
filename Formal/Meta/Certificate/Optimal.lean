module

public import Formal.MDP.Optimal
public import Formal.Meta.Certificate.Matrix
public meta import Formal.Meta.Certificate.Matrix

/-!
# Certificates for optimal values

Policy iteration guesses the optimal values in rationals. The proof then checks one Bellman
equation, where the definition would compare all policies.
-/

public section

namespace Formal.Meta.Certificate

variable {ℝ : Type} [RealField ℝ] {S A : Type} [Fintype S] [Fintype A]

/-- The vector with these entries, in the order of `univ`. -/
@[expose] def ofEntries (entries : List Rat) (s : S) : ℝ := (entries.getD (univ.idxOf s) 0 : Rat)

theorem Vopt_eq_ofEntries (M : MDP S A ℝ) (entries : List Rat) (h : M.IsValid) (_ : Nonempty A)
    (fixed : M.bellman (ofEntries entries) = ofEntries entries) : M.Vopt = ofEntries entries :=
  (h.eq_Vopt fixed).symm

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

/-- The optimal values of a valid process by Howard's policy iteration, starting from `policy`. -/
private partial def iteratePolicies (choices : List (List Choice)) (policy : List Choice) :
    List Rat :=
  let system := policy.mapIdx fun s c => c.2.mapIdx fun t p => (if s == t then 1 else 0) - p
  let inverse := (guessInverse system).toOption.getD []
  let v := inverse.map fun row => Choice.value (0, row) (policy.map (·.1))
  let better := policy.zipWith (ys := choices) <|
    List.foldl fun (best c : Choice) => if best.value v < c.value v then c else best
  if better == policy then v else iteratePolicies choices better

/-- The optimal values of a process with rational data. -/
@[certificate_extension MDP.Vopt] def findOptimalValues : Extension := fun e => do
  let args := e.getAppArgs
  let #[K, _, S, A, states, actions, M] := args.take 7 | return none
  let some real ← synthInstance? (.app (mkConst ``RealField) K) | return none
  let s ← guessOnce (mkAppN e.getAppFn args[:7]) do
    discard (prove (← mkAppOptM ``MDP.IsValid #[K, args[1]!, S, A, states, M]))
    let entry (field : Name) (indices : Array Expr) := do
      exactNumber (mkAppN (← mkAppM field #[M]) indices) "is a number of the process"
    let (next, γ) := (← elements S states, ← entry ``MDP.γ #[])
    let choices ← next.mapM fun s => do (← elements A actions).mapM fun a =>
      return (← entry ``MDP.r #[s, a], ← next.mapM fun t => (γ * ·) <$> entry ``MDP.P #[s, a, t])
    let v := iteratePolicies choices (choices.filterMap (·.head?))
    Step.ofProof <| ← discharge <|
      mkAppN (mkConst ``Vopt_eq_ofEntries) #[K, real, S, A, states, actions, M, ← entriesExpr v]
  return some (.step (← s.apply args[7:]))

end

end Formal.Meta.Certificate
