// Computing a part of a statement ahead of it, for the passes that need a value twice or need statements to make it.

#pragma once

#include "core/tree/builder.h"

namespace shakedown::tree {

inline constexpr uint32_t kMaxCheapLevels = 4;

// A constant scalar or vector, or a short and fixed path into a variable that no other invocation writes. It is better
// copied than saved.
bool is_cheap_to_copy(const Expression& expression);

// Sets the cursor where code sees what `expression` sees. In `a[i] = f()`, `i` is read after the call, so the call is
// first given a statement of its own.
void move_ahead_of(Builder& b, const Expression& expression, alloc::Site site = alloc::Site::current());

// Saves the operand at the cursor unless it is cheap to copy, and gives what then stands in its place.
Expression& make_cheap(Builder& b, Expression& operand);

}  // namespace shakedown::tree
