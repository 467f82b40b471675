// Operations on floats: when each is poison, and those that are exact or correctly rounded. The rest are formulas.

#pragma once

#include "oracles/arithmetic/lane.h"

namespace shakedown::interpreter::arithmetic {

// For f2s and f2u.
Outcome conversion_outcome(const Lane& lane);

// For an operation whose first operand is a float. No operand is undefined, and the outcome is defined.
Scalar evaluate_float(const Lane& lane);

// No component is undefined.
Scalar evaluate_dot(const Vector& left, const Vector& right, Bounds bounds);

}  // namespace shakedown::interpreter::arithmetic
