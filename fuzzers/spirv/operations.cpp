// Expressions from the rows of the IR's operation table, so that a new row is fuzzed with no edit here, unless some of
// its operands are undefined or SPIR-V has a rule about its signs.

#include <algorithm>
#include <array>
#include <utility>

#include "fuzzers/spirv/expressions.h"

namespace shakedown::fuzz::spirv {
namespace {

using ssa::Op;
using ssa::Spelling;

// SPIR-V wants the result and the operands of these unsigned.
constexpr std::array kUnsignedOps = {Op::kUDiv,      Op::kUMod,       Op::kUToU,    Op::kFToU,
                                     Op::kUAddCarry, Op::kUSubBorrow, Op::kUMulHigh};

// And the operands of these with the sign of the result.
constexpr std::array kOneSignOps = {Op::kSMulHigh, Op::kBitfieldInsert, Op::kUBitfieldExtract, Op::kSBitfieldExtract,
                                    Op::kBitReverse};

// Vulkan wants the first operand of these to have 32 bits.
constexpr std::array kWordOps = {Op::kBitfieldInsert, Op::kUBitfieldExtract, Op::kSBitfieldExtract, Op::kBitReverse,
                                 Op::kBitCount};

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

// Most algebraic rules are about these, so they are drawn more often.
constexpr std::array kCommonOps = {Op::kIAdd, Op::kISub, Op::kIMul, Op::kIAnd,  Op::kIOr,  Op::kIXor,
                                   Op::kINeg, Op::kINot, Op::kFAdd, Op::kFSub,  Op::kFMul, Op::kFNeg,
                                   Op::kIEq,  Op::kSLt,  Op::kULt,  Op::kSelect};

bool is_among(Op op, std::span<const Op> ops) { return std::ranges::find(ops, op) != ops.end(); }

bool is_float_to_integer(Op op) { return op == Op::kFToS || op == Op::kFToU; }

// One operation, and the ways in which it gives one type.
struct Overloads {
  const ssa::OpInfo* op;
  std::vector<ssa::Signature> signatures;
};

struct Producers {
  ValueType type;
  std::vector<Overloads> overloads;
};

std::vector<Producers> group_by_result() {
  std::vector<Producers> groups;
  for (const ssa::OpInfo& op : ssa::all_ops()) {
    for (ssa::Signature& signature : ssa::signatures(op.op)) {
      if (is_among(op.op, kWordOps) && signature.operands[0].bits != 32) continue;
      auto group = std::ranges::find(groups, signature.result, &Producers::type);
      if (group == groups.end()) group = groups.insert(group, {signature.result, {}});
      if (group->overloads.empty() || group->overloads.back().op != &op) group->overloads.push_back({&op, {}});
      group->overloads.back().signatures.push_back(std::move(signature));
    }
  }
  return groups;
}

// Small floats compare and convert exactly. Their bits, though, hang on the sign of zero and on how ties are rounded.
bool can_be_exact(const ssa::OpInfo& op, const ssa::Signature& signature) {
  return !signature.result.is_int() || !signature.operands[0].is_float() || is_float_to_integer(op.op);
}

const std::vector<Producers>& all_producers() {
  static const std::vector<Producers> kProducers = group_by_result();
  return kProducers;
}

using Operation = std::pair<const ssa::OpInfo&, const ssa::Signature&>;

// Drawing the type first would seldom reach an operation that has only one.
Operation draw_any_operation(Swarm& swarm) {
  const ssa::OpInfo& op = swarm.pick(ssa::all_ops());
  while (true) {
    const std::vector<Overloads>& producers = swarm.pick(all_producers()).overloads;
    const auto found = std::ranges::find(producers, &op, &Overloads::op);
    if (found != producers.end()) return {op, swarm.pick(found->signatures)};
  }
}

Operation draw_operation(Swarm& swarm, ValueType type, bool must_be_exact) {
  const std::vector<Overloads>& producers = std::ranges::find(all_producers(), type, &Producers::type)->overloads;
  const bool wants_common = swarm.percent(30);
  // The swarm's subsets are wishes: they may leave no way to make this type.
  constexpr int kPatience = 64;
  for (int attempt = 0;; ++attempt) {
    const auto& [op, signatures] = swarm.pick(producers);
    const ssa::Signature& signature = swarm.pick(signatures);
    if (must_be_exact && !can_be_exact(*op, signature)) continue;
    const auto is_wanted = [&](ValueType operand) { return operand == type || swarm.has_type(operand); };
    const bool is_in_swarm =
        wants_common ? is_among(op->op, kCommonOps) : swarm.has_operation(std::to_underlying(op->op));
    if (attempt >= kPatience || (is_in_swarm && std::ranges::all_of(signature.operands, is_wanted))) {
      return {*op, signature};
    }
  }
}

}  // namespace

Id Expressions::operation(Numeric type, int depth) {
  const auto [op, signature] = draw_operation(swarm_, type, /*must_be_exact=*/true);
  const bool is_signed = type.is_int() ? type.is_signed : swarm_.integer().is_signed;
  return apply(op, signature, is_signed, depth, /*must_be_exact=*/true);
}

Value Expressions::loose_value(int depth) {
  const auto [op, signature] = swarm_.percent(25) ? draw_any_operation(swarm_)
                                                  : draw_operation(swarm_, swarm_.numeric(), /*must_be_exact=*/false);
  const Numeric type(signature.result, swarm_.integer().is_signed);
  return {apply(op, signature, type.is_signed, depth - 1, /*must_be_exact=*/false), type};
}

Id Expressions::apply(const ssa::OpInfo& op, const ssa::Signature& signature, bool is_signed, int depth,
                      bool must_be_exact) {
  const Numeric wanted(signature.result, is_signed);
  if (is_among(op.op, kUnsignedOps)) is_signed = false;
  const Numeric type(signature.result, is_signed);
  const Id result =
      spell(op, type, signature.operands[0], operands_for(op, signature, is_signed, depth, must_be_exact));
  return type == wanted ? result : emit(spv::OpBitcast, wanted, {result});
}

Operands Expressions::operands_for(const ssa::OpInfo& op, const ssa::Signature& signature, bool is_signed, int depth,
                                   bool must_be_exact) {
  const bool mixes_signs = swarm_.has(Feature::kMixedSigns) && op.result.base != BaseType::kVoid &&
                           !is_among(op.op, kUnsignedOps) && !is_among(op.op, kOneSignOps);
  std::vector<Numeric> types;
  for (const ValueType type : signature.operands)
    types.emplace_back(type, mixes_signs ? swarm_.percent(50) : is_signed);

  // A negative depth asks the guards for constants.
  const bool is_constant = swarm_.percent(12);
  depth = is_constant ? -1 : std::max(depth, 0);
  Operands operands;
  const auto fill_to = [&](size_t count) {
    while (operands.size() < count) {
      const size_t index = operands.size();
      const Numeric type = types[index];
      if (type.is_float() && !signature.result.is_float() && (must_be_exact || is_float_to_integer(op.op))) {
        operands.push_back(small_float(type, depth));
      } else if (index > 0 && type == types[index - 1] && swarm_.percent(10)) {
        operands.push_back(operands.back());
      } else {
        operands.push_back(is_constant || (index > 0 && swarm_.percent(20)) ? constant(type) : value(type, depth));
      }
    }
  };

  const Numeric last = types.back();
  const size_t count = types.size();
  const auto end_with = [&](Id guarded) {
    fill_to(count - 1);
    operands.push_back(guarded);
  };
  switch (op.op) {
    case Op::kUDiv:
    case Op::kUMod: end_with(divisor(last, Domain::kUnsignedDivisor, depth)); break;
    case Op::kSDiv:
    case Op::kSRem:
    case Op::kSMod: end_with(divisor(last, Domain::kSignedDivisor, depth)); break;
    case Op::kShl:
    case Op::kUShr:
    case Op::kSShr: end_with(below(last, types[0].bits, depth)); break;
    case Op::kVectorExtract:
    case Op::kVectorInsert: end_with(below(last, types[0].components, depth)); break;
    case Op::kLdexp: end_with(below(last, 8, depth)); break;
    case Op::kFToU: operands = {emit(GLSLstd450FAbs, module_.type(last), {small_float(last, depth)})}; break;
    case Op::kBitfieldInsert:
    case Op::kUBitfieldExtract:
    case Op::kSBitfieldExtract: {
      // The offset and the count may add up to 32.
      const unsigned greatest_offset = draw_below(swarm_, 33)[0];
      fill_to(count - 2);
      operands.push_back(below(types[count - 2], greatest_offset + 1, depth));
      operands.push_back(below(last, 33 - greatest_offset, depth));
      break;
    }
    case Op::kUClamp:
    case Op::kSClamp:
      fill_to(count);
      operands[2] =
          emit(op.op == Op::kUClamp ? GLSLstd450UMax : GLSLstd450SMax, module_.type(last), {operands[1], operands[2]});
      break;
    default: fill_to(count);
  }
  return operands;
}

Id Expressions::spell(const ssa::OpInfo& op, Numeric type, ValueType first_operand, Operands operands) {
  const Spelling spelling = op.spelling;
  if (spelling.set == Spelling::Set::kNone) {
    return emit(op.op == Op::kMov ? spv::OpCopyObject : spv::OpCompositeConstruct, type, std::move(operands));
  }
  const bool is_core = spelling.set == Spelling::Set::kCore;
  auto opcode = static_cast<spv::Op>(spelling.opcode);
  if (spelling.part == Spelling::Part::kWhole) {
    if (!is_core) return emit(static_cast<GLSLstd450>(spelling.opcode), module_.type(type), std::move(operands));
    const auto* mirror = std::ranges::find(kMirrors, opcode, &std::pair<spv::Op, spv::Op>::first);
    if (mirror != kMirrors.end() && swarm_.percent(50)) opcode = mirror->second;
    return emit(opcode, type, std::move(operands));
  }

  // The core's pairs are of one type. That of frexp is a float and an integer.
  const bool is_second = spelling.part == Spelling::Part::kSecond;
  const Numeric first = is_core ? type : Numeric(first_operand);
  const Numeric second = is_core || is_second ? type : kInt.wide(type.components);
  const Id pair_type = module_.declare(spv::OpTypeStruct, 0, {module_.type(first), module_.type(second)});
  const Id pair = is_core ? emit(opcode, pair_type, std::move(operands))
                          : emit(static_cast<GLSLstd450>(spelling.opcode), pair_type, std::move(operands));
  return emit(spv::OpCompositeExtract, type, {pair, is_second && (!is_core || swarm_.percent(75)) ? 1U : 0U});
}

Id Expressions::divisor(Numeric type, Domain domain, int depth) {
  if (depth < 0 || swarm_.percent(60)) return constant(type, domain);
  const Id masked = emit(spv::OpBitwiseAnd, type, {value(type, depth), module_.constant(type, kDivisorMask)});
  return emit(spv::OpBitwiseOr, type, {masked, module_.constant(type, 1)});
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
