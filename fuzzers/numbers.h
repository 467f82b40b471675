// The scalar and vector types of both languages, and the constants that are worth giving them.

#pragma once

#include <array>
#include <cstdint>

#include "core/types/value_type.h"
#include "fuzzers/random.h"

namespace shakedown::fuzz {

// Unlike the IR, both languages give integers a sign.
struct Numeric : ValueType {
  bool is_signed = false;

  constexpr Numeric() = default;
  constexpr Numeric(ValueType type, bool has_sign = false) : ValueType(type), is_signed(has_sign && type.is_int()) {}

  constexpr Numeric wide(unsigned count) const { return {with_components(count), is_signed}; }
  constexpr Numeric scalar() const { return wide(1); }
  constexpr Numeric with_sign(bool has_sign) const { return {*this, has_sign}; }

  bool operator==(const Numeric&) const = default;
};

inline constexpr Numeric kBool = ValueType::boolean();
inline constexpr Numeric kInt = {ValueType::integer(32), true};
inline constexpr Numeric kUint = ValueType::integer(32);
inline constexpr Numeric kFloat = ValueType::floating(32);

// The bits of each component.
using Components = std::array<uint64_t, kMaxComponents>;

constexpr Components splat(uint64_t bits) { return {bits, bits, bits, bits}; }

// What an operand must be for its operation to be defined and exact.
enum class Domain : uint8_t {
  kAny,              // Floats are finite, as GLSL has no other literals.
  kUnsignedDivisor,  // Not 0.
  kSignedDivisor,    // Nor -1, by which the least integer cannot be divided.
  kSmallFloat,       // A multiple of 1/4 in [-8, 8]: the product of two is exact at 16 bits, and fits in 8.
};

// Favours the values at which arithmetic breaks, and those that algebraic rules look for.
Components draw_constant(Random& random, Numeric type, Domain domain = Domain::kAny);

// Each component is less than `limit`, and often the least or the greatest such.
Components draw_below(Random& random, unsigned limit);

// Any integer is a legal divisor after `(x & kDivisorMask) | 1`: bit 0 rules out 0, and bit 1 rules out -1.
inline constexpr uint64_t kDivisorMask = ~uint64_t{2};

}  // namespace shakedown::fuzz
