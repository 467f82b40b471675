// The order of the passes.

#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/function_ref.h"
#include "oracles/finding.h"
#include "passes/pass.h"

namespace shakedown {

using PassList = std::vector<const Pass*>;

// From "a,b,c" or "none". The error names the word that is no pass, or the tree pass that comes too late.
std::expected<PassList, std::string> parse_pass_list(std::string_view names);

// The form that parse_pass_list() takes.
std::string to_string(const PassList& passes);
std::vector<std::string> names_of(const PassList& passes);

// The first pass that does not take the tree IR.
PassList::const_iterator end_of_tree_passes(const PassList& passes);

// A pass on the tree IR cannot, once the shader has left that.
bool may_follow(const PassList& passes, const Pass& next);

// The passes of one IR: those listed, once each, or else its part of the standard pipeline.
struct Schedule {
  enum class Ir : bool { kTree, kSsa };

  Ir ir;
  std::optional<PassList> passes = {};
};

// On our own road a shader leaves the tree IR at tree_to_ssa, or else at the first pass that needs the SSA IR.
Schedule tree_schedule(const std::optional<PassList>& passes);
Schedule schedule_after_tree(const std::optional<PassList>& passes);

// A shader that was read from SPIR-V never was a tree, so the tree passes are left out.
Schedule spirv_schedule(const std::optional<PassList>& passes);

// Calls `run`, which says whether the shader changed, for each pass. Gives a finding if the optimisations never settle,
// though they may go on for as long as `size` keeps falling.
std::optional<Finding> run_schedule(
    const Schedule& schedule, FunctionRef<bool(const Pass&)> run,
    FunctionRef<size_t()> size = [] { return size_t{0}; });

// The same with no oracle.
template <class Shader>
void run_unchecked(const Schedule& schedule, Shader& shader) {
  run_schedule(schedule, [&](const Pass& pass) { return pass.run(shader); });
}

}  // namespace shakedown
