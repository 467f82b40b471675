#include "oracles/folding.h"

#include <fmt/core.h>

#include <array>
#include <set>
#include <utility>

#include "core/tree/print.h"
#include "oracles/arithmetic/evaluate.h"
#include "oracles/folding_subject.h"
#include "oracles/interpreter/names.h"
#include "oracles/interpreter/tree/machine.h"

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

std::string describe(const Vector& vector) { return fmt::format("{:<6}{}", to_string(vector.type), to_string(vector)); }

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
  return {.oracle = "folding", .rule = "wrong-value", .subject = {}, .detail = std::move(detail)};
}

// The type of one scalar of a value, and the steps to it.
ValueType find_scalar(const Type& type, uint64_t number, std::string* path = nullptr) {
  if (type.is_scalar()) return type.value;
  uint32_t index = 0;
  if (type.is_struct()) {
    for (; number >= type.child(index).scalar_count; ++index) number -= type.child(index).scalar_count;
  } else {
    index = number / type.element->scalar_count;
    number %= type.element->scalar_count;
  }
  if (path != nullptr) *path += interpreter::step_name(type, index);
  return find_scalar(type.child(index), number, path);
}

Finding wrong_constant(const tree::Expression& expression, tree::KnownValues known, std::string_view what) {
  std::string detail = fmt::format("An expression was evaluated to a value that is not allowed\nexpression  {}\n",
                                   tree::to_string(expression));
  std::set<const tree::Variable*> shown;
  tree::for_each<tree::Reference>(expression, [&](const tree::Reference& reference) {
    const tree::Constant* value = known(reference.variable());
    if (value == nullptr || !shown.insert(&reference.variable()).second) return;
    detail += fmt::format("where       {} = {}\n", tree::to_string(reference), tree::to_string(*value));
  });
  return {.oracle = "folding",
          .rule = "wrong-value",
          .subject = subject_of_evaluation(expression, known),
          .detail = detail.append(what)};
}

}  // namespace

FoldingOracle::FoldingOracle() = default;
FoldingOracle::~FoldingOracle() = default;

bool FoldingOracle::allows(ValueType type, const Scalar& allowed, uint64_t bits) {
  const Agreement agreement = judge(type, allowed, bits);
  if (agreement != Agreement::kNotCompared) ++compared_;
  if (agreement == Agreement::kExact) ++compared_exactly_;
  return agreement != Agreement::kDiffers;
}

void FoldingOracle::folded(ssa::Op op, std::span<const ConstantValue> operands, const ConstantValue& result) {
  std::array<Vector, ssa::kMaxOperands> storage;
  for (size_t index = 0; index < operands.size(); ++index) set_exactly(storage[index], operands[index]);
  const auto inputs = std::span(storage).first(operands.size());

  // Undefined behaviour allows any result.
  Vector allowed = {result.type, {}};
  if (evaluate(op, inputs, interpreter::Bounds::kAsWritten, allowed) != interpreter::Outcome::kDefined) return;

  for (unsigned component = 0; component < result.type.components; ++component) {
    if (allows(result.type.element(), allowed.components[component], result.bits[component]) || finding_) continue;
    finding_ = wrong_value(op, inputs, result, allowed, component);
    finding_->subject = subject_of_fold(op, operands, result.type);
  }
}

void FoldingOracle::evaluated(const tree::Expression& expression, tree::KnownValues known,
                              const tree::Constant& result) {
  if (finding_) return;
  if (&result.type() != &expression.type()) {
    finding_ = wrong_constant(expression, known, fmt::format("has type    {}", to_string(result.type())));
    return;
  }
  if (!machine_) machine_ = std::make_unique<interpreter::TreeMachine>();
  const std::span<const Scalar> allowed = machine_->value_of(expression, known);
  for (size_t number = 0; number < allowed.size() && !finding_; ++number) {
    const ValueType type = find_scalar(result.type(), number);
    if (allows(type, allowed[number], result.bits()[number])) continue;
    std::string path;
    find_scalar(result.type(), number, &path);
    finding_ = wrong_constant(
        expression, known,
        fmt::format("{}folded to   {}\nallowed     {}", path.empty() ? "" : fmt::format("in its part {}\n", path),
                    to_string(type, Scalar::exact(result.bits()[number])), to_string(type, allowed[number])));
  }
}

std::optional<Finding> FoldingOracle::take_finding() { return std::exchange(finding_, std::nullopt); }

}  // namespace shakedown
