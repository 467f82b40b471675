// What the checks of the kinds of target share.

#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/ssa/shader.h"
#include "harness/against/check.h"

namespace shakedown::against {

inline constexpr std::string_view kCompareStep = "compare";

// One shader on its way through one target.
struct Job {
  const Target& target;
  const std::string& program;
  const Input& input;
  const replay::Case& settings;
  bool seeks_guilty_pass = true;

  // These keep the step's clock from running, as the target has its own.
  Limits limits() const;

  // Runs a compiler from `contents`, as the file input.EXTENSION, to a module, which is left in `made`. If there is
  // none, the outcome has a finding or is `unsupported`. The words after the program have placeholders.
  Outcome compile(const CommandLine& arguments, std::string_view extension, std::string_view contents) const;

  // Runs a compiler from one module to another, and compares the two in the interpreter.
  Outcome transform(const CommandLine& arguments, const Words& module) const;

  // Validates what was made of the given module, if anything was, and compares the two.
  void compare(Outcome& outcome) const;
};

// As examine(), but it spends no runs of spirv-opt on finding the guilty pass.
Outcome examine_roughly(const replay::Case& tried);

Outcome check_spirv_opt(const Job& job, const Words& module);
Outcome check_in_process(const Job& job, const Words& module);
Outcome check_front_end(const Job& job);
Outcome check_driver(const Job& job, const Words& module);

// Nothing if the program succeeded, or refused its input in good order.
std::optional<Finding> crash_of(const Ending& ending, const Limits& limits);

// The files that the shader includes, by where a compiler would look for them from the shader's folder. Those that
// would be outside it are left out.
std::map<std::string, std::string> copies_of_includes(const LoadOptions& load);

// `complaint` is the validator's.
Finding invalid_output(std::string_view complaint);

// Vulkan leaves the remainder of a negative number undefined, unless a device has maintenance8. The IR does not.
void undefine_negative_remainders(ssa::Shader& shader);

}  // namespace shakedown::against
