// Selections, switches, loops and jumps, with the phis that carry the slots through them.

#include <algorithm>
#include <tuple>
#include <utility>

#include "fuzzers/spirv/function.h"

namespace shakedown::fuzz::spirv {
namespace {

constexpr int kMaxNesting = 3;

// for (counter = first; counter TEST bound; counter += step), which ends within a few trips, and never wraps.
struct Count {
  Numeric type;
  Id first;
  Id step;
  Id bound;
  spv::Op test;
};

Count draw_count(Swarm& swarm, Module& module, Expressions& expressions) {
  const Numeric type = swarm.integer();
  const auto constant = [&](int value) { return module.constant(type, static_cast<uint64_t>(value)); };
  if (swarm.percent(30)) {
    const spv::Op test = swarm.one_of({spv::OpSLessThan, spv::OpULessThan, spv::OpULessThanEqual});
    return {type, constant(0), constant(1), expressions.below(type, 4, 0), test};
  }
  const int first = swarm.between(-3, 6);
  const int step = swarm.one_of({1, 1, 1, 2, 3, -1, -2});
  const int trips = swarm.between(0, 4);
  const int last = first + (step * trips);
  spv::Op test = step > 0 ? swarm.one_of({spv::OpSLessThan, spv::OpSLessThanEqual})
                          : swarm.one_of({spv::OpSGreaterThan, spv::OpSGreaterThanEqual});
  if (step > 0 && first >= 0 && swarm.percent(30)) test = spv::OpULessThan;
  // A loop that tests at its end has stepped once by then, and would miss a bound that equals its start.
  if (trips > 0 && swarm.percent(20)) test = spv::OpINotEqual;
  return {type, constant(first), constant(step), constant(last), test};
}

}  // namespace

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

// A block that nothing leads to is ended at once.
void FunctionWriter::begin(const Target& target) {
  expressions_.code.push_back({spv::OpLabel, 0, target.label});
  if (target.edges.empty()) {
    effect(spv::OpUnreachable, {});
    return;
  }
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

// Statements whose values are forgotten afterwards, and then a jump, or a branch to `next`.
void FunctionWriter::nested_block(Target& next) {
  const size_t outer_values = expressions_.available.size();
  ++nesting_;
  statements(swarm_.between(1, 3));
  if (block_ != 0) {
    Target* const jump = jump_target();
    if (!swarm_.has(Feature::kJumps) || swarm_.percent(&next == loop_continue_ ? 95 : 70)) {
      branch(next);
    } else if (jump != nullptr && swarm_.percent(75)) {
      branch(*jump);
    } else {
      observe();
      leave_function();
    }
  }
  --nesting_;
  expressions_.available.resize(outer_values);
}

FunctionWriter::Target* FunctionWriter::jump_target() {
  Target* const target = swarm_.one_of({loop_merge_, loop_continue_, switch_merge_});
  if (target != nullptr) return target;
  return switch_merge_ != nullptr ? switch_merge_ : loop_merge_;
}

void FunctionWriter::selection() {
  if (nesting_ >= kMaxNesting) return;
  const Id condition = expressions_.value(kBool, swarm_.between(0, 2));
  Target first = new_target();
  Target second = new_target();
  Target merge = new_target();
  const bool has_two_arms = swarm_.percent(55);
  effect(spv::OpSelectionMerge, {merge.label, spv::SelectionControlMaskNone});
  Target& other = has_two_arms ? second : merge;
  const bool is_inverted = swarm_.percent(25);
  branch_if(condition, is_inverted ? other : first, is_inverted ? first : other);
  begin(first);
  nested_block(merge);
  if (has_two_arms) {
    begin(second);
    nested_block(merge);
  }
  begin(merge);
}

void FunctionWriter::multiway() {
  if (nesting_ >= kMaxNesting) return;
  const Numeric type = swarm_.integer();
  Operands operands = {swarm_.percent(80) ? expressions_.below(type, 8, 1) : expressions_.value(type, 1), 0};
  Target merge = new_target();
  std::vector<Target> cases(swarm_.between(1, 4));
  const size_t default_case = swarm_.below(cases.size() + 2);
  uint64_t literal = type.is_signed ? swarm_.between(-2, 0) : 0;
  const auto add_literal = [&](Target& target) {
    operands.push_back(static_cast<uint32_t>(literal));
    if (type.bits == 64) operands.push_back(static_cast<uint32_t>(literal >> 32));
    operands.push_back(edge_to(target));
    literal += swarm_.between(1, 2);
  };
  for (size_t index = 0; index < cases.size(); ++index) {
    cases[index] = new_target();
    for (int count = swarm_.between(index == default_case ? 0 : 1, 2); count > 0; --count) add_literal(cases[index]);
  }
  if (swarm_.percent(20)) add_literal(merge);
  operands[1] = edge_to(default_case < cases.size() ? cases[default_case] : merge);
  effect(spv::OpSelectionMerge, {merge.label, spv::SelectionControlMaskNone});
  effect(spv::OpSwitch, std::move(operands));

  Target* const outer = std::exchange(switch_merge_, &merge);
  for (size_t index = 0; index < cases.size(); ++index) {
    begin(cases[index]);
    nested_block(index + 1 < cases.size() && swarm_.percent(35) ? cases[index + 1] : merge);
  }
  switch_merge_ = outer;
  begin(merge);
}

void FunctionWriter::loop() {
  if (nesting_ >= kMaxNesting - 1) return;
  enum class Test : uint8_t { kInHeader, kInOwnBlock, kAtEnd };
  const Test place = swarm_.one_of({Test::kInHeader, Test::kInOwnBlock, Test::kAtEnd});
  const Count count = draw_count(swarm_, module_, expressions_);
  Target header = new_target();
  Target body = new_target();
  Target latch = new_target();
  Target merge = new_target();
  const Id preheader = block_;
  branch(header);

  // The header's phis get their second sources when the latch is written.
  std::vector<Value>& values = expressions_.available;
  expressions_.code.push_back({spv::OpLabel, 0, block_ = header.label});
  const size_t first_phi = expressions_.code.size();
  for (size_t slot = 0; slot < slot_count_; ++slot) {
    values[slot].id = expressions_.emit(spv::OpPhi, values[slot].type, {values[slot].id, preheader});
    values.push_back(values[slot]);
  }
  const Id counter = expressions_.emit(spv::OpPhi, count.type, {count.first, preheader});
  values.push_back({counter, count.type});
  const auto test = [&](Id value) { return expressions_.emit(count.test, kBool, {value, count.bound}); };

  const Id condition = place == Test::kInHeader ? test(counter) : 0;
  effect(spv::OpLoopMerge, {merge.label, latch.label, spv::LoopControlMaskNone});
  if (place == Test::kInHeader) branch_if(condition, body, merge);
  if (place == Test::kAtEnd) branch(body);
  if (place == Test::kInOwnBlock) {
    Target tester = new_target();
    branch(tester);
    begin(tester);
    branch_if(test(counter), body, merge);
  }

  const auto outer = std::tuple(loop_merge_, loop_continue_, switch_merge_);
  std::tie(loop_merge_, loop_continue_, switch_merge_) = std::tuple(&merge, &latch, nullptr);
  begin(body);
  nested_block(latch);
  std::tie(loop_merge_, loop_continue_, switch_merge_) = outer;

  // Even a latch that nothing reaches must lead back to the header.
  Id next = counter;
  if (latch.edges.empty()) {
    expressions_.code.push_back({spv::OpLabel, 0, block_ = latch.label});
    for (size_t slot = 0; slot < slot_count_; ++slot) values[slot].id = expressions_.code[first_phi + slot].result;
    branch(header);
  } else {
    begin(latch);
    if (swarm_.percent(30)) shuffle_slots();
    next = expressions_.emit(spv::OpIAdd, count.type, {counter, count.step});
    place == Test::kAtEnd ? branch_if(test(next), header, merge) : branch(header);
  }
  Operands carried = header.edges.back().slots;
  carried.push_back(next);
  for (size_t index = 0; index < carried.size(); ++index) {
    Operands& sources = expressions_.code[first_phi + index].operands;
    sources.insert(sources.end(), {carried[index], latch.label});
  }
  begin(merge);
}

// A break or a continue with no selection around it.
void FunctionWriter::conditional_jump() {
  Target* const target = jump_target();
  if (target == nullptr) return;
  const Id condition = expressions_.value(kBool, 1);
  Target rest = new_target();
  const bool is_inverted = swarm_.percent(50);
  branch_if(condition, is_inverted ? rest : *target, is_inverted ? *target : rest);
  begin(rest);
}

}  // namespace shakedown::fuzz::spirv
