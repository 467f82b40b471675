// Invents patterns that no algebraic rule has yet. A rule that is written tomorrow, by us or for another compiler, will
// most likely match an operation on a special number, or one operation on the result of another.
//
//   (fmax a 1)      (umin (iand a #b) a)

#pragma once

#include <span>
#include <vector>

#include "fuzzers/random.h"
#include "passes/ssa/algebraic/notation.h"

namespace shakedown::fuzz {

// The share of shapes whose pattern is invented.
inline constexpr unsigned kInventedPercent = 45;

// It is made of `ops`. Rules gather around a few operations, so it favours those that start the `known` patterns, each
// of which must be one of `ops`. Its base types agree, but there may be no sizes and widths that do.
class PatternInventor {
 public:
  PatternInventor(std::span<const ssa::algebraic::Term> known, std::vector<ssa::Op> ops);

  ssa::algebraic::Term invent(Random& random) const;

 private:
  std::vector<ssa::Op> ops_;
  std::vector<ssa::Op> roots_;       // One for each known pattern.
  std::vector<ssa::Op> favourites_;  // The same, with none twice.
};

}  // namespace shakedown::fuzz
