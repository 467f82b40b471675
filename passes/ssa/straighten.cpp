#include "passes/ssa/straighten.h"

#include "core/ssa/builder.h"
#include "core/ssa/edit.h"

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

}  // namespace shakedown::ssa
