// Edits to GLSL's statements and expressions.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/reduce/glsl_edits.h"

namespace shakedown::reduce {
namespace {

using ExpressionKind = ast::Expression::Kind;
using StatementKind = ast::Statement::Kind;

constexpr unsigned kOperandDepth = 2;    // How far down an expression's replacement is looked for.
constexpr size_t kLongestInlined = 120;  // Bytes that inlining may add in all.
constexpr size_t kMergesTried = 3;

std::string bracketed(const Outline& outline, const ast::Expression& expression) {
  return fmt::format("({})", outline.text_of(expression));
}

// Without its braces, and without the labels and the jumps that would mean nothing outside it.
std::string contents_of(const Outline& outline, const ast::Statement& body, bool has_own_jumps) {
  const bool has_braces = body.kind == StatementKind::kCompound || body.kind == StatementKind::kSwitch;
  if (has_braces && body.statements.empty()) return "";
  GlslEdit splices;
  size_t inner_end = 0;  // Of the latest loop or switch within it.
  for (const Outline::Statement& statement : outline.statements) {
    const ast::Statement& node = *statement.node;
    if (!has_own_jumps || node.begin < std::max<size_t>(body.begin, inner_end) || (has_braces && &node == &body))
      continue;
    using enum StatementKind;
    if (node.kind == kSwitch || node.kind == kWhile || node.kind == kDoWhile || node.kind == kFor) inner_end = node.end;
    if (node.kind == kCase || node.kind == kDefault || node.kind == kBreak || node.kind == kContinue) {
      splices.emplace_back(node, ";");
    }
  }
  return spliced(outline.text(), std::move(splices), has_braces ? body.statements.first()->begin : body.begin,
                 has_braces ? body.statements.last()->end : body.end);
}

std::vector<std::string> simpler_forms(const Outline& outline, const ast::Statement& statement) {
  using enum StatementKind;
  const std::string head = statement.expression != nullptr ? bracketed(outline, *statement.expression) : "(true)";
  switch (statement.kind) {
    case kCompound: return {contents_of(outline, statement, false)};
    case kSwitch: return {contents_of(outline, statement, true), head + ";"};
    case kIf:
      if (statement.otherwise == nullptr) return {contents_of(outline, *statement.body, false), head + ";"};
      return {contents_of(outline, *statement.body, false), contents_of(outline, *statement.otherwise, false),
              fmt::format("if {} {}", head, outline.text_of(*statement.body)),
              fmt::format("if (!{}) {}", head, outline.text_of(*statement.otherwise)), head + ";"};
    case kWhile:
    case kDoWhile:
    case kFor: {
      const std::string start(statement.start != nullptr ? outline.text_of(*statement.start) : "");
      const std::string body = contents_of(outline, *statement.body, true);
      return {body, start + body, fmt::format("{}if {} {{{}}}", start, head, body), start + head + ";"};
    }
    case kDeclaration: {
      const ast::Declarator* declarator = statement.declaration->declarators.last();
      if (declarator == nullptr || declarator->initializer == nullptr) return {};
      return {bracketed(outline, *declarator->initializer) + ";",
              fmt::format("{};", outline.text().substr(statement.begin,
                                                       outline.text().find('=', declarator->begin) - statement.begin))};
    }
    default: return {};
  }
}

// Empty for a type that has no short spelling.
std::string literal_of(std::string_view type_name, bool is_one) {
  const NumericType type = NumericType::named(type_name);
  if (type.scalar.empty()) return "";
  if (type_name == "bool") return is_one ? "true" : "false";
  const bool needs_constructor = type.rows > 1 || type.scalar.ends_with("8_t");
  return needs_constructor ? fmt::format("{}({:d})", type_name, is_one) : fmt::format("{:d}{}", is_one, type.suffix);
}

void offer_operands(const Outline& outline, const ast::Expression& whole, const ast::Expression& part, unsigned depth,
                    GlslEdits& edits) {
  const std::string_view type = outline.type_of(whole);
  for (const ast::Expression& operand : part.operands) {
    const std::string text = bracketed(outline, operand);
    const std::string_view operand_type = outline.type_of(operand);
    if (depth == 1 || operand_type == type) edits.push_back({{whole, text}});
    const bool converts = !NumericType::named(type).scalar.empty() && !NumericType::named(operand_type).scalar.empty();
    if (converts && (operand_type != type || depth == 1)) edits.push_back({{whole, fmt::format("{}{}", type, text)}});
    if (depth < kOperandDepth) offer_operands(outline, whole, operand, depth + 1, edits);
  }
}

GlslEdit replacing_uses(const Outline::Variable& variable, std::string_view text) {
  GlslEdit edit = {without_variable(variable)};
  for (const ast::Expression* use : variable.uses) edit.emplace_back(*use, text);
  return edit;
}

// `T v = a; ... v = b;`  =>  `... T v = b;`
void offer_late_declaration(const Outline& outline, const Outline::Variable& variable, GlslEdits& edits) {
  const ast::Expression& use = *variable.uses.front();
  const ast::Statement* statement = outline.entry_of(use).statement;
  if (statement == nullptr || statement->kind != StatementKind::kExpression) return;
  const ast::Expression& assignment = *statement->expression;
  if (assignment.kind != ExpressionKind::kAssignment || assignment.operands.first() != &use) return;
  edits.push_back({without_variable(variable),
                   {assignment, fmt::format("{} {} = {}", variable.type, outline.text_of(use),
                                            bracketed(outline, assignment.operand(1)))}});
}

// The body goes before the statement that holds the call, and what it returns last takes the call's place.
Splice inlined_call(const Outline& outline, const ast::Declaration& function, const ast::Expression& call,
                    bool declares_parameters) {
  std::string before;
  GlslEdit arguments;
  size_t index = 0;
  for (const Outline::Variable& parameter : outline.variables) {
    const bool is_its_own = parameter.node->begin > function.begin && parameter.node->end < function.end;
    if (parameter.place != Outline::Place::kParameter || !is_its_own || index == call.operands.size()) continue;
    const std::string argument = bracketed(outline, call.operand(index++));
    if (declares_parameters) {
      before += fmt::format("{} {} = {};", parameter.type, parameter.node->name.view(), argument);
    } else {
      for (const ast::Expression* use : parameter.uses) arguments.emplace_back(*use, argument);
    }
  }
  const ast::Statement* last = function.body->statements.last();
  const bool has_result = last != nullptr && last->kind == StatementKind::kReturn && last->expression != nullptr;
  before +=
      spliced(outline.text(), arguments, function.body->begin + 1, has_result ? last->begin : function.body->end - 1);
  const std::string result =
      has_result
          ? fmt::format("({})", spliced(outline.text(), arguments, last->expression->begin, last->expression->end))
          : "";
  const size_t start = outline.entry_of(call).statement->begin;
  return {start, call.end, fmt::format("{}{}{}", before, outline.text().substr(start, call.begin - start), result)};
}

// For a function that nothing calls.
GlslEdit made_main(const Outline& outline, const ast::Declaration& function) {
  GlslEdit edit = {{function.begin, function.body->begin, "void main()"}};
  for (const auto& [other, place] : outline.declarations) {
    if (other->name.view() == "main") edit.emplace_back(*other);
  }
  return edit;
}

}  // namespace

// Outer statements come first, and among them the later, on which less depends.
GlslEdits statement_removals(const Outline& outline) {
  std::vector<Outline::Statement> statements = outline.statements;
  std::ranges::sort(statements, {}, [](const auto& entry) { return std::pair(entry.depth, ~entry.node->begin); });
  GlslEdits edits;
  for (const auto& [node, parent, depth] : statements) {
    using enum StatementKind;
    const bool is_result = depth == 1 && node->kind == kReturn && node->expression != nullptr;
    if (parent == nullptr || is_result || node->kind == kDeclaration || node->kind == kEmpty) continue;
    if (parent->otherwise == node) {
      edits.push_back({{parent->body->end, node->end}});
    } else if (node->kind != kCompound || !node->statements.empty() || parent->body != node) {
      edits.push_back({{*node, ";"}});
    }
  }
  return edits;
}

GlslEdits statement_unwrappings(const Outline& outline) {
  GlslEdits edits;
  for (const auto& [node, parent, depth] : outline.statements) {
    if (parent == nullptr) continue;
    const bool needs_braces = parent->body == node || parent->otherwise == node;
    if (needs_braces && node->kind == StatementKind::kCompound) continue;
    for (const std::string& form : simpler_forms(outline, *node)) {
      edits.push_back({{*node, needs_braces ? fmt::format("{{{}}}", form) : form}});
    }
  }
  return edits;
}

GlslEdits literal_replacements(const Outline& outline) {
  GlslEdits edits;
  for (const auto& [node, statement, is_written] : outline.expressions) {
    const bool is_statement =
        statement != nullptr && statement->kind == StatementKind::kExpression && statement->expression == node;
    if (is_written || is_statement) continue;
    for (const bool is_one : {true, false}) {
      const std::string literal = literal_of(outline.type_of(*node), is_one);
      if (!literal.empty()) edits.push_back({{*node, literal}});
    }
  }
  return edits;
}

GlslEdits operand_replacements(const Outline& outline) {
  GlslEdits edits;
  for (const Outline::Expression& expression : outline.expressions) {
    const ast::Expression& node = *expression.node;
    offer_operands(outline, node, node, 1, edits);
    if (node.kind == ExpressionKind::kAssignment && node.op != ast::Operator::kNone) {
      edits.push_back({{node.location.offset, node.location.offset + spelling(node.op).size()}});
    }
    if (node.kind == ExpressionKind::kField && node.name.size > 1)
      edits.push_back({{node.location.offset + 1, node.end}});
  }
  return edits;
}

GlslEdits variable_inlinings(const Outline& outline) {
  GlslEdits edits;
  for (const Outline::Variable& variable : outline.variables) {
    const auto is_field = [](const ast::Expression* use) { return use->kind == ExpressionKind::kField; };
    if (variable.uses.empty() || variable.place == Outline::Place::kParameter ||
        std::ranges::any_of(variable.uses, is_field)) {
      continue;
    }
    if (const ast::Expression* value = variable.node->initializer) {
      const std::string text = bracketed(outline, *value);
      if ((variable.uses.size() - 1) * text.size() <= kLongestInlined) edits.push_back(replacing_uses(variable, text));
    }
    offer_late_declaration(outline, variable, edits);
    size_t merges = 0;
    for (const Outline::Variable& other : outline.variables) {
      if (&other == &variable || other.type != variable.type || other.node->begin > variable.uses.front()->begin)
        continue;
      if (++merges <= kMergesTried) edits.push_back(replacing_uses(variable, other.node->name.view()));
    }
  }
  return edits;
}

GlslEdits function_inlinings(const Outline& outline) {
  GlslEdits edits;
  for (const auto& [function, place] : outline.declarations) {
    if (function->body == nullptr) continue;
    const std::vector<const ast::Expression*> calls = outline.calls_of(function->name.view());
    const auto is_in_code = [&](const ast::Expression* call) { return outline.entry_of(*call).statement != nullptr; };
    if (calls.empty() && function->name.view() != "main") edits.push_back(made_main(outline, *function));
    if (calls.empty() || !std::ranges::all_of(calls, is_in_code)) continue;
    for (const bool declares_parameters : {false, true}) {
      GlslEdit& edit = edits.emplace_back(GlslEdit{*function});
      for (const ast::Expression* call : calls) {
        edit.push_back(inlined_call(outline, *function, *call, declares_parameters));
      }
    }
  }
  return edits;
}

}  // namespace shakedown::reduce
