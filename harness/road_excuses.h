// Two roads may rightly differ where GLSL leaves a choice to the implementation. This tells that from a mistake.

#pragma once

#include <cstdint>
#include <span>

#include "core/glsl/language.h"
#include "core/tree/shader.h"
#include "harness/check.h"
#include "harness/load/load.h"

namespace shakedown {

// What both roads started from.
struct RoadsOrigin {
  const Input& input;
  const LoadOptions& load_options;
  glsl::Flavour flavour;  // On our road.
};

// As compare_roads(), but a disagreement that the language allows goes to `result.roads_excused`, and is no finding.
void compare_roads_with_excuses(const RoadsOrigin& origin, const tree::Shader& ours, std::span<const uint32_t> theirs,
                                const CheckOptions& options, CheckResult& result);

}  // namespace shakedown
