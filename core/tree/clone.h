// Copies of the tree IR, made from the field lists.

#pragma once

#include "core/tree/shader.h"

namespace shakedown::tree {

ShaderPtr clone(const Shader& shader, alloc::Site site = alloc::Site::current());

// A copy that has no parent, and names the same variables. The original may be frozen.
Node& clone_node(alloc::Owner owner, const Node& node);

template <std::derived_from<Node> T>
T& clone(alloc::Owner owner, const T& node) {
  return clone_node(owner, node).template to<T>();
}

}  // namespace shakedown::tree
