// A syntax tree as flat lists, with a good guess at what each name means and what type each expression has. A wrong
// guess costs one trial, so this needs none of the semantic analysis, and works on shaders that it rejects.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/glsl/syntax/ast.h"

namespace shakedown::reduce {

namespace ast = glsl::ast;

// A scalar, vector or matrix type, taken apart by its name.
struct NumericType {
  std::string_view scalar = {};  // Empty for any other type.
  std::string_view prefix = {};  // The `u` of `uvec3`.
  std::string_view suffix = {};  // Of its literals.
  unsigned rows = 1;
  unsigned columns = 1;

  static NumericType named(std::string_view name);

  std::string vector_of(size_t size) const;
};

// What indexing an array, a matrix or a vector gives. Empty for any other type.
std::string element_of(std::string_view type);

class Outline {
 public:
  enum class Place : uint8_t { kGlobal, kLocal, kParameter, kMember };

  struct Statement {
    const ast::Statement* node;
    const ast::Statement* parent;  // Null for the body of a function.
    unsigned depth;
  };

  struct Expression {
    const ast::Expression* node;
    const ast::Statement* statement;  // The innermost one in a list that holds it, if any does.
    bool is_written;
  };

  struct Declaration {
    const ast::Declaration* node;
    Place place;
  };

  struct Variable {
    const ast::Declarator* node;
    const ast::Declaration* declaration;
    Place place;
    std::string_view holder;  // The struct or block of a member.
    std::string type;         // As in "vec2[3]".
    std::vector<const ast::Expression*> uses = {};
  };

  explicit Outline(const ast::Unit& unit);

  std::string_view text() const { return text_; }
  std::string_view text_of(const ast::Node& node) const { return text_.substr(node.begin, node.end - node.begin); }
  std::string name_of(const ast::TypeSpecifier& type) const;

  // Empty if it is not known.
  std::string_view type_of(const ast::Expression& expression) const;

  // Of the function or type with this name.
  std::vector<const ast::Expression*> calls_of(std::string_view name) const;
  bool is_type_used(std::string_view name) const;
  const Expression& entry_of(const ast::Expression& expression) const;

  // Each is in the order of the text, with a whole before its parts.
  std::vector<Statement> statements;
  std::vector<Expression> expressions;
  std::vector<Declaration> declarations;
  std::vector<Variable> variables;
  std::vector<const ast::TypeSpecifier*> types;  // Callees too.

 private:
  struct Facts {
    size_t index;  // In `expressions`.
    std::string type;
  };

  void visit(const ast::Declaration& declaration, Place place, std::string_view holder = {});
  void visit(const ast::TypeSpecifier& type);
  void visit(const ast::Statement& statement, const ast::Statement* parent, unsigned depth);
  void visit(const ast::Expression& expression, bool is_written = false);
  std::string dimensions_of(const alloc::List<ast::Expression>& dimensions) const;
  std::string resolve(const ast::Expression& expression);
  std::string resolve_field(const ast::Expression& field);
  std::string result_of(const ast::Expression& call) const;
  std::string widest_operand(const ast::Expression& expression) const;

  std::string_view text_;
  std::unordered_map<const ast::Expression*, Facts> facts_;
  std::unordered_map<std::string_view, std::string> results_;  // Of the functions, and the constructors of structs.
  std::vector<size_t> scope_;                                  // Indices in `variables`, innermost last.
  const ast::Statement* statement_ = nullptr;
};

}  // namespace shakedown::reduce
