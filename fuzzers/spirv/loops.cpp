// Loops, with their tests in every place, one counted exit or two, and continue constructs of any size.

#include <utility>

#include "fuzzers/spirv/function.h"

namespace shakedown::fuzz::spirv {
namespace {

constexpr int kMaxLoopDepth = 3;

// Around the greatest count that unrollers tend to take on.
constexpr int kLongTrips = 32;

}  // namespace

void FunctionWriter::loop() {
  if (nesting_ >= kMaxNesting - 1 || loop_depth_ >= kMaxLoopDepth) return;
  enum class Test : uint8_t { kInHeader, kInOwnBlock, kAtEnd };
  const Test place = swarm_.one_of({Test::kInHeader, Test::kInOwnBlock, Test::kAtEnd});
  std::vector<Counted> counts = {{Counter(expressions_, swarm_.between(0, 4 - loop_depth_))}};
  const bool is_dense = swarm_.has(Feature::kDenseBranches);
  if (swarm_.percent(is_dense ? 45 : 30)) counts.push_back({Counter(expressions_, swarm_.between(0, 4))});
  Target header = new_target();
  Target body = new_target();
  Target latch = new_target();
  Target merge = new_target();
  const size_t first_phi = begin_header(header, counts);
  ++loop_depth_;

  const Counted& main = counts.front();
  const Id condition = place == Test::kInHeader ? main.counter.test(expressions_, main.value) : 0;
  effect(spv::OpLoopMerge, {merge.label, latch.label, spv::LoopControlMaskNone});
  if (place == Test::kInHeader) leave_or_go_on(main, condition, merge, body);
  if (place == Test::kAtEnd) branch(body);
  if (place == Test::kInOwnBlock) {
    Target tester = new_target();
    branch(tester);
    begin(tester);
    // What these compute dominates every exit, so it may be used after the loop with no phi.
    statements_without_exit(swarm_.between(0, 2));
    exit_if_counted(main, body, merge);
  }

  const size_t outer_values = expressions_.available.size();
  const Exits outer = std::exchange(exits_, {&merge, &latch, nullptr, nullptr, exits_.may_return});
  begin(body);
  if (counts.size() > 1) second_exit(counts.back(), merge);
  nested_block(latch);
  exits_ = outer;
  expressions_.available.resize(outer_values);

  // Even a latch that nothing reaches must lead back to the header.
  latch.edges.empty() ? begin_unreachable(latch.label) : begin(latch);
  if (swarm_.percent(30)) shuffle_slots();
  if (swarm_.percent(20)) statements_without_exit(1);
  Operands stepped;
  for (const Counted& count : counts) {
    const auto once = [&] { return count.counter.step(expressions_, count.value); };
    const auto twice = [&] { return count.counter.step(expressions_, once()); };
    if (swarm_.percent(is_dense ? 70 : 88)) {
      stepped.push_back(once());
      continue;
    }
    // A step in each arm of a selection makes an induction variable only if the two agree.
    const bool agrees = &count == &main || swarm_.percent(50);
    const Id side = expressions_.value(kBool, 0);
    stepped.push_back(
        choose(side, module_.type(count.counter.type()), once, [&] { return agrees ? once() : twice(); }));
  }
  if (place == Test::kAtEnd) {
    // A counter that leaves at once would pass by its bound if it were stepped first.
    const bool tests_stepped = main.counter.takes_a_step() && swarm_.percent(70);
    leave_or_go_on(main, main.counter.test(expressions_, tests_stepped ? stepped.front() : main.value), merge, header);
  } else {
    branch(header);
  }
  end_back_edge(header, first_phi, stepped);
  --loop_depth_;
  expressions_.available.resize(outer_values);
  begin(merge);
}

// The header is its own continue target. It is small, so it may run for long.
void FunctionWriter::loop_of_one_block() {
  if (nesting_ >= kMaxNesting || loop_depth_ >= kMaxLoopDepth) return;
  const bool is_long = loop_depth_ == 0 && is_entry_point_ && swarm_.percent(25);
  const int trips = is_long ? swarm_.one_of({8, 16, kLongTrips - 1, kLongTrips, kLongTrips + 1}) : swarm_.between(0, 4);
  Counted count = {Counter(expressions_, trips)};
  Target header = new_target();
  Target merge = new_target();
  const size_t first_phi = begin_header(header, {&count, 1});
  Value& sum = expressions_.available[0];
  if (!is_long) {
    assign_slot();
  } else if (sum.type.is_int() && count.counter.type().is_int()) {
    const Id term = expressions_.convert({count.value, count.counter.type()}, sum.type);
    sum.id = expressions_.emit(spv::OpIAdd, sum.type, {sum.id, term});
  }
  shuffle_slots();
  const Id stepped = count.counter.step(expressions_, count.value);
  const Id condition = count.counter.test(expressions_, count.value);
  effect(spv::OpLoopMerge, {merge.label, header.label, spv::LoopControlMaskNone});
  leave_or_go_on(count, condition, merge, header);
  end_back_edge(header, first_phi, {stepped});
  begin(merge);
}

// do { ... } while (false), as inliners and structurisers write for a jump forward.
void FunctionWriter::loop_of_one_trip() {
  if (nesting_ >= kMaxNesting - 1) return;
  Target header = new_target();
  Target body = new_target();
  Target latch = new_target();
  Target merge = new_target();
  const size_t first_phi = begin_header(header, {});
  effect(spv::OpLoopMerge, {merge.label, latch.label, spv::LoopControlMaskNone});
  branch(body);
  const bool has_latch = swarm_.percent(50);
  const Exits outer =
      std::exchange(exits_, {&merge, has_latch ? &latch : nullptr, nullptr, nullptr, exits_.may_return});
  const size_t outer_values = expressions_.available.size();
  begin(body);
  swarm_.percent(15) ? ladder() : conditional_jump();
  nested_block(has_latch ? latch : merge);
  expressions_.available.resize(outer_values);
  exits_ = outer;
  latch.edges.empty() ? begin_unreachable(latch.label) : begin(latch);
  has_latch ? branch_if(module_.constant(kBool, 0), header, merge) : branch(header);
  end_back_edge(header, first_phi, {});
  begin(merge);
}

// Gives the place of the first phi. The slots' phis come first, and the counters' follow.
size_t FunctionWriter::begin_header(Target& header, std::span<Counted> counts) {
  const Id preheader = block_;
  branch(header);
  std::vector<Value>& values = expressions_.available;
  expressions_.code.push_back({spv::OpLabel, 0, block_ = header.label});
  const size_t first_phi = expressions_.code.size();
  for (size_t slot = 0; slot < slot_count_; ++slot) {
    values[slot].id = expressions_.emit(spv::OpPhi, values[slot].type, {values[slot].id, preheader});
    values.push_back(values[slot]);
  }
  for (Counted& count : counts) {
    count.value = expressions_.emit(spv::OpPhi, count.counter.type(), {count.counter.first(), preheader});
    values.push_back({count.value, count.counter.type()});
  }
  return first_phi;
}

void FunctionWriter::end_back_edge(const Target& header, size_t first_phi, const Operands& stepped) {
  const Edge& edge = header.edges.back();
  Operands carried = edge.slots;
  carried.insert(carried.end(), stepped.begin(), stepped.end());
  for (size_t index = 0; index < carried.size(); ++index) {
    Operands& sources = expressions_.code[first_phi + index].operands;
    sources.insert(swarm_.percent(70) ? sources.end() : sources.begin(), {carried[index], edge.from});
  }
}

void FunctionWriter::statements_without_exit(int count) {
  const Exits outer = std::exchange(exits_, {.may_return = false});
  ++nesting_;
  statements(count);
  --nesting_;
  exits_ = outer;
}

void FunctionWriter::leave_or_go_on(const Counted& count, Id test, Target& way_out, Target& onward) {
  count.counter.leaves_when() ? branch_if(test, way_out, onward) : branch_if(test, onward, way_out);
}

void FunctionWriter::exit_if_counted(const Counted& count, Target& rest, Target& merge) {
  const Id condition = count.counter.test(expressions_, count.value);
  Target way_out = new_target();
  const bool has_own_block = swarm_.percent(40);
  if (has_own_block) effect(spv::OpSelectionMerge, {rest.label, spv::SelectionControlMaskNone});
  leave_or_go_on(count, condition, has_own_block ? way_out : merge, rest);
  if (!has_own_block) return;
  const size_t outer_values = expressions_.available.size();
  begin(way_out);
  swarm_.percent(50) ? assign_slot() : observe();
  branch(merge);
  expressions_.available.resize(outer_values);
}

// A continue may come before it, so the loop cannot rely on it to end.
void FunctionWriter::second_exit(const Counted& count, Target& merge) {
  ++nesting_;
  if (swarm_.percent(25)) conditional_jump();
  statements(swarm_.between(0, 1));
  --nesting_;
  if (block_ == 0) return;
  Target rest = new_target();
  exit_if_counted(count, rest, merge);
  begin(rest);
}

}  // namespace shakedown::fuzz::spirv
