// What can be known of a loop before it runs: its ways out, its induction variables and its trip count.
//
// A trip count comes from running the exit's condition through fold(), one trip at a time. So it is right for every
// comparison, step and size, wrapping included, and the folding oracle sees all of the arithmetic.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/ssa/shader.h"

namespace shakedown::ssa {

// In the order of the text, and without those of inner loops.
struct LoopJumps {
  std::vector<Jump*> breaks;
  std::vector<Jump*> continues;
};

LoopJumps find_jumps(const Region& body);

// A phi of the header that starts as a constant, and whose next value follows from constants and from others like it.
struct InductionVariable {
  Phi* phi;
  ConstantValue first;
  ConstantValue last;  // In the trip that takes the exit.
};

// An if that no trip can pass by, and one arm of which always leaves the loop.
struct LoopExit {
  If* branch;
  bool leaves_when;

  // How many trips take the other arm first. The loop may end sooner, by another way out.
  std::optional<uint32_t> trip_count = {};
  std::vector<InductionVariable> induction_variables = {};  // Those that the count comes from.
};

struct LoopInfo {
  LoopJumps jumps;
  std::vector<LoopExit> exits;

  // The exit with the least trip count; null if none has one.
  const LoopExit* limiting_exit() const;
};

// A trip count above `max_trip_count` is left unknown.
LoopInfo analyze_loop(const Loop& loop, uint32_t max_trip_count);

// What a value of the loop is in the trip that has `trips` before it, if that follows from constants.
std::optional<ConstantValue> value_in_trip(const Loop& loop, Value& value, uint32_t trips);

}  // namespace shakedown::ssa
