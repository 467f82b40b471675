// A CheckResult as one line of JSON.

#pragma once

#include <string>
#include <string_view>

#include "harness/check.h"

namespace shakedown {

// What `check --json` prints. docs/commands.md lists the keys.
std::string to_json_line(std::string_view file, const CheckResult& result);

// To carry a result between processes of one build.
std::string encode(const CheckResult& result);
CheckResult decode(std::string_view line);

}  // namespace shakedown
