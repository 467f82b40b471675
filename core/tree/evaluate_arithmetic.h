// What the constant evaluator makes of one node whose operands it knows. The arithmetic is the SSA folder's.

#pragma once

#include <cstdint>
#include <span>

#include "core/tree/expressions.h"

namespace shakedown::tree::evaluation {

// A view of scalars that lie as they do in a Constant.
struct Value {
  const Type* type;
  std::span<const uint64_t> bits;

  // A member, an element, a column or a component.
  Value part(uint32_t number) const;
};

// Fills `result` for a Swizzle, an Operation, a Product, an Equality or a Construct. False if that is undefined
// behaviour: the components at fault are then 0, and the others are right.
bool compute(const Expression& expression, std::span<const Value> operands, std::span<uint64_t> result);

}  // namespace shakedown::tree::evaluation
