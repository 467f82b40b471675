#include "passes/pass.h"

#include <array>

#include "passes/ssa/passes.h"

namespace shakedown {
namespace {

constexpr auto kPasses = std::to_array<Pass>({
    {.name = "lower_initializers",
     .run = ssa::lower_initializers,
     .description = "Turns the initialisers of variables into stores.",
     .establishes = kNoInitializers},
    {.name = "lower_returns",
     .run = ssa::lower_returns,
     .description = "Replaces returns by flags, breaks and ifs.",
     .establishes = kNoReturns},
    {.name = "inline_functions",
     .run = ssa::inline_functions,
     .description = "Replaces each call by a copy of its callee.",
     .needs = kNoInitializers | kNoReturns,
     .establishes = kNoCalls},
    {.name = "lower_var_copies",
     .run = ssa::lower_var_copies,
     .description = "Splits copies of aggregates into loads and stores.",
     .establishes = kNoCopies},
    {.name = "lower_vars_to_ssa",
     .run = ssa::lower_vars_to_ssa,
     .description = "Turns the directly indexed parts of locals into SSA values."},
    {.name = "lower_locals_to_regs",
     .run = ssa::lower_locals_to_regs,
     .description = "Turns locals into registers, and indexed ones into register arrays."},
    {.name = "regs_to_ssa",
     .run = ssa::regs_to_ssa,
     .description = "Turns registers that have no indirect access into SSA values.",
     .establishes = kNoScalarRegisters},
    {.name = "from_ssa",
     .run = ssa::from_ssa,
     .description = "Replaces phis by registers, coalescing those that do not interfere.",
     .establishes = kNoPhis},
    {.name = "lower_phis_to_scalar",
     .run = ssa::lower_phis_to_scalar,
     .description = "Splits each vector phi into scalar phis.",
     .establishes = kNoVectorPhis},
    {.name = "lower_alu_to_scalar",
     .run = ssa::lower_alu_to_scalar,
     .description = "Splits vector arithmetic into one operation a component."},
    {.name = "lower_indirect_derefs",
     .run = ssa::lower_indirect_derefs,
     .description = "Replaces a dynamic index into a short array by a tree of ifs."},
    {.name = "opt_constant_folding",
     .run = ssa::opt_constant_folding,
     .description = "Evaluates operations whose operands are all constant."},
    {.name = "opt_algebraic", .run = ssa::opt_algebraic, .description = "Applies a table of algebraic identities."},
    {.name = "opt_copy_prop",
     .run = ssa::opt_copy_prop,
     .description = "Reads values at their source, past moves, swizzles and vectors."},
    {.name = "opt_cse", .run = ssa::opt_cse, .description = "Merges pure instructions that compute the same value."},
    {.name = "opt_dce", .run = ssa::opt_dce, .description = "Removes instructions and storage that nothing needs."},
    {.name = "opt_dead_cf",
     .run = ssa::opt_dead_cf,
     .description = "Removes control flow that is never taken, or does nothing."},
    {.name = "opt_remove_phis",
     .run = ssa::opt_remove_phis,
     .description = "Removes phis whose sources are all equal."},
    {.name = "opt_peephole_select",
     .run = ssa::opt_peephole_select,
     .description = "Flattens small ifs that have no side effects into selects."},
    {.name = "opt_loop_unroll",
     .run = ssa::opt_loop_unroll,
     .description = "Unrolls loops whose trip count is small and known."},
    {.name = "sweep",
     .run = ssa::sweep,
     .description = "Frees every block that the shader no longer holds, and renumbers.",
     .sweeps = true},
});

}  // namespace

std::span<const Pass> all_passes() { return kPasses; }

const Pass* find_pass(std::string_view name) {
  for (const Pass& pass : kPasses) {
    if (pass.name == name) return &pass;
  }
  return nullptr;
}

}  // namespace shakedown
