// Forward error analysis, for the operations that Vulkan lets be inexact.
//
// An estimate is the range of a formula's true values, and how far from the true value an implementation's may lie.
// Vulkan defines inherited precision in just that form: the greatest error of the formula, on both sides of the truth.
// Every bound is a maximum over the operands' ranges, so narrower operands never give a wider result.

#pragma once

#include <span>

#include "oracles/arithmetic/evaluate.h"
#include "oracles/arithmetic/float_format.h"
#include "oracles/arithmetic/range.h"

namespace shakedown::interpreter::arithmetic {

class Estimate {
 public:
  // An operand, which has no error yet.
  Estimate(const FloatFormat& format, Bounds bounds, Range value) : format_(&format), bounds_(bounds), truth_(value) {}

  const FloatFormat& format() const { return *format_; }
  Range truth() const { return truth_; }
  double error() const { return error_; }
  bool is_bounded() const { return error_ < kInfinity; }

  // The floats that an implementation may hold. Everything, if there is no bound.
  Range reach() const;

  // As the result of an instruction.
  Scalar result() const;

  // The format that bounds in ULPs refer to. Doubles are promised only the precision of singles.
  const FloatFormat& promised_format() const { return format_->size == 64 ? kSingle : *format_; }

  // These make the next value of a formula. Only the format and the bounds come from this one.
  Estimate constant(double value) const { return {*format_, bounds_, Range::point(value)}; }
  Estimate unbounded() const;
  Estimate with_error(Range truth, double error) const;
  // `carried` is the error that comes from the operands. A step's own error is added to it.
  Estimate within_ulps(Range truth, double carried, double ulps) const;
  // `scale` is the size of the operands, which a rearranged formula may round at.
  Estimate rounded(Range truth, double carried, double scale) const;

  friend Estimate sum_in_any_order(std::span<const Estimate> terms);

 private:
  double rounding_error(double magnitude) const;

  const FloatFormat* format_;
  Bounds bounds_;
  Range truth_;
  double error_ = 0;
};

Estimate operator-(const Estimate& a);
Estimate operator+(const Estimate& a, const Estimate& b);
Estimate operator-(const Estimate& a, const Estimate& b);
Estimate operator*(const Estimate& a, const Estimate& b);
Estimate operator/(const Estimate& a, const Estimate& b);
Estimate sum_in_any_order(std::span<const Estimate> terms);

// Two ways to write one formula, of which an implementation may take either.
Estimate either(const Estimate& a, const Estimate& b);

}  // namespace shakedown::interpreter::arithmetic
