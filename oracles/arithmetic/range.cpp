// The host rounds to nearest. Each operation finds out exactly on which side of that result the truth lies, and so
// never has to change the rounding mode.

#include "oracles/arithmetic/range.h"

#include <utility>

#include "oracles/arithmetic/float_format.h"

namespace shakedown::interpreter::arithmetic {
namespace {

// `excess` has the sign of the true value less `nearest`.
Range enclose(double nearest, double excess) {
  if (excess < 0) return {std::nextafter(nearest, -kInfinity), nearest};
  if (excess > 0) return {nearest, std::nextafter(nearest, kInfinity)};
  return Range::point(nearest);
}

// With the larger term first, both subtractions are exact (Dekker's Fast2Sum).
Range sum(double a, double b) {
  if (std::abs(a) < std::abs(b)) std::swap(a, b);
  const double nearest = a + b;
  return enclose(nearest, b - (nearest - a));
}

Range product(double a, double b) {
  const double nearest = a * b;
  if (std::abs(nearest) > 0x1p-900) return enclose(nearest, std::fma(a, b, -nearest));

  // The excess would underflow, so look for it with the exponents taken out.
  int a_exponent = 0;
  int b_exponent = 0;
  const double a_significand = std::frexp(a, &a_exponent);
  const double b_significand = std::frexp(b, &b_exponent);
  return enclose(nearest, std::fma(a_significand, b_significand, -std::ldexp(nearest, -a_exponent - b_exponent)));
}

Range quotient(double a, double b) {
  const double nearest = a / b;
  if (std::isinf(nearest)) return enclose(nearest, -nearest);
  const Range back = product(nearest, b);
  if (back.high > a) return enclose(nearest, -b);
  return enclose(nearest, back.low < a ? b : 0);
}

Range over_corners(Range (*operation)(double, double), Range a, Range b) {
  const auto along_a = [&](double end) {
    return a.is_point() ? operation(a.low, end) : hull(operation(a.low, end), operation(a.high, end));
  };
  return b.is_point() ? along_a(b.low) : hull(along_a(b.low), along_a(b.high));
}

// The integers nearest to `value`: two of them on a tie.
Range nearest_integers(double value) {
  if (value < 0) return -nearest_integers(-value);
  const double whole = std::floor(value);
  const double rest = value - whole;
  return {rest > 0.5 ? whole + 1 : whole, rest < 0.5 ? whole : whole + 1};
}

}  // namespace

Range operator+(Range a, Range b) {
  if (a.is_point() && b.is_point()) return sum(a.low, b.low);
  return {sum(a.low, b.low).low, sum(a.high, b.high).high};
}

Range operator*(Range a, Range b) { return a.is_zero() || b.is_zero() ? Range() : over_corners(product, a, b); }
Range operator/(Range a, Range b) { return over_corners(quotient, a, b); }

Range scaled(Range a, int exponent) {
  const auto scale = [exponent](double value) {
    const double nearest = std::ldexp(value, exponent);
    return std::isinf(nearest) ? Range::point(nearest) : enclose(nearest, value - std::ldexp(nearest, -exponent));
  };
  return {scale(a.low).low, scale(a.high).high};
}

Range round_ties_either_way(Range a) { return {nearest_integers(a.low).low, nearest_integers(a.high).high}; }

Range round_ties_to_even(Range a) {
  const auto even = [](Range choices) { return std::fmod(choices.low, 2) == 0 ? choices.low : choices.high; };
  return {even(nearest_integers(a.low)), even(nearest_integers(a.high))};
}

}  // namespace shakedown::interpreter::arithmetic
