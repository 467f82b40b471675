// Merges the globals that several units declare, and gives each array that still has no size the one that it needs.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_set>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/declarations/link.h"
#include "core/glsl/semantics/declarations/parts.h"

namespace shakedown::glsl::declarations {
namespace {

using Replacements = std::unordered_map<const tree::Variable*, tree::Variable*>;

// Every declaration must have the same of these. A block's memory qualifiers are compared on its members.
constexpr Slots kMatchedSlots = {Slot::kConst,  Slot::kAuxiliary,   Slot::kInvariant, Slot::kSubroutine,
                                 Slot::kFormat, Slot::kBlockLayout, Slot::kOrigin,    Slot::kPixelCenter};

// A declaration may leave these to another.
constexpr Slots kSharedSlots = {Slot::kLocation, Slot::kComponent, Slot::kIndex,     Slot::kBinding, Slot::kSet,
                                Slot::kOffset,   Slot::kStream,    Slot::kXfbOffset, Slot::kDepth};

const Type& with_member_types(TypeTable& types, const Type& block, std::span<const Type* const> member_types) {
  if (std::ranges::equal(block.members, member_types, {}, &Member::type)) return block;
  std::vector<TypeTable::MemberDescription> members;
  for (const Member& member : block.members) {
    members.push_back({member_types[members.size()], member.name.view(), member.offset, member.decorations.span()});
  }
  return types.structure(block.name.view(), members, true);
}

// The type that has the sizes of both; null if they differ in anything else. Each unit makes its own blocks, so those
// are compared by their members.
const Type* unify(TypeTable& types, const Type& a, const Type& b) {
  if (&a == &b) return &a;
  if (a.is_array() && b.is_array()) {
    const Type* element = unify(types, *a.element, *b.element);
    if (element == nullptr || (a.length != b.length && a.length != 0 && b.length != 0)) return nullptr;
    return &types.array(*element, std::max(a.length, b.length));
  }
  if (!a.is_struct() || !b.is_struct() || a.name.view() != b.name.view() || a.length != b.length) return nullptr;
  if (!a.is_block) return a.name.view().starts_with("gl_") ? &a : nullptr;
  std::vector<const Type*> member_types;
  for (uint32_t index = 0; index < a.length; ++index) {
    const Member& x = a.members[index];
    const Member& y = b.members[index];
    if (x.name.view() != y.name.view() || x.offset != y.offset || !std::ranges::equal(x.decorations, y.decorations)) {
      return nullptr;
    }
    if (member_types.emplace_back(unify(types, *x.type, *y.type)) == nullptr) return nullptr;
  }
  return &with_member_types(types, a, member_types);
}

void check_agreement(const Program& program, const Global& first, const Global& later) {
  const auto differ = [&](std::string_view what) {
    fail_link(later.where, fmt::format("'{}' is declared in another unit with {}", later.name, what));
  };
  const tree::Variable& a = *first.variable;
  const tree::Variable& b = *later.variable;
  if (a.storage != b.storage) differ("another storage qualifier");
  if (first.qualifiers.find_conflict(later.qualifiers, kSharedSlots)) differ("another layout");
  // GLSL 4.60 section 4.3.9: instance names may differ, and an input or output block may have one in only some units.
  const bool is_varying = a.storage == Storage::kInput || a.storage == Storage::kOutput;
  if (first.is_block() && !is_varying && a.name.view().empty() != b.name.view().empty())
    differ("another instance name");
  if (first.has_initializer && later.has_initializer) {
    if (first.initial_value == nullptr || later.initial_value == nullptr ||
        !std::ranges::equal(first.initial_value->bits(), later.initial_value->bits())) {
      differ("another initialiser");
    }
  }
  if (first.is_built_in()) {
    const Global& plain = first.is_redeclared ? later : first;
    const Usage& usage = usage_of(program, *plain.variable);
    const bool must_be_redeclared = (plain.name == "gl_FragCoord" && usage.first_use.file != nullptr) ||
                                    (plain.name == "gl_FragDepth" && usage.first_write.file != nullptr);
    if (first.is_redeclared != later.is_redeclared && must_be_redeclared) {
      fail_link(plain.where, fmt::format("'{}' is redeclared in another unit, and must be here too", plain.name));
    }
    if (!first.is_redeclared || !later.is_redeclared) return;
  }
  const Slots matched = first.is_block() ? kMatchedSlots : kMatchedSlots | kMemorySlots;
  if (!first.qualifiers.matches(later.qualifiers, matched)) differ("other qualifiers");
  for (const auto kind : {spv::Decoration::Flat, spv::Decoration::NoPerspective, spv::Decoration::Component}) {
    if (a.decoration(kind).value_or(0) != b.decoration(kind).value_or(0)) differ("other qualifiers");
  }
}

void merge_usage(Usage& first, const Usage& later) {
  if (first.first_use.file == nullptr) first.first_use = later.first_use;
  if (first.first_write.file == nullptr) first.first_write = later.first_write;
  for (const auto& [key, largest] : later.largest_index) {
    first.largest_index[key] = std::max(first.largest_index[key], largest);
  }
}

void merge(Program& program, Global& first, Global& later) {
  tree::Variable& kept = *first.variable;
  tree::Variable& dropped = *later.variable;
  const Type* type = unify(program.shader.types(), *kept.type, *dropped.type);
  if (type == nullptr) {
    fail_link(later.where,
              first.is_block()
                  ? fmt::format("block '{}' is declared differently in another unit", later.name)
                  : fmt::format("'{}' is of type '{}' in another unit", later.name, type_name(*kept.type)));
  }
  check_agreement(program, first, later);

  kept.type = type;
  for (const Decoration& decoration : dropped.decorations) kept.decorate(decoration.kind, decoration.operand);
  kept.has_declared_location |= dropped.has_declared_location;
  kept.has_declared_binding |= dropped.has_declared_binding;
  if (kept.initializer.empty()) kept.initializer.assign(kept, dropped.initializer.span());
  if (program.precise.contains(&dropped)) program.precise.insert(&kept);
  merge_usage(program.usage[&kept], usage_of(program, dropped));

  first.qualifiers.inherit(later.qualifiers, kMatchedSlots | kMemorySlots | kSharedSlots);
  first.is_redeclared |= later.is_redeclared;
  if (first.captures.empty()) first.captures = later.captures;
  if (later.has_initializer)
    std::tie(first.has_initializer, first.initial_value) = std::pair(true, later.initial_value);
  later.is_merged = true;
  program.shader.remove_global(dropped);
}

Replacements merge_globals(Program& program) {
  // Blocks and built-ins have a name space for each interface. All other globals share one.
  std::map<std::tuple<bool, Storage, std::string_view>, Global*> firsts;
  std::map<std::string_view, const Global*> holders;  // Of each name that is at global scope.
  Replacements replacements;
  for (Global& global : program.interface.globals) {
    if (global.is_merged) continue;
    const tree::Variable& variable = *global.variable;
    const Storage space = global.is_block() || global.is_built_in() ? variable.storage : Storage::kPrivate;
    const auto [first, is_new] = firsts.try_emplace({global.is_block(), space, global.name}, &global);
    const Global* kept = first->second;
    const auto claim = [&](std::string_view name) {
      const Global* holder = holders.try_emplace(name, kept).first->second;
      if (holder != kept && holder->variable->storage == kept->variable->storage) {
        fail_link(global.where, fmt::format("'{}' is a different variable in another unit", name));
      }
    };
    const bool is_nameless = variable.name.view().empty();
    if (!is_new) {
      merge(program, *first->second, global);
      replacements[&variable] = kept->variable;
    }
    if (!global.is_block()) claim(global.name);
    if (!is_nameless) continue;
    for (const Member& member : kept->variable->type->members) claim(member.name.view());
  }
  return replacements;
}

// Each unit that uses a member of a built-in block must redeclare the block as the others do.
void check_built_in_blocks(const Program& program) {
  const std::string_view name = program.shader.stage() == Stage::kFragment ? "gl_PerFragment" : "gl_PerVertex";
  for (const UnitDefaults& redeclaring : program.interface.units) {
    for (const auto& [storage, members] : redeclaring.built_in_blocks) {
      for (const UnitDefaults& unit : program.interface.units) {
        const auto own = unit.built_in_blocks.find(storage);
        const bool uses_it = std::ranges::any_of(unit.globals, [&](const Global* global) {
          return global->variable->storage == storage && global->is_in_built_in_block;
        });
        if (own != unit.built_in_blocks.end() ? own->second != members : uses_it) {
          fail_link(start_of(unit), fmt::format("'{}' must be redeclared here as it is in another unit", name));
        }
      }
    }
  }
}

// `array`, with the size that its largest index needs if it has none.
const Type& sized(Program& program, const tree::Variable& variable, const Type& array, int key, Location where) {
  const auto& indices = usage_of(program, variable).largest_index;
  const uint32_t largest = indices.contains(key) ? indices.at(key) : 0;
  if (!array.is_array()) return array;
  if (array.length == 0) return with_length(program.shader.types(), array, largest + 1);
  if (largest >= array.length) {
    fail_link(where, fmt::format("index {} is out of range, as another unit makes the size {}", largest, array.length));
  }
  return array;
}

const Type& sized_block(Program& program, const Global& global, const Type& block) {
  std::vector<const Type*> member_types;
  for (uint32_t index = 0; index < block.length; ++index) {
    const Type& type = block.child(index);
    const bool is_run_time =
        global.variable->storage == Storage::kBuffer && index + 1 == block.length && type.length == 0;
    member_types.push_back(
        is_run_time ? &type : &sized(program, *global.variable, type, static_cast<int>(index), global.where));
    if (member_types.back() != &type) check_scalar_count(*member_types.back(), global.where);
  }
  return with_member_types(program.shader.types(), block, member_types);
}

void size_global(Program& program, const Global& global, const UnitDefaults& layout) {
  tree::Variable& variable = *global.variable;
  TypeTable& types = program.shader.types();
  const Type* type = variable.type;
  if (global.is_block()) {
    type = &with_element(types, *type, sized_block(program, global, type->without_arrays()));
  } else if (global.is_arrayed_by_vertex) {
    type = &types.array(sized(program, variable, *type->element, 0, global.where), type->length);
  }
  if (global.is_arrayed_by_vertex) {
    const uint32_t count = *vertex_count(program.shader.stage(), variable.storage, layout);
    if (type->length != 0 && type->length != count) {
      fail_link(global.where,
                fmt::format("'{}' has {} elements, but there are {} vertices", global.name, type->length, count));
    }
    type = &with_length(types, *type, count);
  }
  const bool is_buffer = global.qualifiers.has(Slot::kBlockLayout);
  const bool is_descriptor = is_buffer || variable.storage == Storage::kHandle;
  if (!is_descriptor || !global.unit->source->language.has(Extension::EXT_nonuniform_qualifier)) {
    type = &sized(program, variable, *type, -1, global.where);
  }
  (is_buffer ? check_block_count : check_scalar_count)(*type, global.where);
  variable.type = type;
}

void note_for_other_stages(const Global& global, const Usage& usage) {
  tree::Variable& variable = *global.variable;
  variable.is_statically_written = usage.first_write.file != nullptr;
  variable.is_statically_used = usage.first_use.file != nullptr || variable.is_statically_written;
  variable.has_implicit_length = variable.type->is_runtime_array();
  variable.declared_precision = global.qualifiers.find(Slot::kPrecision).value_or(0);
  variable.declared_layout = global.qualifiers.find(Slot::kBlockLayout).value_or(0);
}

// Makes the code name the merged variables, and have their final types.
void retype_places(const tree::Shader& shader, const Replacements& replacements) {
  for (const tree::Function& function : shader.functions()) {
    tree::for_each<tree::Expression>(function.body(), [&](tree::Expression& expression) {
      if (auto* reference = expression.as<tree::Reference>()) {
        const auto replacement = replacements.find(&reference->variable());
        reference->set_variable(replacement != replacements.end() ? *replacement->second : reference->variable());
      } else if (const auto* index = expression.as<tree::Index>()) {
        expression.set_type(*index->base().type().element);
      } else if (const auto* field = expression.as<tree::Field>()) {
        expression.set_type(field->base().type().child(field->member()));
      }
    });
  }
}

}  // namespace

void link_globals(Program& program, const UnitDefaults& layout) {
  Replacements replacements;
  if (program.interface.units.size() > 1) {
    check_built_in_blocks(program);
    replacements = merge_globals(program);
  }
  for (const Global& global : program.interface.globals) {
    if (global.is_merged) continue;
    note_for_other_stages(global, usage_of(program, *global.variable));
    size_global(program, global, layout);
  }
  for (const auto& [local, where] : program.interface.unsized_locals) {
    local->type = &sized(program, *local, *local->type, -1, where);
    check_scalar_count(*local->type, where);
  }
  retype_places(program.shader, replacements);
}

// One that is invariant stays, since the next stage may have to agree with it.
void remove_unused_built_ins(const Program& program) {
  std::unordered_set<const tree::Variable*> named;
  for (const tree::Function& function : program.shader.functions()) {
    tree::for_each<tree::Reference>(function.body(),
                                    [&](const tree::Reference& each) { named.insert(&each.variable()); });
  }
  for (const Global& global : program.interface.globals) {
    tree::Variable& variable = *global.variable;
    if (global.is_merged || !global.is_built_in() || named.contains(&variable)) continue;
    const bool is_matched = global.qualifiers.has(Slot::kInvariant) && variable.decoration(spv::Decoration::BuiltIn);
    if (!is_matched && global.captures.empty()) program.shader.remove_global(variable);
  }
}

}  // namespace shakedown::glsl::declarations
