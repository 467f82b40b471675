// What a [config] comment and a script may say, and the complaint when they say something else.

#include <gtest/gtest.h>

#include <vector>

#include "harness/piglit/config.h"
#include "harness/piglit/script.h"
#include "tests/harness/piglit/scripts.h"

namespace shakedown::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

std::string config_error(std::string_view text) {
  const auto config = piglit::find_config("a.vert", text);
  return config ? "" : config.error().message;
}

TEST(Config, IsReadFromEitherKindOfComment) {
  const auto block = piglit::find_config("a.vert", "/*[config]\n * expect_result: fail\n *\n * [end config] */\n");
  EXPECT_FALSE(block.value().value().must_compile);
  EXPECT_FALSE(block.value().value().check_link);

  const auto lines = piglit::find_config(
      "a.vert",
      "// [config]\n// expect_result: pass\n// glsl_version: 3.00 es\n// check_link: true\n// [end config]\n");
  EXPECT_TRUE(lines.value().value().must_compile);
  EXPECT_TRUE(lines.value().value().check_link);

  EXPECT_FALSE(piglit::find_config("a.vert", "int a = b[config];\n").value().has_value());
}

TEST(Config, NamesTheLineOfAMistake) {
  EXPECT_THAT(config_error("// [config]\n// expect_result: maybe\n"), Says("a.vert:2:", "not `maybe`"));
  EXPECT_THAT(config_error("// [config]\n// expect: pass\n"), Says("a.vert:2:", "no key `expect`"));
  EXPECT_THAT(config_error("// [config]\n// check_link: true\n// check_link: true\n"), Says("a.vert:3:", "twice"));
  EXPECT_THAT(config_error("// [config]\n// expect_result: pass\nvoid main() {}\n"), Says("a.vert:3:", "key: value"));
  EXPECT_THAT(config_error("\n// [config]\n// expect_result: pass\n"), Says("a.vert:2:", "no [end config]"));
  EXPECT_THAT(config_error("// [config]\n// [end config]\n"), Says("a.vert:1:", "no `expect_result`"));
}

TEST(Script, GivesTheRequiredVersionToShadersWithNone) {
  const auto script = piglit::parse_script(
      "a", "A comment.\n[require]\nGLSL ES >= 3.00\n[vertex shader]\nA\n[fragment shader]\n#version 310 es\nB\n");
  EXPECT_EQ(script.value().shaders.at(Stage::kVertex).at(0).text, "#version 300 es\nA\n");
  EXPECT_EQ(script.value().shaders.at(Stage::kFragment).at(0).text, "#version 310 es\nB\n");
}

TEST(Script, ReadsBitPatternsAndIgnoresWhatFollowsTheLastArgument) {
  const auto script =
      piglit::parse_script("a", "[test]\nuniform vec2 v 0x7f800000 1.0; # one\nuniform ivec2 i -1 7u\n");
  const auto& commands = script.value().test.commands;
  EXPECT_THAT(std::get<piglit::SetUniform>(commands.at(0).action).bits, ElementsAre(0x7f800000, 0x3f800000));
  EXPECT_THAT(std::get<piglit::SetUniform>(commands.at(1).action).bits, ElementsAre(0xffffffff, 7));
}

TEST(Script, NamesWhatItLacks) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"[test]\ntexture rgbw 0 (8, 8)", "`texture rgbw`"}, {"[test]\ndraw rect tex 0 0 1 1 0 0 1 1", "`draw rect tex`"},
      {"[test]\nprobe depth 0 0 1", "`probe depth`"},      {"[test]\nenable GL_DEPTH_TEST", "`enable GL_DEPTH_TEST`"},
      {"[test]\nssbo 0 4000000000", "a buffer of over"},   {"\n[geometry shader]", "[geometry shader]"},
      {"[require]\nGLSL >= 9.00", "`GLSL >= 9.00`"},       {"[require]\nSSO ENABLED", "`SSO ENABLED`"},
      {"[require]\nSIZE 100000 1", "a window of over"},
  };
  for (const auto& [text, name] : cases) EXPECT_THAT(script_outcome(text), Says("unsupported: a.shader_test:2:", name));
}

TEST(Script, NamesTheLineOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"draw rect -1 -1 2", "expected a number before the end"},
      {"clear color 0 1x 0 0", "found `x`"},
      {"probe 1 1 0 0 0", "`rgb` or `rgba`"},
      {"probe rgb 250 0 0 0 0", "outside the window"},
      {"probe rgb nan 0 0 0 0", "outside the window"},
      {"probe atomic counter 0 = 1", "a comparison"},
      {"probe ssbo int 0 0 == 1", "past the 0 bytes"},
      {"compute 1 -1 1", "from 0 to 65535"},
      {"compute 1 1 1", "no compute shader"},
      {"uniform int missing 1", "no shader has a uniform `missing`"},
  };
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(script_outcome("[test]\n" + line), Says("invalid: a.shader_test:2:", cause));
  }
  EXPECT_THAT(script_outcome("[test]\nlink error\nlink success"), Says("invalid: a.shader_test:3:", "both"));
  EXPECT_THAT(script_outcome("[test"), Says("invalid: a.shader_test:1:", "no `]`"));
  EXPECT_THAT(script_outcome(""), StartsWith("invalid"));
}

TEST(Script, PlacesACompileErrorInItsOwnLines) {
  EXPECT_THAT(
      script_outcome("[require]\nGLSL >= 1.20\n[vertex shader]\nvoid main() {\n  x = 1;\n}\n[test]\nlink error"),
      Says("conformance compile-result", "a.shader_test:5:3"));
}

}  // namespace
}  // namespace shakedown::test
