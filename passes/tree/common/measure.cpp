#include "passes/tree/common/measure.h"

namespace shakedown::tree {

size_t node_count(const Node& root) {
  size_t count = 0;
  for_each(root, [&](const Node& node) {
    const Constant* constant = node.as<Constant>();
    count += constant != nullptr ? (constant->bits().size() + kMaxComponents - 1) / kMaxComponents : 1;
  });
  return count;
}

size_t node_count(const Shader& shader) {
  size_t count = 0;
  for (const Function& function : shader.functions()) count += node_count(function.body());
  return count;
}

}  // namespace shakedown::tree
