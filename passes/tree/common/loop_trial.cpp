#include "passes/tree/common/loop_trial.h"

#include <memory>
#include <utility>

#include "core/support/faults.h"
#include "core/tree/clone.h"
#include "core/tree/evaluate.h"
#include "passes/tree/common/jumps.h"
#include "passes/tree/common/measure.h"
#include "passes/tree/common/variables.h"

namespace shakedown::tree {
namespace {

constexpr uint64_t kMaxCounterScalars = 16;

struct FreeTrialConstant {
  void operator()(const Constant* constant) const {
    if (!planted(Fault::kTrialConstantsOnShader)) alloc::free(*constant);
  }
};

using TrialConstant = std::unique_ptr<Constant, FreeTrialConstant>;

class LoopTrial {
 public:
  LoopTrial(Shader& shader, const EntryValues& entry, TrialLimits limits)
      : shader_(shader), entry_(entry), limits_(limits) {}

  std::optional<LoopTrace> run(const Loop& loop) {
    while (trace_.trips.size() <= limits_.trips) {
      LoopTrace::Trip& trip = trace_.trips.emplace_back();
      has_decided_ = false;
      Flow flow = run(loop.body(), trip.body);
      may_have_continued_ = false;
      if (flow == Flow::kOnward || flow == Flow::kToStep) flow = run(loop.step(), trip.step);
      if (flow == Flow::kOut) return finished_trace();
      if (flow == Flow::kTooLarge || !has_decided_) break;
    }
    return std::nullopt;
  }

 private:
  enum class Flow : uint8_t { kOnward, kToStep, kOut, kTooLarge };
  using Statements = std::vector<const Statement*>;

  LoopTrace finished_trace() {
    for (const auto& [variable, value] : values_) {
      if (value == nullptr || trace_.has_breaks) continue;
      trace_.results.emplace_back(variable, std::vector(value->bits().begin(), value->bits().end()));
    }
    return std::move(trace_);
  }

  Flow run(const Block& block, Statements& done) {
    for (const Node& statement : block.children()) {
      const std::optional<Flow> decided = may_have_continued_ ? std::nullopt : decide(statement, done);
      const Flow flow = decided ? *decided : record(statement.to<Statement>(), done);
      if (flow != Flow::kOnward) return flow;
    }
    return Flow::kOnward;
  }

  std::optional<Flow> decide(const Node& statement, Statements& done) {
    if (const Jump* jump = statement.as<Jump>()) {
      if (jump->jump_kind() == JumpKind::kBreak) return Flow::kOut;
      if (jump->jump_kind() == JumpKind::kContinue) return Flow::kToStep;
    }
    const If* branch = statement.as<If>();
    const TrialConstant condition = branch != nullptr ? value_of(branch->condition()) : nullptr;
    if (condition == nullptr) return std::nullopt;
    has_decided_ = true;
    return run(condition->bits()[0] != 0 ? branch->then_block() : branch->else_block(), done);
  }

  Flow record(const Statement& statement, Statements& done) {
    if (planted(Fault::kUnrollingDropsNestedExit) && leaves_by(statement, JumpKind::kBreak) &&
        levels_from<If>(statement) > 1) {
      return Flow::kOnward;
    }
    done.push_back(&statement);
    trace_.nodes += node_count(statement);
    if (trace_.nodes > limits_.nodes) return Flow::kTooLarge;

    if (may_have_continued_ || !statement.is<Assign>() || !follow(statement.to<Assign>())) {
      for_each_written(shader_, statement, [&](const Variable& variable) { values_[&variable] = nullptr; });
    }
    trace_.has_breaks |= leaves_by(statement, JumpKind::kBreak);
    if (leaves_by(statement, JumpKind::kContinue)) trace_.has_continues = may_have_continued_ = true;
    if (falls_through(statement)) return Flow::kOnward;
    return may_have_continued_ ? Flow::kToStep : Flow::kOut;
  }

  // Says whether the variable's new value is known.
  bool follow(const Assign& assign) {
    const std::optional<ScalarRange> range = scalar_range(assign.target());
    if (!range || has_effects(assign.value())) return false;
    const Variable& variable = *range->variable;
    if (!is_unshared(variable) || variable.type->scalar_count > kMaxCounterScalars) return false;
    const bool is_whole = assign.target().is<Reference>();
    if (!is_whole && known(variable) == nullptr) return false;

    TrialConstant value = value_of(assign.value());
    if (value == nullptr) return false;
    if (!is_whole) {
      const TrialConstant part = std::exchange(value, TrialConstant(&clone(shader_, *known(variable))));
      for (uint64_t n = 0; n < range->count; ++n) value->bits()[(*range)[n]] = part->bits()[n];
    }
    values_[&variable] = std::move(value);
    return true;
  }

  const Constant* known(const Variable& variable) const {
    if (const auto found = values_.find(&variable); found != values_.end()) return found->second.get();
    const auto found = entry_.find(&variable);
    return found != entry_.end() ? found->second : nullptr;
  }

  TrialConstant value_of(const Expression& expression) const {
    return TrialConstant(evaluate(shader_, expression, [this](const Variable& variable) { return known(variable); }));
  }

  Shader& shader_;
  const EntryValues& entry_;
  TrialLimits limits_;
  LoopTrace trace_;
  std::unordered_map<const Variable*, TrialConstant> values_;  // Of what the loop has written; null if unknown.
  bool has_decided_ = false;                                   // In this trip. If not, nor will the next be likely to.
  bool may_have_continued_ = false;                            // So the rest of the body may or may not be run.
};

}  // namespace

std::optional<LoopTrace> trace_loop(Shader& shader, const Loop& loop, const EntryValues& entry, TrialLimits limits) {
  return LoopTrial(shader, entry, limits).run(loop);
}

}  // namespace shakedown::tree
