// Each front end has chosen the locations, bindings and offsets that the text leaves out. So a clone of our shader
// first takes glslang's choices, name by name. What the text declares is left alone, so that a mistake in it shows.

#include "harness/roads.h"

#include <unordered_map>

#include "core/spirv/reader.h"
#include "core/tree/clone.h"
#include "harness/latitude.h"
#include "harness/pass_runner.h"
#include "oracles/agreement.h"

namespace shakedown {
namespace {

// A variable of glslang's, or a member of a block in which it has gathered loose uniforms or atomic counters.
struct Counterpart {
  const Variable* variable;
  std::optional<uint32_t> offset = {};
};

// A block goes by the name of its type, and load() has renamed the built-ins that Vulkan lacks.
std::string interface_key(Storage storage, const Type& type, std::string_view own_name) {
  std::string name(type.without_arrays().is_block ? type.without_arrays().name.view() : own_name);
  if (constexpr std::string_view kLegacy = "legacy_"; name.starts_with(kLegacy)) name.replace(0, kLegacy.size(), "gl_");
  return std::string(name_of(storage)) + " " + name;
}

std::unordered_map<std::string, Counterpart> counterparts_in(const ssa::Shader& shader) {
  std::unordered_map<std::string, Counterpart> counterparts;
  for (const Variable& variable : shader.globals()) {
    const std::string_view block = variable.type->name.view();
    const bool has_counters = block.starts_with("gl_AtomicCounterBlock");
    if (!has_counters && block != "gl_DefaultUniformBlock") {
      counterparts[interface_key(variable.storage, *variable.type, variable.name.view())] = {&variable};
      continue;
    }
    for (const Member& member : variable.type->members.span()) {
      const Storage storage = has_counters ? Storage::kHandle : Storage::kUniform;
      counterparts[interface_key(storage, *member.type, member.name.view())] = {&variable, member.offset};
    }
  }
  return counterparts;
}

// False if a variable that the shader uses has no counterpart, so that the two cannot be given the same inputs.
bool take_bindings(tree::Shader& ours, const ssa::Shader& theirs) {
  const std::unordered_map<std::string, Counterpart> counterparts = counterparts_in(theirs);
  for (tree::Variable& variable : ours.globals()) {
    const bool is_placed =
        variable.decoration(spv::Decoration::Location) || variable.decoration(spv::Decoration::Binding);
    if (!is_placed) continue;
    const auto found = counterparts.find(interface_key(variable.storage, *variable.type, variable.name.view()));
    if (found == counterparts.end()) {
      if (variable.is_statically_used) return false;
      continue;
    }
    const auto& [counterpart, offset] = found->second;
    const auto take = [&](spv::Decoration kind) {
      if (const std::optional<uint32_t> operand = counterpart->decoration(kind)) variable.decorate(kind, *operand);
    };
    if (!variable.has_declared_location || variable.name.view().starts_with("gl_")) take(spv::Decoration::Location);
    if (!variable.has_declared_binding || offset) {
      take(spv::Decoration::DescriptorSet);
      take(spv::Decoration::Binding);
    }
    if (offset) variable.decorate(spv::Decoration::Offset, *offset);
  }
  return true;
}

}  // namespace

void compare_roads(const tree::Shader& ours, std::span<const uint32_t> theirs, const CheckOptions& options,
                   CheckResult& result) {
  options.announce(kRoadsStep);
  const Expected<ssa::ShaderPtr> read = spirv::read(theirs);
  const tree::ShaderPtr rebound = tree::clone(ours);
  if (!read || !take_bindings(*rebound, **read)) return;
  const auto compare = [&] {
    return check_agreement({"our own road", *rebound}, {"glslang's road", **read}, options.behaviour);
  };
  RoadComparison agreement = compare();
  if (agreement.finding) {
    spell_out_latitude(*rebound);
    agreement = compare();
  }
  result.compared += agreement.compared;
  result.compared_exactly += agreement.compared_exactly;
  result.compared_across_roads += agreement.compared;
  if (agreement.finding) result.add(std::move(*agreement.finding), kRoadsStep);
}

}  // namespace shakedown
