#include "core/types/value_type.h"

#include <fmt/core.h>

#include "core/types/float_bits.h"

namespace shakedown {
namespace {

std::string scalar_to_string(ValueType type, uint64_t bits) {
  if (type.is_bool()) return bits != 0 ? "true" : "false";
  if (type.is_int()) return std::to_string(sign_extend(bits, type.bits));
  const double value = float_from_bits(bits, type.bits);
  return type.bits == 64 ? fmt::format("{:#}", value) : fmt::format("{:#}", static_cast<float>(value));
}

}  // namespace

std::string to_string(ValueType type) {
  if (type.is_void()) return "void";
  const std::string scalar = type.is_bool() ? "bool" : fmt::format("{}{}", type.is_int() ? 'i' : 'f', type.bits);
  return type.is_scalar() ? scalar : fmt::format("{}x{}", scalar, type.components);
}

ConstantValue ConstantValue::splat(ValueType type, uint64_t bits) {
  ConstantValue value{type};
  for (unsigned component = 0; component < type.components; ++component) {
    value.bits[component] = bits & bit_mask(type.bits);
  }
  return value;
}

std::string to_string(const ConstantValue& value) {
  std::string text = scalar_to_string(value.type, value.bits[0]);
  for (unsigned component = 1; component < value.type.components && component < kMaxComponents; ++component) {
    text += ", " + scalar_to_string(value.type, value.bits[component]);
  }
  return value.type.is_scalar() ? text : "(" + text + ")";
}

}  // namespace shakedown
