// Whether the compiler may do a shader's float arithmetic for it.

#pragma once

#include <algorithm>

#include "core/ssa/shader.h"

namespace shakedown::ssa {

// The folder rounds to nearest and keeps denormals, and the algebraic rules ignore the sign of zero, Inf and NaN.
// Each of these execution modes (SPV_KHR_float_controls) forbids one of those.
inline bool has_float_controls(const Shader& shader) {
  return std::ranges::any_of(shader.environment().execution_modes, [](const ExecutionMode& entry) {
    return entry.mode == spv::ExecutionMode::RoundingModeRTZ || entry.mode == spv::ExecutionMode::DenormFlushToZero ||
           entry.mode == spv::ExecutionMode::SignedZeroInfNanPreserve;
  });
}

// Moves, vectors and selects take any type, and only pass bits along.
inline bool computes_with_floats(const OpInfo& op) {
  return op.result.base == BaseType::kFloat || op.operands[0].base == BaseType::kFloat;
}

}  // namespace shakedown::ssa
