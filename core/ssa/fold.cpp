// Folds the operations that move or combine components, and hands the rest out one component at a time.

#include "core/ssa/fold.h"

#include <array>
#include <utility>

#include "core/ssa/fold_lane.h"
#include "core/ssa/instructions.h"

namespace shakedown::ssa {
namespace {

using folder::Packing;
using Operands = std::span<const ConstantValue>;

thread_local FoldListener* current_listener = nullptr;

ConstantValue gather(ValueType type, Operands scalars) {
  ConstantValue result{type};
  for (unsigned component = 0; component < type.components; ++component) {
    result.bits[component] = scalars[component].bits[0];
  }
  return result;
}

// A negative index is out of range when read as unsigned, too.
std::optional<ConstantValue> extract(const ConstantValue& vector, uint64_t index) {
  if (index >= vector.type.components) return std::nullopt;
  return ConstantValue{vector.type.element(), {vector.bits[index]}};
}

std::optional<ConstantValue> insert(ConstantValue vector, uint64_t element, uint64_t index) {
  if (index >= vector.type.components) return std::nullopt;
  vector.bits[index] = element;
  return vector;
}

uint64_t pack(const ConstantValue& vector) {
  uint64_t word = 0;
  for (unsigned component = 0; component < vector.type.components; ++component) {
    word |= vector.bits[component] << (component * vector.type.bits);
  }
  return word;
}

ConstantValue unpack(uint64_t word, ValueType type) {
  ConstantValue result{type};
  for (unsigned component = 0; component < type.components; ++component) {
    result.bits[component] = (word >> (component * type.bits)) & bit_mask(type.bits);
  }
  return result;
}

std::optional<ConstantValue> fold_componentwise(Op op, ValueType type, Operands operands) {
  const auto fold_lane = operands[0].type.is_float() ? folder::fold_float : folder::fold_integer;
  ConstantValue result{type};
  for (unsigned component = 0; component < type.components; ++component) {
    const std::optional<uint64_t> bits = fold_lane({op, operands, component, type.bits});
    if (!bits) return std::nullopt;
    result.bits[component] = *bits & bit_mask(type.bits);
  }
  return result;
}

std::optional<ConstantValue> compute(Op op, ValueType type, Operands operands) {
  const ConstantValue& first = operands[0];
  const auto scalar = [type](uint64_t bits) { return ConstantValue{type, {bits}}; };
  switch (op) {
    case Op::kMov:
    case Op::kFloatToBits:
    case Op::kBitsToFloat: return ConstantValue{type, first.bits};
    case Op::kVec2:
    case Op::kVec3:
    case Op::kVec4: return gather(type, operands);
    case Op::kVectorExtract: return extract(first, operands[1].bits[0]);
    case Op::kVectorInsert: return insert(first, operands[1].bits[0], operands[2].bits[0]);
    case Op::kPack: return scalar(pack(first));
    case Op::kUnpack: return unpack(first.bits[0], type);
    case Op::kAll: return scalar(pack(first) == bit_mask(first.type.components));
    case Op::kAny: return scalar(pack(first) != 0);
    case Op::kDot: return scalar(folder::fold_dot(first, operands[1]));
    case Op::kPackUnorm4x8:
    case Op::kPackUnorm2x16: return scalar(pack_floats(Packing::kUnorm, first));
    case Op::kPackSnorm4x8:
    case Op::kPackSnorm2x16: return scalar(pack_floats(Packing::kSnorm, first));
    case Op::kPackHalf2x16: return scalar(pack_floats(Packing::kHalf, first));
    case Op::kUnpackUnorm4x8:
    case Op::kUnpackUnorm2x16: return unpack_floats(Packing::kUnorm, first.bits[0], type);
    case Op::kUnpackSnorm4x8:
    case Op::kUnpackSnorm2x16: return unpack_floats(Packing::kSnorm, first.bits[0], type);
    case Op::kUnpackHalf2x16: return unpack_floats(Packing::kHalf, first.bits[0], type);
    default: return fold_componentwise(op, type, operands);
  }
}

}  // namespace

std::optional<ConstantValue> fold(Op op, ValueType result, std::span<const ConstantValue> operands) {
  const std::optional<ConstantValue> value = compute(op, result, operands);
  if (value && current_listener != nullptr) current_listener->folded(op, operands, *value);
  return value;
}

FoldListener::FoldListener() : outer_(std::exchange(current_listener, this)) {}
FoldListener::~FoldListener() { current_listener = outer_; }

std::optional<ConstantValue> fold(const Alu& alu, FunctionRef<std::optional<ConstantValue>(Source)> value_of) {
  std::array<ConstantValue, kMaxOperands> operands;
  size_t count = 0;
  for (const Use& use : alu.operands()) {
    const std::optional<ConstantValue> operand = value_of(use.source());
    if (!operand) return std::nullopt;
    operands[count++] = *operand;
  }
  return fold(alu.op(), alu.type(), std::span(operands).first(count));
}

}  // namespace shakedown::ssa
