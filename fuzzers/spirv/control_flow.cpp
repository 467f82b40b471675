// Selections, switches and jumps, with the phis that carry the slots through them.

#include <algorithm>
#include <utility>

#include "fuzzers/spirv/constants.h"
#include "fuzzers/spirv/function.h"

namespace shakedown::fuzz::spirv {

// Records that the current block leads to `target`.
Id FunctionWriter::edge_to(Target& target) {
  if (target.edges.empty() || target.edges.back().from != block_) {
    Operands slots(slot_count_);
    for (size_t slot = 0; slot < slot_count_; ++slot) slots[slot] = expressions_.available[slot].id;
    target.edges.push_back({block_, std::move(slots)});
  }
  return target.label;
}

void FunctionWriter::branch(Target& target) {
  effect(spv::OpBranch, {edge_to(target)});
  block_ = 0;
}

void FunctionWriter::branch_if(Id condition, Target& if_true, Target& if_false) {
  effect(spv::OpBranchConditional, {condition, edge_to(if_true), edge_to(if_false)});
  block_ = 0;
}

// A block that nothing leads to is mostly ended at once.
void FunctionWriter::begin(const Target& target) {
  if (target.edges.empty()) {
    begin_unreachable(target.label);
    if (swarm_.has(Feature::kOddBlocks) && swarm_.percent(50)) return;
    effect(spv::OpUnreachable, {});
    block_ = 0;
    return;
  }
  expressions_.code.push_back({spv::OpLabel, 0, target.label});
  block_ = target.label;
  for (size_t slot = 0; slot < slot_count_; ++slot) {
    Value& value = expressions_.available[slot];
    value.id = target.edges.front().slots[slot];
    const bool differs =
        std::ranges::any_of(target.edges, [&](const Edge& edge) { return edge.slots[slot] != value.id; });
    if (!differs && swarm_.percent(95)) continue;
    Operands sources;
    for (const Edge& edge : target.edges) sources.insert(sources.end(), {edge.slots[slot], edge.from});
    value.id = expressions_.emit(spv::OpPhi, value.type, std::move(sources));
  }
}

void FunctionWriter::begin_unreachable(Id label) {
  expressions_.code.push_back({spv::OpLabel, 0, block_ = label});
  for (Value& slot : std::span(expressions_.available).first(slot_count_)) {
    slot.id = swarm_.percent(50) ? module_.declare(spv::OpUndef, module_.type(slot.type), {})
                                 : expressions_.constant(slot.type);
  }
}

// Some jump, or else a branch to `next`.
void FunctionWriter::end_with_jump(Target& next) {
  Target* const target = jump_target();
  if (target != nullptr && swarm_.percent(75)) return branch(*target);
  if (!exits_.may_return) return branch(next);
  observe();
  leave_function();
}

// Statements whose values are forgotten afterwards, and then a jump, or a branch to `next`.
void FunctionWriter::nested_block(Target& next) {
  const size_t outer_values = expressions_.available.size();
  ++nesting_;
  if (block_ != 0 && budget_ <= 0 && swarm_.percent(70)) swarm_.percent(70) ? assign_slot() : shuffle_slots();
  statements(swarm_.between(1, 3));
  if (block_ != 0) {
    const bool jumps = swarm_.has(Feature::kJumps) && swarm_.percent(&next == exits_.loop_continue ? 5 : 30);
    jumps ? end_with_jump(next) : branch(next);
  }
  --nesting_;
  expressions_.available.resize(outer_values);
}

// Null if there is none.
FunctionWriter::Target* FunctionWriter::jump_target() {
  Target* const target = swarm_.one_of({exits_.loop_merge, exits_.loop_continue, exits_.switch_merge});
  if (target != nullptr) return target;
  return exits_.switch_merge != nullptr ? exits_.switch_merge : exits_.loop_merge;
}

// A selection that gives a value. Its arms neither branch nor assign to slots.
Id FunctionWriter::choose(Id condition, Id type, FunctionRef<Id()> if_true, FunctionRef<Id()> if_false) {
  Target first = new_target();
  Target second = new_target();
  Target merge = new_target();
  effect(spv::OpSelectionMerge, {merge.label, spv::SelectionControlMaskNone});
  branch_if(condition, first, second);
  const size_t outer_values = expressions_.available.size();
  Operands sources;
  for (const Target* arm : {&first, &second}) {
    begin(*arm);
    sources.insert(sources.end(), {arm == &first ? if_true() : if_false(), block_});
    branch(merge);
    expressions_.available.resize(outer_values);
  }
  begin(merge);
  return expressions_.emit(spv::OpPhi, type, std::move(sources));
}

void FunctionWriter::selection() {
  if (nesting_ >= kMaxNesting) return;
  const Id condition = expressions_.value(kBool, swarm_.between(0, 2));
  Target first = new_target();
  Target second = new_target();
  Target merge = new_target();
  const bool has_two_arms = swarm_.percent(55);
  effect(spv::OpSelectionMerge, {merge.label, spv::SelectionControlMaskNone});
  Target* other = has_two_arms ? &second : &merge;
  if (!has_two_arms && swarm_.has(Feature::kOddBlocks) && swarm_.percent(25)) {
    // One edge may be the jump itself. Before SPIR-V 1.6 both may lead to one block.
    Target* const jump = jump_target();
    other = jump != nullptr ? jump : (module_.version() <= kSpirv15 ? &first : &merge);
  }
  const bool is_inverted = swarm_.percent(25);
  branch_if(condition, is_inverted ? *other : first, is_inverted ? first : *other);
  Target* const outer = std::exchange(exits_.selection_merge, &merge);
  begin(first);
  nested_block(merge);
  if (has_two_arms) {
    begin(second);
    nested_block(merge);
  }
  exits_.selection_merge = outer;
  if (swarm_.has(Feature::kOddBlocks) && swarm_.percent(15)) {
    begin_unreachable(module_.new_id());
    branch(merge);
  }
  begin(merge);
}

void FunctionWriter::multiway() {
  if (nesting_ >= kMaxNesting) return;
  // The literals are a run from `base`, which may pass the end of the type, and some that are one far bit away.
  constexpr unsigned kLikelyLiterals = 8;
  const Numeric type = swarm_.integer();
  const uint64_t base = (swarm_.percent(60) ? 0 : draw_edge(swarm_, type)) - swarm_.below(3);
  Id selector = swarm_.percent(85) ? expressions_.below(type, kLikelyLiterals, 1) : expressions_.value(type, 1);
  if (base != 0) selector = expressions_.emit(spv::OpIAdd, type, {selector, module_.constant(type, base)});
  std::vector<uint64_t> unused(2 * size_t{kLikelyLiterals});
  for (size_t index = 0; index < unused.size(); ++index) {
    const uint64_t far_bit = uint64_t{1} << swarm_.one_of({type.bits - 1, (type.bits / 2) + 1});
    unused[index] = base + (index % kLikelyLiterals) + (index < kLikelyLiterals ? 0 : far_bit);
  }

  Operands operands = {selector, 0};
  Target merge = new_target();
  const auto add_literal = [&](Target& target) {
    const auto chosen = unused.begin() + swarm_.below(swarm_.percent(75) ? 4 : unused.size());
    const Operands literal = literal_operands(type, *chosen);
    unused.erase(chosen);
    operands.insert(operands.end(), literal.begin(), literal.end());
    operands.push_back(edge_to(target));
  };
  std::vector<Target> cases(swarm_.one_of({0, 1, 1, 2, 2, 3, 3, 4, 5}));
  const size_t default_case = swarm_.below(cases.size() + 2);
  for (size_t index = 0; index < cases.size(); ++index) {
    cases[index] = new_target();
    for (int count = swarm_.between(index == default_case ? 0 : 1, 2); count > 0; --count) add_literal(cases[index]);
  }
  if (swarm_.percent(20)) add_literal(merge);
  operands[1] = edge_to(default_case < cases.size() ? cases[default_case] : merge);
  effect(spv::OpSelectionMerge, {merge.label, spv::SelectionControlMaskNone});
  effect(spv::OpSwitch, std::move(operands));

  const Exits outer = exits_;
  exits_.switch_merge = &merge;
  exits_.selection_merge = nullptr;
  for (size_t index = 0; index < cases.size(); ++index) {
    begin(cases[index]);
    nested_block(index + 1 < cases.size() && swarm_.percent(35) ? cases[index + 1] : merge);
  }
  exits_ = outer;
  begin(merge);
}

// A break, a continue or an early exit from a selection, with no selection around it.
void FunctionWriter::conditional_jump() {
  Target* const target =
      exits_.selection_merge != nullptr && swarm_.percent(40) ? exits_.selection_merge : jump_target();
  if (target == nullptr) return assign_slot();
  const Id condition = expressions_.value(kBool, 1);
  Target rest = new_target();
  const bool is_inverted = swarm_.percent(50);
  branch_if(condition, is_inverted ? rest : *target, is_inverted ? *target : rest);
  begin(rest);
}

// A row of `if (x == n) jump`, at times longer than the passes are willing to nest.
void FunctionWriter::ladder() {
  if (nesting_ >= kMaxNesting || loop_depth_ > 1) return;
  const Numeric type = swarm_.integer();
  const int rungs = swarm_.one_of({2, 3, 3, 4, 10});
  const Id selector = expressions_.below(type, 16, 0);
  for (int rung = 1; rung <= rungs; ++rung) {
    const Id condition = expressions_.emit(spv::OpIEqual, kBool, {selector, module_.constant(type, rung)});
    Target taken = new_target();
    Target rest = new_target();
    effect(spv::OpSelectionMerge, {rest.label, spv::SelectionControlMaskNone});
    branch_if(condition, taken, rest);
    begin(taken);
    const size_t outer_values = expressions_.available.size();
    Value& slot = expressions_.available[0];
    slot.id = expressions_.constant(slot.type);
    if (Target* const target = jump_target()) {
      branch(*target);
    } else if (exits_.may_return) {
      write_output(slot, /*is_exact=*/false);
      leave_function();
    } else {
      branch(rest);
    }
    expressions_.available.resize(outer_values);
    begin(rest);
  }
}

// A phi of any type, aggregates included, with short arms.
void FunctionWriter::choose_object() {
  if (nesting_ >= kMaxNesting) return;
  const Id type = swarm_.pick(program_.types);
  const auto arm = [&] { return object(type); };
  const Id chosen = choose(expressions_.value(kBool, 0), type, arm, arm);
  use(chosen, type);
}

}  // namespace shakedown::fuzz::spirv
