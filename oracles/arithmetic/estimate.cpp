#include "oracles/arithmetic/estimate.h"

#include <algorithm>

#include "oracles/arithmetic/float_scalar.h"

namespace shakedown::interpreter::arithmetic {
namespace {

// How many roundings each step of rearranged code is charged with. A rewrite moves roundings about, and folds some into
// constants where we cannot see them, but it does not multiply them.
constexpr double kRearrangedRoundings = 4;

// Covers the host's own rounding of the error terms.
constexpr double kMargin = 1 + 0x1p-40;

// Never underflows to zero, which would pass for exactness.
double product_or_more(double a, double b) { return (Range::point(a) * Range::point(b)).high; }

// Whether no partial sum needs rounding or is denormal, given that none is larger than `scale`.
bool every_order_is_exact(std::span<const Estimate> terms, double scale) {
  const FloatFormat& format = terms.front().format();
  const double grain = std::max(format.ulp(scale), format.least_normal());
  return std::ranges::all_of(terms, [grain](const Estimate& term) {
    const Range value = term.truth();
    return term.error() == 0 && value.is_point() && std::trunc(value.low / grain) * grain == value.low;
  });
}

}  // namespace

Range Estimate::reach() const {
  if (!is_bounded()) return {-kInfinity, kInfinity};
  const Range reals = truth_ + Range{-error_, error_};
  return {format_->round_up(reals.low), format_->round_down(reals.high)};
}

Scalar Estimate::result() const { return rounded_result(*format_, reach()); }

Estimate Estimate::unbounded() const {
  Estimate next = constant(0);
  next.error_ = kInfinity;
  return next;
}

Estimate Estimate::with_error(Range truth, double error) const {
  Estimate next(*format_, bounds_, truth);
  next.error_ = error * kMargin;
  if (!std::isfinite(error) || truth.magnitude() + next.error_ > format_->largest()) return unbounded();
  // A value that is flushed is wrong by the whole of the truth.
  if (truth.least_magnitude() - next.error_ < format_->least_normal()) {
    next.error_ = std::max(next.error_, std::min(truth.magnitude(), next.error_ + format_->least_normal()));
  }
  return next;
}

Estimate Estimate::within_ulps(Range truth, double carried, double ulps) const {
  const double ulp = format_->ulp(truth.magnitude() + carried) * (promised_format().epsilon() / format_->epsilon());
  return with_error(truth, carried + ulps * ulp);
}

// Relative, and not in ULPs, so that it is the same for every way to associate a product.
double Estimate::rounding_error(double magnitude) const {
  if (magnitude == 0) return 0;
  const double once = std::max(magnitude * format_->epsilon(), format_->ulp(0));
  return bounds_ == Bounds::kRearranged ? kRearrangedRoundings * once : once;
}

Estimate Estimate::rounded(Range truth, double carried, double scale) const {
  if (bounds_ == Bounds::kRearranged) return with_error(truth, carried + rounding_error(scale + carried));
  const bool is_exact = carried == 0 && truth.is_point() && format_->round_down(truth.low) == truth.low;
  return with_error(truth, is_exact ? 0 : carried + rounding_error(truth.magnitude() + carried));
}

Estimate operator-(const Estimate& a) { return a.with_error(-a.truth(), a.error()); }

Estimate operator+(const Estimate& a, const Estimate& b) {
  return a.rounded(a.truth() + b.truth(), a.error() + b.error(), a.truth().magnitude() + b.truth().magnitude());
}

Estimate operator-(const Estimate& a, const Estimate& b) {
  return a.rounded(a.truth() - b.truth(), a.error() + b.error(), a.truth().magnitude() + b.truth().magnitude());
}

Estimate operator*(const Estimate& a, const Estimate& b) {
  if (!a.is_bounded() || !b.is_bounded()) return a.unbounded();
  const Range truth = a.truth() * b.truth();
  const double carried =
      product_or_more(a.error(), b.truth().magnitude() + b.error()) + product_or_more(b.error(), a.truth().magnitude());
  return a.rounded(truth, carried, truth.magnitude());
}

// 2.5 ULP, as long as both the divisor and its reciprocal are normal.
Estimate operator/(const Estimate& a, const Estimate& b) {
  const Range divisor = b.reach();
  const double least = a.promised_format().least_normal();
  if (!a.is_bounded() || divisor.least_magnitude() < least || divisor.magnitude() > 1 / least) return a.unbounded();
  const Range truth = a.truth() / b.truth();
  return a.within_ulps(truth, (a.error() + truth.magnitude() * b.error()) / divisor.least_magnitude(), 2.5);
}

Estimate sum_in_any_order(std::span<const Estimate> terms) {
  const Estimate& first = terms.front();
  const FloatFormat& format = first.format();
  Range truth;
  double scale = 0;
  double error = 0;
  for (const Estimate& term : terms) {
    scale += term.truth().magnitude();
    error += term.error();
    if (scale + error > format.largest()) return first.unbounded();
    truth = truth + term.truth();
  }
  if (first.bounds_ == Bounds::kAsWritten && every_order_is_exact(terms, scale)) return first.with_error(truth, 0);

  // Each partial sum is either rounded or flushed.
  for (size_t addition = 1; addition < terms.size(); ++addition) {
    const double partial = scale + error;
    error += std::max(first.rounding_error(partial), std::min(partial, format.least_normal()));
  }
  return scale + error > format.largest() ? first.unbounded() : first.with_error(truth, error);
}

Estimate either(const Estimate& a, const Estimate& b) {
  const Range truth = {std::max(a.truth().low, b.truth().low), std::min(a.truth().high, b.truth().high)};
  return a.with_error(truth, std::max(a.error(), b.error()));
}

}  // namespace shakedown::interpreter::arithmetic
