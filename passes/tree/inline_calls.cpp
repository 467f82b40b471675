// Replaces calls by copies of their callees, built-in functions included, and drops the functions left uncalled.
//
//   float f(float x) { A; return x * x; }      y = f(a + b)   =>   x = a + b; A; f = x * x; y = f
//   float g(float x) { return x * 2.0; }       y = g(a + b)   =>   y = (a + b) * 2.0
//
// A handle is passed by reference. So is the argument of an out or inout parameter, a local that the callee has no
// other way to reach. A built-in function with constant arguments is left for fold_constants, which copies nothing.

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/support/faults.h"
#include "core/support/limits.h"
#include "passes/tree/common/call_graph.h"
#include "passes/tree/common/folding.h"
#include "passes/tree/common/hoisting.h"
#include "passes/tree/common/jumps.h"
#include "passes/tree/common/measure.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {
namespace {

// In nodes. It limits the shader's size, and not its growth in one run, so it holds however often the pass is run.
constexpr size_t kMaxInlinedShaderSize = 1 << 16;

struct CalleeFacts {
  explicit CalleeFacts(const Function& callee)
      : cost(node_count(callee.body())),
        block_levels(leaves_by(callee.body(), JumpKind::kReturn) ? levels_without_jumps(callee.body())
                                                                 : levels_from<Block>(callee.body())),
        expression_levels(levels_from<Expression>(callee.body())) {
    for (const auto* variables : {&callee.parameters(), &callee.locals()}) {
      for (const Variable& variable : *variables) cost += 1 + variable.type->scalar_count / kMaxComponents;
    }
    for_each<Reference>(callee.body(), [&](const Reference& reference) {
      ++uses[&reference.variable()];
      if (is_written(reference)) written.insert(&reference.variable());
    });
    const Node* first = callee.body().children().first();
    is_formula = first != nullptr && first->is<Jump>() && first->next() == nullptr && !first->children().empty();
  }

  uint32_t uses_of(const Variable& variable) const { return uses.contains(&variable) ? uses.at(&variable) : 0; }

  size_t cost;
  uint32_t block_levels;
  uint32_t expression_levels;
  bool is_formula;  // Its body is `return expression`.
  std::unordered_map<const Variable*, uint32_t> uses;
  std::unordered_set<const Variable*> written;
};

// The replacement of one call.
class CallExpansion {
 public:
  CallExpansion(Function& caller, Call& call, const CalleeFacts& facts)
      : b_(caller),
        call_(call),
        facts_(facts),
        in_place_(facts.is_formula &&
                  levels_above<Expression>(call) + levels_from<Expression>(call) + facts.expression_levels <=
                      limits::kExpressionDepth) {}

  // Gives the calls in the new code, inner ones first.
  std::vector<Call*> run() {
    move_ahead_of(b_, call_);
    bind_parameters();
    bind_locals();
    Block& body = copy_body();
    if (in_place_) {
      Expression& value = *body.child(0).to<Jump>().value();
      call_.replace_with(value);
      return collect<Call>(value);
    }

    Variable* result = call_.type().is_void() ? nullptr : &b_.local(call_.type(), call_.callee().name());
    remove_returns(b_.function(), body, result);
    std::vector<Call*> calls = collect<Call>(body);
    b_.splice(body);
    if (call_.parent()->is<Evaluate>()) {
      call_.parent()->remove();
    } else {
      call_.replace_with(b_.reference(*result));
    }
    return calls;
  }

 private:
  Variable& local_like(const Variable& original) {
    Variable& local = b_.local(*original.type, original.name.view());
    if (planted(Fault::kInlinedLocalBorrowsName) && original.is_parameter)
      local.name.assign(original, local.name.view());
    local.decorations.assign(local, original.decorations.span());
    meanings_[&original] = &b_.reference(local);
    return local;
  }

  // Whether the argument may be evaluated wherever the callee reads the parameter.
  bool can_stand_for(const Variable& parameter, const Expression& argument) const {
    if (facts_.written.contains(&parameter)) return false;
    if (in_place_) return facts_.uses_of(parameter) <= 1 || is_cheap_to_copy(argument);
    if (!is_cheap_to_copy(argument)) return false;
    const Variable* variable = variable_of(argument);
    return variable == nullptr || (variable->storage != Storage::kPrivate && !out_arguments_.contains(variable));
  }

  void bind_parameters() {
    const std::vector<Expression*> arguments = call_.operands();
    auto next = arguments.begin();
    for (const Variable& parameter : call_.callee().parameters()) {
      const Expression& argument = **next++;
      if (parameter.direction != Direction::kIn) out_arguments_.insert(variable_of(argument));
    }

    next = arguments.begin();
    for (const Variable& parameter : call_.callee().parameters()) {
      Expression& argument = **next++;
      const bool is_handle = parameter.storage == Storage::kHandle;
      if (is_handle) b_.pin_indices(argument);
      if (is_handle || parameter.direction != Direction::kIn || can_stand_for(parameter, argument)) {
        meanings_[&parameter] = &argument;
      } else {
        b_.assign(local_like(parameter), argument);
      }
    }
  }

  // A local gets its initialiser each time its function is entered, and the call may be in a loop.
  void bind_locals() {
    for (const Variable& original : call_.callee().locals()) {
      if (facts_.uses_of(original) == 0) continue;
      Variable& local = local_like(original);
      if (!original.initializer.empty()) b_.assign(local, b_.constant(*local.type, original.initializer.span()));
    }
  }

  Block& copy_body() {
    Block& body = b_.copy(call_.callee().body());
    if (call_.is_precise() && call_.callee().is_built_in()) {
      for_each<Expression>(body, [](Expression& expression) { expression.set_precise(true); });
    }
    for_each<Reference>(body, [&](Reference& reference) {
      const auto found = meanings_.find(&reference.variable());
      if (found == meanings_.end()) return;
      Expression& meaning = *found->second;
      if (const Reference* other = meaning.as<Reference>()) return reference.set_variable(other->variable());
      reference.replace_with(facts_.uses_of(reference.variable()) == 1 ? meaning : b_.copy(meaning));
    });
    return body;
  }

  Builder b_;
  Call& call_;
  const CalleeFacts& facts_;
  bool in_place_;  // The callee's formula takes the place of the call.
  std::unordered_set<const Variable*> out_arguments_;
  std::unordered_map<const Variable*, Expression*> meanings_;  // Of the callee's parameters and locals.
};

// Works down from the entry point, so that nothing is copied into a function that is about to be dropped.
class CallInliner {
 public:
  explicit CallInliner(Shader& shader) : shader_(shader), still_called_{&shader.entry_point()} {
    for (Function& function : shader.functions()) not_reached_[&function] = &function;
    not_reached_.erase(&shader.entry_point());
  }

  bool run() {
    bool changed = false;
    while (!still_called_.empty()) {
      Function& caller = *still_called_.back();
      still_called_.pop_back();
      changed |= inline_into(caller);
      facts_.erase(&caller);
    }
    return changed;
  }

 private:
  bool inline_into(Function& caller) {
    bool changed = false;
    std::vector<Call*> pending = collect<Call>(caller.body());
    std::ranges::reverse(pending);
    while (!pending.empty()) {
      Call& call = *pending.back();
      pending.pop_back();
      if (has_constant_leaves(call)) continue;

      const CalleeFacts& facts = facts_.try_emplace(&call.callee(), call.callee()).first->second;
      if (size_ == 0) size_ = node_count(shader_);
      if (fits(call, facts)) {
        const std::vector<Call*> inner = CallExpansion(caller, call, facts).run();
        pending.insert(pending.end(), inner.rbegin(), inner.rend());
        size_ += facts.cost;
        changed = true;
      } else if (const auto callee = not_reached_.extract(&call.callee())) {
        still_called_.push_back(callee.mapped());
      }
    }
    return changed;
  }

  bool fits(const Call& call, const CalleeFacts& facts) const {
    return size_ + facts.cost <= kMaxInlinedShaderSize &&
           levels_above<Block>(call) + facts.block_levels <= limits::kControlFlowDepth &&
           facts.expression_levels + kMaxCheapLevels <= limits::kExpressionDepth;
  }

  const Shader& shader_;
  size_t size_ = 0;  // Counted at the first call.
  std::vector<Function*> still_called_;
  std::unordered_map<const Function*, Function*> not_reached_;  // A Call gives its callee only as const.
  std::unordered_map<const Function*, CalleeFacts> facts_;
};

}  // namespace

bool inline_calls(Shader& shader) {
  const bool changed = CallInliner(shader).run();
  if (changed) remove_uncalled_functions(shader);
  return changed;
}

}  // namespace shakedown::tree
