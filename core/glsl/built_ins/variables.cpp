// The built-in inputs and outputs of each stage, and the uniforms that hold OpenGL's state.

#include "core/glsl/built_ins/variables.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/glsl/built_ins/constants.h"
#include "core/glsl/built_ins/types.h"

namespace shakedown::glsl {
namespace {
namespace variable_table {

using enum Extension;
using spv::BuiltIn;

using Stages = uint8_t;

constexpr Stages only(Stage stage) { return 1U << std::to_underlying(stage); }

constexpr Stages kVert = only(Stage::kVertex);
constexpr Stages kTesc = only(Stage::kTessellationControl);
constexpr Stages kTese = only(Stage::kTessellationEvaluation);
constexpr Stages kGeom = only(Stage::kGeometry);
constexpr Stages kFrag = only(Stage::kFragment);
constexpr Stages kComp = only(Stage::kCompute);
constexpr Stages kVertexStages = kVert | kTesc | kTese | kGeom;
constexpr Stages kAllStages = kVertexStages | kFrag | kComp;

// Which languages have it, beyond their versions.
enum class Api : uint8_t { kAny, kOpenGl, kVulkan, kCompatibility, kBeforeUserOutputs };

struct Row {
  std::string_view name;

  // A type's name. An array adds "[4]", or "[gl_MaxLights]" for the value of a constant, or
  // "[]" if the shader chooses its size.
  std::string_view type;

  Stages stages = kAllStages;
  BuiltIn built_in = BuiltIn::Max;
  Since since = {110, 100};
  Api api = Api::kAny;
};

constexpr Row compatibility(std::string_view name, std::string_view type, Stages stages = kAllStages) {
  return {name, type, stages, BuiltIn::Max, {110}, Api::kCompatibility};
}

constexpr Since kAlways{110, 100};
constexpr Since kClipping{130, kNever, {EXT_clip_cull_distance}};
constexpr Since kCulling{450, kNever, {ARB_cull_distance}};
constexpr Since kDrawParameters{.extensions = {ARB_shader_draw_parameters}};
constexpr Since kSampleShading{400, 320, {ARB_sample_shading, OES_sample_variables}};

// The members of gl_PerVertex, in order.
constexpr auto kPerVertex = std::to_array<Row>({
    {"gl_Position", "vec4", kVertexStages, BuiltIn::Position},
    {"gl_PointSize", "float", kVert, BuiltIn::PointSize},
    {"gl_PointSize", "float", kTesc | kTese, BuiltIn::PointSize, {110, kNever, {EXT_tessellation_point_size}}},
    {"gl_PointSize", "float", kGeom, BuiltIn::PointSize, {110, kNever, {EXT_geometry_point_size}}},
    {"gl_ClipDistance", "float[]", kVertexStages, BuiltIn::ClipDistance, kClipping},
    {"gl_CullDistance", "float[]", kVertexStages, BuiltIn::CullDistance, kCulling},
    compatibility("gl_ClipVertex", "vec4", kVertexStages),
    compatibility("gl_FrontColor", "vec4", kVertexStages),
    compatibility("gl_BackColor", "vec4", kVertexStages),
    compatibility("gl_FrontSecondaryColor", "vec4", kVertexStages),
    compatibility("gl_BackSecondaryColor", "vec4", kVertexStages),
    compatibility("gl_TexCoord", "vec4[]", kVertexStages),
    compatibility("gl_FogFragCoord", "float", kVertexStages),
});

// Vulkan has no VertexId or InstanceId. With a first vertex and instance of 0, its indices are the same.
constexpr auto kInputs = std::to_array<Row>({
    {"gl_DeviceIndex", "int", kAllStages, BuiltIn::DeviceIndex, {.extensions = {EXT_device_group}}},
    {"gl_ViewIndex", "int", kVertexStages | kFrag, BuiltIn::ViewIndex, {.extensions = {EXT_multiview}}},

    {"gl_VertexID", "int", kVert, BuiltIn::VertexIndex, {130, 300}, Api::kOpenGl},
    {"gl_InstanceID", "int", kVert, BuiltIn::InstanceIndex, {140, 300, {ARB_draw_instanced}}, Api::kOpenGl},
    {"gl_InstanceIDARB", "int", kVert, BuiltIn::InstanceIndex, {.extensions = {ARB_draw_instanced}}, Api::kOpenGl},
    {"gl_VertexIndex", "int", kVert, BuiltIn::VertexIndex, kAlways, Api::kVulkan},
    {"gl_InstanceIndex", "int", kVert, BuiltIn::InstanceIndex, kAlways, Api::kVulkan},
    {"gl_BaseVertex", "int", kVert, BuiltIn::BaseVertex, {460}},
    {"gl_BaseInstance", "int", kVert, BuiltIn::BaseInstance, {460}},
    {"gl_DrawID", "int", kVert, BuiltIn::DrawIndex, {460}},
    {"gl_BaseVertexARB", "int", kVert, BuiltIn::BaseVertex, kDrawParameters},
    {"gl_BaseInstanceARB", "int", kVert, BuiltIn::BaseInstance, kDrawParameters},
    {"gl_DrawIDARB", "int", kVert, BuiltIn::DrawIndex, kDrawParameters},
    compatibility("gl_Vertex", "vec4", kVert),
    compatibility("gl_Normal", "vec3", kVert),
    compatibility("gl_Color", "vec4", kVert | kFrag),
    compatibility("gl_SecondaryColor", "vec4", kVert | kFrag),
    compatibility("gl_FogCoord", "float", kVert),
    compatibility("gl_MultiTexCoord0", "vec4", kVert),
    compatibility("gl_MultiTexCoord1", "vec4", kVert),
    compatibility("gl_MultiTexCoord2", "vec4", kVert),
    compatibility("gl_MultiTexCoord3", "vec4", kVert),
    compatibility("gl_MultiTexCoord4", "vec4", kVert),
    compatibility("gl_MultiTexCoord5", "vec4", kVert),
    compatibility("gl_MultiTexCoord6", "vec4", kVert),
    compatibility("gl_MultiTexCoord7", "vec4", kVert),

    {"gl_in", "gl_PerVertex[]", kTesc | kTese | kGeom},
    {"gl_PatchVerticesIn", "int", kTesc | kTese, BuiltIn::PatchVertices},
    {"gl_PrimitiveID", "int", kTesc | kTese, BuiltIn::PrimitiveId},
    {"gl_InvocationID", "int", kTesc, BuiltIn::InvocationId},
    {"gl_TessCoord", "vec3", kTese, BuiltIn::TessCoord},
    {"gl_TessLevelOuter", "float[4]", kTese, BuiltIn::TessLevelOuter},
    {"gl_TessLevelInner", "float[2]", kTese, BuiltIn::TessLevelInner},
    {"gl_PrimitiveIDIn", "int", kGeom, BuiltIn::PrimitiveId},
    {"gl_InvocationID", "int", kGeom, BuiltIn::InvocationId, {400, 310, {ARB_gpu_shader5}}},

    {"gl_FragCoord", "vec4", kFrag, BuiltIn::FragCoord},
    {"gl_FrontFacing", "bool", kFrag, BuiltIn::FrontFacing},
    {"gl_PointCoord", "vec2", kFrag, BuiltIn::PointCoord, {120, 100}},
    {"gl_ClipDistance", "float[]", kFrag, BuiltIn::ClipDistance, kClipping},
    {"gl_CullDistance", "float[]", kFrag, BuiltIn::CullDistance, kCulling},
    {"gl_PrimitiveID", "int", kFrag, BuiltIn::PrimitiveId, {150, 320, {EXT_geometry_shader}}},
    {"gl_Layer", "int", kFrag, BuiltIn::Layer, {430, 320, {ARB_fragment_layer_viewport, EXT_geometry_shader}}},
    {"gl_ViewportIndex", "int", kFrag, BuiltIn::ViewportIndex, {430, kNever, {ARB_fragment_layer_viewport}}},
    {"gl_SampleID", "int", kFrag, BuiltIn::SampleId, kSampleShading},
    {"gl_SamplePosition", "vec2", kFrag, BuiltIn::SamplePosition, kSampleShading},
    {"gl_SampleMaskIn", "int[1]", kFrag, BuiltIn::SampleMask, {400, 320, {ARB_gpu_shader5, OES_sample_variables}}},
    {"gl_HelperInvocation", "bool", kFrag, BuiltIn::HelperInvocation, {450, 310}},
    compatibility("gl_TexCoord", "vec4[]", kFrag),
    compatibility("gl_FogFragCoord", "float", kFrag),

    {"gl_NumWorkGroups", "uvec3", kComp, BuiltIn::NumWorkgroups},
    {"gl_WorkGroupID", "uvec3", kComp, BuiltIn::WorkgroupId},
    {"gl_LocalInvocationID", "uvec3", kComp, BuiltIn::LocalInvocationId},
    {"gl_GlobalInvocationID", "uvec3", kComp, BuiltIn::GlobalInvocationId},
    {"gl_LocalInvocationIndex", "uint", kComp, BuiltIn::LocalInvocationIndex},
});

constexpr Since kEarlyLayers{.extensions = {ARB_shader_viewport_layer_array}};

constexpr auto kOutputs = std::to_array<Row>({
    {"gl_Layer", "int", kVert | kTese, BuiltIn::Layer, kEarlyLayers},
    {"gl_ViewportIndex", "int", kVert | kTese, BuiltIn::ViewportIndex, kEarlyLayers},
    {"gl_Layer", "int", kVert, BuiltIn::Layer, {.extensions = {AMD_vertex_shader_layer}}},
    {"gl_ViewportIndex", "int", kVert, BuiltIn::ViewportIndex, {.extensions = {AMD_vertex_shader_viewport_index}}},

    {"gl_out", "gl_PerVertex[]", kTesc},
    {"gl_TessLevelOuter", "float[4]", kTesc, BuiltIn::TessLevelOuter},
    {"gl_TessLevelInner", "float[2]", kTesc, BuiltIn::TessLevelInner},
    {"gl_BoundingBox", "vec4[2]", kTesc, BuiltIn::Max, {kNever, 320}},

    {"gl_PrimitiveID", "int", kGeom, BuiltIn::PrimitiveId},
    {"gl_Layer", "int", kGeom, BuiltIn::Layer},
    {"gl_ViewportIndex", "int", kGeom, BuiltIn::ViewportIndex, {410, kNever, {ARB_viewport_array}}},

    {"gl_FragColor", "vec4", kFrag, BuiltIn::Max, kAlways, Api::kBeforeUserOutputs},
    {"gl_FragData", "vec4[gl_MaxDrawBuffers]", kFrag, BuiltIn::Max, kAlways, Api::kBeforeUserOutputs},
    {"gl_FragDepth", "float", kFrag, BuiltIn::FragDepth, {110, 300}},
    {"gl_FragDepthEXT", "float", kFrag, BuiltIn::FragDepth, {.extensions = {EXT_frag_depth}}},
    {"gl_SampleMask", "int[1]", kFrag, BuiltIn::SampleMask, kSampleShading},
    {"gl_FragStencilRefARB", "int", kFrag, BuiltIn::FragStencilRefEXT, {.extensions = {ARB_shader_stencil_export}}},
});

constexpr auto kUniforms = std::to_array<Row>({
    {"gl_DepthRange", "gl_DepthRangeParameters", kAllStages, BuiltIn::Max, kAlways, Api::kOpenGl},
    {"gl_NumSamples", "int", kAllStages, BuiltIn::Max, kSampleShading, Api::kOpenGl},
    compatibility("gl_ModelViewMatrix", "mat4"),
    compatibility("gl_ModelViewMatrixInverse", "mat4"),
    compatibility("gl_ModelViewMatrixTranspose", "mat4"),
    compatibility("gl_ModelViewMatrixInverseTranspose", "mat4"),
    compatibility("gl_ProjectionMatrix", "mat4"),
    compatibility("gl_ProjectionMatrixInverse", "mat4"),
    compatibility("gl_ProjectionMatrixTranspose", "mat4"),
    compatibility("gl_ProjectionMatrixInverseTranspose", "mat4"),
    compatibility("gl_ModelViewProjectionMatrix", "mat4"),
    compatibility("gl_ModelViewProjectionMatrixInverse", "mat4"),
    compatibility("gl_ModelViewProjectionMatrixTranspose", "mat4"),
    compatibility("gl_ModelViewProjectionMatrixInverseTranspose", "mat4"),
    compatibility("gl_TextureMatrix", "mat4[gl_MaxTextureCoords]"),
    compatibility("gl_TextureMatrixInverse", "mat4[gl_MaxTextureCoords]"),
    compatibility("gl_TextureMatrixTranspose", "mat4[gl_MaxTextureCoords]"),
    compatibility("gl_TextureMatrixInverseTranspose", "mat4[gl_MaxTextureCoords]"),
    compatibility("gl_NormalMatrix", "mat3"),
    compatibility("gl_NormalScale", "float"),
    compatibility("gl_ClipPlane", "vec4[gl_MaxClipPlanes]"),
    compatibility("gl_Point", "gl_PointParameters"),
    compatibility("gl_FrontMaterial", "gl_MaterialParameters"),
    compatibility("gl_BackMaterial", "gl_MaterialParameters"),
    compatibility("gl_LightSource", "gl_LightSourceParameters[gl_MaxLights]"),
    compatibility("gl_LightModel", "gl_LightModelParameters"),
    compatibility("gl_FrontLightModelProduct", "gl_LightModelProducts"),
    compatibility("gl_BackLightModelProduct", "gl_LightModelProducts"),
    compatibility("gl_FrontLightProduct", "gl_LightProducts[gl_MaxLights]"),
    compatibility("gl_BackLightProduct", "gl_LightProducts[gl_MaxLights]"),
    compatibility("gl_TextureEnvColor", "vec4[gl_MaxTextureUnits]"),
    compatibility("gl_EyePlaneS", "vec4[gl_MaxTextureCoords]"),
    compatibility("gl_EyePlaneT", "vec4[gl_MaxTextureCoords]"),
    compatibility("gl_EyePlaneR", "vec4[gl_MaxTextureCoords]"),
    compatibility("gl_EyePlaneQ", "vec4[gl_MaxTextureCoords]"),
    compatibility("gl_ObjectPlaneS", "vec4[gl_MaxTextureCoords]"),
    compatibility("gl_ObjectPlaneT", "vec4[gl_MaxTextureCoords]"),
    compatibility("gl_ObjectPlaneR", "vec4[gl_MaxTextureCoords]"),
    compatibility("gl_ObjectPlaneQ", "vec4[gl_MaxTextureCoords]"),
    compatibility("gl_Fog", "gl_FogParameters"),
});

bool is_offered(const Row& row, const Language& language) {
  if ((row.stages & only(language.stage)) == 0 || !language.offers(row.since)) return false;
  switch (row.api) {
    case Api::kAny: return true;
    case Api::kOpenGl: return !language.is_vulkan();
    case Api::kVulkan: return language.is_vulkan();
    case Api::kCompatibility: return language.is_compatibility;
    case Api::kBeforeUserOutputs:
      return language.is_compatibility || !(language.is_vulkan() || language.offers({420, 300}));
  }
  fail("unknown API");
}

const Row* find(std::span<const Row> rows, std::string_view name, const Language& language) {
  const auto found =
      std::ranges::find_if(rows, [&](const Row& row) { return row.name == name && is_offered(row, language); });
  return found == rows.end() ? nullptr : &*found;
}

BuiltInVariable describe(const Row& row, Storage storage, const Language& language, TypeTable& types);

const Type& per_vertex_block(const Language& language, TypeTable& types) {
  std::array<std::vector<Decoration>, kPerVertex.size()> decorations;
  std::vector<TypeTable::MemberDescription> members;
  for (const Row& row : kPerVertex) {
    if (!is_offered(row, language)) continue;
    BuiltInVariable member = describe(row, Storage::kOutput, language, types);
    members.push_back({member.type, row.name, kNoOffset, decorations[members.size()] = std::move(member.decorations)});
  }
  return types.structure("gl_PerVertex", members, true);
}

const Type& named_type(std::string_view name, const Language& language, TypeTable& types) {
  if (name == "gl_PerVertex") return per_vertex_block(language, types);
  // A variable may come with an extension to a version that has no name for its type.
  return *find_built_in_type(name, Language{.version = 130}, types);
}

std::vector<Decoration> decorations_of(const Row& row) {
  std::vector<Decoration> decorations;
  if (row.built_in != BuiltIn::Max) decorations.push_back({spv::Decoration::BuiltIn, std::to_underlying(row.built_in)});
  if (row.api == Api::kBeforeUserOutputs) decorations.push_back({spv::Decoration::Location, 0});
  if (row.name.starts_with("gl_TessLevel") || row.name == "gl_BoundingBox")
    decorations.push_back({spv::Decoration::Patch});
  return decorations;
}

BuiltInVariable describe(const Row& row, Storage storage, const Language& language, TypeTable& types) {
  const size_t bracket = row.type.find('[');
  const Type& element = named_type(row.type.substr(0, bracket), language, types);
  BuiltInVariable variable{&element, storage, decorations_of(row)};
  if (language.stage == Stage::kFragment && storage == Storage::kInput && element.value.is_int()) {
    variable.decorations.push_back({spv::Decoration::Flat});
  }
  if (bracket == std::string_view::npos) return variable;

  const std::string_view size = row.type.substr(bracket + 1, row.type.size() - bracket - 2);
  uint32_t length = 0;
  if (!size.empty()) length = size.size() == 1 ? size[0] - '0' : implementation_limit(size);
  variable.type = &types.array(element, length);
  return variable;
}

}  // namespace variable_table
}  // namespace

std::optional<BuiltInVariable> find_built_in_variable(std::string_view name, const Language& language,
                                                      TypeTable& types) {
  using variable_table::describe;
  using variable_table::find;
  if (!name.starts_with("gl_")) return std::nullopt;

  // A control shader has these only as members of gl_out.
  if (const auto* row = find(variable_table::kPerVertex, name, language)) {
    if (language.stage == Stage::kTessellationControl) return std::nullopt;
    BuiltInVariable variable = describe(*row, Storage::kOutput, language, types);
    variable.is_per_vertex = true;
    return variable;
  }
  if (const auto* row = find(variable_table::kInputs, name, language))
    return describe(*row, Storage::kInput, language, types);
  if (const auto* row = find(variable_table::kOutputs, name, language))
    return describe(*row, Storage::kOutput, language, types);
  if (const auto* row = find(variable_table::kUniforms, name, language))
    return describe(*row, Storage::kUniform, language, types);
  return find_built_in_constant(name, language);
}

}  // namespace shakedown::glsl
