// The list of passes.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/ssa/shader.h"
#include "core/tree/shader.h"

namespace shakedown {

// Facts about a shader that one pass establishes and another needs. passes/properties.h can test each.
enum Property : uint8_t {
  kNoInitializers = 1 << 0,  // On locals, and on private and output variables that are not constant tables.
  kNoReturns = 1 << 1,
  kNoCalls = 1 << 2,
  kNoCopies = 1 << 3,
  kNoPhis = 1 << 4,
  kNoVectorPhis = 1 << 5,
  kNoScalarRegisters = 1 << 6,  // Every register is an array.
};

using Properties = uint8_t;

struct Pass {
  std::string_view name;

  // Each says whether it changed the shader. `sweep` has both, and `tree_to_ssa`, which makes a new shader, neither.
  bool (*on_tree)(tree::Shader&) = nullptr;
  bool (*on_ssa)(ssa::Shader&) = nullptr;

  std::string_view description;

  // Every pass is safe on every well-formed shader. One that lacks what it needs leaves undone what it cannot do, and
  // then establishes nothing.
  Properties needs = 0;
  Properties establishes = 0;
  bool sweeps = false;  // It leaves no garbage.

  bool run(tree::Shader& shader) const { return on_tree(shader); }
  bool run(ssa::Shader& shader) const { return on_ssa(shader); }
};

inline constexpr std::string_view kTreeToSsa = "tree_to_ssa";

std::span<const Pass> all_passes();
const Pass* find_pass(std::string_view name);

}  // namespace shakedown
