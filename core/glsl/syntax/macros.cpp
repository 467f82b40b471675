// #define and #undef, and the macros that need neither.

#include "core/glsl/syntax/macros.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/glsl/syntax/keywords.h"
#include "core/glsl/syntax/lexer.h"

namespace shakedown::glsl::syntax {
namespace {

using ParameterNumbers = std::unordered_map<std::string_view, uint32_t>;

// Names with two underscores in a row are reserved too, but the specifications say that to define one is no error.
const Token& read_macro_name(Line& line) {
  const Token& name = line.expect(Token::Kind::kIdentifier, "the name of a macro");
  if (name.text() == "defined") error(name.location(), "'defined' cannot be the name of a macro");
  if (name.text().starts_with("GL_")) error(name.location(), "names of macros that start with 'GL_' are reserved");
  return name;
}

ParameterNumbers read_parameters(Macro& macro, Line& line) {
  ParameterNumbers numbers;
  if (line.accept(Token::Kind::kCloseParen)) return numbers;
  std::vector<Token> parameters;
  do {
    const Token& name = line.expect(Token::Kind::kIdentifier, "the name of a parameter");
    if (!numbers.emplace(name.text(), parameters.size()).second) {
      error(name.location(), fmt::format("duplicate macro parameter {}", describe(name)));
    }
    parameters.push_back(name);
  } while (line.accept(Token::Kind::kComma));
  line.expect(Token::Kind::kCloseParen, "',' or ')'");
  macro.parameters.assign(macro, parameters);
  return numbers;
}

void read_body(Macro& macro, Line& line, const ParameterNumbers& parameters, const Language& language) {
  const auto is_piece = [](const Token& token) { return !token.is(Token::Kind::kPaste) && !token.ends_line(); };
  macro.body.create(macro, std::ranges::count_if(line.rest(), is_piece));
  size_t count = 0;
  bool follows_paste = false;
  while (!line.at_end()) {
    const Token& token = line.take();
    if (token.is(Token::Kind::kHash)) error(token.location(), "GLSL has no '#' operator");
    if (token.is(Token::Kind::kPaste)) {
      language.require({110}, token.location(), "'##'");
      if (count == 0 || line.at_end()) error(token.location(), "'##' cannot be at either end of a macro");
      follows_paste = true;
      continue;
    }
    Macro::Piece& piece = macro.body[count++];
    piece.token = token;
    piece.token.follows_space = token.follows_space && count > 1;
    piece.follows_paste = std::exchange(follows_paste, false);
    if (const auto found = parameters.find(token.text()); found != parameters.end()) piece.parameter = found->second;
  }
}

// As in C++: the same tokens, with white space in the same places.
bool same_definition(const Macro& a, const Macro& b) {
  const auto same_piece = [](const Macro::Piece& x, const Macro::Piece& y) {
    return x.token.text() == y.token.text() && x.token.follows_space == y.token.follows_space &&
           x.follows_paste == y.follows_paste;
  };
  return a.kind == b.kind && std::ranges::equal(a.parameters, b.parameters, {}, &Token::text, &Token::text) &&
         std::ranges::equal(a.body, b.body, same_piece);
}

}  // namespace

Token number_token(ast::Unit& unit, uint64_t value) {
  return Lexer(unit, keep_text(unit, std::to_string(value))).next();
}

Macro* MacroTable::find(std::string_view name) {
  if (!macros_.empty()) {
    if (const auto found = macros_.find(name); found != macros_.end()) return found->second;
  }
  return name[0] == '_' || name[0] == 'G' || name[0] == 'V' ? predefine(name) : nullptr;
}

Macro* MacroTable::predefine(std::string_view name) {
  const std::optional<int> value = dialect_.predefined_value(name);
  // glslang makes SPIR-V of OpenGL's GLSL by taking it for Vulkan's.
  was_asked_about_implementation_ |= (name.starts_with("GL_") && name != "GL_ES") || (name == "VULKAN" && !value);
  if (!value && name != "__LINE__" && name != "__FILE__") return nullptr;
  auto& macro = alloc::make<Macro>(*scratch_);
  macro.is_predefined = true;
  if (value) {
    macro.body.create(macro, 1);
    macro.body[0].token = number_token(unit_, *value);
  } else {
    macro.kind = name == "__LINE__" ? Macro::Kind::kLine : Macro::Kind::kFile;
  }
  return macros_[name] = &macro;
}

void MacroTable::define(Line line) {
  const Token& name = read_macro_name(line);
  check_name_length(name, dialect_.language());
  auto& macro = alloc::make<Macro>(*scratch_);
  ParameterNumbers parameters;
  if (!line.peek().follows_space && line.accept(Token::Kind::kOpenParen)) {
    macro.kind = Macro::Kind::kFunction;
    parameters = read_parameters(macro, line);
  }
  read_body(macro, line, parameters, dialect_.language());

  const Macro* earlier = find(name.text());
  if (earlier != nullptr && earlier->is_predefined) {
    error(name.location(), fmt::format("the predefined macro {} cannot be redefined", describe(name)));
  }
  if (earlier != nullptr && !same_definition(*earlier, macro)) {
    error(name.location(), fmt::format("the macro {} is redefined differently", describe(name)));
  }
  macros_[name.text()] = &macro;
}

void MacroTable::undefine(Line line) {
  const Token& name = read_macro_name(line);
  line.expect_end();
  const Macro* macro = find(name.text());
  if (macro == nullptr) return;
  if (macro->is_predefined && dialect_.language().is_es) {
    error(name.location(), fmt::format("the predefined macro {} cannot be undefined", describe(name)));
  }
  macros_[name.text()] = nullptr;
}

}  // namespace shakedown::glsl::syntax
