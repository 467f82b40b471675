// Reads atomics, on memory and on texels. Increments, decrements and subtractions become additions.

#include <algorithm>

#include "core/spirv/reader/instructions.h"

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;
using ssa::AtomicOp;

const ssa::AtomicInfo* find_atomic(spv::Op opcode) {
  if (opcode == OpAtomicIIncrement || opcode == OpAtomicIDecrement || opcode == OpAtomicISub) opcode = OpAtomicIAdd;
  const auto found = std::ranges::find(ssa::all_atomics(), opcode, &ssa::AtomicInfo::opcode);
  return found != ssa::all_atomics().end() ? &*found : nullptr;
}

bool works_on(AtomicOp op, ValueType type) {
  if (!type.is_scalar() || type.is_bool()) return false;
  if (op == AtomicOp::kLoad || op == AtomicOp::kStore || op == AtomicOp::kExchange) return true;
  return type.is_float() == (op == AtomicOp::kFAdd || op == AtomicOp::kFMin || op == AtomicOp::kFMax);
}

std::vector<ssa::Source> read_data(Frame& frame, const Instruction& instruction, const ssa::AtomicInfo& atomic,
                                   ValueType type) {
  ssa::Builder& builder = frame.builder();
  if (!works_on(atomic.op, type)) reject("it does not work on {}", to_string(type));
  if (instruction.opcode == OpAtomicIIncrement) return {builder.integer(1, type.bits)};
  if (instruction.opcode == OpAtomicIDecrement) return {builder.integer(~uint64_t{0}, type.bits)};

  const size_t first = atomic.op == AtomicOp::kCompareExchange ? 4 : 3;
  std::vector<ssa::Source> data(atomic.data_count);
  for (size_t index = 0; index < data.size(); ++index) data[index] = frame.value(instruction[first + index], type);
  if (instruction.opcode == OpAtomicISub) data[0] = builder.alu(ssa::Op::kINeg, {data[0]});
  return data;
}

}  // namespace

bool read_atomic(Frame& frame, const Instruction& instruction) {
  const ssa::AtomicInfo* atomic = find_atomic(instruction.opcode);
  if (atomic == nullptr) return false;
  const Declarations& declarations = frame.declarations();
  const ssa::AtomicMode mode{
      .op = atomic->op,
      .scope = spv::Scope{declarations.word(instruction[1])},
      .semantics = declarations.word(instruction[2]),
      .unequal_semantics = atomic->op == AtomicOp::kCompareExchange ? declarations.word(instruction[3]) : 0};

  ssa::Value* result = nullptr;
  if (const TexelPointer* texel = frame.texel_pointer(instruction[0])) {
    const ValueType type = texel_component_type(texel->image);
    result = &read_image_atomic(frame, *texel, mode, read_data(frame, instruction, *atomic, type));
  } else {
    const ssa::Path path =
        atomic->op == AtomicOp::kLoad ? frame.pointer(instruction[0]) : writable_pointer(frame, instruction[0]);
    result = &frame.builder().atomic(mode, path, read_data(frame, instruction, *atomic, path.type->value));
  }
  if (atomic->op != AtomicOp::kStore) frame.define(instruction, *result);
  return true;
}

}  // namespace shakedown::spirv::reader
