// Removes control flow that is never taken, or that makes no difference.
//
//   if (true) { A } else { B }            =>   A
//   A; break; B                           =>   A; break
//   loop { A; continue }                  =>   loop { A }
//   loop { A; break }                     =>   A
//   loop { if (c) break; A; break }       =>   if (c) { } else { A }
//   if (c) { x = ... }, with x unused     =>   nothing
//
// A loop that has no effect goes without a proof that it ends, since a shader must terminate.

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <vector>

#include "core/ssa/builder.h"
#include "core/ssa/dominance.h"
#include "core/ssa/edit.h"
#include "core/ssa/loops.h"
#include "core/ssa/registers.h"
#include "core/support/faults.h"
#include "passes/rewrites.h"
#include "passes/ssa/passes.h"
#include "passes/ssa/straighten.h"

namespace shakedown::ssa {
namespace {

// A loop that runs once becomes a nest of ifs, one level for each break. Past this many, the loop reads better.
constexpr size_t kMaxBreaksToNest = 8;

bool take_constant_branches(Function& function) {
  // The phis go first and forwards, since one may be a later condition.
  std::vector<std::pair<If*, bool>> decided;
  for (If* branch : collect_constructs<If>(function.blocks())) {
    const Constant* condition = branch->condition().value().as<Constant>();
    if (condition == nullptr || branch->block_before().jump() != nullptr) continue;
    decided.emplace_back(branch, condition->bits() != 0);
    resolve_phis(*branch, decided.back().second);
  }
  // The ifs go backwards, so that none has been dropped with another, and no instruction is moved again and again.
  std::ranges::reverse(decided);
  for (const auto& [branch, side] : decided) replace_by_region(*branch, branch->arm(side));
  return !decided.empty();
}

// Undefined values do not count, because mend_phis() puts them even in blocks that cannot be reached.
bool does_nothing(const Block& block) {
  return std::ranges::all_of(block.instructions(), [](const Instruction& instruction) {
    return instruction.is<Phi>() || instruction.is<Undef>() || instruction.is<Jump>();
  });
}

// Where the dead end of the block's region begins, if it begins in this block and holds anything.
std::optional<Cursor> start_of_dead_code(Block& block, const Dominance& dominance) {
  const bool is_last = block.next() == nullptr;
  if (dominance.is_reachable(block)) {
    return block.jump() != nullptr && !is_last ? std::optional(Cursor{&block, nullptr}) : std::nullopt;
  }
  if (block.previous() == nullptr || (is_last && does_nothing(block))) return std::nullopt;
  const Block& before = block.previous()->previous()->to<Block>();
  if (!dominance.is_reachable(before) || before.jump() != nullptr) return std::nullopt;
  return Cursor::at_start_of(block);
}

bool remove_unreachable_code(Function& function) {
  std::vector<Cursor> starts;
  for (Block& block : function.blocks()) {
    if (const std::optional<Cursor> start = start_of_dead_code(block, function.dominance())) starts.push_back(*start);
  }
  for (const Cursor start : starts) discard(cut(function, start, {&start.block->region().last_block(), nullptr}));
  return !starts.empty();
}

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

// The stretch of the text, in positions of blocks, that some code can make a difference to.
struct Reach {
  static constexpr uint32_t kBeyondTheFunction = std::numeric_limits<uint32_t>::max();

  uint32_t first = kBeyondTheFunction;
  uint32_t last = 0;

  void add(uint32_t position) { add({position, position}); }
  void add(Reach other) { *this = {std::min(first, other.first), std::max(last, other.last)}; }
};

class UselessConstructs {
 public:
  explicit UselessConstructs(const Function& function) : dominance_(function.dominance()) { visit(function.body()); }

  // In the order of the text. None is inside another.
  const std::vector<Construct*>& found() const { return found_; }

 private:
  Reach visit(const Region& region) {
    Reach reach;
    for (FlowNode& node : region.nodes()) {
      reach.add(node.is<Block>() ? visit(node.to<Block>()) : visit(static_cast<Construct&>(node)));
    }
    return reach;
  }

  Reach visit(const Block& block) const {
    Reach reach;
    for (const Instruction& instruction : block.instructions()) {
      // A break or a continue matters to all of its loop. The header stands for that.
      if (instruction.effect() == Effect::kWrites) {
        const bool stays = instruction.is<Jump>() && block.successors().count != 0;
        reach.add(stays ? dominance_.position(block.enclosing_loop()->header()) : Reach::kBeyondTheFunction);
      }
      for (const Use* use = instruction.first_use(); use != nullptr; use = use->next()) {
        if (planted(Fault::kDeadLoopFeedsCondition) && use->user().is<If>()) continue;
        const PhiSource* source = use->user().as<PhiSource>();
        reach.add(dominance_.position(source != nullptr ? source->phi().block() : use->block()));
      }
    }
    return reach;
  }

  Reach visit(Construct& construct) {
    const size_t found_before = found_.size();
    const If* branch = construct.as<If>();
    Reach reach = visit(branch != nullptr ? branch->then_region() : construct.to<Loop>().body());
    if (branch != nullptr) reach.add(visit(branch->else_region()));

    // After a loop with no way out, the code that was dead would come alive.
    const Block& after = construct.block_after();
    if (reach.first > dominance_.position(construct.block_before()) && reach.last < dominance_.position(after) &&
        dominance_.is_reachable(after) && after.phis().empty()) {
      found_.resize(found_before);
      found_.push_back(&construct);
    }
    return reach;
  }

  const Dominance& dominance_;
  std::vector<Construct*> found_;
};

bool remove_useless_constructs(Function& function) {
  std::vector<Construct*> useless = UselessConstructs(function).found();
  std::ranges::reverse(useless);
  for (Construct* construct : useless) remove_construct(*construct);
  return !useless.empty();
}

struct Simplification {
  std::string_view of;
  bool (*run)(Function&);
};

constexpr auto kSimplifications = std::to_array<Simplification>({
    {"constant branch", take_constant_branches},
    {"unreachable code", remove_unreachable_code},
    {"trailing continue", remove_trailing_continues},
    {"code after a break", nest_in_loops_that_run_once},
    {"loop that runs once", remove_loops_that_run_once},
    {"useless construct", remove_useless_constructs},
});

// One step can make work for another, as when a constant branch leaves a loop that runs once.
bool simplify_once(Function& function) {
  bool changed = false;
  for (const Simplification& step : kSimplifications) {
    if (!may_rewrite(step.of) || !step.run(function)) continue;
    mend_phis(function);
    repair_ssa(function);  // Without its jump, an arm can lead to an empty block that was dead, and so to its edges.
    changed = true;
  }
  return changed;
}

}  // namespace

bool opt_dead_cf(Shader& shader) {
  return for_each_function(shader, [](Function& function) {
    bool changed = false;
    while (simplify_once(function)) changed = true;
    return changed;
  });
}

}  // namespace shakedown::ssa
