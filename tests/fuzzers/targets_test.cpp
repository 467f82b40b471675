// Orders of passes, how they travel in a shader, and what each target makes of them.

#include "fuzzers/targets.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "harness/campaign/fuzz_case.h"
#include "harness/load/load.h"
#include "harness/whole_file.h"

namespace shakedown::fuzz {
namespace {

// The first pass that lacks what it needs, or is in the wrong IR.
std::string first_misplaced(const PassList& order) {
  Properties established = 0;
  PassList earlier;
  for (const Pass* pass : order) {
    if ((pass->needs & ~established) != 0 || !may_follow(earlier, *pass)) return std::string(pass->name);
    established |= pass->establishes;
    earlier.push_back(pass);
  }
  return "";
}

TEST(PassOrder, GivesEachPassWhatItNeedsAndUsesThemAll) {
  Random random(1);
  std::set<const Pass*> used;
  for (int count = 0; count < 100; ++count) {
    const PassList order = draw_pass_order(random, Start::kTree);
    EXPECT_EQ(first_misplaced(order), "") << to_string(order);
    used.insert(order.begin(), order.end());
  }
  EXPECT_EQ(used.size(), all_passes().size());
}

TEST(PassOrder, StaysLegalAndBoundedUnderMutation) {
  Random random(1);
  PassList order;
  std::set<PassList> seen;
  for (int count = 0; count < 2000; ++count) {
    order = mutate_pass_order(random, Start::kTree, order);
    ASSERT_EQ(first_misplaced(order), "") << to_string(order);
    ASSERT_LT(order.size(), 80U);
    seen.insert(order);
  }
  EXPECT_GT(seen.size(), 1500U);
}

TEST(FuzzCase, CarriesItsOrderInAShaderThatIsStillValid) {
  const PassList order = parse_pass_list("inline_calls,tree_to_ssa,opt_dce").value();
  for (const Language* language : {&kGlsl, &kSpirv}) {
    const std::string plain = language->generate(1, {});
    const std::string carrier = campaign::with_order(campaign::with_order(plain, PassList()), order);
    EXPECT_EQ(campaign::order_in(plain), std::nullopt);
    EXPECT_EQ(campaign::order_in(carrier), order);
    EXPECT_EQ(campaign::order_in(campaign::with_order(carrier, PassList())), PassList());
    EXPECT_EQ(campaign::with_order(carrier, std::nullopt), plain);
    EXPECT_TRUE(load(fmt::format("a.{}", campaign::extension_for(carrier)), carrier));
  }
}

TEST(FuzzCase, PassesOverNamesThatItCannotUse) {
  EXPECT_EQ(campaign::order_in("void main() {}\r\n// passes: opt_magic,opt_dce,inline_calls,sweep\r\n"),
            parse_pass_list("opt_dce,sweep").value());
}

TEST(FuzzCase, IncludesNoFileFromDisk) {
  const std::string header = fmt::format("{}fuzz-case-{}.glsl", testing::TempDir(), getpid());
  ASSERT_TRUE(write_whole_file(header, "void main() {}\n"));
  const std::string shader =
      fmt::format("#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"{}\"\n", header);
  EXPECT_TRUE(load("a.comp", shader));
  EXPECT_THAT(kGlsl.check(shader, {}).reason, testing::HasSubstr("cannot include"));
  std::filesystem::remove(header);
}

TEST(Targets, EveryPassHasOneWhoseCasesEndWithIt) {
  Random random(1);
  for (const Pass& pass : all_passes()) {
    const TargetInfo* info = find_target(fmt::format("pass:{}", pass.name));
    ASSERT_NE(info, nullptr) << pass.name;
    const Target target(*info);
    std::string input = kGlsl.generate(1, {});
    for (int count = 0; count < 8; ++count, input = target.mutate(input, random)) {
      const PassList order = target.options_for(input).passes.value();
      EXPECT_EQ(order.back(), &pass);
      EXPECT_EQ(first_misplaced(order), "") << to_string(order);
    }
  }
}

TEST(Targets, AVariantKeepsItsShaderAndItsOrder) {
  const PassList order = parse_pass_list("inline_calls,fold_constants").value();
  const std::string input = campaign::with_order(kGlsl.generate(1, {}) + "// The user's own.\n", order);
  const Target target(*find_target("glsl"));
  Random random(1);
  for (int count = 0; count < 20; ++count) {
    const std::string variant = target.vary(input, random).value();
    EXPECT_NE(variant, input);
    EXPECT_THAT(variant, testing::HasSubstr("The user's own."));
    EXPECT_EQ(campaign::order_in(variant), order);
  }
}

TEST(Targets, TheRawOnesRunOnlyWhenAskedFor) {
  const auto names = [](std::vector<std::string> asked) {
    const std::vector<const TargetInfo*> chosen = choose_targets(asked).value();
    std::string text;
    for (const TargetInfo* target : chosen) text += target->name + " ";
    return text;
  };
  EXPECT_EQ(names({}), "spirv glsl folding algebra ");
  EXPECT_EQ(names({"all", "pass:sweep"}), "spirv glsl folding algebra glsl-bytes spirv-bytes script-bytes pass:sweep ");
}

TEST(Targets, GeneratedScriptsAreMostlyWellFormed) {
  int accepted = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const std::string script = kScript.generate(seed, {});
    const CheckResult result = kScript.check(script, Target(*find_target("script-bytes")).options_for(script));
    EXPECT_THAT(result.findings, testing::IsEmpty()) << script;
    accepted += result.verdict <= Verdict::kInconclusive ? 1 : 0;
  }
  EXPECT_GE(accepted, 5);
}

}  // namespace
}  // namespace shakedown::fuzz
