// Replaces a loop that has a small trip count by one copy of its body for each trip.
//
//   loop { A; if (i < 2) { B } else { X; break } C }   =>   A; B; C;  A; B; C;  A; X
//
// Other breaks stay as they are, in a loop that runs once around all the copies. A continue becomes a break from a loop
// that runs once around its own copy. Values cross from copy to copy in registers, which become SSA values at the end.

#include <algorithm>
#include <tuple>
#include <vector>

#include "core/ssa/builder.h"
#include "core/ssa/clone.h"
#include "core/ssa/dominance.h"
#include "core/ssa/edit.h"
#include "core/ssa/loops.h"
#include "core/ssa/registers.h"
#include "core/support/faults.h"
#include "passes/ssa/passes.h"
#include "passes/ssa/straighten.h"

namespace shakedown::ssa {
namespace {

constexpr uint32_t kMaxTripCount = 32;

// Sizes count instructions and blocks. A function's limit is on its size, and not on its growth in one run, so that it
// holds however often the pass is run.
constexpr size_t kMaxUnrolledSize = 1024;
constexpr size_t kMaxFunctionSize = 16384;

// It stops counting once it is past `limit`.
size_t size_of(BlockRange blocks, size_t limit) {
  size_t size = 0;
  for (const Block& block : blocks) {
    size += 1 + block.instructions().size();
    if (size > limit) break;
  }
  return size;
}

struct Unrolling {
  Loop* loop;
  If* exit;
  bool leaves_when;
  uint32_t trip_count;
  size_t growth;
};

std::optional<Unrolling> plan(Loop& loop, size_t room) {
  const size_t size = size_of(loop.blocks(), kMaxUnrolledSize);
  if (size > kMaxUnrolledSize || !loop.function().dominance().is_reachable(loop.header())) return std::nullopt;

  const size_t copies_that_fit = std::min(kMaxUnrolledSize, room) / size;
  const LoopInfo info = analyze_loop(loop, std::min<size_t>(kMaxTripCount, copies_that_fit));
  const LoopExit* exit = info.limiting_exit();
  if (exit == nullptr || !exit->trip_count) return std::nullopt;
  if (!info.jumps.continues.empty() && !can_nest_deeper(loop)) return std::nullopt;
  return Unrolling{&loop, exit->branch, exit->leaves_when, *exit->trip_count, *exit->trip_count * size};
}

// Inner loops come first. A loop around one that is chosen waits until its new size is known.
std::vector<Unrolling> choose_loops(const Function& function) {
  std::vector<Loop*> loops = collect_constructs<Loop>(function.blocks());
  if (loops.empty()) return {};
  std::ranges::reverse(loops);

  size_t room = kMaxFunctionSize - std::min(kMaxFunctionSize, size_of(function.blocks(), kMaxFunctionSize));
  std::vector<Unrolling> chosen;
  for (Loop* loop : loops) {
    if (!chosen.empty() && loop->contains(*chosen.back().loop)) continue;
    if (const std::optional<Unrolling> unrolling = plan(*loop, room)) {
      room -= unrolling->growth;
      chosen.push_back(*unrolling);
    }
  }
  return chosen;
}

// The node of `copy` that stands where `node` does in the region that was cloned.
FlowNode& counterpart(const FlowNode& node, const Region& copy) {
  FlowNode* twin = copy.nodes().first();
  for (const FlowNode* before = node.previous(); before != nullptr; before = before->previous()) twin = twin->next();
  return *twin;
}

void take_arm(If& branch, bool side) {
  resolve_phis(branch, side);
  replace_by_region(branch, branch.arm(side));
}

class Unroller {
 public:
  void unroll(const Unrolling& unrolling) {
    Loop& loop = *unrolling.loop;
    keep(demote_phis(loop.header()));
    if (!planted(Fault::kUnrollingSkipsLonePhi) || find_jumps(loop.body()).breaks.size() > 1) {
      keep(demote_phis(loop.block_after()));
    }
    keep(demote_escaping_values(loop.blocks()));

    Region& full_trip = cut(*scratch_, loop.body());
    Region& last_trip = clone(*scratch_, full_trip);
    take_arm(counterpart(*unrolling.exit, last_trip).to<If>(), unrolling.leaves_when);
    take_arm(*unrolling.exit, !unrolling.leaves_when);
    remove_continues(full_trip);

    const Cursor end = Cursor::at_end_of(loop.header());
    for (uint32_t trip = 0; trip < unrolling.trip_count; ++trip) paste(end, clone(*scratch_, full_trip));
    paste(end, last_trip);
    discard(full_trip);

    if (const LoopJumps jumps = find_jumps(loop.body()); jumps.breaks.size() == 1) {
      jumps.breaks.front()->remove();
      replace_by_region(loop, loop.body());
    }
  }

  void finish(Function& function) {
    promote_registers(function, registers_);
    if (planted(Fault::kUnrollingLeaksScratch)) std::ignore = scratch_.release();
  }

 private:
  void keep(const std::vector<Register*>& more) { registers_.insert(registers_.end(), more.begin(), more.end()); }

  //   A; continue; B; break; C   =>   left = false; loop { A; break; B; left = true; break; C; break } if (left) break
  void remove_continues(Region& trip) {
    const LoopJumps jumps = find_jumps(trip);
    if (jumps.continues.empty()) return;

    Builder b(Cursor::at_end_of(trip.last_block()));
    if (trip.last_block().jump() == nullptr) b.jump(JumpKind::kBreak);
    for (Jump* jump : jumps.continues) {
      Block& block = jump->block();
      jump->remove();
      b.at_end_of(block).jump(JumpKind::kBreak);
    }

    Region& body = cut(*scratch_, trip);
    Loop& once = b.at_end_of(trip.last_block()).begin_loop();
    paste(b.cursor(), body);
    if (!jumps.breaks.empty()) break_again_after(once, jumps.breaks);
  }

  void break_again_after(const Loop& once, std::span<Jump* const> breaks) {
    Builder b(Cursor::at_end_of(once.block_before()));
    Register& left = *registers_.emplace_back(&b.reg(ValueType::boolean()));
    b.store_register(left, b.boolean(false));
    for (Jump* jump : breaks) {
      b.before(*jump);
      b.store_register(left, b.boolean(true));
    }
    b.at_end_of(once.block_after());
    b.begin_if(b.load_register(left));
    b.jump(JumpKind::kBreak);
  }

  alloc::Root<alloc::Scratch> scratch_ = alloc::make_scratch();
  std::vector<Register*> registers_;
};

bool unroll_innermost_loops(Function& function) {
  const std::vector<Unrolling> chosen = choose_loops(function);
  if (chosen.empty()) return false;

  Unroller unroller;
  for (const Unrolling& unrolling : chosen) unroller.unroll(unrolling);
  unroller.finish(function);
  return true;
}

// Puts constants for what a counted loop with one exit hands to the code after it. Otherwise a row of loops that each
// count to the result of the one before would take a round over the function for each.
void forward_results(Loop& loop) {
  const std::optional<Unrolling> unrolling = plan(loop, kMaxUnrolledSize);
  if (!unrolling || find_jumps(loop.body()).breaks.size() != 1) return;
  for (Instruction* instruction : collect(loop.blocks())) {
    std::vector<Use*> later = instruction->uses();
    std::erase_if(later, [&](const Use* use) { return loop.contains(use->block()); });
    if (later.empty()) continue;
    const std::optional<ConstantValue> result = value_in_trip(loop, *instruction, unrolling->trip_count);
    if (!result) continue;
    Value& constant = Builder(Cursor::at_end_of(loop.block_before())).constant(*result);
    for (Use* use : later) use->set({constant, use->swizzle()});
  }
}

}  // namespace

bool opt_loop_unroll(Shader& shader) {
  return for_each_function(shader, [](Function& function) {
    bool changed = false;
    while (unroll_innermost_loops(function)) {
      changed = true;
      for (Loop* loop : collect_constructs<Loop>(function.blocks())) forward_results(*loop);
    }
    return changed;
  });
}

}  // namespace shakedown::ssa
