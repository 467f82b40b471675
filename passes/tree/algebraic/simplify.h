// Simplifies one expression, for simplify_algebra and for the passes that uncover work for it.

#pragma once

#include "core/tree/builder.h"

namespace shakedown::tree {

// Applies rules at the root until none matches. Gives what has taken its place, or null if it is as it was.
Expression* simplify_in_place(Builder& b, Expression& expression);

}  // namespace shakedown::tree
