#include "core/tree/variable.h"

#include <algorithm>
#include <vector>

namespace shakedown::tree {

void Variable::decorate(spv::Decoration kind, uint32_t operand, alloc::Site site) {
  if (Decoration* found = std::ranges::find(decorations, kind, &Decoration::kind); found != decorations.end()) {
    found->operand = operand;
    return;
  }
  std::vector<Decoration> all(decorations.begin(), decorations.end());
  all.push_back({kind, operand});
  decorations.assign({*this, site}, all);
}

}  // namespace shakedown::tree
