#include "core/tree/evaluate_arithmetic.h"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "core/ssa/fold.h"
#include "core/support/faults.h"
#include "core/types/float_bits.h"

namespace shakedown::tree::evaluation {
namespace {

using ssa::Op;
using Bits = std::span<uint64_t>;

ConstantValue scalar_at(Value value, size_t index) { return {value.type->scalar().value, {value.bits[index]}}; }

ConstantValue vector_of(Value value) {
  ConstantValue vector{value.type->value};
  std::ranges::copy(value.bits, vector.bits.begin());
  return vector;
}

// For an operation that is never undefined behaviour.
uint64_t fold_pair(Op op, ValueType result, const ConstantValue& left, const ConstantValue& right) {
  return ssa::fold(op, result, std::array{left, right})->bits[0];
}

// GLSL lets ldexp flush a result that is too small to be normal, and piglit's tests count on it.
uint64_t flush_denormal(uint64_t bits, unsigned size) {
  const uint64_t exponent_field = float_to_bits(std::numeric_limits<double>::infinity(), size);
  return (bits & exponent_field) == 0 ? bits & ~bit_mask(size - 1) : bits;
}

bool is_ordering(Op op) {
  return std::ranges::count(std::array{Op::kFLt, Op::kFLe, Op::kSLt, Op::kSLe, Op::kULt, Op::kULe}, op) > 0;
}

// One scalar at a time, which serves matrices too, and keeps an undefined component from spoiling the others.
bool operate_by_component(const Operation& operation, std::span<const Value> operands, Bits result) {
  bool is_defined = true;
  std::array<ConstantValue, ssa::kMaxOperands> scalars;
  for (size_t component = 0; component < result.size(); ++component) {
    std::ranges::transform(operands, scalars.begin(), [&](Value operand) {
      return scalar_at(operand, operand.type->is_scalar() ? 0 : component);
    });
    const std::optional<ConstantValue> folded =
        ssa::fold(operation.op(), operation.type().scalar().value, std::span(scalars).first(operands.size()));
    result[component] = folded ? folded->bits[0] : 0;
    if (planted(Fault::kEvaluateFirstComparisonOnly) && component > 0 && is_ordering(operation.op()))
      result[component] = 0;
    if (operation.op() == Op::kLdexp) result[component] = flush_denormal(result[component], folded->type.bits);
    is_defined &= folded.has_value();
  }
  return is_defined;
}

bool operate(const Operation& operation, std::span<const Value> operands, Bits result) {
  const ssa::OpInfo& row = operation.info();
  if (row.is_componentwise()) return operate_by_component(operation, operands, result);

  unsigned width = 1;
  for (size_t index = 0; index < operands.size(); ++index) {
    if (row.operands[index].has_shared_width()) width = std::max<unsigned>(width, operands[index].bits.size());
  }
  std::array<ConstantValue, ssa::kMaxOperands> vectors;
  for (size_t index = 0; index < operands.size(); ++index) {
    const Value operand = operands[index];
    const bool repeats = operand.type->is_scalar() && row.operands[index].has_shared_width();
    vectors[index] = repeats ? ConstantValue::splat(operand.type->value.with_components(width), operand.bits[0])
                             : vector_of(operand);
  }
  const std::optional<ConstantValue> folded =
      ssa::fold(row.op, operation.type().value, std::span(vectors).first(operands.size()));
  std::copy_n(folded.value_or(ConstantValue{}).bits.begin(), result.size(), result.begin());
  return folded.has_value();
}

// A vector on the left is one row, and a vector on the right is one column.
void multiply(Value left, Value right, Bits result) {
  const ValueType scalar = left.type->scalar().value;
  const size_t inner = left.type->length;
  const size_t rows = left.bits.size() / inner;
  for (size_t index = 0; index < result.size(); ++index) {
    ConstantValue row{scalar.with_components(inner)};
    ConstantValue column = row;
    for (size_t term = 0; term < inner; ++term) {
      row.bits[term] = left.bits[term * rows + index % rows];
      column.bits[term] = right.bits[index / rows * inner + term];
    }
    result[index] = fold_pair(Op::kDot, scalar, row, column);
  }
}

bool are_equal(Value left, Value right) {
  if (!left.type->is_scalar()) {
    for (uint32_t index = 0; index < left.type->length; ++index) {
      if (!are_equal(left.part(index), right.part(index))) return false;
    }
    return true;
  }
  if (!left.type->value.is_float()) return left.bits[0] == right.bits[0];
  return fold_pair(Op::kFEq, ValueType::boolean(), vector_of(left), vector_of(right)) != 0;
}

uint64_t one_of(ValueType scalar) { return scalar.is_float() ? float_to_bits(1, scalar.bits) : 1; }

Op conversion_between(const Type& from, const Type& to) {
  if (from.value.is_float()) return to.value.is_float() ? Op::kFToF : to.is_signed ? Op::kFToS : Op::kFToU;
  if (to.value.is_float()) return from.is_signed ? Op::kSToF : Op::kUToF;
  return from.is_signed ? Op::kSToS : Op::kUToU;
}

// The scalars of a constructor's result, as it is filled.
class Construction {
 public:
  Construction(const Type& type, Bits result) : scalar_(type.scalar()), result_(result) {}

  bool is_defined() const { return is_defined_; }

  void set(size_t index, Value source, size_t source_index) {
    const std::optional<uint64_t> bits = convert(source.type->scalar(), scalar_at(source, source_index));
    result_[index] = bits.value_or(0);
    is_defined_ &= bits.has_value();
  }

 private:
  std::optional<uint64_t> convert(const Type& from, const ConstantValue& value) const {
    const ValueType to = scalar_.value;
    if (from.value == to) return value.bits[0];
    if (from.value.is_bool()) return value.bits[0] != 0 ? one_of(to) : 0;
    if (to.is_bool()) return fold_pair(from.value.is_float() ? Op::kFNeUnordered : Op::kINe, to, value, {from.value});
    const std::optional<ConstantValue> folded = ssa::fold(conversion_between(from, scalar_), to, {&value, 1});
    return folded ? std::optional(folded->bits[0]) : std::nullopt;
  }

  const Type& scalar_;
  Bits result_;
  bool is_defined_ = true;
};

// From a scalar on the diagonal, or from another matrix.
bool construct_matrix(const Type& type, Value source, Bits result) {
  Construction construction(type, result);
  const bool is_scalar = source.type->is_scalar();
  const size_t rows = type.element->length;
  const size_t source_rows = is_scalar ? 0 : source.type->element->length;
  for (size_t index = 0; index < result.size(); ++index) {
    const size_t column = index / rows;
    const size_t row = index % rows;
    if (is_scalar ? row == column : column < source.type->length && row < source_rows) {
      construction.set(index, source, is_scalar ? 0 : column * source_rows + row);
    } else {
      result[index] = row == column ? one_of(type.scalar().value) : 0;
    }
  }
  return construction.is_defined();
}

bool construct(const Type& type, std::span<const Value> operands, Bits result) {
  if (type.is_array() || type.is_struct()) {
    auto next = result.begin();
    for (const Value& operand : operands) next = std::ranges::copy(operand.bits, next).out;
    return true;
  }
  if (type.is_matrix() && operands.size() == 1 && !operands[0].type->is_vector()) {
    return construct_matrix(type, operands[0], result);
  }
  Construction construction(type, result);
  size_t taken = 0;
  for (size_t index = 0; index < result.size(); ++index) {
    construction.set(index, operands[0], taken++);
    if (planted(Fault::kEvaluateVectorAsScalar) && operands.size() > 1 && operands[0].type->is_vector())
      taken = kMaxComponents;
    if (taken < operands[0].bits.size()) continue;
    // A lone scalar starts again, and so is repeated.
    taken = 0;
    if (operands.size() > 1) operands = operands.subspan(1);
  }
  return construction.is_defined();
}

}  // namespace

Value Value::part(uint32_t number) const {
  const Type& child = type->child(number);
  uint64_t first = type->is_struct() ? 0 : number * child.scalar_count;
  for (uint32_t member = 0; type->is_struct() && member < number; ++member) first += type->child(member).scalar_count;
  return {&child, bits.subspan(first, child.scalar_count)};
}

bool compute(const Expression& expression, std::span<const Value> operands, std::span<uint64_t> result) {
  switch (expression.kind()) {
    case Node::Kind::kSwizzle:
      std::ranges::transform(expression.to<Swizzle>().components(), result.begin(),
                             [&](uint8_t component) { return operands[0].bits[component]; });
      return true;
    case Node::Kind::kProduct: multiply(operands[0], operands[1], result); return true;
    case Node::Kind::kEquality:
      result[0] = are_equal(operands[0], operands[1]) != expression.to<Equality>().is_negated() ? 1 : 0;
      return true;
    case Node::Kind::kOperation: return operate(expression.to<Operation>(), operands, result);
    case Node::Kind::kConstruct: return construct(expression.type(), operands, result);
    default: fail("not an expression that computes");
  }
}

}  // namespace shakedown::tree::evaluation
