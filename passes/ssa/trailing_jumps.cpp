#include "passes/ssa/trailing_jumps.h"

#include <algorithm>
#include <vector>

#include "core/ssa/builder.h"
#include "core/ssa/dominance.h"
#include "core/ssa/edit.h"
#include "core/ssa/loops.h"
#include "passes/ssa/straighten.h"

namespace shakedown::ssa {
namespace {

// A loop that runs once becomes a nest of ifs, one level for each break. Past this many, the loop reads better.
constexpr size_t kMaxBreaksToNest = 8;

// The breaks, or the continues, that could as well fall through to the end of their loop's body:
//
//   loop { ...; if (c) { A; continue } else { B } }
class TrailingJumps {
 public:
  TrailingJumps(const Loop& loop, JumpKind kind) : loop_(loop), kind_(kind) { find(loop.body()); }

  const std::vector<Jump*>& jumps() const { return jumps_; }

  // What a phi at the jumps' target gets from all of them, and from the end of the body, merged there.
  Value& merge_sources(const Phi& target) const { return merge_sources(target, loop_.body(), nullptr); }

 private:
  bool leads_to_target(const Block& last) const { return last.jump() == nullptr || last.jump()->jump_kind() == kind_; }

  static If* trailing_if(const Block& last) {
    return last.previous() != nullptr && does_nothing(last) ? last.previous()->as<If>() : nullptr;
  }

  void find(const Region& region) {
    const Block& last = region.last_block();
    if (!leads_to_target(last)) return;
    if (last.jump() != nullptr) jumps_.push_back(last.jump());
    if (const If* branch = trailing_if(last)) {
      find(branch->then_region());
      find(branch->else_region());
    }
  }

  // `value` is what the target gets by way of the end of the region, unless that has its own edge. Null is undefined.
  Value& merge_sources(const Phi& target, const Region& region, Value* value) const {
    Block& last = region.last_block();
    if (const PhiSource* source = target.source_from(last)) value = &source->value();
    if (!last.function().dominance().is_reachable(last)) value = nullptr;

    Builder b(Cursor::at_end_of(last));
    const If* branch = trailing_if(last);
    if (branch == nullptr) return value != nullptr ? *value : b.undef(target.type());

    Phi& merged = b.phi(target.type());
    for (const Region* arm : {&branch->then_region(), &branch->else_region()}) {
      Block& end = arm->last_block();
      if (leads_to_target(end)) merged.add_source(end, merge_sources(target, *arm, along_edge(value, end, last)));
    }
    return merged;
  }

  // What `value` is on the way into `to`, a block that does nothing.
  static Value* along_edge(Value* value, const Block& from, const Block& to) {
    if (value == nullptr || &value->definition().block() != &to) return value;
    const PhiSource* source = value->is<Phi>() ? value->to<Phi>().source_from(from) : nullptr;
    return source != nullptr ? &source->value() : nullptr;
  }

  const Loop& loop_;
  JumpKind kind_;
  std::vector<Jump*> jumps_;
};

std::vector<Loop*> loops_that_run_once(const Function& function) {
  const Dominance& dominance = function.dominance();
  std::vector<Loop*> loops = collect_constructs<Loop>(function.blocks());
  std::erase_if(loops, [&](const Loop* loop) {
    const Block& last = loop->body().last_block();
    return !dominance.is_reachable(loop->header()) || (last.jump() == nullptr && dominance.is_reachable(last)) ||
           !find_jumps(loop->body()).continues.empty();
  });
  return loops;
}

// The arm that falls through, if the other one breaks.
Region* arm_that_goes_on(const If& branch) {
  for (const bool side : {true, false}) {
    const Jump* jump = branch.arm(!side).last_block().jump();
    const bool other_breaks = jump != nullptr && jump->jump_kind() == JumpKind::kBreak;
    if (other_breaks && branch.arm(side).last_block().jump() == nullptr) return &branch.arm(side);
  }
  return nullptr;
}

// Makes breaks into trailing ones:   if (c) { A; break } B   =>   if (c) { A; break } else { B }
bool nest_what_follows_breaks(const Loop& loop, const Region& region) {
  for (const FlowNode& node : region.nodes()) {
    const If* branch = node.as<If>();
    if (branch == nullptr) continue;
    Block& after = branch->block_after();
    if (after.next() == nullptr && does_nothing(after)) {
      const bool changed = nest_what_follows_breaks(loop, branch->then_region());
      return nest_what_follows_breaks(loop, branch->else_region()) || changed;
    }

    const Region* arm = arm_that_goes_on(*branch);
    if (arm == nullptr) continue;
    if (!can_nest_deeper(loop)) return false;
    resolve_phis(after, arm->last_block());
    const auto scratch = alloc::make_scratch();
    paste({&arm->last_block(), nullptr}, cut(*scratch, Cursor::at_start_of(after), {&region.last_block(), nullptr}));
    nest_what_follows_breaks(loop, *arm);
    return true;
  }
  return false;
}

}  // namespace

// Undefined values do not count, because mend_phis() puts them even in blocks that cannot be reached.
bool does_nothing(const Block& block) {
  return std::ranges::all_of(block.instructions(), [](const Instruction& instruction) {
    return instruction.is<Phi>() || instruction.is<Undef>() || instruction.is<Jump>();
  });
}

bool remove_trailing_continues(Function& function) {
  std::vector<Jump*> needless;
  for (const Loop* loop : collect_constructs<Loop>(function.blocks())) {
    const TrailingJumps trailing(*loop, JumpKind::kContinue);
    if (trailing.jumps().empty()) continue;
    for (const Phi* phi : loop->header().phis()) {
      phi->source_from(loop->body().last_block())->use().set(trailing.merge_sources(*phi));
    }
    needless.insert(needless.end(), trailing.jumps().begin(), trailing.jumps().end());
  }
  for (Jump* jump : needless) jump->remove();
  return !needless.empty();
}

bool nest_in_loops_that_run_once(Function& function) {
  bool changed = false;
  for (const Loop* loop : loops_that_run_once(function)) {
    if (find_jumps(loop->body()).breaks.size() > kMaxBreaksToNest) continue;
    changed |= nest_what_follows_breaks(*loop, loop->body());
  }
  return changed;
}

bool remove_loops_that_run_once(Function& function) {
  std::vector<Loop*> loops;
  std::vector<Jump*> breaks;
  for (Loop* loop : loops_that_run_once(function)) {
    const LoopJumps jumps = find_jumps(loop->body());
    const TrailingJumps trailing(*loop, JumpKind::kBreak);
    if (trailing.jumps().size() != jumps.breaks.size()) continue;

    for (Phi* phi : loop->block_after().phis()) phi->replace_with(trailing.merge_sources(*phi));
    resolve_phis(loop->header(), loop->block_before());
    loops.push_back(loop);
    breaks.insert(breaks.end(), jumps.breaks.begin(), jumps.breaks.end());
  }

  for (Jump* jump : breaks) jump->remove();
  std::ranges::reverse(loops);
  for (Loop* loop : loops) replace_by_region(*loop, loop->body());
  return !loops.empty();
}

}  // namespace shakedown::ssa
