// The grammar of statements.

#include <algorithm>
#include <array>

#include "core/glsl/syntax/parser.h"
#include "core/support/limits.h"

namespace shakedown::glsl::syntax {
namespace {

using StatementKind = ast::Statement::Kind;

struct StatementStart {
  Token::Kind token;
  StatementKind statement;
  bool nests = false;
};

constexpr auto kStatementStarts = std::to_array<StatementStart>({
    {Token::Kind::kOpenBrace, StatementKind::kCompound, true},
    {Token::Kind::kIf, StatementKind::kIf, true},
    {Token::Kind::kSwitch, StatementKind::kSwitch, true},
    {Token::Kind::kWhile, StatementKind::kWhile, true},
    {Token::Kind::kDo, StatementKind::kDoWhile, true},
    {Token::Kind::kFor, StatementKind::kFor, true},
    {Token::Kind::kCase, StatementKind::kCase},
    {Token::Kind::kDefault, StatementKind::kDefault},
    {Token::Kind::kBreak, StatementKind::kBreak},
    {Token::Kind::kContinue, StatementKind::kContinue},
    {Token::Kind::kReturn, StatementKind::kReturn},
    {Token::Kind::kDiscard, StatementKind::kDiscard},
    {Token::Kind::kDemote, StatementKind::kDemote},
});

}  // namespace

ast::Statement& Parser::statement() {
  skip_attributes();
  const Token& first = peek();
  const auto* start = std::ranges::find(kStatementStarts, first.kind, &StatementStart::token);
  if (start == kStatementStarts.end()) return simple_statement();

  auto& statement = make<ast::Statement>(first);
  statement.kind = start->statement;
  if (start->nests) {
    const Level level(statement_depth_, limits::kControlFlowDepth, first, "statements nested");
    control(statement);
  } else {
    jump_or_label(statement);
  }
  close(statement, first);
  return statement;
}

// What may start a `for`.
ast::Statement& Parser::simple_statement() {
  const Token& first = peek();
  auto& statement = make<ast::Statement>(first);
  if (at_declaration()) {
    statement.kind = StatementKind::kDeclaration;
    statement.declaration = adopt(statement, declaration(false));
  } else if (!accept(Kind::kSemicolon)) {
    statement.kind = StatementKind::kExpression;
    statement.expression = adopt(statement, *expression().node);
    expect(Kind::kSemicolon, "';'");
  }
  close(statement, first);
  return statement;
}

ast::Statement& Parser::compound() {
  const Token& first = peek();
  auto& statement = make<ast::Statement>(first);
  statement.kind = StatementKind::kCompound;
  braced_statements(statement);
  close(statement, first);
  return statement;
}

// The braces of a body are not one more level.
ast::Statement& Parser::body() { return peek().is(Kind::kOpenBrace) ? compound() : statement(); }

// Nor is an `else if`. Chains have a limit of their own.
ast::Statement& Parser::else_part() {
  const Token& first = peek();
  if (!first.is(Kind::kIf)) return body();
  const Level level(else_if_depth_, limits::kExpressionDepth, first, "'else if' chained");
  auto& statement = make<ast::Statement>(first);
  statement.kind = StatementKind::kIf;
  control(statement);
  close(statement, first);
  return statement;
}

void Parser::braced_statements(ast::Statement& statement) {
  expect(Kind::kOpenBrace, "'{'");
  while (!accept(Kind::kCloseBrace)) {
    if (peek().is(Kind::kEnd)) expected("'}'");
    append(statement, statement.statements, this->statement());
  }
}

void Parser::parenthesised(ast::Statement& statement) {
  expect(Kind::kOpenParen, "'('");
  statement.expression = adopt(statement, *expression().node);
  expect(Kind::kCloseParen, "')'");
}

void Parser::control(ast::Statement& statement) {
  if (statement.kind == StatementKind::kCompound) return braced_statements(statement);
  take();
  switch (statement.kind) {
    case StatementKind::kIf:
      parenthesised(statement);
      statement.body = adopt(statement, body());
      if (accept(Kind::kElse)) statement.otherwise = adopt(statement, else_part());
      return;
    case StatementKind::kSwitch: parenthesised(statement); return braced_statements(statement);
    case StatementKind::kDoWhile:
      statement.body = adopt(statement, body());
      expect(Kind::kWhile, "'while'");
      parenthesised(statement);
      expect(Kind::kSemicolon, "';'");
      return;
    default:
      expect(Kind::kOpenParen, "'('");
      if (statement.kind == StatementKind::kFor) {
        for_header(statement);
      } else {
        condition(statement);
      }
      expect(Kind::kCloseParen, "')'");
      statement.body = adopt(statement, body());
  }
}

void Parser::for_header(ast::Statement& loop) {
  loop.start = adopt(loop, simple_statement());
  if (!peek().is(Kind::kSemicolon)) condition(loop);
  expect(Kind::kSemicolon, "';'");
  if (!peek().is(Kind::kCloseParen)) loop.step = adopt(loop, *expression().node);
}

void Parser::condition(ast::Statement& loop) {
  if (at_declaration()) {
    loop.declaration = adopt(loop, condition_declaration());
  } else {
    loop.expression = adopt(loop, *expression().node);
  }
}

void Parser::jump_or_label(ast::Statement& statement) {
  take();
  const bool is_case = statement.kind == StatementKind::kCase;
  if (is_case || (statement.kind == StatementKind::kReturn && !peek().is(Kind::kSemicolon))) {
    statement.expression = adopt(statement, *expression().node);
  }
  if (is_case || statement.kind == StatementKind::kDefault) {
    expect(Kind::kColon, "':'");
  } else {
    expect(Kind::kSemicolon, "';'");
  }
}

// `[[unroll, dependency_length(4)]]` is a hint, which changes no result.
void Parser::skip_attributes() {
  if (!peek().is(Kind::kOpenBracket) || !peek(1).is(Kind::kOpenBracket)) return;
  unit_.language.require({.extensions = {Extension::EXT_control_flow_attributes}}, take().location(), "an attribute");
  take();
  do {
    identifier();
    if (!accept(Kind::kOpenParen)) continue;
    alloc::free(*conditional().node);
    expect(Kind::kCloseParen, "')'");
  } while (accept(Kind::kComma));
  expect(Kind::kCloseBracket, "']]'");
  expect(Kind::kCloseBracket, "']]'");
  if (!peek().is(Kind::kIf) && !peek().is(Kind::kSwitch) && !peek().is(Kind::kWhile) && !peek().is(Kind::kDo) &&
      !peek().is(Kind::kFor)) {
    expected("a loop, an if or a switch");
  }
}

}  // namespace shakedown::glsl::syntax
