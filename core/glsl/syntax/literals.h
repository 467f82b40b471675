// The values of numbers.

#pragma once

#include <cstdint>

#include "core/glsl/syntax/token.h"

namespace shakedown::glsl::syntax {

// It is an error if the number is malformed, is out of range, or has a suffix that the language lacks.
ast::Literal read_literal(const Token& number, const Language& language);

// In a directive, a number is an integer of up to 64 bits, whatever its suffix.
uint64_t read_directive_integer(const Token& number);

}  // namespace shakedown::glsl::syntax
