// Interface blocks: GLSL 4.60 section 4.3.9.

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/semantics/declarations/parts.h"
#include "core/support/limits.h"

namespace shakedown::glsl::declarations {
namespace {

using enum Extension;

constexpr Slots kLayoutDefaults = {Slot::kBlockLayout, Slot::kRowMajor};

bool is_varying(Storage storage) { return storage == Storage::kInput || storage == Storage::kOutput; }

Storage block_storage(const Context& context, const Declared& block) {
  const Language& language = context.language;
  const Qualifiers& qualifiers = block.qualifiers;
  if (!context.symbols.is_global_scope()) error(block.where, "a block can be declared only at global scope");
  if (qualifiers.is(Slot::kStorage, Keyword::kUniform)) {
    language.require({140, 300, {ARB_uniform_buffer_object}}, block.where, "a uniform block");
    return qualifiers.has(Slot::kPushConstant) ? Storage::kPushConstant : Storage::kUniform;
  }
  if (qualifiers.is(Slot::kStorage, Keyword::kBuffer)) return Storage::kBuffer;
  if (!qualifiers.is(Slot::kStorage, Keyword::kIn) && !qualifiers.is(Slot::kStorage, Keyword::kOut)) {
    error(block.where, "a block must be 'in', 'out', 'uniform' or 'buffer'");
  }
  language.require({150, 320, {EXT_shader_io_blocks}}, block.where, "an input or output block");
  const Storage storage = storage_of(context, qualifiers, void_type());
  if (language.stage == (storage == Storage::kInput ? Stage::kVertex : Stage::kFragment)) {
    error(block.where, varying_noun(language.stage, storage) + " cannot be a block");
  }
  return storage;
}

// Checks the block's own qualifiers, and adds the unit's defaults to them.
void qualify_block(const Context& context, Qualifiers& qualifiers, Storage storage) {
  const Language& language = context.language;
  if (is_varying(storage)) {
    Slots slots = {Slot::kStorage, Slot::kLocation, Slot::kPrecise};
    if (qualifiers.is(Slot::kAuxiliary, Keyword::kPatch)) slots |= {Slot::kAuxiliary};
    if (storage == Storage::kOutput) slots |= kXfbSlots;
    if (storage == Storage::kOutput && language.stage == Stage::kGeometry) slots |= {Slot::kStream};
    qualifiers.allow_only(slots, fmt::format("an {} block", name_of(storage)));
    require_locations(language, storage, qualifiers);
    if (storage == Storage::kOutput) qualifiers.inherit(context.defaults.outputs, {Slot::kStream, Slot::kXfbBuffer});
    return check_output_routing(language, qualifiers);
  }

  Slots slots = kLayoutDefaults | Slots{Slot::kStorage, Slot::kAlign};
  slots |= storage == Storage::kPushConstant ? Slots{Slot::kPushConstant} : Slots{Slot::kBinding, Slot::kSet};
  if (storage == Storage::kBuffer) slots |= kMemorySlots;
  qualifiers.allow_only(slots, fmt::format("a {} block", name_of(storage)));
  check_block_layout(language, qualifiers, storage);
  // No default changes the packing of push constants, but they take the order of matrices like any uniform block.
  qualifiers.inherit(storage == Storage::kBuffer ? context.defaults.buffers : context.defaults.uniforms,
                     storage == Storage::kPushConstant ? Slots{Slot::kRowMajor} : kLayoutDefaults);
  if (!qualifiers.has(Slot::kBlockLayout)) {
    const BlockLayout in_vulkan = storage == Storage::kUniform ? BlockLayout::kStd140 : BlockLayout::kStd430;
    qualifiers.set(Slot::kBlockLayout, std::to_underlying(language.is_vulkan() ? in_vulkan : BlockLayout::kShared));
  }
}

void qualify_varying_member(Context& context, const Qualifiers& block, Qualifiers& member, Storage storage) {
  const Language& language = context.language;
  member.allow_only(varying_slots(language.stage, storage), varying_noun(language.stage, storage));
  if (member.has(Slot::kInvariant)) check_invariant(language, storage, member.where(Slot::kInvariant));
  for (const Slot slot : {Slot::kStream, Slot::kXfbBuffer}) {
    if (member.has(slot) && member.get(slot) != block.find(slot).value_or(0)) {
      error(member.where(slot), fmt::format("a member's '{}' must be that of its block, {}", member.spelling(slot),
                                            block.find(slot).value_or(0)));
    }
  }
  member.inherit(block, {Slot::kAuxiliary, Slot::kPrecise, Slot::kStream, Slot::kXfbBuffer});
  check_output_routing(language, member);
  note_xfb_stride(context, member);
}

void qualify_member(Context& context, const Qualifiers& block, Declared& member, Storage storage, bool is_last) {
  Qualifiers& qualifiers = member.qualifiers;
  if (qualifiers.find_conflict(block, {Slot::kStorage})) {
    error(qualifiers.where(Slot::kStorage),
          fmt::format("a member of a block that is '{}' cannot be '{}'", block.spelling(Slot::kStorage),
                      qualifiers.spelling(Slot::kStorage)));
  }
  if (is_varying(storage)) {
    qualify_varying_member(context, block, qualifiers, storage);
    check_scalar_count(*member.type, member.where);
  } else {
    Slots slots = {Slot::kStorage, Slot::kPrecise, Slot::kPrecision, Slot::kRowMajor, Slot::kOffset, Slot::kAlign};
    if (storage == Storage::kBuffer) slots |= kMemorySlots;
    qualifiers.allow_only(slots, fmt::format("a member of a {} block", name_of(storage)));
    qualifiers.inherit(block, kMemorySlots | Slots{Slot::kRowMajor, Slot::kAlign});
  }
  if (member.type->has_handles()) error(member.where, "a block cannot hold an opaque type");
  require_inner_sizes(*member.type, member.where);
  if (context.language.is_es && !member.name.starts_with("gl_") && (storage != Storage::kBuffer || !is_last)) {
    require_sizes(*member.type, member.where, "not the last member of a buffer block");
  }
}

// Returns the number of blocks, for each vertex if it is arrayed by vertex.
uint64_t check_instance(const Context& context, const Declared& block, Storage storage) {
  const Language& language = context.language;
  const Type* type = block.type;
  require_inner_sizes(*type, block.where);
  if (is_over_vertices(language.stage, storage, block.qualifiers)) {
    if (!type->is_array()) {
      error(block.where, varying_noun(language.stage, storage) + " must be an array, with an element for each vertex");
    }
    type = type->element;
  }
  if (!type->is_array()) return 1;
  if (storage == Storage::kPushConstant) error(block.where, "a push constant block cannot be an array");
  if (language.is_es && type->element->is_array()) error(block.where, "GLSL ES has no arrays of arrays of blocks");
  if (language.is_es && !language.has(EXT_nonuniform_qualifier))
    require_sizes(*type, block.where, "declared in GLSL ES");
  check_block_count(*type, block.where);
  return element_count(*type);
}

void name_block(Context& context, const Declared& block, Storage storage) {
  if (!context.defaults.block_names.emplace(storage, block.name).second) {
    error(block.where, fmt::format("redefinition of block '{}'", block.name));
  }
  add_symbol(context, block.name, block.where, {.kind = Symbol::Kind::kBlockName});
}

void add_block(Context& context, const Declared& block, std::span<const Declared> members, Storage storage,
               const ast::Declarator* instance, std::vector<Capture> captures) {
  const auto any_member = [&](Slot slot) {
    return std::ranges::any_of(members, [&](const Declared& member) { return member.qualifiers.has(slot); });
  };
  Global& global = add_global(context, block, storage, instance != nullptr ? instance->name.view() : "");
  tree::Variable& variable = *global.variable;
  global.captures = std::move(captures);
  if (any_member(Slot::kPrecise)) context.program.precise.insert(&variable);
  if (any_member(Slot::kLocation)) variable.has_declared_location = true;
  if (!is_varying(storage)) variable.packing = packing_of(block.qualifiers);
  if (is_over_vertices(context.language.stage, storage, block.qualifiers)) size_by_vertices(context, global);
  if (storage == Storage::kOutput) route_output(context, global);

  if (instance != nullptr) {
    return add_variable_symbol(context, {instance->name.view(), instance->location, block.type, block.qualifiers},
                               variable);
  }
  for (uint32_t index = 0; index < members.size(); ++index)
    add_variable_symbol(context, members[index], variable, index);
}

const Type& block_type(Context& context, const Declared& block, std::span<const Declared> members) {
  std::vector<std::vector<Decoration>> decorations(members.size());
  std::vector<TypeTable::MemberDescription> descriptions;
  for (size_t index = 0; index < members.size(); ++index) {
    const Declared& member = members[index];
    const Qualifiers& qualifiers = member.qualifiers;
    std::vector<Decoration>& list = decorations[index] = qualifiers.decorations();
    if (qualifiers.find(Slot::kRowMajor) == 1U &&
        contains(*member.type, [](const Type& type) { return type.is_matrix(); })) {
      list.push_back({spv::Decoration::RowMajor});
    }
    if (qualifiers.has(Slot::kAlign)) list.push_back({spv::Decoration::Alignment, qualifiers.get(Slot::kAlign)});
    const uint32_t offset =
        qualifiers.find(Slot::kOffset).value_or(qualifiers.find(Slot::kXfbOffset).value_or(kNoOffset));
    descriptions.push_back({member.type, member.name, offset, list});
  }
  return make_struct(context, block.name, block.where, descriptions, true);
}

}  // namespace

void check_block_count(const Type& type, Location where) {
  if (element_count(type) > limits::kVariableScalars) {
    not_supported(where, fmt::format("an array of more than {} blocks", limits::kVariableScalars));
  }
}

void declare_block(Context& context, const ast::Declaration& declaration) {
  const Language& language = context.language;
  const ast::Declarator* instance = declaration.declarators.first();

  // Until the members are known, a float stands for the block, so that its type has the instance's dimensions.
  Declared block = {declaration.name.view(), declaration.location, &float_type(),
                    Qualifiers::read(context, declaration.qualifiers)};
  const Storage storage = block_storage(context, block);
  qualify_block(context, block.qualifiers, storage);

  std::vector<Declared> members = read_members(context, declaration.members, true);
  if (members.empty()) error(block.where, "a block needs at least one member");
  for (Declared& member : members)
    qualify_member(context, block.qualifiers, member, storage, &member == &members.back());
  if (std::ranges::all_of(
          members, [](const Declared& member) { return member.qualifiers.is(Slot::kAuxiliary, Keyword::kPatch); })) {
    block.qualifiers.inherit(members.front().qualifiers, {Slot::kAuxiliary});
  }

  if (instance != nullptr) {
    language.require({150, 300}, instance->location, "an instance name on a block");
    if (instance->initializer != nullptr) error(instance->location, "a block cannot have an initialiser");
    block.type = &with_dimensions(context, *block.type, instance->dimensions);
  }
  const uint64_t instances = check_instance(context, block, storage);
  std::vector<Capture> captures = capture_members(block, members, instances);
  if (block.name.starts_with("gl_")) return redeclare_built_in_block(context, block, instance, members, storage);

  name_block(context, block, storage);
  if (is_varying(storage)) {
    const bool is_arrayed = is_over_vertices(language.stage, storage, block.qualifiers);
    locate_members(language, block, members, (is_arrayed ? block.type->element : block.type)->is_array());
  } else {
    check_binding(language, block, kBlockBindings);
    check_member_offsets(language, block, members);
  }
  for (Declared& member : members) {
    check_name(context, member.name, member.where);
    resolve_precision(context, member);
    if (is_varying(storage)) check_varying(context, storage, member, *member.type, true);
  }
  block.type = &with_element(context.types(), *block.type, block_type(context, block, members));
  if (is_varying(storage)) check_scalar_count(*block.type, block.where);
  add_block(context, block, members, storage, instance, std::move(captures));
}

}  // namespace shakedown::glsl::declarations
