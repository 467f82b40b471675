// The cursor over a directive, and the wording of its errors.

#include "core/glsl/syntax/line.h"

#include <fmt/format.h>

namespace shakedown::glsl::syntax {

const Token& Line::take() {
  const Token& token = peek();
  if (!at_end()) rest_ = rest_.subspan(1);
  return token;
}

bool Line::accept(Token::Kind kind) {
  if (!peek().is(kind)) return false;
  take();
  return true;
}

bool Line::accept(std::string_view word) { return peek().text() == word && accept(Token::Kind::kIdentifier); }

const Token& Line::expect(Token::Kind kind, std::string_view what) {
  if (!peek().is(kind)) expected(what);
  return take();
}

void Line::expect_end() const {
  if (!at_end()) expected("the end of the directive");
}

void Line::expected(std::string_view what) const {
  error(peek().location(), fmt::format("expected {}, found {}", what, describe(peek())));
}

}  // namespace shakedown::glsl::syntax
