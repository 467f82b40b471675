// The limits are those of a desktop driver, in every language. Each is at least the minimum of GLSL 4.60 and ES 3.20.

#include "core/glsl/built_ins/constants.h"

#include <algorithm>
#include <array>

namespace shakedown::glsl {
namespace {
namespace constant_table {

using enum Extension;

struct Row {
  std::string_view name;
  int32_t value;  // Of every component.
  Since since;
  Since until = {};  // The compatibility profile keeps it.
  uint8_t components = 1;
};

constexpr Since kAlways{110, 100};
constexpr Since kDesktop{110};
constexpr Since kCore{140};
constexpr Since kCulling{450, kNever, {ARB_cull_distance}};
constexpr Since kGeometry{150, 320, {EXT_geometry_shader}};
constexpr Since kTessellation{400, 320, {ARB_tessellation_shader, EXT_tessellation_shader}};
constexpr Since kCompute{430, 310, {ARB_compute_shader}};
constexpr Since kCounters{420, 310, {ARB_shader_atomic_counters}};
constexpr Since kGeometryCounters{420, 320, {ARB_shader_atomic_counters, EXT_geometry_shader}};
constexpr Since kTessellationCounters{420, 320, {ARB_shader_atomic_counters, EXT_tessellation_shader}};
constexpr Since kImages{420, 310, {ARB_shader_image_load_store}};
constexpr Since kDesktopImages{420, kNever, {ARB_shader_image_load_store}};
constexpr Since kGeometryImages{420, 320, {ARB_shader_image_load_store, EXT_geometry_shader}};
constexpr Since kTessellationImages{420, 320, {ARB_shader_image_load_store, EXT_tessellation_shader}};
constexpr Since kFeedback{440, kNever, {ARB_enhanced_layouts}};

constexpr auto kRows = std::to_array<Row>({
    {"gl_MaxVertexAttribs", 16, kAlways},
    {"gl_MaxDrawBuffers", 8, kAlways},
    {"gl_MaxTextureImageUnits", 32, kAlways},
    {"gl_MaxVertexTextureImageUnits", 32, kAlways},
    {"gl_MaxCombinedTextureImageUnits", 192, kAlways},
    {"gl_MaxVertexUniformComponents", 16384, kDesktop},
    {"gl_MaxFragmentUniformComponents", 16384, kDesktop},
    {"gl_MaxVertexUniformVectors", 4096, {410, 100}},
    {"gl_MaxFragmentUniformVectors", 4096, {410, 100}},
    {"gl_MaxVaryingVectors", 32, {410, 100}, {kNever, 300}},
    {"gl_MaxVaryingFloats", 128, kDesktop, {420}},
    {"gl_MaxVaryingComponents", 128, {130}},
    {"gl_MaxVertexOutputComponents", 128, {150}},
    {"gl_MaxFragmentInputComponents", 128, {150}},
    {"gl_MaxVertexOutputVectors", 32, {kNever, 300}},
    {"gl_MaxFragmentInputVectors", 32, {kNever, 300}},
    {"gl_MinProgramTexelOffset", -32, {130, 300}},
    {"gl_MaxProgramTexelOffset", 31, {130, 300}},
    {"gl_MaxClipDistances", 8, {130, kNever, {EXT_clip_cull_distance}}},
    {"gl_MaxCullDistances", 8, kCulling},
    {"gl_MaxCombinedClipAndCullDistances", 8, kCulling},
    {"gl_MaxViewports", 16, {410, kNever, {ARB_viewport_array}}},
    {"gl_MaxSamples", 4, {450, 320, {OES_sample_variables}}},
    {"gl_MaxInputAttachments", 1024, kAlways},  // Only in Vulkan, where the device has the true limit.
    {"gl_MaxTransformFeedbackBuffers", 4, kFeedback},
    {"gl_MaxTransformFeedbackInterleavedComponents", 64, kFeedback},

    {"gl_MaxLights", 8, kDesktop, kCore},
    {"gl_MaxClipPlanes", 8, kDesktop, kCore},
    {"gl_MaxTextureUnits", 8, kDesktop, kCore},
    {"gl_MaxTextureCoords", 8, kDesktop, kCore},

    {"gl_MaxGeometryInputComponents", 128, kGeometry},
    {"gl_MaxGeometryOutputComponents", 128, kGeometry},
    {"gl_MaxGeometryTextureImageUnits", 32, kGeometry},
    {"gl_MaxGeometryOutputVertices", 1024, kGeometry},
    {"gl_MaxGeometryTotalOutputComponents", 1024, kGeometry},
    {"gl_MaxGeometryUniformComponents", 16384, kGeometry},
    {"gl_MaxGeometryVaryingComponents", 128, {150}},

    {"gl_MaxPatchVertices", 32, kTessellation},
    {"gl_MaxTessGenLevel", 64, kTessellation},
    {"gl_MaxTessPatchComponents", 120, kTessellation},
    {"gl_MaxTessControlInputComponents", 128, kTessellation},
    {"gl_MaxTessControlOutputComponents", 128, kTessellation},
    {"gl_MaxTessControlTextureImageUnits", 32, kTessellation},
    {"gl_MaxTessControlUniformComponents", 16384, kTessellation},
    {"gl_MaxTessControlTotalOutputComponents", 4096, kTessellation},
    {"gl_MaxTessEvaluationInputComponents", 128, kTessellation},
    {"gl_MaxTessEvaluationOutputComponents", 128, kTessellation},
    {"gl_MaxTessEvaluationTextureImageUnits", 32, kTessellation},
    {"gl_MaxTessEvaluationUniformComponents", 16384, kTessellation},

    {"gl_MaxComputeWorkGroupCount", 65535, kCompute, {}, 3},
    {"gl_MaxComputeWorkGroupSize", 1024, kCompute, {}, 3},
    {"gl_MaxComputeUniformComponents", 16384, kCompute},
    {"gl_MaxComputeTextureImageUnits", 32, kCompute},
    {"gl_MaxComputeImageUniforms", 32, kCompute},
    {"gl_MaxComputeAtomicCounters", 4096, kCompute},
    {"gl_MaxComputeAtomicCounterBuffers", 16, kCompute},

    {"gl_MaxAtomicCounterBindings", 16, kCounters},
    {"gl_MaxAtomicCounterBufferSize", 16384, kCounters},
    {"gl_MaxVertexAtomicCounters", 4096, kCounters},
    {"gl_MaxFragmentAtomicCounters", 4096, kCounters},
    {"gl_MaxCombinedAtomicCounters", 4096, kCounters},
    {"gl_MaxGeometryAtomicCounters", 4096, kGeometryCounters},
    {"gl_MaxTessControlAtomicCounters", 4096, kTessellationCounters},
    {"gl_MaxTessEvaluationAtomicCounters", 4096, kTessellationCounters},
    {"gl_MaxVertexAtomicCounterBuffers", 16, kCounters},
    {"gl_MaxFragmentAtomicCounterBuffers", 16, kCounters},
    {"gl_MaxCombinedAtomicCounterBuffers", 80, kCounters},
    {"gl_MaxGeometryAtomicCounterBuffers", 16, kGeometryCounters},
    {"gl_MaxTessControlAtomicCounterBuffers", 16, kTessellationCounters},
    {"gl_MaxTessEvaluationAtomicCounterBuffers", 16, kTessellationCounters},

    {"gl_MaxImageUnits", 192, kImages},
    {"gl_MaxImageSamples", 4, kDesktopImages},
    {"gl_MaxVertexImageUniforms", 32, kImages},
    {"gl_MaxFragmentImageUniforms", 32, kImages},
    {"gl_MaxCombinedImageUniforms", 192, kImages},
    {"gl_MaxGeometryImageUniforms", 32, kGeometryImages},
    {"gl_MaxTessControlImageUniforms", 32, kTessellationImages},
    {"gl_MaxTessEvaluationImageUniforms", 32, kTessellationImages},
    {"gl_MaxCombinedImageUnitsAndFragmentOutputs", 200, kDesktopImages},
    {"gl_MaxCombinedShaderOutputResources", 200, {430, 310}},
});

const Row* find(std::string_view name) {
  const auto* row = std::ranges::find(kRows, name, &Row::name);
  return row == kRows.end() ? nullptr : row;
}

}  // namespace constant_table
}  // namespace

std::optional<BuiltInVariable> find_built_in_constant(std::string_view name, const Language& language) {
  const constant_table::Row* row = constant_table::find(name);
  if (row == nullptr || !language.offers(row->since)) return std::nullopt;
  if (name == "gl_MaxInputAttachments" && !language.is_vulkan()) return std::nullopt;
  if (language.offers(row->until) && !language.is_compatibility) return std::nullopt;
  return BuiltInVariable{.type = &int_type(row->components),
                         .storage = Storage::kPrivate,
                         .value = std::vector<uint64_t>(row->components, static_cast<uint32_t>(row->value))};
}

uint32_t implementation_limit(std::string_view name) {
  const constant_table::Row* row = constant_table::find(name);
  SHAKEDOWN_ASSERT(row != nullptr);
  return row->value;
}

}  // namespace shakedown::glsl
