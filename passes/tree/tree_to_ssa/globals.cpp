#include "passes/tree/tree_to_ssa/globals.h"

#include <algorithm>
#include <array>
#include <string>

namespace shakedown::tree::to_ssa {
namespace {

constexpr uint32_t kRowBytes = 16;

bool is_counter(const Variable& global) { return global.type->without_arrays().kind == Type::Kind::kAtomicCounter; }

bool is_grouped(const Variable& global) {
  return is_counter(global) || (global.storage == Storage::kUniform && !global.type->without_arrays().is_block);
}

// Of one block, or of all of a variable that has none.
Layout layout_of(const Variable& global) {
  if (is_grouped(global)) return {global.type, Packing::kStd140};
  return {global.storage == Storage::kShared ? global.type : &global.type->without_arrays(), global.packing};
}

std::vector<Decoration> only_binding(const Variable& global) {
  using enum spv::Decoration;
  return {{DescriptorSet, global.decoration(DescriptorSet).value_or(0)},
          {Binding, global.decoration(Binding).value_or(0)}};
}

// A view has one member in place of many, so it takes the strictest of their qualifiers, and promises no exclusivity.
std::vector<Decoration> view_decorations(const Variable& buffer) {
  using enum spv::Decoration;
  if (is_grouped(buffer)) return only_binding(buffer);
  std::vector<Decoration> decorations = without_placement(buffer.decorations.span());
  std::erase(decorations, Decoration{Restrict});
  if (buffer.storage != Storage::kBuffer) return decorations;
  for (const spv::Decoration kind : {Coherent, Volatile, Aliased}) {
    const auto is_set = [&](const Member& each) { return find_decoration(each.decorations.span(), kind).has_value(); };
    const bool is_needed = kind == Aliased || std::ranges::any_of(buffer.type->without_arrays().members, is_set);
    if (is_needed && !buffer.decoration(kind)) decorations.push_back({kind});
  }
  return decorations;
}

// Vulkan wants Flat on these even where OpenGL does not.
bool cannot_be_interpolated(const Type& type) {
  const Type& element = type.without_arrays();
  return element.is_numeric() && (element.value.is_int() || element.value.bits == 64);
}

}  // namespace

bool ends_in_runtime_array(const Type& block) {
  return block.is_struct() && block.length > 0 && block.child(block.length - 1).is_runtime_array();
}

Globals::Globals(const Shader& source, ssa::Shader& shader, Types& types, Budget& budget)
    : shader_(shader), types_(types), budget_(budget) {
  for (const Variable& global : source.globals()) {
    if (is_grouped(global)) groups_[binding_of(global)].members.push_back(&global);
    if (global.storage == Storage::kInput || global.storage == Storage::kOutput) path_to(global);
  }
  for (auto& [binding, group] : groups_) {
    std::ranges::sort(group.members, {}, [](const Variable* member) { return start_in_view(*member); });
  }
}

Globals::Binding Globals::binding_of(const Variable& global) {
  const std::vector<Decoration> decorations = only_binding(global);
  return {global.storage, decorations[0].operand, decorations[1].operand};
}

uint32_t Globals::start_in_view(const Variable& buffer) {
  return is_grouped(buffer) ? buffer.decoration(spv::Decoration::Offset).value_or(0) : 0;
}

ssa::Path Globals::path_to(const Variable& global) {
  if (is_grouped(global)) {
    Group& group = groups_.at(binding_of(global));
    if (group.block == nullptr) group.block = &declare_block(group);
    return ssa::Path(*group.block).child(std::ranges::find(group.members, &global) - group.members.begin());
  }
  SsaVariable*& variable = variables_[&global];
  if (variable == nullptr) variable = &declare(global);
  return *variable;
}

SsaVariable& Globals::add(const Type& type, Storage storage, std::string_view name,
                          std::span<const Decoration> decorations) {
  SsaVariable& variable = shader_.add_global(type, storage, name);
  variable.decorations.assign(variable, decorations);
  return variable;
}

SsaVariable& Globals::declare(const Variable& global) {
  const std::string_view name = global.name.view();
  const auto add_descriptor = [&](const Type& type) -> SsaVariable& {
    return add(type, global.storage, name, without_placement(global.decorations.span()));
  };
  switch (global.storage) {
    case Storage::kInput:
    case Storage::kOutput: return declare_varying(global);
    case Storage::kHandle: return add_descriptor(types_.handles(*global.type, global.format));
    case Storage::kUniform:
    case Storage::kBuffer:
    case Storage::kPushConstant:
      return add_descriptor(types_.in_arrays_like(*global.type, types_.laid_out(layout_of(global))));
    default: break;
  }
  SsaVariable& variable = add(types_.plain(*global.type), global.storage, name, {});
  budget_.spend(global.initializer.size());
  variable.initializer.assign(variable, global.initializer.span());
  return variable;
}

SsaVariable& Globals::declare_varying(const Variable& global) {
  std::vector<Decoration> decorations(global.decorations.begin(), global.decorations.end());
  const bool is_interpolated = shader_.stage() == Stage::kFragment && global.storage == Storage::kInput;
  if (is_interpolated && cannot_be_interpolated(*global.type) && !global.decoration(spv::Decoration::Flat)) {
    decorations.push_back({spv::Decoration::Flat});
  }
  if (global.packed_length == 0) {
    SsaVariable& variable = add(types_.varying(*global.type), global.storage, global.name.view(), decorations);
    variable.initializer.assign(variable, global.initializer.span());
    return variable;
  }
  // SPIR-V knows these built-ins only as arrays of floats.
  const Type* type = &shader_.types().array(float_type(), global.packed_length);
  const bool is_per_vertex = global.type->is_array() && global.type->element->is_array();
  if (is_per_vertex) type = &shader_.types().array(*type, global.type->length);
  return add(*type, global.storage, global.name.view(), decorations);
}

SsaVariable& Globals::declare_block(const Group& group) {
  std::vector<TypeTable::MemberDescription> members;
  members.reserve(group.members.size());
  for (const Variable* member : group.members) {
    members.push_back({&types_.laid_out(layout_of(*member)), member->name.view(), start_in_view(*member)});
  }
  const Variable& first = *group.members.front();
  const std::string_view name = is_counter(first) ? "counters" : "uniforms";
  return add(shader_.types().structure(name, members, true), is_counter(first) ? Storage::kBuffer : Storage::kUniform,
             name, only_binding(first));
}

SsaVariable& Globals::table(const Type& type, std::span<const uint64_t> bits, std::string_view name) {
  SsaVariable*& variable = tables_[{&type, {bits.begin(), bits.end()}}];
  if (variable == nullptr) {
    budget_.spend(bits.size());
    variable = &add(types_.plain(type), Storage::kPrivate, name, {});
    variable->is_constant = true;
    variable->initializer.assign(*variable, bits);
  }
  return *variable;
}

SsaVariable& Globals::view(const Variable& buffer, ValueType scalar, Length length) {
  // The last of a group has a view that covers all of it.
  const Variable& whole = is_grouped(buffer) ? *groups_.at(binding_of(buffer)).members.back() : buffer;
  if (ends_in_runtime_array(*layout_of(whole).type)) length = Length::kBound;
  SsaVariable*& variable = views_[{&whole, &numeric_type(scalar), length}];
  if (variable != nullptr) return *variable;

  const std::string name = std::string(is_grouped(whole) ? "uniforms" : whole.name.view()) + "_" + to_string(scalar);
  const Type* type = &view_array(whole, numeric_type(scalar), length);
  if (whole.storage != Storage::kShared) {
    const TypeTable::MemberDescription member = {type, whole.storage == Storage::kUniform ? "rows" : "scalars", 0};
    type = &shader_.types().structure(name, {&member, 1}, true);
    if (!is_grouped(whole)) type = &types_.in_arrays_like(*whole.type, *type);
  }
  variable = &add(*type, whole.storage, name, view_decorations(whole));
  return *variable;
}

const Type& Globals::view_array(const Variable& buffer, const Type& scalar, Length length) {
  TypeTable& table = shader_.types();
  const uint32_t scalar_bytes = scalar.value.bits / 8;
  const uint64_t bytes = checked_bytes(start_in_view(buffer) + layout_of(buffer).size());
  const auto count = [&](uint32_t stride) { return std::max<uint32_t>((bytes + stride - 1) / stride, 1); };
  if (buffer.storage == Storage::kShared) return table.array(scalar, count(scalar_bytes));
  if (buffer.storage != Storage::kUniform) {
    return table.array(scalar, length == Length::kBound ? 0 : count(scalar_bytes), scalar_bytes);
  }
  static constexpr auto kPartNames = std::to_array<std::string_view>({"part0", "part1", "part2", "part3"});
  const Type& part = vector_type(scalar, std::min(kMaxComponents, kRowBytes / scalar_bytes));
  std::vector<TypeTable::MemberDescription> parts;
  for (uint32_t offset = 0; offset < kRowBytes; offset += part.length * scalar_bytes) {
    parts.push_back({&part, kPartNames[parts.size()], offset});
  }
  return table.array(table.structure("row", parts), count(kRowBytes), kRowBytes);
}

}  // namespace shakedown::tree::to_ssa
