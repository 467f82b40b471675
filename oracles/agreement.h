// The conformance oracle's rule `roads-disagree`: two translations of one text write the same values.
//
// Neither is the original, so each may define what the other leaves undefined. Only a run that is defined on both
// roads is compared, and in it only the values that both define.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "oracles/behaviour_options.h"
#include "oracles/finding.h"
#include "oracles/shader_view.h"

namespace shakedown {

struct Translation {
  std::string_view road;  // For the report.
  ShaderView shader;
};

struct RoadComparison {
  std::optional<Finding> finding;
  uint64_t compared = 0;
  uint64_t compared_exactly = 0;
};

RoadComparison check_agreement(const Translation& first, const Translation& second, const BehaviourOptions& options);

}  // namespace shakedown
