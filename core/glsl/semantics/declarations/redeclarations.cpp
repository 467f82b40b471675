// Declarations of what already exists: built-in variables, gl_PerVertex, and `invariant x;`. GLSL 4.60 section 7.1.

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/built_ins/variables.h"
#include "core/glsl/semantics/declarations/parts.h"
#include "core/support/faults.h"

namespace shakedown::glsl::declarations {
namespace {

using enum Extension;

struct Redeclarable {
  std::string_view name;
  Since since;
  Slots slots;  // What a redeclaration may add, and any later one must repeat.
  bool must_precede_use = false;
};

constexpr Since kWhereverItIs = {110, 100};
constexpr Since kWithSeparatePrograms = {410, 310, {ARB_separate_shader_objects}};
constexpr Slots kInterpolationSlots = {Slot::kInterpolation, Slot::kAuxiliary};

constexpr auto kRedeclarable = std::to_array<Redeclarable>({
    {"gl_TexCoord", kWhereverItIs, kInterpolationSlots},
    {"gl_ClipDistance", kWhereverItIs, kXfbSlots},
    {"gl_CullDistance", kWhereverItIs, kXfbSlots},
    {"gl_SampleMask", kWhereverItIs, {}},
    {"gl_SampleMaskIn", kWhereverItIs, {}},
    {"gl_Color", {130}, kInterpolationSlots},
    {"gl_SecondaryColor", {130}, kInterpolationSlots},
    {"gl_FrontColor", {130}, kInterpolationSlots},
    {"gl_BackColor", {130}, kInterpolationSlots},
    {"gl_FrontSecondaryColor", {130}, kInterpolationSlots},
    {"gl_BackSecondaryColor", {130}, kInterpolationSlots},
    {"gl_Position", kWithSeparatePrograms, kXfbSlots, true},
    {"gl_PointSize", kWithSeparatePrograms, kXfbSlots, true},
    {"gl_FragCoord", {150, kNever, {ARB_fragment_coord_conventions}}, {Slot::kOrigin, Slot::kPixelCenter}, true},
    {"gl_FragDepth", {420, 300, {ARB_conservative_depth}}, {Slot::kDepth}, true},
});

constexpr auto kLengthLimits = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"gl_ClipDistance", "gl_MaxClipDistances"},
    {"gl_CullDistance", "gl_MaxCullDistances"},
    {"gl_TexCoord", "gl_MaxTextureCoords"},
});

constexpr auto kPerFragmentMembers =
    std::to_array<std::string_view>({"gl_FogFragCoord", "gl_TexCoord", "gl_Color", "gl_SecondaryColor"});

bool has_been_used(const Context& context, const tree::Variable& variable) {
  const Usage& usage = usage_of(context.program, variable);
  return usage.first_use.file != nullptr || usage.first_write.file != nullptr;
}

void check_built_in_length(std::string_view name, uint64_t length, Location where) {
  for (const auto& [array, limit] : kLengthLimits) {
    if (array != name || length <= implementation_limit(limit)) continue;
    error(where, fmt::format("'{}' has {} elements, but {} is {}", name, length, limit, implementation_limit(limit)));
  }
}

void check_redeclaration(const Declared& declared, const Type& original) {
  if (declared.qualifiers.is(Slot::kAuxiliary, Keyword::kPatch)) {
    error(declared.where, fmt::format("'{}' cannot be 'patch'", declared.name));
  }
  const Type& type = *declared.type;
  const bool differs_in_size_alone = original.is_array() && type.is_array() && type.element == original.element;
  if (&type != &original && !(differs_in_size_alone && (original.is_runtime_array() || type.is_runtime_array()))) {
    error(declared.where, fmt::format("'{}' is of type '{}', and cannot be redeclared as '{}'", declared.name,
                                      type_name(original), type_name(type)));
  }
  check_built_in_length(declared.name, type.length, declared.where);
}

void apply_redeclaration(Context& context, Symbol& symbol, const Declared& declared) {
  tree::Variable& variable = *symbol.variable.variable;
  Global& global = *context.program.interface.global_of.at(&variable);
  check_redeclaration(declared, *variable.type);
  check_precision_qualifier(declared.qualifiers, *declared.type);
  check_scalar_count(*declared.type, declared.where);
  if (variable.type->is_runtime_array()) resize_array(context, variable, *declared.type, declared.where);

  Qualifiers qualifiers = declared.qualifiers;
  qualifiers.inherit(global.qualifiers, {Slot::kInvariant});
  global.qualifiers = qualifiers;
  global.where = declared.where;
  global.is_redeclared = true;
  for (const Decoration& decoration : qualifiers.decorations()) variable.decorate(decoration.kind, decoration.operand);
  if (qualifiers.has(Slot::kPrecise)) {
    symbol.variable.is_precise = true;
    context.program.precise.insert(&variable);
  }
  if (variable.storage == Storage::kOutput) route_output(context, global);
}

[[noreturn]] void reject_member(const Declared& block, const Declared& member) {
  error(member.where, fmt::format("'{}' is not a member of '{}'", member.name, block.name));
}

// gl_in and gl_out.
void redeclare_vertex_array(Context& context, const Declared& block, const ast::Declarator& instance,
                            std::span<const Declared> members) {
  const std::string_view name = instance.name.view();
  if (context.symbols.find(name) != nullptr)
    error(instance.location, fmt::format("'{}' is redeclared after its use", name));
  if (block.type->element->is_array()) error(instance.location, fmt::format("'{}' has only one dimension", name));
  tree::Variable& variable = *find_symbol(context, name, instance.location)->variable.variable;
  const auto& originals = variable.type->element->members;

  std::vector<std::vector<Decoration>> decorations(members.size());
  std::vector<TypeTable::MemberDescription> kept;
  for (const Declared& member : members) {
    const Member* original =
        std::ranges::find(originals, member.name, [](const Member& each) { return each.name.view(); });
    if (original == originals.end()) reject_member(block, member);
    check_redeclaration(member, *original->type);
    std::vector<Decoration>& list = decorations[kept.size()] = member.qualifiers.decorations();
    list.insert(list.end(), original->decorations.begin(), original->decorations.end());
    kept.push_back({member.type, member.name, kNoOffset, list});
    if (member.qualifiers.has(Slot::kPrecise)) context.program.precise.insert(&variable);
  }
  variable.type =
      &with_element(context.types(), *block.type, make_struct(context, block.name, block.where, kept, true));
  size_by_vertices(context, *context.program.interface.global_of.at(&variable));
}

// The outputs' gl_PerVertex, and gl_PerFragment. Their members are variables of their own.
void redeclare_nameless_block(Context& context, const Declared& block, std::span<const Declared> members,
                              Storage storage) {
  const auto is_member = [&](std::string_view name) {
    const std::optional<BuiltInVariable> built_in = find_built_in_variable(name, context.language, context.types());
    if (!built_in) return false;
    if (storage == Storage::kOutput) return built_in->is_per_vertex;
    return std::ranges::find(kPerFragmentMembers, name) != kPerFragmentMembers.end();
  };
  for (const Global* earlier : context.defaults.globals) {
    if (earlier->variable->storage == storage && earlier->is_built_in() && is_member(earlier->name)) {
      error(block.where,
            fmt::format("'{}' is redeclared after its member '{}' has been named", block.name, earlier->name));
    }
  }
  note_xfb_stride(context, block.qualifiers);
  for (const Declared& member : members) {
    if (!is_member(member.name)) reject_member(block, member);
    apply_redeclaration(context, *find_symbol(context, member.name, member.where), member);
  }
}

void make_invariant(Context& context, const VariableSymbol& symbol, std::string_view name, Location where) {
  if (!context.symbols.is_global_scope()) error(where, "'invariant' is allowed only at global scope");
  tree::Variable& variable = *symbol.variable;
  check_invariant(context.language, variable.storage, where);
  if (name == "gl_FrontFacing")
    context.program.interface.defer_link_error(where, "'gl_FrontFacing' cannot be invariant");
  context.program.interface.global_of.at(&variable)->qualifiers.set(Slot::kInvariant,
                                                                    std::to_underlying(Keyword::kInvariant));
  variable.decorate(spv::Decoration::Invariant);
}

}  // namespace

void redeclare_built_in(Context& context, const Declared& declared, Storage storage) {
  const Language& language = context.language;
  const auto& [name, where, type, qualifiers] = declared;
  Symbol* symbol = storage != Storage::kFunction ? find_symbol(context, name, where) : nullptr;
  if (symbol == nullptr) return check_name(context, name, where);
  const auto* row = std::ranges::find(kRedeclarable, name, &Redeclarable::name);
  if (row == kRedeclarable.end()) error(where, fmt::format("'{}' cannot be redeclared", name));
  language.require(row->since, where, fmt::format("a redeclaration of '{}'", name));

  const tree::Variable& variable = *symbol->variable.variable;
  if (storage != variable.storage) {
    error(where, fmt::format("'{}' is {}, and must be redeclared as one", name,
                             varying_noun(language.stage, variable.storage)));
  }
  qualifiers.allow_only(row->slots | Slots{Slot::kStorage, Slot::kInvariant, Slot::kPrecise, Slot::kPrecision},
                        fmt::format("'{}'", name));
  qualifiers.allow_only(varying_slots(language.stage, storage) | Slots{Slot::kOrigin, Slot::kPixelCenter, Slot::kDepth},
                        varying_noun(language.stage, storage));
  if (qualifiers.has(Slot::kInvariant)) check_invariant(language, storage, where);
  if (qualifiers.has(Slot::kPixelCenter) && language.is_vulkan()) {
    error(qualifiers.where(Slot::kPixelCenter), "'pixel_center_integer' is not allowed in Vulkan");
  }
  if (storage == Storage::kOutput && context.defaults.built_in_blocks.contains(storage)) {
    error(where, fmt::format("'{}' has been redeclared as a member of 'gl_PerVertex'", name));
  }

  const Global& global = *context.program.interface.global_of.at(&variable);
  if (global.is_redeclared) {
    if (variable.type->length != 0 && variable.type->is_array())
      error(where, fmt::format("'{}' already has a size", name));
    if (!qualifiers.matches(global.qualifiers, row->slots)) {
      error(where, fmt::format("'{}' has been redeclared with other qualifiers", name));
    }
  } else if (row->must_precede_use && has_been_used(context, variable)) {
    error(where, fmt::format("'{}' is redeclared after its use", name));
  }
  apply_redeclaration(context, *symbol, declared);
  if (planted(Fault::kRedeclaredBuiltInFreed)) alloc::free(variable);
}

void redeclare_built_in_block(Context& context, const Declared& block, const ast::Declarator* instance,
                              std::span<const Declared> members, Storage storage) {
  const Stage stage = context.language.stage;
  const bool is_varying = storage == Storage::kInput || storage == Storage::kOutput;
  if (!is_varying || block.name != (stage == Stage::kFragment ? "gl_PerFragment" : "gl_PerVertex")) {
    return check_name(context, block.name, block.where);
  }
  const std::string_view expected = !is_over_vertices(stage, storage, {}) ? ""
                                    : storage == Storage::kInput          ? "gl_in"
                                                                          : "gl_out";
  if (expected.empty() && instance != nullptr) {
    error(instance->location, fmt::format("'{}' has no instance name here", block.name));
  }
  if (!expected.empty() && (instance == nullptr || instance->name.view() != expected || !block.type->is_array())) {
    error(block.where, fmt::format("'{}' must be redeclared as '{}[]' here", block.name, expected));
  }
  if (context.defaults.built_in_blocks.contains(storage))
    error(block.where, fmt::format("redefinition of block '{}'", block.name));

  std::vector<std::string_view> names;
  for (const Declared& member : members) {
    if (member.qualifiers.has_any({Slot::kLocation, Slot::kComponent}) || block.qualifiers.has(Slot::kLocation)) {
      error(member.where, "a built-in variable cannot have a location");
    }
    names.push_back(member.name);
  }
  if (instance != nullptr) {
    redeclare_vertex_array(context, block, *instance, members);
  } else {
    redeclare_nameless_block(context, block, members, storage);
  }
  if (stage == Stage::kFragment) std::ranges::sort(names);  // The order in gl_PerFragment need not match.
  context.defaults.built_in_blocks[storage] = std::move(names);
}

void requalify(Context& context, const Qualifiers& qualifiers, const ast::Declarator& declarator) {
  const std::string_view name = declarator.name.view();
  const Location where = declarator.location;
  Symbol* symbol = find_symbol(context, name, where);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::kVariable) {
    error(where, fmt::format("'{}' is not the name of a variable or a type", name));
  }
  const tree::Variable& variable = *symbol->variable.variable;
  const bool is_built_in_limit = name.starts_with("gl_") && variable.is_constant && variable.type->is_scalar();
  qualifiers.allow_only(is_built_in_limit && context.symbols.is_global_scope()
                            ? Slots{Slot::kConstantId}
                            : Slots{Slot::kInvariant, Slot::kPrecise},
                        "a variable that is already declared");
  if (!symbol->variable.member && has_been_used(context, variable)) {
    error(where, fmt::format("'{}' is redeclared after its use", name));
  }
  if (qualifiers.has(Slot::kConstantId)) context.program.specialized.insert(&variable);
  if (qualifiers.has(Slot::kInvariant)) make_invariant(context, symbol->variable, name, where);
  if (!qualifiers.has(Slot::kPrecise)) return;
  if (context.symbols.find_in_this_scope(name) == nullptr) {
    error(where, fmt::format("'{}' can be made precise only in the scope that declares it", name));
  }
  symbol->variable.is_precise = true;
  context.program.precise.insert(&variable);
}

void check_implicit_lengths(const Context& context) {
  for (const Global* global : context.defaults.globals) {
    const auto& indices = usage_of(context.program, *global->variable).largest_index;
    const auto largest = indices.find(global->is_arrayed_by_vertex ? 0 : -1);
    if (largest != indices.end()) check_built_in_length(global->name, uint64_t{largest->second} + 1, global->where);
  }
}

}  // namespace shakedown::glsl::declarations
