// The analysis of expressions: one function for each kind, and the ways in for those that have operands.

#pragma once

#include <string_view>
#include <vector>

#include "core/glsl/semantics/code/value.h"

namespace shakedown::glsl::code {

// Arrays as values: constructed, assigned, compared and chosen.
inline constexpr Since kArrayValues = {120, 300};

// What the caller will do with the result is not yet checked.
Value analyze(Context& context, const ast::Expression& expression);

Value analyze_read(Context& context, const ast::Expression& expression);
Value analyze_condition(Context& context, const ast::Expression& expression);  // A scalar bool.
void analyze_effects(Context& context, const ast::Expression& expression);     // The result is not wanted.

// Of a call, from left to right. None is held.
std::vector<Value> analyze_arguments(Context& context, const ast::Expression& call);

// operators.cpp
Value analyze_unary(Context& context, const ast::Expression& expression);
Value analyze_binary(Context& context, const ast::Expression& expression);
tree::Expression& apply_operator(Context& context, ast::Operator op, const Value& left, const Value& right,
                                 Location where);

// assignments.cpp. Unless the result is wanted, it is void.
Value analyze_assignment(Context& context, const ast::Expression& expression, bool is_wanted);
Value analyze_increment(Context& context, const ast::Expression& expression, bool is_wanted);

// conditionals.cpp
Value analyze_short_circuit(Context& context, const ast::Expression& expression);
Value analyze_conditional(Context& context, const ast::Expression& expression);

// places.cpp
bool has_descriptor_indexing(const Language& language, const tree::Variable& variable);
bool is_subroutine_uniform(const Symbol& symbol);
Value analyze_name(Context& context, std::string_view name, Location where);
Value analyze_field(Context& context, const ast::Expression& expression);

// arrays.cpp
Value analyze_index(Context& context, Value base, const ast::Expression& subscript, Location where);
Value analyze_method(Context& context, const ast::Expression& expression);

// constructors.cpp
Value analyze_constructor(Context& context, const Type& type, const ast::Expression& call);
Value analyze_initial_value(Context& context, const ast::Expression& initializer, const Type& declared);

// calls.cpp
Value analyze_call(Context& context, const ast::Expression& call);

}  // namespace shakedown::glsl::code
