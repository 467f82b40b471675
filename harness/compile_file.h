// The compiler with no oracle around it, for `compile` and `run`.

#pragma once

#include <vector>

#include "core/ssa/shader.h"
#include "core/tree/shader.h"
#include "harness/load/load.h"
#include "harness/pipeline.h"

namespace shakedown {

// GLSL on our own road, after the tree passes among `passes`.
Expected<tree::ShaderPtr> compile_to_tree(const Input& input, const LoadOptions& options,
                                          const std::optional<PassList>& passes);

// One shader for each entry point. GLSL takes our own road, or glslang's if ours does not support it.
Expected<std::vector<ssa::ShaderPtr>> compile_to_ssa(const Input& input, const LoadOptions& options,
                                                     const std::optional<PassList>& passes);

}  // namespace shakedown
