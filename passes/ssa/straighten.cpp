#include "passes/ssa/straighten.h"

#include <algorithm>

#include "core/ssa/builder.h"
#include "core/ssa/edit.h"
#include "core/support/limits.h"

namespace shakedown::ssa {

void resolve_phis(Block& block, const Block& predecessor) {
  for (Phi* phi : block.phis()) {
    const PhiSource* source = phi->source_from(predecessor);
    phi->replace_with(source != nullptr ? source->value() : Builder(Cursor::after(*phi)).undef(phi->type()));
  }
}

void resolve_phis(const If& branch, bool side) {
  resolve_phis(branch.arm(side).first_block(), branch.block_before());
  resolve_phis(branch.block_after(), branch.arm(side).last_block());
}

void replace_by_region(Construct& construct, Region& kept) {
  const auto scratch = alloc::make_scratch();
  Region& contents = cut(*scratch, kept);
  Cursor gap = remove_construct(construct);
  if (contents.last_block().jump() != nullptr) {
    const Cursor end{&gap.block->region().last_block(), nullptr};
    discard(cut(end.block->function(), gap, end));  // Not on the scratch owner: unmended phis still name its blocks.
    gap = end;
  }
  paste(gap, contents);
}

bool can_nest_deeper(const Loop& loop) {
  return std::ranges::all_of(loop.blocks(), [](const Block& block) {
    uint32_t depth = 0;
    for (const FlowNode* node = block.region().parent(); node != nullptr; node = node->region().parent()) ++depth;
    return depth + 1 < limits::kControlFlowDepth;
  });
}

}  // namespace shakedown::ssa
