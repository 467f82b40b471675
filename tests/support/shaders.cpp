#include "tests/support/shaders.h"

namespace shakedown::test {

std::vector<const Pass*> ssa_passes() {
  std::vector<const Pass*> passes;
  for (const Pass& pass : all_passes()) {
    if (pass.on_ssa != nullptr) passes.push_back(&pass);
  }
  return passes;
}

}  // namespace shakedown::test
