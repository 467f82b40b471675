// Reads the tokens of one directive.

#pragma once

#include <span>
#include <string_view>

#include "core/glsl/syntax/token.h"

namespace shakedown::glsl::syntax {

class Line {
 public:
  // The last of the tokens ends the line. Reading never passes it.
  explicit Line(std::span<const Token> tokens) : rest_(tokens) {}

  std::span<const Token> rest() const { return rest_; }
  const Token& peek() const { return rest_.front(); }
  bool at_end() const { return rest_.size() == 1; }

  const Token& take();
  bool accept(Token::Kind kind);
  bool accept(std::string_view word);

  // `what` is for the error, as in "a macro's name".
  const Token& expect(Token::Kind kind, std::string_view what);
  void expect_end() const;
  [[noreturn]] void expected(std::string_view what) const;

 private:
  std::span<const Token> rest_;
};

}  // namespace shakedown::glsl::syntax
