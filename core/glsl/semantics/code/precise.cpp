// The reach of `precise` (GLSL 4.60 section 4.9): every operation whose result flows, within one function, into a
// precise variable or a precise result. Conditions are not part of that flow.
//
// A read is taken to see every write to any part of its variable that comes earlier, or is in the same loop. That may
// mark more than it must, which is allowed.

#include <cstddef>
#include <deque>
#include <limits>
#include <unordered_map>
#include <vector>

#include "core/glsl/semantics/code.h"

namespace shakedown::glsl {
namespace {

bool does_float_arithmetic(const tree::Expression& expression) {
  if (const tree::Call* call = expression.as<tree::Call>()) return call->callee().is_built_in();
  if (!expression.is<tree::Operation>() && !expression.is<tree::Product>()) return false;
  return expression.type().scalar().value.is_float();
}

class PreciseFlow {
 public:
  explicit PreciseFlow(const tree::Function& function) {
    tree::for_each(function.body(), [&](const tree::Node& node) {
      if (node.is<tree::Statement>()) order_.emplace(&node, order_.size());
      const tree::Reference* reference = node.as<tree::Reference>();
      if (reference != nullptr && tree::is_written(*reference)) {
        unmarked_writes_[&reference->variable()].push_back(tree::enclosing<tree::Statement>(node));
      }
    });
  }

  void add_writes(const tree::Variable& variable, size_t before = std::numeric_limits<size_t>::max()) {
    const auto found = unmarked_writes_.find(&variable);
    if (found == unmarked_writes_.end()) return;
    for (auto& writes = found->second; !writes.empty() && order_[writes.front()] < before; writes.pop_front()) {
      add(*writes.front());
    }
  }

  // Its last child is the value that it assigns, evaluates or returns.
  void add(const tree::Statement& statement) { pending_.push_back(&statement); }

  void mark() {
    while (!pending_.empty()) {
      const tree::Statement& statement = *pending_.back();
      pending_.pop_back();
      const size_t horizon = order_[&outermost_loop_or_itself(statement)];
      tree::for_each<tree::Expression>(*statement.children().last(), [&](tree::Expression& expression) {
        if (does_float_arithmetic(expression)) expression.set_precise(true);
        if (const auto* reference = expression.as<tree::Reference>()) add_writes(reference->variable(), horizon);
      });
    }
  }

 private:
  static const tree::Node& outermost_loop_or_itself(const tree::Node& statement) {
    const tree::Node* outermost = &statement;
    while (const tree::Loop* loop = tree::enclosing<tree::Loop>(*outermost)) outermost = loop;
    return *outermost;
  }

  std::unordered_map<const tree::Node*, size_t> order_;  // A loop comes after all that is in it.
  std::unordered_map<const tree::Variable*, std::deque<const tree::Statement*>> unmarked_writes_;
  std::vector<const tree::Statement*> pending_;
};

}  // namespace

void propagate_precise(const Program& program) {
  if (program.precise.empty() && program.precise_results.empty()) return;
  for (const tree::Function& function : program.shader.functions()) {
    PreciseFlow flow(function);
    for (const tree::Variable* variable : program.precise) flow.add_writes(*variable);
    if (program.precise_results.contains(&function)) {
      tree::for_each<tree::Jump>(function.body(), [&](const tree::Jump& jump) {
        if (jump.value() != nullptr) flow.add(jump);
      });
    }
    flow.mark();
  }
}

}  // namespace shakedown::glsl
