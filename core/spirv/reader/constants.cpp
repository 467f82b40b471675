// Reads constants. Specialisation constants take their defaults, and the operations on them are folded.

#include <algorithm>

#include "core/spirv/reader/declarations.h"
#include "core/spirv/reader/selectors.h"
#include "core/spirv/reader/spellings.h"
#include "core/ssa/fold.h"

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;

Constant read_number(const Type& type, const Instruction& instruction) {
  require(type.value.is_scalar() && !type.value.is_bool(), "the type is not an integer or a float");
  require(instruction.operands.size() == (type.value.bits == 64 ? 2 : 1), "the literal does not have the type's size");
  const uint64_t high = type.value.bits == 64 ? instruction[1] : 0;
  return {.type = &type, .bits = {(high << 32 | instruction[0]) & bit_mask(type.value.bits)}};
}

// The folder picks a value where a float may be rounded either way, and where Vulkan has poison.
bool leaves_a_choice(ssa::Op op, std::span<const ConstantValue> operands) {
  const auto any_of = [&](size_t operand, auto holds) { return std::ranges::any_of(operands[operand].bits, holds); };
  const unsigned size = operands[0].type.bits;
  switch (op) {
    case ssa::Op::kShl:
    case ssa::Op::kUShr:
    case ssa::Op::kSShr: return any_of(1, [&](uint64_t count) { return count >= size; });
    case ssa::Op::kSRem:
    case ssa::Op::kSMod: {
      const auto is_negative = [&](uint64_t bits) { return sign_extend(bits, size) < 0; };
      return any_of(0, is_negative) || any_of(1, is_negative);
    }
    default: return operands[0].type.is_float();
  }
}

Constant fold_alu(AluSpelling spelling, const Type& type, std::span<const Constant> operands) {
  std::vector<ConstantValue> values;
  std::vector<ValueType> types;
  bool is_undefined = false;
  bool is_open = false;
  for (const Constant& operand : operands) {
    require(operand.type->is_numeric(), "an operand is not a scalar or a vector");
    values.push_back(operand.value());
    types.push_back(operand.type->value);
    (spelling.op == ssa::Op::kSelect ? is_open : is_undefined) |= operand.is_undefined;
    is_open |= operand.is_open;
  }
  require(type.is_numeric(), "the result is not a scalar or a vector");
  require_signature(spelling.op, type.value, types);
  if (spelling.swaps_operands) std::swap(values[0], values[1]);
  const std::optional<ConstantValue> folded = is_undefined ? std::nullopt : ssa::fold(spelling.op, type.value, values);
  if (!folded) return Constant::undefined(type);
  Constant result = Constant::of(*folded);
  result.is_open = is_open || leaves_a_choice(spelling.op, values);
  return result;
}

}  // namespace

const Constant& Declarations::constant(Id id) const {
  const Constant* found = find_constant(id);
  if (found == nullptr) reject("%{} is not a constant that has been declared", id);
  return *found;
}

std::optional<int64_t> Declarations::find_integer(Id id) const {
  const Constant* found = find_constant(id);
  if (found == nullptr || found->is_undefined || found->is_open) return std::nullopt;
  const ValueType value = found->type->value;
  return value.is_int() && value.is_scalar() ? std::optional(sign_extend(found->bits[0], value.bits)) : std::nullopt;
}

uint32_t Declarations::word(Id id) const {
  const Constant& found = constant(id);
  const ValueType type = found.type->value;
  if (found.is_undefined || !type.is_int() || !type.is_scalar() || found.bits[0] > bit_mask(32)) {
    reject("%{} is not an integer that fits in 32 bits", id);
  }
  return static_cast<uint32_t>(found.bits[0]);
}

std::optional<Constant> Declarations::read_constant(const Instruction& instruction) {
  switch (instruction.opcode) {
    case OpUndef: return Constant::undefined(storable_type(instruction.type));
    case OpConstantNull: return Constant{&storable_type(instruction.type)};
    case OpConstantTrue:
    case OpConstantFalse:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse: {
      require(type(instruction.type).value == ValueType::boolean(), "the type is not a boolean");
      const bool value = instruction.opcode == OpConstantTrue || instruction.opcode == OpSpecConstantTrue;
      return Constant::of(ConstantValue::splat(ValueType::boolean(), value ? 1 : 0));
    }
    case OpConstant:
    case OpSpecConstant: return read_number(type(instruction.type), instruction);
    case OpConstantComposite:
    case OpSpecConstantComposite: {
      std::vector<Constant> parts;
      for (const Id part : instruction.operands) parts.push_back(constant(part));
      return compose(storable_type(instruction.type), std::move(parts));
    }
    case OpSpecConstantOp: {
      const Type& result_type = storable_type(instruction.type);
      Constant result = specialize(result_type, instruction);
      require(same_shape(*result.type, result_type), "the result does not have the result type");
      result.type = &result_type;
      return result;
    }
    default: return std::nullopt;
  }
}

Constant Declarations::compose(const Type& type, std::vector<Constant> parts) {
  require(type.is_struct() || type.is_indexable(), "the type is not a composite");
  require(parts.size() == type.length, "the number of constituents does not fit the type");
  Constant whole{&type};
  for (uint32_t index = 0; index < type.length; ++index) {
    require(same_shape(*parts[index].type, type.child(index)), "a constituent has the wrong type");
    whole.is_open |= parts[index].is_open || parts[index].is_undefined;
    if (type.is_vector()) whole.bits[index] = parts[index].bits[0];
  }
  if (!type.is_vector()) whole.parts = parts_.emplace_back(std::move(parts)).data();
  return whole;
}

Constant Declarations::with_part(const Constant& whole, Words indices, const Constant& part) {
  if (indices.empty()) return part;
  require_part(*whole.type, indices[0]);
  spend(whole.type->length);
  std::vector<Constant> parts(whole.type->length);
  for (uint32_t index = 0; index < parts.size(); ++index) parts[index] = whole.part(index);
  parts[indices[0]] = with_part(parts[indices[0]], indices.subspan(1), part);
  return compose(*whole.type, std::move(parts));
}

Constant Declarations::specialize(const Type& type, const Instruction& instruction) {
  const spv::Op opcode{instruction[0]};
  if (opcode == OpCompositeInsert) {
    return with_part(constant(instruction[2]), instruction.from(3), constant(instruction[1]));
  }
  if (opcode == OpCompositeExtract) {
    Constant result = constant(instruction[1]);
    for (const uint32_t index : instruction.from(2)) result = result.part(require_part(*result.type, index));
    return result;
  }
  std::vector<Constant> operands;
  if (opcode == OpVectorShuffle) {
    const std::array vectors = {constant(instruction[1]), constant(instruction[2])};
    for (const uint32_t selector : instruction.from(3)) {
      const std::optional<Lane> lane = shuffled_lane(*vectors[0].type, *vectors[1].type, selector);
      operands.push_back(lane ? vectors[lane->vector].part(lane->component)
                              : Constant::undefined(*vectors[0].type->element));
    }
    return compose(type, std::move(operands));
  }

  const std::optional<AluSpelling> alu =
      instruction[0] <= spv::OpCodeMask ? find_alu(core_spelling(opcode)) : std::nullopt;
  if (!alu) decline("opcode {} is not supported in a specialisation constant", instruction[0]);
  for (const Id operand : instruction.from(1)) operands.push_back(constant(operand));
  if (opcode == OpSelect && operands.size() == 3 && operands[0].type->value == ValueType::boolean()) {
    Constant chosen = operands[0].is_undefined ? Constant::undefined(type) : operands[operands[0].bits[0] != 0 ? 1 : 2];
    chosen.is_open |= operands[0].is_open;
    return chosen;
  }
  return fold_alu(*alu, type, operands);
}

}  // namespace shakedown::spirv::reader
