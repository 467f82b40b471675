// What the preprocessor's expressions and the parser both need to know of a token.

#include "core/glsl/syntax/token.h"

#include <fmt/format.h>

namespace shakedown::glsl::syntax {

int precedence_of(const Token& token) {
  using enum ast::Operator;
  if (!token.is(Token::Kind::kOperator)) return 0;
  switch (token.op()) {
    case kLogicalOr: return 1;
    case kLogicalXor: return 2;
    case kLogicalAnd: return 3;
    case kBitOr: return 4;
    case kBitXor: return 5;
    case kBitAnd: return 6;
    case kEqual:
    case kNotEqual: return 7;
    case kLess:
    case kGreater:
    case kLessEqual:
    case kGreaterEqual: return 8;
    case kShiftLeft:
    case kShiftRight: return 9;
    case kAdd:
    case kSubtract: return 10;
    case kMultiply:
    case kDivide:
    case kRemainder: return 11;
    default: return 0;
  }
}

std::string describe(const Token& token) {
  constexpr size_t kLongest = 64;
  if (token.is(Token::Kind::kEnd)) return "the end of the file";
  if (token.is(Token::Kind::kNewline)) return "the end of the line";
  if (token.is(Token::Kind::kString)) return "a string";
  const auto first = static_cast<unsigned char>(token.text().front());
  if (first < ' ' || first > '~') return fmt::format("the byte {:#04x}", first);
  return fmt::format("'{}{}'", token.text().substr(0, kLongest), token.size > kLongest ? "..." : "");
}

}  // namespace shakedown::glsl::syntax
