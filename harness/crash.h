// The crash oracle: turns the remains of a process that died into a finding.

#pragma once

#include <string_view>

#include "oracles/finding.h"

namespace shakedown {

// The rule is one of assertion, sanitizer, leak, timeout, out-of-memory and signal. `step` is what was running, and
// `wait_status` is from waitpid().
Finding crash_finding(std::string_view step, int wait_status, std::string_view standard_error, bool timed_out);

// Whether only a build with the sanitizers can see it.
bool needs_sanitizers(const Finding& finding);

}  // namespace shakedown
