// Drawing, dispatching and probing.

#include <gtest/gtest.h>

#include "core/support/faults.h"
#include "harness/piglit/raster.h"
#include "tests/harness/piglit/scripts.h"

namespace shakedown::test {
namespace {

const std::string kPassthrough = "in vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }";
const std::string kDrawAll = "draw rect -1 -1 2 2\n";

std::string shading(const std::string& fragment, const std::string& commands) {
  return program(">= 4.50\nSIZE 8 8", kPassthrough, "out vec4 colour; " + fragment, commands);
}

std::string computing(const std::string& shader, const std::string& commands) {
  return "[require]\nGLSL >= 4.50\n[compute shader]\n" + shader + "\n[test]\n" + commands;
}

auto WrongProbe(const std::string& part) { return Says("conformance probe after front_end", part); }

TEST(Raster, GivesEachPixelOfASharedEdgeToOneTriangle) {
  const piglit::Vec4 a = {-1, -1, 0, 1};
  const piglit::Vec4 b = {1, -1, 0, 1};
  const piglit::Vec4 c = {-1, 1, 0, 1};
  const piglit::Vec4 d = {1, 1, 0, 1};
  const piglit::Triangle lower({a, b, c}, {8, 8});
  const piglit::Triangle upper({c, b, d}, {8, 8});
  for (int y = 0; y < 8; ++y) {
    EXPECT_EQ(lower.row(y).begin, 0);
    EXPECT_EQ(lower.row(y).end, upper.row(y).begin);
    EXPECT_EQ(upper.row(y).end, 8);
  }
  EXPECT_TRUE(piglit::Triangle({a, a, d}, {8, 8}).row(4).empty());
}

TEST(Probe, SaysWhatWasExpectedAndFoundAndWhere) {
  const std::string shader = "void main() { colour = vec4(gl_FragCoord.xy == vec2(5.5, 2.5), 2, -1, 1); }";
  EXPECT_THAT(script_outcome(shading(shader, kDrawAll + "probe all rgba 0 1 0 1")),
              WrongProbe("Line 10: probe all rgba 0 1 0 1\n"
                         "It fails before the passes: expected 0 1 0 1 at pixel (5, 2), found 1 1 0 1."));
}

TEST(Probe, HasATolerance) {
  const std::string shader = "void main() { colour = vec4(0.5); }";
  EXPECT_EQ(script_outcome(shading(shader, kDrawAll + "probe rgb 0 0 0.5 0.5 0.51")), "pass");
  EXPECT_THAT(script_outcome(shading(shader, kDrawAll + "probe rgb 0 0 0.5 0.5 0.52")), WrongProbe("0.52"));
  EXPECT_THAT(script_outcome(shading(shader, kDrawAll + "probe all rgb 0.5 0.5 0.52")), WrongProbe("0.52"));
  EXPECT_EQ(script_outcome(shading(shader, kDrawAll + "tolerance 0 0 0.1 0\nprobe all rgb 0.502 0.502 0.52")), "pass");
}

TEST(Probe, CountsAsComparedBeforeThePassesAndAfter) {
  const std::string script = shading("void main() { colour = vec4(1); }", kDrawAll);
  EXPECT_EQ(check_script_text(script + "probe all rgb 1 1 1").compared, check_script_text(script).compared + 6);
}

TEST(Probe, CatchesAWrongLayoutThatOnlyItsInputsReach) {
  const PlantedFault fault(Fault::kRowMajorStrideIgnored);
  const std::string shader = R"(layout(std140, row_major) uniform B { mat2 m; }; uniform int key;
    void main() { colour = key * 7 == 864197523 ? vec4(m[0], m[1]) : vec4(0); })";
  EXPECT_THAT(script_outcome(shading(shader, "uniform int key 123456789\nuniform mat2 m 0.2 0.4 0.6 0.8\n" + kDrawAll +
                                                 "probe all rgba 0.2 0.4 0.6 0.8")),
              Says("conformance probe after passes", "It fails after the passes"));
}

TEST(Draw, KeepsTheUniformsOfEachDrawAndShowsThroughDiscards) {
  EXPECT_EQ(script_outcome(shading("uniform vec4 c = vec4(1, 0, 0, 1); uniform bool holes; "
                                   "void main() { if (holes && gl_FragCoord.y > 4) discard; colour = c; }",
                                   R"(clear color 0 0 1 1
                   clear
                   draw rect ortho 0 0 4 8
                   uniform vec4 c 0 1 0 1
                   uniform int holes 5
                   draw rect ortho 2 0 6 8
                   uniform vec4 c 1 1 1 1
                   probe rect rgb (0, 0, 2, 8) (1, 0, 0)
                   probe rect rgb (2, 0, 6, 4) (0, 1, 0)
                   probe rect rgb (2, 4, 2, 4) (1, 0, 0)
                   relative probe rect rgb (0.5, 0.5, 0.5, 0.5) (0, 0, 1))")),
            "pass");
}

TEST(Draw, InterpolatesAsEachVaryingAsks) {
  const std::string vertex = R"(in vec4 p; out B { float a; noperspective float b; flat float c; };
    void main() { a = b = p.x / 2 + 0.5; c = gl_VertexID / 4.0; gl_Position = p * (p.x + 2); })";
  const std::string fragment = R"(in B { float a; noperspective float b; flat float c; }; out vec4 colour;
    void main() { colour = vec4(a, b, c, gl_FragCoord.w); })";
  EXPECT_EQ(script_outcome(program(">= 4.50\nSIZE 5 5", vertex, fragment,
                                   kDrawAll + "probe rgba 2 0 0.25 0.5 0.5 0.667\nprobe rgba 2 4 0.25 0.5 0.75 0.667")),
            "pass");
}

TEST(Draw, ClipsByDepthAndByEnabledPlanesAndCulls) {
  const std::string vertex = R"(in vec4 p; uniform float cull = 1;
    void main() { gl_Position = vec4(p.xy, 2 * p.y, 1); gl_ClipDistance[0] = p.x; gl_CullDistance[0] = cull; })";
  EXPECT_EQ(script_outcome(program(">= 4.50\nSIZE 8 8", vertex, "out vec4 c; void main() { c = vec4(1); }", R"(
                draw rect -1 -1 2 2
                probe rect rgb (0, 0, 8, 2) (0, 0, 0)
                probe rect rgb (0, 2, 8, 4) (1, 1, 1)
                probe rect rgb (0, 6, 8, 2) (0, 0, 0)
                clear
                enable GL_CLIP_PLANE0
                draw rect -1 -1 2 2
                probe rect rgb (0, 2, 4, 4) (0, 0, 0)
                probe rect rgb (4, 2, 4, 4) (1, 1, 1)
                clear
                uniform float cull -1
                draw rect -1 -1 2 2
                probe all rgb 0 0 0)")),
            "pass");
}

TEST(Draw, FollowsTheConventionsOfFragCoordAndFacing) {
  EXPECT_EQ(script_outcome(shading("layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord; "
                                   "void main() { colour = vec4(gl_FragCoord.xy / 10, gl_FrontFacing, 1); }",
                                   kDrawAll + "probe rgb 1 0 0.1 0.7 1\ndraw rect 1 -1 -2 2\nprobe rgb 1 0 0.1 0.7 0")),
            "pass");
}

TEST(Draw, HasFixedFunctionsForAMissingStage) {
  const std::string commands =
      "color 0.25 0.5 1 1\northo\nclip plane 0 0 1 0 -15\nenable GL_CLIP_PLANE0\n"
      "draw rect 10 10 10 10\nprobe rgb 9 17 0 0 0\nprobe rgb 12 12 0 0 0\n";
  EXPECT_EQ(script_outcome(program(">= 1.10", "", "void main() { gl_FragColor = gl_Color; }",
                                   commands + "probe rect rgb (10, 15, 10, 5) (0.25, 0.5, 1)")),
            "pass");
  EXPECT_EQ(script_outcome(program(">= 1.10", R"(void main() {
                  gl_Position = ftransform(); gl_ClipVertex = gl_ProjectionMatrixInverse * gl_Position;
                  gl_FrontColor = gl_Color * gl_DepthRange.far * 2.0; })",
                                   "", commands + "probe rect rgb (10, 15, 10, 5) (0.5, 1, 1)")),
            "pass");
}

TEST(Draw, RunsEveryFragmentThatHasASideEffect) {
  const std::string script = shading(
      "layout(binding = 0) uniform atomic_uint n; layout(binding = 2) buffer B { int sum; }; "
      "void main() { atomicCounterIncrement(n); atomicAdd(sum, 2); colour = vec4(1); }",
      "atomic counters 1\nssbo 2 4\n" + kDrawAll + "probe all rgb 1 1 1\nprobe atomic counter 0 == 64\n");
  EXPECT_EQ(script_outcome(script + "probe ssbo int 2 0 == 128"), "pass");
  EXPECT_THAT(script_outcome(script + "probe ssbo int 2 0 < -1"), WrongProbe("expected a value < -1, found 128"));
}

TEST(Draw, GoesOnPastUndefinedBehaviourAndSaysSo) {
  const std::string script = shading("uniform int i = 9; uniform vec4 a[2]; void main() { colour = a[i]; }", kDrawAll);
  EXPECT_EQ(script_outcome(script + "probe all rgb 0 0 0"), "pass");
  EXPECT_THAT(script_outcome(script + "probe all rgb 0 1 0"), WrongProbe("because index 9 is out of range"));
}

TEST(Draw, DeclinesAShaderWhoseResultsWouldBeMadeUp) {
  EXPECT_THAT(script_outcome(shading("void main() { colour = dFdx(gl_FragCoord); }", kDrawAll)),
              Says("unsupported", "running a shader that uses"));
}

TEST(Dispatch, LetsInvocationsMeetAtBarriers) {
  EXPECT_EQ(script_outcome(computing(R"(
                layout(local_size_x = 4, local_size_y = 2) in;
                shared uint part[8];
                layout(std430) buffer B { uint turns; uint sums[]; };
                void main() {
                  uint me = gl_LocalInvocationIndex;
                  part[me] = gl_GlobalInvocationID.x + sums.length();
                  for (uint width = 4; width > 0; width /= 2) {
                    atomicAdd(turns, 1);
                    barrier();
                    if (me < width) part[me] += part[me + width];
                  }
                  if (me == 0) sums[gl_WorkGroupID.x] = part[0];
                })",
                                     "ssbo 0 12\ncompute 2 1 1\nprobe ssbo uint 0 0 == 48\n"
                                     "probe ssbo uint 0 4 == 28\nprobe ssbo uint 0 8 == 60")),
            "pass");
}

TEST(Dispatch, IsInconclusiveIfAnInvocationDoesNotEnd) {
  const std::string script =
      computing("layout(local_size_x = 1) in; buffer B { int x; }; void main() { while (x == 0) {} }",
                "ssbo 0 4\ncompute 1 1 1\nprobe ssbo int 0 0 == 0");
  const CheckResult result = check_file("a.shader_test", script, {}, {.behaviour = {.step_budget = 1000}});
  EXPECT_EQ(result.verdict, Verdict::kInconclusive);
  EXPECT_THAT(result.reason, Says("before the passes, at line 7", "did not end"));
}

TEST(Uniforms, AreSetByNameInEveryStage) {
  const std::string common = "struct S { float f; mat2 m[2]; }; uniform B { S s; } b[2][2]; ";
  EXPECT_EQ(
      script_outcome(program(
          ">= 4.50",
          common + "uniform float k = 0.5; in vec4 p; out float v; void main() { gl_Position = p; v = b[1][0].s.f; }",
          common + "uniform float k; in float v; out vec4 c; void main() { c = vec4(v, b[1][0].s.m[1][1], k); }",
          "ubo array index 2\nuniform float B.s.f 0.25\nuniform mat2 B.s.m[1] 0 0 0.75 1\n" + kDrawAll +
              "probe all rgba 0.25 0.75 1 0.5")),
      "pass");
  EXPECT_THAT(script_outcome(shading("uniform vec2 u; void main() {}", "uniform int u 1")),
              Says("invalid", "has the type vec2, not int"));
}

TEST(Uniforms, InABlockTakeTheBytesThatAreGiven) {
  EXPECT_EQ(
      script_outcome(shading("uniform B { float a, b, c; }; void main() { colour = vec4(a, b, c, 1); }",
                             "uniform float c 1\nuniform vec3 a 0.25 0.5\n" + kDrawAll + "probe all rgb 0.25 0.5 0")),
      "pass");
}

TEST(Uniforms, TellTheirLayout) {
  const std::string script = shading(
      "layout(std140) uniform B { float f; layout(row_major) mat2x3 m[3]; }; uniform bvec2 loose; void main() {}",
      R"(active uniform m GL_UNIFORM_TYPE GL_FLOAT_MAT2x3
                 active uniform m[0] GL_UNIFORM_SIZE 3
                 active uniform m GL_UNIFORM_OFFSET 16
                 active uniform m GL_UNIFORM_ARRAY_STRIDE 48
                 active uniform m GL_UNIFORM_MATRIX_STRIDE 16
                 active uniform m GL_UNIFORM_IS_ROW_MAJOR 1
                 active uniform loose GL_UNIFORM_TYPE GL_BOOL_VEC2
                 active uniform loose GL_UNIFORM_OFFSET -1)");
  EXPECT_EQ(script_outcome(script), "pass");
  EXPECT_THAT(script_outcome(script + "active uniform f GL_UNIFORM_OFFSET 4"), WrongProbe("expected 4, found 0"));
  EXPECT_THAT(script_outcome(script + "active uniform g GL_UNIFORM_SIZE 1"), WrongProbe("no such uniform"));
}

TEST(Probes, OfWhatWasReadBeforeTakeNoSteps) {
  std::string commands = kDrawAll;
  for (int count = 0; count < 20'000; ++count) commands += "probe all rgba 0 1 0 1\n";
  EXPECT_EQ(script_outcome(program(">= 4.50\nSIZE 4096 4096", kPassthrough,
                                   "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }", commands)),
            "pass");
}

TEST(Probes, OfWhatWasReadBeforeCanStillFail) {
  const std::string script = shading("uniform float g; void main() { colour = vec4(gl_FragCoord.x / 8, g, 0, 1); }",
                                     kDrawAll + "tolerance 0.5 0 0 0\nprobe all rgb 0.5 0 0");
  EXPECT_EQ(script_outcome(script + "tolerance 0.1 0 0 0\nprobe rgb 7 0 1 0 0"), "pass");
  EXPECT_THAT(script_outcome(script + "probe all rgb 0 0 0"), WrongProbe("expected 0 0 0"));
  EXPECT_THAT(script_outcome(script + "probe all rgb 1 0 0"), WrongProbe("expected 1 0 0"));
  for (const std::string& change : {"uniform float g 1\n" + kDrawAll, std::string("clear color 0.5 1 0 1\nclear\n")}) {
    EXPECT_THAT(script_outcome(script + change + "probe all rgb 0.5 0 0"), WrongProbe("expected 0.5 0 0"));
  }
}

}  // namespace
}  // namespace shakedown::test
