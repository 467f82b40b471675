// Invents patterns that no algebraic rule has yet. A rule that is written tomorrow, by us or for another compiler, will
// most likely match an operation on a special number, or one operation on the result of another.
//
//   (fmax a 1)      (umin (iand a #b) a)

#pragma once

#include <span>

#include "fuzzers/random.h"
#include "passes/ssa/algebraic/notation.h"

namespace shakedown::fuzz {

// The share of shapes whose pattern is invented.
inline constexpr unsigned kInventedPercent = 45;

// It is made of `ops`. Half start with `root`, which the caller draws from the rules that there are, since rules gather
// around a few operations. Its base types agree, but there may be no sizes and widths that do.
ssa::algebraic::Term invent_pattern(Random& random, ssa::Op root, std::span<const ssa::Op> ops);

}  // namespace shakedown::fuzz
