// Follows constants through assignments, scalar by scalar, and puts them where they are read.
//
//   v.x = 2; n = v.x + 1; if (n < 4) m = n; else m = u; w = m   =>   v.x = 2; n = 3; if (true) m = 3; else m = u; w = 3
//
// It folds and simplifies as it goes, and walks only the arm that a constant condition takes, so one run settles a
// whole chain.

#include <array>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/support/faults.h"
#include "core/tree/builder.h"
#include "passes/rewrites.h"
#include "passes/tree/algebraic/simplify.h"
#include "passes/tree/common/folding.h"
#include "passes/tree/common/jumps.h"
#include "passes/tree/common/variables.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {
namespace {

constexpr uint64_t kMaxTrackedScalars = 256;  // In one variable.

// What each scalar is known to hold. Changes are logged, so that a branch costs only as much as it writes.
class KnownScalars {
 public:
  using Bits = std::optional<uint64_t>;
  using Changes = std::unordered_map<size_t, Bits>;

  std::optional<std::vector<uint64_t>> read(const ScalarRange& range) const {
    const auto first = first_cells_.find(range.variable);
    if (first == first_cells_.end()) return std::nullopt;
    std::vector<uint64_t> bits;
    for (uint64_t n = 0; n < range.count; ++n) {
      const Bits& cell = cells_[first->second + range[n]];
      if (!cell) return std::nullopt;
      bits.push_back(*cell);
    }
    return bits;
  }

  // With no bits, the scalars become unknown.
  void write(const ScalarRange& range, std::span<const uint64_t> bits) {
    const Variable& variable = *range.variable;
    if (!is_unshared(variable) || variable.type->scalar_count > kMaxTrackedScalars) return;
    if (bits.empty() && !first_cells_.contains(&variable)) return;
    const auto [first, is_new] = first_cells_.try_emplace(&variable, cells_.size());
    if (is_new) cells_.resize(cells_.size() + variable.type->scalar_count);
    for (uint64_t n = 0; n < range.count; ++n) set(first->second + range[n], bits.empty() ? Bits() : bits[n]);
  }

  void forget(const Variable& variable) {
    const auto first = first_cells_.find(&variable);
    if (first == first_cells_.end()) return;
    for (uint64_t n = 0; n < variable.type->scalar_count; ++n) set(first->second + n, std::nullopt);
  }

  size_t mark() const { return log_.size(); }

  // Goes back to a mark, and gives what the cells that have changed since then held last.
  Changes undo(size_t mark) {
    Changes changes;
    for (; log_.size() > mark; log_.pop_back()) {
      const auto& [cell, before] = log_.back();
      changes.try_emplace(cell, std::exchange(cells_[cell], before));
    }
    return changes;
  }

  // Keeps what holds after either set of changes.
  void join(Changes a, Changes b) {
    for (const auto& [cell, bits] : b) a.try_emplace(cell, cells_[cell]);
    for (const auto& [cell, bits] : a)
      set(cell, b.try_emplace(cell, cells_[cell]).first->second == bits ? bits : Bits());
  }

  void redo(const Changes& changes) {
    for (const auto& [cell, bits] : changes) set(cell, bits);
  }

 private:
  void set(size_t cell, Bits bits) {
    if (cells_[cell] != bits) log_.emplace_back(cell, std::exchange(cells_[cell], bits));
  }

  std::unordered_map<const Variable*, size_t> first_cells_;
  std::vector<Bits> cells_;
  std::vector<std::pair<size_t, Bits>> log_;
};

class ConstantPropagator {
 public:
  ConstantPropagator(const Shader& shader, Function& function) : shader_(shader), b_(function) {}

  bool run() {
    const Function& function = b_.function();
    if (&function == &shader_.entry_point()) initialize(shader_.globals());
    initialize(function.locals());
    walk(function.body());
    return changed_;
  }

 private:
  void initialize(const alloc::List<Variable>& variables) {
    for (Variable& variable : variables) {
      if (!variable.is_constant) known_.write({&variable, 0, variable.type->scalar_count}, variable.initializer.span());
    }
  }

  // Says whether the end of the block may be reached.
  bool walk(const Block& block) {
    for (Node& statement : block.children()) {
      if (const If* branch = statement.as<If>()) {
        if (!walk(*branch)) return false;
      } else if (const Loop* loop = statement.as<Loop>()) {
        walk(*loop);
      } else if (const Assign* assign = statement.as<Assign>()) {
        walk(*assign);
      } else {
        substitute(statement);
        if (statement.is<Jump>()) return false;
        forget_writes(statement);
      }
    }
    return true;
  }

  void walk(const Assign& assign) {
    substitute(assign.value());
    if (has_effects(assign.value())) forget_writes(assign.value());
    substitute(assign.target());

    const std::optional<ScalarRange> range = scalar_range(assign.target());
    if (!range) return known_.forget(*variable_of(assign.target()));
    const Constant* value = assign.value().as<Constant>();
    known_.write(*range, value != nullptr ? value->bits() : std::span<uint64_t>());
  }

  bool walk(const If& branch) {
    substitute(branch.condition());
    if (const Constant* condition = branch.condition().as<Constant>()) {
      return walk(condition->bits()[0] != 0 ? branch.then_block() : branch.else_block());
    }
    std::optional<KnownScalars::Changes> after_then = walk_arm(branch, true);
    std::optional<KnownScalars::Changes> after_else = walk_arm(branch, false);
    if (after_then && after_else) {
      known_.join(std::move(*after_then), std::move(*after_else));
    } else if (after_then || after_else) {
      known_.redo(after_then ? *after_then : *after_else);
    }
    return after_then || after_else;
  }

  // Gives the arm's changes, undone, if its end may be reached. It knows the variable that chose it, which is how
  // `a && false` comes to be false.
  std::optional<KnownScalars::Changes> walk_arm(const If& branch, bool is_true) {
    const size_t mark = known_.mark();
    const Expression& condition = branch.condition();
    const bool is_negated = condition.is<Operation>() && condition.to<Operation>().op() == ssa::Op::kBNot;
    if (const std::optional<ScalarRange> range = scalar_range(is_negated ? condition.operand(0) : condition)) {
      known_.write(*range, std::array{uint64_t{is_true != is_negated}});
    }
    const bool reaches_end = walk(is_true ? branch.then_block() : branch.else_block());
    KnownScalars::Changes changes = known_.undo(mark);
    if (!reaches_end) return std::nullopt;
    return changes;
  }

  // A loop that cannot repeat, such as a switch, starts with all that is known before it.
  void walk(const Loop& loop) {
    const bool reaches_step = falls_through(loop.body()) || leaves_by(loop.body(), JumpKind::kContinue);
    const bool repeats = reaches_step && falls_through(loop.step());
    if (repeats) forget_writes(loop);
    walk_aside(loop.body());
    if (!repeats) forget_writes(loop);
    walk_aside(loop.step());
  }

  // Leaves what is known as it was.
  void walk_aside(const Block& block) {
    const size_t mark = known_.mark();
    walk(block);
    known_.undo(mark);
  }

  void forget_writes(const Node& code) {
    for_each_written(shader_, code, [&](const Variable& variable) { known_.forget(variable); });
  }

  // Says whether it changed anything. It reduces only what that uncovers, and leaves the rest to other passes.
  bool substitute(Node& code) {
    bool changed = false;
    for (Node& operand : code.children()) changed |= substitute(operand);
    if (Expression* expression = code.as<Expression>()) {
      if (replace_if_known(*expression)) return changed_ = true;
      if (changed && !fold_in_place(b_.function(), *expression)) {
        if (Expression* simpler = simplify_in_place(b_, *expression)) fold_in_place(b_.function(), *simpler);
      }
    }
    return changed;
  }

  bool replace_if_known(Expression& expression) {
    const std::optional<ScalarRange> range = scalar_range(expression);
    if (!range || !is_worth_spelling_out(expression)) return false;
    const std::optional<std::vector<uint64_t>> bits = known_.read(*range);
    if (!bits || !may_rewrite("known variable")) return false;
    if (is_used_as_place(expression) && !(planted(Fault::kConstantInOutArgument) && expression.parent()->is<Call>())) {
      return false;
    }
    expression.replace_with(b_.before(expression).constant(expression.type(), *bits));
    return true;
  }

  const Shader& shader_;
  Builder b_;
  KnownScalars known_;
  bool changed_ = false;
};

}  // namespace

bool propagate_constants(Shader& shader) {
  return for_each_function(shader, [&](Function& function) { return ConstantPropagator(shader, function).run(); });
}

}  // namespace shakedown::tree
