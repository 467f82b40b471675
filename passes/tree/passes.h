// The passes over the tree IR. Each says whether it changed the shader. passes/pass.cpp lists them.

#pragma once

#include "core/ssa/shader.h"
#include "core/support/rejection.h"
#include "core/tree/shader.h"

namespace shakedown::tree {

bool lower_buffer_access(Shader& shader);
bool lower_distance(Shader& shader);
bool lower_tess_level(Shader& shader);
bool lower_vec_index_to_swizzle(Shader& shader);
bool lower_vector_derefs(Shader& shader);
bool lower_vector_insert(Shader& shader);
bool lower_matrix_ops(Shader& shader);
bool lower_jumps(Shader& shader);
bool inline_calls(Shader& shader);
bool fold_constants(Shader& shader);
bool propagate_constants(Shader& shader);
bool promote_constant_variables(Shader& shader);
bool simplify_algebra(Shader& shader);
bool simplify_ifs(Shader& shader);
bool remove_dead_code(Shader& shader);
bool unroll_loops(Shader& shader);

// Takes any well-formed shader, whichever passes have run. It declines only what the SSA IR cannot say.
Expected<ssa::ShaderPtr> tree_to_ssa(const Shader& shader);

}  // namespace shakedown::tree
