module

public import FormalMathlib.Hunt.Range
public import Mathlib.Data.Int.Interval  -- trigger

/-! # Hunting with intervals of integers -/

attribute [hunt_rule] Int.Icc_eq_finset_map Int.Ico_eq_finset_map Int.Ioc_eq_finset_map
  Int.Ioo_eq_finset_map
