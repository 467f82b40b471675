// The field lists of the syntax tree, and the spellings of its operators.

#include "core/glsl/syntax/ast.h"

#include <array>
#include <utility>

namespace shakedown::glsl::ast {

std::string_view spelling(Operator op) {
  static constexpr auto kSpellings =
      std::to_array<std::string_view>({"",   "+",  "-",  "*",  "/",  "%",  "<<", ">>", "&", "|", "^",  "<", ">",
                                       "<=", ">=", "==", "!=", "&&", "||", "^^", ",",  "!", "~", "++", "--"});
  static_assert(kSpellings.size() == std::to_underlying(Operator::kDecrement) + 1);
  return kSpellings[std::to_underlying(op)];
}

void Node::list_fields(alloc::Fields& fields) const {
  Link::list_fields(fields);
  location.list_as(fields, "location");
  fields.data(location.offset);
  fields.data(begin);
  fields.data(end);
}

const Expression& Expression::operand(size_t index) const {
  for (const Expression& found : operands) {
    if (index-- == 0) return found;
  }
  fail("no such operand");
}

void Expression::list_fields(alloc::Fields& fields) const {
  Node::list_fields(fields);
  fields.refers("name", name.letters);
  fields.data(literal);
  fields.owns("callee", callee);
  fields.owns("operands", operands);
}

void Qualifier::list_fields(alloc::Fields& fields) const {
  Node::list_fields(fields);
  fields.refers("name", name.letters);
  fields.owns("value", value);
  fields.owns("types", types);
}

void TypeSpecifier::list_fields(alloc::Fields& fields) const {
  Node::list_fields(fields);
  fields.refers("name", name.letters);
  fields.owns("members", members);
  fields.owns("dimensions", dimensions);
}

void Declarator::list_fields(alloc::Fields& fields) const {
  Node::list_fields(fields);
  fields.refers("name", name.letters);
  fields.owns("dimensions", dimensions);
  fields.owns("initializer", initializer);
}

void Declaration::list_fields(alloc::Fields& fields) const {
  Node::list_fields(fields);
  fields.owns("qualifiers", qualifiers);
  fields.owns("type", type);
  fields.refers("name", name.letters);
  fields.owns("members", members);
  fields.owns("declarators", declarators);
  fields.owns("body", body);
}

void Statement::list_fields(alloc::Fields& fields) const {
  Node::list_fields(fields);
  fields.owns("expression", expression);
  fields.owns("declaration", declaration);
  fields.owns("start", start);
  fields.owns("step", step);
  fields.owns("body", body);
  fields.owns("otherwise", otherwise);
  fields.owns("statements", statements);
}

void Unit::list_fields(alloc::Fields& fields) const {
  fields.data(language);
  invariant_all.list_as(fields, "invariant_all");
  fields.owns("missing_extension", missing_extension);
  fields.owns("files", files);
  fields.owns("pasted", pasted);
  fields.owns("declarations", declarations);
}

}  // namespace shakedown::glsl::ast
