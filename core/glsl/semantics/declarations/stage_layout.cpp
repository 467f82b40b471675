// Declarations such as `layout(triangles) in;`, which set defaults or describe the whole stage, and the execution modes
// that come of them.

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/built_ins/variables.h"
#include "core/glsl/semantics/declarations/link.h"
#include "core/glsl/semantics/declarations/parts.h"

namespace shakedown::glsl::declarations {
namespace {

using Mode = spv::ExecutionMode;

constexpr uint32_t kGeometryInvocations = 32;
constexpr uint64_t kWorkGroupInvocations = 1024;

constexpr std::array kSizeSlots = {Slot::kLocalSizeX, Slot::kLocalSizeY, Slot::kLocalSizeZ};
constexpr Slots kLocalSizes = {Slot::kLocalSizeX, Slot::kLocalSizeY, Slot::kLocalSizeZ};

// What describes the stage, and so may be repeated but not changed.
struct StageSlots {
  Slots inputs;
  Slots outputs;
};

constexpr auto kStageSlots = std::to_array<StageSlots>({
    {},
    {{}, {Slot::kVertices}},
    {{Slot::kPrimitive, Slot::kSpacing, Slot::kVertexOrder, Slot::kPointMode}, {}},
    {{Slot::kPrimitive, Slot::kInvocations}, {Slot::kPrimitive, Slot::kMaxVertices}},
    {{Slot::kEarlyFragmentTests}, {}},
    {kLocalSizes | kLocalSizeIds, {}},
});

struct Primitive {
  Stage stage;
  Storage storage;
  Mode mode;
  uint32_t vertices = 0;
};

constexpr auto kPrimitives = std::to_array<Primitive>({
    {Stage::kTessellationEvaluation, Storage::kInput, Mode::Triangles},
    {Stage::kTessellationEvaluation, Storage::kInput, Mode::Quads},
    {Stage::kTessellationEvaluation, Storage::kInput, Mode::Isolines},
    {Stage::kGeometry, Storage::kInput, Mode::InputPoints, 1},
    {Stage::kGeometry, Storage::kInput, Mode::InputLines, 2},
    {Stage::kGeometry, Storage::kInput, Mode::InputLinesAdjacency, 4},
    {Stage::kGeometry, Storage::kInput, Mode::Triangles, 3},
    {Stage::kGeometry, Storage::kInput, Mode::InputTrianglesAdjacency, 6},
    {Stage::kGeometry, Storage::kOutput, Mode::InputPoints},
    {Stage::kGeometry, Storage::kOutput, Mode::OutputLineStrip},
    {Stage::kGeometry, Storage::kOutput, Mode::OutputTriangleStrip},
});

const Primitive& primitive_of(Stage stage, Storage storage, const Qualifiers& qualifiers) {
  for (const Primitive& row : kPrimitives) {
    if (row.stage == stage && row.storage == storage && row.mode == qualifiers.get<Mode>(Slot::kPrimitive)) return row;
  }
  error(qualifiers.where(Slot::kPrimitive),
        fmt::format("'{}' cannot qualify {}", qualifiers.spelling(Slot::kPrimitive), varying_noun(stage, storage)));
}

void check_count(const Qualifiers& qualifiers, Slot slot, uint32_t least, uint64_t most) {
  if (qualifiers.has(slot) && (qualifiers.get(slot) < least || qualifiers.get(slot) > most)) {
    error(qualifiers.where(slot), fmt::format("'{}' must be from {} to {}", qualifiers.spelling(slot), least, most));
  }
}

void check_local_size(Context& context, const Qualifiers& qualifiers, Location where) {
  const std::vector<uint64_t> largest =
      find_built_in_variable("gl_MaxComputeWorkGroupSize", context.language, context.types()).value().value;
  for (size_t axis = 0; axis < kSizeSlots.size(); ++axis) check_count(qualifiers, kSizeSlots[axis], 1, largest[axis]);

  // Vulkan's shaders may give the sizes one at a time, and the device limits their product.
  if (context.language.is_vulkan()) return;
  const std::array<uint32_t, 3> size = *local_size(qualifiers);
  if (uint64_t{size[0]} * size[1] * size[2] > kWorkGroupInvocations) {
    error(where, fmt::format("a workgroup can have at most {} invocations", kWorkGroupInvocations));
  }
  if (local_size(context.defaults.inputs).value_or(size) != size)
    error(where, "the local size differs from an earlier one");
}

void declare_stage_layout(Context& context, Qualifiers qualifiers, Storage storage, Location where) {
  const Stage stage = context.language.stage;
  const bool is_input = storage == Storage::kInput;
  const StageSlots& row = kStageSlots[std::to_underlying(stage)];
  const Slots fixed = is_input ? row.inputs : row.outputs;
  Slots changeable;
  if (!is_input && stage < Stage::kFragment) changeable |= {Slot::kXfbBuffer, Slot::kXfbStride};
  if (!is_input && stage == Stage::kGeometry) changeable |= {Slot::kStream};
  if (!is_input && stage == Stage::kFragment) changeable |= {Slot::kBlendSupport};
  qualifiers.allow_only(fixed | changeable | Slots{Slot::kStorage},
                        fmt::format("all the {}s of this stage", name_of(storage)));

  if (qualifiers.has(Slot::kPrimitive)) primitive_of(stage, storage, qualifiers);
  if (qualifiers.has_any(kLocalSizes)) check_local_size(context, qualifiers, where);
  check_count(qualifiers, Slot::kInvocations, 1, kGeometryInvocations);
  check_count(qualifiers, Slot::kVertices, 1, implementation_limit("gl_MaxPatchVertices"));
  check_count(qualifiers, Slot::kMaxVertices, 0, implementation_limit("gl_MaxGeometryOutputVertices"));
  check_output_routing(context.language, qualifiers);

  Qualifiers& current = is_input ? context.defaults.inputs : context.defaults.outputs;
  if (const std::optional<Slot> slot = qualifiers.find_conflict(current, fixed)) {
    error(qualifiers.where(*slot), fmt::format("'{}' contradicts an earlier layout", qualifiers.spelling(*slot)));
  }
  const bool had_vertex_count = vertex_count(stage, storage, context.defaults).has_value();
  current.take(qualifiers, fixed | Slots{Slot::kXfbBuffer, Slot::kStream});
  qualifiers.inherit(current, {Slot::kXfbBuffer});
  note_xfb_stride(context, qualifiers);
  if (had_vertex_count || !vertex_count(stage, storage, context.defaults)) return;
  for (Global* global : context.defaults.globals) {
    if (global->is_arrayed_by_vertex && global->variable->storage == storage) size_by_vertices(context, *global);
  }
}

void merge_layout(Qualifiers& merged, const Qualifiers& unit, Slots slots) {
  if (const std::optional<Slot> slot = unit.find_conflict(merged, slots)) {
    fail_link(unit.where(*slot), fmt::format("'{}' contradicts the layout of another unit", unit.spelling(*slot)));
  }
  merged.take(unit, slots);
}

// gl_FragCoord and gl_FragDepth carry the fragment stage's layout.
void add_fragment_modes(const Program& program, const Language& language, std::vector<ExecutionMode>& modes) {
  Mode origin = language.is_vulkan() ? Mode::OriginUpperLeft : Mode::OriginLowerLeft;
  for (const Global& global : program.interface.globals) {
    if (global.is_merged) continue;
    const Qualifiers& qualifiers = global.qualifiers;
    if (qualifiers.has(Slot::kOrigin)) origin = Mode::OriginUpperLeft;
    if (qualifiers.has(Slot::kPixelCenter)) modes.push_back({Mode::PixelCenterInteger});
    if (global.variable->decoration(spv::Decoration::BuiltIn) != std::to_underlying(spv::BuiltIn::FragDepth)) continue;
    if (global.variable->is_statically_used) modes.push_back({Mode::DepthReplacing});
    if (qualifiers.has(Slot::kDepth) && qualifiers.get<Mode>(Slot::kDepth) != Mode::DepthReplacing) {
      modes.push_back({qualifiers.get<Mode>(Slot::kDepth)});
    }
  }
  modes.push_back({origin});
}

}  // namespace

void declare_defaults(Context& context, const Qualifiers& qualifiers, Location where) {
  if (!context.symbols.is_global_scope()) error(where, "a default layout is allowed only at global scope");
  if (qualifiers.is(Slot::kStorage, Keyword::kIn))
    return declare_stage_layout(context, qualifiers, Storage::kInput, where);
  if (qualifiers.is(Slot::kStorage, Keyword::kOut))
    return declare_stage_layout(context, qualifiers, Storage::kOutput, where);
  const bool is_buffer = qualifiers.is(Slot::kStorage, Keyword::kBuffer);
  if (!is_buffer && !qualifiers.is(Slot::kStorage, Keyword::kUniform)) {
    error(where, "a default layout is for 'in', 'out', 'uniform' or 'buffer'");
  }
  constexpr Slots kDefaults = {Slot::kStorage, Slot::kBlockLayout, Slot::kRowMajor};
  qualifiers.allow_only(kDefaults, "all blocks");
  check_block_layout(context.language, qualifiers, is_buffer ? Storage::kBuffer : Storage::kUniform);
  (is_buffer ? context.defaults.buffers : context.defaults.uniforms).take(qualifiers, kDefaults);
}

std::optional<uint32_t> vertex_count(Stage stage, Storage storage, const UnitDefaults& unit) {
  if (storage == Storage::kOutput) return unit.outputs.find(Slot::kVertices);
  if (stage != Stage::kGeometry) return implementation_limit("gl_MaxPatchVertices");
  if (!unit.inputs.has(Slot::kPrimitive)) return std::nullopt;
  return primitive_of(stage, storage, unit.inputs).vertices;
}

std::optional<std::array<uint32_t, 3>> local_size(const Qualifiers& inputs) {
  if (!inputs.has_any(kLocalSizes | kLocalSizeIds)) return std::nullopt;
  std::array<uint32_t, 3> size{};
  std::ranges::transform(kSizeSlots, size.begin(), [&](Slot slot) { return inputs.find(slot).value_or(1); });
  return size;
}

UnitDefaults link_stage_layout(const Program& program) {
  const Stage stage = program.shader.stage();
  const StageSlots& row = kStageSlots[std::to_underlying(stage)];
  UnitDefaults merged = {program.interface.units.front().source};
  for (const UnitDefaults& unit : program.interface.units) {
    merge_layout(merged.inputs, unit.inputs, row.inputs);
    merge_layout(merged.outputs, unit.outputs, row.outputs);
  }
  const Location where = start_of(merged);
  for (const UnitDefaults& unit : program.interface.units) {
    const auto size = local_size(unit.inputs);
    if (size && size != local_size(merged.inputs)) fail_link(start_of(unit), "the units declare different local sizes");
  }
  const auto need = [&](const Qualifiers& layout, Slots slots, Slot slot, std::string_view what) {
    if (slots.has(slot) && !layout.has(slot))
      fail_incomplete(where, fmt::format("the stage does not declare {}", what));
  };
  need(merged.inputs, row.inputs, Slot::kPrimitive, "its input primitive");
  need(merged.outputs, row.outputs, Slot::kPrimitive, "its output primitive");
  need(merged.outputs, row.outputs, Slot::kMaxVertices, "'max_vertices'");
  need(merged.outputs, row.outputs, Slot::kVertices, "'vertices'");
  if (stage == Stage::kCompute && !local_size(merged.inputs) && !merged.source->language.is_vulkan()) {
    fail_incomplete(where, "the stage does not declare its local size");
  }
  return merged;
}

void set_execution_modes(const Program& program, const UnitDefaults& layout, bool has_transform_feedback) {
  const Qualifiers& inputs = layout.inputs;
  const Qualifiers& outputs = layout.outputs;
  std::vector<ExecutionMode> modes;
  const auto add = [&](Slot slot, std::optional<Mode> otherwise = {}) {
    if (inputs.has(slot) || otherwise) modes.push_back({inputs.has(slot) ? inputs.get<Mode>(slot) : *otherwise});
  };
  switch (program.shader.stage()) {
    case Stage::kVertex: break;
    case Stage::kTessellationControl: modes.push_back({Mode::OutputVertices, 1, {outputs.get(Slot::kVertices)}}); break;
    case Stage::kTessellationEvaluation:
      add(Slot::kPrimitive);
      add(Slot::kSpacing, Mode::SpacingEqual);
      add(Slot::kVertexOrder, Mode::VertexOrderCcw);
      add(Slot::kPointMode);
      break;
    case Stage::kGeometry: {
      const auto output = outputs.get<Mode>(Slot::kPrimitive);
      add(Slot::kPrimitive);
      modes.push_back({Mode::Invocations, 1, {inputs.find(Slot::kInvocations).value_or(1)}});
      modes.push_back({output == Mode::InputPoints ? Mode::OutputPoints : output});
      modes.push_back({Mode::OutputVertices, 1, {outputs.get(Slot::kMaxVertices)}});
      break;
    }
    case Stage::kFragment:
      add_fragment_modes(program, layout.source->language, modes);
      add(Slot::kEarlyFragmentTests);
      break;
    case Stage::kCompute:
      modes.push_back({Mode::LocalSize, 3, local_size(inputs).value_or(std::array{1U, 1U, 1U})});
      break;
  }
  if (has_transform_feedback) modes.push_back({Mode::Xfb});
  Environment& environment = program.shader.environment();
  environment.execution_modes.assign(environment, modes);
}

}  // namespace shakedown::glsl::declarations
