// Short ways to write operands and to evaluate them. Floats are encoded by the host, not by the code under test.

#pragma once

#include <string>
#include <vector>

#include "core/types/float_bits.h"
#include "oracles/arithmetic/evaluate.h"

namespace shakedown::interpreter {

inline Vector scalar(ValueType type, const Scalar& value) { return {type, {value}}; }
inline Vector real(double value, unsigned size = 32) {
  return scalar(ValueType::floating(size), Scalar::exact(float_to_bits(value, size)));
}
inline Vector between(double low, double high) { return scalar(ValueType::floating(32), Scalar::interval(low, high)); }
inline Vector integer(int64_t value, unsigned size = 32) {
  return scalar(ValueType::integer(size), Scalar::exact(value & bit_mask(size)));
}
inline Vector boolean(bool value) { return scalar(ValueType::boolean(), Scalar::exact(value ? 1 : 0)); }

inline Vector vector_of(const std::vector<Vector>& scalars) {
  Vector vector = {scalars[0].type.with_components(scalars.size()), {}};
  for (size_t index = 0; index < scalars.size(); ++index) vector.components[index] = scalars[index].components[0];
  return vector;
}

inline std::string text_of(const Vector& vector) {
  std::string text;
  for (unsigned component = 0; component < vector.type.components; ++component) {
    text += (component == 0 ? "" : "; ") + to_string(vector.type.element(), vector.components[component]);
  }
  return text;
}

inline std::string text_of(ssa::Op op, const std::vector<Vector>& operands) {
  std::string text(ssa::info(op).name);
  for (const Vector& operand : operands) text += "  " + to_string(operand.type) + " " + text_of(operand);
  return text;
}

struct Evaluated {
  Outcome outcome = Outcome::kDefined;
  Vector value;
};

// `result_size` counts only where the operands do not decide it.
inline Evaluated run(ssa::Op op, const std::vector<Vector>& operands, unsigned result_size = 32,
                     Bounds bounds = Bounds::kAsWritten) {
  std::vector<ValueType> types;
  types.reserve(operands.size());
  for (const Vector& operand : operands) types.push_back(operand.type);
  Evaluated result;
  result.value.type = ssa::result_type(op, types, result_size).value();
  result.outcome = evaluate(op, operands, bounds, result.value);
  return result;
}

struct Ends {
  double low;
  double high;
};

// For a float, or the bits of one, that is exact or an interval.
inline Ends ends_of(const Scalar& value, unsigned size) {
  if (!value.is_exact()) return {value.low, value.high};
  return {float_from_bits(value.bits, size), float_from_bits(value.bits, size)};
}

inline bool has_ends(const Scalar& value) { return value.is_exact() || value.state == Scalar::State::kInterval; }

}  // namespace shakedown::interpreter
