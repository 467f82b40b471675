#include "oracles/agreement.h"

#include <fmt/core.h>

#include <algorithm>

#include "oracles/interpreter/comparison.h"
#include "oracles/interpreter/names.h"
#include "oracles/interpreter/pointer.h"
#include "oracles/interpreter/search.h"
#include "oracles/interpreter/show.h"

namespace shakedown {
namespace {

bool disagree(ValueType type, const interpreter::Scalar& first, const interpreter::Scalar& second) {
  return interpreter::conflict(type, first, second) && interpreter::conflict(type, second, first);
}

Finding disagreement(const Translation& first, const Translation& second, const interpreter::Trial& trial,
                     std::span<const interpreter::Difference> differences) {
  const auto& [place, type, first_value, second_value] = differences.front();
  const ShaderView writer = trial.run.memory.find(place) != nullptr ? first.shader : second.shader;
  const size_t width = std::max(first.road.size(), second.road.size());
  std::string detail = fmt::format("{}\non {:<{}}  {}\non {:<{}}  {}\n",
                                   interpreter::name_of(writer, place, interpreter::byte_size(type)), first.road, width,
                                   interpreter::value_text(place, type, first_value), second.road, width,
                                   interpreter::value_text(place, type, second_value));
  if (differences.size() > 1) detail += fmt::format("In all, {} values differ.\n", differences.size());
  detail += "One of the two front ends is wrong.\n" +
            interpreter::show_inputs(first.shader, trial.inputs, trial.run.steps * 2);
  return {"conformance", "roads-disagree", std::string(name_of(first.shader.stage())), std::move(detail)};
}

}  // namespace

RoadComparison check_agreement(const Translation& first, const Translation& second, const BehaviourOptions& options) {
  RoadComparison agreement;
  interpreter::Interpreter machine;
  const interpreter::Trials trials = find_defined_runs(machine, first.shader, options);
  interpreter::Run first_run;
  interpreter::Run second_run;
  for (const interpreter::Trial& trial : trials.defined) {
    machine.run(second.shader, trial.inputs, {options.step_budget}, second_run);
    if (!second_run.is_defined()) continue;
    auto [differences, compared, compared_exactly, lost] = compare(trial.inputs, trial.run.memory, second_run.memory);
    agreement.compared += compared;
    agreement.compared_exactly += compared_exactly;
    std::erase_if(differences, [](const auto& at) { return !disagree(at.type, at.before, at.after); });
    if (differences.empty()) continue;

    // Either front end may have rearranged floats that are not precise.
    machine.run(first.shader, trial.inputs, {options.step_budget, interpreter::Bounds::kRearranged}, first_run);
    machine.run(second.shader, trial.inputs, {options.step_budget, interpreter::Bounds::kRearranged}, second_run);
    if (!first_run.is_defined() || !second_run.is_defined()) continue;
    std::erase_if(differences, [&](const auto& at) {
      return !disagree(at.type, first_run.memory.load(trial.inputs, at.place, at.type),
                       second_run.memory.load(trial.inputs, at.place, at.type));
    });
    if (differences.empty()) continue;
    agreement.finding = disagreement(first, second, trial, differences);
    break;
  }
  return agreement;
}

}  // namespace shakedown
