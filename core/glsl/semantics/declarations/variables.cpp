// Declarations of variables, at any scope, with their initialisers.

#include <fmt/core.h>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code.h"
#include "core/glsl/semantics/declarations/parts.h"
#include "core/glsl/semantics/narrow_types.h"
#include "core/support/limits.h"

namespace shakedown::glsl {
namespace declarations {
namespace {

using enum Extension;

constexpr Since kGlobalInAndOut = {
    130, 300, {ARB_explicit_attrib_location, ARB_separate_shader_objects, ARB_fragment_coord_conventions}};
constexpr Since kComputedLocalConstants = {420, kNever, {ARB_shading_language_420pack}};
constexpr Since kComputedGlobals = {110, kNever, {EXT_shader_non_constant_global_initializers}};

void check_variable_qualifiers(const Context& context, const Qualifiers& qualifiers, Storage storage,
                               const Type& type) {
  constexpr Slots kPlain = {Slot::kConst, Slot::kPrecise, Slot::kPrecision, Slot::kNonUniform};
  const Language& language = context.language;
  switch (storage) {
    case Storage::kFunction: return qualifiers.allow_only(kPlain, "a local variable");
    case Storage::kPrivate:
      if (qualifiers.has(Slot::kConst) && type.is_scalar()) {
        return qualifiers.allow_only(kPlain | Slots{Slot::kConstantId}, "a constant");
      }
      return qualifiers.allow_only(kPlain, fmt::format("a global variable of type '{}'", type_name(type)));
    case Storage::kShared:
      return qualifiers.allow_only({Slot::kStorage, Slot::kPrecise, Slot::kPrecision, Slot::kCoherent, Slot::kVolatile},
                                   "a shared variable");
    case Storage::kInput:
    case Storage::kOutput:
      qualifiers.allow_only(varying_slots(language.stage, storage), varying_noun(language.stage, storage));
      if (qualifiers.has(Slot::kInvariant)) check_invariant(language, storage, qualifiers.where(Slot::kInvariant));
      return require_locations(language, storage, qualifiers);
    default: return qualifiers.allow_only(uniform_slots(type), fmt::format("a uniform of type '{}'", type_name(type)));
  }
}

// As in `struct S { int a; };`, or `layout(binding = 0, offset = 4) uniform atomic_uint;`.
void declare_nothing(Context& context, Declared declared) {
  const Storage storage = storage_of(context, declared.qualifiers, *declared.type);
  check_variable_qualifiers(context, declared.qualifiers, storage, *declared.type);
  check_precision_qualifier(declared.qualifiers, *declared.type);
  if (context.language.is_es) require_sizes(*declared.type, declared.where, "declared with no name");
  if (declared.type == &atomic_counter_type() && declared.qualifiers.has(Slot::kBinding)) {
    place_atomic_counter(context, declared);
  }
}

struct InitialValue {
  tree::Expression* expression = nullptr;
  const tree::Constant* constant = nullptr;
};

void check_may_be_initialized(const Language& language, const Declared& declared, Storage storage) {
  if (declared.type->has_handles()) error(declared.where, "a variable of an opaque type cannot have an initialiser");
  if (storage == Storage::kUniform) {
    language.require({120, kNever}, declared.where, "an initialiser on a uniform");
  } else if (storage != Storage::kFunction && storage != Storage::kPrivate) {
    error(declared.where, fmt::format("a variable that is '{}' cannot have an initialiser",
                                      declared.qualifiers.spelling(Slot::kStorage)));
  }
  const auto is_array = [](const Type& type) { return type.is_array(); };
  if (language.is_es ? contains(*declared.type, is_array) : declared.type->is_array()) {
    language.require({120, 300}, declared.where, "an initialiser on an array");
  }
}

// It gives the declared type the sizes that were left out.
InitialValue read_initializer(Context& context, Declared& declared, Storage storage, const ast::Expression& source) {
  const Language& language = context.language;
  check_may_be_initialized(language, declared, storage);
  const Initializer initializer = analyze_initializer(context, source, *declared.type);
  declared.type = &initializer.value.type();

  const bool is_const = declared.qualifiers.has(Slot::kConst);
  if (initializer.is_constant) {
    // A plain global's value is needed only to compare it with that of another unit.
    const bool may_be_compared = storage == Storage::kPrivate && context.program.interface.units.size() > 1;
    const bool needs_value = is_const || storage == Storage::kUniform || may_be_compared;
    if (!needs_value) return {&initializer.value};
    context.program.interface.constant_scalars += declared.type->scalar_count;
    if (context.program.interface.constant_scalars > limits::kExpandedSize) {
      not_supported(declared.where, fmt::format("constants of more than {} scalars in all", limits::kExpandedSize));
    }
    return {&initializer.value, &value_of(context, initializer.value, source.location)};
  }
  const bool is_allowed = storage == Storage::kFunction
                              ? !is_const || language.offers(kComputedLocalConstants)
                              : !is_const && storage == Storage::kPrivate && language.offers(kComputedGlobals);
  if (!is_allowed) {
    error(source.location, fmt::format("the initialiser of '{}' must be a constant expression", declared.name));
  }
  return {&initializer.value};
}

// The variable that `declared` gives a size to, as in `float a[]; float a[4];`.
tree::Variable* find_unsized_array(Context& context, const Declared& declared, Storage storage) {
  const Symbol* earlier = context.symbols.find_in_this_scope(declared.name);
  if (earlier == nullptr || earlier->kind != Symbol::Kind::kVariable || earlier->variable.member) return nullptr;
  tree::Variable& variable = *earlier->variable.variable;
  const bool is_same_array = variable.type->is_runtime_array() && declared.type->is_array() &&
                             variable.type->element == declared.type->element && variable.storage == storage;
  return is_same_array && !declared.qualifiers.has(Slot::kConst) ? &variable : nullptr;
}

void check_variable_type(Context& context, Declared& declared, Storage storage) {
  const Language& language = context.language;
  const Type& type = *declared.type;
  const bool is_arrayed = is_over_vertices(language.stage, storage, declared.qualifiers);
  const bool may_be_runtime_array = storage == Storage::kHandle && language.has(EXT_nonuniform_qualifier);
  require_inner_sizes(type, declared.where);
  if (language.is_es && !is_arrayed && !may_be_runtime_array)
    require_sizes(type, declared.where, "declared in GLSL ES");

  if (storage == Storage::kUniform || storage == Storage::kHandle) return check_uniform(context, declared);
  if (type.has_handles()) {
    error(declared.where, fmt::format("'{}' must be a uniform, as its type is opaque or holds one", declared.name));
  }
  if (storage != Storage::kInput && storage != Storage::kOutput) return;
  if (is_arrayed && !type.is_array()) {
    error(declared.where, varying_noun(language.stage, storage) + " must be an array, with an element for each vertex");
  }
  check_varying(context, storage, declared, is_arrayed ? *type.element : type);
}

tree::Variable& add_global_variable(Context& context, const Declared& declared, Storage storage) {
  const Qualifiers& qualifiers = declared.qualifiers;
  Global& global = add_global(context, declared, storage, declared.name);
  tree::Variable& variable = *global.variable;
  if (qualifiers.has(Slot::kFormat)) variable.format = qualifiers.get<spv::ImageFormat>(Slot::kFormat);
  if (qualifiers.has(Slot::kOffset)) variable.decorate(spv::Decoration::Offset, qualifiers.get(Slot::kOffset));

  if (is_over_vertices(context.language.stage, storage, qualifiers)) size_by_vertices(context, global);
  if (storage == Storage::kOutput) route_output(context, global);
  return variable;
}

void initialize(Context& context, tree::Variable& variable, const InitialValue& value, const Qualifiers& qualifiers) {
  Program& program = context.program;
  if (variable.storage != Storage::kFunction) {
    Global& global = *program.interface.global_of.at(&variable);
    global.has_initializer = true;
    global.initial_value = value.constant;
  }
  if (variable.storage == Storage::kUniform) return variable.initializer.assign(variable, value.constant->bits());
  if (qualifiers.has(Slot::kConst) && value.constant != nullptr) {
    program.constants[&variable] = value.constant;
    if (qualifiers.has(Slot::kConstantId) || is_specialized(context, *value.expression)) {
      program.specialized.insert(&variable);
    }
  }
  context.builder.assign(variable, *value.expression);
}

void declare_variable(Context& context, Declared declared, const ast::Expression* initializer) {
  const bool is_const = declared.qualifiers.has(Slot::kConst);
  if (declared.type->is_void()) error(declared.where, fmt::format("'{}' cannot be of type 'void'", declared.name));
  const Storage storage = storage_of(context, declared.qualifiers, *declared.type);
  if (declared.name.starts_with("gl_") && initializer == nullptr) return redeclare_built_in(context, declared, storage);

  check_name(context, declared.name, declared.where);
  check_variable_qualifiers(context, declared.qualifiers, storage, *declared.type);
  if (storage == Storage::kFunction || storage == Storage::kPrivate || storage == Storage::kShared) {
    require_arithmetic(context.language, *declared.type, declared.where, "a variable");
  }
  resolve_precision(context, declared);
  check_scalar_count(*declared.type, declared.where);
  if (is_const && initializer == nullptr) {
    error(declared.where, fmt::format("constant '{}' needs an initialiser", declared.name));
  }

  // The name's scope begins after its initialiser.
  InitialValue value;
  if (initializer != nullptr) value = read_initializer(context, declared, storage, *initializer);
  check_scalar_count(*declared.type, declared.where);
  check_variable_type(context, declared, storage);

  tree::Variable* variable = find_unsized_array(context, declared, storage);
  if (variable != nullptr) {
    resize_array(context, *variable, *declared.type, declared.where);
  } else {
    const bool is_local = storage == Storage::kFunction;
    variable = is_local ? &context.builder.local(*declared.type, declared.name)
                        : &add_global_variable(context, declared, storage);
    if (is_local && declared.type->is_runtime_array()) {
      context.program.interface.unsized_locals.emplace_back(variable, declared.where);
    }
    add_variable_symbol(context, declared, *variable);
  }
  if (value.expression != nullptr) initialize(context, *variable, value, declared.qualifiers);
}

void declare_variables(Context& context, const ast::Declaration& declaration) {
  const Qualifiers qualifiers = Qualifiers::read(context, declaration.qualifiers);
  if (qualifiers.has(Slot::kSubroutine)) return declare_subroutine_uniforms(context, declaration, qualifiers);
  const Type& type = resolve_type(context, *declaration.type);
  if (declaration.declarators.empty()) declare_nothing(context, {{}, declaration.type->location, &type, qualifiers});
  for (const ast::Declarator& declarator : declaration.declarators) {
    const Type& whole = with_dimensions(context, type, declarator.dimensions);
    declare_variable(context, {declarator.name.view(), declarator.location, &whole, qualifiers},
                     declarator.initializer);
  }
}

// `invariant a, b;` and `layout(std140) uniform;`. The parser also takes `const Light;` for one.
void declare_qualifiers(Context& context, const ast::Declaration& declaration) {
  const Qualifiers qualifiers = Qualifiers::read(context, declaration.qualifiers);
  if (declaration.declarators.empty()) return declare_defaults(context, qualifiers, declaration.location);
  for (const ast::Declarator& declarator : declaration.declarators) {
    const Symbol* symbol = context.symbols.find(declarator.name.view());
    const bool is_alone = declaration.declarators.first() == declaration.declarators.last();
    if (is_alone && symbol != nullptr && symbol->kind == Symbol::Kind::kStruct) {
      return declare_nothing(context, {{}, declarator.location, symbol->type, qualifiers});
    }
    requalify(context, qualifiers, declarator);
  }
}

// `attribute` and `varying`.
Storage old_varying_storage(const Language& language, const Qualifiers& qualifiers) {
  const bool is_attribute = qualifiers.is(Slot::kStorage, Keyword::kAttribute);
  const std::string_view keyword = qualifiers.spelling(Slot::kStorage);
  if (language.stage != Stage::kVertex && (is_attribute || language.stage != Stage::kFragment)) {
    error(qualifiers.where(Slot::kStorage), fmt::format("'{}' is not allowed in this stage", keyword));
  }
  Slots allowed = {Slot::kStorage,   Slot::kInvariant, Slot::kPrecise,
                   Slot::kPrecision, Slot::kOrigin,    Slot::kPixelCenter};
  if (qualifiers.is(Slot::kAuxiliary, Keyword::kCentroid)) allowed |= {Slot::kAuxiliary};
  qualifiers.allow_only(allowed, fmt::format("a variable that is '{}'", keyword));
  return is_attribute || language.stage == Stage::kFragment ? Storage::kInput : Storage::kOutput;
}

}  // namespace

Storage storage_of(const Context& context, const Qualifiers& qualifiers, const Type& type) {
  const Language& language = context.language;
  if (!context.symbols.is_global_scope()) return Storage::kFunction;
  if (!qualifiers.has(Slot::kStorage)) return Storage::kPrivate;
  const Location where = qualifiers.where(Slot::kStorage);
  switch (const auto keyword = qualifiers.get<Keyword>(Slot::kStorage)) {
    case Keyword::kUniform: return type.without_arrays().is_handle() ? Storage::kHandle : Storage::kUniform;
    case Keyword::kAttribute:
    case Keyword::kVarying: return old_varying_storage(language, qualifiers);
    case Keyword::kIn:
    case Keyword::kOut:
      language.require(kGlobalInAndOut, where,
                       fmt::format("'{}' at global scope", qualifiers.spelling(Slot::kStorage)));
      if (language.stage == Stage::kCompute) error(where, "a compute shader cannot declare inputs or outputs");
      return keyword == Keyword::kIn ? Storage::kInput : Storage::kOutput;
    case Keyword::kShared:
      if (language.stage != Stage::kCompute) error(where, "only a compute shader can have shared variables");
      return Storage::kShared;
    case Keyword::kBuffer: error(where, "a buffer variable must be a member of a block");
    default: error(where, "'inout' can qualify only a parameter");
  }
}

void resize_array(Context& context, tree::Variable& variable, const Type& type, Location where) {
  const auto& indices = usage_of(context.program, variable).largest_index;
  if (const auto largest = indices.find(-1); largest != indices.end() && type.length != 0) {
    if (largest->second >= type.length) {
      error(where, fmt::format("'{}' is given {} elements, but has been indexed with {}", variable.name.view(),
                               type.length, largest->second));
    }
  }
  variable.type = &type;
}

}  // namespace declarations

void declare(Context& context, const ast::Declaration& declaration) {
  using enum ast::Declaration::Kind;
  switch (declaration.kind) {
    case kVariables: return declarations::declare_variables(context, declaration);
    case kBlock: return declarations::declare_block(context, declaration);
    case kFunction: return declarations::declare_function(context, declaration);
    case kPrecision: return declarations::declare_default_precision(context, declaration);
    case kQualifiers: return declarations::declare_qualifiers(context, declaration);
  }
}

}  // namespace shakedown::glsl
