#include "core/tree/clone.h"

#include "core/alloc/parts.h"

namespace shakedown::tree {

class Cloner {
 public:
  static Node& orphan(Node& copy) {
    copy.parent_ = nullptr;
    copy.forget_neighbours();
    return copy;
  }
};

ShaderPtr clone(const Shader& shader, alloc::Site site) { return alloc::clone_root(shader, site); }

Node& clone_node(alloc::Owner owner, const Node& node) { return Cloner::orphan(alloc::clone(owner, node)); }

}  // namespace shakedown::tree
