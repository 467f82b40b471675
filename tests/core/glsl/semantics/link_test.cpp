// Linking the units of one stage.

#include <string>

#include "core/glsl/built_ins/types.h"
#include "tests/core/glsl/semantics/declaration_support.h"

namespace shakedown::glsl::declarations {
namespace {

TEST(Link, UnitsShareGlobalsBlocksStructsAndFunctions) {
  const auto shader = linked({"430", kCompute}, {R"(
      layout(std430) buffer B { uint w[]; } mine;
      struct Pair { uint a, b; };
      uint calls = 10u;
      uint history[];
      uint sum(Pair p) { history[2] = ++calls; return p.a + p.b + mine.w[0]; })",
                                                 R"(
      layout(local_size_x = 1) in;
      layout(std430, binding = 0) buffer B { uint w[]; } theirs;
      struct Pair { uint a, b; };
      uint calls, history[];
      uint sum(Pair);
      void main() { history[0] = sum(Pair(1u, 2u)); theirs.w[0] = history[0]; theirs.w[1] = calls; })"});
  EXPECT_EQ(test::words_after(shader, {4, 0}), "00000007 0000000b");
  EXPECT_EQ(type_name(*global(shader, "history").type), "uint[3]");
  EXPECT_EQ(shader->globals().size(), 3U);
}

TEST(Link, OneUnitsLayoutSizesAnothersInputs) {
  const auto shader =
      linked({"150", kGeometry}, {"in float a[]; float f(int i) { return a[i] + gl_in[1].gl_PointSize; }",
                                  "layout(lines_adjacency) in; layout(points, max_vertices = 1) out;"
                                  "float f(int); void main() { gl_Position.x = f(0); }"});
  EXPECT_EQ(type_name(*global(shader, "a").type), "float[4]");
  EXPECT_EQ(type_name(*global(shader, "gl_PointSize").type), "float[4]");
}

TEST(Link, DeclarationsInSeveralUnitsMustAgree) {
  expect(
      {
          {{"120"}, "int x;", "is of type 'int'", "float x;"},
          {{"120"}, "struct S { int a; } x;", "is of type 'S'", "struct S { int b; } x;"},
          {{"120"}, "uniform int x;", "another storage qualifier", "int x;"},
          {{"120"}, "int x = 1;", "", "int x = 2 - 1;"},
          {{"120"}, "uniform int x = 1;", "another initialiser", "uniform int x = 2;"},
          {{"130"}, "flat out float x;", "other qualifiers", "out float x;"},
          {{"130"}, "smooth out float x;", "", "out float x;"},
          {{"420"},
           "layout(binding = 1) uniform sampler2D s;",
           "another layout",
           "layout(binding = 2) uniform sampler2D s;"},
          {{"120"}, "int a[]; void f() { a[3] = 0; }", "index 3 is out of range", "int a[3];"},
          {{"150"}, "uniform B { int a; };", "declared differently", "uniform B { int b; };"},
          {{"150"}, "uniform B { int a; } b;", "another instance name", "uniform B { int a; };"},
          {{"150"}, "uniform B { int a; };", "a different variable", "uniform int a;"},
          {{"120"}, "void f() {}", "redefinition of function", "void f() {}"},
          {{"120"}, "int f();", "return type", "void f() {}"},
          {{"150"},
           "out gl_PerVertex { vec4 gl_Position; };",
           "must be redeclared here",
           "void f() { gl_PointSize = 1.0; }"},
          {{"150", kFragment},
           "layout(origin_upper_left) in vec4 gl_FragCoord;",
           "must be here too",
           "vec4 p = gl_FragCoord;"},
          {{"150", kGeometry}, "layout(points) in;", "the layout of another unit", "layout(lines) in;"},
          {{"430", kCompute}, "layout(local_size_x = 2) in;", "different local sizes", "layout(local_size_y = 2) in;"},
      },
      "link");
}

TEST(Link, BlocksMatchByTheirMembers) {
  expect(
      {
          {{"150"}, "out B { vec4 a; } x; void f() { x.a = vec4(1); }", "", "out B { vec4 a; } y;"},
          {{"150"}, "out B { vec4 a; } x;", "", "out B { vec4 a; }; void main() { a = vec4(1); }"},
          {{"150"}, "out B { vec4 a; } x; out vec4 a;", "'a' is a different variable", "out B { vec4 a; };"},
          {{"430"}, "readonly buffer B { int a; };", "", "buffer B { readonly int a; };"},
          {{"430"}, "readonly buffer B { int a; };", "declared differently", "buffer B { int a; };"},
          {{"430"}, "writeonly uniform image2D i;", "other qualifiers", "writeonly coherent uniform image2D i;"},
          {{"150 compatibility", kFragment},
           "in gl_PerFragment { vec4 gl_Color; vec4 gl_SecondaryColor; };",
           "",
           "in gl_PerFragment { vec4 gl_SecondaryColor; vec4 gl_Color; };"},
      },
      "link");
}

TEST(Link, WhatAnotherUnitCouldGiveIsMissingRatherThanWrong) {
  expect(
      {
          {{"120"}, "void main();", "no function 'main'"},
          {{"120"}, "void f(); void main() { f(); }", "'f' is called, but never defined"},
          {{"120"}, "void f(); void unused() { f(); }"},
          {{"150", kGeometry}, "layout(points) in; layout(points) out;", "'max_vertices'"},
          {{"400", kTessellationEvaluation}, "", "its input primitive"},
          {{"430", kCompute}, "", "its local size"},
          {{"400"}, "subroutine void T(); subroutine uniform T u; void main() { u(); }", "never defined"},
      },
      "incomplete");
}

TEST(Link, RecursionIsFoundInOneUnitOrAcrossSeveral) {
  expect({{{"120"}, "void g(); void f() { g(); } void g() { f(); }", "is recursive"}});
  expect({{{"120"}, "void g(); void f() { g(); }", "is recursive", "void f(); void g() { f(); }"}}, "link");
}

TEST(Link, ALongChainOfCallsIsUnsupported) {
  const auto chain = [](int length) {
    std::string text = "void f0() {}\n";
    for (int link = 1; link < length; ++link) {
      text.append("void f")
          .append(std::to_string(link))
          .append("() { f")
          .append(std::to_string(link - 1))
          .append("(); }\n");
    }
    return text + "void main() { f" + std::to_string(length - 1) + "(); }";
  };
  EXPECT_THAT(outcome({"120"}, {chain(60)}), IsEmpty());
  EXPECT_THAT(outcome({"120"}, {chain(1000)}), HasSubstr("a chain of more than 64 calls"));
}

TEST(Link, OnlyWhatMainReachesIsKept) {
  const auto shader = linked({"110"}, {"void unused() { gl_PointSize = 1.0; } void used() {} void main() { used(); }"});
  std::vector<std::string_view> names;
  for (const tree::Function& function : shader->functions()) names.push_back(function.name());
  EXPECT_THAT(names, ElementsAre("main", "used"));
  EXPECT_TRUE(shader->globals().empty());
}

TEST(Link, SomeOutputsExcludeEachOther) {
  expect({{{"110", kFragment}, "void main() { gl_FragColor = gl_FragData[0] = vec4(0); }", "cannot write both"}});
  expect(
      {
          {{"130", kFragment},
           "void f() { gl_FragColor.x = 0.0; }",
           "an output of its own",
           "out int c; void g() { c = 0; }"},
          {{"130"}, "void main() { gl_ClipVertex.x = gl_ClipDistance[0] = 0.0; }", "both 'gl_ClipVertex'"},
          {{"450"},
           "void main() { gl_CullDistance[4] = gl_ClipDistance[3] = 0.0; }",
           "gl_MaxCombinedClipAndCullDistances"},
      },
      "link");
}

TEST(Link, NothingOverlaps) {
  expect(
      {
          {{"440"}, "layout(location = 0) out vec3 a[2]; layout(location = 1, component = 3) out float b;"},
          {{"440"}, "layout(location = 0) out dvec3 a; layout(location = 1, component = 2) out double b;"},
          {{"440"},
           "layout(location = 0) out dvec3 a; layout(location = 1) out double b;",
           "'b' overlaps 'a' at location 1"},
          {{"440"},
           "layout(location = 0) out float a; layout(location = 0, component = 1) out int b;",
           "differs in type"},
          {{"440"}, "layout(location = 0) in vec4 a; layout(location = 0) in vec4 b;"},
          {{"300 es"}, "layout(location = 0) in vec4 a; layout(location = 0) in vec4 b;", "overlaps"},
          {{"440", kFragment}, "layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;"},
          {{"300 es", kFragment}, "out lowp vec4 a, b;", "each needs a location"},
          {{"440"},
           "layout(location = 0) uniform mat4 a[2]; layout(location = 1) uniform int b;",
           "the locations of 'a' and 'b'"},
          {{"440"}, "layout(binding = 0, offset = 0) uniform atomic_uint a, b;", "the offsets of"},
          {{"440"}, "layout(xfb_offset = 0) out vec2 a; layout(xfb_offset = 4) out float b;", "outputs overlap"},
          {{"440"}, "layout(xfb_offset = 4, xfb_stride = 16) out vec4 a;", "the outputs take 20 bytes"},
          {{"440"}, "layout(xfb_stride = 16) out; layout(xfb_stride = 32) out;", "already has an 'xfb_stride'"},
      },
      "link");
}

TEST(Link, ResourcesAreWithinTheirLimits) {
  expect(
      {
          {{"330"}, "layout(location = 14) in mat3 m;", "the last location, 15"},
          {{"330"}, "uniform sampler2D s[33];"},
          {{"330"}, "uniform sampler2D s[33]; void main() { textureSize(s[0], 0); }", "too many samplers"},
          {vulkan(), "layout(push_constant) uniform A { int a; }; layout(push_constant) uniform B { int b; };",
           "too many push"},
      },
      "link");
}

}  // namespace
}  // namespace shakedown::glsl::declarations
