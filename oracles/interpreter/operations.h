// The operations that both IRs have, other than plain loads and stores. Each is given its operands' values and the
// pointers for its places, and a result whose type is set.

#pragma once

#include <span>

#include "core/ssa/image.h"
#include "oracles/interpreter/invocation.h"

namespace shakedown::interpreter {

struct Operands {
  std::span<const Vector> values;
  std::span<const Pointer> pointers;
};

struct ImageUse {
  ssa::ImageMode mode;
  std::span<const ssa::ImageOperand> roles;  // Of the values.
};

struct IntrinsicUse {
  ssa::IntrinsicOp op;
  uint32_t literal;
};

void run_alu(Invocation& invocation, ssa::Op op, bool is_precise, std::span<const Vector> operands, Vector& result);
void run_atomic(Invocation& invocation, ssa::AtomicOp op, const Pointer& pointer, std::span<const Vector> data,
                Vector& result);
void run_image_access(Invocation& invocation, const ImageUse& access, const Operands& operands, Vector& result);
void run_intrinsic(Invocation& invocation, IntrinsicUse intrinsic, const Operands& operands, Vector& result);

}  // namespace shakedown::interpreter
