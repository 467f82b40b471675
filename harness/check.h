// Checks one shader from end to end: reading, the passes, and the way back to SPIR-V.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/rejection.h"
#include "harness/pipeline.h"
#include "oracles/behaviour.h"
#include "oracles/finding.h"

namespace shakedown {

// In the order in which one outweighs another, when a module has several entry points.
enum class Verdict : uint8_t { kPass, kInconclusive, kUnsupported, kInvalid, kFinding };

std::string_view name_of(Verdict verdict);
Verdict verdict_of(const Rejection& rejection);

struct CheckOptions {
  std::optional<PassList> passes = {};  // In place of the standard pipeline.
  BehaviourOptions behaviour = {};
  bool validate_output = true;    // The validator costs milliseconds, so a fuzzer asks for it on a sample.
  bool heed_expectations = true;  // Of a [config] comment or a script. A mutant need not get what its seed states.
  bool compare_each_pass = true;  // Or else behaviour is compared once, after them all. See check_comparing_last().

  // Hears the name of each step as it starts, so that a crash can be blamed on it.
  void (*on_step)(std::string_view name) = nullptr;

  void announce(std::string_view step) const {
    if (on_step != nullptr) on_step(step);
  }
};

struct PassCounts {
  std::string pass;
  uint64_t runs = 0;
  uint64_t changes = 0;
  uint64_t garbage_bytes = 0;  // Made unreachable, and left for a sweep.
};

struct CheckResult {
  Verdict verdict = Verdict::kPass;
  std::string reason = {};  // Why it is inconclusive, invalid or unsupported.
  std::string cause = {};   // Of `inconclusive`, in a few words that many cases share.
  std::vector<Finding> findings = {};
  std::vector<PassCounts> passes = {};  // In the order of their first runs.
  std::vector<std::string> roads = {};  // That GLSL took: "own", "glslang", or both.
  uint64_t compared = 0;
  uint64_t compared_exactly = 0;
  uint64_t compared_across_roads = 0;
  bool is_in_doubt = false;        // Without `compare_each_pass`: the last form did not confirm the first.
  std::string roads_excused = {};  // Why it is no finding that the roads disagreed. Empty if they did not.

  // Takes this verdict, and its reason, if it outweighs the present one.
  void worsen(Verdict new_verdict, std::string new_reason);

  // Makes it a `pass`, when something else has shown what the step that gave up could not.
  void settle() {
    verdict = Verdict::kPass;
    reason.clear();
  }

  void reject(const Rejection& rejection) { worsen(verdict_of(rejection), rejection.message); }
  void add(Finding finding, std::string_view step);
  PassCounts& counts_of(std::string_view pass);

  // Takes the findings and the counts of another check of the same input, but not its verdict unless that is `finding`.
  void absorb(CheckResult other);
};

// Checks every entry point. The first finding ends the work on an entry point, as its IR can no longer be trusted.
CheckResult check_module(std::span<const uint32_t> words, const CheckOptions& options = {});

// Runs `check` with behaviour compared only after the last pass. After a finding, or unless every known value agrees
// there, it runs it again with `options` as they are, so what is reported is what a replay will show.
CheckResult check_comparing_last(const CheckOptions& options, FunctionRef<CheckResult(const CheckOptions&)> check);

// Tries the constant folder by itself on every operation. `on_step` is as in CheckOptions.
CheckResult check_folder(void (*on_step)(std::string_view name));

}  // namespace shakedown
