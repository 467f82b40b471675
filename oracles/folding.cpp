#include "oracles/folding.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "oracles/arithmetic/evaluate.h"

namespace shakedown {
namespace {

using interpreter::Agreement;
using interpreter::Scalar;
using interpreter::Vector;

void set_exactly(Vector& vector, const ConstantValue& value) {
  vector.type = value.type;
  for (unsigned component = 0; component < value.type.components; ++component) {
    vector.components[component] = Scalar::exact(value.bits[component]);
  }
}

// Stricter than a comparison of numbers: exact bits are kept even in a zero or a NaN, and none lies above the size.
Agreement judge(ValueType type, const Scalar& allowed, uint64_t bits) {
  if (bits > bit_mask(type.bits)) return Agreement::kDiffers;
  if (allowed.is_exact()) return bits == allowed.bits ? Agreement::kExact : Agreement::kDiffers;
  return compare(type, allowed, Scalar::exact(bits));
}

std::string describe(const Vector& vector) {
  std::string text = fmt::format("{:<6}", to_string(vector.type));
  for (unsigned component = 0; component < vector.type.components; ++component) {
    text += (component == 0 ? "" : ", ") + to_string(vector.type.element(), vector.components[component]);
  }
  return text;
}

Finding wrong_value(ssa::Op op, std::span<const Vector> operands, const ConstantValue& result, const Vector& allowed,
                    unsigned component) {
  const std::string name(ssa::info(op).name);
  const std::string where = result.type.is_scalar() ? "" : fmt::format(" in component {}", component);
  std::string detail = fmt::format("{} was folded to a value that Vulkan does not allow{}\n", name, where);
  for (size_t index = 0; index < operands.size(); ++index) {
    detail += fmt::format("operand {}  {}\n", index, describe(operands[index]));
  }
  Vector folded;
  set_exactly(folded, result);
  detail += fmt::format("folded to  {}\nallowed    {}", describe(folded), describe(allowed));
  return {.oracle = "folding", .rule = "wrong-value", .subject = name, .detail = std::move(detail)};
}

}  // namespace

void FoldingOracle::folded(ssa::Op op, std::span<const ConstantValue> operands, const ConstantValue& result) {
  std::array<Vector, ssa::kMaxOperands> storage;
  for (size_t index = 0; index < operands.size(); ++index) set_exactly(storage[index], operands[index]);
  const auto inputs = std::span(storage).first(operands.size());

  // Undefined behaviour allows any result.
  Vector allowed = {result.type, {}};
  if (evaluate(op, inputs, interpreter::Bounds::kAsWritten, allowed) != interpreter::Outcome::kDefined) return;

  for (unsigned component = 0; component < result.type.components; ++component) {
    const Agreement agreement = judge(result.type.element(), allowed.components[component], result.bits[component]);
    if (agreement != Agreement::kNotCompared) ++compared_;
    if (agreement == Agreement::kExact) ++compared_exactly_;
    if (agreement == Agreement::kDiffers && !finding_) finding_ = wrong_value(op, inputs, result, allowed, component);
  }
}

std::optional<Finding> FoldingOracle::take_finding() { return std::exchange(finding_, std::nullopt); }

}  // namespace shakedown
