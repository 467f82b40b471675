#include "harness/reduce/glsl_outline.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace shakedown::reduce {
namespace {

constexpr auto kScalarTypes = std::to_array<NumericType>({
    {"float", "", ".0"},
    {"int", "i", ""},
    {"uint", "u", "u"},
    {"bool", "b", ""},
    {"double", "d", ".0lf"},
    {"float16_t", "f16", ".0hf"},
    {"float32_t", "f32", ".0"},
    {"float64_t", "f64", ".0lf"},
    {"int8_t", "i8", ""},
    {"uint8_t", "u8", ""},
    {"int16_t", "i16", "s"},
    {"uint16_t", "u16", "us"},
    {"int32_t", "i32", ""},
    {"uint32_t", "u32", "u"},
    {"int64_t", "i64", "l"},
    {"uint64_t", "u64", "ul"},
});

// The built-in functions whose result is not like their widest argument. A `*` stands for that argument's size.
constexpr auto kOddResults = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"any", "bool"},
    {"all", "bool"},
    {"dot", "float"},
    {"length", "float"},
    {"distance", "float"},
    {"determinant", "float"},
    {"texture", "vec4"},
    {"textureLod", "vec4"},
    {"texelFetch", "vec4"},
    {"equal", "bool*"},
    {"notEqual", "bool*"},
    {"lessThan", "bool*"},
    {"lessThanEqual", "bool*"},
    {"greaterThan", "bool*"},
    {"greaterThanEqual", "bool*"},
    {"isnan", "bool*"},
    {"isinf", "bool*"},
    {"bitCount", "int*"},
    {"findLSB", "int*"},
    {"findMSB", "int*"},
    {"floatBitsToInt", "int*"},
    {"floatBitsToUint", "uint*"},
    {"intBitsToFloat", "float*"},
    {"uintBitsToFloat", "float*"},
});

std::string type_of_literal(const ast::Literal& literal) {
  if (literal.type.is_bool()) return "bool";
  const std::string_view name = literal.type.is_float() ? "float" : literal.is_signed ? "int" : "uint";
  if (literal.type.is_float() && literal.type.bits == 64) return "double";
  return literal.type.bits == 32 ? std::string(name) : fmt::format("{}{}_t", name, literal.type.bits);
}

}  // namespace

NumericType NumericType::named(std::string_view name) {
  for (NumericType type : kScalarTypes) {
    if (name == type.scalar) return type;
    if (!name.starts_with(type.prefix)) continue;
    const std::string_view shape = name.substr(type.prefix.size());
    const bool is_matrix = shape.starts_with("mat") && (shape.size() == 4 || (shape.size() == 6 && shape[4] == 'x'));
    if (!is_matrix && !(shape.starts_with("vec") && shape.size() == 4)) continue;
    type.rows = shape.back() - '0';
    type.columns = is_matrix ? shape[3] - '0' : 1;
    return type;
  }
  return {};
}

std::string NumericType::vector_of(size_t size) const {
  return size == 1 || scalar.empty() ? std::string(scalar) : fmt::format("{}vec{}", prefix, size);
}

std::string element_of(std::string_view type) {
  if (const size_t open = type.find('['); open != std::string_view::npos) {
    return fmt::format("{}{}", type.substr(0, open), type.substr(type.find(']') + 1));
  }
  const NumericType numeric = NumericType::named(type);
  return numeric.rows == 1 ? "" : numeric.vector_of(numeric.columns > 1 ? numeric.rows : 1);
}

Outline::Outline(const ast::Unit& unit) : text_(unit.files.first()->text.view()) {
  for (const ast::Declaration& declaration : unit.declarations) visit(declaration, Place::kGlobal);
}

std::string Outline::dimensions_of(const alloc::List<ast::Expression>& dimensions) const {
  std::string text;
  for (const ast::Expression& size : dimensions) {
    text += fmt::format("[{}]", size.kind == ast::Expression::Kind::kUnsized ? "" : text_of(size));
  }
  return text;
}

std::string Outline::name_of(const ast::TypeSpecifier& type) const {
  return std::string(type.name.view()) + dimensions_of(type.dimensions);
}

std::string_view Outline::type_of(const ast::Expression& expression) const { return facts_.at(&expression).type; }

const Outline::Expression& Outline::entry_of(const ast::Expression& expression) const {
  return expressions[facts_.at(&expression).index];
}

std::vector<const ast::Expression*> Outline::calls_of(std::string_view name) const {
  std::vector<const ast::Expression*> calls;
  for (const Expression& expression : expressions) {
    const ast::TypeSpecifier* callee = expression.node->callee;
    if (callee != nullptr && callee->name.view() == name) calls.push_back(expression.node);
  }
  return calls;
}

bool Outline::is_type_used(std::string_view name) const {
  return std::ranges::any_of(types,
                             [&](const auto* type) { return !type->defines_struct && type->name.view() == name; });
}

void Outline::visit(const ast::TypeSpecifier& type) {
  types.push_back(&type);
  if (type.defines_struct) results_[type.name.view()] = type.name.view();
  const size_t outer = scope_.size();
  for (const ast::Declaration& member : type.members) visit(member, Place::kMember, type.name.view());
  scope_.resize(outer);
  for (const ast::Expression& size : type.dimensions) visit(size);
}

void Outline::visit(const ast::Declaration& declaration, Place place, std::string_view holder) {
  using enum ast::Declaration::Kind;
  declarations.push_back({&declaration, place});
  for (const ast::Qualifier& qualifier : declaration.qualifiers) {
    if (qualifier.value != nullptr) visit(*qualifier.value);
  }
  if (declaration.kind == kQualifiers) return;
  if (declaration.type != nullptr) visit(*declaration.type);
  if (declaration.kind == kFunction) results_[declaration.name.view()] = name_of(*declaration.type);

  const size_t outer = scope_.size();
  for (const ast::Declaration& member : declaration.members) {
    visit(member, declaration.kind == kBlock ? Place::kMember : Place::kParameter, declaration.name.view());
  }
  if (declaration.body != nullptr) visit(*declaration.body, nullptr, 0);
  // The members of a block with no instance name are global.
  if (declaration.kind != kBlock || !declaration.declarators.empty()) scope_.resize(outer);

  for (const ast::Declarator& declarator : declaration.declarators) {
    for (const ast::Expression& size : declarator.dimensions) visit(size);
    if (declarator.initializer != nullptr) visit(*declarator.initializer);
    std::string type = declaration.kind == kBlock ? std::string(declaration.name.view()) : name_of(*declaration.type);
    type.insert(std::min(type.find('['), type.size()), dimensions_of(declarator.dimensions));
    scope_.push_back(variables.size());
    variables.push_back({&declarator, &declaration, place, holder, std::move(type)});
  }
}

void Outline::visit(const ast::Statement& statement, const ast::Statement* parent, unsigned depth) {
  statements.push_back({&statement, parent, depth});
  const ast::Statement* outer_statement = statement_;
  if (parent != nullptr && !parent->statements.empty()) statement_ = &statement;
  const size_t outer = scope_.size();
  if (statement.start != nullptr) visit(*statement.start, &statement, depth + 1);
  if (statement.declaration != nullptr) visit(*statement.declaration, Place::kLocal);
  if (statement.expression != nullptr) visit(*statement.expression);
  if (statement.step != nullptr) visit(*statement.step);
  for (const ast::Statement* part : {statement.body, statement.otherwise}) {
    if (part != nullptr) visit(*part, &statement, depth + 1);
  }
  for (const ast::Statement& part : statement.statements) visit(part, &statement, depth + 1);
  if (statement.kind != ast::Statement::Kind::kDeclaration) scope_.resize(outer);
  statement_ = outer_statement;
}

void Outline::visit(const ast::Expression& expression, bool is_written) {
  using enum ast::Expression::Kind;
  const size_t index = expressions.size();
  expressions.push_back({&expression, statement_, is_written});
  if (expression.callee != nullptr) visit(*expression.callee);
  const bool writes = expression.kind == kAssignment || expression.op >= ast::Operator::kIncrement ||
                      (is_written && (expression.kind == kIndex || expression.kind == kField));
  for (const ast::Expression& operand : expression.operands) {
    visit(operand, writes && &operand == expression.operands.first());
  }
  facts_[&expression] = {index, resolve(expression)};
}

// Gives the type, and notes any use of a variable.
std::string Outline::resolve(const ast::Expression& expression) {
  using enum ast::Expression::Kind;
  switch (expression.kind) {
    case kName:
      for (size_t depth = scope_.size(); depth-- > 0;) {
        Variable& variable = variables[scope_[depth]];
        if (variable.node->name.view() != expression.name.view()) continue;
        variable.uses.push_back(&expression);
        return variable.type;
      }
      return "";
    case kLiteral: return type_of_literal(expression.literal);
    case kBinary:
      if (expression.op == ast::Operator::kComma) return std::string(type_of(expression.operand(1)));
      return expression.op >= ast::Operator::kLess ? "bool" : widest_operand(expression);
    case kPrefix:
    case kPostfix:
    case kAssignment: return std::string(type_of(expression.operand(0)));
    case kConditional: return std::string(type_of(expression.operand(1)));
    case kIndex: return element_of(type_of(expression.operand(0)));
    case kField: return resolve_field(expression);
    case kMethod: return "int";
    case kCall: return result_of(expression);
    default: return "";
  }
}

std::string Outline::resolve_field(const ast::Expression& field) {
  const std::string_view whole = type_of(field.operand(0));
  if (const NumericType vector = NumericType::named(whole); !vector.scalar.empty())
    return vector.vector_of(field.name.size);
  for (Variable& member : variables) {
    if (member.place != Place::kMember || member.node->name.view() != field.name.view()) continue;
    if (!whole.empty() && member.holder != whole) continue;
    member.uses.push_back(&field);
    return member.type;
  }
  return "";
}

std::string Outline::result_of(const ast::Expression& call) const {
  const std::string_view name = call.callee->name.view();
  if (!call.callee->dimensions.empty() || !NumericType::named(name).scalar.empty()) return name_of(*call.callee);
  if (const auto declared = results_.find(name); declared != results_.end()) return declared->second;
  std::string widest = widest_operand(call);
  const auto* odd = std::ranges::find_if(kOddResults, [&](const auto& row) { return row.first == name; });
  if (odd == kOddResults.end()) return widest;
  if (!odd->second.ends_with('*')) return std::string(odd->second);
  return NumericType::named(odd->second.substr(0, odd->second.size() - 1)).vector_of(NumericType::named(widest).rows);
}

// A vector outweighs a matrix, as in their product.
std::string Outline::widest_operand(const ast::Expression& expression) const {
  const auto weight = [](std::string_view type) {
    const NumericType numeric = NumericType::named(type);
    return numeric.scalar.empty() ? 0 : numeric.rows == 1 ? 1 : numeric.columns > 1 ? 2 : 3;
  };
  std::string_view widest;
  for (const ast::Expression& operand : expression.operands) {
    if (weight(type_of(operand)) > weight(widest)) widest = type_of(operand);
  }
  return std::string(widest);
}

}  // namespace shakedown::reduce
