// Expressions and statements, as declarations need them.

#pragma once

#include <cstdint>
#include <string_view>

#include "core/glsl/semantics/context.h"

namespace shakedown::glsl {

// The value of an integral constant expression. It adds no code. `what` is for the error, as in "an array's size".
int64_t constant_integer(Context& context, const ast::Expression& expression, std::string_view what);

struct Initializer {
  tree::Expression& value;  // It has no parent and no effects. What must run before it is at the builder's cursor.
  bool is_constant;         // It is a constant expression, by the rules of the language.
};

// An expression or a braced list, converted to `declared`. A dimension of length 0 takes its size from the value.
Initializer analyze_initializer(Context& context, const ast::Expression& initializer, const Type& declared);

// Of a constant expression. It is on `context.program.scratch`.
const tree::Constant& value_of(Context& context, const tree::Expression& expression, Location where);

// Whether a constant expression depends on a specialisation constant.
bool is_specialized(const Context& context, const tree::Expression& expression);

// Adds the statements to the builder's function, in the current scope, which holds the parameters.
void analyze_body(Context& context, const ast::Statement& body);

// Marks the operations whose results flow into a precise variable or result. For the end of linking.
void propagate_precise(const Program& program);

// Replaces the length() of each array that linking has sized. For the end of linking, once every array has its size.
void resolve_array_lengths(tree::Shader& shader);

// Moves each handle that is inside a struct into a uniform, or a parameter, of its own. For the end of linking, once
// every array has its size.
void split_handles_from_structs(tree::Shader& shader);

}  // namespace shakedown::glsl
