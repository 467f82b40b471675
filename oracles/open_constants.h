// Where GLSL needs a constant, as for an array's size or a case label, a front end must pick one value even if the
// language leaves it open, as with `1 << 33` or `int(round(2.5))`. Two that pick differently are both right.

#pragma once

#include "core/support/function_ref.h"

namespace shakedown {

// Whether `compile` evaluates a constant that is undefined, or an integer or a boolean with more than one right value.
bool evaluates_an_open_constant(FunctionRef<void()> compile);

}  // namespace shakedown
