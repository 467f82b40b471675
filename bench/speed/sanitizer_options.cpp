// In the sanitize build a case is timed with the options that a campaign's workers have.

#include "harness/campaign/board.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() { return shakedown::campaign::kLeanSanitizerOptions; }
