// What the targets are given of a user's shaders.

#include "harness/campaign/corpus.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

#include "harness/campaign/board.h"
#include "harness/campaign/fuzz_case.h"

namespace shakedown::campaign {
namespace {

class UsersCorpus : public testing::Test {
 protected:
  UsersCorpus() { std::filesystem::create_directories(folder + "/mine"); }
  ~UsersCorpus() override { std::filesystem::remove_all(folder); }

  void add(const std::string& name, const std::string& text) const {
    ASSERT_TRUE(write_whole_file(fmt::format("{}/mine/{}", folder, name), text));
  }

  Import import_for(const std::vector<std::string>& names) const {
    const std::vector<const TargetInfo*> targets = choose_targets(names).value();
    for (const TargetInfo* target : targets) std::filesystem::create_directories(folder + "/" + target->folder());
    return import_shaders(folder + "/mine", targets, folder, [] { return false; }).value();
  }

  std::vector<std::string> seeds_of(const std::string& target) const {
    std::vector<std::string> seeds;
    for (const auto& entry : std::filesystem::directory_iterator(folder + "/" + target)) {
      seeds.push_back(read_whole_file(entry.path()).value());
    }
    return seeds;
  }

  const std::string folder = fmt::format("{}users-corpus-{}", testing::TempDir(), getpid());
};

TEST_F(UsersCorpus, AScriptGivesItsShadersEvenIfItCannotBeRun) {
  add("a.shader_test",
      "[require]\r\nGLSL >= 1.50\r\nSSO ENABLED\r\n[vertex shader passthrough]\r\n[geometry shader]\r\nvoid main() "
      "{}\r\n"
      "[fragment shader]\r\n#version 330\r\nvoid main() {}\r\n[test]\r\nno such command");
  EXPECT_EQ(import_for({"glsl", "script-bytes"}).taken, 1U);
  EXPECT_THAT(seeds_of("glsl"), testing::UnorderedElementsAre("#version 150\nvoid main() {}\n// stage: geom\n",
                                                              "#version 330\nvoid main() {}\n// stage: frag\n"));
  EXPECT_THAT(seeds_of("script-bytes"), testing::SizeIs(1));
}

TEST_F(UsersCorpus, AShaderThatIncludesAFileBecomesSpirv) {
  add("body.glsl", "void main() {}\n");
  add("a.vert", "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"body.glsl\"\n");
  EXPECT_THAT(import_for({"glsl"}).passed_over, testing::ElementsAre(testing::HasSubstr("a.vert: it includes")));
  EXPECT_EQ(import_for({"glsl", "spirv"}).taken, 1U);
  EXPECT_THAT(seeds_of("glsl"), testing::IsEmpty());
  EXPECT_THAT(seeds_of("spirv"), testing::ElementsAre(testing::Truly(is_spirv)));
}

TEST_F(UsersCorpus, EachShaderThatIsPassedOverHasItsReason) {
  add("a.frag", "void main() {}");
  add("b.frag", std::string(kMaxInputBytes + 1, ' '));
  add("c.frag", "\xff\xfev");
  add("d.spvasm", "OpCapability Shader\n");
  add("notes.txt", "No shader.");
  const Import imported = import_for({"glsl"});
  EXPECT_EQ(imported.taken, 1U);
  EXPECT_THAT(imported.passed_over, testing::ElementsAre(testing::HasSubstr("b.frag: it has over 256 KiB"),
                                                         testing::HasSubstr("c.frag:1:1: the text is UTF-16"),
                                                         testing::HasSubstr("d.spvasm: no target reads its kind")));
}

}  // namespace
}  // namespace shakedown::campaign
