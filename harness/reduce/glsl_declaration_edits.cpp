// Edits to GLSL's declarations: what is unused, parameters, types and qualifiers.

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "harness/reduce/glsl_edits.h"
#include "harness/reduce/glsl_print.h"

namespace shakedown::reduce {
namespace {

using DeclarationKind = ast::Declaration::Kind;

bool lies_in(const ast::Node& part, const ast::Node& whole) {
  return part.begin >= whole.begin && part.end <= whole.end;
}

bool is_needed(const Outline& outline, const ast::Declaration& declaration) {
  if (declaration.kind == DeclarationKind::kFunction) {
    return declaration.name.view() == "main" || !outline.calls_of(declaration.name.view()).empty();
  }
  const ast::TypeSpecifier* type = declaration.type;
  if (type != nullptr && type->defines_struct && outline.is_type_used(type->name.view())) return true;
  return std::ranges::any_of(outline.variables, [&](const Outline::Variable& variable) {
    return !variable.uses.empty() && lies_in(*variable.node, declaration);
  });
}

// Its place among the members of its struct.
size_t index_of_member(const Outline& outline, const Outline::Variable& member) {
  return std::ranges::count_if(outline.variables, [&](const Outline::Variable& other) {
    return &other < &member && other.place == Outline::Place::kMember && other.holder == member.holder;
  });
}

void remove_argument(const Outline& outline, std::string_view callee, size_t index, GlslEdit& edit) {
  for (const ast::Expression* call : outline.calls_of(callee)) {
    if (call->callee->dimensions.empty() && index < call->operands.size()) {
      edit.push_back(without_item(call->operands, index));
    }
  }
}

Splice without_outer_dimension(const alloc::List<ast::Expression>& dimensions) {
  const ast::Expression& size = *dimensions.first();
  return size.kind == ast::Expression::Kind::kUnsized ? Splice(size.begin, size.begin + 2)
                                                      : Splice(size.begin - 1, size.end + 1);
}

// Puts one part of a composite type in the place of the whole: in declarations, constructors and selections.
GlslEdit collapsed(const Outline& outline, const std::string& type, const std::string& part, size_t index) {
  const bool is_array = type.contains('[');
  GlslEdit edit;
  for (const Outline::Expression& expression : outline.expressions) {
    using enum ast::Expression::Kind;
    const ast::Expression& node = *expression.node;
    if ((node.kind == kIndex || node.kind == kField) && outline.type_of(node.operand(0)) == type) {
      edit.emplace_back(node.location.offset - (node.kind == kField ? 1 : 0), node.end);
    } else if (node.kind == kCall && outline.name_of(*node.callee) == type && index < node.operands.size()) {
      const bool converts = !NumericType::named(type).scalar.empty();
      edit.emplace_back(node.begin, node.operand(index).begin, converts ? part + "(" : "(");
      edit.emplace_back(node.operand(index).end, node.end, ")");
    }
  }
  for (const ast::TypeSpecifier* specifier : outline.types) {
    if (is_array && outline.name_of(*specifier) == type) edit.push_back(without_outer_dimension(specifier->dimensions));
    if (specifier->name.view() != type) continue;
    edit.emplace_back(specifier->begin, specifier->defines_struct ? specifier->end : specifier->begin + type.size(),
                      part);
  }
  for (const Outline::Variable& variable : outline.variables) {
    if (variable.type == type && is_array && !variable.node->dimensions.empty()) {
      edit.push_back(without_outer_dimension(variable.node->dimensions));
    }
  }
  return edit;
}

// Every array of this type gets fewer elements, and so do its constructors.
GlslEdit shortened(const Outline& outline, const std::string& type, size_t length) {
  GlslEdit edit;
  const auto shorten = [&](const alloc::List<ast::Expression>& dimensions) {
    if (dimensions.empty()) return;
    edit.emplace_back(without_outer_dimension(dimensions)).text = fmt::format("[{}]", length);
  };
  for (const Outline::Variable& variable : outline.variables) {
    if (variable.type == type) shorten(variable.node->dimensions);
  }
  for (const ast::TypeSpecifier* specifier : outline.types) {
    if (outline.name_of(*specifier) == type) shorten(specifier->dimensions);
  }
  for (const Outline::Expression& expression : outline.expressions) {
    const ast::Expression& node = *expression.node;
    if (node.callee != nullptr && outline.name_of(*node.callee) == type && node.operands.size() > length) {
      edit.emplace_back(node.operand(length - 1).end, node.end, ")");
    }
  }
  return edit;
}

// One numeric type for another, with literals that have lost their suffix.
GlslEdit retyped(const Outline& outline, const std::string& type, const std::string& other) {
  GlslEdit edit;
  for (const ast::TypeSpecifier* specifier : outline.types) {
    if (specifier->name.view() == type) edit.emplace_back(specifier->begin, specifier->begin + type.size(), other);
  }
  for (const Outline::Expression& expression : outline.expressions) {
    const ast::Expression& node = *expression.node;
    if (node.kind != ast::Expression::Kind::kLiteral || outline.type_of(node) != type) continue;
    edit.emplace_back(node.begin + outline.text_of(node).find_last_not_of("uUsSlLhH") + 1, node.end);
  }
  return edit;
}

}  // namespace

Splice without_variable(const Outline::Variable& variable) {
  const alloc::List<ast::Declarator>& all = variable.declaration->declarators;
  if (all.size() == 1) return {*variable.declaration, variable.place == Outline::Place::kLocal ? ";" : ""};
  return without_item(all,
                      std::ranges::count_if(all, [&](const auto& other) { return other.end < variable.node->end; }));
}

GlslEdits unused_removals(const Outline& outline) {
  GlslEdits edits;
  for (const auto& [declaration, place] : outline.declarations) {
    if (place != Outline::Place::kGlobal && place != Outline::Place::kLocal) continue;
    if (is_needed(outline, *declaration)) continue;
    // A shader may not do without these, so they are left to qualifier_removals().
    if (declaration->kind == DeclarationKind::kPrecision || declaration->kind == DeclarationKind::kQualifiers) continue;
    edits.push_back({{*declaration, place == Outline::Place::kLocal ? ";" : ""}});
  }
  for (const Outline::Variable& variable : outline.variables) {
    const bool is_member = variable.place == Outline::Place::kMember;
    if (!variable.uses.empty() || (!is_member && variable.declaration->declarators.size() == 1)) continue;
    GlslEdit& edit = edits.emplace_back(GlslEdit{without_variable(variable)});
    if (is_member) remove_argument(outline, variable.holder, index_of_member(outline, variable), edit);
  }
  return edits;
}

GlslEdits signature_cuts(const Outline& outline) {
  GlslEdits edits;
  for (const auto& [function, place] : outline.declarations) {
    if (function->body == nullptr) continue;
    for (size_t index = 0; index < function->members.size(); ++index) {
      GlslEdit& edit = edits.emplace_back();
      for (const auto& [other, other_place] : outline.declarations) {
        if (other->name.view() != function->name.view() || index >= other->members.size()) continue;
        edit.push_back(without_item(other->members, index));
      }
      remove_argument(outline, function->name.view(), index, edit);
    }
    GlslEdit& as_void = edits.emplace_back(GlslEdit{{function->begin, function->type->end, "void"}});
    for (const auto& [node, parent, depth] : outline.statements) {
      if (node->kind == ast::Statement::Kind::kReturn && lies_in(*node, *function))
        as_void.emplace_back(*node, "return;");
    }
  }
  return edits;
}

GlslEdits type_cuts(const Outline& outline) {
  std::set<std::string> types;
  for (const Outline::Variable& variable : outline.variables) types.insert(variable.type);
  for (const ast::TypeSpecifier* type : outline.types) types.insert(outline.name_of(*type));

  GlslEdits edits;
  for (const Outline::Variable& member : outline.variables) {
    if (member.place != Outline::Place::kMember || !outline.is_type_used(member.holder)) continue;
    edits.push_back(collapsed(outline, std::string(member.holder), member.type, index_of_member(outline, member)));
  }
  for (const std::string& type : types) {
    if (const std::string element = element_of(type); !element.empty())
      edits.push_back(collapsed(outline, type, element, 0));
    if (type.contains('[')) edits.insert(edits.end(), {shortened(outline, type, 1), shortened(outline, type, 2)});
    const NumericType numeric = NumericType::named(type);
    if (numeric.scalar.empty()) continue;
    if (numeric.rows > 2 || numeric.columns > 2) {
      edits.push_back(
          retyped(outline, type, fmt::format("{}{}2", numeric.prefix, numeric.columns > 1 ? "mat" : "vec")));
    }
    const bool is_integer = numeric.scalar.contains("int");
    const std::string plain = NumericType::named(is_integer ? "int" : "float").vector_of(numeric.rows);
    if (numeric.columns == 1 && plain != type) edits.push_back(retyped(outline, type, plain));
  }
  return edits;
}

GlslEdits qualifier_removals(const Outline& outline) {
  GlslEdits edits;
  // The directives, but for the #version, without which little would be left.
  const std::string_view preamble = outline.text().substr(0, outline.declarations.front().node->begin);
  for (size_t at = 0, end = 0; (end = preamble.find('\n', at)) != std::string_view::npos; at = end + 1) {
    if (!preamble.substr(at).starts_with("#version")) edits.push_back({{at, end + 1}});
  }
  for (const auto& [declaration, place] : outline.declarations) {
    const bool is_prototype = declaration->kind == DeclarationKind::kFunction && declaration->body == nullptr;
    if (is_prototype || declaration->kind == DeclarationKind::kPrecision ||
        declaration->kind == DeclarationKind::kQualifiers) {
      edits.push_back({*declaration});
      continue;
    }
    const size_t end = declaration->type != nullptr ? declaration->type->begin : declaration->location.offset;
    for (const ast::Qualifier& qualifier : declaration->qualifiers) {
      edits.push_back({{declaration->begin, end, print_qualifiers(*declaration, &qualifier)}});
    }
  }
  return edits;
}

}  // namespace shakedown::reduce
