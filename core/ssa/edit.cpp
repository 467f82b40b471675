#include "core/ssa/edit.h"

#include <vector>

#include "core/ssa/builder.h"
#include "core/ssa/dominance.h"

namespace shakedown::ssa {
namespace {

// Moves the instructions from `first` up to `end`, which may be null, to a cursor.
void move_instructions(Instruction* first, const Instruction* end, Cursor to, alloc::Site site) {
  while (first != end) to.block->insert_before(to.next, *std::exchange(first, first->next()), site);
}

// Moves the phis, and all else before the cursor, to the front of another block.
void move_head(Cursor cursor, Block& to, alloc::Site site) {
  const bool among_phis = cursor.next != nullptr && cursor.next->is<Phi>();
  const Instruction* end = among_phis ? cursor.block->first_after_phis() : cursor.next;
  move_instructions(cursor.block->instructions().first(), end, {&to, to.instructions().first()}, site);
}

bool is_past_jump(Cursor cursor) { return cursor.next == nullptr && cursor.block->jump() != nullptr; }

// The edges into `targets` that left `from` now leave `to`, in place of any that did.
void hand_over_edges(const Successors& targets, const Block& from, Block& to) {
  for (const Block* target : targets) {
    for (Phi* phi : target->phis()) {
      PhiSource* source = phi->source_from(from);
      if (source == nullptr) continue;
      if (PhiSource* replaced = phi->source_from(to)) phi->remove_source(*replaced);
      source->set_block(to);
    }
  }
}

void make_undefined(Value& value, Function& function) {
  if (value.is_used())
    value.replace_uses_with(Builder(Cursor::at_start_of(function.entry_block())).undef(value.type()));
}

void mend_phi(Phi& phi, std::span<Block* const> predecessors, std::vector<const Phi*>& lacking) {
  for (const Block* predecessor : predecessors) lacking[predecessor->id()] = &phi;
  for (PhiSource& source : phi.sources()) {
    if (std::exchange(lacking[source.block().id()], nullptr) != &phi) phi.remove_source(source);
  }
  Function& function = phi.block().function();
  for (Block* predecessor : predecessors) {
    if (lacking[predecessor->id()] != &phi) continue;
    phi.add_source(*predecessor, Builder(Cursor::at_end_of(*predecessor)).undef(phi.type()));
  }
  if (predecessors.empty()) {
    make_undefined(phi, function);
    phi.remove();
  }
}

}  // namespace

void split_block(Cursor cursor, Construct& construct, alloc::Site site) {
  SHAKEDOWN_ASSERT(!is_past_jump(cursor));
  Region& region = cursor.block->region();
  auto& head = alloc::make<Block>({region, site}, region.function());
  region.insert_before(cursor.block, head, site);
  region.insert_before(cursor.block, construct, site);
  move_head(cursor, head, site);
}

Region& cut(alloc::Owner owner, Cursor begin, Cursor end) {
  SHAKEDOWN_ASSERT(&begin.block->region() == &end.block->region());
  const alloc::Site site = owner.site();
  Region& contents = Region::make(owner, end.block->function(), nullptr);
  Block& last = contents.last_block();
  const bool leaves_jump_behind = is_past_jump(begin);
  if (begin.block == end.block && leaves_jump_behind) return contents;

  if (is_past_jump(end)) hand_over_edges(end.block->successors(), *end.block, last);
  if (begin.block == end.block) {
    move_instructions(begin.next, end.next, {&last, nullptr}, site);
    return contents;
  }
  if (leaves_jump_behind) hand_over_edges(begin.block->successors(), *begin.block, *end.block);
  move_head(end, last, site);
  move_head(begin, *end.block, site);
  for (FlowNode* node = begin.block; node != end.block;) {
    contents.insert_before(&last, *std::exchange(node, node->next()), site);
  }
  return contents;
}

Region& cut(alloc::Owner owner, Region& region) {
  return cut(owner, Cursor::at_start_of(region.first_block()), {&region.last_block(), nullptr});
}

void paste(Cursor cursor, Region& contents, alloc::Site site) {
  Block& last = contents.last_block();
  const bool ends_in_jump = last.jump() != nullptr;
  SHAKEDOWN_ASSERT(&contents.function() == &cursor.block->function());
  SHAKEDOWN_ASSERT(!is_past_jump(cursor) && (!ends_in_jump || cursor.next == nullptr));
  if (!contents.is_one_block()) {
    move_head(cursor, contents.first_block(), site);
    while (!contents.is_one_block())
      cursor.block->region().insert_before(cursor.block, *contents.nodes().first(), site);
  }
  move_instructions(last.instructions().first(), nullptr, cursor, site);
  if (ends_in_jump) hand_over_edges(cursor.block->successors(), last, *cursor.block);
}

void discard(Region& contents) {
  const std::vector<Instruction*> instructions = collect(contents.blocks());
  for (const If* branch : collect_constructs<If>(contents.blocks())) branch->condition().clear();
  for (const Instruction* instruction : instructions) instruction->for_each_use([](Use& use) { use.clear(); });
  for (Instruction* instruction : instructions) make_undefined(*instruction, contents.function());
}

Cursor remove_construct(Construct& construct) {
  const Cursor gap = Cursor::at_start_of(construct.block_after());
  discard(cut(construct.function(), {&construct.block_before(), nullptr}, gap));
  return gap;
}

void mend_phis(Function& function) {
  const Dominance& dominance = function.dominance();
  std::vector<const Phi*> lacking(function.block_count());  // By predecessor: the phi that has no source from it yet.
  for (const Block& block : function.blocks()) {
    for (Phi* phi : block.phis()) mend_phi(*phi, dominance.predecessors(block), lacking);
  }
}

}  // namespace shakedown::ssa
