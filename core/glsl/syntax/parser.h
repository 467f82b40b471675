// A recursive-descent parser. It looks a few tokens ahead, or past a name's brackets, and never goes back.
//
// A node is made on the unit, and moves to its holder once it is whole: an operand is parsed before its operator.

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/glsl/syntax/token.h"

namespace shakedown::glsl::syntax {

class Parser {
 public:
  Parser(ast::Unit& unit, std::span<const Token> tokens);

  void translation_unit();

 private:
  using Kind = Token::Kind;

  // One more level of something that nests, for as long as it lives.
  class Level {
   public:
    Level(uint32_t& depth, uint32_t limit, const Token& where, std::string_view what);
    ~Level() { --depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    uint32_t& depth_;
  };

  // An expression, and the height of its tree, which a chain of operators raises with no recursion here.
  struct Parsed {
    ast::Expression* node;
    uint32_t height;
  };

  // parser.cpp
  const Token& peek(size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
  const Token& take();
  bool accept(Kind kind);
  const Token& expect(Kind kind, std::string_view what);
  const Token& identifier();
  [[noreturn]] void expected(std::string_view what) const;
  const Token& after_brackets(size_t ahead) const;
  void close(ast::Node& node, const Token& first) const;

  template <class Node>
  Node& make(const Token& where, alloc::Site site = alloc::Site::current()) {
    Node& node = alloc::make<Node>({unit_, site});
    node.location = where.location();
    return node;
  }

  template <class Node>
  static Node* adopt(alloc::Owner holder, Node& part) {
    alloc::move_to(holder, part);
    return &part;
  }

  template <class Node>
  static void append(alloc::Owner holder, alloc::List<Node>& list, Node& part) {
    list.push_back(*adopt(holder, part));
  }

  // parse_expressions.cpp
  Parsed expression();
  Parsed assignment();
  Parsed conditional();
  Parsed initializer();
  Parsed binary(int lowest_precedence);
  Parsed prefix();
  Parsed postfix();
  Parsed primary();
  Parsed call();
  void arguments(Parsed& call);
  uint32_t dimensions(ast::Node& holder, alloc::List<ast::Expression>& list);
  Parsed start(ast::Expression::Kind kind, const Token& where);
  Parsed finish(Parsed parsed, const Token& first) const;
  static void add_operand(Parsed& parent, Parsed operand);
  Level deeper_expression();

  // parse_declarations.cpp
  bool at_declaration() const;
  ast::Declaration& declaration(bool is_global);
  ast::Declaration& condition_declaration();
  ast::Declaration& member();
  ast::Declaration& parameter();
  ast::TypeSpecifier& type_specifier();
  ast::TypeSpecifier& type_name();
  ast::Declarator& declarator(bool may_initialize);
  void precision(ast::Declaration& declaration);
  void block(ast::Declaration& declaration);
  void function(ast::Declaration& declaration, bool may_define);
  void variables(ast::Declaration& declaration);
  void members(ast::Node& holder, alloc::List<ast::Declaration>& list);
  void qualifiers(ast::Declaration& declaration);
  ast::Qualifier& qualifier_word(ast::Qualifier::Kind kind);
  void layout(ast::Declaration& declaration);

  // parse_statements.cpp
  ast::Statement& statement();
  ast::Statement& simple_statement();
  ast::Statement& compound();
  ast::Statement& body();
  ast::Statement& else_part();
  void control(ast::Statement& statement);
  void jump_or_label(ast::Statement& statement);
  void for_header(ast::Statement& loop);
  void condition(ast::Statement& loop);
  void parenthesised(ast::Statement& statement);
  void braced_statements(ast::Statement& statement);
  void skip_attributes();

  ast::Unit& unit_;
  std::span<const Token> tokens_;
  std::vector<uint32_t> closing_bracket_;  // For the index of each `[`, that of its `]`.
  size_t next_ = 0;
  uint32_t expression_depth_ = 0;
  uint32_t statement_depth_ = 0;
  uint32_t else_if_depth_ = 0;
  uint32_t struct_depth_ = 0;
};

}  // namespace shakedown::glsl::syntax
