// The values at which arithmetic tends to go wrong, for the folding oracle, the interpreter's inputs and the
// generators.

#pragma once

#include <cstdint>
#include <span>

#include "core/types/value_type.h"

namespace shakedown {

// Bit patterns for one component of `type`, zero-extended, each once. Those of floats include both zeros, denormals,
// infinities and NaNs.
std::span<const uint64_t> edge_values(ValueType type);

// The same for an integer that is a shift count, a bit position, an index or an exponent.
std::span<const uint64_t> edge_counts(ValueType type);

}  // namespace shakedown
