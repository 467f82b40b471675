#include "oracles/edge_values.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>
#include <vector>

#include "oracles/arithmetic/float_format.h"

namespace shakedown {
namespace {

using interpreter::arithmetic::float_format;
using interpreter::arithmetic::FloatFormat;
using Values = std::vector<uint64_t>;

Values distinct(Values values, unsigned size) {
  for (uint64_t& value : values) value &= bit_mask(size);
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

Values integers(unsigned size) {
  Values values = {0x5555555555555555, 0xaaaaaaaaaaaaaaaa, 0x0123456789abcdef, 0xfedcba9876543210};
  for (const int64_t small : {0, 1, 2, 3, 7, 10, 31, 32, 100}) {
    values.push_back(small);
    values.push_back(-small);
  }
  // Where each narrower integer, signed or not, and each float's significand runs out.
  for (const unsigned power : {7, 8, 11, 15, 16, 24, 31, 32, 53, 63}) {
    const uint64_t limit = uint64_t{1} << power;
    if (power < size) values.insert(values.end(), {limit - 1, limit, limit + 1, -limit});
  }
  return distinct(values, size);
}

Values counts(unsigned size) {
  Values values = {bit_mask(size - 1), bit_mask(size - 1) + 1, (uint64_t{1} << 32) + 1};
  for (const int64_t small : {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65})
    values.push_back(small);
  for (const int64_t exponent : {128, 129, 1024, 1025, -1, -14, -15, -126, -127, -1022, -1023}) {
    values.push_back(exponent);
  }
  return distinct(values, size);
}

Values floats(unsigned size) {
  const FloatFormat& format = float_format(size);
  const auto bits = [&](double value) { return format.encode(format.round_down(value)); };
  const uint64_t infinity = bits(format.largest()) + 1;
  const uint64_t normal = bits(format.least_normal());

  Values values = {0, 1, normal - 1, normal, infinity - 1, infinity};
  values.insert(values.end(), {bits(0.5) - 1, bits(1) - 1, bits(1) + 1, bits(1 / format.epsilon()) - 1});
  // Ties for rounding, the ends of the functions' domains, and the limits of conversions.
  for (const double value :
       {0x1p-14, 0.1,   0.25,  0.5,     0.75,    1.0,     1.5,    2.0,    2.5,    3.0,   std::numbers::pi, 7.0, 100.25,
        128.0,   255.0, 256.0, 32768.0, 65504.0, 65536.0, 0x1p31, 0x1p32, 0x1p63, 0x1p64}) {
    if (value <= format.largest()) values.push_back(bits(value));
  }
  for (const uint64_t positive : Values(values)) values.push_back(positive | bits(-0.0));
  values.insert(values.end(), {infinity + 1, infinity + normal / 2});  // A signalling NaN and a quiet one.
  return distinct(values, size);
}

// 0 for 8 bits, up to 3 for 64.
int size_index(ValueType type) { return std::countr_zero(type.bits) - 3; }

}  // namespace

std::span<const uint64_t> edge_values(ValueType type) {
  static constexpr std::array<uint64_t, 2> kBooleans = {0, 1};
  static const std::array kIntegers = {integers(8), integers(16), integers(32), integers(64)};
  static const std::array kFloats = {Values(), floats(16), floats(32), floats(64)};
  if (type.is_bool()) return kBooleans;
  return (type.is_int() ? kIntegers : kFloats).at(size_index(type));
}

std::span<const uint64_t> edge_counts(ValueType type) {
  static const std::array kCounts = {counts(8), counts(16), counts(32), counts(64)};
  return kCounts.at(size_index(type));
}

}  // namespace shakedown
