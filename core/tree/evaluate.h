// The constant evaluator, which serves the front end and the tree passes. It runs the bodies of built-in functions
// where they are, and allocates only on the owner that its caller gives.

#pragma once

#include "core/support/function_ref.h"
#include "core/tree/expressions.h"
#include "core/tree/known_values.h"

namespace shakedown::tree {

// What becomes of undefined behaviour, such as a division by zero or an index out of range.
enum class IfUndefined : bool {
  kDecline,
  kAnyValue,  // For the front end, where the language needs a value.
};

// A new Constant on `owner`, or null if the expression is not constant. Nothing else is left on `owner`. A variable
// that `is_constant` is known by its initialiser.
Constant* evaluate(alloc::Owner owner, const Expression& expression, KnownValues known = kNothingKnown,
                   IfUndefined if_undefined = IfUndefined::kDecline);

// While one lives, it hears of every constant that evaluate() gives on this thread.
class EvaluationListener {
 public:
  EvaluationListener();
  virtual ~EvaluationListener();
  EvaluationListener(const EvaluationListener&) = delete;
  EvaluationListener& operator=(const EvaluationListener&) = delete;

  virtual void evaluated(const Expression& expression, KnownValues known, const Constant& result) = 0;

 private:
  EvaluationListener* outer_;
};

}  // namespace shakedown::tree
