// The integer expressions of #if, #elif and #line.

#pragma once

#include <cstdint>

#include "core/glsl/syntax/macros.h"

namespace shakedown::glsl::syntax {

enum class UnknownNames : bool { kAreZero, kAreErrors };

struct DirectiveValue {
  int64_t value;
  bool is_wide;  // Some step of it needed more than 32 bits.
};

// Reads one expression from a line whose macros have been replaced. The arithmetic has 64 bits and wraps.
DirectiveValue read_expression(Line& line, MacroTable& macros, UnknownNames unknown_names);

}  // namespace shakedown::glsl::syntax
