// Subscripts, swizzles, length(), constructors and lists in braces.

#include "core/ssa/print.h"
#include "passes/tree/passes.h"
#include "tests/core/glsl/semantics/code_support.h"

namespace shakedown::glsl::code {
namespace {

TEST(Subscripts, ThatAreConstantMustBeInRange) {
  for (const char* body : {"float a[2]; a[2];", "vec3 v; v[-1];", "mat2x4 m; m[1 + 1];", "float a[]; a[-1];"}) {
    EXPECT_THAT(error_in("120", body), HasSubstr("is out of range")) << body;
  }
  EXPECT_THAT(error_in("130", "gl_ClipDistance[gl_MaxClipDistances] = 1.0;"), HasSubstr("gl_MaxClipDistances"));
  EXPECT_THAT(error_in("450", "float f; f[0];"), HasSubstr("'float' cannot be indexed"));
  EXPECT_THAT(error_in("450", "vec2 v; v[1.0];"), HasSubstr("an index must be an integer"));
}

TEST(Subscripts, OfAnArrayWithNoSizeMustBeConstant) {
  EXPECT_THAT(error_in("120", "int i; a[i];", "float a[];"), HasSubstr("'a' has no size"));
  EXPECT_THAT(error_in("120", "float b[2] = a;", "float a[];"), HasSubstr("cannot be used as a whole"));
  EXPECT_THAT(error_in("430", "int i; a[i];", "buffer B { float a[]; };"), IsEmpty());
}

TEST(Subscripts, OfResourcesMayVaryOnlyInLaterVersions) {
  const char* samplers = "uniform sampler2D s[2]; uniform int i;";
  EXPECT_THAT(error_in("120", "gl_Position = texture2D(s[i], vec2(0));", samplers), HasSubstr("with loops unrolled"));
  EXPECT_THAT(error_in("120", "for (int k = 0; k < 2; ++k) gl_Position = texture2D(s[k], vec2(0));", samplers),
              IsEmpty());
  EXPECT_THAT(error_in("330", "s[i];", samplers), HasSubstr("array of samplers needs GLSL 4.00"));
  EXPECT_THAT(error_in("400", "s[i];", samplers), IsEmpty());
  EXPECT_THAT(error_in("330", "int i; b[i].f;", "uniform B { float f; } b[2];"), HasSubstr("array of blocks needs"));
  EXPECT_THAT(error_in("320 es", "int i; b[i].f;", "buffer B { float f; } b[2];"), HasSubstr("storage blocks"));
  EXPECT_THAT(error_in("300 es", "int i; o[i];", "out lowp vec4 o[2];", Stage::kFragment),
              HasSubstr("fragment outputs"));
}

TEST(Subscripts, LetATessellationControlShaderWriteOnlyItsOwnVertex) {
  const auto error = [](const char* body) {
    return error_in("450", body, "layout(vertices = 3) out; patch out float p[2]; out float v[];",
                    Stage::kTessellationControl);
  };
  EXPECT_THAT(error("gl_out[gl_InvocationID].gl_Position.x = gl_out[0].gl_Position.y; p[1] = 1.0;"), IsEmpty());
  EXPECT_THAT(error("gl_out[0].gl_Position.x = 1.0;"), HasSubstr("not gl_InvocationID"));
  EXPECT_THAT(error("v = float[](1, 2, 3);"), HasSubstr("the other vertices"));
}

TEST(Subscripts, OfDescriptorsStayNonUniformInTheSsaIr) {
  const auto shader = test::compile_tree(R"(
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 1) buffer Many { uint word; } many[];
    void main() { w[w[1]] = many[nonuniformEXT(w[0])].word; })");
  EXPECT_THAT(to_string(**tree::tree_to_ssa(*shader)), HasSubstr("non_uniform @many"));
}

TEST(Swizzles, AreOfOneSetAndWithinTheVector) {
  EXPECT_THAT(error_in("450", "vec4 v; v.xg;"), HasSubstr("'xg' is not a swizzle"));
  EXPECT_THAT(error_in("450", "vec4 v; v.xxxxx;"), HasSubstr("is not a swizzle"));
  EXPECT_THAT(error_in("450", "vec4 v; v.xy.z;"), HasSubstr("'vec2' has no component 'z'"));
  EXPECT_THAT(error_in("450", "mat2 m; m.x;"), HasSubstr("'mat2' has no member 'x'"));
  EXPECT_THAT(error_in("410", "float f; f.xx;"), HasSubstr("a swizzle of a scalar needs"));
  EXPECT_THAT(error_in("420", "float f; f.xx;"), IsEmpty());
}

TEST(Length, IsKnownFromTheTypeTheBufferOrLinking) {
  EXPECT_THAT(results_of(R"(float late[];
  void main() { w[0] = mat3x2(1).length(); w[1] = w.length(); w[2] = late.length(); late[6] = 1.0; })",
                         4),
              ElementsAre(3, 4, 7, 0));
  EXPECT_THAT(error_in("330", "a.length();", "float a[];"), HasSubstr("has no size yet"));
  EXPECT_THAT(error_in("330", "vec2(1).length();"), HasSubstr("needs GLSL 4.20"));
  EXPECT_THAT(error_in("450", "vec2(1).length(1);"), HasSubstr("takes no arguments"));
}

TEST(Constructors, TakeComponentsInOrderAndConvertThem) {
  EXPECT_THAT(results_of(R"(void main() {
    ivec4 v = ivec4(true, vec2(2.5, 3), mat2(4, 5, 6, 7));
    mat3 m = mat3(mat2(8));
    for (int i = 0; i < 4; ++i) w[i] = v[i];
    w[4] = uint(m[1][1]); w[5] = uint(m[2][2]); w[6] = uint(m[1]);
  })",
                         7),
              ElementsAre(1, 2, 3, 4, 8, 1, 0));
}

TEST(Constructors, NeedJustEnough) {
  for (const auto& [body, message] : {std::pair{"vec4(1, 2);", "needs 4 components, but is given 2"},
                                      {"float();", "is given 0"},
                                      {"vec2(vec2(1), 3);", "too many arguments"},
                                      {"mat3(mat2(1), 1);", "takes no other argument"},
                                      {"vec2(S(1, 2));", "cannot be made from 'S'"},
                                      {"S(1);", "is made of 2 values, not 1"},
                                      {"S(1, 2.0);", "does not convert to 'int'"},
                                      {"int[]();", "at least 1"},
                                      {"int[][](int[](1), int[](1, 2));", "does not convert to 'int[1]'"}}) {
    EXPECT_THAT(error_in("450", body, "struct S { float a; int b; };"), HasSubstr(message)) << body;
  }
}

TEST(Constructors, JoinATextureAndASamplerOnlyAtABuiltInCall) {
  const auto error = [](const char* body) {
    return error_of(std::string(R"(layout(binding = 1) uniform texture2D t; layout(binding = 2) uniform sampler s;
      void f(sampler2D p) {} void main() { )") +
                    body + " }");
  };
  EXPECT_THAT(error("w[0] = uint(textureLod(sampler2DShadow(t, s), vec3(0), 0));"), IsEmpty());
  EXPECT_THAT(error("f(sampler2D(t, s));"), testing::Not(IsEmpty()));
  EXPECT_THAT(error("sampler3D(t, s);"), testing::Not(IsEmpty()));
}

TEST(InitializerLists, NestAndGiveArraysTheirSizes) {
  EXPECT_THAT(results_of(R"(struct S { mat2 m; int a[2]; };
  void main() {
    S s[][] = {{{{{1, 2}, vec2(3, 4)}, {5, 6}}}, {S(mat2(7), int[](8, 9))},};
    w[0] = s.length(); w[1] = s[0].length(); w[2] = uint(s[0][0].m[1].x); w[3] = s[1][0].a[1];
  })",
                         4),
              ElementsAre(2, 1, 3, 9));
  EXPECT_THAT(error_in("450", "vec4 v = {vec2(1), 2, 3};"), HasSubstr("is made of 4 values, not 3"));
  EXPECT_THAT(error_in("450", "float f = {1};"), HasSubstr("cannot be initialised by a list"));
  EXPECT_THAT(error_in("410", "vec2 v = {1, 2};"), HasSubstr("needs GLSL 4.20"));
}

}  // namespace
}  // namespace shakedown::glsl::code
