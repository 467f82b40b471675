// Follows the tables under "Precision of Individual Operations" in the Vulkan specification. True values come from the
// host's library in double precision, which is far finer than any bound here.

#include "oracles/arithmetic/formulas.h"

#include <array>
#include <numbers>

#include "core/support/assert.h"

namespace shakedown::interpreter::arithmetic {
namespace {

using ssa::Op;
using std::numbers::ln2;
using std::numbers::pi;

struct Tolerances {
  double exp_ulps;    // Plus twice the operand's magnitude.
  double log_near_1;  // Absolute, on [0.5, 2].
  double sin_cos;     // Absolute, on [-pi, pi].
  double atan_ulps;
};

const Tolerances& tolerances(const Estimate& x) {
  static constexpr Tolerances kForHalves = {.exp_ulps = 1, .log_near_1 = 0x1p-7, .sin_cos = 0x1p-7, .atan_ulps = 5};
  static constexpr Tolerances kForSingles = {
      .exp_ulps = 3, .log_near_1 = 0x1p-21, .sin_cos = 0x1p-11, .atan_ulps = 4096};
  return x.format().size == 16 ? kForHalves : kForSingles;
}

// What the host's library meant by `value`, if it is right to a few ULP.
Range from_host(double value) { return hull(Range::point(value * (1 - 0x1p-50)), Range::point(value * (1 + 0x1p-50))); }

Range monotone(double (*function)(double), Range x) {
  const Range at_low = from_host(function(x.low));
  return x.is_point() ? at_low : hull(at_low, from_host(function(x.high)));
}

// `rate` is the natural logarithm of the base.
Estimate exponential(double (*function)(double), double rate, const Estimate& x) {
  if (!x.is_bounded()) return x;
  const Range reach = x.reach();
  const double carried = x.error() == 0 ? 0 : function(reach.high) * -std::expm1(-rate * x.error());
  return x.within_ulps(monotone(function, x.truth()), carried, tolerances(x).exp_ulps + 2 * reach.magnitude());
}

Estimate logarithm(double (*function)(double), double rate, const Estimate& x) {
  const Range reach = x.reach();
  if (reach.low <= 0) return x.unbounded();
  const Range truth = monotone(function, x.truth());
  const double carried = x.error() / (rate * reach.low);
  const Estimate near_1 = x.with_error(truth, carried + tolerances(x).log_near_1);
  if (reach.low >= 0.5 && reach.high <= 2) return near_1;
  const Estimate elsewhere = x.within_ulps(truth, carried, 3);
  return reach.overlaps({0.5, 2}) ? either(near_1, elsewhere) : elsewhere;
}

Estimate exp(const Estimate& x) { return exponential(std::exp, 1, x); }
Estimate exp2(const Estimate& x) { return exponential(std::exp2, ln2, x); }
Estimate log(const Estimate& x) { return logarithm(std::log, 1, x); }
Estimate log2(const Estimate& x) { return logarithm(std::log2, ln2, x); }

// The formula reaches 0 to a positive power only by way of an infinity, but it does reach it.
Estimate pow(const Estimate& x, const Estimate& y) { return x.truth().is_zero() ? x : exp2(y * log2(x)); }

Estimate inverse_sqrt(const Estimate& x) {
  if (x.truth().low <= 0) return x.unbounded();
  return x.within_ulps(Range::point(1) / monotone(std::sqrt, x.truth()), 0, 2);
}

// As 1 / inversesqrt(x): 2 ULP, then 2.5, and a little for their product. The error is relative, so sqrt(0) is 0.
Estimate sqrt(const Estimate& x) {
  const double least = x.reach().low;
  if (least < 0) return x.unbounded();
  const Range truth = monotone(std::sqrt, x.truth());
  const double carried = x.error() == 0 ? 0 : x.error() / (truth.low + std::sqrt(least));
  return x.with_error(truth, carried + 4.52 * x.promised_format().epsilon() * (truth.magnitude() + carried));
}

Estimate sin(const Estimate& x) {
  const Range angle = x.truth();
  if (angle.magnitude() > pi) return x.unbounded();
  Range truth = hull(from_host(std::sin(angle.low)), from_host(std::sin(angle.high)));
  if (angle.contains(pi / 2)) truth = hull(truth, from_host(1));
  if (angle.contains(-pi / 2)) truth = hull(truth, from_host(-1));
  return x.with_error(truth, tolerances(x).sin_cos);
}

Estimate cos(const Estimate& x) {
  const Range angle = {x.truth().least_magnitude(), x.truth().magnitude()};
  return angle.high > pi ? x.unbounded() : x.with_error(monotone(std::cos, angle), tolerances(x).sin_cos);
}

// On the negative x axis the sign of a zero y, which nothing preserves, decides between pi and -pi.
Estimate atan2(const Estimate& y, const Estimate& x) {
  if (y.truth().contains(0) && x.truth().low <= 0) return x.unbounded();
  const auto along_x = [&](double height) {
    return hull(from_host(std::atan2(height, x.truth().low)), from_host(std::atan2(height, x.truth().high)));
  };
  return x.within_ulps(hull(along_x(y.truth().low), along_x(y.truth().high)), 0, tolerances(x).atan_ulps);
}

// asin and acos are atan2 of x and sqrt(1 - x * x), in one order or the other. That point is on the unit circle,
// and an error in the root turns it by an angle whose sine is the error times x, over the new radius.
Estimate arc(double (*function)(double), const Estimate& x) {
  const Estimate other = sqrt(x.constant(1) - x * x);
  if (other.error() >= 0.5) return x.unbounded();
  const double turn = std::asin(other.error() * x.truth().magnitude() / (1 - other.error()));
  return x.within_ulps(monotone(function, x.truth()), turn, tolerances(x).atan_ulps);
}

Estimate sinh(const Estimate& x) { return (exp(x) - exp(-x)) * x.constant(0.5); }
Estimate cosh(const Estimate& x) { return (exp(x) + exp(-x)) * x.constant(0.5); }

Estimate times_rounded(const Estimate& x, double factor) { return x * x.rounded(from_host(factor), 0, factor); }

// `whole` is floor or trunc. A quotient that may land on either side of an integer is off by a whole step.
Estimate remainder(Range (*whole)(Range), const Estimate& x, const Estimate& y) {
  const Estimate quotient = x / y;
  const double error = whole(quotient.reach()).is_point() ? 0 : std::ceil(quotient.error());
  return x - y * x.with_error(whole(quotient.truth()), error);
}

// x * (1 - a) + y * a, and the two forms that distributing gives.
Estimate mix(const Estimate& x, const Estimate& y, const Estimate& a) {
  const std::array expanded = {x, -(x * a), y * a};
  return either(either(x * (x.constant(1) - a) + y * a, x + (y - x) * a), sum_in_any_order(expanded));
}

Estimate saturate(const Estimate& x) {
  if (x.reach().high <= 0) return x.constant(0);
  if (x.reach().low >= 1) return x.constant(1);
  return x.with_error(clamp(x.truth(), Range::point(0), Range::point(1)), x.error());
}

Estimate smoothstep(const Estimate& edge0, const Estimate& edge1, const Estimate& x) {
  const Estimate width = edge1 - edge0;
  const Estimate t = saturate(either((x - edge0) / width, x / width - edge0 / width));
  const Estimate square = t * t;
  const Estimate three = x.constant(3);
  const Estimate twice = x.constant(2) * t;
  return either(square * (three - twice), square * three - square * twice);
}

}  // namespace

Estimate estimate(Op op, const Estimate& x) {
  const Estimate one = x.constant(1);
  switch (op) {
    case Op::kSqrt: return sqrt(x);
    case Op::kInverseSqrt: return inverse_sqrt(x);
    case Op::kExp: return exp(x);
    case Op::kExp2: return exp2(x);
    case Op::kLog: return log(x);
    case Op::kLog2: return log2(x);
    case Op::kRadians: return times_rounded(x, pi / 180);
    case Op::kDegrees: return times_rounded(x, 180 / pi);
    case Op::kSin: return sin(x);
    case Op::kCos: return cos(x);
    case Op::kTan: return sin(x) / cos(x);
    case Op::kAsin: return arc(std::asin, x);
    case Op::kAcos: return arc(std::acos, x);
    case Op::kAtan: return x.within_ulps(monotone(std::atan, x.truth()), 0, tolerances(x).atan_ulps);
    case Op::kSinh: return sinh(x);
    case Op::kCosh: return cosh(x);
    case Op::kTanh: return sinh(x) / cosh(x);
    case Op::kAsinh: return log(x + sqrt(x * x + one));
    case Op::kAcosh: return log(x + sqrt(x * x - one));
    case Op::kAtanh: return log((one + x) / (one - x)) * x.constant(0.5);
    default: fail("no formula of one operand");
  }
}

Estimate estimate(Op op, const Estimate& x, const Estimate& y) {
  switch (op) {
    case Op::kFAdd: return x + y;
    case Op::kFSub: return x - y;
    case Op::kFMul: return x * y;
    case Op::kFDiv: return x / y;
    case Op::kFRem: return remainder(trunc, x, y);
    case Op::kFMod: return remainder(floor, x, y);
    case Op::kPow: return pow(x, y);
    case Op::kAtan2: return atan2(x, y);
    default: fail("no formula of two operands");
  }
}

Estimate estimate(Op op, const Estimate& x, const Estimate& y, const Estimate& z) {
  switch (op) {
    case Op::kFma: return x * y + z;
    case Op::kMix: return mix(x, y, z);
    case Op::kSmoothStep: return smoothstep(x, y, z);
    default: fail("no formula of three operands");
  }
}

}  // namespace shakedown::interpreter::arithmetic
