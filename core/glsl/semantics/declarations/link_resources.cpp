// Checks what a whole stage uses: outputs that exclude each other, and the number of each kind of resource.

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/built_ins/variables.h"
#include "core/glsl/semantics/declarations/link.h"
#include "core/glsl/semantics/declarations/parts.h"
#include "core/support/limits.h"

namespace shakedown::glsl::declarations {
namespace {

// Where the first of the outputs that `is_wanted` is written.
std::optional<Location> find_write(const Program& program, std::span<Global* const> globals,
                                   FunctionRef<bool(const Global&)> is_wanted) {
  for (const Global* global : globals) {
    const Location write = usage_of(program, *global->variable).first_write;
    if (global->variable->storage == Storage::kOutput && write.file != nullptr && is_wanted(*global)) return write;
  }
  return std::nullopt;
}

std::optional<Location> find_write(const Program& program, std::span<Global* const> globals, std::string_view name) {
  return find_write(program, globals, [&](const Global& global) { return global.name == name; });
}

void check_clipping(const Program& program, std::span<Global* const> globals) {
  const std::optional<Location> clip_vertex = find_write(program, globals, "gl_ClipVertex");
  std::map<Storage, uint32_t> distances;
  for (const Global* global : globals) {
    if (global->name != "gl_ClipDistance" && global->name != "gl_CullDistance") continue;
    if (clip_vertex && find_write(program, globals, global->name)) {
      fail_link(*clip_vertex, fmt::format("a stage cannot write both 'gl_ClipVertex' and '{}'", global->name));
    }
    const tree::Variable& variable = *global->variable;
    if (!variable.is_statically_used) continue;
    distances[variable.storage] += (global->is_arrayed_by_vertex ? variable.type->element : variable.type)->length;
    if (distances[variable.storage] > implementation_limit("gl_MaxCombinedClipAndCullDistances")) {
      fail_link(global->where, "there are more clip and cull distances than gl_MaxCombinedClipAndCullDistances");
    }
  }
}

struct ResourceKind {
  std::string_view name;
  uint32_t limit;
};

// The limits are OpenGL's. In Vulkan they are the device's, apart from the one block of push constants.
std::optional<ResourceKind> resource_kind(const Language& language, const Global& global) {
  const Storage storage = global.variable->storage;
  if (storage == Storage::kPushConstant) return ResourceKind{"push constant blocks", 1};
  if (language.is_vulkan() || !global.variable->is_statically_used) return std::nullopt;
  if (storage == Storage::kBuffer) return ResourceKind{"buffer blocks", kBlockBindings};
  if (storage == Storage::kUniform && global.is_block()) return ResourceKind{"uniform blocks", kBlockBindings};
  // The fragment stage's samplers came first, so their limit has no stage in its name.
  constexpr auto kStages =
      std::to_array<std::string_view>({"Vertex", "TessControl", "TessEvaluation", "Geometry", "Fragment", "Compute"});
  const auto limit = [&](std::string_view what) {
    const bool is_plain = language.stage == Stage::kFragment && what == "TextureImageUnits";
    return implementation_limit(
        fmt::format("gl_Max{}{}", is_plain ? "" : kStages[std::to_underlying(language.stage)], what));
  };
  switch (global.variable->type->without_arrays().kind) {
    case Type::Kind::kSampledImage: return ResourceKind{"samplers", limit("TextureImageUnits")};
    case Type::Kind::kImage: return ResourceKind{"images", limit("ImageUniforms")};
    case Type::Kind::kAtomicCounter: return ResourceKind{"atomic counters", limit("AtomicCounters")};
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Complaint> find_mixed_fragment_outputs(const Program& program, std::span<Global* const> globals) {
  if (program.shader.stage() != Stage::kFragment) return std::nullopt;
  const std::optional<Location> color = find_write(program, globals, "gl_FragColor");
  const std::optional<Location> data = find_write(program, globals, "gl_FragData");
  if (color && data) return Complaint{*data, "a shader cannot write both 'gl_FragColor' and 'gl_FragData'"};
  const std::optional<Location> own =
      find_write(program, globals, [](const Global& global) { return !global.is_built_in(); });
  if (!own || (!color && !data)) return std::nullopt;
  return Complaint{*own, fmt::format("a shader cannot write both '{}' and an output of its own",
                                     color ? "gl_FragColor" : "gl_FragData")};
}

void check_resources(const Program& program) {
  std::vector<Global*> globals;
  for (Global& global : program.interface.globals) {
    if (!global.is_merged) globals.push_back(&global);
  }
  if (const auto complaint = find_mixed_fragment_outputs(program, globals))
    fail_link(complaint->where, complaint->message);
  check_clipping(program, globals);

  std::map<std::string_view, uint64_t> counts;
  uint64_t loose_scalars = 0;  // They become one block.
  for (const Global* global : globals) {
    const tree::Variable& variable = *global->variable;
    if (variable.storage == Storage::kUniform && !global->is_block()) loose_scalars += variable.type->scalar_count;
    if (loose_scalars > limits::kVariableScalars) {
      not_supported(global->where,
                    fmt::format("more than {} scalars in uniforms outside blocks", limits::kVariableScalars));
    }
    const std::optional<ResourceKind> kind = resource_kind(global->unit->source->language, *global);
    if (!kind) continue;
    counts[kind->name] += element_count(*global->variable->type);
    if (counts[kind->name] > kind->limit) {
      fail_link(global->where, fmt::format("the stage has too many {}; the limit is {}", kind->name, kind->limit));
    }
  }
}

}  // namespace shakedown::glsl::declarations
