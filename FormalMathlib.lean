module

public import FormalMathlib.Chain
public import FormalMathlib.Euclid
public import FormalMathlib.Exp
public import FormalMathlib.Inverse
public import FormalMathlib.Limit
public import FormalMathlib.Log
public import FormalMathlib.MDP
public import FormalMathlib.Main
public import FormalMathlib.Matrix
public import FormalMathlib.Norm
public import FormalMathlib.Real
public import FormalMathlib.Sqrt
public import FormalMathlib.Sum

/-!
# The library at Mathlib's real numbers

This builds only from a project that requires Mathlib too.
-/
