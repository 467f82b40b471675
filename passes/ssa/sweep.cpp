// Frees what earlier passes removed, and closes the gaps that it left in the ids. A pass frees nothing itself, so that
// a reference to a removed node stays good for as long as the pass runs.
//
//   %4 = load x;  (garbage: %5, %6)  %7 = iadd %4, %4   =>   %0 = load x;  %1 = iadd %0, %0

#include "core/alloc/parts.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {

bool sweep(Shader& shader) {
  const bool renumbered = for_each_function(shader, [](Function& function) { return function.renumber(); });
  const bool freed = alloc::sweep(shader);
  return renumbered || freed;
}

}  // namespace shakedown::ssa
