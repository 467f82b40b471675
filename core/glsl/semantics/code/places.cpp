// Variables, their members and their swizzles, and whether each may be written.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code/expressions.h"
#include "core/glsl/semantics/declarations.h"

namespace shakedown::glsl::code {
namespace {

constexpr Since kScalarSwizzles = {420, kNever, {Extension::ARB_shading_language_420pack}};
constexpr auto kSwizzleSets = std::to_array<std::string_view>({"xyzw", "rgba", "stpq"});

const char* why_read_only(const tree::Variable& variable) {
  if (variable.storage == Storage::kInput) return "it is an input";
  return is_read_only(variable.storage) ? "it is a uniform" : "it is const";
}

Value select_member(Context& context, Value base, uint32_t number) {
  const auto has = [&](spv::Decoration kind) {
    return find_decoration(base.type().members[number].decorations.span(), kind).has_value();
  };
  base.access.read_only |= has(spv::Decoration::NonWritable);
  base.access.write_only |= has(spv::Decoration::NonReadable);
  base.expression = &context.builder.field(*base.expression, number);
  return base;
}

Value select_components(Context& context, Value base, std::string_view letters, Location where) {
  const auto* set = std::ranges::find_if(
      kSwizzleSets, [&](std::string_view each) { return letters.find_first_not_of(each) == std::string_view::npos; });
  if (set == kSwizzleSets.end() || letters.size() > kMaxComponents) {
    error(where, fmt::format("'{}' is not a swizzle: that is up to four letters, all of xyzw, rgba or stpq", letters));
  }

  // A swizzle of a swizzle becomes one.
  const tree::Swizzle* inner = base.expression->as<tree::Swizzle>();
  std::array<uint8_t, kMaxComponents> components{};
  for (size_t index = 0; index < letters.size(); ++index) {
    const size_t component = set->find(letters[index]);
    if (component >= base.type().value.components) {
      error(where, fmt::format("'{}' has no component '{}'", type_name(base.type()), letters[index]));
    }
    if (letters.find(letters[index]) < index) base.why_unwritable = "its swizzle repeats a component";
    components[index] = inner != nullptr ? inner->components()[component] : component;
  }
  base.expression = &context.builder.swizzle(inner != nullptr ? inner->base() : *base.expression,
                                             std::span(components).first(letters.size()));
  return base;
}

}  // namespace

// An array of resources that needs no size, and whose index may differ between invocations.
bool has_descriptor_indexing(const Language& language, const tree::Variable& variable) {
  if (!language.has(Extension::EXT_nonuniform_qualifier) || !variable.type->is_array()) return false;
  const bool is_in_buffer = variable.storage == Storage::kUniform || variable.storage == Storage::kBuffer;
  return variable.storage == Storage::kHandle || (is_in_buffer && variable.type->without_arrays().is_block);
}

// Its one overload dispatches, and takes the uniform's value before the parameters that were declared.
bool is_subroutine_uniform(const Symbol& symbol) {
  if (symbol.kind != Symbol::Kind::kVariable || symbol.overloads.size() != 1) return false;
  const FunctionSymbol& only = symbol.overloads.begin()->second;
  return only.function->parameters().size() > only.parameters.size();
}

Value analyze_name(Context& context, std::string_view name, Location where) {
  const Symbol* symbol = find_symbol(context, name, where);
  if (symbol == nullptr) error(where, fmt::format("'{}' is not declared", name));
  if (symbol->kind != Symbol::Kind::kVariable) error(where, fmt::format("'{}' is not a variable", name));
  tree::Variable& variable = *symbol->variable.variable;

  variable.is_statically_used = true;
  // tree_to_ssa moves this to each access whose index is not constant.
  if (has_descriptor_indexing(context.language, variable)) variable.decorate(spv::Decoration::NonUniform);
  Location& first_use = context.program.usage[&variable].first_use;
  if (first_use.file == nullptr) first_use = where;

  const Value value = {
      .expression = &context.builder.reference(variable),
      .location = where,
      .is_constant = variable.is_constant || context.program.constants.contains(&variable),
      .is_place = true,
      .why_unwritable = symbol->variable.is_read_only ? why_read_only(variable) : nullptr,
      .access = symbol->variable.access,
      .is_subroutine = is_subroutine_uniform(*symbol),
      .follows = last_statement(context),
  };
  return symbol->variable.member ? select_member(context, value, *symbol->variable.member) : value;
}

Value analyze_field(Context& context, const ast::Expression& expression) {
  const Value base = analyze(context, expression.operand(0));
  const Type& type = base.type();
  const std::string_view name = expression.name.view();
  if (type.is_numeric()) {
    if (type.is_scalar()) context.language.require(kScalarSwizzles, expression.location, "a swizzle of a scalar");
    return select_components(context, base, name, expression.location);
  }
  const Member* member = std::ranges::find(type.members, name, [](const Member& each) { return each.name.view(); });
  if (member == type.members.end()) {
    error(expression.location, fmt::format("'{}' has no member '{}'", type_name(type), name));
  }
  return select_member(context, base, member - type.members.begin());
}

}  // namespace shakedown::glsl::code
