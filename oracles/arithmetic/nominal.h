// What an ordinary GPU gives: IEEE arithmetic that rounds to nearest, with infinities, NaNs and denormals. It serves
// tests whose tolerances assume such a device, and judges no pass by itself.

#pragma once

#include <optional>

#include "oracles/arithmetic/lane.h"

namespace shakedown::interpreter::arithmetic {

// One component of the result. Nothing if an operand is not exact, or if the operation has no freedom to take away.
std::optional<Scalar> nominal_result(const Lane& lane);

}  // namespace shakedown::interpreter::arithmetic
