// From a command line to an exit status.

#pragma once

#include "shakedown/main.h"

namespace shakedown::cli {

using Main = int (*)(int argc, char** argv);

// Adds the extensions, and runs the command that the arguments name, or else `fuzz_target` if they name one of those.
int dispatch(int argc, char** argv, Extensions extensions, Main fuzz_target);

}  // namespace shakedown::cli
