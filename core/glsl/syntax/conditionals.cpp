// A stack of the #ifs whose #endif is still to come.

#include "core/glsl/syntax/conditionals.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace shakedown::glsl::syntax {

bool Conditionals::is_directive(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::string_view>({"if", "ifdef", "ifndef", "elif", "else", "endif"});
  return std::ranges::count(kNames, name) != 0;
}

void Conditionals::obey(const Token& name, Line line, FunctionRef<bool()> holds) {
  const std::string_view directive = name.text();
  if (directive.starts_with("if")) open_.push_back({name.location(), is_skipping()});
  if (open_.empty()) error(name.location(), fmt::format("#{} without #if", directive));

  Open& innermost = open_.back();
  if ((directive == "else" || directive == "endif") && !innermost.is_nested_in_skip) line.expect_end();
  if (directive == "endif") return open_.pop_back();
  if (innermost.has_else) error(name.location(), fmt::format("#{} after #else", directive));
  innermost.has_else = directive == "else";
  innermost.is_taking = !innermost.is_nested_in_skip && !innermost.has_taken && (innermost.has_else || holds());
  innermost.has_taken |= innermost.is_taking;
}

void Conditionals::expect_all_closed() const {
  if (!open_.empty()) error(open_.back().location, "unterminated conditional directive");
}

}  // namespace shakedown::glsl::syntax
