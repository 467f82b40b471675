// Constructors of scalars, vectors and matrices, and the conversions that they make.

#include <algorithm>
#include <iterator>

#include "passes/tree/tree_to_ssa/translation.h"

namespace shakedown::tree::to_ssa {
namespace {

ssa::Value& small_number(ssa::Builder& b, ValueType type, unsigned number) {
  return type.is_float() ? b.floating(number, type.bits) : b.integer(number, type.bits);
}

// `from` and `to` are scalar types, and `source` has any number of components.
ssa::Source convert(ssa::Builder& b, ssa::Source source, const Type& from, const Type& to) {
  using enum ssa::Op;
  if (from.value == to.value) return source;
  if (from.value.is_bool()) return b.alu(kSelect, {source, small_number(b, to.value, 1), small_number(b, to.value, 0)});
  if (to.value.is_bool()) {
    return b.alu(from.value.is_float() ? kFNeUnordered : kINe, {source, small_number(b, from.value, 0)});
  }
  if (from.value.is_float()) {
    return b.alu(to.value.is_float() ? kFToF : to.is_signed ? kFToS : kFToU, {source}, to.value.bits);
  }
  if (to.value.is_float()) return b.alu(from.is_signed ? kSToF : kUToF, {source}, to.value.bits);
  return b.alu(from.is_signed ? kSToS : kUToU, {source}, to.value.bits);
}

// A swizzle, if they all come from one value.
ssa::Value& join(ssa::Builder& b, std::span<const ssa::Source> scalars) {
  ssa::Swizzle lanes;
  for (const ssa::Source& scalar : scalars) {
    if (scalar.value != scalars.front().value) return b.vec(scalars);
    lanes.push_back(scalar.swizzle[0]);
  }
  return b.value_of({*scalars.front().value, lanes});
}

std::vector<ssa::Source> diagonal(ssa::Builder& b, const Type& matrix, ssa::Source scalar) {
  const uint32_t rows = matrix.element->length;
  std::vector<ssa::Source> scalars(matrix.scalar_count, small_number(b, matrix.scalar().value, 0));
  for (uint32_t index = 0; index < std::min(rows, matrix.length); ++index) scalars[index * rows + index] = scalar;
  return scalars;
}

}  // namespace

ssa::Matrix FunctionTranslation::construct(const Construct& construct) {
  const Type& type = construct.type();
  const uint32_t rows = type.is_matrix() ? type.element->length : type.value.components;
  const std::vector<Expression*> operands = construct.operands();

  // Only the components that are used are converted, as a conversion can be undefined behaviour.
  const auto convert_first = [&](ssa::Value& vector, size_t most, const Type& from, auto out) {
    const unsigned count = std::min<size_t>(most, vector.type().components);
    if (count == 0) return;
    const ssa::Source converted = convert(b_, {vector, ssa::Swizzle::identity(count)}, from.scalar(), type.scalar());
    for (unsigned lane = 0; lane < count; ++lane) *out++ = converted.component(lane);
  };

  std::vector<ssa::Source> scalars;
  if (type.is_matrix() && operands.size() == 1 && operands[0]->type().is_matrix()) {
    const ssa::Matrix source = matrix(*operands[0]);
    scalars = diagonal(b_, type, small_number(b_, type.scalar().value, 1));
    for (size_t column = 0; column < std::min<size_t>(type.length, source.size()); ++column) {
      convert_first(*source[column], rows, operands[0]->type(), scalars.begin() + column * rows);
    }
  } else {
    for (const Expression* operand : operands) {
      for (ssa::Value* column : columns(*operand)) {
        convert_first(*column, type.scalar_count - scalars.size(), operand->type(), std::back_inserter(scalars));
      }
    }
  }
  if (scalars.size() == 1) scalars = type.is_matrix() ? diagonal(b_, type, scalars[0]) : std::vector(rows, scalars[0]);

  ssa::Matrix result;
  for (size_t first = 0; first < scalars.size(); first += rows) {
    result.push_back(&join(b_, std::span(scalars).subspan(first, rows)));
  }
  return result;
}

}  // namespace shakedown::tree::to_ssa
