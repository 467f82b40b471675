// Prepares for a change in the way that some variables are stored, by leaving only scalars and vectors to be rewritten.
//
//   f(v);  v = w;   =>   t[0] = v[0]; t[1] = v[1]; f(t);  v[0] = w[0]; v[1] = w[1];
//
// A long array is copied by a loop.

#pragma once

#include <vector>

#include "core/tree/shader.h"

namespace shakedown::tree {

using VariableFilter = FunctionRef<bool(const Variable&)>;

// Gives every place in the chosen variables that is read, written or measured, whole: `v[i].x`, and not `v[i]` too.
// Each is a scalar, a vector or the operand of an ArrayLength, and may be computed just before its statement.
std::vector<Expression*> split_copies(Function& function, VariableFilter is_chosen);

// Whether split_copies() would give any.
bool has_places_in(const Node& root, VariableFilter is_chosen);

}  // namespace shakedown::tree
