#include "harness/piglit/type_names.h"

#include <fmt/core.h>

#include <array>
#include <map>

namespace shakedown::piglit {
namespace {

struct ScalarNames {
  ValueType value;
  bool is_signed;
  std::string_view glsl;
  std::string_view prefix;  // Of its vectors and matrices.
  std::string_view gl;
  std::string_view gl_suffix = {};
};

constexpr auto kScalarNames = std::to_array<ScalarNames>({
    {ValueType::floating(32), false, "float", "", "GL_FLOAT"},
    {ValueType::floating(64), false, "double", "d", "GL_DOUBLE"},
    {ValueType::integer(32), true, "int", "i", "GL_INT"},
    {ValueType::integer(32), false, "uint", "u", "GL_UNSIGNED_INT"},
    {ValueType::integer(64), true, "int64_t", "i64", "GL_INT64", "_ARB"},
    {ValueType::integer(64), false, "uint64_t", "u64", "GL_UNSIGNED_INT64", "_ARB"},
    {ValueType::boolean(), false, "bool", "b", "GL_BOOL"},
});

const ScalarNames* names_of_scalar(const Type& type) {
  if (!type.is_numeric() && !type.is_matrix()) return nullptr;
  for (const ScalarNames& names : kScalarNames) {
    if (&numeric_type(names.value, names.is_signed) == &type.scalar()) return &names;
  }
  return nullptr;
}

// As in "3" and "2x4".
std::string dimensions_of(const Type& type) {
  const bool is_oblong = type.is_matrix() && type.element->length != type.length;
  return is_oblong ? fmt::format("{}x{}", type.length, type.element->length) : std::to_string(type.length);
}

using TypesByName = std::map<std::string, const Type*, std::less<>>;

TypesByName all_glsl_types() {
  TypesByName types;
  for (const ScalarNames& names : kScalarNames) {
    for (unsigned rows = 1; rows <= kMaxComponents; ++rows) {
      const Type& column = numeric_type(names.value.with_components(rows), names.is_signed);
      types[glsl_name_of(column)] = &column;
      if (rows == 1 || !names.value.is_float()) continue;
      for (unsigned columns = 2; columns <= kMaxComponents; ++columns) {
        const Type& matrix = matrix_type(column, columns);
        types[glsl_name_of(matrix)] = types[fmt::format("{}mat{}x{}", names.prefix, columns, rows)] = &matrix;
      }
    }
  }
  return types;
}

}  // namespace

const Type* find_glsl_type(std::string_view name) {
  static const TypesByName kTypes = all_glsl_types();
  const auto found = kTypes.find(name);
  return found != kTypes.end() ? found->second : nullptr;
}

std::string glsl_name_of(const Type& type) {
  if (type.is_array()) {
    std::string name = glsl_name_of(type.without_arrays());
    for (const Type* array = &type; array->is_array(); array = array->element) {
      name += array->length == 0 ? "[]" : fmt::format("[{}]", array->length);
    }
    return name;
  }
  if (type.is_struct()) return std::string(type.name.view());
  const ScalarNames* names = names_of_scalar(type);
  if (names == nullptr) return to_string(type);
  if (type.is_scalar()) return std::string(names->glsl);
  return fmt::format("{}{}{}", names->prefix, type.is_matrix() ? "mat" : "vec", dimensions_of(type));
}

std::string gl_name_of(const Type& type) {
  if (type.kind == Type::Kind::kAtomicCounter) return "GL_UNSIGNED_INT_ATOMIC_COUNTER";
  const ScalarNames* names = names_of_scalar(type);
  if (names == nullptr) return {};
  const std::string shape = type.is_scalar() ? "" : (type.is_matrix() ? "_MAT" : "_VEC") + dimensions_of(type);
  return fmt::format("{}{}{}", names->gl, shape, names->gl_suffix);
}

}  // namespace shakedown::piglit
