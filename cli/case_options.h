// The options that `repro` and `reduce` take in place of what a case records.

#pragma once

#include "cli/arguments.h"
#include "harness/replay/case.h"

namespace shakedown::cli {

// All but --against, which the two commands read in their own ways.
inline void override_recorded(const Arguments& arguments, replay::Case& loaded) {
  if (arguments.names_faults) loaded.faults = arguments.faults;
  if (arguments.passes) loaded.options.passes = arguments.passes;
  if (arguments.seed) loaded.options.behaviour.seed = *arguments.seed;
  if (arguments.input) loaded.options.behaviour.buffer = arguments.input;
}

}  // namespace shakedown::cli
