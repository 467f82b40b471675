// What Vulkan allows each ALU operation to give. It shares no arithmetic with the constant folder.

#pragma once

#include <cstdint>
#include <span>

#include "core/ssa/ops.h"
#include "oracles/arithmetic/scalar.h"

namespace shakedown::interpreter {

enum class Bounds : uint8_t {
  kAsWritten,
  // For the second look at a mismatch, in code that is not precise and so may have been rearranged: each error is
  // scaled to the size of the operands, and not to that of the result.
  kRearranged,
  // No bounds, but the one result of an ordinary GPU, which rounds to nearest. Where GLSL gives arithmetic an undefined
  // value, so does this, and the run goes on.
  kNominal,
};

enum class Outcome : uint8_t {
  kDefined,
  kUndefinedBehaviour,
  kUndecided,  // It is undefined behaviour for some of the values that an operand may have.
};

// The operands, and `result.type`, which the caller sets, are one of the operation's signatures.
Outcome evaluate(ssa::Op op, std::span<const Vector> operands, Bounds bounds, Vector& result);

}  // namespace shakedown::interpreter
