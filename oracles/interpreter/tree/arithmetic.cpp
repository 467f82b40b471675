// Operations, products, comparisons and constructors, in terms of the rows of core/ssa/ops.def.

#include <algorithm>

#include "oracles/arithmetic/float_format.h"
#include "oracles/interpreter/operations.h"
#include "oracles/interpreter/tree/machine.h"

namespace shakedown::interpreter {
namespace {

using ssa::Op;

constexpr ValueType kTruth = ValueType::boolean();

Scalar one_of_type(ValueType type) {
  return Scalar::exact(type.is_float() ? arithmetic::float_format(type.bits).encode(1) : 1);
}

// Between two types of numbers that differ in more than their signs.
Op conversion(const Type& from, const Type& to) {
  if (from.value.is_float()) return to.value.is_float() ? Op::kFToF : to.is_signed ? Op::kFToS : Op::kFToU;
  if (to.value.is_float()) return from.is_signed ? Op::kSToF : Op::kUToF;
  return from.is_signed ? Op::kSToS : Op::kUToU;
}

Op equality_of(ValueType type) {
  if (type.is_bool()) return Op::kBEq;
  return type.is_float() ? Op::kFEq : Op::kIEq;
}

template <class Visit>
void for_each_scalar_type(const Type& type, const Visit& visit) {
  if (type.is_scalar()) return visit(type.value);
  for (uint32_t index = 0; index < type.length; ++index) for_each_scalar_type(type.child(index), visit);
}

}  // namespace

Scalar TreeMachine::apply(Op op, ValueType result, std::initializer_list<Vector> operands, bool is_precise) {
  Vector value = {result, {}};
  run_alu(invocation_, op, is_precise, operands, value);
  return value.components[0];
}

// A matrix is done a column at a time.
void TreeMachine::compute(const tree::Operation& operation, size_t base) {
  const Type& type = operation.type();
  Vector result = {type.is_matrix() ? type.element->value : type.value, {}};
  for (uint32_t column = 0; column < (type.is_matrix() ? type.length : 1); ++column) {
    size_t count = 0;
    size_t position = base;
    for (const tree::Node& node : operation.children()) {
      const Type& operand = node.to<tree::Expression>().type();
      const bool is_matrix = operand.is_matrix();
      read(operands_[count++], is_matrix ? result.type : operand.value,
           position + (is_matrix ? column * result.type.components : 0));
      position += operand.scalar_count;
    }
    // Only here does the arithmetic need a scalar to be repeated for it.
    if (operation.op() == Op::kDot && operands_[0].type != operands_[1].type) {
      const bool is_first = operands_[0].type.is_scalar();
      read(operands_[is_first ? 0 : 1], operands_[is_first ? 1 : 0].type, is_first ? base : position - 1, 0);
    }
    run_alu(invocation_, operation.op(), frame_.is_precise || operation.is_precise(), std::span(operands_).first(count),
            result);
    push(result);
  }
}

// Each component is a sum of products, in any order. A vector is a row on the left, and a column on the right.
void TreeMachine::compute(const tree::Product& product, size_t base) {
  const Type& left = product.left().type();
  const Type& right = product.right().type();
  const uint32_t rows = left.is_matrix() ? left.element->length : 1;
  const uint32_t columns = right.is_matrix() ? right.length : 1;
  const ValueType terms = left.scalar().value.with_components(left.length);
  Vector row;
  Vector column;
  for (uint32_t x = 0; x < columns; ++x) {
    read(column, terms, base + left.scalar_count + x * left.length);
    for (uint32_t y = 0; y < rows; ++y) {
      read(row, terms, base + y, rows);
      stack_.push_back(apply(Op::kDot, terms.element(), {row, column}, frame_.is_precise || product.is_precise()));
    }
  }
  invocation_.spend(rows * columns);
}

void TreeMachine::compute(const tree::Equality& equality, size_t base) {
  const Type& type = equality.left().type();
  Scalar all = Scalar::exact(1);
  size_t position = base;
  for_each_scalar_type(type, [&](ValueType scalar) {
    const Scalar same = apply(equality_of(scalar), kTruth,
                              {{scalar, {stack_[position]}}, {scalar, {stack_[position + type.scalar_count]}}});
    all = apply(Op::kBAnd, kTruth, {{kTruth, {all}}, {kTruth, {same}}});
    ++position;
  });
  stack_.push_back(equality.is_negated() ? apply(Op::kBNot, kTruth, {{kTruth, {all}}}) : all);
}

Scalar TreeMachine::converted(const Scalar& value, const Type& from, const Type& to) {
  if (from.value == to.value) return value;
  const Vector operand = {from.value, {value}};
  const Scalar zero = Scalar::exact(0);
  if (from.value.is_bool()) {
    return apply(Op::kSelect, to.value, {operand, {to.value, {one_of_type(to.value)}}, {to.value, {zero}}});
  }
  if (to.value.is_bool()) {
    return apply(from.value.is_float() ? Op::kFNeUnordered : Op::kINe, kTruth, {operand, {from.value, {zero}}});
  }
  return apply(conversion(from, to), to.value, {operand});
}

void TreeMachine::compute(const tree::Construct& construct, size_t base) {
  const Type& type = construct.type();
  const size_t end = stack_.size();
  if (type.is_array() || type.is_struct()) {
    for (size_t position = base; position < end; ++position) stack_.push_back(stack_[position]);
    return;
  }
  const Type& first = construct.operand(0).type();
  const bool is_alone = end - base == first.scalar_count;
  const auto from_first = [&](size_t index) { return converted(stack_[base + index], first.scalar(), type.scalar()); };

  if (type.is_matrix() && is_alone && !first.is_vector()) {
    const Scalar diagonal = first.is_scalar() ? from_first(0) : one_of_type(type.scalar().value);
    for (uint32_t column = 0; column < type.length; ++column) {
      for (uint32_t row = 0; row < type.element->length; ++row) {
        const bool is_given = first.is_matrix() && column < first.length && row < first.element->length;
        const Scalar other = row == column ? diagonal : Scalar::exact(0);
        stack_.push_back(is_given ? from_first(column * first.element->length + row) : other);
      }
    }
  } else if (is_alone && first.is_scalar()) {
    stack_.resize(end + type.scalar_count, from_first(0));
  } else {
    size_t position = base;
    for (const tree::Node& node : construct.children()) {
      const Type& operand = node.to<tree::Expression>().type();
      const size_t last = std::min(position + operand.scalar_count, base + type.scalar_count);
      for (; position < last; ++position)
        stack_.push_back(converted(stack_[position], operand.scalar(), type.scalar()));
    }
  }
}

}  // namespace shakedown::interpreter
