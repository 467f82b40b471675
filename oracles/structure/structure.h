// The structure oracle's check of one shader: is it well formed? In the SSA IR:
//
//   control-flow    Regions alternate blocks and constructs, links agree, and jumps have somewhere to go.
//   dominance       A value is defined in its function, earlier in the text, on every path to each use.
//   use-list        A value's list holds its uses, and nothing else.
//   phi             Phis lead their block, and have one source for each predecessor.
//   type            Operands, results and derefs have the types that their operation takes.
//   scope           Variables, registers and callees are the function's or the shader's own; no call is recursive.
//   stale-analysis  A cached analysis equals a fresh one.
//   clone           A clone is the same program as its original.
//
// In the tree IR:
//
//   links           A node names its parent and its neighbours, and has the children that its kind takes.
//   control-flow    A jump has somewhere to go.
//   type            Operands, results and variables have the types that their use takes.
//   place           What is used as a place is one, of the right storage, and can be written if it is.
//   effect          An expression with effects is the whole value of its statement, and is in no built-in function.
//   scope           Variables and callees are the function's or the shader's own; no call is recursive.
//   interface       A global has the type and the decorations that its storage asks for.
//
// The rules about what a step did (unreported-change, broken-promise, no-fixed-point, round-trip) are in the harness.

#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/ssa/shader.h"
#include "core/tree/shader.h"
#include "oracles/finding.h"

namespace shakedown {

// The ownership oracle has passed the shader, so its pointers can be followed. The report shows the complaint in the
// printed IR.
std::optional<Finding> check_structure(const ssa::Shader& shader);
std::optional<Finding> check_structure(const tree::Shader& shader);
std::optional<Finding> check_structure(const tree::Function& built_in);

// The same for a clone, which must also be written as the same SPIR-V as its original was.
std::optional<Finding> check_clone(const ssa::Shader& clone, std::span<const uint32_t> original);

}  // namespace shakedown
