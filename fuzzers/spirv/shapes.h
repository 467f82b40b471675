// Expressions in the shapes that opt_algebraic matches, read from its own table, so that a new rule is aimed at with no
// edit here. A third of them are near misses, which a rule that matches too much would take for the real thing.

#pragma once

#include <optional>

#include "fuzzers/spirv/expressions.h"

namespace shakedown::fuzz::spirv {

// Evenly over rules, and then over sizes. It is fit only for an output.
std::optional<Value> loose_shape(Expressions& expressions);

// 0 if none of the rules that it tries can give the type exactly.
Id exact_shape(Expressions& expressions, Numeric type, int depth);

}  // namespace shakedown::fuzz::spirv
