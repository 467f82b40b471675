// The parser's cursor, and the wording of its errors.

#include "core/glsl/syntax/parser.h"

#include <fmt/format.h>

#include "core/glsl/syntax/keywords.h"

namespace shakedown::glsl::syntax {

Parser::Level::Level(uint32_t& depth, uint32_t limit, const Token& where, std::string_view what) : depth_(depth) {
  if (depth_ == limit) not_supported(where.location(), fmt::format("{} more than {} deep", what, limit));
  ++depth_;
}

Parser::Parser(ast::Unit& unit, std::span<const Token> tokens)
    : unit_(unit), tokens_(tokens), closing_bracket_(tokens.size(), tokens.size()) {
  std::vector<uint32_t> open;
  for (uint32_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].is(Kind::kOpenBracket)) open.push_back(index);
    if (tokens[index].is(Kind::kCloseBracket) && !open.empty()) {
      closing_bracket_[open.back()] = index;
      open.pop_back();
    }
  }
}

// The grammar has had a lone semicolon since 4.60. Drivers take it in every version.
void Parser::translation_unit() {
  do {
    if (!accept(Kind::kSemicolon)) append(unit_, unit_.declarations, declaration(true));
  } while (!peek().is(Kind::kEnd));
}

const Token& Parser::take() {
  const Token& token = peek();
  if (!token.is(Kind::kEnd)) ++next_;
  return token;
}

bool Parser::accept(Kind kind) {
  if (!peek().is(kind)) return false;
  take();
  return true;
}

const Token& Parser::expect(Kind kind, std::string_view what) {
  if (!peek().is(kind)) expected(what);
  return take();
}

const Token& Parser::identifier() {
  const Token& name = expect(Kind::kIdentifier, "an identifier");
  check_name_length(name, unit_.language);
  return name;
}

void Parser::expected(std::string_view what) const {
  const Token& found = peek();
  if (found.is(Kind::kReserved)) reject_reserved_word(found, unit_.language);
  if (found.is(Kind::kStray))
    error(found.location(), fmt::format("{} is not in GLSL's character set", describe(found)));

  // What is missing from the end of a line is reported there, and not at whatever comes next.
  Location where = found.location();
  if (next_ > 0 && what.starts_with('\'')) {
    const Token& last = tokens_[next_ - 1];
    const bool is_in_order = last.file == found.file && last.end <= found.begin;
    if (is_in_order && found.file->text.view().substr(last.end, found.begin - last.end).contains('\n')) {
      where.offset = last.end;
    }
  }
  const bool is_keyword = found.is_word() && !found.is(Kind::kIdentifier);
  error(where, fmt::format("expected {}, found {}{}", what, is_keyword ? "the keyword " : "", describe(found)));
}

// The token after any `[...]` that start so far ahead.
const Token& Parser::after_brackets(size_t ahead) const {
  while (peek(ahead).is(Kind::kOpenBracket)) ahead = closing_bracket_[next_ + ahead] + 1 - next_;
  return peek(ahead);
}

// An #include may put the ends of a node in other files.
void Parser::close(ast::Node& node, const Token& first) const {
  const Token& last = tokens_[next_ - 1];
  node.begin = first.file == node.location.file ? first.begin : node.location.offset;
  node.end = last.file == node.location.file ? last.end : node.location.offset;
}

}  // namespace shakedown::glsl::syntax
