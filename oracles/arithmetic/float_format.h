// The three float formats as the interpreter sees them: field by field, with no help from the host's narrow floats.
// A double holds every value of each. The functions are inline because every float operation calls them.

#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace shakedown::interpreter::arithmetic {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// For exponents from -1074 to 1023.
constexpr double power_of_two(int exponent) {
  const uint64_t one = 1;
  return std::bit_cast<double>(exponent < -1022 ? one << (exponent + 1074) : (one * (exponent + 1023)) << 52);
}

struct FloatFormat {
  int size;
  int fraction_bits;
  int max_exponent;

  constexpr int min_exponent() const { return 1 - max_exponent; }
  constexpr double epsilon() const { return power_of_two(-fraction_bits); }
  constexpr double largest() const { return (2 - epsilon()) * power_of_two(max_exponent); }
  constexpr double least_normal() const { return power_of_two(min_exponent()); }

  // Denormals and zero have the exponent of the least normal.
  constexpr int exponent_of(double value) const {
    return std::max(static_cast<int>((std::bit_cast<uint64_t>(value) >> 52) & 0x7ff) - 1023, min_exponent());
  }

  // The gap between floats at `value`. At a power of two it is the wider of the two.
  constexpr double ulp(double value) const { return power_of_two(exponent_of(value) - fraction_bits); }

  // The nearest float on one side, as though the exponent had no upper limit.
  double round_down(double value) const { return round(value, value < 0); }
  double round_up(double value) const { return round(value, value > 0); }

  double decode(uint64_t bits) const {
    if (size == 64) return std::bit_cast<double>(bits);
    const uint64_t unit = uint64_t{1} << fraction_bits;
    const uint64_t fraction = bits & (unit - 1);
    const int exponent = (static_cast<int>(bits >> fraction_bits) & (2 * max_exponent + 1)) - max_exponent;
    const double sign = ((bits >> (size - 1)) & 1) != 0 ? -1 : 1;
    if (exponent > max_exponent) return fraction == 0 ? sign * kInfinity : std::numeric_limits<double>::quiet_NaN();
    const auto significand = static_cast<double>(exponent < min_exponent() ? fraction : unit + fraction);
    return sign * significand * power_of_two(std::max(exponent, min_exponent()) - fraction_bits);
  }

  // `value` is a finite float of this format.
  uint64_t encode(double value) const {
    if (size == 64) return std::bit_cast<uint64_t>(value);
    const int exponent = exponent_of(value);
    const auto significand = static_cast<uint32_t>(std::abs(value) * power_of_two(fraction_bits - exponent));
    // A normal's leading bit carries into the exponent field, and a denormal has none.
    const uint64_t magnitude = (static_cast<uint64_t>(exponent - min_exponent()) << fraction_bits) + significand;
    return magnitude | (static_cast<uint64_t>(std::signbit(value)) << (size - 1));
  }

  // Of the nearest float, with ties to even. `value` is not NaN, and becomes infinity if it is too large.
  uint64_t encode_nearest(double value) const {
    if (size == 64) return encode(value);
    const double beyond = power_of_two(max_exponent + 1);  // Its fields are those of infinity.
    const double bounded = std::clamp(value, -beyond, beyond);
    return encode(std::nearbyint(bounded / ulp(bounded)) * ulp(bounded));
  }

 private:
  double round(double value, bool away_from_zero) const {
    if (size == 64) return value;
    if (std::abs(value) < least_normal()) {
      const double ulps = std::abs(value) / ulp(0);
      return std::copysign((away_from_zero ? std::ceil(ulps) : std::floor(ulps)) * ulp(0), value);
    }
    const uint64_t dropped = (uint64_t{1} << (52 - fraction_bits)) - 1;
    return std::bit_cast<double>((std::bit_cast<uint64_t>(value) + (away_from_zero ? dropped : 0)) & ~dropped);
  }
};

inline constexpr FloatFormat kHalf{16, 10, 15};
inline constexpr FloatFormat kSingle{32, 23, 127};
inline constexpr FloatFormat kDouble{64, 52, 1023};

constexpr const FloatFormat& float_format(unsigned size) {
  if (size == 32) return kSingle;
  return size == 16 ? kHalf : kDouble;
}

}  // namespace shakedown::interpreter::arithmetic
