#include "oracles/arithmetic/floats.h"

#include <array>

#include "oracles/arithmetic/float_scalar.h"
#include "oracles/arithmetic/formulas.h"
#include "oracles/arithmetic/integers.h"

namespace shakedown::interpreter::arithmetic {
namespace {

using ssa::Op;

// Whether something holds, over all the values that the operands may have.
enum class Holds : uint8_t { kNever, kSometimes, kAlways };

Holds operator!(Holds holds) {
  if (holds == Holds::kSometimes) return holds;
  return holds == Holds::kNever ? Holds::kAlways : Holds::kNever;
}

Holds both(Holds a, Holds b) { return std::min(a, b); }
Holds any(Holds a, Holds b) { return std::max(a, b); }

Holds less(Range a, Range b) {
  if (a.high < b.low) return Holds::kAlways;
  return a.low < b.high ? Holds::kSometimes : Holds::kNever;
}

Holds equal(Range a, Range b) { return !any(less(a, b), less(b, a)); }

Scalar boolean(Holds holds) {
  return holds == Holds::kSometimes ? Scalar::true_or_false() : Scalar::exact(holds == Holds::kAlways ? 1 : 0);
}

// 1 where it holds, and 0 where it does not.
Range indicator(Holds holds) { return {holds == Holds::kAlways ? 1.0 : 0.0, holds == Holds::kNever ? 0.0 : 1.0}; }

constexpr Range kZero;

Holds is_poison(Op op, Range x, Range y, Range z) {
  switch (op) {
    case Op::kFRem:
    case Op::kFMod: return equal(y, kZero);
    case Op::kPow: return any(less(x, kZero), both(!less(kZero, x), !less(kZero, y)));
    case Op::kAtan2: return both(equal(x, kZero), equal(y, kZero));
    case Op::kFClamp:
    case Op::kNClamp: return less(z, y);
    case Op::kSmoothStep: return !less(x, y);
    default: return Holds::kNever;
  }
}

Range fract(Range x) {
  const Range whole = floor(x);
  return whole.is_point() ? x - whole : Range{0, 1};
}

// The true result of an operation that must be exact or correctly rounded.
std::optional<Range> true_result(Op op, Range x, Range y, Range z) {
  switch (op) {
    case Op::kFToF: return x;
    case Op::kFNeg: return -x;
    case Op::kFAbs: return Range{x.least_magnitude(), x.magnitude()};
    case Op::kFSign: return indicator(less(kZero, x)) - indicator(less(x, kZero));
    case Op::kFAdd: return x + y;
    case Op::kFSub: return x - y;
    case Op::kFMul: return x * y;
    case Op::kFMin:
    case Op::kNMin: return minimum(x, y);
    case Op::kFMax:
    case Op::kNMax: return maximum(x, y);
    case Op::kFClamp:
    case Op::kNClamp: return clamp(x, y, z);
    case Op::kStep: return indicator(!less(y, x));
    case Op::kFloor: return floor(x);
    case Op::kCeil: return ceil(x);
    case Op::kTrunc: return trunc(x);
    case Op::kRound: return round_ties_either_way(x);
    case Op::kRoundEven: return round_ties_to_even(x);
    case Op::kFract: return fract(x);
    default: return std::nullopt;
  }
}

Scalar float_result(const Lane& lane, Range x, Range y, Range z) {
  const Holds poison = is_poison(lane.op, x, y, z);
  if (poison != Holds::kNever) return poison == Holds::kAlways ? Scalar::undefined() : Scalar::unknown();

  const FloatFormat& format = float_format(lane.result_size);
  const bool is_rearranged =
      lane.bounds == Bounds::kRearranged && (lane.op == Op::kFAdd || lane.op == Op::kFSub || lane.op == Op::kFMul);
  if (const auto truth = true_result(lane.op, x, y, z); truth && !is_rearranged) return rounded_result(format, *truth);

  const auto operand = [&](Range value) { return Estimate(format, lane.bounds, value); };
  if (lane.operands.size() == 1) return estimate(lane.op, operand(x)).result();
  if (lane.operands.size() == 2) return estimate(lane.op, operand(x), operand(y)).result();
  return estimate(lane.op, operand(x), operand(y), operand(z)).result();
}

// Too small a value must become zero here, where elsewhere it only may.
Scalar quantize_to_half(Range x) {
  if (x.magnitude() > kHalf.largest()) return Scalar::unknown();
  const auto flushed = [](double value) { return std::abs(value) < kHalf.least_normal() ? 0 : value; };
  const Range half = kept_or_flushed(kHalf, {kHalf.round_down(x.low), kHalf.round_up(x.high)});
  return rounded_result(kSingle, {flushed(half.low), flushed(half.high)});
}

Scalar ldexp(const Lane& lane) {
  const FloatFormat& format = float_format(lane.size());
  const std::optional<Range> x = float_operand(format, lane[0]);
  if (!lane[1].is_exact()) return Scalar::unknown();
  const Integer exponent = as_signed(lane[1].bits, lane.size(1));
  if (exponent > format.max_exponent + 1) return Scalar::undefined();
  if (!x) return Scalar::unknown();

  // Every double underflows long before the least exponent that is used.
  const Range truth = scaled(*x, static_cast<int>(std::max<Integer>(exponent, -3000)));
  if (truth.least_magnitude() > format.largest()) return Scalar::undefined();
  return rounded_result(format, exponent < format.min_exponent() ? hull(truth, kZero) : truth);
}

Scalar frexp(const Lane& lane) {
  const FloatFormat& format = float_format(lane.size());
  const std::optional<Range> x = float_operand(format, lane[0]);
  if (!x) return lane[0].is_exact() ? Scalar::undefined() : Scalar::unknown();
  const bool is_one_binade = !x->contains(0) && format.exponent_of(x->low) == format.exponent_of(x->high);
  if (!is_one_binade && !x->is_zero()) return Scalar::unknown();

  // The significand is in [0.5, 1).
  const int exponent = x->is_zero() ? 0 : format.exponent_of(x->low) + 1;
  if (lane.op == Op::kFrexpExponent) return Scalar::exact(wrapped(exponent, lane.result_size));
  return rounded_result(format, scaled(*x, -exponent));
}

Scalar to_integer(Range x, unsigned size) {
  const Range whole = trunc(x);
  return whole.is_point() ? Scalar::exact(wrapped(static_cast<Integer>(whole.low), size)) : Scalar::unknown();
}

}  // namespace

// An undefined operand may be any value, and so one that does not fit.
Outcome conversion_outcome(const Lane& lane) {
  if (lane[0].state == Scalar::State::kUnknown) return Outcome::kUndecided;
  const std::optional<Range> x = float_operand(float_format(lane.size()), lane[0]);
  if (!x) return Outcome::kUndefinedBehaviour;

  const double span = power_of_two(static_cast<int>(lane.result_size));
  const double least = lane.op == Op::kFToS ? -span / 2 : 0;
  const Holds fits = both(!less(trunc(*x), Range::point(least)), less(*x, Range::point(least + span)));
  if (fits == Holds::kSometimes) return Outcome::kUndecided;
  return fits == Holds::kAlways ? Outcome::kDefined : Outcome::kUndefinedBehaviour;
}

Scalar evaluate_float(const Lane& lane) {
  if (lane.op == Op::kLdexp) return ldexp(lane);
  if (lane.op == Op::kFrexpSignificand || lane.op == Op::kFrexpExponent) return frexp(lane);

  std::array<Range, 3> operands;
  for (unsigned index = 0; index < lane.operands.size(); ++index) {
    const std::optional<Range> operand = float_operand(float_format(lane.size()), lane[index]);
    if (!operand) return Scalar::unknown();
    operands[index] = *operand;
  }

  // With no NaN left, the ordered and unordered comparisons are the same.
  const auto [x, y, z] = operands;
  switch (lane.op) {
    case Op::kFEq:
    case Op::kFEqUnordered: return boolean(equal(x, y));
    case Op::kFNe:
    case Op::kFNeUnordered: return boolean(!equal(x, y));
    case Op::kFLt:
    case Op::kFLtUnordered: return boolean(less(x, y));
    case Op::kFLe:
    case Op::kFLeUnordered: return boolean(!less(y, x));
    case Op::kIsNan:
    case Op::kIsInf: return boolean(Holds::kNever);
    case Op::kFToS:
    case Op::kFToU: return to_integer(x, lane.result_size);
    case Op::kQuantizeToF16: return quantize_to_half(x);
    default: return float_result(lane, x, y, z);
  }
}

Scalar evaluate_dot(const Vector& left, const Vector& right, Bounds bounds) {
  const FloatFormat& format = float_format(left.type.bits);
  const Estimate zero(format, bounds, kZero);
  std::array terms = {zero, zero, zero, zero};
  for (unsigned component = 0; component < left.type.components; ++component) {
    const std::optional<Range> x = float_operand(format, left.components[component]);
    const std::optional<Range> y = float_operand(format, right.components[component]);
    if (!x || !y) return Scalar::unknown();
    terms[component] = Estimate(format, bounds, *x) * Estimate(format, bounds, *y);
  }
  return sum_in_any_order(std::span(terms).first(left.type.components)).result();
}

}  // namespace shakedown::interpreter::arithmetic
