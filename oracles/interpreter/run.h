// How one invocation ended, and what it wrote.

#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

#include "oracles/arithmetic/evaluate.h"
#include "oracles/interpreter/common_memory.h"
#include "oracles/interpreter/memory.h"

namespace shakedown::interpreter {

enum class Status : uint8_t {
  kFinished,
  kUndefinedBehaviour,
  kUndecided,  // What happens next depends on a value that is not known exactly.
  kOutOfSteps,
  kAtBarrier,  // Only with CommonMemory.
};

struct RunOptions {
  uint64_t step_budget = 0;
  Bounds bounds = Bounds::kAsWritten;  // For the instructions that are not precise.
  CommonMemory* common = nullptr;

  // As on a GPU with robust access, it goes on past undefined behaviour: a bad index, or condition, counts as 0.
  bool is_robust = false;
};

// A set of blocks, hashed. It only guides the choice of inputs, so it does no harm that two may share a bit.
using Coverage = std::bitset<2048>;

struct Run {
  Status status = Status::kFinished;
  std::string why;             // Unless it finished: the cause, and the instruction.
  std::string_view operation;  // That instruction's name.
  std::string tolerated;       // The first cause that would have stopped it, were it not robust.
  uint64_t steps = 0;
  Coverage coverage;
  Memory memory;

  bool is_defined() const { return status == Status::kFinished; }
};

}  // namespace shakedown::interpreter
