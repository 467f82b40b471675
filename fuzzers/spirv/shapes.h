// Expressions in the shapes that opt_algebraic matches, read from its own table, so that a new rule is aimed at with no
// edit here. A third of them are near misses, which a rule that matches too much would take for the real thing.

#pragma once

#include <vector>

#include "fuzzers/spirv/expressions.h"

namespace shakedown::fuzz::spirv {

// Evenly over rules and invented patterns, and then over sizes. They are fit only for an output. There may be none; or
// a second that is a near miss of the first, which a pass must not take for the same value.
std::vector<Value> loose_shapes(Expressions& expressions);

// 0 if none of the rules that it tries can give the type exactly.
Id exact_shape(Expressions& expressions, Numeric type, int depth);

}  // namespace shakedown::fuzz::spirv
