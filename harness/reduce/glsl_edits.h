// The ways in which GLSL may be made smaller. Each function lists those of one kind, the most promising first. An edit
// need not keep the shader's meaning, or even keep it legal: the predicate is the judge.

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/reduce/glsl_outline.h"

namespace shakedown::reduce {

struct Splice {
  Splice(size_t from, size_t to, std::string_view with = "") : begin(from), end(to), text(with) {}
  Splice(const ast::Node& node, std::string_view with = "") : Splice(node.begin, node.end, with) {}

  size_t begin;
  size_t end;
  std::string text;
};

using GlslEdit = std::vector<Splice>;
using GlslEdits = std::vector<GlslEdit>;

// The bytes of `text` from `begin` to `end`, after the splices among them. Of two that overlap, the first is made.
std::string spliced(std::string_view text, GlslEdit splices, size_t begin, size_t end);

// Takes an item out of a list, with one of its commas.
template <class Item>
Splice without_item(const alloc::List<Item>& list, size_t index) {
  std::vector<const ast::Node*> items;
  for (const Item& item : list) items.push_back(&item);
  if (index + 1 < items.size()) return {items[index]->begin, items[index + 1]->begin};
  return {index > 0 ? items[index - 1]->end : items[index]->begin, items[index]->end};
}

// In glsl_code_edits.cpp.
GlslEdits statement_removals(const Outline& outline);
GlslEdits statement_unwrappings(const Outline& outline);
GlslEdits literal_replacements(const Outline& outline);
GlslEdits operand_replacements(const Outline& outline);
GlslEdits variable_inlinings(const Outline& outline);
GlslEdits function_inlinings(const Outline& outline);

// In glsl_declaration_edits.cpp.
GlslEdits unused_removals(const Outline& outline);
GlslEdits signature_cuts(const Outline& outline);
GlslEdits type_cuts(const Outline& outline);
GlslEdits qualifier_removals(const Outline& outline);

// The declarator, or its whole declaration if that has no other.
Splice without_variable(const Outline::Variable& variable);

}  // namespace shakedown::reduce
