// What a finding's record may ask of an outside target, and what the user must ask for.

#include "harness/against/consent.h"

#include "harness/replay/judgement.h"
#include "tests/harness/against/outside.h"

namespace shakedown::against {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;

TEST(Consent, IsNotNeededForFlagsThatNameNoFile) {
  for (const char* target : {"spirv-opt", "spirv-opt:-Os --ccp --scalar-replacement=100 --target-env=vulkan1.1",
                             "spirv-opt:--set-spec-const-default-value '0:1 2:-0.5'", "glslang",
                             "glslang:-G -Os -DN=4 --target-env opengl", "vulkan:lavapipe"}) {
    EXPECT_EQ(need_of_consent(case_against(target, "")), std::nullopt) << target;
  }
}

TEST(Consent, IsNeededForCommandsAndForFiles) {
  for (const char* target : {"cmd:cp {in} {out}", "spirv-opt:-o other.spv", "spirv-opt:-Oconfig=flags",
                             "spirv-opt:other.spv", "spirv-opt:--log=notes", "spirv-opt:--", "glslang:--depfile 1",
                             "glslang:-Iheaders", "glslang:-o 1", "glslang:limits.conf", "glslang:1.frag"}) {
    EXPECT_NE(need_of_consent(case_against(target, "")), std::nullopt) << target;
  }
  replay::Case including = case_against("glslang", "");
  including.load.included = {{"shader.comp", "lib/../../other.h", true, "other.h", ""}};
  EXPECT_THAT(need_of_consent(including), Optional(HasSubstr("include lib/../../other.h")));
  including.load = {.macros = {"A\n#define B"}};
  EXPECT_THAT(need_of_consent(including), Optional(HasSubstr("macro")));
}

TEST_F(Outside, ARecordedCommandDoesNotRunUnasked) {
  const std::string mark = scratch_.path("ran");
  const replay::Case made = case_against(command(fmt::format("touch '{}'", mark)), compute("w[0] = 1u;"));
  replay::save_case(scratch_.folder(), "case", made).value();
  replay::Case loaded = replay::load_case(scratch_.path("case.json")).value();
  const CheckResult result = replay::run_case(loaded);
  EXPECT_EQ(judge(loaded, result).outcome, replay::Outcome::kCannotJudge);
  EXPECT_THAT(result.reason, AllOf(HasSubstr("--against 'cmd:"), HasSubstr("my compiler")));
  EXPECT_FALSE(std::filesystem::exists(mark));

  loaded.against = made.against;
  replay::run_case(loaded);
  EXPECT_TRUE(std::filesystem::exists(mark));
}

}  // namespace
}  // namespace shakedown::against
