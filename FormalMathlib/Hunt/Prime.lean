module

public import FormalMathlib.Hunt.Numbers
public import Mathlib.Data.Nat.Prime.Defs  -- trigger

/-! # Hunting with primes -/

attribute [hunt_rule] Nat.prime_def_lt
