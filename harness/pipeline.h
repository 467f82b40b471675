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

// From "a,b,c" or "none". The error names the word that is no pass.
std::expected<PassList, std::string> parse_pass_list(std::string_view names);

// Calls `run`, which says whether the shader changed, for each of `passes`, or else for each pass of the standard
// pipeline: lowering, the optimisations to a fixed point, out of SSA and back.
//
// Gives a finding if the optimisations never settle.
std::optional<Finding> run_pipeline(const std::optional<PassList>& passes, FunctionRef<bool(const Pass&)> run);

// The same with no oracle.
void run_unchecked(const std::optional<PassList>& passes, ssa::Shader& shader);

}  // namespace shakedown
