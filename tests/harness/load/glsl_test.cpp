// File names, text encodings and GLSL.

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "core/support/limits.h"
#include "tests/harness/load/outcome.h"

namespace shakedown::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string kEmpty = "#version 450\nvoid main() {}\n";

TEST(FileNames, TheExtensionGivesTheStageInAnyLetterCase) {
  EXPECT_THAT(loaded_text("a.vert", kEmpty), HasSubstr("OpEntryPoint Vertex"));
  EXPECT_THAT(loaded_text("A.FRAG", kEmpty), HasSubstr("OpEntryPoint Fragment"));
  EXPECT_THAT(loaded_text("a.vert/b.Comp.GLSL", kEmpty), HasSubstr("OpEntryPoint GLCompute"));
  EXPECT_THAT(loaded_text("a.tesc", "#version 450\nlayout(vertices = 3) out; void main() {}"),
              HasSubstr("OpEntryPoint TessellationControl"));
  EXPECT_THAT(loaded_text("a.tese", "#version 450\nlayout(quads) in; void main() {}"),
              HasSubstr("OpEntryPoint TessellationEvaluation"));
  EXPECT_THAT(
      loaded_text("a.geom", "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}"),
      HasSubstr("OpEntryPoint Geometry"));
}

TEST(FileNames, TheStageOptionServesForAnyOtherName) {
  EXPECT_THAT(outcome("a.glsl", kEmpty), Invalid("--stage"));
  EXPECT_THAT(outcome("a.frag/comp", kEmpty), Invalid("--stage"));
  EXPECT_THAT(loaded_text("a.glsl", kEmpty, {.stage = Stage::kFragment}), HasSubstr("OpEntryPoint Fragment"));
  EXPECT_THAT(loaded_text("a.vert", kEmpty, {.stage = Stage::kFragment}), HasSubstr("OpEntryPoint Fragment"));
}

TEST(FileNames, OtherKindsOfShaderAreUnsupportedByName) {
  EXPECT_THAT(outcome("a.shader_test", "[require]"), Unsupported(".shader_test"));
  EXPECT_THAT(outcome("a.rgen", kEmpty), Unsupported("ray generation"));
  EXPECT_THAT(outcome("a.mesh.glsl", kEmpty), Unsupported("mesh"));
}

TEST(FileNames, OnlyShadersAreTakenFromAFolder) {
  for (const char* name : {"a.vert", "a.SPV", "a.frag.spvasm", "a.comp.glsl", "a.rchit", "a.shader_test"}) {
    EXPECT_TRUE(is_shader_file(name)) << name;
  }
  for (const char* name : {"common.glsl", "a.spv.glsl", "vert", "a.vert.txt", "a.vert/README", ""}) {
    EXPECT_FALSE(is_shader_file(name)) << name;
  }
}

TEST(Text, HowItWasSavedMakesNoDifference) {
  const Words plain = load("a.comp", "#version 450\n#define A \\\n 1\nvoid main() { int a = A; }\n").value();
  for (const char* text : {
           "#version 450\r\n#define A \\\r\n 1\r\nvoid main() { int a = A; }\r\n",
           "#version 450\n\r#define A \\\n\r 1\n\rvoid main() { int a = A; }",
           "#version 450\r#define A \\\r 1\rvoid main() { int a = A; }",
           "\xef\xbb\xbf#version 450\n#define A \\\n 1\nvoid main() { int a = A; }",
           "// caf\xc3\xa9 caf\xe9 \xff\n#version 450\n#define A \\\n 1\nvoid main() { int a = A; } // end",
       }) {
    EXPECT_EQ(load("d\xc3\xa9j\xc3\xa0/a.comp", text).value_or(Words()), plain) << text;
  }
}

TEST(Text, WideEncodingsAreNamed) {
  std::string little;
  for (const char letter : kEmpty) little += {letter, '\0'};
  EXPECT_THAT(outcome("a.comp", "\xff\xfe" + little), Invalid("UTF-16"));
  EXPECT_THAT(outcome("a.comp", little), Invalid("UTF-16"));
  EXPECT_THAT(outcome("a.spvasm", '\0' + little), Invalid("UTF-16"));
  EXPECT_THAT(outcome("a.comp", std::string("\xff\xfe\0\0#\0\0\0", 8)), Invalid("UTF-32"));
}

TEST(Text, EmptyBinaryAndHugeFilesAreRefused) {
  EXPECT_THAT(outcome("a.comp", ""), Invalid("empty"));
  EXPECT_THAT(outcome("a.comp", kEmpty + "ab" + '\0'), Invalid("a.comp:3:3: a zero byte"));
  EXPECT_THAT(outcome("a.comp", kEmpty + std::string(limits::kFileBytes, ' ')), Unsupported("file size limit"));
}

TEST(Glsl, AnErrorHasItsFileAndLine) {
  EXPECT_THAT(outcome("dir/a.comp", "/* one\n two */\n#version 450\nvoid main() {\n  x = 1;\n}", {.macros = {"A"}}),
              AllOf(Invalid("dir/a.comp:5:"), HasSubstr("'x'")));
  EXPECT_THAT(outcome("a.frag", "void main() {\n  x = 1;\n}"), Invalid("a.frag:2:"));
  EXPECT_THAT(outcome("a.frag", "int a;\n#version 450\nvoid main() {}"), Invalid("#version"));
}

TEST(Glsl, TheVersionMustExistAndHaveTheStage) {
  testing::internal::CaptureStdout();
  for (const std::string version : {"451", "300", "450 es", "130 core", "100 es", "4x0", "", "450 core 1"}) {
    EXPECT_THAT(outcome("a.frag", "\n#version " + version + "\nvoid main() {}"), Invalid("a.frag:2: '#version"));
  }
  EXPECT_THAT(outcome("a.comp", "void main() {}"), Invalid("#version 420 or later"));
  EXPECT_THAT(outcome("a.geom", "#version 300 es\nvoid main() {}"), Invalid("#version 310 or later"));
  EXPECT_EQ(outcome("a.comp", "#version 330\n#extension GL_ARB_compute_shader : enable\nvoid main() {}"), "loaded");
  EXPECT_EQ(outcome("a.comp", "# /* a\n */ version 450 /* b */ core // c\nvoid main() {}"), "loaded");
  EXPECT_EQ(outcome("a.vert", "void main() { int a = A; }  // No #version.", {.macros = {"A"}}), "loaded");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
}

TEST(Glsl, TheErrorIsThatOfTheFlavourThatWasMeant) {
  EXPECT_THAT(outcome("a.vert", "#version 450\nuniform float u;\nvoid main() { x; }"), Invalid("a.vert:3:"));
  EXPECT_THAT(outcome("a.vert", "#version 450\nint f() { return gl_VertexIndex; }\nvoid main() { x; }"),
              Invalid("a.vert:3:"));
}

TEST(Glsl, TakesTheLowestVersionOfSpirvThatWorks) {
  EXPECT_THAT(loaded_text("a.comp", kEmpty), HasSubstr("Version: 1.3"));
  EXPECT_THAT(loaded_text("a.comp", R"(#version 450
    #extension GL_EXT_shared_memory_block : require
    shared Block { int a; };
    void main() { a = 1; })"),
              HasSubstr("Version: 1.4"));
  EXPECT_THAT(loaded_text("a.comp", R"(#version 450
    #extension GL_KHR_shader_subgroup_ballot : require
    void main() { uint a = subgroupBroadcast(1u, gl_WorkGroupID.x); })"),
              HasSubstr("Version: 1.5"));
}

TEST(Glsl, MapsLocationsAndBindings) {
  EXPECT_THAT(loaded_text("a.frag", R"(#version 450
    in vec2 a, b; out vec4 c; uniform sampler2D s, t;
    void main() { c = texture(s, a) + texture(t, b); })"),
              AllOf(HasSubstr("%b Location 1"), HasSubstr("%t Binding 1")));
}

TEST(OpenGlFlavour, ResourcesOfDifferentKindsDoNotShareABinding) {
  EXPECT_THAT(loaded_text("a.vert", R"(#version 430
    uniform float scale;
    layout(binding = 0) uniform atomic_uint counter;
    layout(binding = 0) uniform Camera { vec4 eye; } camera;
    layout(binding = 0) buffer Data { float f; } data;
    void main() { gl_Position = camera.eye * scale * data.f * gl_VertexID * atomicCounterIncrement(counter); })"),
              AllOf(HasSubstr("%data Binding 0"), HasSubstr("%camera Binding 100"), HasSubstr("DescriptorSet 1"),
                    HasSubstr("DescriptorSet 2"), HasSubstr("BuiltIn VertexIndex"), HasSubstr("OpAtomicIAdd")));
}

TEST(OpenGlFlavour, ASamplerMayHaveALocation) {
  EXPECT_THAT(loaded_text("a.frag", R"(#version 450
    layout(location = 7) uniform sampler2D s; layout(location = 2) out vec4 c;
    void main() { c = texture(s, vec2(0)); })"),
              AllOf(HasSubstr("%c Location 2"), testing::Not(HasSubstr("Location 7"))));
}

TEST(OpenGlFlavour, OldVersionsLoad) {
  EXPECT_THAT(
      loaded_text("a.vert", "attribute vec4 a; varying vec4 v; void main() { v = a; gl_Position = ftransform(); }"),
      HasSubstr("OpMatrixTimesVector"));
  for (const std::string version : {"100", "120", "330"}) {
    EXPECT_THAT(loaded_text("a.frag", "#version " + version + R"(
      uniform sampler2D sampler;
      void main() { gl_FragColor = texture2D(sampler, vec2(0)); })"),
                HasSubstr("FragColor Location 0"));
  }
  EXPECT_EQ(outcome("a.vert", "// Licence\n#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID); }"),
            "loaded");
  EXPECT_EQ(outcome("a.vert", "#version 430 compatibility\nvoid main() { gl_Position = gl_Vertex; }"), "loaded");
}

TEST(OpenGlFlavour, AnOldVersionDoesNotGainNewFeaturesUnlessItAsks) {
  const std::string body = "void main() { float a[2][2]; }";
  EXPECT_THAT(outcome("a.vert", "#version 120\n" + body), Invalid("arrays of arrays"));
  EXPECT_EQ(outcome("a.vert", "#version 120\n#extension GL_ARB_arrays_of_arrays : enable\n" + body), "loaded");
  EXPECT_THAT(outcome("a.vert", "#version 110\nvoid main() { uint a; }"), Invalid("a.vert:2:"));
}

TEST(OpenGlFlavour, LegalShadersThatGiveNoSpirvAreUnsupported) {
  EXPECT_THAT(outcome("a.frag", "#version 120\nvoid main() { gl_FragColor = gl_Fog.color; }"), Unsupported("gl_Fog"));
  EXPECT_THAT(outcome("a.frag", "#version 120\nvoid main() { gl_FragColor = vec4(__VERSION__); }"),
              Unsupported("__VERSION__"));
  EXPECT_THAT(outcome("a.frag", R"(#version 330
    layout(pixel_center_integer) in vec4 gl_FragCoord; out vec4 c;
    void main() { c = gl_FragCoord; })"),
              Unsupported("PixelCenterInteger"));
  EXPECT_THAT(outcome("a.vert", "#version 450\nvoid f() {}"), Unsupported("entry point"));
  EXPECT_THAT(outcome("a.vert", "#version 450\n#extension GL_EXT_tomorrow : require\nvoid main() {}"),
              Unsupported("GL_EXT_tomorrow"));
}

TEST(Macros, AreDefinedAsInC) {
  const std::string text = "#version 450\n#if ON\nvoid main() { int a = TWICE(N); }\n#endif";
  EXPECT_THAT(loaded_text("a.comp", text, {.macros = {"ON", "N=21", "TWICE(x)=x + x"}}), HasSubstr("%int_42"));
  for (const char* macro : {"", "=1", "1A", "A B", "A=1\n#error"}) {
    EXPECT_THAT(outcome("a.comp", kEmpty, {.macros = {macro}}), Invalid("-D")) << macro;
  }
}

class Includes : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return (folder_ / name).string(); }

  void save(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    std::ofstream(path(name)) << text;
  }

 private:
  std::filesystem::path folder_ = testing::TempDir() + "shakedown-caf\xc3\xa9-" + std::to_string(getpid());
};

TEST_F(Includes, AreFoundBesideTheFileAndThenInTheFolders) {
  save("near.h", "\xef\xbb\xbf#define NEAR 40\r\n#include <far.h>");
  save("lib/near.h", "#error the wrong one");
  save("lib/far.h", R"(#include "deep\last.h")");
  save("lib/deep/last.h", "#define FAR 2");
  const std::string text = "#version 450\n#include \"near.h\"\nvoid main() { int a = NEAR + FAR; }";
  EXPECT_THAT(loaded_text(path("a.comp"), text, {.include_folders = {path("none"), path("lib")}}),
              HasSubstr("%int_42"));
  EXPECT_THAT(outcome(path("a.comp"), text), AllOf(Invalid("near.h:2:"), HasSubstr("far.h")));
}

TEST_F(Includes, ABadOneIsNamedWithTheCause) {
  save("self.h", "#include \"self.h\"\n");
  save("wide.h", "\xff\xfe");
  save("wrong.h", "\n\nint a = b;");
  const auto including = [&](const std::string& name) {
    return outcome(path("a.comp"), "#version 450\n#include \"" + name + "\"\nvoid main() {}");
  };
  EXPECT_THAT(including("self.h"), Unsupported("nested more than 64 deep"));
  EXPECT_THAT(including("wide.h"), Invalid("UTF-16"));
  EXPECT_THAT(including("wrong.h"), Invalid("wrong.h:3:"));
  EXPECT_THAT(including("."), Invalid("no such file"));
}

}  // namespace
}  // namespace shakedown::test
