// One step of constant folding, for every pass that uncovers constants as it goes.

#pragma once

#include "core/tree/shader.h"

namespace shakedown::tree {

// Whether its value depends on nothing but Constants and constant variables.
bool has_constant_leaves(const Expression& expression);

// Whether a place whose value is known should become a Constant. A table is better left in its variable.
bool is_worth_spelling_out(const Expression& place);

// The value of a node whose operands are already folded, as a new Constant on `function`. Null if it has none, is
// undefined behaviour, or should stay as it is.
Constant* folded(Function& function, const Expression& expression);

// Replaces the node by that value, and says whether it had one.
bool fold_in_place(Function& function, Expression& expression);

}  // namespace shakedown::tree
