// Evaluates as it parses. GLSL's preprocessor has C's operators, but for `?:` and the comma.

#include "core/glsl/syntax/arithmetic.h"

#include <fmt/format.h>

#include <utility>

#include "core/glsl/syntax/literals.h"
#include "core/support/limits.h"

namespace shakedown::glsl::syntax {
namespace {

int64_t divide_in_directive(const Token& op, int64_t left, int64_t right) {
  if (right == 0) error(op.location(), "division by zero in a directive");
  const bool wants_quotient = op.is(ast::Operator::kDivide);
  if (right == -1) return wants_quotient ? static_cast<int64_t>(-static_cast<uint64_t>(left)) : 0;
  return wants_quotient ? left / right : left % right;
}

int64_t apply_in_directive(const Token& op, int64_t left, int64_t right) {
  using enum ast::Operator;
  const auto a = static_cast<uint64_t>(left);
  const auto b = static_cast<uint64_t>(right);
  switch (op.op()) {
    case kAdd: return static_cast<int64_t>(a + b);
    case kSubtract: return static_cast<int64_t>(a - b);
    case kMultiply: return static_cast<int64_t>(a * b);
    case kDivide:
    case kRemainder: return divide_in_directive(op, left, right);
    case kShiftLeft: return b < 64 ? static_cast<int64_t>(a << b) : 0;
    case kShiftRight: return left >> (b < 64 ? b : 63);
    case kBitAnd: return left & right;
    case kBitOr: return left | right;
    case kBitXor: return left ^ right;
    case kLess: return left < right;
    case kGreater: return left > right;
    case kLessEqual: return left <= right;
    case kGreaterEqual: return left >= right;
    case kEqual: return left == right;
    case kNotEqual: return left != right;
    case kLogicalAnd: return left != 0 && right != 0;
    case kLogicalOr: return left != 0 || right != 0;
    default: fail("not an operator of the preprocessor");
  }
}

// What `&&` or `||` passes over is not live: it must parse, but has no value, and so no error of value.
struct DirectiveExpression {
  Line& line;
  MacroTable& macros;
  UnknownNames unknown_names;
  bool is_wide = false;

  int64_t noted(int64_t value) {
    is_wide |= !std::in_range<int32_t>(value);
    return value;
  }

  int64_t binary(int lowest, bool is_live, uint32_t depth) {
    int64_t left = noted(operand(is_live, depth));
    while (precedence_of(line.peek()) >= lowest && !line.peek().is(ast::Operator::kLogicalXor)) {
      const Token& op = line.take();
      const bool is_decided = op.is(left != 0 ? ast::Operator::kLogicalOr : ast::Operator::kLogicalAnd);
      const int64_t right = binary(precedence_of(op) + 1, is_live && !is_decided, depth + 1);
      if (is_live) left = noted(apply_in_directive(op, left, right));
    }
    return left;
  }

  int64_t operand(bool is_live, uint32_t depth) {
    const Token& token = line.peek();
    if (depth > limits::kExpressionDepth) {
      not_supported(token.location(), fmt::format("an expression more than {} deep", limits::kExpressionDepth));
    }
    if (line.accept(Token::Kind::kNumber)) return static_cast<int64_t>(read_directive_integer(token));
    if (line.accept("defined")) return defined();
    if (line.accept(Token::Kind::kIdentifier)) {
      if (is_live && unknown_names == UnknownNames::kAreErrors) {
        error(token.location(), fmt::format("{} is not a macro with a value", describe(token)));
      }
      return 0;
    }
    if (line.accept(Token::Kind::kOpenParen)) {
      const int64_t value = binary(1, is_live, depth + 1);
      line.expect(Token::Kind::kCloseParen, "')'");
      return value;
    }
    using enum ast::Operator;
    if (!token.is(kAdd) && !token.is(kSubtract) && !token.is(kBitNot) && !token.is(kLogicalNot)) {
      line.expected("an expression");
    }
    line.take();
    const int64_t value = operand(is_live, depth + 1);
    if (token.is(kLogicalNot)) return value == 0;
    return token.is(kBitNot) ? ~value : apply_in_directive(token, 0, value);
  }

  bool defined() {
    const bool is_parenthesised = line.accept(Token::Kind::kOpenParen);
    const Token& name = line.expect(Token::Kind::kIdentifier, "the name of a macro");
    if (is_parenthesised) line.expect(Token::Kind::kCloseParen, "')'");
    return macros.find(name.text()) != nullptr;
  }
};

}  // namespace

DirectiveValue read_expression(Line& line, MacroTable& macros, UnknownNames unknown_names) {
  DirectiveExpression expression{line, macros, unknown_names};
  const int64_t value = expression.binary(1, true, 0);
  return {value, expression.is_wide};
}

}  // namespace shakedown::glsl::syntax
