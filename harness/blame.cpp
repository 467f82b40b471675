#include "harness/blame.h"

#include <optional>
#include <string_view>

#include "core/ssa/clone.h"
#include "core/tree/clone.h"
#include "oracles/structure/structure.h"
#include "passes/rewrites.h"
#include "passes/tree/passes.h"

namespace shakedown {
namespace {

template <class Shader>
std::string bisect_rewrites(BehaviourOracle& oracle, const Shader& before, const Pass& guilty, uint64_t rewrites) {
  // The last operation that was rewritten, if the shader is then wrong.
  const auto try_first = [&](uint64_t count) -> std::optional<std::string_view> {
    const auto copy = clone(before);
    const RewriteLimit limit(count);
    guilty.run(*copy);
    return check_structure(*copy) || oracle.would_object_to(*copy) ? std::optional(limit.last_allowed()) : std::nullopt;
  };
  std::string_view operation;
  for (uint64_t low = 0, high = rewrites + 1; low < high;) {
    const uint64_t middle = low + (high - low) / 2;
    if (const std::optional<std::string_view> last = try_first(middle)) {
      operation = *last;
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return std::string(operation);
}

}  // namespace

std::string guilty_operation(BehaviourOracle& oracle, std::span<const Pass> history, const Pass& guilty,
                             uint64_t rewrites) {
  if (rewrites == 0) return "";
  // To make the earlier form again now is cheaper than to keep a copy before every pass.
  const ShaderView original = oracle.original();
  const tree::ShaderPtr as_tree = original.tree() != nullptr ? tree::clone(*original.tree()) : nullptr;
  ssa::ShaderPtr as_ssa = original.ssa() != nullptr ? ssa::clone(*original.ssa()) : nullptr;
  for (const Pass& pass : history) {
    if (pass.name == kTreeToSsa) {
      as_ssa = tree::tree_to_ssa(*as_tree).value();
    } else if (as_ssa) {
      pass.run(*as_ssa);
    } else {
      pass.run(*as_tree);
    }
  }
  return as_ssa ? bisect_rewrites(oracle, *as_ssa, guilty, rewrites)
                : bisect_rewrites(oracle, *as_tree, guilty, rewrites);
}

}  // namespace shakedown
