#include "oracles/interpreter/wave.h"

#include <algorithm>
#include <cmath>

#include "core/support/hash.h"
#include "oracles/arithmetic/float_format.h"

// Every step here, rounding included, is monotonic, so the ends of an interval give the ends of its image.

namespace shakedown::interpreter {
namespace {

// It is 1 at each whole number, and 0 halfway between two.
double triangle(double position) { return std::abs(2 * (position - std::floor(position)) - 1); }

bool holds_whole_number(double low, double high) { return std::ceil(low) <= high; }

}  // namespace

void Wave::add(uint64_t role, ValueType type, const Scalar& operand) {
  is_undefined_ |= operand.is_undefined();
  is_unknown_ |= type.is_float() ? operand.state == Scalar::State::kUnknown : !operand.is_exact();
  if (!type.is_float()) {
    phase_key_ = hash_combine(hash_combine(phase_key_, role), operand.bits);
    return;
  }
  const arithmetic::FloatFormat& format = arithmetic::float_format(type.bits);
  const double weight = static_cast<double>(hash_combine(key_, role) % 16 * 2 + 1) / 32;
  low_ += weight * (operand.is_exact() ? format.decode(operand.bits) : operand.low);
  high_ += weight * (operand.is_exact() ? format.decode(operand.bits) : operand.high);
}

void Wave::add(uint64_t role, const Vector& operand) {
  for (unsigned component = 0; component < operand.type.components; ++component) {
    add(role * kMaxComponents + component, operand.type.element(), operand.components[component]);
  }
}

Scalar Wave::result(ValueType type) const {
  if (is_undefined_) return Scalar::undefined();
  if (is_unknown_ || !std::isfinite(low_) || !std::isfinite(high_)) return Scalar::unknown();

  const double phase = static_cast<double>(hash_combine(phase_key_, 0) % 64) / 64;
  const double first = low_ + phase;
  const double last = high_ + phase;
  const bool is_point = first == last;
  const double least =
      !is_point && holds_whole_number(first - 0.5, last - 0.5) ? 0 : std::min(triangle(first), triangle(last));
  const double most = holds_whole_number(first, last) ? 1 : std::max(triangle(first), triangle(last));

  const arithmetic::FloatFormat& format = arithmetic::float_format(type.bits);
  const auto encode = [&](double height) {
    return type.is_float() ? format.encode_nearest((1 + 14 * height) / 16) : static_cast<uint64_t>(height * 7.5);
  };
  const uint64_t low = encode(least);
  const uint64_t high = encode(most);
  if (low == high) return Scalar::exact(low);
  if (!type.is_float()) return Scalar::unknown();
  return Scalar::interval(format.decode(low), format.decode(high));
}

}  // namespace shakedown::interpreter
