// Inputs, outputs, uniforms, blocks, built-in variables and the layouts of whole stages.

#include <utility>

#include "core/glsl/built_ins/types.h"
#include "core/tree/layout.h"
#include "tests/core/glsl/semantics/declaration_support.h"

namespace shakedown::glsl::declarations {
namespace {

using Kind = spv::Decoration;

std::optional<uint32_t> member_decoration(const tree::Variable& block, uint32_t member, Kind kind) {
  return find_decoration(block.type->without_arrays().members[member].decorations.span(), kind);
}

TEST(Interface, InputsAndOutputsHaveTheTypesThatTheirStageAllows) {
  expect({
      {{"450"}, "in bool b;", "a vertex shader input of type 'bool' is not allowed"},
      {{"450"}, "in struct S { int a; } s;", "is not allowed"},
      {{"140"}, "in vec4 a[2];", "needs GLSL 1.50"},
      {{"400"}, "in double d;", "needs GLSL 4.10"},
      {{"120"}, "varying int i;", "needs GLSL 1.30"},
      {{"140"}, "out struct S { float a; } s;", "needs GLSL 1.50"},
      {{"300 es"}, "out struct S { float a[2]; } s;", "is not allowed"},
      {{"450", kFragment}, "out mat2 m;", "is not allowed"},
      {{"450", kFragment}, "in Block { dvec2 d; };", "must be 'flat'"},
      {{"300 es"}, "out int i;", "must be 'flat'"},
      {{"450"}, "flat in int i;", "'flat' cannot qualify a vertex shader input"},
      {{"450"}, "patch out float x;", "'patch' cannot qualify"},
      {{"450", kCompute}, "in float x;", "cannot declare inputs"},
  });
}

TEST(Interface, LocationsComponentsAndIndicesFit) {
  expect({
      {{"330"}, "layout(location = 0) out vec4 v;", "needs GLSL 4.10"},
      {{"440"}, "layout(component = 1) out float x;", "needs a location"},
      {{"440"}, "layout(location = 0, component = 2) out vec3 x;", "does not fit"},
      {{"440"}, "layout(location = 0, component = 1) out double x;", "component 0 or 2"},
      {{"440"}, "layout(location = 0, component = 0) out mat2 x;", "cannot qualify type 'mat2'"},
      {{"440", kFragment}, "layout(location = 0, index = 2) out vec4 x;", "0 or 1"},
      {{"440"}, "out B { layout(location = 0) float a; float b; };", "every member has one or none"},
      {{"440"}, "out B { layout(location = 0) float a; } b[2];", "an array of blocks"},
  });
  const auto shader =
      linked({"440"}, {"layout(location = 3) out B { mat2 a; float b; layout(location = 9) flat int c; float d; };"});
  std::vector<uint32_t> locations;
  for (const uint32_t member : {0, 1, 2, 3})
    locations.push_back(*member_decoration(global(shader, "B"), member, Kind::Location));
  EXPECT_THAT(locations, ElementsAre(3, 5, 9, 10));
  EXPECT_TRUE(member_decoration(global(shader, "B"), 2, Kind::Flat));
}

TEST(Interface, ArraysOverVerticesAgreeWithTheLayout) {
  expect({
      {{"150", kGeometry}, "in vec4 v;", "must be an array"},
      {{"150", kGeometry}, "in vec4 a[2], b[3];", "there are 2 vertices"},
      {{"150", kGeometry}, "in vec4 a[2]; layout(triangles) in;", "there are 3 vertices"},
      {{"150", kGeometry}, "vec4 f() { return gl_in[2].gl_Position; } layout(lines) in;", "has been indexed with 2"},
      {{"400", kTessellationControl}, "out float a[]; layout(vertices = 4) out; int b[a.length() == 4 ? 1 : -1];"},
      {{"400", kTessellationControl}, "layout(vertices = 4) out; patch out float a[2]; patch out B { int b; };"},
      {{"400", kTessellationEvaluation}, "in float a[3];", "there are 32 vertices"},
  });
}

TEST(Interface, BlocksFollowTheirRules) {
  expect({
      {{"130"}, "uniform B { int a; };", "a uniform block needs GLSL 1.40"},
      {{"140"}, "uniform B { int a; } b;", "an instance name"},
      {{"150"}, "in B { int a; };", "cannot be a block"},
      {{"150"}, "uniform B { int a; }; out B { int b; };"},
      {{"150"}, "uniform B { int a; }; uniform B { int b; };", "redefinition of block"},
      {{"150"}, "uniform B { int a; }; int B;", "redefinition of 'B'"},
      {{"150"}, "uniform B { int a; }; int a;", "redefinition of 'a'"},
      {{"150"}, "uniform B { out int a; };", "cannot be 'out'"},
      {{"150"}, "uniform B { sampler2D s; };", "opaque"},
      {{"150"}, "uniform B { layout(std140) int a; };", "a member of a uniform block"},
      {{"430"}, "layout(std430) uniform B { int a; };", "GL_EXT_scalar_block_layout"},
      {{"430"}, "layout(binding = 95) uniform B { int a; } b[2];", "the last binding"},
      {{"310 es"}, "buffer B { int a[]; int b; };", "needs a size"},
      {{"310 es"}, "uniform B { int a; } b[2][2];", "arrays of arrays of blocks"},
      {vulkan(), "layout(push_constant, binding = 0) uniform B { int a; };", "'binding' cannot qualify"},
  });
}

TEST(Interface, OffsetsAreAlignedAndDoNotOverlap) {
  constexpr std::string_view kOutOfOrder =
      "layout(std140) uniform B { layout(offset = 16) int a; layout(offset = 0) int b; };";
  expect({
      {{"440"}, "uniform B { layout(offset = 0) int a; };", "needs the layout 'std140'"},
      {{"440"}, "layout(std140) uniform B { layout(offset = 8) vec3 a; };", "a multiple of its alignment, 16"},
      {{"440"}, "layout(std140, align = 24) uniform B { int a; };", "a power of 2"},
      {{"440"}, kOutOfOrder, "before the end of 'a'"},
      {vulkan(), kOutOfOrder},
      {vulkan(), "uniform B { vec4 a; layout(offset = 12) int b; };", "before the end of 'a'"},
  });
}

TEST(Interface, MembersInheritFromTheirBlockAndItFromTheDefaults) {
  const auto shader = linked({"440"}, {R"(
      layout(std430, row_major) buffer;
      layout(align = 32) readonly buffer B { float a; mat2x3 b; layout(column_major, offset = 100 * 4) mat2 c; int d[]; };)"});
  const tree::Variable& block = global(shader, "B");
  EXPECT_EQ(block.packing, tree::Packing::kStd430);
  EXPECT_THAT((tree::Layout{block.type, block.packing}.member_offsets()), ElementsAre(0, 32, 416, 448));
  EXPECT_TRUE(member_decoration(block, 1, Kind::RowMajor));
  EXPECT_FALSE(member_decoration(block, 2, Kind::RowMajor));
  EXPECT_TRUE(member_decoration(block, 3, Kind::NonWritable));
  EXPECT_TRUE(block.type->child(3).is_runtime_array());
}

TEST(Interface, BuffersAreStd430ByDefaultOnlyInVulkan) {
  EXPECT_EQ(global(linked({"450"}, {"buffer B { int a; };"}), "B").packing, tree::Packing::kStd140);
  const auto shader =
      linked(vulkan(), {"buffer B { int a; }; uniform U { int b; }; layout(push_constant) uniform P { int c; };"});
  EXPECT_EQ(global(shader, "B").packing, tree::Packing::kStd430);
  EXPECT_EQ(global(shader, "U").packing, tree::Packing::kStd140);
  EXPECT_EQ(global(shader, "P").packing, tree::Packing::kStd430);
  EXPECT_EQ(global(shader, "P").storage, Storage::kPushConstant);
}

TEST(Interface, OpaqueUniformsHaveWhatTheyNeed) {
  expect({
      {{"420"}, "uniform image2D i;", "needs a format"},
      {{"420"}, "writeonly uniform image2D i;"},
      {{"420"}, "layout(r32ui) uniform iimage2D i;", "does not suit"},
      {{"310 es"}, "layout(rgba8) uniform highp image2D i;", "readonly or writeonly"},
      {{"420"}, "layout(r32f) uniform sampler2D s;", "'r32f' cannot qualify"},
      {{"420"}, "layout(binding = 0) uniform float x;", "'binding' cannot qualify"},
      {{"420"}, "uniform atomic_uint c;", "needs a binding"},
      {{"420"}, "layout(binding = 0, offset = 2) uniform atomic_uint c;", "a multiple of 4"},
      {{"420"}, "struct S { atomic_uint c; };", "cannot hold an atomic counter"},
      {vulkan(), "uniform float x;", "must be in a block"},
      {vulkan(kFragment), "uniform subpassInput s;", "input_attachment_index"},
  });
}

TEST(Interface, AtomicCountersFollowEachOtherInTheirBinding) {
  const auto shader = linked({"420"}, {R"(
      layout(binding = 1, offset = 8) uniform atomic_uint;
      layout(binding = 1) uniform atomic_uint a[3], b;
      layout(binding = 2) uniform atomic_uint c;)"});
  EXPECT_EQ(global(shader, "a").decoration(Kind::Offset), 8U);
  EXPECT_EQ(global(shader, "b").decoration(Kind::Offset), 20U);
  EXPECT_EQ(global(shader, "c").decoration(Kind::Offset), 0U);
}

TEST(Interface, TransformFeedbackPlacesEachOutput) {
  const auto shader = linked({"440"}, {R"(
      layout(xfb_buffer = 1) out;
      layout(xfb_offset = 8) out B { float a; double b; float c; };)"});
  const tree::Variable& block = global(shader, "B");
  EXPECT_EQ(block.type->members[1].offset, 16U);
  EXPECT_EQ(block.decoration(Kind::XfbBuffer), 1U);
  EXPECT_EQ(block.decoration(Kind::XfbStride), 32U);
  expect({
      {{"440"}, "layout(xfb_offset = 4) out dvec2 d;", "a multiple of 8"},
      {{"440"}, "layout(xfb_buffer = 4) out;", "gl_MaxTransformFeedbackBuffers"},
      {{"440"}, "layout(xfb_buffer = 3, xfb_offset = 0) out B { int a; } b[2];", "more buffers"},
      {{"440"}, "out B { layout(xfb_buffer = 1) int a; };", "that of its block"},
      {{"440", kGeometry}, "layout(stream = 4) out int a;", "less than 4"},
  });
}

TEST(Interface, AStrideIsAMultipleOfTheWidestCapturedComponent) {
  const Dialect halves = {"450 EXT_shader_16bit_storage"};
  const auto shader = linked(halves, {"layout(xfb_offset = 0) out f16vec3 a;"});
  EXPECT_EQ(global(shader, "a").decoration(Kind::XfbStride), 6U);
  expect({
      {halves, "layout(xfb_offset = 0, xfb_stride = 6) out f16vec3 a;"},
      {halves, "layout(xfb_stride = 7) out;", "a multiple of 2"},
      {{"450"}, "layout(xfb_stride = 6) out;", "a multiple of 4"},
  });
  expect({{halves, "layout(xfb_offset = 0, xfb_stride = 6) out float a;", "a multiple of 4"}}, "link");
}

TEST(Interface, BuiltInsAreRedeclaredOnlyAsAllowed) {
  expect({
      {{"130"}, "out float gl_ClipDistance[4]; flat out vec4 gl_FrontColor;"},
      {{"130"}, "out float gl_ClipDistance[9];", "gl_MaxClipDistances is 8"},
      {{"110"}, "void f() { gl_TexCoord[8] = vec4(0); }", "gl_MaxTextureCoords is 8"},
      {{"150", kGeometry}, "float f() { return gl_in[0].gl_ClipDistance[8]; }", "gl_MaxClipDistances is 8"},
      {{"130"}, "out vec2 gl_ClipDistance[2];", "cannot be redeclared as 'vec2[2]'"},
      {{"130"}, "in float gl_ClipDistance[2];", "is a vertex shader output"},
      {{"130"}, "in int gl_VertexID;", "cannot be redeclared"},
      {{"150", kFragment}, "vec4 p = gl_FragCoord; in vec4 gl_FragCoord;", "after its use"},
      {{"420", kFragment}, "out float gl_FragDepth; layout(depth_less) out float gl_FragDepth;", "other qualifiers"},
      {{"150"}, "out gl_PerVertex { vec4 gl_Position; }; void f() { gl_PointSize = 1.0; }", "is left out"},
      {{"150"}, "out gl_PerVertex { vec4 colour; };", "not a member"},
      {{"400"}, "patch out gl_PerVertex { vec4 gl_Position; };", "cannot be 'patch'"},
      {{"150"}, "out gl_PerVertex { vec4 gl_Position; } v;", "no instance name"},
      {{"150"}, "out float gl_ClipDistance[2]; out gl_PerVertex { vec4 gl_Position; };", "has been named"},
      {{"150", kGeometry}, "in gl_PerVertex { vec4 gl_Position; } v[];", "as 'gl_in[]'"},
      {{"150 compatibility", kFragment}, "in gl_PerFragment { flat vec4 gl_Color; };"},
  });
}

TEST(Interface, TheMembersOfVertexArraysBecomeVariables) {
  const auto shader = linked({"400", kTessellationControl}, {R"(
      void main() { gl_in[0]; gl_out[gl_InvocationID].gl_PointSize = gl_in[gl_InvocationID].gl_ClipDistance[2]; }
      layout(vertices = 5) out;)"});
  std::vector<std::string> globals;
  for (const tree::Variable& each : shader->globals())
    globals.push_back(type_name(*each.type) + " " + std::string(each.name.view()));
  EXPECT_THAT(globals,
              UnorderedElementsAre("int gl_InvocationID", "float[32][3] gl_ClipDistance", "float[5] gl_PointSize"));
}

TEST(Interface, AStagesLayoutIsDeclaredConsistently) {
  expect({
      {{"150", kGeometry}, "layout(points) in; layout(lines) in;", "contradicts an earlier layout"},
      {{"150", kGeometry}, "layout(line_strip) in;", "cannot qualify a geometry shader input"},
      {{"150", kGeometry}, "layout(max_vertices = 2000) out;", "from 0 to 1024"},
      {{"430"}, "layout(local_size_x = 1) in;", "all the inputs of this stage"},
      {{"430", kCompute}, "layout(local_size_x = 2) in; layout(local_size_y = 2) in;", "differs from an earlier one"},
      {{"430", kCompute}, "layout(local_size_x = 64, local_size_y = 64) in;", "at most 1024"},
      {{"430", kCompute}, "uvec3 size = gl_WorkGroupSize;", "before the local size"},
      {{"140 ARB_compute_shader", kCompute}, "layout(local_size_y = 3) in; int a[gl_WorkGroupSize.y == 3u ? 1 : -1];"},
  });
}

TEST(Interface, LayoutsBecomeExecutionModes) {
  using enum spv::ExecutionMode;
  const auto modes = [](const Dialect& dialect, std::string_view text) {
    const auto shader = linked(dialect, {text});
    std::vector<std::pair<spv::ExecutionMode, uint32_t>> found;
    for (const ExecutionMode& each : shader->environment().execution_modes)
      found.emplace_back(each.mode, each.operands[0]);
    return found;
  };
  const auto is = [](spv::ExecutionMode mode, uint32_t operand = 0) { return std::pair(mode, operand); };
  EXPECT_THAT(modes({"400", kGeometry}, "layout(points, invocations = 2) in; layout(points, max_vertices = 7) out;"),
              UnorderedElementsAre(is(InputPoints), is(Invocations, 2), is(OutputPoints), is(OutputVertices, 7)));
  EXPECT_THAT(modes({"400", kTessellationEvaluation}, "layout(quads, cw) in;"),
              UnorderedElementsAre(is(Quads), is(SpacingEqual), is(VertexOrderCw)));
  EXPECT_THAT(
      modes(vulkan(kFragment), "layout(depth_less) out float gl_FragDepth; void main() { gl_FragDepth = 0.0; }"),
      UnorderedElementsAre(is(OriginUpperLeft), is(DepthReplacing), is(DepthLess)));
  EXPECT_THAT(modes({"150", kFragment}, "layout(pixel_center_integer) in vec4 gl_FragCoord;"),
              UnorderedElementsAre(is(OriginLowerLeft), is(PixelCenterInteger)));
  EXPECT_THAT(modes(vulkan(kCompute), "layout(local_size_x_id = 4) in; layout(local_size_x = 8) in;"),
              ElementsAre(is(LocalSize, 8)));
}

}  // namespace
}  // namespace shakedown::glsl::declarations
