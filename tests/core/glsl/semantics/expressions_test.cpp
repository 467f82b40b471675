// Operators, conversions, assignments, the order of evaluation, and constant expressions.

#include "tests/core/glsl/semantics/code_support.h"

namespace shakedown::glsl::code {
namespace {

TEST(Operators, ReadIntegersByTheirSign) {
  EXPECT_THAT(results_of(R"(void main() {
    uint u = w[0]; int i = int(u);
    w[0] = i / 2; w[1] = u / 0x10000000u; w[2] = i >> 1u; w[3] = u >> 28; w[4] = uint(i < 0); w[5] = uint(u > 0u);
  })",
                         6, {-8U}),
              ElementsAre(-4, 15, -4, 15, 1, 1));
}

TEST(Operators, MultiplyMatricesByLinearAlgebraAndAddThemByComponent) {
  EXPECT_THAT(results_of(R"(void main() {
    mat2 m = mat2(1, 2, 3, 4);
    vec2 column = m * ivec2(1, 0), row = vec2(1, 0) * m;
    w[0] = uint(column.y); w[1] = uint(row.y); w[2] = uint((m * m)[0][0]); w[3] = uint((m + m - 1)[1][1]);
    row *= m; m++; w[4] = uint(row.x); w[5] = uint((-m)[0][0] + 10);
  })",
                         6),
              ElementsAre(2, 3, 7, 7, 7, 8));
}

TEST(Operators, CompareWholeComposites) {
  EXPECT_THAT(results_of(R"(struct S { int a[2]; vec2 v; };
  void main() {
    S s = S(int[](1, 2), vec2(3)), t = s;
    w[0] = uint(s == t); t.a[1] = 5; w[1] = uint(s == t); w[2] = uint(s != t); w[3] = uint(s.v == ivec2(3));
  })",
                         4),
              ElementsAre(1, 0, 1, 1));
}

TEST(Operators, RefuseOperandsThatDoNotFit) {
  for (const char* expression : {"vec2(1) + vec3(1)", "mat2(1) * vec3(1)", "mat2(1) + vec2(1)", "vec2(1) < vec2(2)",
                                 "1.0 % 2.0", "1 << ivec2(1)", "1 << 1.0", "true + true", "!1", "!bvec2(true)", "~1.0",
                                 "-true", "1 ^^ 1", "1 && true", "1 == ivec2(1)", "int[](1) + int[](1)", "s == s"}) {
    EXPECT_THAT(error_in("450", std::string(expression) + ";", "uniform sampler2D s;"), HasSubstr("the operator '"))
        << expression;
  }
}

TEST(Operators, OnIntegersAloneNeedVersion130) {
  EXPECT_THAT(error_in("120", "5 % 2;"), HasSubstr("the operator '%' needs GLSL 1.30"));
  EXPECT_THAT(error_in("100", "int i = 1; i <<= 1;"), HasSubstr("the operator '<<' needs"));
  EXPECT_THAT(error_in("130", "~5 % 2;"), IsEmpty());
}

TEST(Conversions, ComeWithTheirVersions) {
  EXPECT_THAT(error_in("110", "float f = 1;"), HasSubstr("'int', which does not convert to 'float'"));
  EXPECT_THAT(error_in("320 es", "float f = 1;"), HasSubstr("does not convert"));
  EXPECT_THAT(error_in("120", "vec2 f = ivec2(1);"), IsEmpty());
  EXPECT_THAT(error_in("330", "uint u = 1;"), HasSubstr("does not convert"));
  EXPECT_THAT(error_in("400", "uint u = 1; dmat2 d = mat2(u);"), IsEmpty());
}

TEST(Conversions, NeverNarrowOrReachInsideAnArray) {
  for (const char* body : {"int i = 1u;", "float f = 1.0lf;", "int i; i += 1.0;", "float a[1] = int[](1);",
                           "bool b = 1;", "float f; f *= vec2(1);", "mat2x3 m = mat3x2(1);"}) {
    EXPECT_THAT(error_in("450", body), HasSubstr("does not convert")) << body;
  }
}

TEST(Conversions, WidenSizedIntegersByTheirOwnSign) {
  EXPECT_THAT(results_of(R"(void main() {
    int8_t s = int8_t(w[0]); uint8_t u = uint8_t(w[0]);
    int64_t wide = s;
    w[0] = s + 0; w[1] = u + 0; w[2] = uint(wide >> 40); w[3] = uint(u * 1.0hf);
  })",
                         4, {0xff}),
              ElementsAre(-1, 255, -1, 255));
}

TEST(Assignments, GiveTheValueStored) {
  EXPECT_THAT(results_of(R"(void main() {
    int a[2] = int[](0, 7), i = 3;
    w[0] = a[a[0]] = 1; w[1] = i++; w[2] = ++i; w[3] = (i *= 2) + 1; w[4] = i--; w[5] = i;
  })",
                         6),
              ElementsAre(1, 3, 5, 11, 10, 9));
}

TEST(Assignments, WriteThroughSwizzlesOfSwizzles) {
  EXPECT_THAT(results_of(R"(void main() {
    uvec4 v = uvec4(1, 2, 3, 4);
    v.wzy.zx += uvec2(10, 20); v.zx[w[0]] = 9;
    for (int i = 0; i < 4; ++i) w[i] = v[i];
  })",
                         4),
              ElementsAre(1, 12, 9, 24));
}

TEST(Assignments, SayWhyATargetCannotBeWritten) {
  const char* globals =
      "uniform float u; in float i; const float c = 1.0; uniform sampler2D s;"
      "buffer B { readonly float r; writeonly float o; };";
  for (const auto& [body, reason] : {std::pair{"u = 1.0;", "'u': it is a uniform"},
                                     {"i++;", "it is an input"},
                                     {"c += 1.0;", "it is const"},
                                     {"s = s;", "opaque"},
                                     {"r = 1.0;", "it is readonly"},
                                     {"o += 1.0;", "cannot read what is writeonly"},
                                     {"vec2 v; v.xx.x = 1.0;", "repeats a component"},
                                     {"float f; (f, f) = 1.0;", "not a variable"},
                                     {"float f; +f = 1.0;", "not a variable"},
                                     {"float f; float(f) = 1.0;", "not a variable"},
                                     {"float f; ++f++;", "not a variable"}}) {
    EXPECT_THAT(error_in("450", body, globals), HasSubstr(reason)) << body;
  }
}

TEST(Assignments, OfArraysNeedVersion120) {
  EXPECT_THAT(error_in("110", "float a[2], b[2]; a = b;"), HasSubstr("assigning an array needs"));
  EXPECT_THAT(error_in("100", "float a[2], b[2]; a == b;"), HasSubstr("comparing arrays needs"));
}

TEST(Order, AnOperandIsReadBeforeTheEffectsOfTheNext) {
  EXPECT_THAT(results_of(R"(int g = 1;
  int bump() { return g *= 10; }
  int first(int a, int b) { return a; }
  void main() {
    w[0] = g + bump(); w[1] = ivec2(g, bump()).x; w[2] = first(g, bump());
    int list[] = {g, bump()};
    w[3] = list[0]; w[4] = ivec2(g)[bump() * 0];
  })",
                         5),
              ElementsAre(11, 10, 100, 1000, 10000));
}

TEST(Order, ATargetIsIndexedOnceAndBeforeTheRightSide) {
  EXPECT_THAT(results_of("void main() { int i = 0; w[i] = ++i; w[i++] += 5; w[i]++; w[3] = i; }", 4),
              ElementsAre(1, 5, 1, 2));
}

TEST(Order, ConditionalOperatorsSkipTheEffectsOfWhatTheyDoNotNeed) {
  EXPECT_THAT(results_of(R"(void main() {
    bool no = w[0] != 0;
    no && ++w[0] > 0; !no || ++w[1] > 0; no || ++w[2] > 0; no ^^ ++w[3] > 0;
    w[6] = uint(no ? w[4]++ : ++w[5] + 1.0);
  })",
                         7),
              ElementsAre(0, 0, 1, 1, 0, 1, 2));
}

TEST(Conditional, NeedsABoolAndArmsOfOneType) {
  EXPECT_THAT(error_in("450", "1 ? 2 : 3;"), HasSubstr("a condition must be a 'bool', not 'int'"));
  EXPECT_THAT(error_in("450", "true ? 2 : vec2(3);"), HasSubstr("cannot choose between 'int' and 'vec2'"));
  EXPECT_THAT(error_in("450", "true ? s : s;", "uniform sampler2D s;"), HasSubstr("does not take 'sampler2D'"));
  EXPECT_THAT(error_in("450", "true ? f() : f();", "void f() {}"), IsEmpty());
  EXPECT_THAT(error_in("450", "1 + f();", "void f() {}"), HasSubstr("the expression is void"));
}

TEST(ConstantExpressions, IncludeConditionalsBuiltInCallsAndParts) {
  EXPECT_THAT(results_of(R"(struct S { int a[2]; };
  const S s = S(int[](2, 3));
  const bool yes = false || s.a[0] == 2 && true;
  void main() {
    int a[yes ? s.a[1] : 1 / 0], b[max(ivec2(4, 5), 1).y], c[(yes ? s : S(int[](0, 0))).a[0] + a.length()];
    w[0] = a.length(); w[1] = b.length(); w[2] = c.length(); w[3] = uint(yes);
  })",
                         4),
              ElementsAre(3, 5, 5, 1));
}

TEST(ConstantExpressions, FollowTheRulesOfTheVersion) {
  EXPECT_THAT(error_in("100", "float a[(1, 2)];"), IsEmpty());
  EXPECT_THAT(error_in("300 es", "float a[(1, 2)];"), HasSubstr("must be a constant expression"));
  EXPECT_THAT(error_in("110", "float a[int(abs(2.0))];"), HasSubstr("must be a constant expression"));
  EXPECT_THAT(error_in("120", "float a[int(abs(2.0))];"), IsEmpty());
  EXPECT_THAT(error_in("450", "int i = 1; float a[true ? 1 : i];"), HasSubstr("must be a constant expression"));
  EXPECT_THAT(error_in("450", "float a[2.0];"), HasSubstr("must be an integer, not 'float'"));
}

TEST(ConstantExpressions, AreLeftForThePassesWhereNoValueIsNeeded) {
  EXPECT_THAT(test::operations(test::compile_tree("void main() { w[1 + 1] = 2u * 3u; }")),
              testing::AllOf(testing::Contains("imul"), testing::Not(testing::Contains("iadd"))));
}

TEST(Operators, OperandsMayMeetInAThirdType) {
  constexpr std::string_view kLong = "#extension GL_ARB_gpu_shader_int64 : require";
  EXPECT_EQ(error_in("450", "uint64_t a = 1l * 2u; double b = 1l * 2.0; bool c = 1l < 2u;", kLong), "");
  EXPECT_THAT(error_in("450", "int64_t a = 1l * 2u;", kLong), HasSubstr("has type 'uint64_t'"));
  EXPECT_THAT(error_in("450", "float a = 1ul * 2.0;", kLong), HasSubstr("has type 'double'"));
  EXPECT_THAT(error_in("450", "1l == 2u;", kLong), HasSubstr("does not take"));
  EXPECT_THAT(error_in("330", "1 + 2u;"), HasSubstr("does not take"));
}

TEST(Operators, TheCommaTakesNoOpaqueType) {
  EXPECT_THAT(error_in("450", "textureSize((0, s), 0);", "uniform sampler2D s;"), HasSubstr("opaque"));
}

}  // namespace
}  // namespace shakedown::glsl::code
