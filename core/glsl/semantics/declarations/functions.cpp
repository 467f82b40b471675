// Prototypes and definitions of functions: GLSL 4.60 section 6.1.

#include "core/glsl/built_ins/functions.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/semantics/code.h"
#include "core/glsl/semantics/declarations/parts.h"
#include "core/glsl/semantics/narrow_types.h"

namespace shakedown::glsl::declarations {
namespace {

tree::Direction direction_of(const Qualifiers& qualifiers) {
  if (qualifiers.is(Slot::kStorage, Keyword::kOut)) return tree::Direction::kOut;
  if (qualifiers.is(Slot::kStorage, Keyword::kInOut)) return tree::Direction::kInOut;
  if (qualifiers.has(Slot::kStorage) && !qualifiers.is(Slot::kStorage, Keyword::kIn)) {
    error(qualifiers.where(Slot::kStorage),
          fmt::format("'{}' cannot qualify a parameter", qualifiers.spelling(Slot::kStorage)));
  }
  return tree::Direction::kIn;
}

const Type& signature_type(Context& context, const ast::TypeSpecifier& specifier) {
  if (specifier.defines_struct && context.language.offers({kNever, 300})) {
    error(specifier.location, "a struct cannot be defined in a function's declaration");
  }
  const Type& type = resolve_type(context, specifier);
  require_arithmetic(context.language, type, specifier.location, "a parameter or a result");
  return type;
}

Declared read_parameter(Context& context, const ast::Declaration& source) {
  if (source.type == nullptr) error(source.location, "a parameter needs a type");
  Declared parameter = {{}, source.type->location, nullptr, Qualifiers::read(context, source.qualifiers)};
  parameter.type = &signature_type(context, *source.type);
  if (const ast::Declarator* declarator = source.declarators.first()) {
    parameter.name = declarator->name.view();
    parameter.where = declarator->location;
    parameter.type = &with_dimensions(context, *parameter.type, declarator->dimensions);
    check_name(context, parameter.name, parameter.where);
  }
  const Type& type = *parameter.type;
  const Qualifiers& qualifiers = parameter.qualifiers;
  Slots slots = {Slot::kConst, Slot::kStorage, Slot::kPrecise, Slot::kPrecision, Slot::kNonUniform};
  if (uniform_slots(type).has(Slot::kFormat)) slots |= kMemorySlots;
  qualifiers.allow_only(slots, "this parameter");
  resolve_precision(context, parameter);
  require_sizes(type, parameter.where, "a parameter");
  check_scalar_count(type, parameter.where);
  if (direction_of(qualifiers) == tree::Direction::kIn) return parameter;

  const Location where = qualifiers.where(Slot::kStorage);
  if (qualifiers.has(Slot::kConst)) error(where, "an output parameter cannot be 'const'");
  if (type.has_handles()) error(where, "an output parameter cannot be of an opaque type, or hold one");
  if (type.is_array()) context.language.require({120, 100}, where, "an array as an output parameter");
  return parameter;
}

std::vector<Declared> read_parameters(Context& context, const alloc::List<ast::Declaration>& sources) {
  std::vector<Declared> parameters;
  for (const ast::Declaration& source : sources) {
    const Declared parameter = read_parameter(context, source);
    if (!parameter.type->is_void()) {
      parameters.push_back(parameter);
    } else if (sources.first() != sources.last() || !parameter.name.empty() || !source.qualifiers.empty()) {
      error(parameter.where, "'void' must stand alone in a list of parameters");
    }
  }
  return parameters;
}

// Its name is the function's.
Declared read_result(Context& context, const ast::Declaration& declaration) {
  Declared result = {declaration.name.view(), declaration.location, nullptr,
                     Qualifiers::read(context, declaration.qualifiers)};
  result.type = &signature_type(context, *declaration.type);
  Slots slots = {Slot::kPrecise, Slot::kPrecision, Slot::kNonUniform, Slot::kSubroutine};
  if (result.qualifiers.has(Slot::kSubroutine)) slots |= {Slot::kIndex};
  result.qualifiers.allow_only(slots, "a function's result");
  resolve_precision(context, result);
  if (result.type->has_handles()) error(result.where, "a function cannot return an opaque type");
  if (result.type->is_array()) context.language.require({120, 300}, result.where, "returning an array");
  require_sizes(*result.type, result.where, "a function's result");
  check_scalar_count(*result.type, result.where);
  return result;
}

Signature signature_of(const Language& language, const Declared& result, std::span<const Declared> parameters) {
  Signature signature = {
      .result = result.type,
      .symbol = {.declared = result.where, .returns_precise = result.qualifiers.has(Slot::kPrecise)}};
  if (language.is_es) signature.precisions.push_back(result.qualifiers.find(Slot::kPrecision));
  for (const Declared& parameter : parameters) {
    const Qualifiers& qualifiers = parameter.qualifiers;
    signature.symbol.parameters.push_back({parameter.type, direction_of(qualifiers), qualifiers.has(Slot::kConst),
                                           qualifiers.has(Slot::kPrecise), qualifiers.memory_access()});
    if (language.is_es) signature.precisions.push_back(qualifiers.find(Slot::kPrecision));
  }
  return signature;
}

// GLSL ES 1.00 lets a built-in function be overloaded, and later versions do not. Desktop GLSL also lets it be
// replaced.
void check_against_built_ins(Context& context, std::string_view name, const FunctionSymbol& function) {
  const Language& language = context.language;
  if (!language.is_es || !is_built_in_function(name, language)) return;
  if (language.version >= 300)
    error(function.declared, fmt::format("built-in function '{}' cannot be overloaded", name));
  std::vector<const Type*> types;
  for (const ParameterSymbol& parameter : function.parameters) types.push_back(parameter.type);
  for (const BuiltInFunction& built_in : find_built_in_functions(name, language, types, context.types())) {
    if (std::ranges::equal(built_in.parameters, types, {}, &BuiltInParameter::type)) {
      error(function.declared, fmt::format("built-in function '{}' cannot be redefined", name));
    }
  }
}

// Why two declarations with the same parameter types cannot be of one function; empty if they can.
std::string_view disagreement(const Signature& a, const Signature& b) {
  if (a.result != b.result) return "return type";
  if (!have_same_parameter_qualifiers(a.symbol, b.symbol)) return "parameter qualifiers";
  return a.precisions != b.precisions ? "precisions" : "";
}

// The function that an earlier declaration, in any unit, has made for this one.
Signature* find_declared(Context& context, std::string_view name, const Signature& wanted, bool is_definition) {
  Interface& interface = context.program.interface;
  const Location where = wanted.symbol.declared;
  const auto named = interface.functions_by_name.find(name);
  if (named == interface.functions_by_name.end()) return nullptr;
  for (auto [at, end] = named->second.equal_range(key_of(wanted.symbol)); at != end; ++at) {
    Signature& earlier = *at->second;
    if (!have_same_parameter_types(earlier.symbol, wanted.symbol)) continue;
    const std::string_view difference = disagreement(earlier, wanted);
    const bool is_second_body = is_definition && earlier.defined_in != nullptr;
    if (difference.empty() && !is_second_body) return &earlier;

    const std::string message =
        is_second_body ? fmt::format("redefinition of function '{}'", name)
                       : fmt::format("'{}' differs from an earlier declaration in its {}", name, difference);
    if ((is_second_body ? earlier.defined_in : earlier.declared_in) == &context.defaults) error(where, message);
    interface.defer_link_error(where, message);
  }
  return nullptr;
}

Signature& add_function(Context& context, std::string_view name, const Signature& wanted) {
  Program& program = context.program;
  const bool is_entry_point = name == "main" && !program.interface.functions_by_name.contains(name);
  tree::Function& function =
      is_entry_point ? program.shader.entry_point() : program.shader.add_function(name, *wanted.result);
  for (const ParameterSymbol& parameter : wanted.symbol.parameters) {
    function.add_parameter(*parameter.type, {}, parameter.direction);
  }
  Signature& signature = program.interface.functions.emplace_back(wanted);
  signature.symbol.function = &function;
  program.interface.functions_by_name[name].emplace(key_of(wanted.symbol), &signature);
  return signature;
}

void add_overload(Symbol& symbol, const FunctionSymbol& wanted, tree::Function& function) {
  const OverloadKey key = key_of(wanted);
  const auto [first, end] = symbol.overloads.equal_range(key);
  if (std::any_of(first, end, [&](const auto& entry) { return entry.second.function == &function; })) return;
  symbol.overloads.emplace(key, wanted)->second.function = &function;
}

void define_function(Context& context, tree::Function& function, std::span<const Declared> parameters,
                     const ast::Statement& body) {
  const Scope scope(context);
  for (tree::Variable& variable : function.parameters()) {
    const Declared& parameter = parameters.front();
    parameters = parameters.subspan(1);
    variable.name.assign(variable, parameter.name);
    if (!parameter.name.empty()) add_variable_symbol(context, parameter, variable);
  }
  const tree::Builder outside = std::exchange(context.builder, tree::Builder(function));
  analyze_body(context, body);
  context.builder = outside;
}

}  // namespace

bool have_same_parameter_types(const FunctionSymbol& a, const FunctionSymbol& b) {
  return std::ranges::equal(a.parameters, b.parameters, {}, &ParameterSymbol::type, &ParameterSymbol::type);
}

bool have_same_parameter_qualifiers(const FunctionSymbol& a, const FunctionSymbol& b) {
  return std::ranges::equal(a.parameters, b.parameters, [](const ParameterSymbol& x, const ParameterSymbol& y) {
    return x.direction == y.direction && x.is_const == y.is_const && x.access == y.access;
  });
}

void declare_function(Context& context, const ast::Declaration& declaration) {
  const Language& language = context.language;
  const bool is_definition = declaration.body != nullptr;
  if (!context.symbols.is_global_scope() && (is_definition || language.version != 110)) {
    error(declaration.location, "a function can be declared only at global scope");
  }
  const Declared result = read_result(context, declaration);
  const auto& [name, where, type, qualifiers] = result;
  const std::vector<Declared> parameters = read_parameters(context, declaration.members);
  const Signature wanted = signature_of(language, result, parameters);
  if (qualifiers.has(Slot::kSubroutine)) {
    if (language.is_vulkan()) error(qualifiers.where(Slot::kSubroutine), "Vulkan has no subroutines");
    if (qualifiers.source(Slot::kSubroutine).types.empty() == is_definition) {
      error(where, is_definition ? "a subroutine type cannot have a body" : "a subroutine must have a body");
    }
    if (!is_definition) return declare_subroutine_type(context, result, wanted);
  }
  if (name == "main" && (!type->is_void() || !parameters.empty())) error(where, "'main' must be 'void main()'");
  check_against_built_ins(context, name, wanted.symbol);

  Symbol& symbol = add_symbol(context, name, where, {.kind = Symbol::Kind::kFunctions});
  Signature* signature = find_declared(context, name, wanted, is_definition);
  if (signature == nullptr) signature = &add_function(context, name, wanted);
  tree::Function& function = *signature->symbol.function;
  signature->declared_in = &context.defaults;
  if (wanted.symbol.returns_precise) context.program.precise_results.insert(&function);
  add_overload(symbol, wanted.symbol, function);

  if (!is_definition) {
    const bool is_repeated = std::exchange(signature->prototyped_in, &context.defaults) == &context.defaults;
    if (is_repeated) language.require({110, 300}, where, "a second prototype of a function");
    return;
  }
  signature->defined_in = &context.defaults;
  if (qualifiers.has(Slot::kSubroutine)) join_subroutine_types(context, qualifiers, *signature);
  define_function(context, function, parameters, *declaration.body);
}

}  // namespace shakedown::glsl::declarations
