// GLSL's own functions.
//
// One that can be written in GLSL has a body in the tree IR. That is built when it is first called, frozen, and then
// shared by every shader and thread. The others, such as those on textures, become their node at the call.

#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/glsl/language.h"
#include "core/tree/builder.h"

namespace shakedown::glsl {

struct BuiltInParameter {
  // What the caller checks, beyond the type.
  enum class Needs : uint8_t {
    kValue,
    kConstant,     // A constant expression, which is passed as a Constant.
    kInterpolant,  // A place in an input, which is passed as that place.
    kMemory,       // A place in a buffer or in shared memory, which is passed as that place.
    kReadImage,    // Not writeonly.
    kWrittenImage,
    kAtomicImage,  // Neither readonly nor writeonly.
  };

  const Type* type;
  tree::Direction direction = tree::Direction::kIn;
  Needs needs = Needs::kValue;
};

struct BuiltInCall {
  tree::Builder& builder;
  Location location;

  // Of the parameters' types, with no parents and no effects. That of an out parameter is a Reference to a new local.
  std::span<tree::Expression* const> arguments;
  bool are_constant = false;  // Every argument is a constant expression.
};

struct BuiltInFunction {
  const Type* result;
  std::vector<BuiltInParameter> parameters;
  bool folds = false;  // With constant arguments, a call is a constant expression.

  // Gives the result, which has no effects, or null if it is void. Whatever has effects is added at the builder's
  // cursor. An argument that breaks a rule of this function alone, such as an offset out of range, is an error().
  std::function<tree::Expression*(const BuiltInCall&)> emit = {};
};

// Whether the language has any function of this name. ftransform() is not here, as it names variables.
bool is_built_in_function(std::string_view name, const Language& language);

// The overloads that the language has, among them all that could take these arguments, after conversions. A function of
// a handle has those for the handle that it is given.
std::vector<BuiltInFunction> find_built_in_functions(std::string_view name, const Language& language,
                                                     std::span<const Type* const> arguments, TypeTable& types);

}  // namespace shakedown::glsl
