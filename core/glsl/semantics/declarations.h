// Declarations, as statements and expressions need them.

#pragma once

#include <string_view>

#include "core/glsl/semantics/context.h"

namespace shakedown::glsl {

// At any scope. Initialisers are added at the builder's cursor.
void declare(Context& context, const ast::Declaration& declaration);

// A scope also ends the default precisions that were set in it.
class Scope {
 public:
  explicit Scope(Context& context);
  ~Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

 private:
  Context& context_;
};

// What a name means here, or null. A built-in variable is declared by the first search for it.
Symbol* find_symbol(Context& context, std::string_view name, Location where);

// The type of a constructor, or null if the name is not that of a type. A dimension that is left out has length 0.
const Type* find_type(Context& context, const ast::TypeSpecifier& specifier);

// Whether an array of this variable that has no size yet may take an index that is not constant, as gl_in and the other
// arrays over vertices may.
bool is_arrayed_by_vertex(const Context& context, const tree::Variable& variable);

}  // namespace shakedown::glsl
