// What a fuzzer's input says about its case. The input is a real shader, so all of it is in places that other tools
// pass over: comments in GLSL, and an OpSourceExtension in SPIR-V.
//
//   // stage: frag
//   // passes: inline_calls,tree_to_ssa,opt_dce

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/types/stage.h"
#include "harness/campaign/targets.h"
#include "harness/check.h"
#include "harness/replay/case.h"

namespace shakedown::campaign {

// The fuzzers' own steps, beside those of a check.
inline constexpr std::string_view kMutateStep = "mutate";
inline constexpr std::string_view kValidateStep = "validate";

// The validator costs more than all the rest of a case.
inline constexpr unsigned kValidatedPercent = 3;

bool is_spirv(std::string_view input);

// libFuzzer knows nothing of extensions.
std::string stage_comment(Stage stage);
std::optional<Stage> stage_in_comment(std::string_view glsl);

// "spv", "shader_test", or the stage of GLSL, which is compute if it names none.
std::string_view extension_for(std::string_view input);

// Nothing stands for the standard pipeline. A name that is no pass, or that cannot come where it is, is passed over.
std::optional<PassList> order_in(std::string_view input);

// In place of any order that the input had. A module that is cut short gets none.
std::string with_order(std::string_view input, const std::optional<PassList>& order);

// The order is the input's, and all else that varies from case to case is drawn from its hash.
CheckOptions case_options(std::string_view input);

// Our own road, on which an #include finds nothing: a file on disk would make the result depend on the working folder.
LoadOptions self_contained();

// Asks the validator last, and only after a finding or if `options` asks for it.
CheckResult check_fuzzed_module(std::string_view input, const CheckOptions& options);

// The case that takes the input as the target did.
replay::Case failing_case(const TargetInfo& target, std::string_view input, CheckOptions options,
                          std::vector<std::string> faults);

// The same under `--against`. The outside target costs far more than the interpreter, so there are more runs.
replay::Case outside_case(const TargetInfo& target, std::string_view input, const replay::OutsideTarget& against);

}  // namespace shakedown::campaign
