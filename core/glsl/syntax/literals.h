// The values of numbers.

#pragma once

#include <cstdint>

#include "core/glsl/syntax/token.h"

namespace shakedown::glsl::syntax {

// It is an error if the number is malformed, is out of range, or has a suffix that the language lacks.
ast::Literal read_literal(const Token& number, const Language& language);

// In a directive, a number has 64 bits. As in C++, it is unsigned if its suffix says so or it needs them all.
struct DirectiveInteger {
  uint64_t bits = 0;
  bool is_unsigned = false;
};
DirectiveInteger read_directive_integer(const Token& number);

}  // namespace shakedown::glsl::syntax
