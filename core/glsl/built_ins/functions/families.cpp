// Asks each family for a name.

#include "core/glsl/built_ins/functions/families.h"

namespace shakedown::glsl {
namespace built_ins {
namespace {

// No two families share a name.
bool find_in_any_family(const Query& query, Overloads& found) {
  return find_arithmetic(query, found) || find_textures(query, found) || find_images(query, found) ||
         find_atomics(query, found) || find_intrinsics(query, found);
}

}  // namespace

tree::Expression* run_now(tree::Builder& builder, tree::Expression& expression) {
  if (!expression.type().is_void()) return &builder.reference(builder.save(expression));
  builder.evaluate(expression);
  return nullptr;
}

}  // namespace built_ins

bool is_built_in_function(std::string_view name, const Language& language) {
  built_ins::Overloads found;
  return built_ins::find_in_any_family({name, language}, found);
}

std::vector<BuiltInFunction> find_built_in_functions(std::string_view name, const Language& language,
                                                     std::span<const Type* const> arguments, TypeTable& types) {
  built_ins::Overloads found;
  built_ins::find_in_any_family({name, language, arguments, &types}, found);
  return found;
}

}  // namespace shakedown::glsl
