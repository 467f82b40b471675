#include "harness/piglit/uniforms.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/tree/layout.h"
#include "core/types/float_bits.h"
#include "harness/load/text.h"
#include "harness/piglit/limits.h"
#include "harness/piglit/link_rules.h"
#include "harness/piglit/stage_runner.h"
#include "harness/piglit/type_names.h"
#include "harness/piglit/words.h"
#include "oracles/interpreter/interface.h"
#include "oracles/interpreter/pointer.h"

namespace shakedown::piglit {
namespace {

using interpreter::Pointer;

void descend(UniformPath& path, uint32_t index) {
  path.steps.push_back(index);
  path.type = &path.type->child(index);
}

// A boolean takes any scalars, and a sampler's unit is an int. Into a block piglit copies bytes, unchecked.
bool can_set(const UniformPath& path, const Type& given) {
  const Type& type = *path.type;
  if (type.is_handle()) return &given == &int_type();
  if (type.is_matrix() || given.is_matrix()) return &type == &given;
  if (type.value.is_bool()) return type.value.components == given.value.components;
  return is_block(*path.variable) || &type == &given;
}

void store_value(Buffers& buffers, Stage stage, const Pointer& pointer, const Type& given, const uint64_t*& bits) {
  if (!pointer.type->is_scalar()) {
    for (uint32_t index = 0; index < pointer.type->length; ++index) {
      store_value(buffers, stage, pointer.child(index), given, bits);
    }
  } else if (pointer.type->value.is_bool()) {
    const bool truth = given.value.is_float() ? float_from_bits(*bits++, given.value.bits) != 0 : *bits++ != 0;
    store_uniform(buffers, stage, pointer.place, ValueType::integer(32), truth ? 1 : 0);
  } else {
    store_uniform(buffers, stage, pointer.place, pointer.type->value, *bits++);
  }
}

}  // namespace

void store_uniform(Buffers& buffers, Stage stage, const interpreter::Place& place, ValueType type, uint64_t bits) {
  const BufferName name = BufferName::of_uniform(stage, place);
  const uint64_t end = place.offset + interpreter::byte_size(type);
  if (end > kMaxBufferBytes) throw Abandoned{fmt::format("the uniforms take over {} bytes", kMaxBufferBytes)};
  if (end > buffers.size(name)) buffers.resize(name, end);
  buffers.store(name, place.offset, type, bits);
}

StageUniforms::StageUniforms(const tree::Shader& shader) : shader_(&shader) {
  for (const tree::Variable& global : shader.globals()) {
    if (global.storage != Storage::kUniform && global.storage != Storage::kHandle) continue;
    if (!global.name.view().empty()) {
      roots_.emplace(linked_name(global), &global);
    } else {
      for (const Member& member : global.type->members.span()) roots_.emplace(member.name.view(), &global);
    }
  }
}

// `step` is an index, or a member's name.
std::optional<uint32_t> StageUniforms::child_named(const Type& type, std::string_view step) {
  uint32_t index = 0;
  if (type.is_array()) {
    const auto [end, error] = std::from_chars(step.begin(), step.end(), index);
    if (error == std::errc() && end == step.end() && index < type.length) return index;
  }
  std::map<std::string_view, uint32_t>& names = members_[&type];
  if (names.empty()) {
    for (const Member& member : type.members.span()) names.emplace(member.name.view(), index++);
  }
  const auto found = names.find(step);
  return found != names.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<UniformPath> StageUniforms::follow(const tree::Variable& variable, std::string_view name,
                                                 uint32_t block_element) {
  // A sampler that was a member of a struct has a variable of its own, and a name of several steps.
  const std::string_view root = variable.name.view().empty() ? "" : linked_name(variable);
  if (!name.starts_with(root)) return std::nullopt;
  name.remove_prefix(root.size());
  if (!root.empty() && !name.empty() && name.find_first_of(".[") != 0) return std::nullopt;

  UniformPath path = {&variable, variable.type};
  if (is_block(variable) && path.type->is_array() && !name.starts_with('[')) {
    uint64_t blocks = 1;
    for (const Type* array = path.type; array->is_array(); array = array->element) blocks *= array->length;
    if (block_element >= blocks) return std::nullopt;
    while (path.type->is_array()) {
      blocks /= path.type->length;
      descend(path, block_element / blocks % path.type->length);
    }
  }
  for (const std::string_view step : loading::split(name, ".[]")) {
    const std::optional<uint32_t> index = child_named(*path.type, step);
    if (!index) return std::nullopt;
    descend(path, *index);
  }
  while (path.type->is_array()) descend(path, 0);
  return path.type->is_struct() ? std::nullopt : std::optional(path);
}

std::optional<UniformPath> StageUniforms::find(std::string_view name, uint32_t block_element) {
  for (size_t end = 0; end < name.size();) {
    end = name.find_first_of(".[", end + 1);
    for (auto [root, last] = roots_.equal_range(name.substr(0, end)); root != last; ++root) {
      if (std::optional<UniformPath> path = follow(*root->second, name, block_element)) return path;
    }
  }
  return std::nullopt;
}

Pointer StageUniforms::pointer_along(const UniformPath& path, size_t steps) {
  Pointer pointer = Pointer::to(*path.variable).remembering(interpreter_layouts_);
  for (const uint32_t step : std::span(path.steps).first(steps)) pointer = pointer.child(step);
  return pointer;
}

void StageUniforms::initialize(const tree::Variable& declaration, Buffers& buffers) const {
  for (auto [root, last] = roots_.equal_range(declaration.name.view()); root != last; ++root) {
    const tree::Variable& uniform = *root->second;
    if (uniform.storage != Storage::kUniform || is_block(uniform)) continue;
    if (uniform.type->scalar_count > declaration.initializer.size()) continue;
    const uint64_t* bits = declaration.initializer.data();
    for (const interpreter::InterfacePart& part : interpreter::scalars_of(uniform)) {
      for (const interpreter::Place& place : part.places) {
        store_uniform(buffers, shader_->stage(), place, part.scalar, *bits++);
      }
    }
  }
}

bool StageUniforms::set(const SetUniform& command, const Line& line, Buffers& buffers) {
  const std::optional<UniformPath> path = find(command.name, command.block_element);
  if (!path) return false;
  if (!can_set(*path, *command.type)) {
    malformed(line, fmt::format("the uniform `{}` has the type {}, not {}", command.name, glsl_name_of(*path->type),
                                glsl_name_of(*command.type)));
  }
  if (path->type->is_handle()) return true;
  const uint64_t* bits = command.bits.data();
  Pointer target = pointer_along(*path, path->steps.size());
  if (!target.holds_word()) target.type = command.type;
  store_value(buffers, shader_->stage(), target, *command.type, bits);
  return true;
}

struct StageUniforms::Placement {
  int64_t offset = -1;
  int64_t array_stride = -1;
  int64_t matrix_stride = -1;
  bool is_row_major = false;
};

StageUniforms::Placement StageUniforms::placed_by_interpreter(const UniformPath& path) {
  const Pointer leaf = pointer_along(path, path.steps.size());
  const Pointer parent = pointer_along(path, path.steps.size() - 1);
  const bool is_matrix = leaf.type->is_matrix();
  return {static_cast<int64_t>(leaf.place.offset), parent.type->is_array() ? static_cast<int64_t>(parent.stride()) : 0,
          is_matrix ? static_cast<int64_t>(leaf.layout->stride(*leaf.type)) : 0, is_matrix && leaf.layout->row_major};
}

StageUniforms::Placement StageUniforms::placed_by_compiler(const UniformPath& path) {
  Placement placement = {0, 0, 0};
  tree::Layout layout = {path.variable->type, path.variable->packing};
  for (const uint32_t step : path.steps) {
    const bool is_inside_block = !layout.type->without_arrays().is_block;
    placement.array_stride = layout.type->is_array() && is_inside_block ? layout.stride() : 0;
    std::vector<uint64_t>& offsets = compiler_offsets_[{layout.type, layout.packing, layout.row_major}];
    if (layout.type->is_struct() && offsets.empty()) offsets = layout.member_offsets();
    placement.offset += layout.type->is_struct() ? offsets[step] : step * placement.array_stride;
    layout = layout.child(step);
  }
  if (layout.type->is_matrix()) {
    placement.matrix_stride = layout.stride();
    placement.is_row_major = layout.row_major;
  }
  return placement;
}

std::string StageUniforms::property(const UniformPath& path, ProbeUniform::Property property, LaidOutBy who) {
  Placement placement;
  if (is_block(*path.variable)) {
    placement = who == LaidOutBy::kCompiler ? placed_by_compiler(path) : placed_by_interpreter(path);
  }
  const Type& parent = *pointer_along(path, std::max<size_t>(path.steps.size(), 1) - 1).type;
  switch (property) {
    case ProbeUniform::Property::kType: return gl_name_of(*path.type);
    case ProbeUniform::Property::kSize: return std::to_string(parent.is_array() ? parent.length : 1);
    case ProbeUniform::Property::kOffset: return std::to_string(placement.offset);
    case ProbeUniform::Property::kArrayStride: return std::to_string(placement.array_stride);
    case ProbeUniform::Property::kMatrixStride: return std::to_string(placement.matrix_stride);
    case ProbeUniform::Property::kIsRowMajor: break;
  }
  return placement.is_row_major ? "1" : "0";
}

}  // namespace shakedown::piglit
