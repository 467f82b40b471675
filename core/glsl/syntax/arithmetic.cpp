// Evaluates as it parses. GLSL's preprocessor has C's operators, but for `?:` and the comma.

#include "core/glsl/syntax/arithmetic.h"

#include <fmt/format.h>

#include <compare>
#include <utility>

#include "core/glsl/syntax/literals.h"
#include "core/support/limits.h"

namespace shakedown::glsl::syntax {
namespace {

DirectiveInteger truth_in_directive(bool holds) { return {holds ? 1U : 0U}; }

uint64_t divide_in_directive(const Token& op, uint64_t a, uint64_t b, bool is_unsigned) {
  if (b == 0) error(op.location(), "division by zero in a directive");
  const bool wants_quotient = op.is(ast::Operator::kDivide);
  if (is_unsigned) return wants_quotient ? a / b : a % b;
  const auto left = static_cast<int64_t>(a);
  const auto right = static_cast<int64_t>(b);
  if (right == -1) return wants_quotient ? -a : 0;
  return wants_quotient ? left / right : left % right;
}

uint64_t shift_right_in_directive(DirectiveInteger value, uint64_t count) {
  if (value.is_unsigned) return count < 64 ? value.bits >> count : 0;
  return static_cast<int64_t>(value.bits) >> (count < 64 ? count : 63);
}

// If either operand is unsigned, both are, except in a shift.
DirectiveInteger apply_in_directive(const Token& op, DirectiveInteger left, DirectiveInteger right) {
  using enum ast::Operator;
  const uint64_t a = left.bits;
  const uint64_t b = right.bits;
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  const auto order = is_unsigned ? a <=> b : static_cast<int64_t>(a) <=> static_cast<int64_t>(b);
  switch (op.op()) {
    case kAdd: return {a + b, is_unsigned};
    case kSubtract: return {a - b, is_unsigned};
    case kMultiply: return {a * b, is_unsigned};
    case kDivide:
    case kRemainder: return {divide_in_directive(op, a, b, is_unsigned), is_unsigned};
    case kShiftLeft: return {b < 64 ? a << b : 0, left.is_unsigned};
    case kShiftRight: return {shift_right_in_directive(left, b), left.is_unsigned};
    case kBitAnd: return {a & b, is_unsigned};
    case kBitOr: return {a | b, is_unsigned};
    case kBitXor: return {a ^ b, is_unsigned};
    case kLess: return truth_in_directive(std::is_lt(order));
    case kGreater: return truth_in_directive(std::is_gt(order));
    case kLessEqual: return truth_in_directive(std::is_lteq(order));
    case kGreaterEqual: return truth_in_directive(std::is_gteq(order));
    case kEqual: return truth_in_directive(a == b);
    case kNotEqual: return truth_in_directive(a != b);
    case kLogicalAnd: return truth_in_directive(a != 0 && b != 0);
    case kLogicalOr: return truth_in_directive(a != 0 || b != 0);
    default: fail("not an operator of the preprocessor");
  }
}

// What `&&` or `||` passes over is not live: it must parse, but has no value, and so no error of value.
struct DirectiveExpression {
  Line& line;
  MacroTable& macros;
  UnknownNames unknown_names;
  bool is_wide = false;

  DirectiveInteger noted(DirectiveInteger value) {
    is_wide |= value.is_unsigned ? !std::in_range<int32_t>(value.bits)
                                 : !std::in_range<int32_t>(static_cast<int64_t>(value.bits));
    return value;
  }

  DirectiveInteger binary(int lowest, bool is_live, uint32_t depth) {
    DirectiveInteger left = noted(operand(is_live, depth));
    while (precedence_of(line.peek()) >= lowest && !line.peek().is(ast::Operator::kLogicalXor)) {
      const Token& op = line.take();
      const bool is_decided = op.is(left.bits != 0 ? ast::Operator::kLogicalOr : ast::Operator::kLogicalAnd);
      const DirectiveInteger right = binary(precedence_of(op) + 1, is_live && !is_decided, depth + 1);
      if (is_live) left = noted(apply_in_directive(op, left, right));
    }
    return left;
  }

  DirectiveInteger operand(bool is_live, uint32_t depth) {
    const Token& token = line.peek();
    if (depth > limits::kExpressionDepth) {
      not_supported(token.location(), fmt::format("an expression more than {} deep", limits::kExpressionDepth));
    }
    if (line.accept(Token::Kind::kNumber)) return read_directive_integer(token);
    if (line.accept("defined")) return truth_in_directive(defined());
    if (line.accept(Token::Kind::kIdentifier)) {
      if (is_live && unknown_names == UnknownNames::kAreErrors) {
        error(token.location(), fmt::format("{} is not a macro with a value", describe(token)));
      }
      return {};
    }
    if (line.accept(Token::Kind::kOpenParen)) {
      const DirectiveInteger value = binary(1, is_live, depth + 1);
      line.expect(Token::Kind::kCloseParen, "')'");
      return value;
    }
    using enum ast::Operator;
    if (!token.is(kAdd) && !token.is(kSubtract) && !token.is(kBitNot) && !token.is(kLogicalNot)) {
      line.expected("an expression");
    }
    line.take();
    const DirectiveInteger value = operand(is_live, depth + 1);
    if (token.is(kLogicalNot)) return truth_in_directive(value.bits == 0);
    return token.is(kBitNot) ? DirectiveInteger{~value.bits, value.is_unsigned} : apply_in_directive(token, {}, value);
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
  const auto value = static_cast<int64_t>(expression.binary(1, true, 0).bits);
  return {value, expression.is_wide};
}

}  // namespace shakedown::glsl::syntax
