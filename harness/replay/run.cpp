// Runs a case, in this process or in a child.

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <utility>

#include "core/support/faults.h"
#include "harness/against/check.h"
#include "harness/against/consent.h"
#include "harness/against/target.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/check_file.h"
#include "harness/isolation.h"
#include "harness/named_faults.h"
#include "harness/replay/case.h"

namespace shakedown::replay {
namespace {

constexpr size_t kFuzzerMemoryLimit = size_t{2} << 30;  // libFuzzer's default.

}  // namespace

std::optional<std::string> obstacle_to(const Case& replayed) {
  for (const std::string& name : replayed.faults) {
    if (find_fault(name) == nullptr) return fmt::format("this build has no fault '{}' to plant", name);
  }
  if (replayed.against) {
    if (std::optional<std::string> refusal = against::lack_of_consent(replayed)) return refusal;
    const auto target = against::parse_target(replayed.against->name);
    const auto program = target ? against::program_of(*target) : std::unexpected(target.error());
    if (!program) return program.error();
  }
  if (replayed.finding && replayed.finding->pass == campaign::kMutateStep) {
    return "it is a fuzzer's mutator that failed on this shader, and only fuzzing runs that";
  }
  return std::nullopt;
}

CheckResult run_here(const Case& replayed) {
  if (std::optional<std::string> obstacle = obstacle_to(replayed)) {
    return {.verdict = Verdict::kUnsupported, .reason = std::move(*obstacle)};
  }
  const std::list<PlantedFault> faults = plant_faults(replayed.faults);
  if (replayed.against) return against::examine(replayed).result;
  const auto check = [&](const CheckOptions& options) {
    const bool is_fuzzed_module = !replayed.target.empty() && replayed.extension == "spv" && !replayed.load.validate;
    return is_fuzzed_module ? campaign::check_fuzzed_module(replayed.shader, options)
                            : check_file(replayed.file_name(), replayed.shader, replayed.load, options);
  };
  // The fuzzer may have come to its crash past a wrong value, which it had not yet looked for.
  const bool is_fuzzers_crash = !replayed.target.empty() && replayed.finding && replayed.finding->oracle == "crash";
  return is_fuzzers_crash ? check_comparing_last(replayed.options, check) : check(replayed.options);
}

IsolationOptions isolation_for(const Case& replayed) {
  IsolationOptions options = {.step_timeout = replayed.timeout};
  if (!replayed.target.empty()) options.memory_limit = kFuzzerMemoryLimit;
  return options;
}

CheckResult run_case(const Case& replayed) {
  Case watched = replayed;
  watched.options.on_step = announce_step;
  CheckResult result;
  run_isolated(
      1, isolation_for(replayed), [&](size_t) { return run_here(watched); },
      [&](size_t, const CheckResult& answer) { result = answer; });
  return result;
}

const Finding* find_same_bug(const Case& replayed, const CheckResult& result) {
  const auto found = std::ranges::find_if(result.findings, [&](const Finding& finding) {
    return !replayed.finding || finding.signature() == replayed.finding->signature();
  });
  return found != result.findings.end() ? &*found : nullptr;
}

}  // namespace shakedown::replay
