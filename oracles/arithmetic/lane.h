// One component of a componentwise operation.

#pragma once

#include <span>

#include "oracles/arithmetic/evaluate.h"

namespace shakedown::interpreter::arithmetic {

struct Lane {
  ssa::Op op;
  std::span<const Vector> operands;
  Bounds bounds;
  unsigned result_size;
  unsigned component;

  unsigned size(unsigned operand = 0) const { return operands[operand].type.bits; }

  // A scalar operand serves every component.
  const Scalar& operator[](unsigned operand) const {
    const Vector& vector = operands[operand];
    return vector.components[vector.type.is_scalar() ? 0 : component];
  }
};

}  // namespace shakedown::interpreter::arithmetic
