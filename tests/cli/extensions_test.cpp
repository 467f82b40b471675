// A program that uses the shared library, run as its user runs it. It is tests/library/extended.cpp.

#include <nlohmann/json.hpp>

#include "tests/cli/program.h"

namespace shakedown {
namespace {

using testing::HasSubstr;

class Extended : public Program {
 protected:
  Outcome extended(std::string_view arguments) const {
    return shell(fmt::format("tests/extended {}", arguments).insert(0, SHAKEDOWN_BINARY_DIR "/"));
  }

  void write_shader(std::string_view name, std::string_view statements) const {
    write(name, fmt::format("#version 450\nlayout(binding = 0) buffer B {{ uint w[]; }};\nvoid main() {{\n{}\n}}\n",
                            statements));
  }

  nlohmann::json first_finding(std::string_view arguments) const {
    return nlohmann::json::parse(extended(fmt::format("check --json {}", arguments)).out).at("findings").at(0);
  }
};

TEST_F(Extended, ListsWhatItAdds) {
  EXPECT_THAT(extended("list passes").out, HasSubstr("\nkeeps_scratch"));
  EXPECT_THAT(extended("list targets").out, testing::AllOf(HasSubstr("pass:keeps_scratch"), HasSubstr("It adds.")));
  EXPECT_THAT(extended("fuzz --target adds").errors, HasSubstr("--against adds"));
}

TEST_F(Extended, RefusesANameThatIsTakenOrCannotNameAFolder) {
  for (const char* name : {"opt_cse", "parse", "glslang", "a/b", ""}) {
    const Outcome outcome =
        shell(fmt::format("PASS_NAME='{}' {}/tests/extended list passes", name, SHAKEDOWN_BINARY_DIR));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr(fmt::format("the pass '{}'", name)));
  }
}

TEST_F(Extended, ChecksItsPassInTheStandardPipelineAndOnlyItCanReplayThat) {
  const Outcome checked = extended("check loop.comp --out out");
  EXPECT_THAT(checked.out, testing::AllOf(HasSubstr("leak after keeps_scratch"), HasSubstr("/extended repro")));
  EXPECT_EQ(extended("repro out/findings/*").status, 1);
  EXPECT_EQ(extended("check loop.comp --passes opt_dce").status, 0);
}

TEST_F(Extended, HoldsATargetToValidOutputAndTheSameValues) {
  write_shader("sub.comp", "w[0] = w[1] - w[2];");
  EXPECT_EQ(extended("check loop.comp --against adds").status, 0);
  const nlohmann::json wrong = first_finding("sub.comp --against adds");
  EXPECT_EQ(wrong["rule"], "wrong-value");
  EXPECT_EQ(wrong["pass"], "adds");
  EXPECT_EQ(first_finding("sub.comp --against truncates")["rule"], "invalid-output");
  EXPECT_THAT(extended("check sub.comp --against refuses").out,
              HasSubstr("unsupported: refuses refuses it: not today"));
}

TEST_F(Extended, TellsTwoCrashesOfATargetApartAndReducesOne) {
  write_shader("xor.comp", "w[3] = w[4] + 1u;\nw[0] = w[1] ^ w[2];");
  write_shader("product.comp", "w[0] = w[1] * w[2];");
  const nlohmann::json crash = first_finding("xor.comp --against chokes --out out");
  EXPECT_EQ(crash["oracle"], "crash");
  EXPECT_EQ(crash["pass"], "chokes");
  EXPECT_NE(crash["signature"], first_finding("product.comp --against chokes")["signature"]);

  ASSERT_EQ(extended("reduce out/findings/*").status, 0);
  EXPECT_THAT(shell("cat out/findings/*/reduced.comp").out,
              testing::AllOf(HasSubstr("^"), testing::Not(HasSubstr("+"))));
}

TEST_F(Extended, FuzzesATargetWithItsOwnCoverage) {
  const Outcome by_hand =
      shell(fmt::format("SHAKEDOWN_AGAINST=refuses {}/tests/extended --libfuzzer=spirv -runs=0", SHAKEDOWN_BINARY_DIR));
  EXPECT_THAT(by_hand.errors, HasSubstr("Loaded 2 modules")) << "the library's counters, and the program's";

  ASSERT_EQ(extended("fuzz --against chokes --target spirv --stop-at-first --seed 1 --time 600 --jobs 1").status, 1);
  EXPECT_THAT(extended("repro out/findings/*").out, HasSubstr(": reproduces"));
}

}  // namespace
}  // namespace shakedown
