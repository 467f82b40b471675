// Removes the ifs that decide nothing, and gives the others a plain form.
//
//   if (true) A else B    =>   A
//   if (c) {} else {}     =>
//   if (c) {} else B      =>   if (!c) B
//   if (!c) A else B      =>   if (c) B else A
//
// `if (a) { if (b) A }` stays: `a` may be what makes `b` defined.

#include "core/support/limits.h"
#include "core/tree/builder.h"
#include "passes/rewrites.h"
#include "passes/tree/common/measure.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {
namespace {

bool is_negation(const Expression& condition) {
  return condition.is<Operation>() && condition.to<Operation>().op() == ssa::Op::kBNot;
}

void swap_arms(Builder& b, If& branch) {
  b.before(branch).rewrite(branch.condition(), [&](Expression& condition) -> Expression& {
    return is_negation(condition) ? condition.operand(0) : b.operation(ssa::Op::kBNot, {condition});
  });
  Block& first = branch.then_block();
  first.remove();
  branch.append(first);
}

bool simplify_if(Builder& b, If& branch) {
  const Expression& condition = branch.condition();
  if (const Constant* constant = condition.as<Constant>()) {
    if (!may_rewrite("constant branch")) return false;
    b.before(branch).splice(constant->bits()[0] != 0 ? branch.then_block() : branch.else_block());
    branch.remove();
    return true;
  }
  if (branch.else_block().empty()) {
    if (!branch.then_block().empty() || !may_rewrite("empty branch")) return false;
    branch.remove();
    return true;
  }
  const bool swaps = is_negation(condition) ||
                     (branch.then_block().empty() && levels_from<Expression>(condition) < limits::kExpressionDepth);
  if (!swaps || !may_rewrite("negated branch")) return false;
  swap_arms(b, branch);
  return true;
}

}  // namespace

bool simplify_ifs(Shader& shader) {
  return for_each_function(shader, [](Function& function) {
    Builder b(function);
    bool changed = false;
    for (If* branch : collect<If>(function.body())) changed |= simplify_if(b, *branch);
    return changed;
  });
}

}  // namespace shakedown::tree
