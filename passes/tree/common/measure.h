// How large and how deep a tree is, for the passes that bound what they build.

#pragma once

#include <algorithm>

#include "core/tree/shader.h"

namespace shakedown::tree {

// A Constant counts as one node for each vector's worth of its scalars.
size_t node_count(const Node& root);
size_t node_count(const Shader& shader);

// The most nodes of type T on a path down from `root`, which is included.
template <class T>
uint32_t levels_from(const Node& root) {
  uint32_t below = 0;
  for (const Node& child : root.children()) below = std::max(below, levels_from<T>(child));
  return below + (root.is<T>() ? 1 : 0);
}

// The nodes of type T that `node` is inside.
template <class T>
uint32_t levels_above(const Node& node) {
  uint32_t count = 0;
  for (const T* above = enclosing<T>(node); above != nullptr; above = enclosing<T>(*above)) ++count;
  return count;
}

}  // namespace shakedown::tree
