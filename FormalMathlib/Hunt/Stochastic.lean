module

public import FormalMathlib.Hunt.Matrix
public import Mathlib.LinearAlgebra.Matrix.Stochastic  -- trigger

/-! # Hunting with stochastic matrices -/

attribute [hunt_rule] Matrix.mem_rowStochastic_iff_sum Matrix.mem_colStochastic_iff_sum
