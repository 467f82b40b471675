// Removes every return, so that a function ends only by running off its end and its body can be inlined.
//
// A return in a loop becomes a break, and a return after the loop. Only that can need a flag:
//
//   loop { if (c) return; ... }  B   =>   loop { if (c) { returned = true; break } ... }  if (returned) return;  B
//
// What follows an if that returns is predicated, by moving it into the other arm:
//
//   if (c) { A; return }  B          =>   if (c) { A } else { B }
//
// Where both arms can go on, or that would nest too deeply, the rest goes into a loop that runs once:
//
//   if (c) { if (d) return; A }  B   =>   loop { if (c) { if (d) break; A }  B;  break }

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/ssa/builder.h"
#include "core/ssa/dominance.h"
#include "core/ssa/edit.h"
#include "core/ssa/registers.h"
#include "passes/ssa/eligibility.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

// How many levels of nesting predication may add.
constexpr unsigned kMaxPredicationDepth = 8;

std::vector<Jump*> returns_in(BlockRange blocks) {
  std::vector<Jump*> returns;
  for (const Block& block : blocks) {
    if (is_return(block.jump())) returns.push_back(block.jump());
  }
  return returns;
}

Jump& replace_jump(Jump& jump, JumpKind kind) {
  Block& block = jump.block();
  jump.remove();
  return Builder(Cursor::at_end_of(block)).jump(kind);
}

// Past its last instruction, even if that is a jump.
Cursor very_end_of(Block& block) { return {&block, nullptr}; }

Region& cut_rest_of_region(Cursor begin) {
  return cut(begin.block->function(), begin, very_end_of(begin.block->region().last_block()));
}

// Afterwards a region cannot run off its end just when its last block has a jump, and no other block has one.
void remove_dead_code(Function& function) {
  const Dominance& dominance = function.dominance();
  std::vector<Cursor> dead;
  for (Block& block : function.blocks()) {
    if (!dominance.is_reachable(block) || block.next() == nullptr) continue;
    Block& after = block.next()->next()->to<Block>();
    if (block.jump() != nullptr) {
      dead.push_back(very_end_of(block));
    } else if (!dominance.is_reachable(after)) {
      dead.push_back({&after, after.instructions().first()});
    }
  }
  for (const Cursor& begin : dead) {
    Region& region = begin.block->region();
    discard(cut_rest_of_region(begin));
    if (region.last_block().jump() == nullptr) Builder(very_end_of(region.last_block())).jump(JumpKind::kUnreachable);
  }
}

// Whether the function ends, with nothing more done, once it gets to `block`.
bool leads_to_return(const Block& block) {
  if (!block.instructions().empty()) return is_return(block.instructions().first());
  if (block.next() != nullptr) return false;
  const FlowNode* parent = block.region().parent();
  return parent == nullptr || (parent->is<If>() && leads_to_return(parent->to<If>().block_after()));
}

class LoopReturns {
 public:
  explicit LoopReturns(Function& function) : function_(function) {
    for (const Block& block : function.blocks()) {
      if (block.jump() != nullptr) note(*block.jump());
    }
  }

  // Inner loops go first, as each hands a return on to the loop around it. Says whether there was any.
  bool lower() {
    std::vector<Loop*> loops = collect_constructs<Loop>(function_.blocks());
    std::ranges::reverse(loops);
    bool changed = false;
    for (const Loop* loop : loops) {
      const Exits& exits = exits_[loop];
      if (exits.returns.empty()) continue;
      return_after(*loop, exits);
      for (Jump* jump : exits.returns) replace_jump(*jump, JumpKind::kBreak);
      changed = true;
    }
    return changed;
  }

  Register* flag() const { return flag_; }

 private:
  struct Exits {
    std::vector<Jump*> returns;
    bool has_break = false;
  };

  void note(Jump& jump) {
    Exits& exits = exits_[jump.block().enclosing_loop()];
    if (is_return(&jump)) exits.returns.push_back(&jump);
    exits.has_break |= jump.jump_kind() == JumpKind::kBreak;
  }

  void return_after(const Loop& loop, const Exits& exits) {
    Block& after = loop.block_after();
    if (leads_to_return(after)) return;
    if (!exits.has_break) {
      // Nothing got here before, so remove_dead_code() has left only an `unreachable`.
      note(replace_jump(*after.jump(), JumpKind::kReturn));
      return;
    }
    Builder b(function_);
    if (flag_ == nullptr) {
      flag_ = &b.reg(ValueType::boolean());
      b.at_start_of(function_.entry_block()).store_register(*flag_, b.boolean(false));
    }
    for (Jump* jump : exits.returns) {
      if (!already_flagged_.contains(jump)) b.before(*jump).store_register(*flag_, b.boolean(true));
    }
    b.at_start_of(after).begin_if(b.load_register(*flag_));
    Jump& jump = b.jump(JumpKind::kReturn);
    already_flagged_.insert(&jump);
    note(jump);
  }

  Function& function_;
  std::unordered_map<const Loop*, Exits> exits_;
  std::unordered_set<const Jump*> already_flagged_;
  Register* flag_ = nullptr;
};

If* first_if_that_returns(const Region& region) {
  for (const FlowNode& node : region.nodes()) {
    if (node.is<If>() && !returns_in(node.to<If>().blocks()).empty()) return node.as<If>();
  }
  return nullptr;
}

bool runs_off_end(const Region& region) { return region.last_block().jump() == nullptr; }

void break_out_of_rest(const If& branch) {
  Region& region = branch.region();
  Region& rest = cut_rest_of_region(very_end_of(branch.block_before()));
  Builder b(very_end_of(region.last_block()));
  const Loop& loop = b.begin_loop();
  paste(b.cursor(), rest);
  if (runs_off_end(loop.body())) b.at_end_of(loop.body().last_block()).jump(JumpKind::kBreak);
  for (Jump* jump : returns_in(loop.blocks())) replace_jump(*jump, JumpKind::kBreak);
}

// To run off the end of `region` is to end the function, and no loop in it has a return.
void lower_final_region(const Region& region, unsigned predication_depth) {
  if (Jump* last = region.last_block().jump(); is_return(last)) last->remove();
  const If* branch = first_if_that_returns(region);
  if (branch == nullptr) return;

  Block& after = branch->block_after();
  const bool then_goes_on = runs_off_end(branch->then_region());
  const bool else_goes_on = runs_off_end(branch->else_region());
  if (!then_goes_on && !else_goes_on) {
    if (after.jump() != nullptr) after.jump()->remove();
  } else if (after.next() != nullptr || !after.instructions().empty()) {
    if (then_goes_on == else_goes_on || predication_depth == kMaxPredicationDepth) {
      break_out_of_rest(*branch);
      return;
    }
    Region& rest = cut_rest_of_region(Cursor::at_start_of(after));
    paste(very_end_of(branch->arm(then_goes_on).last_block()), rest);
    ++predication_depth;
  }
  lower_final_region(branch->then_region(), predication_depth);
  lower_final_region(branch->else_region(), predication_depth);
}

bool lower_returns_in(Function& function) {
  const std::vector<Jump*> returns = returns_in(function.blocks());
  if (returns.empty()) return false;
  if (returns.front() == function.body().last_block().jump()) {
    returns.front()->remove();
    return true;
  }

  // Edges are about to come and go, so phis wait in registers.
  std::vector<Register*> registers;
  for (Block& block : function.blocks()) {
    for (Register* reg : demote_phis(block)) registers.push_back(reg);
  }
  remove_dead_code(function);
  LoopReturns loop_returns(function);
  const bool added_breaks = loop_returns.lower();
  lower_final_region(function.body(), 0);

  // A new break can pass by a definition that is used after the loop.
  if (added_breaks) repair_ssa(function);
  if (loop_returns.flag() != nullptr) registers.push_back(loop_returns.flag());
  promote_registers(function, registers);
  return true;
}

}  // namespace

bool lower_returns(Shader& shader) { return for_each_function(shader, &lower_returns_in); }

}  // namespace shakedown::ssa
