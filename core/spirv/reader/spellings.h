// The tables of operations, read backwards: from an opcode to the row that it spells.

#pragma once

#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>

#include "core/ssa/intrinsics.h"
#include "core/ssa/ops.h"

namespace shakedown::spirv::reader {

struct AluSpelling {
  ssa::Op op;
  bool swaps_operands = false;
};

inline ssa::Spelling core_spelling(spv::Op opcode) {
  return {ssa::Spelling::Set::kCore, static_cast<uint16_t>(opcode)};
}

// OpBitcast has no one row, and is not found.
std::optional<AluSpelling> find_alu(ssa::Spelling spelling);
const ssa::IntrinsicInfo* find_intrinsic(ssa::Spelling spelling);

// Rejects the instruction unless `op` takes these operands and gives that result.
void require_signature(ssa::Op op, ValueType result, std::span<const ValueType> operands);

}  // namespace shakedown::spirv::reader
