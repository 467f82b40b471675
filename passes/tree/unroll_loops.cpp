// Replaces a loop that is seen to end after a few trips by the statements that those trips run.
//
//   i = 0; loop { if (i >= 2) break; A } step { ++i }   =>   i = 0; A; ++i; A; ++i
//
// Breaks that depend on the inputs stay, in a loop that runs once around all the copies. Old versions of GLSL let a
// counter index an array of samplers only because its loop can be unrolled, so such a loop gets far wider limits.

#include <algorithm>

#include "core/tree/builder.h"
#include "core/tree/evaluate.h"
#include "passes/tree/common/jumps.h"
#include "passes/tree/common/loop_trial.h"
#include "passes/tree/common/measure.h"
#include "passes/tree/common/variables.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {
namespace {

struct UnrollLimits {
  TrialLimits loop;
  size_t shader_nodes;  // A limit on size, and not on growth in one run, holds however often the pass is run.
};

constexpr UnrollLimits kWhenOptional = {{.trips = 16, .nodes = 1 << 11}, 1 << 14};
constexpr UnrollLimits kWhenRequired = {{.trips = 1024, .nodes = 1 << 17}, 1 << 18};

bool must_be_unrolled(const Loop& loop) {
  bool found = false;
  for_each<Index>(loop, [&](const Index& index) {
    found |= !index.error_unless_constant.view().empty() && !index.index().is<Constant>();
  });
  return found;
}

class LoopUnroller {
 public:
  LoopUnroller(Shader& shader, Function& function, std::optional<size_t>& shader_nodes)
      : shader_(shader), b_(function), shader_nodes_(shader_nodes) {}

  // Keeps track of the variables that were last assigned a Constant, which is how counters start.
  bool walk(const Block& block) {
    bool changed = false;
    for (Node& statement : block.children()) {
      if (Loop* loop = statement.as<Loop>()) {
        changed |= visit(*loop);
      } else if (const If* branch = statement.as<If>()) {
        changed |= walk_and_forget(branch->then_block());
        changed |= walk_and_forget(branch->else_block());
      } else {
        const Assign* assign = statement.as<Assign>();
        const Constant* value = assign != nullptr ? value_given_by(*assign) : nullptr;
        forget_writes(statement);
        if (value != nullptr) remember(*variable_of(assign->target()), *value);
      }
    }
    return changed;
  }

 private:
  // propagate_constants has not seen the results of a loop that was just unrolled. They are followed here, or a row of
  // loops that each count to the result of the one before would take a round of the pipeline for each.
  const Constant* value_given_by(const Assign& assign) const {
    const Reference* target = assign.target().as<Reference>();
    if (target == nullptr || !is_unshared(target->variable())) return nullptr;
    if (assign.value().is<Constant>()) return assign.value().as<Constant>();
    if (scratch_ == nullptr || !target->type().is_numeric()) return nullptr;
    return evaluate(*scratch_, assign.value(), [&](const Variable& variable) {
      const auto found = values_.find(&variable);
      return found != values_.end() ? found->second : nullptr;
    });
  }

  void remember_results(const LoopTrace& trace) {
    if (scratch_ == nullptr) scratch_ = alloc::make_scratch();
    for (const auto& [variable, bits] : trace.results) {
      auto& value = alloc::make<Constant>(*scratch_, *variable->type, alloc::Site::current());
      std::ranges::copy(bits, value.bits().begin());
      remember(*variable, value);
    }
  }

  void remember(const Variable& variable, const Constant& value) {
    values_[&variable] = &value;
    remembered_.push_back(&variable);
  }

  void forget_writes(const Node& code) {
    for_each_written(shader_, code, [&](const Variable& variable) { values_.erase(&variable); });
  }

  // The walk itself forgets the other variables that the block writes.
  bool walk_and_forget(const Block& block) {
    const size_t earlier = remembered_.size();
    const bool changed = walk(block);
    for (; remembered_.size() > earlier; remembered_.pop_back()) values_.erase(remembered_.back());
    return changed;
  }

  // Inner loops come first. A loop around one that is unrolled waits for the next run, when its size has settled.
  bool visit(Loop& loop) {
    if (!shader_nodes_) shader_nodes_ = node_count(shader_);
    const std::optional<LoopTrace> trace = plan(loop);
    forget_writes(loop);
    bool changed_inside = walk_and_forget(loop.body());
    changed_inside |= walk_and_forget(loop.step());
    if (trace && !changed_inside) unroll(loop, *trace);
    return trace || changed_inside;
  }

  std::optional<LoopTrace> plan(const Loop& loop) const {
    const UnrollLimits& allowed = must_be_unrolled(loop) ? kWhenRequired : kWhenOptional;
    const size_t own_nodes = node_count(loop);
    const size_t room = allowed.shader_nodes - std::min(allowed.shader_nodes, *shader_nodes_);
    const size_t max_nodes = std::clamp(allowed.loop.nodes, own_nodes, own_nodes + room);

    std::optional<LoopTrace> trace = trace_loop(shader_, loop, values_, {allowed.loop.trips, max_nodes});
    if (!trace) return std::nullopt;
    if (trace->has_breaks && trace->trips.size() == 1) return std::nullopt;  // It would only be made again.
    if (trace->has_continues && !has_room_to_remove_jumps(loop.body())) return std::nullopt;
    return trace;
  }

  void unroll(Loop& loop, const LoopTrace& trace) {
    Block& copies = b_.before(loop).block();
    for (const LoopTrace::Trip& trip : trace.trips) {
      Block& body = b_.block();
      append_copies(body, trip.body);
      if (trace.has_continues) remove_continues(b_.function(), body);
      b_.at_end_of(copies).splice(body);
      append_copies(copies, trip.step);
    }
    if (trace.has_breaks) {
      if (falls_through(copies)) b_.at_end_of(copies).jump(JumpKind::kBreak);
      b_.at_end_of(b_.before(loop).loop().body());
    } else {
      b_.before(loop);
    }
    b_.splice(copies);
    shader_nodes_ = *shader_nodes_ + trace.nodes - std::min(*shader_nodes_, node_count(loop));
    loop.remove();
    remember_results(trace);
  }

  void append_copies(Block& block, const std::vector<const Statement*>& statements) {
    b_.at_end_of(block);
    for (const Statement* statement : statements) b_.insert(b_.copy(*statement));
  }

  Shader& shader_;
  Builder b_;
  std::optional<size_t>& shader_nodes_;
  EntryValues values_;
  std::vector<const Variable*> remembered_;  // In the blocks that are open, in order.
  alloc::Root<alloc::Scratch> scratch_;      // From the first loop that is unrolled.
};

}  // namespace

bool unroll_loops(Shader& shader) {
  std::optional<size_t> shader_nodes;  // Counted at the first loop.
  return for_each_function(
      shader, [&](Function& function) { return LoopUnroller(shader, function, shader_nodes).walk(function.body()); });
}

}  // namespace shakedown::tree
