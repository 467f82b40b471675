// Which words are keywords, and which are reserved, in each language.

#pragma once

#include "core/glsl/syntax/token.h"

namespace shakedown::glsl::syntax {

// Gives an identifier the kind that it has in this language.
void classify_word(Token& word, const Language& language);

// Of an identifier or a macro.
void check_name_length(const Token& name, const Language& language);

// The error for a reserved word. If a later version or an extension gives it a meaning, the message says which.
[[noreturn]] void reject_reserved_word(const Token& word, const Language& language);

}  // namespace shakedown::glsl::syntax
