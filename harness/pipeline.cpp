#include "harness/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace shakedown {
namespace {

// Since the shader was last smaller than ever. A chain of n branches, each decided by the one before, may honestly take
// n rounds, but it shrinks as it goes.
constexpr size_t kMaxRounds = 4096;

// Unrolling makes indices constant, which gives lower_vars_to_ssa more to do.
constexpr std::string_view kOptimisations =
    "opt_copy_prop,opt_remove_phis,opt_constant_folding,opt_algebraic,opt_cse,opt_dce,opt_dead_cf,"
    "opt_peephole_select,opt_loop_unroll,lower_vars_to_ssa";

struct Phase {
  std::string_view passes;
  bool to_fixed_point = false;
};

constexpr std::string_view kTreeOptimisations =
    "propagate_constants,promote_constant_variables,fold_constants,simplify_algebra,simplify_ifs,"
    "lower_vec_index_to_swizzle,remove_dead_code,unroll_loops";

constexpr auto kTreePipeline = std::to_array<Phase>({
    {"lower_jumps,inline_calls"},
    {kTreeOptimisations, true},
    {"sweep,lower_buffer_access,lower_distance,lower_tess_level,lower_matrix_ops,lower_vector_derefs,"
     "lower_vector_insert"},
    {kTreeOptimisations, true},
    {"sweep"},
});

constexpr auto kSsaPipeline = std::to_array<Phase>({
    {"lower_initializers,lower_returns,inline_functions,lower_var_copies,lower_vars_to_ssa,sweep"},
    {kOptimisations, true},
    {"lower_locals_to_regs,lower_indirect_derefs,lower_alu_to_scalar,lower_phis_to_scalar,sweep"},
    {kOptimisations, true},
    {"from_ssa,sweep,regs_to_ssa"},
    {kOptimisations, true},
    {"sweep"},
});

// Goes round until every pass in turn has found nothing to do.
std::optional<Finding> run_to_fixed_point(const PassList& passes, FunctionRef<bool(const Pass&)> run,
                                          FunctionRef<size_t()> size) {
  size_t quiet = 0;
  size_t least_size = size();
  size_t turn_of_least = 0;
  for (size_t turn = 0; quiet < passes.size(); ++turn) {
    const Pass& pass = *passes[turn % passes.size()];
    quiet = run(pass) ? 0 : quiet + 1;
    if (quiet > 0) continue;
    if (size() < least_size) {
      least_size = size();
      turn_of_least = turn;
    } else if (turn - turn_of_least >= kMaxRounds * passes.size()) {
      return Finding{
          "structure", "no-fixed-point", "",
          "The optimisations never settle: this pass undoes another's work, or claims changes that it does not make.",
          pass.name};
    }
  }
  return std::nullopt;
}

struct Stretch {
  PassList passes;
  bool to_fixed_point;
};

// A user's pass runs before each round of optimisations. Inside one, an optimisation might undo it for ever.
std::vector<Stretch> stretches_of(std::span<const Phase> phases, Schedule::Ir ir) {
  PassList added;
  for (const Pass& pass : added_passes()) {
    if (ir == Schedule::Ir::kTree ? pass.on_tree != nullptr : pass.on_ssa != nullptr) added.push_back(&pass);
  }
  std::vector<Stretch> stretches;
  for (const Phase& phase : phases) {
    if (phase.to_fixed_point) stretches.push_back({added, false});
    stretches.push_back({parse_pass_list(phase.passes).value(), phase.to_fixed_point});
  }
  return stretches;
}

const std::vector<Stretch>& standard_pipeline(Schedule::Ir ir) {
  static const std::vector<Stretch> kOnTree = stretches_of(kTreePipeline, Schedule::Ir::kTree);
  static const std::vector<Stretch> kOnSsa = stretches_of(kSsaPipeline, Schedule::Ir::kSsa);
  return ir == Schedule::Ir::kTree ? kOnTree : kOnSsa;
}

}  // namespace

PassList::const_iterator end_of_tree_passes(const PassList& passes) {
  return std::ranges::find_if(passes, [](const Pass* pass) { return pass->on_tree == nullptr; });
}

std::expected<PassList, std::string> parse_pass_list(std::string_view names) {
  PassList passes;
  if (names == "none") return passes;
  for (size_t begin = 0; begin <= names.size();) {
    const std::string_view name = names.substr(begin, names.find(',', begin) - begin);
    const Pass* pass = find_pass(name);
    if (pass == nullptr) {
      return std::unexpected(fmt::format("there is no pass '{}'; `shakedown list passes` names them", name));
    }
    if (!may_follow(passes, *pass)) {
      return std::unexpected(
          fmt::format("{} needs the tree IR, so it cannot come after {}", name, (*end_of_tree_passes(passes))->name));
    }
    passes.push_back(pass);
    begin += name.size() + 1;
  }
  return passes;
}

std::string to_string(const PassList& passes) {
  return passes.empty() ? "none" : fmt::format("{}", fmt::join(names_of(passes), ","));
}

std::vector<std::string> names_of(const PassList& passes) {
  std::vector<std::string> names;
  for (const Pass* pass : passes) names.emplace_back(pass->name);
  return names;
}

bool may_follow(const PassList& passes, const Pass& next) {
  return next.on_ssa != nullptr || end_of_tree_passes(passes) == passes.end();
}

Schedule tree_schedule(const std::optional<PassList>& passes) {
  if (!passes) return {Schedule::Ir::kTree};
  return {Schedule::Ir::kTree, PassList(passes->begin(), end_of_tree_passes(*passes))};
}

Schedule schedule_after_tree(const std::optional<PassList>& passes) {
  return spirv_schedule(
      passes.transform([](const PassList& all) { return PassList(end_of_tree_passes(all), all.end()); }));
}

Schedule spirv_schedule(const std::optional<PassList>& passes) {
  Schedule schedule = {Schedule::Ir::kSsa, passes};
  if (passes) std::erase_if(*schedule.passes, [](const Pass* pass) { return pass->on_ssa == nullptr; });
  return schedule;
}

std::optional<Finding> run_schedule(const Schedule& schedule, FunctionRef<bool(const Pass&)> run,
                                    FunctionRef<size_t()> size) {
  if (schedule.passes) {
    for (const Pass* pass : *schedule.passes) run(*pass);
    return std::nullopt;
  }
  // Until the shader changes, optimisations that have settled need not go round again, nor a sweep follow a sweep.
  const PassList* settled = nullptr;
  bool is_swept = false;
  const auto run_if_needed = [&](const Pass& pass) {
    if (pass.name == "sweep") return !std::exchange(is_swept, true) && run(pass);
    if (!run(pass)) return false;
    settled = nullptr;
    is_swept = false;
    return true;
  };
  for (const auto& [passes, to_fixed_point] : standard_pipeline(schedule.ir)) {
    if (!to_fixed_point) {
      for (const Pass* pass : passes) run_if_needed(*pass);
    } else if (settled == nullptr || *settled != passes) {
      if (std::optional<Finding> finding = run_to_fixed_point(passes, run_if_needed, size)) return finding;
      settled = &passes;
    }
  }
  return std::nullopt;
}

}  // namespace shakedown
