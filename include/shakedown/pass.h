// What a pass is: one function that says whether it changed the shader, and a few facts about it.

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "shakedown/ssa.h"
#include "shakedown/tree.h"

namespace shakedown {

// Facts about a shader in the SSA IR that one pass establishes and another needs.
enum Property : uint32_t {
  kNoInitializers = 1 << 0,  // On locals, and on private and output variables that are not constant tables.
  kNoReturns = 1 << 1,
  kNoCalls = 1 << 2,
  kNoCopies = 1 << 3,
  kNoPhis = 1 << 4,
  kNoVectorPhis = 1 << 5,
  kNoScalarRegisters = 1 << 6,  // Every register is an array.
};

using Properties = uint32_t;

struct Pass {
  std::string name;

  // Each says whether it changed the shader. `sweep` has both, and `tree_to_ssa`, which makes a new shader, neither.
  std::function<bool(tree::Shader&)> on_tree = nullptr;
  std::function<bool(ssa::Shader&)> on_ssa = nullptr;

  std::string description = {};

  // Every pass is safe on every well-formed shader. One that lacks what it needs leaves undone what it cannot do, and
  // then establishes nothing.
  Properties needs = 0;
  Properties establishes = 0;
  bool sweeps = false;  // It ends with alloc::sweep(), so garbage after it is a finding.

  // It must have the function for that IR.
  bool run(tree::Shader& shader) const { return on_tree(shader); }
  bool run(ssa::Shader& shader) const { return on_ssa(shader); }
};

// A pass that rewrites operations of several kinds, each by itself, asks this before each. It is told no only while the
// harness looks for the rewrite that went wrong, which then signs the finding. `operation` is kept, so it is a
// literal, or a name from the IR's tables.
bool may_rewrite(std::string_view operation);

}  // namespace shakedown
