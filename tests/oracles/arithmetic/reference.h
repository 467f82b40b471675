// A second statement of Vulkan's precision rules, in MPFR. It follows the true value of a formula, and the least and
// the greatest float that an implementation may hold after each step.

#pragma once

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace shakedown::reference {

// A number at MPFR's default precision.
class Real {
 public:
  Real(double value = 0) { mpfr_init_set_d(&value_, value, MPFR_RNDN); }
  Real(const Real& other) { mpfr_init_set(&value_, &other.value_, MPFR_RNDN); }
  Real& operator=(const Real& other) {
    if (this != &other) mpfr_set(&value_, &other.value_, MPFR_RNDN);
    return *this;
  }
  ~Real() { mpfr_clear(&value_); }

  using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

  Real apply(Unary function) const {
    Real result;
    function(&result.value_, &value_, MPFR_RNDN);
    return result;
  }
  Real apply(Binary function, const Real& second) const {
    Real result;
    function(&result.value_, &value_, &second.value_, MPFR_RNDN);
    return result;
  }

  friend Real operator+(const Real& a, const Real& b) { return a.apply(mpfr_add, b); }
  friend Real operator-(const Real& a, const Real& b) { return a.apply(mpfr_sub, b); }
  friend Real operator*(const Real& a, const Real& b) { return a.apply(mpfr_mul, b); }
  friend Real operator/(const Real& a, const Real& b) { return a.apply(mpfr_div, b); }
  friend bool operator<(const Real& a, const Real& b) { return mpfr_less_p(&a.value_, &b.value_) != 0; }

  // Toward zero, so that the exponent stays the same.
  double to_double() const { return mpfr_get_d(&value_, MPFR_RNDZ); }

 private:
  __mpfr_struct value_{};
};

inline constexpr double kNoBound = std::numeric_limits<double>::infinity();

struct Format {
  unsigned size;
  int digits;
  double least_normal;
  double largest;

  double ulp(const Real& value, int at_digits) const {
    return std::ldexp(
        1.0, std::ilogb(std::fmin(std::fmax(std::abs(value.to_double()), least_normal), largest)) + 1 - at_digits);
  }
  double ulp(const Real& value) const { return ulp(value, digits); }

  // Doubles are promised only the precision of singles.
  double promised_ulp(const Real& value) const { return ulp(value, std::min(digits, 24)); }

  double to_float(const Real& value, Real::Unary direction) const {
    if (!(value.apply(mpfr_abs) < kNoBound) || Real(largest) < value.apply(mpfr_abs)) return kNoBound;
    return ((value / ulp(value)).apply(direction) * ulp(value)).to_double();
  }
  double down(const Real& value) const { return to_float(value, mpfr_rint_floor); }
  double up(const Real& value) const { return to_float(value, mpfr_rint_ceil); }
};

inline constexpr Format kHalf = {16, 11, 0x1p-14, 65504};
inline constexpr Format kSingle = {32, 24, 0x1p-126, std::numeric_limits<float>::max()};
inline constexpr Format kDouble = {64, 53, 0x1p-1022, std::numeric_limits<double>::max()};

struct Legal {
  const Format* format;
  Real truth;
  double low;
  double high;

  static Legal exactly(const Format& format, double value) {
    Legal legal = {&format, value, value, value};
    legal.allow(value, value);
    return legal;
  }

  bool is_bounded() const { return -kNoBound < low && high < kNoBound; }
  Legal unbounded() const { return {format, truth, -kNoBound, kNoBound}; }

  void allow(double least, double greatest) {
    const bool is_finite = std::isfinite(least) && std::isfinite(greatest);
    low = is_finite ? std::min(low, least > 0 && least < format->least_normal ? 0 : least) : -kNoBound;
    high = is_finite ? std::max(high, greatest < 0 && greatest > -format->least_normal ? 0 : greatest) : kNoBound;
  }

  // The greatest distance from the truth.
  Real error() const { return std::max(truth - low, high - truth); }
};

using Function = std::function<Real(const Real&, const Real&)>;

// How far a result may be from the truth, given the first operand and the truth. None means that it is rounded.
using Tolerance = std::function<Real(double, const Real&)>;

// One step of a formula. The function is monotone over the operands' legal values, so it is enough to try their ends.
inline Legal step(const Format& format, const Function& function, const Legal& a, const Legal& b,
                  const Tolerance& tolerance = {}) {
  Legal result = {&format, function(a.truth, b.truth), kNoBound, -kNoBound};
  if (!a.is_bounded() || !b.is_bounded()) return result.unbounded();
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      const Real truth = function(x, y);
      if (tolerance) {
        const Real error = tolerance(x, truth);
        result.allow(format.up(truth - error), format.down(truth + error));
      } else {
        result.allow(format.down(truth), format.up(truth));
      }
      if (b.low == b.high) break;
    }
    if (a.low == a.high) break;
  }
  return result;
}

inline Legal step(Real::Binary function, const Legal& a, const Legal& b, const Tolerance& tolerance = {}) {
  return step(*a.format, [&](const Real& x, const Real& y) { return x.apply(function, y); }, a, b, tolerance);
}

inline Legal step(Real::Unary function, const Legal& a, const Tolerance& tolerance = {}) {
  const auto ignoring_second = [&](const Real& x, const Real&) { return x.apply(function); };
  return step(*a.format, ignoring_second, a, Legal::exactly(*a.format, 0), tolerance);
}

inline Tolerance ulps(const Legal& a, double count) {
  return [format = a.format, count](double, const Real& truth) { return Real(count) * format->promised_ulp(truth); };
}

inline Legal operator-(const Legal& a) { return step(mpfr_neg, a); }
inline Legal operator+(const Legal& a, const Legal& b) { return step(mpfr_add, a, b); }
inline Legal operator-(const Legal& a, const Legal& b) { return step(mpfr_sub, a, b); }
inline Legal operator*(const Legal& a, const Legal& b) { return step(mpfr_mul, a, b); }

inline Legal operator/(const Legal& a, const Legal& b) {
  const double limit = a.format->size == 16 ? 0x1p14 : 0x1p126;
  const bool has_bound = (b.low >= 1 / limit && b.high <= limit) || (b.high <= -1 / limit && b.low >= -limit);
  return has_bound ? step(mpfr_div, a, b, ulps(a, 2.5)) : a.unbounded();
}

// Two arrangements of one formula.
inline Legal either(const Legal& a, const Legal& b) {
  return {a.format, a.truth, std::min(a.low, b.low), std::max(a.high, b.high)};
}

}  // namespace shakedown::reference
