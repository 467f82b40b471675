// What the inputs must fit. It is taken from the first form of a shader, and kept for all later ones.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "oracles/interpreter/given_inputs.h"
#include "oracles/shader_view.h"

namespace shakedown::interpreter {

struct Setting {
  // The end of a storage block: where its run-time array starts, and that array's stride, or 0 if it has none.
  struct Tail {
    uint64_t resource;
    uint64_t offset;
    uint64_t stride;
  };

  static Setting of(ShaderView shader);

  std::array<uint32_t, 3> workgroup_size = {1, 1, 1};
  uint32_t invocations = 1;  // For each patch or primitive.
  bool tessellates_triangles = false;
  bool has_addresses = false;
  bool asks_lengths = false;     // Of run-time arrays.
  bool may_move_shared = false;  // A later form may lay shared memory out in another way.
  std::vector<Tail> tails = {};
  std::optional<std::span<const uint32_t>> buffer = {};  // Given words for set 0, binding 0.
  const GivenInputs* given = nullptr;
};

}  // namespace shakedown::interpreter
