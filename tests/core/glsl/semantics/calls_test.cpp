// Overloads, the passing of arguments, and what linking does for `precise` and for handles in structs.

#include "tests/core/glsl/semantics/code_support.h"

namespace shakedown::glsl::code {
namespace {

TEST(Overloads, PreferExactThenFloatThenDouble) {
  EXPECT_THAT(results_of(R"(
    int f(float a) { return 1; } int f(double a) { return 2; }
    int g(float a, int b) { return 3; } int g(float a, float b) { return 4; }
    int h(int a) { return 5; } int h(int64_t a) { return 6; }
    void main() { w[0] = f(1); w[1] = f(1.0lf); w[2] = g(1, 1); w[3] = g(1, 1u); w[4] = h(1s); })",
                         5),
              ElementsAre(1, 2, 3, 4, 5));
}

TEST(Overloads, AreFoundAmongThoseOfOtherShapes) {
  EXPECT_THAT(results_of(R"(struct A { int a; }; struct B { int b; };
    int f(A a, float x) { return 1; } int f(B b, float x) { return 2; } int f(int a[4]) { return 3; }
    int f(dvec4 v) { return 4; } int f(dmat2 m) { return 5; } int f(dmat3x2 m); int f(dmat2x3 m) { return 7; }
    int f(dmat3x2 m) { return 6; }
    void main() {
      w[0] = f(A(0), 1); w[1] = f(B(0), 1u); w[2] = f(int[](1, 2, 3, 4)); w[3] = f(ivec4(0));
      w[4] = f(mat2(1)); w[5] = f(mat3x2(1)); w[6] = f(mat2x3(1));
    })",
                         7),
              ElementsAre(1, 2, 3, 4, 5, 6, 7));
}

TEST(Overloads, AreAmbiguousUnlessOneIsBestForEveryArgument) {
  const char* crossed = "void f(float a, int b) {} void f(int a, float b) {}";
  const char* ordered = "void f(float a, int b) {} void f(float a, float b) {}";
  EXPECT_THAT(error_in("450", "f(1, 1);", crossed), HasSubstr("'f(int, int)' is ambiguous"));
  EXPECT_THAT(error_in("330", "f(1, 1);", ordered), HasSubstr("is ambiguous"));
  EXPECT_THAT(error_in("400", "f(1, 1);", ordered), IsEmpty());
  EXPECT_THAT(error_in("450", "f(true);", ordered), HasSubstr("no function matches the call 'f(bool)'"));
}

TEST(Overloads, HideBuiltInsOnlyBeforeVersion130) {
  const char* mine = "bool sin(bool b) { return b; }";
  EXPECT_THAT(error_in("120", "sin(1.0);", mine), HasSubstr("no function matches"));
  EXPECT_THAT(error_in("130", "sin(1.0); sin(true);", mine), IsEmpty());
  EXPECT_THAT(error_in("130", "float sin; sin(1.0);"), HasSubstr("'sin' is not a function"));
  EXPECT_THAT(error_in("130", "nothing(1.0);"), HasSubstr("no function 'nothing'"));
}

TEST(Arguments, AreCopiedInAndOut) {
  EXPECT_THAT(results_of(R"(int g = 1;
    int f(inout int a, out int b, int c) { a += 10; b = g; c = 0; return a; }
    void main() { float converted; int kept = 5; w[0] = f(g, converted, kept); w[1] = g; w[2] = uint(converted); w[3] = kept; })",
                         4),
              ElementsAre(11, 11, 1, 5));
}

TEST(Arguments, GoBackToThePlaceThatTheyNamedAtTheCall) {
  EXPECT_THAT(results_of(R"(int i = 0;
    void f(out uint a, int ignored, out uint b) { i = 3; a = 7; b = 8; }
    void main() { f(w[i], i++, w[i]); float x = 2.5; w[2] = uint(2 * modf(x, x)); w[3] = uint(x); })",
                         4),
              ElementsAre(7, 8, 1, 2));
}

TEST(Arguments, MustBeWhatTheParameterNeeds) {
  const char* globals = R"(in vec2 i; uniform sampler2D s; buffer B { int m; readonly int r; };
    layout(r32i) readonly uniform iimage2D reads; writeonly uniform iimage2D writes;
    void o(out float f) {} void io(inout float f) {} void take(iimage2D image) {})";
  for (const auto& [body, message] : {std::pair{"o(1.0);", "cannot write"},
                                      {"int n; io(n);", "no function matches"},
                                      {"textureOffset(s, i, ivec2(i));", "must be a constant expression"},
                                      {"interpolateAtCentroid(i + i);", "must be an input"},
                                      {"int n; atomicAdd(n, 1);", "must be in a storage block"},
                                      {"atomicAdd(m, 1u);", "no function matches"},
                                      {"atomicAdd(r, 1);", "it is readonly"},
                                      {"imageLoad(writes, ivec2(0));", "cannot read a writeonly image"},
                                      {"imageAtomicAdd(reads, ivec2(0), 1);", "cannot write to a readonly image"},
                                      {"take(reads);", "the argument is readonly, but the parameter is not"}}) {
    EXPECT_THAT(error_in("450", body, globals, Stage::kFragment), HasSubstr(message)) << body;
  }
}

TEST(Arguments, MayLoseRestrictFromVersion420) {
  const char* globals = R"(#extension GL_ARB_shader_image_load_store : require
    restrict writeonly uniform image2D image; void take(writeonly image2D p) {})";
  EXPECT_THAT(error_in("150", "take(image);", globals), HasSubstr("the argument is restrict"));
  EXPECT_THAT(error_in("420", "take(image);", globals), IsEmpty());
}

TEST(Calls, OfAPatchBarrierMustBeReachedByEveryInvocation) {
  const auto error = [](const char* body) {
    return error_in("450", body, "layout(vertices = 3) out; bool b;", Stage::kTessellationControl);
  };
  EXPECT_THAT(error("if (b) b = false; { barrier(); }"), IsEmpty());
  EXPECT_THAT(error("if (b) barrier();"), HasSubstr("outside all control flow"));
  EXPECT_THAT(error("if (b) return; barrier();"), HasSubstr("after a return"));
}

TEST(Calls, OfFtransformMultiplyTheVertexByTheMatrix) {
  const auto shader =
      test::compile_tree("#version 110\nvoid main() { gl_Position = ftransform(); }", {}, Stage::kVertex);
  ASSERT_EQ(test::all<tree::Product>(shader).size(), 1);
  EXPECT_EQ(tree::variable_of(test::all<tree::Product>(shader)[0]->right())->name.view(), "gl_Vertex");
  EXPECT_THAT(error_in("150", "ftransform();"), HasSubstr("no function 'ftransform'"));
}

TEST(Calls, ThroughASubroutineUniformPassItsValueToTheDispatcher) {
  const char* globals = R"(subroutine float Shade(float x);
    subroutine(Shade) float half_of(float x) { return x / 2; }
    subroutine uniform Shade one, many[2];)";
  EXPECT_THAT(error_in("400", "int i; gl_Position.x = one(1) + many[i++ % many.length()](2.0);", globals), IsEmpty());
  EXPECT_THAT(error_in("400", "many(1.0);", globals), HasSubstr("an array of subroutines cannot be called"));
  EXPECT_THAT(error_in("400", "uint u = many[0];", globals), HasSubstr("can only be called"));
}

TEST(Precise, ReachesWhatFlowsIntoTheVariableInTheSameFunction) {
  const auto shader = test::compile_tree(R"(
    float callee(float x) { return x / 3.0; }
    precise float result(float x) { return -x; }
    void main() {
      float a = float(w[0]), product = a * a, condition = a - 1.0;
      precise float sum = condition > 0.0 ? product + callee(a) : result(a);
      w[0] = uint(sum / 2.0);
    })");
  std::vector<std::string_view> precise;
  for (const tree::Operation* operation : test::all<tree::Operation>(shader)) {
    if (operation->is_precise()) precise.push_back(operation->info().name);
  }
  EXPECT_THAT(precise, testing::UnorderedElementsAre("fmul", "fadd", "fneg"));
}

TEST(Precise, ReachesALaterWriteOnlyRoundALoop) {
  const auto shader = test::compile_tree(R"(void main() {
    float a = float(w[0]);
    precise float kept;
    for (int i = 0; i < 2; ++i) { kept = a; a *= 3.0; }
    a += kept;
    w[0] = uint(a);
  })");
  for (const tree::Operation* operation : test::all<tree::Operation>(shader)) {
    EXPECT_EQ(operation->is_precise(), operation->op() == ssa::Op::kFMul) << operation->info().name;
  }
}

TEST(HandlesInStructs, BecomeUniformsAndParametersOfTheirOwn) {
  const auto shader = test::compile_tree(R"(#version 400
    struct Maps { sampler2D map[2]; };
    struct Layer { Maps maps; float weight; int next; };
    uniform Layer layers[3];
    vec4 look(Maps maps, int i) { return texture(maps.map[i], vec2(0)); }
    vec4 weigh(Layer layer, int i) { return layer.weight * look(layer.maps, i); }
    void main() { gl_Position = weigh(layers[layers[0].next], 1); })",
                                         {}, Stage::kVertex);

  std::vector<std::string> uniforms;
  for (const tree::Variable& global : shader->globals()) {
    if (global.name.view().starts_with("layers")) {
      uniforms.push_back(std::string(global.name.view()) + " " + std::to_string(global.type->scalar_count));
    }
  }
  EXPECT_THAT(uniforms, ElementsAre("layers 6", "layers.maps.map 6"));
  EXPECT_THAT(test::run_checked(shader, "inline_calls"), test::ChangedAndClean());
}

TEST(Calls, InWithOutIsInout) {
  EXPECT_THAT(results_of("void f(inout uint x); void f(in out uint x) { x += 1u; } void g(out in uint x) { x *= 2u; }"
                         "void main() { f(w[0]); g(w[0]); }",
                         1, {4}),
              ElementsAre(10));
  EXPECT_THAT(error_in("450", "", "void f(in inout int x) {}"), HasSubstr("cannot be combined"));
  EXPECT_THAT(error_in("450", "", "in out float x;"), HasSubstr("only a parameter"));
}

TEST(Calls, EachExtensionHasItsOwnPromotions) {
  const auto chosen = [](const std::string& extension, const std::string& other, const std::string& best,
                         const std::string& argument) {
    return results_of("#version 450\n#extension " + extension + " : require\nbuffer B { uint w[]; };" + "uint f(" +
                          other + " x) { return 1u; } uint f(" + best + " x) { return 2u; }" +
                          "void main() { w[0] = f(" + argument + "); }",
                      1);
  };
  EXPECT_THAT(chosen("GL_EXT_shader_explicit_arithmetic_types", "float", "double", "1.0hf"), ElementsAre(2));
  EXPECT_THAT(chosen("GL_AMD_gpu_shader_half_float", "double", "float", "1.0hf"), ElementsAre(2));
  EXPECT_THAT(chosen("GL_ARB_gpu_shader_int64", "float", "int64_t", "1"), ElementsAre(2));
  EXPECT_THAT(chosen("GL_ARB_gpu_shader_int64", "float", "uint64_t", "1u"), ElementsAre(2));
}

TEST(Calls, TheDerivativeOfAnyConstantExpressionIsAConstantZero) {
  EXPECT_EQ(error_in("450", "const float x = 1.0; float a[1 + int(dFdx(x) + fwidth(x > 0.0 ? x : 2.0))] = {1.0};", "",
                     Stage::kFragment),
            "");
}

}  // namespace
}  // namespace shakedown::glsl::code
