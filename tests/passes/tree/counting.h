// Questions that the tests of the tree passes ask about what is left of a shader.

#pragma once

#include <algorithm>
#include <string>

#include "tests/support/trees.h"

namespace shakedown::test {

// Of the nodes that operations() gives this name.
inline size_t count_of(const tree::ShaderPtr& shader, std::string_view name) {
  return std::ranges::count(operations(shader), name);
}

inline size_t jumps_of(const tree::ShaderPtr& shader, tree::JumpKind kind) {
  return std::ranges::count(all<tree::Jump>(shader), kind, &tree::Jump::jump_kind);
}

// Of the References to variables of this name that are not written.
inline size_t reads_of(const tree::ShaderPtr& shader, std::string_view name) {
  return std::ranges::count_if(all<tree::Reference>(shader), [&](const tree::Reference* reference) {
    return reference->variable().name.view() == name && !is_written(*reference);
  });
}

inline std::string repeated(std::string_view text, size_t times) {
  std::string all;
  for (; times > 0; --times) all += text;
  return all;
}

}  // namespace shakedown::test
