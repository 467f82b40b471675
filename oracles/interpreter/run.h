// How one invocation ended, and what it wrote.

#pragma once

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

struct Run {
  Status status = Status::kFinished;
  std::string why;             // Unless it finished: the cause, and the instruction.
  std::string_view operation;  // That instruction's name.
  uint64_t steps = 0;
  Memory memory;

  bool is_defined() const { return status == Status::kFinished; }
};

}  // namespace shakedown::interpreter
