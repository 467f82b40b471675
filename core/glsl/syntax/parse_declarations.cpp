// The grammar of declarations: qualifiers, types, variables, blocks and functions.

#include "core/glsl/syntax/parser.h"
#include "core/support/limits.h"

namespace shakedown::glsl::syntax {
namespace {

using DeclarationKind = ast::Declaration::Kind;

bool is_precision_qualifier(const Token& token) {
  using enum ast::Qualifier::Kind;
  return token.is(kLowp) || token.is(kMediump) || token.is(kHighp);
}

bool is_plain_assignment(const Token& token) {
  return token.is(Token::Kind::kAssignment) && token.op() == ast::Operator::kNone;
}

}  // namespace

// No table of types is needed: no expression has a word right after a name, or after a name and its brackets.
bool Parser::at_declaration() const {
  switch (peek().kind) {
    case Kind::kPrecision:
    case Kind::kStruct: return true;
    case Kind::kQualifier: return !peek().is(ast::Qualifier::Kind::kNonUniform) || !peek(1).is(Kind::kOpenParen);
    case Kind::kTypeName: return !after_brackets(1).is(Kind::kOpenParen);
    case Kind::kIdentifier: {
      const Token& after = after_brackets(1);
      return after.is_word() && after.kind <= Kind::kQualifier;
    }
    default: return false;
  }
}

ast::Declaration& Parser::declaration(bool is_global) {
  const Token& first = peek();
  if (!first.is_word()) expected("a declaration");
  auto& declaration = make<ast::Declaration>(first);
  qualifiers(declaration);
  const bool is_qualified = !declaration.qualifiers.empty();
  const auto is_name_before = [&](Kind kind) { return peek().is(Kind::kIdentifier) && peek(1).is(kind); };

  if (first.is(Kind::kPrecision)) {
    precision(declaration);
  } else if (is_qualified && is_name_before(Kind::kOpenBrace)) {
    block(declaration);
  } else if (is_qualified &&
             (peek().is(Kind::kSemicolon) || is_name_before(Kind::kSemicolon) || is_name_before(Kind::kComma))) {
    declaration.kind = DeclarationKind::kQualifiers;
    if (!peek().is(Kind::kSemicolon)) {
      do {
        if (peek(1).is(Kind::kOpenBracket)) expected("a name alone");
        append(declaration, declaration.declarators, declarator(false));
      } while (accept(Kind::kComma));
    }
  } else {
    if (is_name_before(Kind::kOpenParen)) expected("a type");
    declaration.type = adopt(declaration, type_specifier());
    if (is_name_before(Kind::kOpenParen)) {
      function(declaration, is_global);
    } else {
      variables(declaration);
    }
  }
  if (declaration.body == nullptr) expect(Kind::kSemicolon, "';'");
  close(declaration, first);
  return declaration;
}

void Parser::precision(ast::Declaration& declaration) {
  declaration.kind = DeclarationKind::kPrecision;
  take();
  if (!is_precision_qualifier(peek())) expected("lowp, mediump or highp");
  append(declaration, declaration.qualifiers, qualifier_word(peek().qualifier()));
  declaration.type = adopt(declaration, type_specifier());
}

void Parser::block(ast::Declaration& declaration) {
  declaration.kind = DeclarationKind::kBlock;
  declaration.location = peek().location();
  declaration.name = identifier().name();
  members(declaration, declaration.members);
  if (peek().is_word()) append(declaration, declaration.declarators, declarator(false));
}

void Parser::function(ast::Declaration& declaration, bool may_define) {
  declaration.kind = DeclarationKind::kFunction;
  declaration.location = peek().location();
  declaration.name = identifier().name();
  take();
  if (!accept(Kind::kCloseParen)) {
    do {
      append(declaration, declaration.members, parameter());
    } while (accept(Kind::kComma));
    expect(Kind::kCloseParen, "',' or ')'");
  }
  if (!peek().is(Kind::kOpenBrace)) return;
  if (!may_define) error(declaration.location, "a function cannot be defined inside another");
  declaration.body = adopt(declaration, compound());
}

// The grammar lets the first declarator be missing, as in `float;`, and even in `float, a;`.
void Parser::variables(ast::Declaration& declaration) {
  if (!peek().is(Kind::kSemicolon) && !peek().is(Kind::kComma)) {
    if (declaration.type->defines_struct && !peek().is(Kind::kIdentifier)) expected("';'");
    append(declaration, declaration.declarators, declarator(true));
  }
  while (accept(Kind::kComma)) append(declaration, declaration.declarators, declarator(true));
}

ast::Declaration& Parser::condition_declaration() {
  const Token& first = peek();
  auto& declaration = make<ast::Declaration>(first);
  qualifiers(declaration);
  declaration.type = adopt(declaration, type_specifier());
  if (peek().is(Kind::kIdentifier) && !is_plain_assignment(peek(1))) {
    take();
    expected("'='");
  }
  append(declaration, declaration.declarators, declarator(true));
  close(declaration, first);
  return declaration;
}

ast::Declaration& Parser::parameter() {
  const Token& first = peek();
  auto& parameter = make<ast::Declaration>(first);
  qualifiers(parameter);
  parameter.type = adopt(parameter, type_specifier());
  if (peek().is_word()) append(parameter, parameter.declarators, declarator(false));
  close(parameter, first);
  return parameter;
}

ast::Declaration& Parser::member() {
  const Token& first = peek();
  auto& member = make<ast::Declaration>(first);
  qualifiers(member);
  member.type = adopt(member, type_specifier());
  do {
    append(member, member.declarators, declarator(false));
  } while (accept(Kind::kComma));
  expect(Kind::kSemicolon, "';'");
  close(member, first);
  return member;
}

void Parser::members(ast::Node& holder, alloc::List<ast::Declaration>& list) {
  const Level level(struct_depth_, limits::kTypeDepth, peek(), "structs nested");
  expect(Kind::kOpenBrace, "'{'");
  if (peek().is(Kind::kCloseBrace)) expected("a member");
  while (!accept(Kind::kCloseBrace)) append(holder, list, member());
}

ast::TypeSpecifier& Parser::type_name() {
  const Token& name = peek();
  if (!accept(Kind::kTypeName) && !accept(Kind::kIdentifier)) expected("a type");
  auto& type = make<ast::TypeSpecifier>(name);
  type.name = name.name();
  close(type, name);
  return type;
}

ast::TypeSpecifier& Parser::type_specifier() {
  const Token& first = peek();
  ast::TypeSpecifier& type = accept(Kind::kStruct) ? make<ast::TypeSpecifier>(first) : type_name();
  if (first.is(Kind::kStruct)) {
    type.defines_struct = true;
    if (!peek().is(Kind::kOpenBrace)) {
      type.location = peek().location();
      type.name = identifier().name();
    }
    members(type, type.members);
  }
  dimensions(type, type.dimensions);
  close(type, first);
  return type;
}

ast::Declarator& Parser::declarator(bool may_initialize) {
  const Token& name = identifier();
  auto& declarator = make<ast::Declarator>(name);
  declarator.name = name.name();
  dimensions(declarator, declarator.dimensions);
  if (may_initialize && is_plain_assignment(peek())) {
    take();
    declarator.initializer = adopt(declarator, *initializer().node);
  }
  close(declarator, name);
  return declarator;
}

ast::Qualifier& Parser::qualifier_word(ast::Qualifier::Kind kind) {
  const Token& word = take();
  auto& qualifier = make<ast::Qualifier>(word);
  qualifier.kind = kind;
  qualifier.name = word.name();
  close(qualifier, word);
  return qualifier;
}

void Parser::qualifiers(ast::Declaration& declaration) {
  while (peek().is(Kind::kQualifier)) {
    const Token& word = peek();
    if (word.is(ast::Qualifier::Kind::kLayout)) {
      layout(declaration);
      continue;
    }
    ast::Qualifier& qualifier = qualifier_word(word.qualifier());
    append(declaration, declaration.qualifiers, qualifier);
    if (word.is(ast::Qualifier::Kind::kSubroutine) && accept(Kind::kOpenParen)) {
      do {
        append(qualifier, qualifier.types, type_name());
      } while (accept(Kind::kComma));
      expect(Kind::kCloseParen, "',' or ')'");
      close(qualifier, word);
    }
  }
  if (peek().text() == "layout" && peek(1).is(Kind::kOpenParen)) {
    unit_.language.require({140, 300}, peek().location(), "'layout'");
  }
}

// An item may be spelt like a keyword or a reserved word, as `shared` and `packed` are.
void Parser::layout(ast::Declaration& declaration) {
  take();
  expect(Kind::kOpenParen, "'('");
  bool is_first = true;
  do {
    const Token& word = peek();
    if (!word.is_word()) expected("a layout qualifier");
    ast::Qualifier& item = qualifier_word(ast::Qualifier::Kind::kLayout);
    item.opens_layout = is_first;
    is_first = false;
    if (is_plain_assignment(peek())) {
      take();
      item.value = adopt(item, *conditional().node);
      close(item, word);
    }
    append(declaration, declaration.qualifiers, item);
  } while (accept(Kind::kComma));
  expect(Kind::kCloseParen, "',' or ')'");
}

}  // namespace shakedown::glsl::syntax
