// Operations on integers, worked out as in mathematics: in 128 bits, where nothing overflows, and reduced modulo the
// result's size at the end. The folder works on 64-bit words instead, so the two are unlikely to share a mistake.

#pragma once

#include <cstdint>

#include "oracles/arithmetic/lane.h"

namespace shakedown::interpreter::arithmetic {

using Integer = __int128;

constexpr Integer two_to_the(Integer power) { return Integer{1} << power; }

constexpr Integer as_signed(uint64_t bits, unsigned size) {
  return bits < two_to_the(size - 1) ? bits : bits - two_to_the(size);
}

constexpr uint64_t wrapped(Integer value, unsigned size) {
  return static_cast<uint64_t>(value & (two_to_the(size) - 1));
}

Outcome division_outcome(const Lane& lane);

// For an operation whose first operand is an integer. No operand is undefined, and the outcome is defined.
Scalar evaluate_integer(const Lane& lane);

}  // namespace shakedown::interpreter::arithmetic
