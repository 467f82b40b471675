// GLSL's types, and how it spells them and their literals.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/numbers.h"

namespace shakedown::fuzz::glsl {

inline constexpr std::string_view kSizedTypesExtension = "GL_EXT_shader_explicit_arithmetic_types";

struct Type {
  enum class Kind : uint8_t { kNumeric, kMatrix, kArray, kStruct };

  Kind kind;
  std::string name;              // As in "int[2][3]". Types with one name are the same.
  Numeric numeric = {};          // For kNumeric.
  std::vector<Type> parts = {};  // Every column, element or member. Member n is named "mn".

  static Type of(Numeric numeric);
  static Type matrix(Numeric column, unsigned columns);
  static Type array(const Type& element, unsigned length);

  bool is_numeric() const { return kind == Kind::kNumeric; }
};

std::string name_of(Numeric type);
std::optional<Numeric> find_numeric(std::string_view name);

// It binds as tightly as a name does.
std::string literal(Numeric type, const Components& components);

}  // namespace shakedown::fuzz::glsl
