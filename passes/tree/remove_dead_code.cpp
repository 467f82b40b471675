// Removes the code that cannot be reached, the code whose results nothing needs, and then the functions, locals and
// private globals that nothing names. The variables of the interface stay, used or not.
//
//   n = n + 1; t = atomicAdd(c, 1); if (u) { x = t }   =>   atomicAdd(c, 1)       when nothing else reads n or x
//
// All is dead until something live needs it, so variables that only feed each other go in one run. Loops stay.

#include <memory_resource>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/tree/builder.h"
#include "passes/rewrites.h"
#include "passes/tree/common/call_graph.h"
#include "passes/tree/common/variables.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {
namespace {

// Says whether the end of the block may be reached.
bool trim_after_jumps(const Block& block, bool& changed) {
  bool is_reached = true;
  for (Node& statement : block.children()) {
    if (!is_reached) {
      if (!may_rewrite("unreachable code")) break;
      statement.remove();
      changed = true;
    } else if (const If* branch = statement.as<If>()) {
      is_reached = trim_after_jumps(branch->then_block(), changed);
      is_reached |= trim_after_jumps(branch->else_block(), changed);
    } else if (const Loop* loop = statement.as<Loop>()) {
      trim_after_jumps(loop->body(), changed);
      trim_after_jumps(loop->step(), changed);
    } else {
      is_reached = !statement.is<Jump>();
    }
  }
  return is_reached;
}

// The value of an Assign or an Evaluate, if it has effects.
Expression* effect_in(const Statement& statement) {
  if (!statement.is<Assign>() && !statement.is<Evaluate>()) return nullptr;
  Expression& value = statement.children().last()->to<Expression>();
  return has_effects(value) ? &value : nullptr;
}

class Liveness {
 public:
  explicit Liveness(const Shader& shader) {
    for (const Function& function : shader.functions()) {
      for_each<Statement>(function.body(), [&](const Statement& statement) { classify(statement); });
    }
    while (!pending_.empty()) {
      const Variable* variable = pending_.back();
      pending_.pop_back();
      for (const Assign* assign : assignments_[variable]) keep(assign);
    }
  }

  bool is_live(const Statement& statement) const { return statements_.contains(&statement); }
  bool is_live(const Variable& variable) const { return variables_.contains(&variable); }

 private:
  static constexpr size_t kUsualCount = 64;

  void classify(const Statement& statement) {
    const Expression* effect = effect_in(statement);
    if (const Assign* assign = statement.as<Assign>()) {
      const Variable& target = *variable_of(assign->target());
      if (!is_unshared(target) || target.direction != Direction::kIn) return keep(assign);
      assignments_[&target].push_back(assign);
      if (effect == nullptr) return;
      keep_variables_of(*effect);
      keep(enclosing<Statement>(statement));
    } else if (effect != nullptr || statement.is<Jump>() || statement.is<Loop>()) {
      keep(&statement);
    }
  }

  // With the ifs and loops around it.
  void keep(const Statement* statement) {
    for (; statement != nullptr && statements_.insert(statement).second; statement = enclosing<Statement>(*statement)) {
      for (const Node& child : statement->children()) {
        if (child.is<Expression>()) keep_variables_of(child);
      }
    }
  }

  void keep_variables_of(const Node& expression) {
    for_each<Reference>(expression, [&](const Reference& reference) {
      if (variables_.insert(&reference.variable()).second) pending_.push_back(&reference.variable());
    });
  }

  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_set<const Statement*> statements_{kUsualCount, &memory_};
  std::pmr::unordered_set<const Variable*> variables_{kUsualCount, &memory_};
  std::pmr::vector<const Variable*> pending_{&memory_};
  std::pmr::unordered_map<const Variable*, std::pmr::vector<const Assign*>> assignments_{kUsualCount, &memory_};
};

bool remove_dead_parts(Function& function, const Liveness& liveness) {
  Builder b(function);
  bool changed = false;
  for (Statement* statement : collect<Statement>(function.body())) {
    if (liveness.is_live(*statement)) continue;
    if (Expression* effect = effect_in(*statement)) b.before(*statement).evaluate(*effect);
    statement->remove();
    changed = true;
  }
  for (Variable& local : function.locals()) {
    if (liveness.is_live(local)) continue;
    function.remove_local(local);
    changed = true;
  }
  return changed;
}

}  // namespace

bool remove_dead_code(Shader& shader) {
  bool changed = false;
  for (const Function& function : shader.functions()) trim_after_jumps(function.body(), changed);
  changed |= remove_uncalled_functions(shader);

  const Liveness liveness(shader);
  changed |= for_each_function(shader, [&](Function& function) { return remove_dead_parts(function, liveness); });
  for (Variable& global : shader.globals()) {
    if (global.storage != Storage::kPrivate || liveness.is_live(global)) continue;
    shader.remove_global(global);
    changed = true;
  }
  return changed;
}

}  // namespace shakedown::tree
