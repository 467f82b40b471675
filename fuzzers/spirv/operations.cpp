// Expressions from the rows of the IR's operation table.

#include <algorithm>
#include <array>
#include <utility>

#include "fuzzers/spirv/constants.h"
#include "fuzzers/spirv/expressions.h"

namespace shakedown::fuzz::spirv {
namespace {

// The table has one of each pair of comparisons, and SPIR-V has both.
constexpr auto kMirrors = std::to_array<std::pair<spv::Op, spv::Op>>({
    {spv::OpULessThan, spv::OpUGreaterThan},
    {spv::OpULessThanEqual, spv::OpUGreaterThanEqual},
    {spv::OpSLessThan, spv::OpSGreaterThan},
    {spv::OpSLessThanEqual, spv::OpSGreaterThanEqual},
    {spv::OpFOrdLessThan, spv::OpFOrdGreaterThan},
    {spv::OpFOrdLessThanEqual, spv::OpFOrdGreaterThanEqual},
    {spv::OpFUnordLessThan, spv::OpFUnordGreaterThan},
    {spv::OpFUnordLessThanEqual, spv::OpFUnordGreaterThanEqual},
});

GLSLstd450 maximum_for(ssa::Op clamp) {
  if (clamp == ssa::Op::kUClamp) return GLSLstd450UMax;
  return clamp == ssa::Op::kSClamp ? GLSLstd450SMax : GLSLstd450FMax;
}

}  // namespace

Id Expressions::operation(Numeric type, int depth) {
  return convert(apply(draw_operation(swarm_, type, /*must_be_exact=*/true), depth, /*must_be_exact=*/true), type);
}

Value Expressions::loose_value(int depth) {
  const Operation operation = swarm_.percent(25) ? draw_any_operation(swarm_)
                                                 : draw_operation(swarm_, swarm_.numeric(), /*must_be_exact=*/false);
  return apply(operation, depth - 1, /*must_be_exact=*/false);
}

Value Expressions::loose_constant() {
  has_only_constants_ = true;
  is_specializing_ = swarm_.has(Feature::kSpecConstants) && swarm_.percent(70);
  const Value result = apply(draw_any_operation(swarm_), swarm_.percent(85) ? -1 : 1, /*must_be_exact=*/false);
  has_only_constants_ = is_specializing_ = false;
  return result;
}

Value Expressions::apply(Operation operation, int depth, bool must_be_exact) {
  const bool is_constant = swarm_.percent(10) || (has_only_constants_ && depth <= 0);
  std::vector<Value> operands;
  while (operands.size() < operation.op->operand_count) {
    const bool is_this_constant = is_constant || (!operands.empty() && swarm_.percent(20));
    operands.push_back(operand(operation, operands, is_this_constant ? -1 : std::max(depth, 0), must_be_exact));
  }
  return operate(operation, std::move(operands));
}

Value Expressions::operand(Operation operation, std::span<const Value> earlier, int depth, bool must_be_exact) {
  const auto [op, signature] = operation;
  const Numeric type = with_some_sign(signature->operands[earlier.size()]);
  const ValueType first = signature->operands[0];
  const Guard guard = guard_of(op->op, earlier.size());
  const auto compute = [&]() -> Id {
    if (guard == Guard::kUpperBound) {
      const Id other = depth < 0 ? constant(type) : value(type, depth);
      return emit(maximum_for(op->op), module_.type(type), {earlier.back().id, other});
    }
    const bool leaves_floats = type.is_float() && !signature->result.is_float();
    if (guard == Guard::kNone && leaves_floats && must_be_exact) return small_float(type, depth);
    if (depth < 0 || (guard != Guard::kNone && swarm_.percent(45))) return constant_operand(operation, earlier, type);
    switch (guard) {
      case Guard::kUnsignedDivisor:
      case Guard::kSignedDivisor: {
        const Id masked = emit(spv::OpBitwiseAnd, type, {value(type, depth), module_.constant(type, kDivisorMask)});
        return emit(spv::OpBitwiseOr, type, {masked, module_.constant(type, 1)});
      }
      case Guard::kShiftCount: return below(type, first.bits, depth);
      case Guard::kComponent: return below(type, first.components, depth);
      case Guard::kExponent: return below(type, 8, depth);
      case Guard::kFieldOffset: return below(type, (first.bits / 2) + 1, depth);
      case Guard::kFieldCount: {
        const uint64_t offset = module_.components(earlier.back().id).value_or(splat(first.bits / 2))[0];
        return below(type, first.bits + 1 - offset, depth);
      }
      case Guard::kConvertible:
        if (op->op == ssa::Op::kFToS) return small_float(type, depth);
        return emit(GLSLstd450FAbs, module_.type(type), {small_float(type, depth)});
      default:
        if (!earlier.empty() && earlier.back().type == type && swarm_.percent(10)) return earlier.back().id;
        return value(type, depth);
    }
  };
  return {compute(), type};
}

Id Expressions::constant_operand(Operation operation, std::span<const Value> earlier, Numeric type) {
  const std::optional<Components> before = earlier.empty() ? std::nullopt : module_.components(earlier.back().id);
  Components components = {};
  for (size_t lane = 0; lane < type.components; ++lane) {
    const std::optional<uint64_t> other =
        before.transform([&](const Components& bits) { return bits[lane] & bit_mask(earlier.back().type.bits); });
    components[lane] = draw_operand(swarm_, operation, earlier.size(), other);
  }
  // Rules look for one value in every component. A folder is best tried on four.
  if (!before && !has_only_constants_ && swarm_.percent(50)) components = splat(components[0]);
  return constant_with(type, components);
}

Value Expressions::operate(Operation operation, std::vector<Value> operands) {
  const auto [op, signature] = operation;
  const Signs signs = signs_of(op->op);
  Numeric type = with_some_sign(signature->result);
  if (signs == Signs::kUnsigned || signs == Signs::kUnsignedResult) type = type.with_sign(false);
  if (signs == Signs::kSame) type = type.with_sign(operands[op->op == ssa::Op::kSelect ? 1 : 0].type.is_signed);
  Operands ids;
  for (const Value& operand : operands) {
    const bool follows_result =
        (signs == Signs::kUnsigned || signs == Signs::kSame) && op->operands.at(ids.size()).size == ssa::Slot::kShared;
    ids.push_back(follows_result ? convert(operand, operand.type.with_sign(type.is_signed)) : operand.id);
  }
  return {spell(*op, type, signature->operands[0], std::move(ids)), type};
}

Id Expressions::spell(const ssa::OpInfo& op, Numeric type, ValueType first_operand, Operands operands) {
  using ssa::Spelling;
  const Spelling spelling = op.spelling;
  if (spelling.set == Spelling::Set::kNone) {
    return emit(op.op == ssa::Op::kMov ? spv::OpCopyObject : spv::OpCompositeConstruct, type, std::move(operands));
  }
  const bool is_core = spelling.set == Spelling::Set::kCore;
  auto opcode = static_cast<spv::Op>(spelling.opcode);
  if (spelling.part == Spelling::Part::kWhole) {
    if (!is_core) return emit(static_cast<GLSLstd450>(spelling.opcode), module_.type(type), std::move(operands));
    const auto* mirror = std::ranges::find(kMirrors, opcode, &std::pair<spv::Op, spv::Op>::first);
    if (mirror != kMirrors.end() && swarm_.percent(50)) {
      opcode = mirror->second;
      std::swap(operands[0], operands[1]);
    }
    return emit(opcode, type, std::move(operands));
  }

  // The core's pairs are of one type. That of frexp is a float and an integer.
  const bool is_second = spelling.part == Spelling::Part::kSecond;
  const Numeric first = is_core ? type : Numeric(first_operand);
  const Numeric second = is_core || is_second ? type : kInt.wide(type.components);
  const Id pair_type = module_.declare(spv::OpTypeStruct, 0, {module_.type(first), module_.type(second)});
  const Id pair = is_core ? emit(opcode, pair_type, std::move(operands))
                          : emit(static_cast<GLSLstd450>(spelling.opcode), pair_type, std::move(operands));
  return emit(spv::OpCompositeExtract, type, {pair, is_second && (!is_core || swarm_.percent(85)) ? 1U : 0U});
}

Id Expressions::small_float(Numeric type, int depth) {
  const auto term = [&] {
    if (depth < 0 || swarm_.percent(40)) return constant(type, Domain::kSmallFloat);
    const Id integer = below(swarm_.integer().wide(type.components), 8, 0);
    return emit(swarm_.one_of({spv::OpConvertSToF, spv::OpConvertUToF}), type, {integer});
  };
  switch (swarm_.below(6)) {
    case 0: return emit(spv::OpFNegate, type, {term()});
    case 1: return emit(swarm_.one_of({GLSLstd450FMin, GLSLstd450FMax}), module_.type(type), {term(), term()});
    case 2:
    case 3: return emit(swarm_.one_of({spv::OpFAdd, spv::OpFSub, spv::OpFMul}), type, {term(), term()});
    default: return term();
  }
}

}  // namespace shakedown::fuzz::spirv
