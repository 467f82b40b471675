// Which inputs a shader is run on, and for how long.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace shakedown {

struct BehaviourOptions {
  uint64_t seed = 0;
  std::optional<std::vector<uint32_t>> buffer = {};  // The words at set 0, binding 0, in place of drawn ones.
  unsigned wanted_runs = 8;                          // Defined runs to compare on, at most.
  unsigned attempts = 32;                            // Sets of inputs to try in search of those.
  uint64_t step_budget = 4'000'000;
};

}  // namespace shakedown
