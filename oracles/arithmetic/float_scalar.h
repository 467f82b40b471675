// Between scalars and ranges. Vulkan's rules for denormals, zeros, infinities and NaNs all apply on this border.

#pragma once

#include <optional>

#include "oracles/arithmetic/float_format.h"
#include "oracles/arithmetic/range.h"
#include "oracles/arithmetic/scalar.h"

namespace shakedown::interpreter::arithmetic {

// The numbers that a scalar may hold, if it is surely a finite one.
inline std::optional<Range> range_of(const FloatFormat& format, const Scalar& scalar) {
  if (scalar.state == Scalar::State::kInterval) return Range{scalar.low, scalar.high};
  if (!scalar.is_exact()) return std::nullopt;
  const double value = format.decode(scalar.bits);
  return std::isfinite(value) ? std::optional(Range::point(value)) : std::nullopt;
}

// A denormal may be flushed on the way into an instruction, and on the way out.
inline Range kept_or_flushed(const FloatFormat& format, Range range) {
  if (range.low > 0 && range.low < format.least_normal()) range.low = 0;
  if (range.high < 0 && range.high > -format.least_normal()) range.high = 0;
  return range;
}

// What an instruction may see in an operand. It may assume that none is infinite or NaN, so those give nothing.
inline std::optional<Range> float_operand(const FloatFormat& format, const Scalar& scalar) {
  const std::optional<Range> range = range_of(format, scalar);
  return range ? std::optional(kept_or_flushed(format, *range)) : std::nullopt;
}

// What an instruction may give if it rounds a value in `truth` to either neighbour. A zero is never exact, because any
// instruction may ignore its sign.
inline Scalar rounded_result(const FloatFormat& format, Range truth) {
  if (truth.magnitude() > format.largest()) return Scalar::unknown();
  const Range range = kept_or_flushed(format, {format.round_down(truth.low), format.round_up(truth.high)});
  if (range.is_point() && range.low != 0) return Scalar::exact(format.encode(range.low));
  return Scalar::interval(range.low, range.high);
}

}  // namespace shakedown::interpreter::arithmetic
