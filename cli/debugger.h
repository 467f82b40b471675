// `repro --break`

#pragma once

#include <string_view>

#include "cli/arguments.h"
#include "harness/replay/case.h"

namespace shakedown::cli {

// Under a debugger, stops before the run of `step` that fails. Otherwise it starts the same command again under one.
ExitStatus break_before(const replay::Case& replayed, std::string_view step);

}  // namespace shakedown::cli
