// The operations that are neither arithmetic nor plain loads and stores. Each is given its operands' values and the
// pointers for its derefs, and a result whose type is set.

#pragma once

#include <span>

#include "core/ssa/image.h"
#include "oracles/interpreter/invocation.h"

namespace shakedown::interpreter {

struct Operands {
  std::span<const Vector> values;
  std::span<const Pointer> pointers;
};

void run_atomic(Invocation& invocation, ssa::AtomicOp op, const Pointer& pointer, std::span<const Vector> data,
                Vector& result);
void run_image_access(Invocation& invocation, const ssa::ImageAccess& access, const Operands& operands, Vector& result);
void run_intrinsic(Invocation& invocation, const ssa::Intrinsic& intrinsic, const Operands& operands, Vector& result);

}  // namespace shakedown::interpreter
