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
public import FormalMathlib.Measure.Density
public import FormalMathlib.Measure.Integral
public import FormalMathlib.Measure.Kernel
public import FormalMathlib.Measure.Measure
public import FormalMathlib.Measure.Space
public import FormalMathlib.Norm
public import FormalMathlib.Probability.InDistribution
public import FormalMathlib.Probability.InMeasure
public import FormalMathlib.Probability.Independence
public import FormalMathlib.Probability.Normal
public import FormalMathlib.Real
public import FormalMathlib.Slope
public import FormalMathlib.Sqrt
public import FormalMathlib.Sum
public import FormalMathlib.Witness

/-!
# The library at Mathlib's real numbers

This builds only from a project that requires Mathlib too.
-/
