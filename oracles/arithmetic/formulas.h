// The operations that Vulkan gives an error bound, or a formula to inherit one from.

#pragma once

#include "core/ssa/ops.h"
#include "oracles/arithmetic/estimate.h"

namespace shakedown::interpreter::arithmetic {

// The operands are ones for which the operation is not poison.
Estimate estimate(ssa::Op op, const Estimate& x);
Estimate estimate(ssa::Op op, const Estimate& x, const Estimate& y);
Estimate estimate(ssa::Op op, const Estimate& x, const Estimate& y, const Estimate& z);

}  // namespace shakedown::interpreter::arithmetic
