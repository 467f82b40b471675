// The counter of a loop. It may start anywhere in its range, wrap, and step by any operation. The generator runs it,
// and picks a bound and a test at which the loop ends.

#pragma once

#include "fuzzers/spirv/expressions.h"

namespace shakedown::fuzz::spirv {

class Counter {
 public:
  // It leaves after at most `trips` steps. Code for a run-time bound or start goes where `expressions` stands.
  Counter(Expressions& expressions, int trips);

  Numeric type() const { return type_; }
  Id first() const { return first_; }
  Id step(Expressions& expressions, Id value) const;

  // The loop is to be left if this gives leaves_when().
  Id test(Expressions& expressions, Id value) const;
  bool leaves_when() const { return leaves_when_; }

  // Whether the loop ends even if the first value is not tested.
  bool takes_a_step() const { return takes_a_step_; }

 private:
  void draw_constant_count(Expressions& expressions, int trips);
  void draw_float_count(Expressions& expressions, int trips);
  void draw_run_time_count(Expressions& expressions);

  Numeric type_;
  unsigned lane_ = 0;  // Of a vector, the component that is tested.
  Id first_ = 0;
  spv::Op step_opcode_ = spv::OpIAdd;
  Id stride_ = 0;
  spv::Op test_opcode_ = spv::OpULessThan;
  Id bound_ = 0;
  bool is_bound_first_ = false;
  bool leaves_when_ = false;
  bool takes_a_step_;
};

}  // namespace shakedown::fuzz::spirv
