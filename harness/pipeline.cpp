#include "harness/pipeline.h"

#include <fmt/core.h>

#include <array>

namespace shakedown {
namespace {

// A chain of n branches, each decided by the one before, may honestly take n rounds.
constexpr size_t kMaxRounds = 4096;

// Unrolling makes indices constant, which gives lower_vars_to_ssa more to do.
constexpr std::string_view kOptimisations =
    "opt_copy_prop,opt_remove_phis,opt_constant_folding,opt_algebraic,opt_cse,opt_dce,opt_dead_cf,"
    "opt_peephole_select,opt_loop_unroll,lower_vars_to_ssa";

struct Phase {
  std::string_view passes;
  bool to_fixed_point = false;
};

constexpr auto kStandardPipeline = std::to_array<Phase>({
    {"lower_initializers,lower_returns,inline_functions,lower_var_copies,lower_vars_to_ssa,sweep"},
    {kOptimisations, true},
    {"lower_locals_to_regs,lower_indirect_derefs,lower_alu_to_scalar,lower_phis_to_scalar,sweep"},
    {kOptimisations, true},
    {"from_ssa,sweep,regs_to_ssa"},
    {kOptimisations, true},
    {"sweep"},
});

// Goes round until every pass in turn has found nothing to do.
std::optional<Finding> run_to_fixed_point(const PassList& passes, FunctionRef<bool(const Pass&)> run) {
  size_t quiet = 0;
  for (size_t turn = 0; quiet < passes.size(); ++turn) {
    const Pass& pass = *passes[turn % passes.size()];
    quiet = run(pass) ? 0 : quiet + 1;
    if (quiet == 0 && turn >= kMaxRounds * passes.size()) {
      return Finding{
          "structure", "no-fixed-point", "",
          "The optimisations never settle: this pass undoes another's work, or claims changes that it does not make.",
          std::string(pass.name)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::expected<PassList, std::string> parse_pass_list(std::string_view names) {
  PassList passes;
  if (names == "none") return passes;
  for (size_t begin = 0; begin <= names.size();) {
    const std::string_view name = names.substr(begin, names.find(',', begin) - begin);
    const Pass* pass = find_pass(name);
    if (pass == nullptr) {
      return std::unexpected(fmt::format("there is no pass '{}'; `shakedown list passes` names them", name));
    }
    passes.push_back(pass);
    begin += name.size() + 1;
  }
  return passes;
}

std::optional<Finding> run_pipeline(const std::optional<PassList>& passes, FunctionRef<bool(const Pass&)> run) {
  if (passes) {
    for (const Pass* pass : *passes) run(*pass);
    return std::nullopt;
  }
  for (const Phase& phase : kStandardPipeline) {
    const PassList list = parse_pass_list(phase.passes).value();
    std::optional<Finding> finding = phase.to_fixed_point ? run_to_fixed_point(list, run) : run_pipeline(list, run);
    if (finding) return finding;
  }
  return std::nullopt;
}

void run_unchecked(const std::optional<PassList>& passes, ssa::Shader& shader) {
  run_pipeline(passes, [&](const Pass& pass) { return pass.run(shader); });
}

}  // namespace shakedown
