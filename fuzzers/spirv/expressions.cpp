#include "fuzzers/spirv/expressions.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "fuzzers/spirv/shapes.h"

namespace shakedown::fuzz::spirv {
namespace {

struct OpcodeRange {
  spv::Op first;
  spv::Op last = first;
};

// What OpSpecConstantOp may hold in a shader. OpUConvert joins them in SPIR-V 1.4.
constexpr auto kSpecializable = std::to_array<OpcodeRange>({
    {spv::OpVectorShuffle},
    {spv::OpCompositeExtract, spv::OpCompositeInsert},
    {spv::OpSConvert, spv::OpQuantizeToF16},
    {spv::OpSNegate},
    {spv::OpIAdd},
    {spv::OpISub},
    {spv::OpIMul},
    {spv::OpUDiv, spv::OpSDiv},
    {spv::OpUMod, spv::OpSMod},
    {spv::OpLogicalEqual, spv::OpSLessThanEqual},
    {spv::OpShiftRightLogical, spv::OpNot},
});

constexpr auto kContractible = std::to_array<OpcodeRange>({
    {spv::OpFNegate},
    {spv::OpFAdd},
    {spv::OpFSub},
    {spv::OpFMul},
    {spv::OpFDiv},
    {spv::OpFRem, spv::OpDot},
});

// Their two operands may change places, whatever their signs.
constexpr auto kReversible = std::to_array<OpcodeRange>({
    {spv::OpIAdd, spv::OpFMul},
    {spv::OpFDiv},
    {spv::OpIEqual, spv::OpFUnordGreaterThanEqual},
    {spv::OpBitwiseOr, spv::OpBitwiseAnd},
});

bool is_in(std::span<const OpcodeRange> ranges, spv::Op opcode) {
  return std::ranges::any_of(ranges, [&](OpcodeRange range) { return range.first <= opcode && opcode <= range.last; });
}

}  // namespace

Id Expressions::value(Numeric type, int depth) {
  // Each gives 0 if it cannot make the type.
  using Form = Id (Expressions::*)(Numeric, int);
  static constexpr auto kForms = std::to_array<Choice<Form>>({
      {60, Feature::kAlways, &Expressions::operation},
      {8, Feature::kAlways, &Expressions::rule_shape},
      {6, Feature::kAlways, &Expressions::repeat},
      {8, Feature::kVectors, &Expressions::swizzle},
      {4, Feature::kVectors, &Expressions::insert},
      {2, Feature::kVectors, &Expressions::fill_undefined},
      {3, Feature::kMixedSigns, &Expressions::reinterpret},
      {1, Feature::kMixedSigns, &Expressions::integer_dot},
      {4, Feature::kVectors, &Expressions::geometric},
      {1, Feature::kFloats, &Expressions::split_float},
      {8, Feature::kMatrices, &Expressions::matrix_product},
      {8, Feature::kSpecConstants, &Expressions::all_constant},
  });
  depth = swarm_.depth_within(depth);
  if (depth <= 0) return leaf(type);
  Id id = 0;
  while (id == 0) id = (this->*swarm_.choose(kForms))(type, depth - swarm_.between(1, 2));
  available.push_back({id, type});
  return id;
}

Id Expressions::unknown(Numeric type) {
  if (!input || has_only_constants_) return leaf(type);
  available.push_back({input(type), type});
  return available.back().id;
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
  return constant_with(type, draw_constant(swarm_, type, domain));
}

Id Expressions::constant_with(Numeric type, const Components& components) {
  const bool is_special = is_specializing_ && swarm_.percent(60);
  return is_special ? module_.spec_constant(type, components) : module_.constant(type, components);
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

Numeric Expressions::with_some_sign(ValueType type) {
  return {type, swarm_.has(Feature::kMixedSigns) ? swarm_.percent(50) : is_signed_};
}

Id Expressions::emit(spv::Op opcode, Id type, Operands operands) {
  if (is_specializing_ && can_specialize(opcode, operands)) {
    operands.insert(operands.begin(), opcode);
    return module_.add({spv::OpSpecConstantOp, type, module_.new_id(), std::move(operands)});
  }
  const Id result = code.emplace_back(opcode, type, module_.new_id(), std::move(operands)).result;
  if (swarm_.has(Feature::kPrecise) && is_in(kContractible, opcode) && swarm_.percent(80)) {
    module_.decorate(result, spv::DecorationNoContraction);
  }
  return result;
}

Id Expressions::emit(spv::Op opcode, Numeric type, Operands operands) {
  return emit(opcode, module_.type(type), std::move(operands));
}

Id Expressions::emit(GLSLstd450 opcode, Id type, Operands operands) {
  operands.insert(operands.begin(), {module_.glsl_instructions(), opcode});
  return emit(spv::OpExtInst, type, std::move(operands));
}

bool Expressions::can_specialize(spv::Op opcode, const Operands& operands) const {
  if (!is_in(kSpecializable, opcode) && (opcode != spv::OpUConvert || module_.version() < kSpirv14)) return false;
  size_t ids = operands.size();
  if (opcode == spv::OpVectorShuffle || opcode == spv::OpCompositeInsert) ids = 2;
  if (opcode == spv::OpCompositeExtract) ids = 1;
  return std::ranges::all_of(std::span(operands).first(ids), [&](Id id) {
    return module_.declaration(id) != nullptr && module_.declaration(id)->opcode != spv::OpUndef;
  });
}

Id Expressions::leaf(Numeric type) {
  if (has_only_constants_ || swarm_.percent(type.is_bool() ? 10 : 25)) return constant(type);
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

Id Expressions::rule_shape(Numeric type, int depth) {
  return has_only_constants_ ? 0 : exact_shape(*this, type, depth);
}

// An earlier instruction once more, or almost: work for opt_cse, and bait. A load may see a store made in between.
Id Expressions::repeat(Numeric type, int /*depth*/) {
  std::vector<const Instruction*> candidates;
  const Id type_id = module_.type(type);
  for (const Instruction& earlier : code) {
    const bool is_repeatable = earlier.opcode == spv::OpLoad || earlier.opcode == spv::OpExtInst ||
                               (earlier.opcode >= spv::OpVectorExtractDynamic && earlier.opcode <= spv::OpBitCount);
    if (earlier.type == type_id && is_repeatable && std::ranges::count(available, earlier.result, &Value::id) != 0) {
      candidates.push_back(&earlier);
    }
  }
  if (candidates.empty() || has_only_constants_) return 0;
  Instruction twin = *swarm_.pick(candidates);
  const bool has_two_of_a_kind = twin.opcode == spv::OpSelect || is_in(kReversible, twin.opcode);
  if (has_two_of_a_kind && swarm_.percent(50)) std::swap(twin.operands.back(), twin.operands[twin.operands.size() - 2]);
  return emit(twin.opcode, type, std::move(twin.operands));
}

Id Expressions::all_constant(Numeric type, int depth) {
  if (has_only_constants_) return 0;
  has_only_constants_ = is_specializing_ = true;
  const Id id = value(type, depth + 2);
  has_only_constants_ = is_specializing_ = false;
  return id;
}

}  // namespace shakedown::fuzz::spirv
