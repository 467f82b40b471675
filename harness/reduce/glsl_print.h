// Prints a syntax tree as tidy GLSL: one statement a line, and no bracket or brace that is not needed.

#pragma once

#include <string>

#include "core/glsl/syntax/ast.h"

namespace shakedown::reduce {

namespace ast = glsl::ast;

// The declarations alone, without the directives. Literals are copied from the text, so none may come from a macro.
std::string print_declarations(const ast::Unit& unit);

// With a space after each.
std::string print_qualifiers(const ast::Declaration& declaration, const ast::Qualifier* left_out = nullptr);

}  // namespace shakedown::reduce
