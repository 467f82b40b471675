#include "oracles/interpreter/show.h"

#include <fmt/core.h>

#include <unordered_set>
#include <vector>

#include "oracles/interpreter/comparison.h"
#include "oracles/interpreter/names.h"
#include "oracles/interpreter/pointer.h"
#include "oracles/interpreter/search.h"

namespace shakedown::interpreter {
namespace {

std::string words_of(Trial& trial, size_t count) {
  Memory& memory = trial.run.memory;
  for (Write& write : memory.writes()) {
    const Scalar& value = write.value;
    const bool is_either_zero = value.state == Scalar::State::kInterval && value.low == 0 && value.high == 0;
    if (is_either_zero) write.value = Scalar::exact(0);
  }
  std::string text;
  for (size_t index = 0; index < count; ++index) {
    const Place place = {Space::kBuffer, 0, bound_resource(0, 0), index * sizeof(uint32_t)};
    const Scalar word = memory.load(trial.inputs, place, ValueType::integer(32));
    if (index > 0) text += ' ';
    text += word.is_exact() ? fmt::format("{:08x}", word.bits) : "?";
  }
  return text;
}

std::string places_of(ShaderView shader, const Memory& memory) {
  std::string text;
  for (const Write& write : memory.writes()) {
    if (!write.is_live()) continue;
    text += fmt::format("{}{} = {}", text.empty() ? "" : "\n", name_of(shader, write.place, byte_size(write.type)),
                        value_text(write.place, write.type, write.value));
  }
  return text.empty() ? "(nothing is written)" : text;
}

}  // namespace

Shown show_run(ShaderView shader, const BehaviourOptions& options) {
  BehaviourOptions one_run = options;
  one_run.wanted_runs = 1;
  Interpreter interpreter;
  Trials trials = find_defined_runs(interpreter, shader, one_run);
  if (trials.defined.empty()) return {false, trials.why_none};
  Trial& trial = trials.defined.front();
  return {true, options.buffer ? words_of(trial, options.buffer->size()) : places_of(shader, trial.run.memory)};
}

std::string show_inputs(ShaderView shader, const Inputs& inputs, uint64_t step_budget) {
  constexpr size_t kMaxShown = 32;
  std::vector<Inputs::Read> reads;
  Run run;
  Interpreter().run(shader, inputs.noting(reads), {step_budget}, run);

  std::string text = "inputs: " + inputs.description();
  std::unordered_set<uint64_t> seen;
  for (const auto& [place, type] : reads) {
    if (place.space > Space::kInput || !seen.insert(place.hash()).second || seen.size() > kMaxShown) continue;
    text +=
        fmt::format("\n  {} = {}", name_of(shader, place, byte_size(type)), to_string(type, inputs.at(place, type)));
  }
  return seen.size() > kMaxShown ? fmt::format("{}\n  and {} more", text, seen.size() - kMaxShown) : text;
}

}  // namespace shakedown::interpreter
