// Arithmetic that no rearranging makes inexact. Without this exception, the second look at a mismatch could not decide
// when a loop with a float counter ends, and so would excuse every mistake in a shader that has one.

#pragma once

#include <span>

#include "core/ssa/ops.h"
#include "oracles/arithmetic/scalar.h"

namespace shakedown::interpreter {

// Whether it is a sum, difference or product of sixteenths no larger than 256. Those have 12 bits, so a
// single-precision float holds the product of any two, and the sum of thousands.
bool is_exact_in_any_order(ssa::Op op, std::span<const Vector> operands);

}  // namespace shakedown::interpreter
