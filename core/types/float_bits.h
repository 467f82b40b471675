// The compiler's conversions between floats of 16, 32 and 64 bits and their encodings. The interpreter has its own.

#pragma once

#include <bit>
#include <cstdint>

namespace shakedown {

inline double float_from_bits(uint64_t bits, unsigned size) {
  if (size == 16) return static_cast<double>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
  if (size == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

// Rounds to nearest, ties to even.
inline uint64_t float_to_bits(double value, unsigned size) {
  if (size == 16) return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
  if (size == 32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::bit_cast<uint64_t>(value);
}

}  // namespace shakedown
