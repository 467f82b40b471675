#include "fuzzers/spirv/operation_table.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace shakedown::fuzz::spirv {
namespace {

using ssa::Op;

struct Demands {
  Op op;
  Signs signs = Signs::kAny;
  std::array<Guard, ssa::kMaxOperands> guards = {};
};

constexpr auto kDemands = [] {
  using enum Guard;
  using enum Signs;
  return std::to_array<Demands>({
      {Op::kUDiv, kUnsigned, {kNone, kUnsignedDivisor}},
      {Op::kUMod, kUnsigned, {kNone, kUnsignedDivisor}},
      {Op::kSDiv, kAny, {kNone, kSignedDivisor}},
      {Op::kSRem, kAny, {kNone, kSignedDivisor}},
      {Op::kSMod, kAny, {kNone, kSignedDivisor}},
      {Op::kShl, kAny, {kNone, kShiftCount}},
      {Op::kUShr, kAny, {kNone, kShiftCount}},
      {Op::kSShr, kAny, {kNone, kShiftCount}},
      {Op::kVectorExtract, kSame, {kNone, kComponent}},
      {Op::kVectorInsert, kSame, {kNone, kNone, kComponent}},
      {Op::kLdexp, kAny, {kNone, kExponent}},
      {Op::kFToS, kAny, {kConvertible}},
      {Op::kFToU, kUnsignedResult, {kConvertible}},
      {Op::kUToU, kUnsignedResult},
      {Op::kBitfieldInsert, kSame, {kNone, kNone, kFieldOffset, kFieldCount}},
      {Op::kUBitfieldExtract, kSame, {kNone, kFieldOffset, kFieldCount}},
      {Op::kSBitfieldExtract, kSame, {kNone, kFieldOffset, kFieldCount}},
      {Op::kBitReverse, kSame},
      {Op::kUClamp, kAny, {kNone, kLowerBound, kUpperBound}},
      {Op::kSClamp, kAny, {kNone, kLowerBound, kUpperBound}},
      {Op::kFClamp, kAny, {kNone, kLowerBound, kUpperBound}},
      {Op::kNClamp, kAny, {kNone, kLowerBound, kUpperBound}},
      {Op::kUAddCarry, kUnsigned},
      {Op::kUSubBorrow, kUnsigned},
      {Op::kUMulHigh, kUnsigned},
      {Op::kSMulHigh, kSame},
  });
}();

// Vulkan wants the first operand of these to have 32 bits.
constexpr std::array kWordOps = {Op::kBitfieldInsert, Op::kUBitfieldExtract, Op::kSBitfieldExtract, Op::kBitReverse,
                                 Op::kBitCount};

// Shaders are mostly made of these, so they are drawn more often.
constexpr std::array kCommonOps = {Op::kIAdd, Op::kISub, Op::kIMul, Op::kIAnd,  Op::kIOr,  Op::kIXor,
                                   Op::kINeg, Op::kINot, Op::kFAdd, Op::kFSub,  Op::kFMul, Op::kFNeg,
                                   Op::kIEq,  Op::kSLt,  Op::kULt,  Op::kSelect};

Demands demands_of(Op op) {
  const auto* found = std::ranges::find(kDemands, op, &Demands::op);
  if (found != kDemands.end()) return *found;
  return {op, ssa::info(op).result.base == BaseType::kVoid ? Signs::kSame : Signs::kAny};
}

// For each operation that gives the type, the ways in which it does.
struct Producers {
  ValueType type;
  std::vector<std::vector<Operation>> overloads = {};
};

const Producers& producers_of(ValueType type) {
  static const auto kGroups = [] {
    std::vector<Producers> groups;
    for (const ssa::OpInfo& op : ssa::all_ops()) {
      for (const ssa::Signature& signature : signatures_of(op.op)) {
        auto group = std::ranges::find(groups, signature.result, &Producers::type);
        if (group == groups.end()) group = groups.insert(group, {signature.result});
        if (group->overloads.empty() || group->overloads.back().front().op != &op) group->overloads.emplace_back();
        group->overloads.back().push_back({&op, &signature});
      }
    }
    return groups;
  }();
  return *std::ranges::find(kGroups, type, &Producers::type);
}

}  // namespace

Guard guard_of(Op op, size_t operand) { return demands_of(op).guards.at(operand); }

Signs signs_of(Op op) { return demands_of(op).signs; }

std::span<const ssa::Signature> signatures_of(Op op) {
  static const auto kSignatures = [] {
    std::vector<std::vector<ssa::Signature>> rows;
    for (const ssa::OpInfo& row : ssa::all_ops()) {
      std::erase_if(rows.emplace_back(ssa::signatures(row.op)), [&](const ssa::Signature& signature) {
        return std::ranges::count(kWordOps, row.op) != 0 && signature.operands[0].bits != 32;
      });
    }
    return rows;
  }();
  return kSignatures[std::to_underlying(op)];
}

bool can_be_exact(Operation operation) {
  const auto [op, signature] = operation;
  return !signature->result.is_int() || !signature->operands[0].is_float() || guard_of(op->op, 0) != Guard::kNone;
}

Operation draw_any_operation(Random& random) {
  const ssa::OpInfo* op = &random.pick(ssa::all_ops());
  // Floats have twice as many rows as they deserve.
  if (op->result.base == BaseType::kFloat) op = &random.pick(ssa::all_ops());
  return {op, &random.pick(signatures_of(op->op))};
}

Operation draw_guarded_operation(Random& random) {
  while (true) {
    const Demands& row = random.pick(kDemands);
    if (row.guards != Demands{row.op}.guards) return {&ssa::info(row.op), &random.pick(signatures_of(row.op))};
  }
}

Operation draw_operation(Swarm& swarm, ValueType type, bool must_be_exact) {
  const Producers& producers = producers_of(type);
  const bool wants_common = swarm.percent(30);
  // The swarm's subsets are wishes: they may leave no way to make this type.
  constexpr int kPatience = 64;
  for (int attempt = 0;; ++attempt) {
    const Operation operation = swarm.pick(swarm.pick(producers.overloads));
    if (must_be_exact && !can_be_exact(operation)) continue;
    const Op op = operation.op->op;
    const auto is_wanted = [&](ValueType operand) { return operand == type || swarm.has_type(operand); };
    const bool is_in_swarm =
        wants_common ? std::ranges::count(kCommonOps, op) != 0 : swarm.has_operation(std::to_underlying(op));
    if (attempt >= kPatience || (is_in_swarm && std::ranges::all_of(operation.signature->operands, is_wanted))) {
      return operation;
    }
  }
}

Operation draw_sibling(Random& random, Operation operation) {
  constexpr int kAttempts = 12;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const size_t row = std::to_underlying(operation.op->op) + random.between(-1 - (attempt / 2), 1 + (attempt / 2));
    if (row >= ssa::all_ops().size()) continue;
    const ssa::OpInfo& other = ssa::all_ops()[row];
    const Demands demands = demands_of(other.op);
    // The bounds of a clamp, and the range of a conversion, hold for one sign only.
    if (&other == operation.op || demands.guards != demands_of(operation.op->op).guards ||
        demands.guards[0] == Guard::kConvertible || demands.guards[2] == Guard::kUpperBound) {
      continue;
    }
    for (const ssa::Signature& signature : signatures_of(other.op)) {
      if (signature.result == operation.signature->result && signature.operands == operation.signature->operands) {
        return {&other, &signature};
      }
    }
  }
  return operation;
}

}  // namespace shakedown::fuzz::spirv
