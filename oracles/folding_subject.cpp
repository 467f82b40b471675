#include "oracles/folding_subject.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "oracles/folding.h"

namespace shakedown {
namespace {

bool is_narrow_integer(ValueType type) { return type.is_int() && type.bits < 32; }

ValueType widened(ValueType type) { return is_narrow_integer(type) ? ValueType::integer(32, type.components) : type; }

ConstantValue widened(const ConstantValue& value) {
  if (!is_narrow_integer(value.type)) return value;
  ConstantValue wide{widened(value.type)};
  for (unsigned component = 0; component < value.type.components; ++component) {
    wide.bits[component] = static_cast<uint32_t>(sign_extend(value.bits[component], value.type.bits));
  }
  return wide;
}

bool is_right_when_widened(ssa::Op op, std::span<const ConstantValue> operands, ValueType result) {
  if (std::ranges::none_of(operands, is_narrow_integer, &ConstantValue::type)) return false;
  std::vector<ConstantValue> wide;
  for (const ConstantValue& operand : operands) wide.push_back(widened(operand));
  const auto fits = [&](const ssa::Signature& signature) {
    return signature.result == widened(result) &&
           std::ranges::equal(signature.operands, wide, {}, {}, &ConstantValue::type);
  };
  if (std::ranges::none_of(ssa::signatures(op), fits)) return false;

  FoldingOracle oracle;
  ssa::fold(op, widened(result), wide);
  return oracle.compared() > 0 && !oracle.take_finding();
}

}  // namespace

std::string subject_of_fold(ssa::Op op, std::span<const ConstantValue> operands, ValueType result) {
  return std::string(is_right_when_widened(op, operands, result) ? "narrow integers" : ssa::info(op).name);
}

std::string subject_of_evaluation(const tree::Expression& expression, tree::KnownValues known) {
  // Operands come before their users, so the first part that is wrong has no wrong part of its own.
  std::optional<Finding> inner;
  tree::for_each<tree::Expression>(expression, [&](const tree::Expression& part) {
    if (inner || &part == &expression || part.children().empty()) return;
    FoldingOracle oracle;
    tree::evaluate(*alloc::make_scratch(), part, known);
    inner = oracle.take_finding();
  });
  return inner ? inner->subject : fmt::format("the evaluator's {}", name_of(expression.kind()));
}

}  // namespace shakedown
