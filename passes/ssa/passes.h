// The SSA passes. Each has a file of its name, and a row in passes/pass.cpp.

#pragma once

#include "core/ssa/shader.h"

namespace shakedown::ssa {

bool lower_initializers(Shader& shader);
bool lower_returns(Shader& shader);
bool inline_functions(Shader& shader);
bool lower_var_copies(Shader& shader);
bool lower_vars_to_ssa(Shader& shader);
bool lower_locals_to_regs(Shader& shader);
bool regs_to_ssa(Shader& shader);
bool from_ssa(Shader& shader);
bool lower_phis_to_scalar(Shader& shader);
bool lower_alu_to_scalar(Shader& shader);
bool lower_indirect_derefs(Shader& shader);
bool opt_constant_folding(Shader& shader);
bool opt_algebraic(Shader& shader);
bool opt_copy_prop(Shader& shader);
bool opt_cse(Shader& shader);
bool opt_dce(Shader& shader);
bool opt_dead_cf(Shader& shader);
bool opt_remove_phis(Shader& shader);
bool opt_peephole_select(Shader& shader);
bool opt_loop_unroll(Shader& shader);
bool sweep(Shader& shader);

}  // namespace shakedown::ssa
