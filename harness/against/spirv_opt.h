// spirv-opt's flags.

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/against/program.h"

namespace shakedown::against {

struct OptimizerFlags {
  // No flag stands for -O.
  explicit OptimizerFlags(const CommandLine& flags);

  // Puts the passes that `program` runs for a recipe such as -O in its place.
  void spell_out_recipes(const std::string& program);

  CommandLine words() const;

  CommandLine options;              // Those that are no pass, such as --target-env.
  std::vector<CommandLine> passes;  // Each with any value that follows it.
};

// The error has what the program says of a flag that it does not take.
Done try_flags(const std::string& program, const CommandLine& flags);

}  // namespace shakedown::against
