// The rules of the behaviour oracle:
//
//   wrong-value    a place holds another value, or a write that changes something has come or gone
//   less-defined   a defined run has undefined behaviour, or a defined value is undefined
//   no-end         a run that ended goes on far longer
//
// It sees one invocation on a few inputs, so it cannot see a path that those do not take, or a race.

#include "oracles/behaviour.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/ssa/clone.h"
#include "core/tree/clone.h"
#include "oracles/interpreter/comparison.h"
#include "oracles/interpreter/names.h"
#include "oracles/interpreter/pointer.h"
#include "oracles/interpreter/search.h"
#include "oracles/interpreter/show.h"

namespace shakedown {
namespace {

using namespace interpreter;

// Lowering an indirect access, or going out of SSA, can make many steps of one.
uint64_t steps_allowed_after(const Run& run) { return 200'000 + 64 * run.steps; }

std::string_view subject_of(Space space) {
  switch (space) {
    case Space::kImage: return "image";
    case Space::kOutput: return "output";
    case Space::kEmission: return "emission";
    case Space::kDiscard: return "discard";
    default: return "buffer";
  }
}

Finding finding(std::string_view rule, std::string_view subject, std::string what) {
  return {"behaviour", std::string(rule), std::string(subject), std::move(what)};
}

Finding stopped_run(const Trial& before, const Run& after) {
  if (after.status == Status::kOutOfSteps) {
    return finding("no-end", after.operation,
                   fmt::format("The shader ended after {} steps, and now has not after {}.", before.run.steps,
                               steps_allowed_after(before.run)));
  }
  return finding("less-defined", after.operation,
                 fmt::format("A run that was defined now has undefined behaviour:\n{}", after.why));
}

Finding changed_value(ShaderView shader, const Trial& before, const Run& after,
                      std::span<const Difference> differences) {
  const auto& [place, type, old_value, new_value] = differences.front();
  const auto is_written = [&](const Run& run) { return is_event(place.space) || run.memory.find(place) != nullptr; };
  const auto text = [&](const Run& run, const Scalar& value) {
    return value_text(place, type, value) + (is_written(run) ? "" : ", as it is never written");
  };
  std::string what = fmt::format("{}\nwas     {}\nis now  {}", name_of(shader, place, byte_size(type)),
                                 text(before.run, old_value), text(after, new_value));
  if (differences.size() > 1) what += fmt::format("\nIn all, {} values differ.", differences.size());
  const bool is_less_defined = new_value.is_undefined() && is_written(after);
  return finding(is_less_defined ? "less-defined" : "wrong-value", subject_of(place.space), what);
}

}  // namespace

struct BehaviourOracle::State {
  State(ShaderView shader, BehaviourOptions given)
      : options(std::move(given)), trials(find_defined_runs(interpreter, shader, options)) {
    if (trials.defined.empty()) return;
    if (shader.tree() != nullptr) original_tree = tree::clone(*shader.tree());
    if (shader.ssa() != nullptr) original_ssa = ssa::clone(*shader.ssa());
  }

  ShaderView original() const { return original_tree ? ShaderView(*original_tree) : ShaderView(*original_ssa); }

  std::optional<Finding> check(ShaderView shader, const Trial& before, Run& after) {
    interpreter.run(shader, before.inputs, {steps_allowed_after(before.run)}, after);
    if (after.status == Status::kUndecided) return std::nullopt;
    std::vector<Difference> differences;
    if (after.is_defined()) {
      Comparison comparison = compare(before.inputs, before.run.memory, after.memory);
      compared += comparison.compared;
      compared_exactly += comparison.compared_exactly;
      lost += comparison.lost;
      if (comparison.differences.empty()) return std::nullopt;
      differences = std::move(comparison.differences);
    }
    if (!survives_second_look(shader, before, differences)) return std::nullopt;
    if (!after.is_defined()) return stopped_run(before, after);
    // A form that does not write a place may have no variable for it.
    const bool is_written_now = after.memory.find(differences.front().place) != nullptr;
    return changed_value(is_written_now ? shader : original(), before, after, differences);
  }

  // Floats that are not precise may have been rearranged, and anything may follow from a float. So both shaders run
  // again with bounds that allow for that. This leaves in `differences` those that it does not explain.
  bool survives_second_look(ShaderView shader, const Trial& before, std::vector<Difference>& differences) {
    const Inputs& inputs = before.inputs;
    Run first;
    Run last;
    interpreter.run(original(), inputs, {options.step_budget, Bounds::kRearranged}, first);
    if (!first.is_defined()) return false;
    interpreter.run(shader, inputs, {steps_allowed_after(before.run), Bounds::kRearranged}, last);
    if (!last.is_defined()) return last.status != Status::kUndecided;
    std::erase_if(differences, [&](const Difference& difference) {
      const Scalar allowed = first.memory.load(inputs, difference.place, difference.type);
      // Where the original left a value undefined, it is an earlier pass that chose one.
      return !conflict(difference.type, allowed.is_undefined() ? difference.before : allowed,
                       last.memory.load(inputs, difference.place, difference.type));
    });
    return !differences.empty();
  }

  BehaviourOptions options;
  Interpreter interpreter;
  Trials trials;  // Each holds the run of the latest form that had a defined one.
  std::vector<Run> latest = std::vector<Run>(trials.defined.size());
  tree::ShaderPtr original_tree;
  ssa::ShaderPtr original_ssa;
  uint64_t compared = 0;
  uint64_t compared_exactly = 0;
  uint64_t lost = 0;
};

BehaviourOracle::BehaviourOracle(ShaderView original, const BehaviourOptions& options)
    : state_(std::make_unique<State>(original, options)) {}

BehaviourOracle::~BehaviourOracle() = default;

std::optional<Finding> BehaviourOracle::check(ShaderView shader) {
  std::vector<Trial>& trials = state_->trials.defined;
  for (size_t index = 0; index < trials.size(); ++index) {
    std::optional<Finding> found = state_->check(shader, trials[index], state_->latest[index]);
    if (!found) continue;
    found->detail += "\n" + show_inputs(original(), trials[index].inputs, state_->options.step_budget);
    return found;
  }
  for (size_t index = 0; index < trials.size(); ++index) {
    Run& run = state_->latest[index];
    if (!run.is_defined()) continue;
    recall(trials[index].inputs, trials[index].run.memory, run.memory);
    std::swap(trials[index].run, run);
  }
  return std::nullopt;
}

bool BehaviourOracle::confirms(ShaderView shader) {
  const uint64_t lost = state_->lost;
  Run run;
  return std::ranges::all_of(state_->trials.defined, [&](const Trial& trial) {
    return !state_->check(shader, trial, run) && run.is_defined() && state_->lost == lost;
  });
}

bool BehaviourOracle::would_object_to(ShaderView shader) {
  const std::pair counts(state_->compared, state_->compared_exactly);
  Run run;
  const bool objects = std::ranges::any_of(
      state_->trials.defined, [&](const Trial& trial) { return state_->check(shader, trial, run).has_value(); });
  std::tie(state_->compared, state_->compared_exactly) = counts;
  return objects;
}

ShaderView BehaviourOracle::original() const { return state_->original(); }

std::string BehaviourOracle::inconclusive_reason() const {
  const Trials& trials = state_->trials;
  return trials.defined.empty() ? fmt::format("no input gave a defined run; on the first, {}", trials.why_none) : "";
}

std::string BehaviourOracle::inconclusive_cause() const { return state_->trials.cause; }

uint64_t BehaviourOracle::compared() const { return state_->compared; }
uint64_t BehaviourOracle::compared_exactly() const { return state_->compared_exactly; }

}  // namespace shakedown
