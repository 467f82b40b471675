#include "passes/tree/common/call_graph.h"

#include <unordered_set>
#include <vector>

namespace shakedown::tree {

bool remove_uncalled_functions(Shader& shader) {
  if (shader.functions().first() == shader.functions().last()) return false;

  std::vector<const Function*> pending = {&shader.entry_point()};
  std::unordered_set<const Function*> called = {&shader.entry_point()};
  while (!pending.empty()) {
    const Function& caller = *pending.back();
    pending.pop_back();
    for_each<Call>(caller.body(), [&](const Call& call) {
      if (!call.callee().is_built_in() && called.insert(&call.callee()).second) pending.push_back(&call.callee());
    });
  }
  return for_each_function(shader, [&](Function& function) {
    if (called.contains(&function)) return false;
    shader.remove_function(function);
    return true;
  });
}

}  // namespace shakedown::tree
