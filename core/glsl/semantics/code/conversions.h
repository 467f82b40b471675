// Implicit conversions (GLSL 4.60 section 4.1.10), and how they rank when a call is resolved (section 6.1).

#pragma once

#include <string_view>

#include "core/glsl/semantics/code/value.h"

namespace shakedown::glsl::code {

// A scalar, a vector or a matrix.
inline bool has_components(const Type& type) { return type.is_numeric() || type.is_matrix(); }

// The shape of `type`, which has components, made of other scalars.
const Type& with_scalar(const Type& type, const Type& scalar);

// Whether the types are the same, or there is an implicit conversion.
bool converts(const Language& language, const Type& from, const Type& to);

// Whichever of the two the other converts to, or null.
const Type* common_type(const Language& language, const Type& a, const Type& b);

// The same for the scalars of an operator's operands, which may also meet in a third type: int64_t and float in double.
const Type* operand_type(const Language& language, const Type& a, const Type& b);

// Whether the language chooses among overloads that all need conversions, rather than call that ambiguous.
bool ranks_conversions(const Language& language);

struct Conversion {
  const Type* from;
  const Type* to;

  bool is_better_than(const Conversion& other, const Language& language) const;
};

// An error if there is no implicit conversion. `what` is for that, as in "the value returned".
tree::Expression& convert(Context& context, const Value& value, const Type& to, std::string_view what);

}  // namespace shakedown::glsl::code
