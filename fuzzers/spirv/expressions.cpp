#include "fuzzers/spirv/expressions.h"

#include <array>
#include <bit>
#include <utility>

namespace shakedown::fuzz::spirv {

Id Expressions::value(Numeric type, int depth) {
  // Each gives 0 if it cannot make the type.
  using Form = Id (Expressions::*)(Numeric, int);
  static constexpr auto kForms = std::to_array<Choice<Form>>({
      {30, Feature::kAlways, &Expressions::operation},
      {4, Feature::kVectors, &Expressions::swizzle},
      {2, Feature::kVectors, &Expressions::insert},
      {1, Feature::kMixedSigns, &Expressions::reinterpret_sign},
      {3, Feature::kVectors, &Expressions::geometric},
      {6, Feature::kMatrices, &Expressions::matrix_product},
      {3, Feature::kSpecConstants, &Expressions::spec_constant},
  });
  if (depth <= 0) return leaf(type);
  Id id = 0;
  while (id == 0) id = (this->*swarm_.choose(kForms))(type, depth - swarm_.between(1, 2));
  available.push_back({id, type});
  return id;
}

Id Expressions::below(Numeric type, unsigned limit, int depth) {
  if (depth < 0 || swarm_.percent(40)) return module_.constant(type, draw_below(swarm_, limit));
  if (type.is_signed || std::has_single_bit(limit)) {
    return emit(spv::OpBitwiseAnd, type, {value(type, depth), module_.constant(type, std::bit_floor(limit) - 1)});
  }
  return emit(spv::OpUMod, type, {value(type, depth), module_.constant(type, limit)});
}

Id Expressions::constant(Numeric type, Domain domain) {
  if (domain == Domain::kAny && swarm_.percent(3)) return module_.declare(spv::OpConstantNull, module_.type(type), {});
  return module_.constant(type, draw_constant(swarm_, type, domain));
}

Id Expressions::convert(Value value, Numeric type) {
  const auto step = [&](spv::Op opcode, Numeric result, Operands operands) {
    value = {emit(opcode, result, std::move(operands)), result};
  };
  if (value.type.components != type.components) {
    Operands operands(value.type.is_scalar() ? type.components : (type.is_scalar() ? 1 : 2), value.id);
    for (unsigned index = 0; index < type.components && !value.type.is_scalar(); ++index) {
      operands.push_back(swarm_.below(value.type.components));
    }
    const spv::Op from_vector = type.is_scalar() ? spv::OpCompositeExtract : spv::OpVectorShuffle;
    step(value.type.is_scalar() ? spv::OpCompositeConstruct : from_vector, value.type.wide(type.components), operands);
  }
  if (value.type.bits != type.bits) {
    const spv::Op of_integer = type.is_signed || swarm_.percent(30) ? spv::OpSConvert : spv::OpUConvert;
    step(type.is_float() ? spv::OpFConvert : of_integer, type, {value.id});
  }
  if (value.type != type) step(spv::OpBitcast, type, {value.id});
  return value.id;
}

Id Expressions::emit(spv::Op opcode, Id type, Operands operands) {
  return code.emplace_back(opcode, type, module_.new_id(), std::move(operands)).result;
}

Id Expressions::emit(spv::Op opcode, Numeric type, Operands operands) {
  const Id result = emit(opcode, module_.type(type), std::move(operands));
  const bool may_contract = opcode == spv::OpFAdd || opcode == spv::OpFSub || opcode == spv::OpFMul;
  if (may_contract && swarm_.has(Feature::kPrecise) && swarm_.percent(80)) {
    module_.decorate(result, spv::DecorationNoContraction);
  }
  return result;
}

Id Expressions::emit(GLSLstd450 opcode, Id type, Operands operands) {
  operands.insert(operands.begin(), {module_.glsl_instructions(), opcode});
  return emit(spv::OpExtInst, type, std::move(operands));
}

Id Expressions::leaf(Numeric type) {
  if (has_only_constants || swarm_.percent(type.is_bool() ? 10 : 25)) return constant(type);
  Operands candidates;
  for (const Value& candidate : available) {
    if (candidate.type == type) candidates.push_back(candidate.id);
  }
  if (!candidates.empty() && (!load || swarm_.percent(65))) {
    return swarm_.percent(25) ? candidates.back() : swarm_.pick(candidates);
  }
  if (!load) return constant(type);
  available.push_back({load(type), type});
  return available.back().id;
}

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

Id Expressions::reinterpret_sign(Numeric type, int depth) {
  return type.is_int() ? emit(spv::OpBitcast, type, {value(type.with_sign(!type.is_signed), depth)}) : 0;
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
  if (!type.is_float() || type.is_scalar()) return 0;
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
    default: break;
  }
  Operands vectors(columns);
  for (Id& vector : vectors) vector = value(column, 0);
  return emit(spv::OpCompositeConstruct, type, std::move(vectors));
}

Id Expressions::spec_constant(Numeric type, int depth) {
  if (!type.is_scalar() || type.is_float()) return 0;
  const auto operation = [&](Operands operands) {
    return module_.add({spv::OpSpecConstantOp, module_.type(type), module_.new_id(), std::move(operands)});
  };
  if (type.is_bool()) {
    const Numeric compared = swarm_.integer();
    const spv::Op test = swarm_.one_of({spv::OpIEqual, spv::OpSLessThan, spv::OpULessThan, spv::OpSGreaterThanEqual});
    return operation({test, spec_constant(compared, depth - 1), constant(compared)});
  }
  if (depth < -1) {
    Instruction fixed = *module_.declaration(module_.constant(type, draw_constant(swarm_, type)));
    const Id id = module_.add({spv::OpSpecConstant, fixed.type, module_.new_id(), std::move(fixed.operands)});
    module_.decorate(id, spv::DecorationSpecId, {id});
    return id;
  }
  const Id first = spec_constant(type, depth - 2);
  switch (swarm_.below(6)) {
    case 0: return operation({swarm_.one_of({spv::OpSNegate, spv::OpNot}), first});
    case 1:
      return operation(
          {swarm_.one_of({spv::OpSDiv, spv::OpSRem, spv::OpSMod}), first, constant(type, Domain::kSignedDivisor)});
    case 2:
      return operation({swarm_.one_of({spv::OpShiftLeftLogical, spv::OpShiftRightLogical, spv::OpShiftRightArithmetic}),
                        first, below(type, type.bits, -1)});
    case 3:
      if (const Numeric source = swarm_.integer(); source.bits != type.bits) {
        return operation({spv::OpSConvert, spec_constant(source, depth - 2)});
      }
      return first;
    default:
      return operation({swarm_.one_of({spv::OpIAdd, spv::OpISub, spv::OpIMul, spv::OpBitwiseAnd, spv::OpBitwiseXor}),
                        first, constant(type)});
  }
}

}  // namespace shakedown::fuzz::spirv
