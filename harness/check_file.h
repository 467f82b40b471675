// Checks one input of any kind.

#pragma once

#include <string_view>

#include "harness/check.h"
#include "harness/load/load.h"

namespace shakedown {

// `path` is as in identify().
CheckResult check_file(std::string_view path, std::string_view contents, const LoadOptions& load_options = {},
                       const CheckOptions& options = {});

}  // namespace shakedown
