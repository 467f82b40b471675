// Removes every continue, and every return but one at the very end of a function. Breaks and discards stay.
//
//   if (c) return x; A; return y   =>   if (c) { result = x } else { A; result = y }  return result
//   loop { if (c) continue; A }    =>   loop { if (c) {} else { A } }

#include <algorithm>

#include "core/support/faults.h"
#include "core/tree/builder.h"
#include "passes/rewrites.h"
#include "passes/tree/common/jumps.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {
namespace {

bool lower_continues_of(Function& function, const Loop& loop) {
  if (!leaves_by(loop.body(), JumpKind::kContinue) || !has_room_to_remove_jumps(loop.body())) return false;
  if (!may_rewrite("continue")) return false;
  remove_continues(function, loop.body());
  return !planted(Fault::kLoweredContinueUnreported);
}

bool lower_returns_of(Function& function) {
  Block& body = function.body();
  const bool returns_early = std::ranges::any_of(body.children(), [](const Node& statement) {
    const bool is_final_jump = statement.is<Jump>() && statement.next() == nullptr;
    return !is_final_jump && leaves_by(statement, JumpKind::kReturn);
  });
  if (!returns_early || !has_room_to_remove_jumps(body) || !may_rewrite("return")) return false;

  Builder b(function);
  Variable* result = function.result().is_void() ? nullptr : &b.local(function.result(), "result");
  remove_returns(function, body, result);
  if (result != nullptr) b.at_end_of(body).jump(JumpKind::kReturn, &b.reference(*result));
  return true;
}

}  // namespace

bool lower_jumps(Shader& shader) {
  return for_each_function(shader, [](Function& function) {
    bool changed = false;
    for (const Loop* loop : collect<Loop>(function.body())) changed |= lower_continues_of(function, *loop);
    changed |= lower_returns_of(function);
    return changed;
  });
}

}  // namespace shakedown::tree
