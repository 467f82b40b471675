#include "passes/ssa/eligibility.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/support/limits.h"

namespace shakedown::ssa {
namespace {

bool is_plain_data(const Type& type) {
  if (type.is_handle() || type.is_runtime_array()) return false;
  if (type.kind == Type::Kind::kArray) return is_plain_data(*type.element);
  return std::ranges::all_of(type.members, [](const Member& member) { return is_plain_data(*member.type); });
}

void add_after_callees(Function& function, std::unordered_set<const Function*>& seen, std::vector<Function*>& order) {
  if (!seen.insert(&function).second) return;
  for (const Call* call : collect<Call>(function.blocks())) add_after_callees(call->callee(), seen, order);
  order.push_back(&function);
}

uint32_t depth_of(const Block& block) {
  uint32_t depth = 0;
  for (const FlowNode* at = block.region().parent(); at != nullptr; at = at->region().parent()) ++depth;
  return depth;
}

// A function as it would be with every call inlined.
struct Extent {
  uint64_t size = 0;
  uint32_t depth = 0;
};

}  // namespace

bool has_lowerable_initializer(const Shader& shader, const Variable& variable) {
  if (variable.initializer.empty() || variable.is_constant) return false;
  // The invocations of a patch share their outputs, so one's stores could undo what another has written.
  if (variable.storage == Storage::kOutput) return shader.stage() != Stage::kTessellationControl;
  return variable.storage == Storage::kFunction || variable.storage == Storage::kPrivate;
}

std::vector<Copy*> splittable_copies(const Shader& shader) {
  std::vector<Copy*> copies;
  uint64_t scalars = 0;
  for (const Function& function : shader.functions()) {
    for (Copy* copy : collect<Copy>(function.blocks())) {
      const Type& type = copy->source().type();
      if (type.scalar_count > kMaxScalarsInCopy || !is_plain_data(type)) continue;
      scalars += type.scalar_count;
      copies.push_back(copy);
    }
  }
  if (scalars > kMaxScalarsInAllCopies) copies.clear();
  return copies;
}

std::vector<Function*> callees_first(const Shader& shader) {
  std::unordered_set<const Function*> seen;
  std::vector<Function*> order;
  add_after_callees(shader.entry_point(), seen, order);
  return order;
}

bool inlining_fits(const Shader& shader) {
  constexpr uint64_t kSaturated = uint64_t{1} << 32;
  std::unordered_map<const Function*, Extent> inlined;
  uint64_t present_size = 0;
  for (const Function* function : callees_first(shader)) {
    uint64_t own_size = function->locals().size() + function->registers().size();
    Extent extent;
    for (const Block& block : function->blocks()) {
      const uint32_t depth = depth_of(block);
      own_size += 1 + block.instructions().size();
      extent.depth = std::max(extent.depth, depth);
      for (const Instruction& instruction : block.instructions()) {
        if (!instruction.is<Call>()) continue;
        const Extent& callee = inlined.at(&instruction.to<Call>().callee());
        if (callee.depth > 0 && depth + callee.depth > limits::kControlFlowDepth) return false;
        extent.size += callee.size;
        extent.depth = std::max(extent.depth, depth + callee.depth);
      }
    }
    extent.size = std::min(extent.size + own_size, kSaturated);
    inlined.emplace(function, extent);
    present_size += own_size;
  }
  return inlined.at(&shader.entry_point()).size <= present_size + kMaxInliningGrowth;
}

}  // namespace shakedown::ssa
