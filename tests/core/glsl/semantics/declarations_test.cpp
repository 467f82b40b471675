// Variables, types, qualifiers and functions.

#include <string>

#include "core/glsl/built_ins/types.h"
#include "tests/core/glsl/semantics/declaration_support.h"

namespace shakedown::glsl::declarations {
namespace {

TEST(Declarations, QualifiersComeInOneOrderUntilTheLanguageFreesIt) {
  expect({
      {{"130"}, "invariant flat centroid out highp float x;"},
      {{"130"}, "out flat float x;", "'flat' after 'out' needs GLSL 4.20"},
      {{"330"}, "in layout(location = 0) vec4 x;", "'location' after 'in'"},
      {{"130"}, "void f(in const float x) {}", "'const' after 'in'"},
      {{"130 ARB_shading_language_420pack"}, "highp out flat invariant float x;"},
      {{"310 es"}, "out layout(location = 0) flat int x;"},
      {{"420"}, "flat smooth out float x;", "'smooth' cannot be combined with 'flat'"},
      {{"420"}, "const const int x = 1;", "duplicate 'const'"},
  });
}

TEST(Declarations, EachPlaceTakesItsOwnQualifiers) {
  expect({
      {{"130"}, "void main() { uniform float x; }", "'uniform' cannot qualify a local variable"},
      {{"130"}, "struct S { const float x; };", "a member of a struct"},
      {{"130"}, "const uniform float x = 1.0;", "'const' cannot qualify a uniform"},
      {{"130"}, "const float f() { return 1.0; }", "a function's result"},
      {{"130"}, "void f(uniform float x) {}", "'uniform' cannot qualify a parameter"},
      {{"130"}, "inout float x;", "only a parameter"},
      {{"120"}, "in vec4 x;", "'in' at global scope needs GLSL 1.30"},
      {{"120", kFragment}, "attribute vec4 x;", "not allowed in this stage"},
      {{"430"}, "shared int x;", "only a compute shader"},
      {{"430"}, "buffer int x;", "a member of a block"},
      {{"430"}, "readonly uniform sampler2D s;", "'readonly' cannot qualify a uniform of type 'sampler2D'"},
      {{"430"}, "struct S { int a; }; const S; uniform float; float;"},
      {{"430"}, "invariant in float;", "cannot be invariant"},
  });
}

TEST(Declarations, LayoutQualifiersFollowTheirVersions) {
  expect({
      {{"330"}, "layout(LOCATION = 1) in vec4 x;"},
      {{"300 es"}, "layout(LOCATION = 1) in vec4 x;", "unknown layout qualifier"},
      {{"330"}, "layout(location) in vec4 x;", "needs a value"},
      {{"330"}, "layout(std140 = 1) uniform;", "takes no value"},
      {{"330"}, "layout(location = 1 + 1) in vec4 x;", "an expression in a layout qualifier needs GLSL 4.40"},
      {{"440"}, "layout(location = 1 - 2) in vec4 x;", "cannot be negative"},
      {{"330"}, "layout(location = 1, location = 2) in vec4 x;", "in one layout"},
      {{"330"}, "layout(std140) layout(row_major) uniform;", "a second 'layout'"},
      {{"450"}, "layout(set = 0) uniform sampler2D s;", "only for Vulkan"},
      {vulkan(), "layout(packed) uniform;", "not allowed in Vulkan"},
  });
  const auto shader = linked({"440"}, {"layout(location = 1, location = 2) layout(location = 3) in vec4 x;"});
  EXPECT_EQ(global(shader, "x").decoration(spv::Decoration::Location), 3U);
}

TEST(Declarations, PrecisionHasDefaultsThatEndWithTheirScope) {
  expect({
      {{"100"}, "float x; uniform sampler2D s;"},
      {{"100", kFragment}, "int i; float x;", "'float' has no default precision"},
      {{"100", kFragment}, "void f() { precision lowp float; { vec2 v; } }"},
      {{"100", kFragment}, "void f() { { precision lowp float; } vec2 v; }", "no default precision"},
      {{"100", kFragment}, "struct S { float x; };", "no default precision"},
      {{"300 es"}, "uniform sampler3D s;", "'sampler3D' has no default precision"},
      {{"300 es"}, "precision lowp sampler3D; uniform sampler3D s[2];"},
      {{"300 es"}, "precision highp uint;", "and not 'uint'"},
      {{"130"}, "lowp bool b;", "'lowp' cannot qualify type 'bool'"},
      {{"310 es"}, "layout(binding = 0) uniform lowp atomic_uint c;", "'lowp' cannot qualify"},
  });
}

TEST(Declarations, NamesAreUniqueInTheirScope) {
  expect({
      {{"120"}, "int x; float x;", "redefinition of 'x'"},
      {{"120"}, "void f(int x) { int x; }", "redefinition of 'x'"},
      {{"120"}, "void f(int x) { { int x; } }"},
      {{"120"}, "int f; void f() {}", "redefinition of 'f'"},
      {{"110"}, "int f; int f(int x) { return x; } void main() { int f = f(1); f = f(f); }"},
      {{"110"}, "void main() { float exp = 1.0; exp = exp(exp); }"},
      {{"120"}, "struct S { int S; }; void f() { S S; }"},
      {{"120"}, "struct S { int a, a; };", "duplicate member 'a'"},
      {{"120"}, "float gl_Mine;", "reserved prefix"},
      {{"110"}, "void main() { gl_LightSourceParameters light = gl_LightSource[0]; }"},
  });
  const auto shader = test::compile_tree("void main() { uint x = 7u; { uint x = x + 1u; w[0] = x; } }");
  EXPECT_EQ(test::words_after(shader, {0}), "00000008");
}

TEST(Declarations, StructsAndArraysAreWellFormed) {
  expect({
      {{"110"}, "struct A { struct B { int x; } b; };"},
      {{"120"}, "struct A { struct B { int x; } b; };", "cannot be defined inside a struct"},
      {{"120"}, "struct A { int x[]; };", "needs a size"},
      {{"120"}, "void x;", "cannot be of type 'void'"},
      {{"120"}, "int a[0];", "must be positive"},
      {{"120"}, "int[2] a[2];", "an array of arrays needs GLSL 4.30"},
      {{"430"}, "int a[2][];", "only the outermost dimension"},
      {{"300 es"}, "int a[];", "needs a size"},
      {{"120"}, "int a[]; void f() { a[3] = 1; } int a[4];"},
      {{"120"}, "int a[]; void f() { a[3] = 1; } int a[3];", "has been indexed with 3"},
      {{"120"}, "int a[2]; int a[2];", "redefinition"},
      {{"120"}, "sampler2D s;", "must be a uniform"},
  });
}

TEST(Declarations, ArraysTakeTheirSizesFromInitialisersAndIndices) {
  const auto shader = linked({"430"}, {R"(
      int[][] given = {{1, 2, 3}, {4, 5, 6}};
      uniform vec2 indexed[];
      out Block { float member[]; };
      void main() { float local[]; local[6] = indexed[4].x; member[2] = local[6]; })"});
  EXPECT_EQ(type_name(*global(shader, "given").type), "int[2][3]");
  EXPECT_EQ(type_name(*global(shader, "indexed").type), "vec2[5]");
  EXPECT_EQ(type_name(global(shader, "Block").type->child(0)), "float[3]");
  EXPECT_EQ(type_name(*shader->entry_point().locals().first()->type), "float[7]");
}

TEST(Declarations, InitialisersAreConstantWhereTheyMustBe) {
  expect({
      {{"120"}, "uniform float u; float x = u;"},
      {{"300 es"}, "uniform float u; float x = u;", "must be a constant expression"},
      {{"300 es EXT_shader_non_constant_global_initializers"}, "uniform float u; float x = u;"},
      {{"420"}, "uniform float u; const float x = u;", "must be a constant expression"},
      {{"420"}, "void f(float u) { const float x = u; }"},
      {{"410"}, "void f(float u) { const float x = u; }", "must be a constant expression"},
      {{"120"}, "const int x;", "needs an initialiser"},
      {{"110"}, "uniform float u = 1.0;", "an initialiser on a uniform needs GLSL 1.20"},
      {{"130"}, "out float x = 1.0;", "cannot have an initialiser"},
  });
  EXPECT_THAT(global(linked({"120"}, {"uniform ivec2 u = ivec2(3, 2 * 2);"}), "u").initializer.span(),
              ElementsAre(3, 4));
}

TEST(Declarations, GlobalsAreInitialisedInOrderBeforeMain) {
  const auto shader = test::compile_tree(R"(
      layout(constant_id = 3) const uint kStep = 2u;
      uint next() { return w[0] += kStep; }
      uint a = next(), b = next();
      void main() { w[1] = a; w[2] = b; })");
  EXPECT_EQ(test::words_after(shader, {1, 0, 0}), "00000005 00000003 00000005");
}

TEST(Declarations, InvariantAndPreciseComeBeforeAnyUse) {
  expect({
      {{"120"}, "varying vec4 v; invariant v, gl_Position;"},
      {{"120"}, "void f() { gl_Position = vec4(0); } invariant gl_Position;", "after its use"},
      {{"120"}, "uniform vec4 u; invariant u;", "only an output"},
      {{"120"}, "varying vec4 v; void f() { invariant v; }", "only at global scope"},
      {{"410", kFragment}, "invariant in vec4 v;"},
      {{"420", kFragment}, "invariant in vec4 v;", "cannot be invariant"},
      {{"400"}, "void f(out float x) { precise x; x = 1.0; }"},
      {{"400"}, "float x; void f() { precise x; }", "the scope that declares it"},
      {{"400"}, "out vec4 v; flat v;", "already declared"},
      {{"300 es", kFragment}, "#pragma STDGL invariant(all)", "not allowed in a fragment shader"},
  });
}

TEST(Declarations, FunctionsAgreeWithTheirPrototypes) {
  expect({
      {{"120"}, "int f(int); int f(int); int f(int) { return 1; } int f(int x);"},
      {{"100"}, "int f(int); int f(int);", "a second prototype"},
      {{"120"}, "int f(); float f();", "return type"},
      {{"120"}, "void f(int x); void f(out int x) {}", "parameter qualifiers"},
      {{"100"}, "void f(lowp int x); void f(int x) {}", "precisions"},
      {{"120"}, "void f() {} void f(void) {}", "redefinition of function"},
      {{"120"}, "void f(void, int x);", "'void' must stand alone"},
      {{"120"}, "void f(const out int x);", "cannot be 'const'"},
      {{"120"}, "void f(out sampler2D s);", "opaque"},
      {{"110"}, "void f(out int a[2]);", "needs GLSL 1.20"},
      {{"120"}, "int main() { return 0; }", "'void main()'"},
      {{"110"}, "void main() { void f(); f(); } void f() {}"},
      {{"120"}, "void main() { void f(); }", "only at global scope"},
  });
}

TEST(Declarations, BuiltInFunctionsAreReplacedOnlyWhereTheLanguageSays) {
  expect({
      {{"130"}, "float sin(float x) { return x; }"},
      {{"100"}, "int sin(int x) { return x; }"},
      {{"100"}, "float sin(float x) { return x; }", "cannot be redefined"},
      {{"300 es"}, "int sin(int x) { return x; }", "cannot be overloaded"},
  });
}

TEST(Declarations, ADispatcherComparesTheUniformWithEachSubroutinesIndex) {
  const auto run = [](std::string_view first, std::string_view second) {
    const std::string text = std::string(R"(
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer B { uint w[]; };
        subroutine uint Step(inout uint x);
        subroutine uniform Step steps[2];)")
                                 .append(first)
                                 .append(" subroutine(Step) uint twice(inout uint x) { x *= 2u; return 1u; }")
                                 .append(second)
                                 .append(" subroutine(Step) uint thrice(inout uint x) { x *= 3u; return 2u; }")
                                 .append("void main() { w[1] = steps[1](w[0]); }");
    const auto shader = linked({"430", kCompute}, {text});
    std::vector<int64_t> compared;
    for (const auto* test : test::all<tree::Equality>(shader))
      compared.push_back(*tree::constant_integer(test->right()));
    return compared;
  };
  EXPECT_THAT(run("", ""), ElementsAre(1));
  EXPECT_THAT(run("layout(index = 5)", ""), ElementsAre(0));
  EXPECT_THAT(run("", "layout(index = 7)"), ElementsAre(7));
  expect({
      {{"400"}, "subroutine void T(int); subroutine(T) void f(float x) {}", "does not match subroutine type"},
      {{"400"}, "subroutine(T) void f() {}", "not a subroutine type"},
      {{"400"}, "subroutine void T(); subroutine T u;", "'subroutine uniform'"},
      {{"400"}, "subroutine void T() {}", "cannot have a body"},
  });
}

TEST(Declarations, WhatIsPastALimitIsUnsupported) {
  std::string doubling = "struct S0 { int a; };";
  for (int level = 1; level < 24; ++level) {
    const std::string name = std::to_string(level);
    const std::string inner = std::to_string(level - 1);
    doubling.append("struct S").append(name).append(" { S").append(inner).append(" a, b; };");
  }
  std::string deep = "struct S { int a; }; S a";
  for (int level = 0; level < 64; ++level) deep += "[1]";
  deep += ";";
  expect(
      {
          {{"430"}, "float a[2000000000];", "a variable of more than"},
          {{"430"}, "float a[][2000000000];", "a variable of more than"},
          {{"430"}, "void main() { float a[]; a[2000000000] = 1.0; }", "a variable of more than"},
          {{"430"}, "uniform vec4 a[200000], b[200000];", "uniforms outside blocks"},
          {{"430"}, "buffer B { mat4 a[2000000000][2000000000]; };", "a block of 2 GiB"},
          {{"430"}, "buffer B { int a; } b[2000000000];", "an array of more than"},
          {{"430"}, doubling, "members"},
          {{"430"}, deep, "nested more than"},
          {{"430 EXT_buffer_reference"}, "layout(buffer_reference) buffer B { int a; };", "GL_EXT_buffer_reference"},
      },
      "unsupported");
}

// With no oracles, which would check every one of these values.
TEST(Declarations, ConstantsThatDoubleCannotExhaustMemory) {
  std::string text = "#version 430\nconst mat4 c0 = mat4(1);";
  for (int level = 1; level < 30; ++level) {
    const std::string inner = "c" + std::to_string(level - 1);
    text.append("const mat4 c").append(std::to_string(level));
    for (int dimension = 0; dimension < level; ++dimension) text += "[]";
    text.append(" = {").append(inner).append(level < 16 ? ", " + inner : "").append("};\n");
  }
  const Expected<ast::UnitPtr> unit = parse({"test", text}, {});
  const Expected<Compiled> compiled = compile(std::vector<const ast::Unit*>{unit.value().get()});
  ASSERT_FALSE(compiled);
  EXPECT_EQ(compiled.error().kind, Rejection::Kind::kUnsupported);
  EXPECT_THAT(compiled.error().message, HasSubstr("scalars in all"));
}

TEST(Declarations, OfNothingMayNameAStruct) {
  expect({
      {{"450"}, "struct S { int a; }; void main() { S; S[2]; }"},
      {{"450"}, "struct S { int a; }; void main() { S[0]; }", "must be positive"},
      {{"450"}, "struct S { int a; }; void main() { S + 1; }", "'S' is not a variable"},
  });
}

TEST(Declarations, OfTheSampleMasksMayLeaveOutTheSize) {
  expect({
      {{"450", kFragment},
       "out int gl_SampleMask[]; in int gl_SampleMaskIn[]; void main() { gl_SampleMask = gl_SampleMaskIn; }"},
      {{"450", kFragment}, "out int gl_SampleMask[2];", "cannot be redeclared as 'int[2]'"},
  });
}

TEST(Declarations, MayAskForAdvancedBlending) {
  expect({
      {{"320 es", kFragment},
       "layout(blend_support_screen, blend_support_hsl_hue) out; layout(blend_support_darken) out;"},
      {{"310 es", kFragment}, "layout(blend_support_screen) out;", "needs GLSL ES 3.20"},
      {{"320 es", kFragment}, "layout(blend_support_dissolve) out;", "unknown layout qualifier"},
      {{"320 es", kFragment}, "layout(blend_support_screen) out highp vec4 colour;", "blend_support_screen"},
  });
}

TEST(StorageExtensions, AllowCopiesAndConstructorsButNoArithmetic) {
  const Dialect stored = {"450 EXT_shader_16bit_storage EXT_shader_8bit_storage", kVertex, Flavour::kVulkan};
  const Dialect computed = {"450 EXT_shader_8bit_storage EXT_shader_explicit_arithmetic_types_int8", kVertex,
                            Flavour::kVulkan};
  expect({
      {stored,
       "buffer B { f16vec2 h; uint8_t u[2]; }; void main() { h = f16vec2(vec2(h) * uint(u[0])); u[0] = u[1]; }"},
      {stored, "buffer B { float16_t h; }; void main() { h = h + h; }", "arithmetic_types_float16"},
      {stored, "buffer B { int16_t i; }; void main() { i = -i; }", "arithmetic_types_int16"},
      {stored, "buffer B { uint8_t u; }; void main() { u++; }", "arithmetic_types_int8"},
      {stored, "buffer B { float16_t h; float f; }; void main() { f = h; }", "does not convert"},
      {stored, "struct S { uint8_t u; }; void main() { S s; }", "a variable of type 'S'"},
      {stored, "void f(int16_t i) {}", "a parameter or a result"},
      {computed, "buffer B { uint8_t u; }; void main() { u++; }"},
  });
}

TEST(Stages, LinkOnlyInTheVersionsThatHaveThem) {
  expect(
      {
          {{"300 es", kGeometry}, "", "GLSL ES 3.00 has no geometry shaders"},
          {{"140", kGeometry}, "", "GLSL 1.40 has no geometry shaders"},
          {{"330", kTessellationEvaluation}, "layout(triangles) in;", "GLSL 3.30 has no tessellation shaders"},
          {{"310 es", kTessellationControl}, "layout(vertices = 1) out;", "has no tessellation shaders"},
          {{"150 ARB_tessellation_shader", kTessellationControl}, "layout(vertices = 1) out;"},
      },
      "link");
}

TEST(SpecialisationConstants, TheirDefaultsMayIndexOutOfRange) {
  expect({
      {vulkan(), "layout(constant_id = 0) const int n = 0; float a[4]; float f() { return a[n - 1]; }"},
      {vulkan(),
       "layout(constant_id = 0) const bool b = true; const int n = b ? 4 : 0; vec4 v; float f() { return v[n]; }"},
      {vulkan(kCompute), "layout(local_size_x_id = 0) in; float a[4]; float f() { return a[gl_WorkGroupSize.x - 2]; }"},
      {vulkan(), "const int n = 0; float a[4]; float f() { return a[n - 1]; }", "out of range"},
  });
}

TEST(SpecialisationConstants, MayBeBuiltIn) {
  expect({
      {vulkan(), "layout(constant_id = 3) gl_MaxImageUnits; float a[gl_MaxImageUnits];"},
      {vulkan(), "int n = gl_MaxImageUnits; layout(constant_id = 3) gl_MaxImageUnits;", "after its use"},
      {vulkan(), "layout(constant_id = 3) gl_Position;", "cannot qualify"},
      {vulkan(), "const int n = 1; layout(constant_id = 3) n;", "cannot qualify"},
  });
}

TEST(SubpassInputs, HaveALimit) {
  expect({
      {vulkan(kFragment), "layout(input_attachment_index = gl_MaxInputAttachments - 1) uniform subpassInput s;"},
      {vulkan(kFragment), "layout(input_attachment_index = gl_MaxInputAttachments) uniform subpassInput s;",
       "less than"},
      {{"450"}, "int n = gl_MaxInputAttachments;", "not declared"},
  });
}

TEST(PushConstants, TakeTheDefaultOrderOfMatricesButNotTheDefaultPacking) {
  const tree::ShaderPtr shader =
      linked(vulkan(), {"layout(std140, row_major) uniform; layout(push_constant) uniform P { mat2 m; };"});
  const tree::Variable& block = global(shader, "P");
  EXPECT_TRUE(find_decoration(block.type->members[0].decorations.span(), spv::Decoration::RowMajor));
  EXPECT_EQ(block.packing, tree::Packing::kStd430);
}

TEST(SamplerConstructors, AreUnsupportedAsArgumentsOfOwnFunctions) {
  expect({{vulkan(), "uniform texture2D t; uniform sampler s; void f(sampler2D x) {} void g() { f(sampler2D(t, s)); }",
           "constructor of a sampler"}},
         "unsupported");
}

}  // namespace
}  // namespace shakedown::glsl::declarations
