#include "passes/pass.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "core/alloc/parts.h"
#include "passes/ssa/passes.h"
#include "passes/tree/passes.h"

namespace shakedown {
namespace {

std::vector<Pass> passes_on_the_tree() {
  return {
      {.name = "lower_buffer_access",
       .on_tree = tree::lower_buffer_access,
       .description = "Turns uniform, storage and shared variables into loads and stores at byte offsets."},
      {.name = "lower_distance",
       .on_tree = tree::lower_distance,
       .description = "Packs the clip and cull distances into arrays of vec4."},
      {.name = "lower_tess_level",
       .on_tree = tree::lower_tess_level,
       .description = "Turns the arrays of tessellation levels into vectors."},
      {.name = "lower_vec_index_to_swizzle",
       .on_tree = tree::lower_vec_index_to_swizzle,
       .description = "Turns a constant index into a vector into a swizzle."},
      {.name = "lower_vector_derefs",
       .on_tree = tree::lower_vector_derefs,
       .description = "Turns an index into a vector into an extraction or an insertion."},
      {.name = "lower_vector_insert",
       .on_tree = tree::lower_vector_insert,
       .description = "Turns an insertion into a vector into a select."},
      {.name = "lower_matrix_ops",
       .on_tree = tree::lower_matrix_ops,
       .description = "Splits arithmetic on matrices into arithmetic on their columns."},
      {.name = "lower_jumps",
       .on_tree = tree::lower_jumps,
       .description = "Replaces early returns and continues by flags and ifs."},
      {.name = "inline_calls",
       .on_tree = tree::inline_calls,
       .description = "Replaces each call by a copy of its callee, built-in functions included."},
      {.name = "fold_constants",
       .on_tree = tree::fold_constants,
       .description = "Replaces constant expressions by their values."},
      {.name = "propagate_constants",
       .on_tree = tree::propagate_constants,
       .description = "Replaces reads of a variable by the constant that it is known to hold."},
      {.name = "promote_constant_variables",
       .on_tree = tree::promote_constant_variables,
       .description = "Makes a constant of a variable that is given one constant value only."},
      {.name = "simplify_algebra",
       .on_tree = tree::simplify_algebra,
       .description = "Applies a table of algebraic identities to expressions."},
      {.name = "simplify_ifs", .on_tree = tree::simplify_ifs, .description = "Removes ifs that are decided or empty."},
      {.name = "remove_dead_code",
       .on_tree = tree::remove_dead_code,
       .description = "Removes statements, variables and functions that nothing needs."},
      {.name = "unroll_loops",
       .on_tree = tree::unroll_loops,
       .description = "Unrolls loops whose trip count is small and known."},
      {.name = std::string(kTreeToSsa), .description = "Translates the tree IR into the SSA IR."},
  };
}

std::vector<Pass> passes_on_ssa() {
  return {
      {.name = "lower_initializers",
       .on_ssa = ssa::lower_initializers,
       .description = "Turns the initialisers of variables into stores.",
       .establishes = kNoInitializers},
      {.name = "lower_returns",
       .on_ssa = ssa::lower_returns,
       .description = "Replaces returns by flags, breaks and ifs.",
       .establishes = kNoReturns},
      {.name = "inline_functions",
       .on_ssa = ssa::inline_functions,
       .description = "Replaces each call by a copy of its callee.",
       .needs = kNoInitializers | kNoReturns,
       .establishes = kNoCalls},
      {.name = "lower_var_copies",
       .on_ssa = ssa::lower_var_copies,
       .description = "Splits copies of aggregates into loads and stores.",
       .establishes = kNoCopies},
      {.name = "lower_vars_to_ssa",
       .on_ssa = ssa::lower_vars_to_ssa,
       .description = "Turns the directly indexed parts of locals into SSA values."},
      {.name = "lower_locals_to_regs",
       .on_ssa = ssa::lower_locals_to_regs,
       .description = "Turns locals into registers, and indexed ones into register arrays."},
      {.name = "regs_to_ssa",
       .on_ssa = ssa::regs_to_ssa,
       .description = "Turns registers that have no indirect access into SSA values.",
       .establishes = kNoScalarRegisters},
      {.name = "from_ssa",
       .on_ssa = ssa::from_ssa,
       .description = "Replaces phis by registers, coalescing those that do not interfere.",
       .establishes = kNoPhis},
      {.name = "lower_phis_to_scalar",
       .on_ssa = ssa::lower_phis_to_scalar,
       .description = "Splits each vector phi into scalar phis.",
       .establishes = kNoVectorPhis},
      {.name = "lower_alu_to_scalar",
       .on_ssa = ssa::lower_alu_to_scalar,
       .description = "Splits vector arithmetic into one operation a component."},
      {.name = "lower_indirect_derefs",
       .on_ssa = ssa::lower_indirect_derefs,
       .description = "Replaces a dynamic index into a short array by a tree of ifs."},
      {.name = "opt_constant_folding",
       .on_ssa = ssa::opt_constant_folding,
       .description = "Evaluates operations whose operands are all constant."},
      {.name = "opt_algebraic",
       .on_ssa = ssa::opt_algebraic,
       .description = "Applies a table of algebraic identities."},
      {.name = "opt_copy_prop",
       .on_ssa = ssa::opt_copy_prop,
       .description = "Reads values at their source, past moves, swizzles and vectors."},
      {.name = "opt_cse",
       .on_ssa = ssa::opt_cse,
       .description = "Merges pure instructions that compute the same value."},
      {.name = "opt_dce",
       .on_ssa = ssa::opt_dce,
       .description = "Removes instructions and storage that nothing needs."},
      {.name = "opt_dead_cf",
       .on_ssa = ssa::opt_dead_cf,
       .description = "Removes control flow that is never taken, or does nothing."},
      {.name = "opt_remove_phis",
       .on_ssa = ssa::opt_remove_phis,
       .description = "Removes phis whose sources are all equal."},
      {.name = "opt_peephole_select",
       .on_ssa = ssa::opt_peephole_select,
       .description = "Flattens small ifs that have no side effects into selects."},
      {.name = "opt_loop_unroll",
       .on_ssa = ssa::opt_loop_unroll,
       .description = "Unrolls loops whose trip count is small and known."},
      {.name = "sweep",
       .on_tree = [](tree::Shader& shader) { return alloc::sweep(shader); },
       .on_ssa = ssa::sweep,
       .description = "Frees every block that the shader no longer holds, and renumbers.",
       .sweeps = true},
  };
}

struct AllPasses {
  AllPasses() {
    std::ranges::move(passes_on_ssa(), std::back_inserter(list));
    ours = list.size();
  }

  std::vector<Pass> list = passes_on_the_tree();
  size_t ours = 0;
};

AllPasses& the_passes() {
  static AllPasses passes;
  return passes;
}

}  // namespace

std::span<const Pass> all_passes() { return the_passes().list; }
std::span<const Pass> added_passes() { return all_passes().subspan(the_passes().ours); }
void add_pass(const Pass& pass) { the_passes().list.push_back(pass); }

const Pass* find_pass(std::string_view name) {
  for (const Pass& pass : all_passes()) {
    if (pass.name == name) return &pass;
  }
  return nullptr;
}

}  // namespace shakedown
