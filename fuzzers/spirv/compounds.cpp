// The instructions that the reader expands, because the operation table has no row for them.

#include <algorithm>
#include <utility>

#include "fuzzers/spirv/expressions.h"

namespace shakedown::fuzz::spirv {

Id Expressions::swizzle(Numeric type, int depth) {
  const Numeric first = type.wide(swarm_.between(2, 4));
  const Id vector = value(first, depth);
  if (type.is_scalar()) return emit(spv::OpCompositeExtract, type, {vector, swarm_.below(first.components)});
  const bool has_two_sources = swarm_.percent(50);
  const Numeric second = has_two_sources ? type : first;
  Operands operands = {vector, has_two_sources ? value(second, depth) : vector};
  while (operands.size() < 2U + type.components) operands.push_back(swarm_.below(first.components + second.components));
  return emit(spv::OpVectorShuffle, type, std::move(operands));
}

Id Expressions::insert(Numeric type, int depth) {
  if (type.is_scalar()) return 0;
  const Id scalar = value(type.scalar(), depth);
  if (type.components > 2 && swarm_.percent(40)) {
    return emit(spv::OpCompositeConstruct, type, {value(type.wide(type.components - 1), depth), scalar});
  }
  return emit(spv::OpCompositeInsert, type, {scalar, value(type, depth), swarm_.below(type.components)});
}

// A vector that is partly undefined on the way, and wholly defined in the end.
Id Expressions::fill_undefined(Numeric type, int depth) {
  if (type.is_scalar()) return 0;
  const Id undefined = module_.declare(spv::OpUndef, module_.type(type), {});
  const uint32_t gap = swarm_.below(type.components);
  Operands operands = {value(type, depth), undefined};
  for (uint32_t index = 0; index < type.components; ++index) {
    operands.push_back(index == gap ? swarm_.one_of({~0U, type.components + index}) : swarm_.below(type.components));
  }
  const Id partial = emit(spv::OpVectorShuffle, type, std::move(operands));
  return emit(spv::OpCompositeInsert, type, {value(type.scalar(), 0), partial, gap});
}

// From integers of any size and sign that have as many bits in all.
Id Expressions::reinterpret(Numeric type, int depth) {
  if (type.is_bool()) return 0;
  const unsigned bits = swarm_.integer().bits;
  const unsigned total = type.bits * type.components;
  const Numeric source(ValueType::integer(bits, total / bits), swarm_.percent(50));
  if (total % bits != 0 || !source.is_legal() || source == type) return 0;
  const bool is_double = type == Numeric(ValueType::floating(64)) && bits == 32;
  if (is_double) return emit(GLSLstd450PackDouble2x32, module_.type(type), {value(source, depth)});
  return emit(spv::OpBitcast, type, {value(source, depth)});
}

Id Expressions::integer_dot(Numeric type, int depth) {
  if (!type.is_int() || !type.is_scalar()) return 0;
  const spv::Op opcode = type.is_signed ? swarm_.one_of({spv::OpSDot, spv::OpSUDot}) : spv::OpUDot;
  const bool is_packed = swarm_.percent(30);
  const unsigned bits = std::min(swarm_.integer().bits, type.bits);
  const Numeric first(is_packed ? ValueType::integer(32) : ValueType::integer(bits, swarm_.between(2, 4)),
                      type.is_signed);
  module_.require_extension("SPV_KHR_integer_dot_product");
  module_.require(spv::CapabilityDotProduct);
  module_.require(is_packed ? spv::CapabilityDotProductInput4x8BitPacked : spv::CapabilityDotProductInputAll);
  Operands operands = {value(first, depth), value(first.with_sign(opcode == spv::OpSDot), 0)};
  if (is_packed) operands.push_back(spv::PackedVectorFormatPackedVectorFormat4x8Bit);
  return emit(opcode, type, std::move(operands));
}

Id Expressions::split_float(Numeric type, int depth) {
  if (!type.is_float()) return 0;
  const Id pair_type = module_.declare(spv::OpTypeStruct, 0, {module_.type(type), module_.type(type)});
  const Id pair = emit(GLSLstd450ModfStruct, pair_type, {value(type, depth)});
  return emit(spv::OpCompositeExtract, type, {pair, swarm_.below(2)});
}

Id Expressions::geometric(Numeric type, int depth) {
  if (!type.is_float()) return 0;
  const Numeric source = type.is_scalar() ? type.wide(swarm_.between(1, 4)) : type;
  const Id result = module_.type(type);
  const Id first = value(source, depth);
  if (type.is_scalar()) {
    if (swarm_.percent(50)) return emit(GLSLstd450Length, result, {first});
    return emit(GLSLstd450Distance, result, {first, value(source, depth)});
  }
  switch (swarm_.below(6)) {
    case 0: return emit(GLSLstd450Normalize, result, {first});
    case 1: return emit(type.components == 3 ? GLSLstd450Cross : GLSLstd450Reflect, result, {first, value(type, 0)});
    case 2: return emit(GLSLstd450FaceForward, result, {first, value(type, 0), value(type, 0)});
    case 3: return emit(GLSLstd450Refract, result, {first, value(type, 0), value(type.scalar(), 0)});
    default: return emit(spv::OpVectorTimesScalar, type, {first, value(type.scalar(), depth)});
  }
}

Id Expressions::matrix_product(Numeric type, int depth) {
  if (!type.is_float()) return 0;
  if (type.is_scalar()) {
    const unsigned size = swarm_.one_of({2, 2, 3, 4});
    return emit(GLSLstd450Determinant, module_.type(type), {matrix(type.wide(size), size, -1)});
  }
  const Numeric other = type.wide(swarm_.between(2, 3));
  if (swarm_.percent(50)) {
    return emit(spv::OpMatrixTimesVector, type, {matrix(type, other.components, depth), value(other, 0)});
  }
  return emit(spv::OpVectorTimesMatrix, type, {value(other, 0), matrix(other, type.components, depth)});
}

Id Expressions::matrix(Numeric column, unsigned columns, int depth) {
  const Id type = module_.declare(spv::OpTypeMatrix, 0, {module_.type(column), columns});
  const Numeric row = column.wide(columns);
  switch (depth < 0 ? 4 : swarm_.below(6)) {
    case 0: return emit(spv::OpTranspose, type, {matrix(row, column.components, depth - 1)});
    case 1: return emit(spv::OpOuterProduct, type, {value(column, 0), value(row, 0)});
    case 2: return emit(spv::OpMatrixTimesScalar, type, {matrix(column, columns, depth - 1), value(row.scalar(), 0)});
    case 3: return emit(spv::OpMatrixTimesMatrix, type, {matrix(column, 2, -1), matrix(column.wide(2), columns, -1)});
    case 5:
      if (columns != column.components || columns > 3) break;
      return emit(GLSLstd450MatrixInverse, type, {matrix(column, columns, -1)});
    default: break;
  }
  Operands vectors(columns);
  for (Id& vector : vectors) vector = value(column, 0);
  return emit(spv::OpCompositeConstruct, type, std::move(vectors));
}

}  // namespace shakedown::fuzz::spirv
