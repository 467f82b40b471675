// The oracles that a finding can name.

#pragma once

#include <span>
#include <string_view>

#include "shakedown/finding.h"

namespace shakedown {

struct OracleInfo {
  std::string_view name;
  std::string_view description;
};

std::span<const OracleInfo> all_oracles();

}  // namespace shakedown
