// The grammar of expressions. Binary operators are parsed by precedence climbing.

#include <fmt/format.h>

#include <algorithm>

#include "core/glsl/syntax/literals.h"
#include "core/glsl/syntax/parser.h"
#include "core/support/limits.h"

namespace shakedown::glsl::syntax {
namespace {

using ExpressionKind = ast::Expression::Kind;

bool is_step(const Token& token) { return token.is(ast::Operator::kIncrement) || token.is(ast::Operator::kDecrement); }

bool is_prefix_operator(const Token& token) {
  using enum ast::Operator;
  return is_step(token) || token.is(kAdd) || token.is(kSubtract) || token.is(kLogicalNot) || token.is(kBitNot);
}

}  // namespace

Parser::Level Parser::deeper_expression() {
  return {expression_depth_, limits::kExpressionDepth, peek(), "an expression"};
}

Parser::Parsed Parser::start(ExpressionKind kind, const Token& where) {
  auto& node = make<ast::Expression>(where);
  node.kind = kind;
  if (where.is(Kind::kOperator) || where.is(Kind::kAssignment)) node.op = where.op();
  return {&node, 1};
}

void Parser::add_operand(Parsed& parent, Parsed operand) {
  append(*parent.node, parent.node->operands, *operand.node);
  parent.height = std::max(parent.height, operand.height + 1);
}

Parser::Parsed Parser::finish(Parsed parsed, const Token& first) const {
  if (parsed.height > limits::kExpressionDepth) {
    not_supported(parsed.node->location, fmt::format("an expression more than {} deep", limits::kExpressionDepth));
  }
  close(*parsed.node, first);
  return parsed;
}

Parser::Parsed Parser::expression() {
  const Token& first = peek();
  Parsed left = assignment();
  while (peek().is(Kind::kComma)) {
    Parsed sequence = start(ExpressionKind::kBinary, take());
    sequence.node->op = ast::Operator::kComma;
    add_operand(sequence, left);
    add_operand(sequence, assignment());
    left = finish(sequence, first);
  }
  return left;
}

// The grammar wants a unary expression on the left. Any other is no l-value, and gets that better error later.
Parser::Parsed Parser::assignment() {
  const Token& first = peek();
  const Parsed left = conditional();
  if (!peek().is(Kind::kAssignment)) return left;
  const Level level = deeper_expression();
  Parsed store = start(ExpressionKind::kAssignment, take());
  add_operand(store, left);
  add_operand(store, assignment());
  return finish(store, first);
}

Parser::Parsed Parser::conditional() {
  const Level level = deeper_expression();
  const Token& first = peek();
  const Parsed condition = binary(1);
  if (!peek().is(Kind::kQuestion)) return condition;
  Parsed choice = start(ExpressionKind::kConditional, take());
  add_operand(choice, condition);
  add_operand(choice, expression());
  expect(Kind::kColon, "':'");
  add_operand(choice, assignment());
  return finish(choice, first);
}

Parser::Parsed Parser::initializer() {
  if (!peek().is(Kind::kOpenBrace)) return assignment();
  const Level level = deeper_expression();
  const Token& first = take();
  Parsed list = start(ExpressionKind::kList, first);
  do {
    add_operand(list, initializer());
  } while (accept(Kind::kComma) && !peek().is(Kind::kCloseBrace));
  expect(Kind::kCloseBrace, "',' or '}'");
  return finish(list, first);
}

Parser::Parsed Parser::binary(int lowest_precedence) {
  const Token& first = peek();
  Parsed left = prefix();
  while (precedence_of(peek()) >= lowest_precedence) {
    const Level level = deeper_expression();
    const Token& op = take();
    Parsed operation = start(ExpressionKind::kBinary, op);
    add_operand(operation, left);
    add_operand(operation, binary(precedence_of(op) + 1));
    left = finish(operation, first);
  }
  return left;
}

Parser::Parsed Parser::prefix() {
  if (!is_prefix_operator(peek())) return postfix();
  const Level level = deeper_expression();
  const Token& op = take();
  Parsed operation = start(ExpressionKind::kPrefix, op);
  add_operand(operation, prefix());
  return finish(operation, op);
}

Parser::Parsed Parser::postfix() {
  const Token& first = peek();
  Parsed left = primary();
  while (true) {
    Parsed outer{};
    if (peek().is(Kind::kOpenBracket)) {
      outer = start(ExpressionKind::kIndex, take());
      add_operand(outer, left);
      add_operand(outer, expression());
      expect(Kind::kCloseBracket, "']'");
    } else if (accept(Kind::kDot)) {
      const Token& name = identifier();
      const bool is_method = peek().is(Kind::kOpenParen);
      outer = start(is_method ? ExpressionKind::kMethod : ExpressionKind::kField, name);
      outer.node->name = name.name();
      add_operand(outer, left);
      if (is_method) arguments(outer);
    } else if (is_step(peek())) {
      outer = start(ExpressionKind::kPostfix, take());
      add_operand(outer, left);
    } else {
      return left;
    }
    left = finish(outer, first);
  }
}

Parser::Parsed Parser::primary() {
  const Token& token = peek();
  if (token.is(Kind::kTypeName) || token.is(ast::Qualifier::Kind::kNonUniform)) return call();
  if (token.is(Kind::kIdentifier)) {
    if (after_brackets(1).is(Kind::kOpenParen)) return call();
    const Parsed name = start(ExpressionKind::kName, identifier());
    name.node->name = token.name();
    return finish(name, token);
  }
  if (accept(Kind::kNumber) || accept(Kind::kBoolean)) {
    const Parsed literal = start(ExpressionKind::kLiteral, token);
    literal.node->literal = token.is(Kind::kNumber) ? read_literal(token, unit_.language)
                                                    : ast::Literal{token.text() == "true", ValueType::boolean()};
    return finish(literal, token);
  }
  expect(Kind::kOpenParen, "an expression");
  const Parsed inner = expression();
  expect(Kind::kCloseParen, "')'");
  return inner;
}

Parser::Parsed Parser::call() {
  const Token& name = take();
  auto& callee = make<ast::TypeSpecifier>(name);
  callee.name = name.name();
  Parsed call = start(ExpressionKind::kCall, name);
  call.height += dimensions(callee, callee.dimensions);
  close(callee, name);
  call.node->callee = adopt(*call.node, callee);
  arguments(call);
  return finish(call, name);
}

void Parser::arguments(Parsed& call) {
  expect(Kind::kOpenParen, "'('");
  if (peek().text() == "void" && peek(1).is(Kind::kCloseParen)) take();
  if (accept(Kind::kCloseParen)) return;
  do {
    add_operand(call, assignment());
  } while (accept(Kind::kComma));
  expect(Kind::kCloseParen, "',' or ')'");
}

// Gives the height of the highest.
uint32_t Parser::dimensions(ast::Node& holder, alloc::List<ast::Expression>& list) {
  uint32_t height = 0;
  for (uint32_t count = 0; peek().is(Kind::kOpenBracket); ++count) {
    const Token& open = take();
    if (count == limits::kTypeDepth) {
      not_supported(open.location(), fmt::format("an array of more than {} dimensions", limits::kTypeDepth));
    }
    const bool is_unsized = accept(Kind::kCloseBracket);
    const Parsed size = is_unsized ? finish(start(ExpressionKind::kUnsized, open), open) : conditional();
    if (!is_unsized) expect(Kind::kCloseBracket, "']'");
    append(holder, list, *size.node);
    height = std::max(height, size.height);
  }
  return height;
}

}  // namespace shakedown::glsl::syntax
