// What the constant evaluator, and the interpreter that judges it, are told of variables.

#pragma once

#include "core/support/function_ref.h"
#include "core/tree/expressions.h"

namespace shakedown::tree {

// The value that the caller knows a variable to have, or null.
using KnownValues = FunctionRef<const Constant*(const Variable&)>;

inline constexpr auto kNothingKnown = [](const Variable& /*variable*/) -> const Constant* { return nullptr; };

}  // namespace shakedown::tree
