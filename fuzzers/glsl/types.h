// GLSL's types, and how it spells them and their literals.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/function_ref.h"
#include "fuzzers/numbers.h"

namespace shakedown::fuzz::glsl {

inline constexpr std::string_view kSizedTypesExtension = "GL_EXT_shader_explicit_arithmetic_types";

struct Type {
  enum class Kind : uint8_t { kNumeric, kMatrix, kArray, kStruct, kHandle };

  Kind kind;
  std::string name;                       // As in "int[2][3]". Types with one name are the same.
  Numeric numeric = {};                   // For kNumeric, or a handle's texel.
  unsigned length = 0;                    // In columns, elements or members.
  std::vector<Type> parts = {};           // Every member, or one column or element.
  std::vector<std::string> members = {};  // Their names.

  static Type of(Numeric numeric);
  static Type matrix(Numeric column, unsigned columns);
  static Type array(const Type& element, unsigned length);
  void add_member(std::string member, Type type);

  bool is_numeric() const { return kind == Kind::kNumeric; }
  const Type& part(size_t index) const { return parts[kind == Kind::kStruct ? index : 0]; }

  // A block, or an array of blocks or of no fixed length, has no name. Only its parts can be read and written.
  bool is_value() const { return !name.empty(); }

  // Whether it is such a type, or has one at any depth.
  bool holds(FunctionRef<bool(const Type&)> is_wanted) const;
  bool holds_floats() const;
  bool holds_only_floats() const;
  unsigned vector_count() const;

  // As in "int a[2][3]", which every version takes.
  std::string declare(std::string_view variable) const;
};

std::string name_of(Numeric type);
std::optional<Numeric> find_numeric(std::string_view name);
std::optional<Type> find_matrix(std::string_view name);

// `text` in a constructor, unless it has the type already.
std::string converted(const std::string& text, Numeric from, Numeric to);

// It binds as tightly as a name does.
std::string literal(Numeric type, const Components& components);

}  // namespace shakedown::fuzz::glsl
