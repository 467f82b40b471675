// What a diff makes of each kind of change, on records that are written by hand.

#include "harness/lifetimes/diff.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "harness/lifetimes/print_diff.h"

namespace shakedown::lifetimes {
namespace {

Site site_of(uint64_t blocks, const std::string& owner = "Phi", const Life& life = {"build", "", "free"},
             uint64_t age = 4) {
  return {{{owner, {blocks, 8 * blocks}}}, {{life, {blocks, 8 * blocks, age * blocks}}}, {}};
}

class Diffing : public testing::Test {
 protected:
  // As in "-new garbage: Source from place", with `+` for an improvement and `?` for what is unclear.
  static std::string changes(const Record& from, const Record& to, double tolerance = kDefaultTolerance) {
    std::string text;
    const Diff diff = diff_records(from, to, tolerance).value();
    for (const Change& change : diff.changes) {
      text += "-?+"[std::to_underlying(change.effect)] + change.title + ": " + change.subject + "\n";
    }
    return text;
  }

  const SiteName place_ = {"place", "Source"};
  Record old_ = {{}, {{"a.comp", "1", "complete", "", 1000}}, {{"build", 1, 1000}}, {{place_, site_of(100)}}, {}};
  Record new_ = old_;
};

TEST_F(Diffing, EqualRecordsDifferInNothing) {
  EXPECT_EQ(changes(old_, new_, 0), "");
  EXPECT_THAT(diff_as_text(diff_records(old_, new_).value()), testing::EndsWith("no difference\n"));
}

TEST_F(Diffing, OneBlockOnANewOwnerCountsAtAnyTolerance) {
  (new_.sites[place_] = site_of(99)) += site_of(1, "Shader");
  EXPECT_EQ(changes(old_, new_, 1000), "-owner changed: Source from place\n");
}

TEST_F(Diffing, AShiftBetweenKnownOwnersCountsPastTheTolerance) {
  (old_.sites[place_] = site_of(50)) += site_of(50, "Shader");
  (new_.sites[place_] = site_of(40)) += site_of(60, "Shader");
  EXPECT_EQ(changes(old_, new_, 9), "-owner changed: Source from place\n");
  EXPECT_EQ(changes(old_, new_, 11), "");
}

TEST_F(Diffing, MendingAWrongOwnerIsAnImprovement) {
  new_.sites[place_] = site_of(100, "Shader");
  new_.sites[place_].breaches[{"wrong-owner", "build"}] = {100, 800};
  EXPECT_EQ(changes(old_, new_), "-breaks a rule: Source from place\n-owner changed: Source from place\n");
  EXPECT_EQ(changes(new_, old_), "+keeps a rule: Source from place\n+owner changed: Source from place\n");
}

TEST_F(Diffing, BlocksThatAreLeftForASweepLiveLongerAsGarbage) {
  old_.sites[place_] = site_of(100, "Phi", {"build", "", "build"}, 0);
  new_.sites[place_] = site_of(100, "Phi", {"build", "build", "sweep"}, 1);
  EXPECT_EQ(changes(old_, new_), "-lives longer: Source from place\n-new garbage: Source from place\n");
  EXPECT_EQ(changes(new_, old_), "+lives shorter: Source from place\n+less garbage: Source from place\n");
}

TEST_F(Diffing, AgesMayDriftButNotDouble) {
  new_.sites[place_] = site_of(100, "Phi", {"build", "", "free"}, 6);
  EXPECT_EQ(changes(old_, new_, 0), "");
  new_.sites[place_] = site_of(100, "Phi", {"build", "", "free"}, 12);
  EXPECT_EQ(changes(old_, new_), "-lives longer: Source from place\n");
}

TEST_F(Diffing, ThePeakMayGrowWithinTheTolerance) {
  new_.steps[0].peak = new_.inputs[0].peak = 1040;
  EXPECT_EQ(changes(old_, new_), "");
  EXPECT_EQ(changes(old_, new_, 3), "-peak grew: a.comp\n-peak grew: build\n");
  EXPECT_EQ(changes(new_, old_, 3), "+peak shrank: a.comp\n+peak shrank: build\n");
}

TEST_F(Diffing, RenamingSplittingAndInliningChangeNothing) {
  const Site kept = site_of(60);
  const Site dropped = site_of(40, "Block", {"build", "remove", "sweep"}, 1);
  (old_.sites[place_] = kept) += dropped;
  new_.sites = {{{"renamed", "Source"}, old_.sites[place_]}};
  EXPECT_EQ(changes(old_, new_, 0), "");
  new_.sites = {{place_, kept}, {{"helper", "Source"}, dropped}};
  EXPECT_EQ(changes(old_, new_, 0), "");
  EXPECT_EQ(changes(new_, old_, 0), "");
}

TEST_F(Diffing, ARenamingDoesNotHideANewOwner) {
  new_.sites = {{{"renamed", "Source"}, site_of(100, "Shader")}};
  EXPECT_EQ(changes(old_, new_), "-owner changed: Source from renamed\n");
}

TEST_F(Diffing, TheLargestOfAKindComesFirst) {
  new_.sites[{"a", "Small"}] = site_of(1, "Phi", {"build", "build", "sweep"});
  new_.sites[{"b", "Large"}] = site_of(9, "Phi", {"build", "build", "sweep"});
  EXPECT_EQ(changes(old_, new_), "-new garbage: Large from b\n-new garbage: Small from a\n");
}

TEST_F(Diffing, WorkThatWasNotDoneIsNeitherAnImprovementNorARegression) {
  new_.inputs[0].outcome = kCrashed;
  new_.steps[0].peak = 10;
  EXPECT_EQ(changes(old_, new_), "-outcome changed: a.comp\n");
  EXPECT_EQ(changes(new_, old_), "?peak grew: build\n+outcome changed: a.comp\n");
}

TEST_F(Diffing, RefusesOtherInputsAndSettings) {
  new_.inputs[0].name = "renamed.comp";
  EXPECT_TRUE(diff_records(old_, new_));
  new_.inputs = {{"a.comp", "2"}, {"b.comp", "3"}};
  old_.inputs.push_back({"c.comp", "4"});
  EXPECT_EQ(diff_records(old_, new_).error(),
            "the records are of different inputs: with other contents: a.comp; only in the old one: c.comp; only in "
            "the new one: b.comp");
  new_.settings["--passes"] = "sweep";
  EXPECT_THAT(diff_records(old_, new_).error(),
              testing::HasSubstr("without --passes, and the new one with `--passes sweep`"));
}

TEST_F(Diffing, NamesStayTextInEveryForm) {
  new_.sites[{"a|b\n<i>_c_d", "\"T*[]"}] = site_of(1, "Phi", {"build", "build", "sweep"});
  const Diff diff = diff_records(old_, new_).value();
  EXPECT_THAT(diff_as_markdown(diff), testing::HasSubstr(R"(| "T\*\[\] from a\|b?\<i\>\_c_d |)"));
  const nlohmann::json parsed = nlohmann::json::parse(diff_as_json(diff));
  EXPECT_EQ(parsed["regressions"], 1);
  EXPECT_EQ(parsed["changes"][0]["function"], "a|b\n<i>_c_d");
}

}  // namespace
}  // namespace shakedown::lifetimes
