// The readers of the instructions inside a block, one for each family. Those that return a bool say whether the
// instruction was theirs.

#pragma once

#include "core/spirv/reader/frame.h"
#include "core/ssa/math.h"

namespace shakedown::spirv::reader {

bool read_memory_access(Frame& frame, const Instruction& instruction);
bool read_composite(Frame& frame, const Instruction& instruction);
bool read_arithmetic(Frame& frame, const Instruction& instruction);
bool read_image_access(Frame& frame, const Instruction& instruction);
bool read_atomic(Frame& frame, const Instruction& instruction);
bool read_old_subgroup_instruction(Frame& frame, const Instruction& instruction);
void read_call(Frame& frame, const Instruction& instruction);
void read_extended(Frame& frame, const Instruction& instruction);

// These two go by the tables, for core and GLSL.std.450 instructions alike.
bool read_alu(Frame& frame, const Instruction& instruction, ssa::Spelling spelling, Words operands);
bool read_intrinsic(Frame& frame, const Instruction& instruction, ssa::Spelling spelling, Words words);

// What the families share.

// Builder::alu() for operands that come from the module: it rejects those that do not fit.
ssa::Value& checked_alu(Frame& frame, ssa::Op op, ValueType result, std::span<const ssa::Source> operands);

ssa::Matrix matrix_operand(Frame& frame, Id id);
void define_matrix(Frame& frame, const Instruction& instruction, const ssa::Matrix& matrix);

// The result is a struct of two scalars or vectors.
std::pair<ValueType, ValueType> pair_types(Frame& frame, const Instruction& instruction);
void define_pair(Frame& frame, const Instruction& instruction, ssa::Value& first, ssa::Value& second);

ssa::Path writable_pointer(Frame& frame, Id id);
Datum load_handle(Frame& frame, HandleVariable& variable);

ssa::Value& read_image_atomic(Frame& frame, const TexelPointer& texel, const ssa::AtomicMode& mode,
                              std::span<const ssa::Source> data);
ValueType texel_component_type(const ssa::Path& image);

}  // namespace shakedown::spirv::reader
