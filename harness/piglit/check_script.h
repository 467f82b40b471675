// Checks a .shader_test: each stage on our own road, and the script's probes before the passes and after them.

#pragma once

#include <string_view>

#include "harness/check.h"
#include "harness/load/load.h"

namespace shakedown::piglit {

// The text has been through plain_text().
void check_script(std::string_view path, std::string_view text, const LoadOptions& load, const CheckOptions& options,
                  CheckResult& result);

}  // namespace shakedown::piglit
