// The built-in functions come in families, each with a table of its own.

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/glsl/built_ins/functions.h"

namespace shakedown::glsl::built_ins {

// A call that is looking for its function.
struct Query {
  std::string_view name;
  const Language& language;
  std::span<const Type* const> arguments = {};
  TypeTable* types = nullptr;  // Needed only with arguments.
};

using Overloads = std::vector<BuiltInFunction>;

// Each of these says whether its family has the name in this language, and adds the overloads that fit the arguments.
bool find_arithmetic(const Query& query, Overloads& found);
bool find_intrinsics(const Query& query, Overloads& found);
bool find_textures(const Query& query, Overloads& found);
bool find_images(const Query& query, Overloads& found);
bool find_atomics(const Query& query, Overloads& found);

// Adds an expression that has effects at the builder's cursor. Gives its value, or null if it is void.
tree::Expression* run_now(tree::Builder& builder, tree::Expression& expression);

inline constexpr Since kAlways = {110, 100};
inline constexpr Since kSince130 = {130, 300};

}  // namespace shakedown::glsl::built_ins
