// What the lowering passes take on. A pass and the property that it establishes both ask here, so they cannot disagree.

#pragma once

#include <cstdint>
#include <vector>

#include "core/ssa/shader.h"

namespace shakedown::ssa {

// A few lines of source can ask for billions of instructions. Past these sizes a pass leaves the compact form.
inline constexpr uint64_t kMaxScalarsInCopy = 1U << 14;
inline constexpr uint64_t kMaxScalarsInAllCopies = 1U << 17;
inline constexpr uint64_t kMaxInliningGrowth = 1U << 17;  // In instructions, blocks, locals and registers.

inline bool is_return(const Instruction* instruction) {
  return instruction != nullptr && instruction->is<Jump>() && instruction->to<Jump>().jump_kind() == JumpKind::kReturn;
}

// Whether it has an initialiser that stores by this invocation can stand in for.
bool has_lowerable_initializer(const Shader& shader, const Variable& variable);

// The copies of plain data that are within the limits, in order. There are none if together they are too large.
std::vector<Copy*> splittable_copies(const Shader& shader);

// The functions that the entry point can reach, each after those that it calls.
std::vector<Function*> callees_first(const Shader& shader);

// Whether inlining every call stays within the limits on growth and on the depth of control flow.
bool inlining_fits(const Shader& shader);

}  // namespace shakedown::ssa
