// Enters names into scopes, and declares each built-in variable when it is first named.

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/built_ins/variables.h"
#include "core/glsl/semantics/declarations/parts.h"
#include "core/support/limits.h"

namespace shakedown::glsl {
namespace declarations {
namespace {

std::optional<BuiltInVariable> describe_built_in(Context& context, std::string_view name, Location where) {
  if (name != "gl_WorkGroupSize" || context.language.stage != Stage::kCompute) {
    return find_built_in_variable(name, context.language, context.types());
  }
  const auto size = local_size(context.defaults.inputs);
  if (!size) error(where, "'gl_WorkGroupSize' is used before the local size is declared");
  return BuiltInVariable{.type = &uint_type(3), .storage = Storage::kPrivate, .value = {size->begin(), size->end()}};
}

void make_constant(Program& program, tree::Variable& variable, std::span<const uint64_t> bits) {
  variable.is_constant = true;
  variable.initializer.assign(variable, bits);
  auto& value = alloc::make<tree::Constant>(program.scratch, *variable.type, alloc::Site::current());
  std::ranges::copy(bits, value.bits().begin());
  program.constants[&variable] = &value;
}

Symbol* declare_built_in(Context& context, std::string_view name, Location where) {
  const std::optional<BuiltInVariable> built_in = describe_built_in(context, name, where);
  if (!built_in) return nullptr;
  const auto& blocks = context.defaults.built_in_blocks;
  if (const auto kept = blocks.find(Storage::kOutput); built_in->is_per_vertex && kept != blocks.end()) {
    if (std::ranges::find(kept->second, name) == kept->second.end()) {
      error(where, fmt::format("'{}' is left out of the redeclaration of 'gl_PerVertex'", name));
    }
  }

  Global& global = add_global(context, {name, where, built_in->type, {}}, built_in->storage, name);
  tree::Variable& variable = *global.variable;
  global.is_in_built_in_block = built_in->is_per_vertex;
  variable.decorations.assign(variable, built_in->decorations);
  if (!built_in->value.empty()) make_constant(context.program, variable, built_in->value);
  if (name == "gl_WorkGroupSize" && context.defaults.inputs.has_any(kLocalSizeIds)) {
    context.program.specialized.insert(&variable);
  }
  if (name == "gl_in" || name == "gl_out") size_by_vertices(context, global);
  return &context.symbols.add_global(
      name, {.variable = {.variable = &variable, .is_read_only = variable.storage != Storage::kOutput}});
}

// In GLSL 1.10, functions have a name space of their own.
bool can_share_name(const Language& language, const Symbol& earlier, const Symbol& later) {
  using enum Symbol::Kind;
  if (language.is_es || language.version != 110) return false;
  return (earlier.kind == kFunctions && later.kind == kVariable) ||
         (earlier.kind == kVariable && later.kind == kFunctions);
}

}  // namespace

void check_name(const Context& context, std::string_view name, Location where) {
  if (name.starts_with("gl_")) error(where, fmt::format("'{}' begins with the reserved prefix 'gl_'", name));
  if (is_built_in_type(name, context.language)) error(where, fmt::format("'{}' is the name of a built-in type", name));
}

Symbol& add_symbol(Context& context, std::string_view name, Location where, Symbol symbol) {
  check_name(context, name, where);
  Symbol* earlier = context.symbols.find_in_this_scope(name);
  if (earlier == nullptr) {
    const Symbol* outer = context.symbols.find(name);
    if (outer != nullptr && symbol.kind == Symbol::Kind::kVariable &&
        can_share_name(context.language, {.kind = Symbol::Kind::kFunctions}, symbol)) {
      symbol.overloads = outer->overloads;
    }
    return context.symbols.add(name, std::move(symbol));
  }
  const bool may_recur = symbol.kind == Symbol::Kind::kFunctions || symbol.kind == Symbol::Kind::kBlockName;
  if (may_recur && earlier->kind == symbol.kind) return *earlier;
  if (!can_share_name(context.language, *earlier, symbol)) error(where, fmt::format("redefinition of '{}'", name));
  if (symbol.kind == Symbol::Kind::kVariable) {
    earlier->kind = Symbol::Kind::kVariable;
    earlier->variable = symbol.variable;
  }
  return *earlier;
}

Global& add_global(Context& context, const Declared& declared, Storage storage, std::string_view variable_name) {
  Interface& interface = context.program.interface;
  if (interface.globals.size() == limits::kGlobals) {
    not_supported(declared.where, fmt::format("more than {} global variables", limits::kGlobals));
  }
  tree::Variable& variable = context.program.shader.add_global(*declared.type, storage, variable_name);
  variable.decorations.assign(variable, declared.qualifiers.decorations());
  variable.has_declared_location = declared.qualifiers.has(Slot::kLocation);
  variable.has_declared_binding = declared.qualifiers.has(Slot::kBinding);
  Global& global = interface.globals.emplace_back(
      Global{&variable, &context.defaults, declared.name, declared.where, declared.qualifiers});
  interface.global_of[&variable] = &global;
  context.defaults.globals.push_back(&global);
  return global;
}

void add_variable_symbol(Context& context, const Declared& declared, tree::Variable& variable,
                         std::optional<uint32_t> member) {
  const Qualifiers& qualifiers = declared.qualifiers;
  const VariableSymbol symbol = {
      .variable = &variable,
      .member = member,
      .declared = declared.where,
      .is_read_only = qualifiers.has(Slot::kConst) || is_read_only(variable.storage),
      .is_precise = qualifiers.has(Slot::kPrecise),
      .access = qualifiers.memory_access(),
  };
  if (symbol.is_precise) context.program.precise.insert(&variable);
  add_symbol(context, declared.name, declared.where, {.variable = symbol});
}

const Usage& usage_of(const Program& program, const tree::Variable& variable) {
  static const Usage kUnused;
  const auto found = program.usage.find(&variable);
  return found != program.usage.end() ? found->second : kUnused;
}

}  // namespace declarations

Scope::Scope(Context& context) : context_(context) {
  context.symbols.enter_scope();
  context.defaults.precisions.emplace_back();
}

Scope::~Scope() {
  context_.symbols.leave_scope();
  context_.defaults.precisions.pop_back();
}

Symbol* find_symbol(Context& context, std::string_view name, Location where) {
  if (Symbol* symbol = context.symbols.find(name)) return symbol;
  return name.starts_with("gl_") ? declarations::declare_built_in(context, name, where) : nullptr;
}

bool is_arrayed_by_vertex(const Context& context, const tree::Variable& variable) {
  const auto& globals = context.program.interface.global_of;
  const auto found = globals.find(&variable);
  return found != globals.end() && found->second->is_arrayed_by_vertex;
}

}  // namespace shakedown::glsl
