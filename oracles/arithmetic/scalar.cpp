#include "oracles/arithmetic/scalar.h"

#include <fmt/core.h>

#include "oracles/arithmetic/float_scalar.h"
#include "oracles/arithmetic/integers.h"

namespace shakedown::interpreter {
namespace {

using arithmetic::float_format;

bool same_value(ValueType type, uint64_t before, uint64_t after) {
  if (before == after || !type.is_float()) return before == after;
  const double old_value = float_format(type.bits).decode(before);
  const double new_value = float_format(type.bits).decode(after);
  return old_value == new_value || (std::isnan(old_value) && std::isnan(new_value));
}

// The fewest digits that tell the value from its neighbours, in single precision for the narrower formats.
std::string digits(double value, unsigned size) {
  return size == 64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
}

std::string exact_to_string(ValueType type, uint64_t bits) {
  if (type.is_bool() && bits <= 1) return bits != 0 ? "true" : "false";
  const std::string value = type.is_float()
                                ? digits(float_format(type.bits).decode(bits), type.bits)
                                : std::to_string(static_cast<int64_t>(arithmetic::as_signed(bits, type.bits)));
  return fmt::format("{} (0x{:0{}x})", value, bits, type.bits / 4);
}

}  // namespace

Agreement compare(ValueType type, const Scalar& before, const Scalar& after) {
  using enum Scalar::State;
  if (before.state == kUndefined || before.state == kUnknown || after.state == kUnknown) return Agreement::kNotCompared;
  if (after.is_undefined()) return Agreement::kLessDefined;
  if (before.is_exact() && after.is_exact()) {
    return same_value(type, before.bits, after.bits) ? Agreement::kExact : Agreement::kDiffers;
  }

  // One is an interval, so both are floats or the bits of floats.
  const auto old_range = range_of(float_format(type.bits), before);
  const auto new_range = range_of(float_format(type.bits), after);
  if (!old_range || !new_range || !old_range->overlaps(*new_range)) return Agreement::kDiffers;
  return old_range->is_point() && new_range->is_point() ? Agreement::kExact : Agreement::kOverlap;
}

std::string to_string(ValueType type, const Scalar& scalar) {
  if (scalar.is_undefined()) return "undefined";
  if (scalar.is_exact()) return exact_to_string(type, scalar.bits);
  if (scalar.state == Scalar::State::kUnknown) return "unknown";
  const std::string numbers =
      scalar.low == 0 && scalar.high == 0
          ? "either zero"
          : fmt::format("[{}, {}]", digits(scalar.low + 0.0, type.bits), digits(scalar.high + 0.0, type.bits));
  return type.is_float() ? numbers : "the bits of " + numbers;
}

std::string to_string(const Vector& vector) {
  std::string text;
  for (const Scalar& scalar : vector.scalars())
    text += (text.empty() ? "" : ", ") + to_string(vector.type.element(), scalar);
  return text;
}

}  // namespace shakedown::interpreter
