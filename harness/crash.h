// The crash oracle: turns the remains of a process that died into a finding.

#pragma once

#include <cstdint>
#include <string_view>

#include "oracles/finding.h"

namespace shakedown {

// Starts the line that we add to AddressSanitizer's report.
inline constexpr std::string_view kFreedBlock = "use of a freed block: ";

// Why we ended the process, if we did.
enum class Stopped : uint8_t { kNo, kForTime, kForMemory };

// The rule is one of assertion, sanitizer, leak, timeout, out-of-memory and signal. `step` is what was running, and
// `wait_status` is from waitpid().
Finding crash_finding(std::string_view step, int wait_status, std::string_view standard_error,
                      Stopped stopped = Stopped::kNo);

// Whether a build without the sanitizers may miss it.
bool needs_sanitizers(const Finding& finding);

bool has_sanitizers();  // A user's program may have them when the library has none.

}  // namespace shakedown
