// Which outside targets run on a record's word. A finding may come from anyone, so its record can name no program of
// its own, and no file for spirv-opt or glslang to read or write. For those, the user must give `--against`.

#pragma once

#include <optional>
#include <string>

#include "harness/replay/case.h"

namespace shakedown::against {

// What the case's target asks for that only the user may allow, as in "runs a command".
std::optional<std::string> need_of_consent(const replay::Case& replayed);

// Why the case may not run, with the option that allows it, if its target is from a record and needs consent.
std::optional<std::string> lack_of_consent(const replay::Case& replayed);

}  // namespace shakedown::against
