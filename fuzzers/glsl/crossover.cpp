// Puts a statement of one GLSL shader into another. It goes in a block that declares the variables that it needs,
// gives them values from their new home, and hands one back:
//
//   { int a = x + 1; uint b = uint(y); if (a < 3) b += 2u; y = int(b); }

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "fuzzers/glsl/expressions.h"
#include "fuzzers/glsl/outline.h"
#include "fuzzers/shaders.h"

namespace shakedown::fuzz {
namespace glsl {
namespace {

// Whether the name means the same in any shader: a keyword that goes nowhere, a type, or a function that forms call.
bool is_universal(std::string_view name) {
  const auto is_in = [&](const Form& form) { return form.pattern.contains(name); };
  return name == "if" || name == "else" || name == "for" || name == "true" || name == "false" || find_numeric(name) ||
         find_matrix(name) || (name.size() > 2 && std::ranges::any_of(all_forms(), is_in));
}

// The variables that a statement takes from outside itself. Nothing if it needs more than those.
std::optional<std::vector<Place>> needs_of(const Outline& donor, const Statement& statement) {
  const std::vector<Place> scope = donor.scope_at(statement.begin);
  std::vector<Place> needed;
  std::vector<std::string_view> own;
  for (size_t index = statement.begin; index < statement.end; ++index) {
    const std::string_view name = donor.at(index);
    if (donor.tokens[index].kind != Token::Kind::kName || donor.at(index - 1) == ".") continue;
    if (find_numeric(donor.at(index - 1))) own.push_back(name);
    const auto variable = std::ranges::find(scope, name, &Place::text);
    if (variable == scope.end()) {
      if (!is_universal(name) && std::ranges::count(own, name) == 0) return std::nullopt;
    } else if (donor.steers(name)) {
      return std::nullopt;
    } else if (std::ranges::count(needed, name, &Place::text) == 0) {
      needed.push_back(*variable);
    }
  }
  return needed;
}

// Empty if what it computes could go nowhere.
std::string transplant(Context& c, std::string_view statement, const std::vector<Place>& needed) {
  std::erase_if(c.scope, [&](const Place& own) { return std::ranges::count(needed, own.text, &Place::text) != 0; });
  Expressions expressions(c);
  std::string text = "{ ";
  std::string ending;
  for (const Place& variable : needed) {
    text += fmt::format("{} = {}; ", variable.type.declare(variable.text), expressions.object(variable.type, 0));
    if (!variable.is_writable() || !ending.empty()) continue;
    const Place result = expressions.leaf_of(variable);
    const Numeric from = result.type.numeric;
    const std::optional<Place> home = expressions.find_place(
        [&](const Type& part) { return part.is_numeric() && (part.numeric.is_float() || !from.is_float()); },
        [](const Place& place) { return place.is_writable(); });
    if (!home) continue;
    const Numeric to = home->type.numeric;
    ending = fmt::format("{} = {}({}{});", home->text, name_of(to), result.text,
                         from.is_scalar() ? "" : expressions.swizzle(from, to.components));
  }
  return ending.empty() ? "" : fmt::format("{}{} {} }}\n  ", text, statement, ending);
}

}  // namespace
}  // namespace glsl

std::optional<std::string> cross_glsl(std::string_view text, std::string_view donor, uint64_t seed) {
  const glsl::Dialect dialect = glsl::dialect_of(text);
  const glsl::Dialect donors = glsl::dialect_of(donor);
  const bool is_readable = dialect.is_es == donors.is_es && dialect.version >= std::min<int>(donors.version, 450) &&
                           (dialect.allows_sized_types || !donors.allows_sized_types);
  const glsl::Outline host(text);
  const glsl::Outline source(donor);
  if (!is_readable || host.statements.empty() || source.statements.empty()) return std::nullopt;

  glsl::Context context(seed, dialect);
  constexpr int kAttempts = 32;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const glsl::Statement& taken = context.pick(source.statements);
    const auto needed = taken.is_optional ? glsl::needs_of(source, taken) : std::nullopt;
    if (!needed || source.text_of(taken).contains('#')) continue;
    const size_t next = context.pick(host.statements).begin;
    context.scope = host.scope_at(next);
    const std::string block = glsl::transplant(context, source.text_of(taken), *needed);
    if (!block.empty()) return std::string(text).insert(host.at(next).data() - text.data(), block);
  }
  return std::nullopt;
}

}  // namespace shakedown::fuzz
