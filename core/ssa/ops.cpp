#include "core/ssa/ops.h"

#include <algorithm>
#include <utility>

#include "core/ssa/spelling_macros.h"

namespace shakedown::ssa {
namespace {

using enum OpInfo::Flag;

constexpr Slot T{BaseType::kVoid};
constexpr Slot B{BaseType::kBool, 1};
constexpr Slot I{BaseType::kInt};
constexpr Slot F{BaseType::kFloat};
constexpr Spelling kCompound;

template <class... Slots>
constexpr OpInfo row(Op op, std::string_view name, Spelling spelling, uint8_t flags, Slot result, Slots... operands) {
  return {op, name, spelling, flags, result, sizeof...(operands), {operands...}};
}

constexpr std::array kOps = {
#define OP(enumerator, ...) row(Op::k##enumerator, __VA_ARGS__),
#include "core/ssa/ops.def"
#undef OP
};

// What the slots of one use of an operation share. Zero, or void, until some slot decides it.
struct Shared {
  BaseType base = BaseType::kVoid;
  unsigned bits = 0;
  unsigned width = 0;

  // Whether `type` fits the slot, given what the slots before it have decided.
  bool admit(Slot slot, ValueType type) {
    if (slot.base == BaseType::kVoid && base == BaseType::kVoid) base = type.base;
    if (slot.size == Slot::kShared && bits == 0) bits = type.bits;
    if (slot.has_shared_width() && width == 0) width = type.components;
    return type.is_legal() && type == type_of(slot, type.bits);
  }

  ValueType type_of(Slot slot, unsigned own_bits) const {
    unsigned size = slot.size;
    if (slot.size == Slot::kShared) size = bits;
    if (slot.size == Slot::kOwnSize) size = own_bits;
    return ValueType::of(slot.base == BaseType::kVoid ? base : slot.base, size,
                         slot.has_shared_width() ? width : slot.width);
  }
};

unsigned total_bits(ValueType type) { return type.bits * type.components; }

std::vector<ValueType> legal_types() {
  std::vector<ValueType> types;
  for (const BaseType base : {BaseType::kBool, BaseType::kInt, BaseType::kFloat}) {
    for (const unsigned bits : {1, 8, 16, 32, 64}) {
      for (unsigned components = 1; components <= kMaxComponents; ++components) {
        const ValueType type = ValueType::of(base, bits, components);
        if (type.is_legal()) types.push_back(type);
      }
    }
  }
  return types;
}

// Adds the signatures whose operands begin with `operands`.
void complete_signatures(const OpInfo& op, const Shared& shared, std::vector<ValueType>& operands,
                         std::vector<Signature>& found) {
  static const std::vector<ValueType> kTypes = legal_types();
  for (const ValueType type : kTypes) {
    if (operands.size() == op.operand_count) {
      if (result_type(op.op, operands, type.bits) == type) found.push_back({type, operands});
    } else if (Shared decided = shared; decided.admit(op.operands[operands.size()], type)) {
      operands.push_back(type);
      complete_signatures(op, decided, operands, found);
      operands.pop_back();
    }
  }
}

}  // namespace

std::span<const OpInfo> all_ops() { return kOps; }

const OpInfo& info(Op op) { return kOps[std::to_underlying(op)]; }

std::optional<Op> find_op(std::string_view name) {
  const auto* found = std::ranges::find(kOps, name, &OpInfo::name);
  return found != kOps.end() ? std::optional(found->op) : std::nullopt;
}

std::optional<ValueType> result_type(Op op, std::span<const ValueType> operands, unsigned result_bits) {
  const OpInfo& row = info(op);
  if (operands.size() != row.operand_count) return std::nullopt;
  Shared shared;
  for (size_t index = 0; index < operands.size(); ++index) {
    if (!shared.admit(row.operands[index], operands[index])) return std::nullopt;
  }

  if (op == Op::kPack) result_bits = total_bits(operands[0]);
  if (op == Op::kUnpack && result_bits != 0) {
    shared.bits = result_bits;
    shared.width = operands[0].bits / result_bits;
  }
  const ValueType result = shared.type_of(row.result, result_bits);
  const bool allowed = result.is_legal() && !(row.has(kNeedsVector) && shared.width < 2) &&
                       !(row.has(kNo64Bits) && shared.bits == 64) &&
                       !(row.has(kChangesSize) && result.bits == shared.bits) &&
                       !(row.has(kKeepsTotalBits) && total_bits(result) != total_bits(operands[0]));
  return allowed ? std::optional(result) : std::nullopt;
}

std::vector<Signature> signatures(Op op) {
  std::vector<Signature> found;
  std::vector<ValueType> operands;
  complete_signatures(info(op), {}, operands, found);
  return found;
}

}  // namespace shakedown::ssa
