// Which stages link into a program.

#include <gtest/gtest.h>

#include <vector>

#include "tests/harness/piglit/scripts.h"

namespace shakedown::test {
namespace {

struct StagePair {
  std::string version;
  std::string vertex;  // Declarations, and after an @ the statements of `main`.
  std::string fragment;
  std::string error = {};
};

std::string with_main(std::string text, const std::string& last) {
  if (!text.contains('@')) text += '@';
  return text.replace(text.find('@'), 1, "\nvoid main() {") + last + "}";
}

std::string link_outcome(const StagePair& pair, const std::string& command) {
  return script_outcome(
      program(pair.version, with_main(pair.vertex, "gl_Position = vec4(0);"), with_main(pair.fragment, ""), command));
}

TEST(Link, RefusesStagesThatDisagree) {
  const std::vector<StagePair> pairs = {
      {">= 1.10", "uniform vec4 a;", "uniform vec3 a;", "one is vec4 and the other vec3"},
      {">= 1.20", "uniform float a[2];", "uniform float a[3];", "one is float[2] and the other float[3]"},
      {">= 1.20", "uniform float a[2];", "uniform float a[]; @ a[2];", "one is float[2] and the other float[3]"},
      {">= 1.20", "uniform int a = 1;", "uniform int a = 2;", "initialisers differ"},
      {">= 1.20", "struct S { int x; }; uniform S a;", "struct T { int x; }; uniform T a;", "names differ"},
      {">= 1.20", "uniform sampler2D a;", "uniform samplerCube a;", "the uniform `a`"},
      {"ES >= 3.00", "uniform highp int a;", "uniform mediump int a;", "precisions differ"},
      {"ES >= 1.00", "uniform highp int a; @ a;", "uniform mediump int a; @ a;", "precisions differ"},
      {">= 4.30", "layout(location = 0) uniform int a;", "layout(location = 1) uniform int a;", "`location` differs"},
      {">= 4.30", "layout(location = 0) uniform int a[3];", "layout(location = 2) uniform int b;", "locations of `a`"},
      {">= 4.30", "layout(binding = 0) uniform atomic_uint a;", "layout(binding = 0) uniform atomic_uint b;",
       "overlap"},
      {">= 4.30", "layout(binding = 0, offset = 4) uniform atomic_uint a;",
       "layout(binding = 0) uniform atomic_uint a;", "`offset` differs"},
      {">= 4.30", "layout(r32f) uniform image2D a;", "layout(rg32f) uniform image2D a;", "formats differ"},
      {">= 1.50", "uniform B { int x; };", "uniform B { int y; };", "one has `x` where the other has `y`"},
      {">= 1.50", "uniform B { int x; };", "uniform B { int x, y; };", "one has 1 members"},
      {">= 1.50", "uniform B { int x; };", "uniform B { int x; } b;", "instance name"},
      {">= 1.50", "uniform B { int x; };", "layout(std140) uniform B { int x; };", "layouts differ"},
      {">= 1.50", "uniform B { mat2 x; };", "layout(row_major) uniform B { mat2 x; };", "row-major"},
      {">= 1.50", "uniform B { int x; };", "uniform int x;", "same block"},
      {">= 4.40", "layout(std430) buffer B { int x; };", "layout(std430) buffer B { layout(offset = 8) int x; };",
       "different offsets"},
      {">= 4.30", "layout(binding = 1) buffer B { int x; };", "layout(binding = 2) buffer B { int x; };", "`binding`"},
      {">= 1.30", "", "in float a; @ a;", "no output"},
      {">= 1.20", "varying float a;", "varying float a; @ a;", "does not write it"},
      {">= 1.30", "out vec2 a;", "in vec3 a;", "one is vec2 and the other vec3"},
      {">= 1.30", "flat out float a;", "in float a;", "`flat` differs"},
      {">= 1.20", "invariant varying float a;", "varying float a;", "`invariant` differs"},
      {">= 1.50", "out B { float x; };", "in B { flat float x; };", "in `x`, `flat` differs"},
      {">= 4.10", "layout(location = 1) out float a;", "layout(location = 2) in float a; @ a;", "no output"},
      {"ES >= 1.00", "", "invariant gl_FragCoord;", "gl_Position is not"},
      {">= 1.10", "#version 100\n", "#version 300 es\n", "cannot be linked with"},
  };
  for (const StagePair& pair : pairs) {
    SCOPED_TRACE(pair.vertex + " | " + pair.fragment);
    EXPECT_THAT(link_outcome(pair, "link success"), Says("conformance link-result", pair.error));
    EXPECT_EQ(link_outcome(pair, "link error"), "pass");
  }
}

TEST(Link, AcceptsWhatMayDiffer) {
  const std::vector<StagePair> pairs = {
      {">= 1.20", "uniform float a[4];", "uniform float a[]; @ a[2];"},
      {">= 1.20", "uniform int a = 1;", "uniform int a;"},
      {"ES >= 1.00", "uniform highp int a;", "uniform mediump int a; @ a;"},
      {">= 1.50", "uniform B { int x; } a;", "uniform B { int x; } b;"},
      {">= 1.50", "uniform B { int x; } a;", "uniform C { float x; } a;"},
      {">= 1.30", "", "in float a;"},
      {">= 1.30", "out float a;", "in float a; @ a;"},
      {">= 4.40", "flat out float a;", "in float a;"},
      {">= 4.10", "layout(location = 1) out float a;", "layout(location = 1) in float b; @ b;"},
      {">= 1.10", "@ gl_TexCoord[1] = vec4(0);", "@ gl_TexCoord[0];"},
  };
  for (const StagePair& pair : pairs) {
    SCOPED_TRACE(pair.vertex + " | " + pair.fragment);
    EXPECT_EQ(link_outcome(pair, "link success"), "pass");
    EXPECT_THAT(link_outcome(pair, "link error"), Says("conformance link-result", "must not link"));
  }
}

TEST(Link, NeedsAWholeProgram) {
  const auto refused = [](const std::string& why) { return Says("conformance link-result", why); };
  EXPECT_THAT(script_outcome(program(">= 1.30", "void main() {}", "", "")), refused("does not write gl_Position"));
  EXPECT_THAT(script_outcome(program("ES >= 1.00", "void main() {}", "", "")), refused("needs both"));
  EXPECT_THAT(script_outcome(program(">= 1.30", "", "void f() {}", "")), refused("main"));
  EXPECT_THAT(script_outcome(program(">= 4.30", "void main() {}", "", "") +
                             "[compute shader]\nlayout(local_size_x = 1) in; void main() {}"),
              refused("compute shader"));
}

}  // namespace
}  // namespace shakedown::test
