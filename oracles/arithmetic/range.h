// Closed ranges of real numbers. Each operation gives the narrowest range of doubles that holds every true result.

#pragma once

#include <algorithm>
#include <cmath>

namespace shakedown::interpreter::arithmetic {

struct Range {
  double low = 0;
  double high = 0;

  static constexpr Range point(double value) { return {value, value}; }

  bool is_point() const { return low == high; }
  bool is_zero() const { return low == 0 && high == 0; }
  bool contains(double value) const { return low <= value && value <= high; }
  bool overlaps(Range other) const { return low <= other.high && other.low <= high; }

  double magnitude() const { return std::max(std::abs(low), std::abs(high)); }
  double least_magnitude() const { return contains(0) ? 0 : std::min(std::abs(low), std::abs(high)); }
};

inline Range hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
inline Range minimum(Range a, Range b) { return {std::min(a.low, b.low), std::min(a.high, b.high)}; }
inline Range maximum(Range a, Range b) { return {std::max(a.low, b.low), std::max(a.high, b.high)}; }
inline Range clamp(Range value, Range low, Range high) { return minimum(maximum(value, low), high); }

// The operands are finite. A result that overflows has an infinite end.
Range operator+(Range a, Range b);
Range operator*(Range a, Range b);
Range operator/(Range a, Range b);  // `b` does not contain zero.
inline Range operator-(Range a) { return {-a.high, -a.low}; }
inline Range operator-(Range a, Range b) { return a + -b; }

// Times two to the power of `exponent`.
Range scaled(Range a, int exponent);

inline Range floor(Range a) { return {std::floor(a.low), std::floor(a.high)}; }
inline Range ceil(Range a) { return {std::ceil(a.low), std::ceil(a.high)}; }
inline Range trunc(Range a) { return {std::trunc(a.low), std::trunc(a.high)}; }
Range round_ties_either_way(Range a);
Range round_ties_to_even(Range a);

}  // namespace shakedown::interpreter::arithmetic
