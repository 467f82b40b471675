// Checks one shader against an outside target. docs/outside-compilers.md says what each kind is held to.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/against/target.h"
#include "harness/check.h"
#include "harness/replay/case.h"

namespace shakedown::against {

// A result, and what shows it to somebody who has no shakedown.
struct Outcome {
  CheckResult result = {};
  CommandLine command = {};  // Of a compiler, on input.EXT and output.spv.
  Words given = {};          // The module that the target had, if it had one.
  Words made = {};
  std::string amber = {};      // Of a driver.
  bool is_in_process = false;  // Then the command is a check by this program, and writes no output.spv.
};

// `tried.against` is set, and `path` is as in identify(). The target runs in a child, and all else in this process.
Outcome examine(const replay::Case& tried, std::string_view path);
inline Outcome examine(const replay::Case& tried) { return examine(tried, tried.file_name()); }

// Whether the shader keeps to what the target has. It costs no run of a compiler, so that a fuzzer can draw again.
bool suits(const Target& target, std::string_view path, std::string_view shader);

// Whether the finding is about the outside target, and not about a step of ours on the way there.
bool blames_target(const Finding& finding);

}  // namespace shakedown::against
