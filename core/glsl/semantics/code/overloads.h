// Which function a call means (GLSL 4.60 section 6.1).

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/glsl/built_ins/functions.h"
#include "core/glsl/semantics/context.h"

namespace shakedown::glsl::code {

// One of the shader's functions, or a built-in one.
struct Overload {
  std::vector<BuiltInParameter> parameters;
  const FunctionSymbol* declared = nullptr;
  const BuiltInFunction* built_in = nullptr;
};

// Those with just these types of parameters, or else those with their shapes.
std::vector<Overload> candidates_among(const Symbol& symbol, std::span<const Type* const> arguments);

Overload overload_of(const BuiltInFunction& function);

// Whether the argument is passed as the place that it names, and so cannot be converted.
bool takes_place(const BuiltInParameter& parameter);

// An error unless one is best. Of two with the same parameters, the first hides the second.
const Overload& choose_overload(const Language& language, std::span<const Overload> overloads,
                                std::span<const Type* const> arguments, std::string_view name, Location where);

}  // namespace shakedown::glsl::code
