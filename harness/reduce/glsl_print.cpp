#include "harness/reduce/glsl_print.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/glsl/syntax/token.h"

namespace shakedown::reduce {
namespace {

// Members that would take more get a line each.
constexpr size_t kMembersWidth = 70;

// How tightly an expression binds. The binary operators lie between kConditional and kPrefix.
enum Binding : int { kSequence = -2, kAssignment = -1, kConditional = 0, kPrefix = 100, kPostfix = 101 };

std::string print_expression(const ast::Expression& expression, int least = kSequence);
std::string print_declaration(const ast::Declaration& declaration);
std::string print_statement(const ast::Statement& statement);

std::string indented(std::string_view lines) {
  std::string text = "  ";
  for (const char letter : lines) text += letter == '\n' ? "\n  " : std::string_view(&letter, 1);
  return text + '\n';
}

int binding_of(const ast::Expression& expression) {
  using enum ast::Expression::Kind;
  switch (expression.kind) {
    case kAssignment: return Binding::kAssignment;
    case kConditional: return Binding::kConditional;
    case kPrefix:
    case kLiteral: return Binding::kPrefix;  // `1.x` would be another token.
    case kBinary:
      if (expression.op == ast::Operator::kComma) return kSequence;
      return precedence_of(glsl::syntax::Token{.kind = glsl::syntax::Token::Kind::kOperator,
                                               .detail = std::to_underlying(expression.op)});
    default: return Binding::kPostfix;
  }
}

std::string print_arguments(const ast::Expression& call, size_t skipped = 0) {
  std::string text;
  size_t index = 0;
  for (const ast::Expression& argument : call.operands) {
    if (index++ >= skipped) text += (text.empty() ? "" : ", ") + print_expression(argument, kAssignment);
  }
  return text;
}

std::string print_dimensions(const alloc::List<ast::Expression>& dimensions) {
  std::string text;
  for (const ast::Expression& size : dimensions) text += fmt::format("[{}]", print_expression(size, kConditional));
  return text;
}

std::string print_members(const alloc::List<ast::Declaration>& members) {
  std::string on_one_line;
  std::string on_many;
  for (const ast::Declaration& member : members) {
    const std::string text = print_declaration(member) + ";";
    on_one_line += text + " ";
    on_many += indented(text);
  }
  const bool fits = on_one_line.size() <= kMembersWidth && !on_one_line.contains('\n');
  return fits ? fmt::format("{{ {}}}", on_one_line) : fmt::format("{{\n{}}}", on_many);
}

std::string print_type(const ast::TypeSpecifier& type) {
  std::string text(type.name.view());
  if (type.defines_struct)
    text = fmt::format("struct {}{}{}", text, text.empty() ? "" : " ", print_members(type.members));
  return text + print_dimensions(type.dimensions);
}

std::string print_bare_expression(const ast::Expression& expression) {
  using Kind = ast::Expression::Kind;
  const int binding = binding_of(expression);
  const auto operand = [&](size_t index, int least) { return print_expression(expression.operand(index), least); };
  const std::string_view op = expression.op == ast::Operator::kNone ? "" : spelling(expression.op);
  const std::string_view name = expression.name.view();
  switch (expression.kind) {
    case Kind::kName: return std::string(name);
    case Kind::kLiteral:
      return std::string(
          expression.location.file->text.view().substr(expression.begin, expression.end - expression.begin));
    case Kind::kPrefix:
      return fmt::format("{}{}", op, operand(0, expression.operand(0).kind == Kind::kPrefix ? kPostfix : kPrefix));
    case Kind::kPostfix: return fmt::format("{}{}", operand(0, kPostfix), op);
    case Kind::kBinary:
      return fmt::format("{}{}{} {}", operand(0, binding), binding == kSequence ? "" : " ", op,
                         operand(1, binding + 1));
    case Kind::kAssignment: return fmt::format("{} {}= {}", operand(0, kPrefix), op, operand(1, kAssignment));
    case Kind::kConditional:
      return fmt::format("{} ? {} : {}", operand(0, binding + 1), operand(1, binding), operand(2, binding));
    case Kind::kIndex: return fmt::format("{}[{}]", operand(0, kPostfix), operand(1, kSequence));
    case Kind::kField: return fmt::format("{}.{}", operand(0, kPostfix), name);
    case Kind::kMethod: return fmt::format("{}.{}({})", operand(0, kPostfix), name, print_arguments(expression, 1));
    case Kind::kCall: return fmt::format("{}({})", print_type(*expression.callee), print_arguments(expression));
    case Kind::kList: return fmt::format("{{{}}}", print_arguments(expression));
    case Kind::kUnsized: break;
  }
  return "";
}

std::string print_expression(const ast::Expression& expression, int least) {
  std::string text = print_bare_expression(expression);
  return binding_of(expression) < least ? fmt::format("({})", text) : text;
}

std::string print_block(const ast::Statement& compound) {
  std::string lines;
  for (const ast::Statement& statement : compound.statements) {
    if (statement.kind != ast::Statement::Kind::kEmpty) lines += indented(print_statement(statement));
  }
  return lines.empty() ? "{}" : fmt::format("{{\n{}}}", lines);
}

// One plain statement stays on the line of its `if` or loop. Anything else has braces, so that no `else` dangles.
std::string print_body(const ast::Statement& body) {
  using enum ast::Statement::Kind;
  if (body.kind == kEmpty) return "{}";
  if (body.kind == kCompound)
    return body.statements.size() == 1 ? print_body(*body.statements.first()) : print_block(body);
  const std::string text = print_statement(body);
  return body.kind == kExpression || body.kind >= kBreak ? text : fmt::format("{{\n{}}}", indented(text));
}

std::string print_if(const ast::Statement& statement) {
  std::string text = fmt::format("if ({}) {}", print_expression(*statement.expression), print_body(*statement.body));
  if (statement.otherwise == nullptr) return text;
  const bool is_chain = statement.otherwise->kind == ast::Statement::Kind::kIf;
  return fmt::format("{}{}else {}", text, text.ends_with('}') ? ' ' : '\n',
                     is_chain ? print_if(*statement.otherwise) : print_body(*statement.otherwise));
}

std::string print_statement(const ast::Statement& statement) {
  using enum ast::Statement::Kind;
  if (statement.kind == kIf) return print_if(statement);
  const std::string head = statement.declaration != nullptr  ? print_declaration(*statement.declaration)
                           : statement.expression != nullptr ? print_expression(*statement.expression)
                                                             : "";
  const auto spaced = [](const std::string& text) { return text.empty() ? text : " " + text; };
  switch (statement.kind) {
    case kCompound: return print_block(statement);
    case kSwitch: return fmt::format("switch ({}) {}", head, print_block(statement));
    case kCase: return fmt::format("case {}:", head);
    case kDefault: return "default:";
    case kWhile: return fmt::format("while ({}) {}", head, print_body(*statement.body));
    case kDoWhile: return fmt::format("do {} while ({});", print_body(*statement.body), head);
    case kFor:
      return fmt::format("for ({}{};{}) {}", print_statement(*statement.start), spaced(head),
                         spaced(statement.step != nullptr ? print_expression(*statement.step) : ""),
                         print_body(*statement.body));
    case kBreak: return "break;";
    case kContinue: return "continue;";
    case kReturn: return fmt::format("return{};", spaced(head));
    case kDiscard: return "discard;";
    case kDemote: return "demote;";
    default: return head + ";";
  }
}

// Without its semicolon.
std::string print_declaration(const ast::Declaration& declaration) {
  using enum ast::Declaration::Kind;
  std::string text = (declaration.kind == kPrecision ? "precision " : "") + print_qualifiers(declaration);
  if (declaration.type != nullptr) text += print_type(*declaration.type) + " ";
  text += declaration.name.view();
  if (declaration.kind == kBlock) text += fmt::format(" {} ", print_members(declaration.members));
  if (declaration.kind == kFunction) {
    std::string parameters;
    for (const ast::Declaration& parameter : declaration.members) {
      parameters += (parameters.empty() ? "" : ", ") + print_declaration(parameter);
    }
    text += fmt::format("({}) {}", parameters, declaration.body != nullptr ? print_block(*declaration.body) : "");
  }
  for (const ast::Declarator& declarator : declaration.declarators) {
    if (&declarator != declaration.declarators.first()) text += ", ";
    text += fmt::format("{}{}", declarator.name.view(), print_dimensions(declarator.dimensions));
    if (declarator.initializer != nullptr) text += " = " + print_expression(*declarator.initializer, kAssignment);
  }
  if (text.ends_with(' ')) text.pop_back();
  return text;
}

}  // namespace

std::string print_qualifiers(const ast::Declaration& declaration, const ast::Qualifier* left_out) {
  std::string text;
  bool is_in_layout = false;
  for (const ast::Qualifier& qualifier : declaration.qualifiers) {
    if (&qualifier == left_out) continue;
    std::string item(qualifier.name.view());
    if (qualifier.value != nullptr) item += " = " + print_expression(*qualifier.value, kConditional);
    for (const ast::TypeSpecifier& type : qualifier.types) {
      item += fmt::format("{}{}{}", &type == qualifier.types.first() ? "(" : "", type.name.view(),
                          &type == qualifier.types.last() ? ")" : ", ");
    }
    const bool is_layout = qualifier.kind == ast::Qualifier::Kind::kLayout;
    if (is_layout && is_in_layout && !qualifier.opens_layout) {
      text.insert(text.rfind(')'), ", " + item);
    } else {
      text += is_layout ? fmt::format("layout({}) ", item) : item + " ";
    }
    is_in_layout = is_layout;
  }
  return text;
}

std::string print_declarations(const ast::Unit& unit) {
  std::string text;
  for (const ast::Declaration& declaration : unit.declarations) {
    text += print_declaration(declaration) + (declaration.body != nullptr ? "\n" : ";\n");
  }
  return text;
}

}  // namespace shakedown::reduce
