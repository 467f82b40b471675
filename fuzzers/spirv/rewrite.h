// The edit that the mutator and the crossover share.

#pragma once

#include "core/support/function_ref.h"
#include "fuzzers/spirv/analysis.h"

namespace shakedown::fuzz::spirv {

// Gives a free operand of the instruction at `place` the value that `compute` writes, unless that is 0 or the old one.
// If it says that it has, the analysis is stale.
bool rewrite_operand(Module& module, const Analysis& analysis, Swarm& swarm, size_t place,
                     FunctionRef<Id(Expressions&, Value old)> compute);

}  // namespace shakedown::fuzz::spirv
