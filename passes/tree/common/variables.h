// Which variables, and which of their scalars, a piece of code reads and writes.

#pragma once

#include <array>
#include <optional>

#include "core/tree/shader.h"

namespace shakedown::tree {

// A local, a parameter or a private global: only this invocation's assignments and calls can change it.
inline bool is_unshared(const Variable& variable) {
  return variable.storage == Storage::kFunction || variable.storage == Storage::kPrivate;
}

// Some scalars of a variable, numbered as those of an initialiser are.
struct ScalarRange {
  Variable* variable;
  uint64_t first;
  uint64_t count;
  std::array<uint8_t, kMaxComponents> order = {0, 1, 2, 3};  // As a swizzle has left the first few.

  uint64_t operator[](uint64_t n) const { return first + (n < order.size() ? order[n] : n); }
};

// Nothing unless `place` is a place in a variable, with every index a Constant that is in range.
std::optional<ScalarRange> scalar_range(const Expression& place);

// Visits, perhaps more than once, each variable that the code may write. A call may write any private global.
void for_each_written(const Shader& shader, const Node& code, FunctionRef<void(const Variable&)> visit);

}  // namespace shakedown::tree
