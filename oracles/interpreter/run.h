// How one invocation ended, and what it wrote.

#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

#include "oracles/arithmetic/evaluate.h"
#include "oracles/interpreter/memory.h"

namespace shakedown::interpreter {

enum class Status : uint8_t {
  kFinished,
  kUndefinedBehaviour,
  kUndecided,  // What happens next depends on a value that is not known exactly.
  kOutOfSteps,
};

struct RunOptions {
  uint64_t step_budget = 0;
  Bounds bounds = Bounds::kAsWritten;  // For the instructions that are not precise.
};

// A set of blocks, hashed. It only guides the choice of inputs, so it does no harm that two may share a bit.
using Coverage = std::bitset<2048>;

struct Run {
  Status status = Status::kFinished;
  std::string why;             // Unless it finished: the cause, and the instruction.
  std::string_view operation;  // That instruction's name.
  uint64_t steps = 0;
  Coverage coverage;
  Memory memory;

  bool is_defined() const { return status == Status::kFinished; }
};

}  // namespace shakedown::interpreter
