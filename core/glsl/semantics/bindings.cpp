#include "core/glsl/semantics/bindings.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/tree/layout.h"

namespace shakedown::glsl {
namespace {

bool any_member_has(const Type& type, spv::Decoration kind) {
  return type.is_struct() && std::ranges::any_of(type.members.span(), [&](const Member& member) {
           return find_decoration(member.decorations.span(), kind).has_value();
         });
}

// The locations of one side of a stage's interface.
class LocationRanges {
 public:
  void take(uint64_t first, uint64_t count) { ends_[first] = std::max(ends_[first], first + count); }

  uint32_t take_first_free(uint64_t count) {
    uint64_t first = 0;
    uint64_t* end_before = nullptr;
    for (auto& [begin, end] : ends_) {
      if (begin >= first + count) break;
      if (end < first) continue;
      first = end;
      end_before = &end;
    }
    // To lengthen a range, and not add one, keeps the next search short.
    if (end_before != nullptr) {
      *end_before = first + count;
    } else {
      take(first, count);
    }
    return static_cast<uint32_t>(first);
  }

 private:
  std::map<uint64_t, uint64_t> ends_;
};

void assign_locations(tree::Shader& shader, Storage storage) {
  LocationRanges ranges;
  std::vector<std::pair<tree::Variable*, uint64_t>> unplaced;
  for (tree::Variable& variable : shader.globals()) {
    if (variable.storage != storage || variable.decoration(spv::Decoration::BuiltIn)) continue;
    const Type& type = is_per_vertex(shader.stage(), variable) ? *variable.type->element : *variable.type;
    const std::optional<uint32_t> declared = variable.decoration(spv::Decoration::Location);
    const bool members_declare = any_member_has(type.without_arrays(), spv::Decoration::Location);
    variable.has_declared_location = declared || members_declare;
    if (members_declare) {
      uint64_t next = declared.value_or(0);
      for (const Member& member : type.without_arrays().members.span()) {
        next = find_decoration(member.decorations.span(), spv::Decoration::Location).value_or(next);
        ranges.take(next, location_count(*member.type));
        next += location_count(*member.type);
      }
    } else if (declared) {
      ranges.take(*declared, location_count(type));
    } else {
      unplaced.emplace_back(&variable, location_count(type));
    }
  }
  for (const auto& [variable, count] : unplaced) {
    variable->decorate(spv::Decoration::Location, ranges.take_first_free(count));
  }
}

bool is_loose_uniform(const tree::Variable& variable) {
  return variable.storage == Storage::kUniform && !variable.type->without_arrays().is_block;
}

bool is_atomic_counter(const tree::Variable& variable) {
  return variable.type->without_arrays().kind == Type::Kind::kAtomicCounter;
}

void lay_out_loose_uniforms(tree::Shader& shader) {
  uint64_t end = 0;
  for (tree::Variable& variable : shader.globals()) {
    if (!is_loose_uniform(variable)) continue;
    const tree::Layout layout{variable.type};
    const uint64_t alignment = std::max<uint64_t>(layout.alignment(), 1);
    const uint64_t offset = (end + alignment - 1) / alignment * alignment;
    variable.decorate(spv::Decoration::DescriptorSet, kLooseUniformSet);
    variable.decorate(spv::Decoration::Binding, 0);
    variable.decorate(spv::Decoration::Offset, static_cast<uint32_t>(offset));
    end = offset + layout.size();
  }
}

uint32_t first_binding(const tree::Variable& variable, Flavour flavour) {
  if (flavour == Flavour::kVulkan || variable.storage == Storage::kBuffer) return 0;
  if (variable.storage == Storage::kUniform) return kFirstUniformBlockBinding;
  return variable.type->without_arrays().kind == Type::Kind::kImage ? kFirstImageBinding : kFirstSamplerBinding;
}

void assign_descriptors(tree::Shader& shader, Flavour flavour) {
  std::set<std::pair<uint32_t, uint32_t>> taken;
  std::vector<tree::Variable*> unbound;
  for (tree::Variable& variable : shader.globals()) {
    const bool is_resource = variable.storage == Storage::kUniform || variable.storage == Storage::kBuffer ||
                             variable.storage == Storage::kHandle;
    if (!is_resource || is_loose_uniform(variable)) continue;
    const std::optional<uint32_t> declared = variable.decoration(spv::Decoration::Binding);
    variable.has_declared_binding = declared.has_value();
    if (is_atomic_counter(variable)) {
      variable.decorate(spv::Decoration::DescriptorSet, kAtomicCounterSet);
      variable.decorate(spv::Decoration::Binding, declared.value_or(0));
      continue;
    }
    const uint32_t set = variable.decoration(spv::Decoration::DescriptorSet).value_or(0);
    variable.decorate(spv::Decoration::DescriptorSet, set);
    if (declared) {
      variable.decorate(spv::Decoration::Binding, first_binding(variable, flavour) + *declared);
      taken.emplace(set, first_binding(variable, flavour) + *declared);
    } else {
      unbound.push_back(&variable);
    }
  }
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> reached;  // By the set, and the binding where a search starts.
  for (tree::Variable* variable : unbound) {
    const uint32_t set = *variable->decoration(spv::Decoration::DescriptorSet);
    const uint32_t first = first_binding(*variable, flavour);
    uint32_t& binding = reached.try_emplace(std::pair(set, first), first).first->second;
    while (!taken.emplace(set, binding).second) ++binding;
    variable->decorate(spv::Decoration::Binding, binding);
  }
}

}  // namespace

uint64_t location_count(const Type& type) {
  if (type.is_numeric()) return type.value.bits == 64 && type.value.components > 2 ? 2 : 1;
  if (type.is_array() || type.is_matrix()) return std::max(type.length, 1U) * location_count(*type.element);
  if (!type.is_struct()) return 1;
  uint64_t count = 0;
  for (const Member& member : type.members.span()) count += location_count(*member.type);
  return count;
}

bool is_per_vertex(Stage stage, const tree::Variable& variable) {
  const bool stage_has_vertices =
      variable.storage == Storage::kInput
          ? stage == Stage::kTessellationControl || stage == Stage::kTessellationEvaluation || stage == Stage::kGeometry
          : variable.storage == Storage::kOutput && stage == Stage::kTessellationControl;
  return stage_has_vertices && variable.type->is_array() && !variable.decoration(spv::Decoration::Patch) &&
         !any_member_has(variable.type->without_arrays(), spv::Decoration::Patch);
}

void assign_bindings(tree::Shader& shader, Flavour flavour) {
  assign_locations(shader, Storage::kInput);
  assign_locations(shader, Storage::kOutput);
  lay_out_loose_uniforms(shader);
  assign_descriptors(shader, flavour);
}

}  // namespace shakedown::glsl
