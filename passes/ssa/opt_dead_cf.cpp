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
#include "passes/ssa/trailing_jumps.h"

namespace shakedown::ssa {
namespace {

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
