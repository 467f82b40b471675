// A stand-in for a function that one invocation cannot know, such as a texture or a derivative.
//
// It is a triangle wave over a weighted sum of the float operands. The integer operands and a key pick the phase and
// the weights. So it depends on every operand, exact operands give an exact result, and an interval gives a narrow one
// that holds the result for each of its values. Weights and phases have few bits, to keep later arithmetic exact.

#pragma once

#include <cstdint>

#include "oracles/arithmetic/scalar.h"

namespace shakedown::interpreter {

class Wave {
 public:
  explicit Wave(uint64_t key) : key_(key), phase_key_(key) {}

  // `role` tells one operand from another. `type` is a scalar's.
  void add(uint64_t role, ValueType type, const Scalar& operand);
  void add(uint64_t role, const Vector& operand);

  // A float in [1/16, 15/16], or an integer from 0 to 7.
  Scalar result(ValueType type) const;

 private:
  uint64_t key_;
  uint64_t phase_key_;
  double low_ = 0;
  double high_ = 0;
  bool is_undefined_ = false;
  bool is_unknown_ = false;
};

}  // namespace shakedown::interpreter
