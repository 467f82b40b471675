// Operations between a vector and the one integer that holds its components as fields, the first in the lowest bits.

#pragma once

#include "oracles/arithmetic/evaluate.h"

namespace shakedown::interpreter::arithmetic {

// No component of `vector` is undefined.
Scalar pack(ssa::Op op, const Vector& vector, unsigned word_size);

// Fills the components of `result`, whose type is set.
void unpack(ssa::Op op, const Scalar& word, unsigned word_size, Vector& result);

}  // namespace shakedown::interpreter::arithmetic
