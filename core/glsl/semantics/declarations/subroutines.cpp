// Subroutines: GLSL 4.60 section 6.1.2. A subroutine uniform is a uint, and a call through it goes to a dispatcher:
//
//   vec4 Shade(uint subroutine, vec3 n) { if (subroutine == 1) return toon(n); return phong(n); }
//
// A value that names no subroutine of the type selects the first.

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/semantics/declarations/link.h"
#include "core/glsl/semantics/declarations/parts.h"

namespace shakedown::glsl::declarations {
namespace {

constexpr uint32_t kSubroutineCount = 256;

const Signature& subroutine_type(const Context& context, const ast::TypeSpecifier& specifier) {
  const auto found = context.defaults.subroutine_types.find(specifier.name.view());
  if (found == context.defaults.subroutine_types.end()) {
    error(specifier.location, fmt::format("'{}' is not a subroutine type", specifier.name.view()));
  }
  return found->second;
}

// Those with no `layout(index)` take the free numbers, in the order of the text.
void number_subroutines(Interface& interface) {
  std::set<uint32_t> taken;
  for (const Signature& function : interface.functions) {
    if (function.subroutine_index && !taken.insert(*function.subroutine_index).second) {
      fail_link(function.symbol.declared, fmt::format("two subroutines have index {}", *function.subroutine_index));
    }
  }
  uint32_t next = 0;
  for (Signature& function : interface.functions) {
    if (function.subroutine_types.empty()) continue;
    const std::string_view name = function.symbol.function->name();
    if (interface.functions_by_name.at(name).size() > 1) {
      fail_link(function.symbol.declared, fmt::format("subroutine '{}' cannot be overloaded", name));
    }
    while (taken.contains(next)) ++next;
    if (!function.subroutine_index) function.subroutine_index = next++;
  }
}

// Calls `callee` with the dispatcher's own parameters, and returns.
void forward_call(tree::Builder& b, const tree::Function& callee) {
  std::vector<tree::Expression*> arguments;
  std::vector<std::pair<tree::Variable*, tree::Variable*>> outputs;
  for (tree::Variable& parameter : b.function().parameters()) {
    if (&parameter == b.function().parameters().first()) continue;
    tree::Variable* argument = &parameter;
    if (parameter.direction != tree::Direction::kIn) {
      argument = &b.local(*parameter.type, parameter.name.view());
      if (parameter.direction == tree::Direction::kInOut) b.assign(*argument, b.reference(parameter));
      outputs.emplace_back(&parameter, argument);
    }
    arguments.push_back(&b.reference(*argument));
  }
  tree::Call& call = b.call(callee, arguments);
  tree::Variable* result = callee.result().is_void() ? nullptr : &b.save(call, "result");
  if (result == nullptr) b.evaluate(call);
  for (const auto& [parameter, local] : outputs) b.assign(*parameter, b.reference(*local));
  b.jump(tree::JumpKind::kReturn, result != nullptr ? &b.reference(*result) : nullptr);
}

void build_dispatcher(Program& program, const Dispatcher& dispatcher) {
  tree::Function& function = *dispatcher.function;
  tree::Builder b(function);
  const tree::Function* first = nullptr;
  for (const Signature& candidate : program.interface.functions) {
    const auto& types = candidate.subroutine_types;
    if (std::ranges::find(types, function.name()) == types.end()) continue;
    const tree::Function& callee = *candidate.symbol.function;
    const Signature& type = *dispatcher.type;
    if (candidate.result != type.result || !have_same_parameter_types(candidate.symbol, type.symbol) ||
        !have_same_parameter_qualifiers(candidate.symbol, type.symbol)) {
      fail_link(dispatcher.type->symbol.declared,
                fmt::format("the units differ on subroutine type '{}'", function.name()));
    }
    program.calls.push_back({&function, &callee, candidate.symbol.declared});
    if (first == nullptr) {
      first = &callee;
      continue;
    }
    tree::If& branch = b.at_end_of(function.body())
                           .branch(b.equality(b.reference(*function.parameters().first()),
                                              b.integer(uint_type(), *candidate.subroutine_index)));
    forward_call(b.at_end_of(branch.then_block()), callee);
  }
  if (first != nullptr) forward_call(b.at_end_of(function.body()), *first);
}

}  // namespace

void declare_subroutine_type(Context& context, const Declared& result, const Signature& signature) {
  result.qualifiers.allow_only({Slot::kSubroutine, Slot::kPrecise, Slot::kPrecision}, "a subroutine type");
  add_symbol(context, result.name, result.where, {.kind = Symbol::Kind::kBlockName});
  const auto [entry, is_new] = context.defaults.subroutine_types.emplace(result.name, signature);
  if (!is_new) error(result.where, fmt::format("redefinition of '{}'", result.name));

  tree::Function& function = context.program.shader.add_function(result.name, *result.type);
  function.add_parameter(uint_type(), "subroutine");
  for (const ParameterSymbol& parameter : signature.symbol.parameters) {
    function.add_parameter(*parameter.type, {}, parameter.direction);
  }
  entry->second.symbol.function = &function;
  context.program.interface.dispatchers.push_back({&entry->second, &function});
}

void join_subroutine_types(Context& context, const Qualifiers& qualifiers, Signature& signature) {
  for (const ast::TypeSpecifier& specifier : qualifiers.source(Slot::kSubroutine).types) {
    const Signature& type = subroutine_type(context, specifier);
    if (type.result != signature.result || !have_same_parameter_types(type.symbol, signature.symbol) ||
        !have_same_parameter_qualifiers(type.symbol, signature.symbol)) {
      error(specifier.location, fmt::format("the function does not match subroutine type '{}'", specifier.name.view()));
    }
    signature.subroutine_types.push_back(specifier.name.view());
  }
  if (!qualifiers.has(Slot::kIndex)) return;
  const Location where = qualifiers.where(Slot::kIndex);
  context.language.require({430, kNever, {Extension::ARB_explicit_uniform_location}}, where, "a subroutine's index");
  signature.subroutine_index = qualifiers.get(Slot::kIndex);
  if (signature.subroutine_index >= kSubroutineCount) {
    error(where, fmt::format("a subroutine's index must be less than {}", kSubroutineCount));
  }
}

void declare_subroutine_uniforms(Context& context, const ast::Declaration& declaration, const Qualifiers& qualifiers) {
  if (!context.symbols.is_global_scope() || !qualifiers.is(Slot::kStorage, Keyword::kUniform) ||
      !qualifiers.source(Slot::kSubroutine).types.empty()) {
    error(qualifiers.where(Slot::kSubroutine), "a subroutine variable must be declared 'subroutine uniform'");
  }
  qualifiers.allow_only({Slot::kSubroutine, Slot::kStorage, Slot::kLocation}, "a subroutine uniform");
  const FunctionSymbol& dispatcher = subroutine_type(context, *declaration.type).symbol;
  const Type& element = with_dimensions(context, uint_type(), declaration.type->dimensions);
  for (const ast::Declarator& declarator : declaration.declarators) {
    Declared declared = {declarator.name.view(), declarator.location,
                         &with_dimensions(context, element, declarator.dimensions), qualifiers};
    if (declarator.initializer != nullptr) error(declared.where, "a subroutine uniform cannot have an initialiser");
    require_sizes(*declared.type, declared.where, "of subroutines");
    check_scalar_count(*declared.type, declared.where);
    check_uniform(context, declared);

    // Its locations are not those of the other uniforms.
    declared.qualifiers.clear(Slot::kLocation);
    Global& global = add_global(context, declared, Storage::kUniform, declared.name);
    global.qualifiers = qualifiers;
    add_variable_symbol(context, declared, *global.variable);
    context.symbols.find(declared.name)->overloads = {{key_of(dispatcher), dispatcher}};
  }
}

void link_subroutines(Program& program) {
  number_subroutines(program.interface);
  for (const Dispatcher& dispatcher : program.interface.dispatchers) build_dispatcher(program, dispatcher);
}

}  // namespace shakedown::glsl::declarations
