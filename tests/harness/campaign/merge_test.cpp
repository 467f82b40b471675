#include "harness/campaign/merge.h"

#include <fcntl.h>

#include <cstdio>
#include <functional>
#include <map>

#include "harness/against/signature.h"
#include "harness/campaign/corpus.h"
#include "harness/reduce/store.h"
#include "harness/replay/record.h"
#include "tests/harness/campaign/folders.h"

namespace {
std::function<void()> after_rename;
}

// Stands in for the C library's, so that a test can see a folder as a death would leave it.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int rename(const char* from, const char* to) noexcept {
  const int result = renameat(AT_FDCWD, from, AT_FDCWD, to);
  if (after_rename) after_rename();
  return result;
}

namespace shakedown {
namespace {

class Merge : public Folders {
 protected:
  Done merge(const std::vector<std::string>& names, std::string_view out) const {
    std::vector<std::string> folders;
    for (const std::string& name : names) folders.push_back(at(name));
    return campaign::merge(folders, at(out));
  }

  // But for report.txt, which names the folder that it is in.
  std::map<std::string, std::string> files_of(std::string_view name) const {
    std::map<std::string, std::string> files;
    for (const std::filesystem::path& file :
         campaign::files_under(at(name)).value_or(std::vector<std::filesystem::path>())) {
      if (file.filename() != "report.txt") files[file.lexically_relative(at(name))] = read_whole_file(file).value();
    }
    return files;
  }

  uint64_t cases_in(std::string_view name) const {
    return campaign::sum_of(campaign::read_runs(at(name)).value()).cases;
  }
};

TEST_F(Merge, GivesTheSameInAnyOrderAnyGroupingAndAnyNumberOfTimes) {
  add_run("a", {bug("shared"), bug("a's")}, "// one\n");
  add_run("b", {bug("shared")}, "// two\n");
  add_run("c", {bug("shared")}, "// the longest\n");
  write("a/corpus/glsl/1.comp", "whole");
  write("b/corpus/glsl/1.comp", "who");
  write("c/corpus/glsl/2", "// stage: frag\n");
  write("c/corpus/glsl/empty", "");
  ASSERT_TRUE(merge({"a", "b", "c"}, "abc"));
  EXPECT_EQ(cases_in("abc"), 300U);
  EXPECT_EQ(read("abc/corpus/glsl/1.comp"), "whole");
  EXPECT_EQ(campaign::files_under(at("abc/corpus")).value().back().filename(), "2.frag");
  EXPECT_THAT(
      saved_findings(at("abc")).value(),
      testing::UnorderedElementsAre(testing::Field(&SavedFinding::count, 3), testing::Field(&SavedFinding::count, 1)));

  ASSERT_TRUE(merge({"c", "b", "a", "b"}, "cbab"));
  ASSERT_TRUE(merge({"a", "b"}, "ab") && merge({"b", "c"}, "bc") && merge({"bc", "ab"}, "grouped"));
  ASSERT_TRUE(merge({"b", "a"}, "c") && merge({"abc", "c"}, "c"));
  for (const char* other : {"cbab", "grouped", "c"}) EXPECT_EQ(files_of(other), files_of("abc")) << other;
}

TEST_F(Merge, CountsOnceWhatShardsHaveInherited) {
  add_run("night", {bug("old")});
  for (const char* shard : {"1", "2"}) {
    ASSERT_TRUE(merge({"night"}, shard));
    add_run(shard, {bug("old")});
  }
  ASSERT_TRUE(merge({"1", "2"}, "night"));
  EXPECT_EQ(cases_in("night"), 300U);
  EXPECT_EQ(saved_findings(at("night")).value().at(0).count, 3U);
  const campaign::Runs runs = campaign::read_runs(at("night")).value();
  EXPECT_EQ(campaign::latest_runs(runs).size(), 2U);
}

TEST_F(Merge, ShortensOldRunsAlikeInAnyOrder) {
  add_run("old", {bug("")});
  ASSERT_TRUE(merge({"old"}, "long"));
  const auto whole_runs = [&](std::string_view name) {
    const campaign::Runs runs = campaign::read_runs(at(name)).value();
    return std::ranges::count_if(runs, [](const auto& run) { return !run.second.timeline.empty(); });
  };
  for (int night = 0; night < 11; ++night) add_run("long", {});
  EXPECT_EQ(whole_runs("long"), 8);
  add_run("old", {bug("")});

  ASSERT_TRUE(merge({"old", "long"}, "a") && merge({"long"}, "b") && merge({"old"}, "b") && merge({"a", "b"}, "old"));
  EXPECT_EQ(whole_runs("a"), 7 + 1);
  EXPECT_EQ(cases_in("a"), 1300U);
  EXPECT_EQ(saved_findings(at("a")).value().at(0).count, 2U);
  for (const char* other : {"b", "old"}) EXPECT_EQ(files_of(other), files_of("a")) << other;
}

TEST_F(Merge, HasEachFindingAndItsCountAtEveryMoment) {
  for (int count = 0; count < 2; ++count) save("out", bug(""), "larger");
  save("better", bug(""), "small");
  if (renameat2(AT_FDCWD, at("out").c_str(), AT_FDCWD, at("better").c_str(), RENAME_EXCHANGE) != 0) {
    GTEST_SKIP() << "this file system cannot swap two folders";
  }
  renameat2(AT_FDCWD, at("out").c_str(), AT_FDCWD, at("better").c_str(), RENAME_EXCHANGE);

  std::vector<uint64_t> counts;
  after_rename = [&] {
    const std::vector<SavedFinding> findings = saved_findings(at("out")).value();
    counts.push_back(findings.empty() ? 0 : findings[0].count);
  };
  EXPECT_TRUE(merge({"better"}, "out"));
  after_rename = nullptr;
  EXPECT_THAT(counts, testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(2U)));
  EXPECT_EQ(read(fmt::format("out/findings/{}/shader.comp", bug("").signature())), "small");
}

TEST_F(Merge, PrefersACaseThatRepeatsAndThenOneThatIsReduced) {
  ASSERT_TRUE(mark_finding(save("flaky", bug(""), "1").folder, Standing::kFlaky));
  save("small", bug(""), "22");
  const std::string reduced = save("reduced", bug(""), "333").folder;
  ASSERT_TRUE(reduce::save_reduced(reduced, replay::load_case(reduced).value()));
  const std::string shader = fmt::format("out/findings/{}/shader.comp", bug("").signature());
  ASSERT_TRUE(merge({"flaky", "small"}, "out"));
  EXPECT_EQ(read(shader), "22");
  ASSERT_TRUE(merge({"reduced"}, "out"));
  EXPECT_EQ(read(shader), "333");
  EXPECT_THAT(saved_findings(at("out")).value().at(0).report, testing::HasSubstr("repro " + at("out/findings")));
}

TEST_F(Merge, KeepsAFindingWhosePassIsGoneUntilOneComesThatCanBeReplayed) {
  const std::string path = save("old", bug(""), "1").folder + "/finding.json";
  replay::Record record = replay::read_record(path).value();
  record["passes"] = std::vector<std::string>{"since_renamed"};
  ASSERT_TRUE(replay::write_record(path, record));
  ASSERT_TRUE(merge({"old"}, "out"));
  EXPECT_EQ(files_of("out/findings"), files_of("old/findings"));

  save("new", bug(""), "22");
  ASSERT_TRUE(merge({"new"}, "out"));
  EXPECT_EQ(read(fmt::format("out/findings/{}/shader.comp", bug("").signature())), "22");
}

TEST_F(Merge, DoesNotBringBackAnUnreducedFindingThatAShardHasReduced) {
  const Finding unreduced = against::signed_as_unreduced(bug("outside: |"));
  const auto signatures_in = [&](std::string_view name) {
    std::vector<std::string> signatures;
    const std::vector<SavedFinding> findings = saved_findings(at(name)).value();
    for (const SavedFinding& finding : findings) signatures.push_back(finding.signature);
    return signatures;
  };
  add_run("night", {unreduced, bug("ours")});
  for (const char* shard : {"reduces", "idles", "sees"}) ASSERT_TRUE(merge({"night"}, shard));
  add_run("reduces", {bug("outside: | udiv")});
  for (const Finding& lost : {unreduced, bug("ours")}) ASSERT_TRUE(remove_finding(at("reduces"), lost.signature()));
  add_run("idles", {});
  add_run("sees", {unreduced});

  ASSERT_TRUE(merge({"idles", "reduces"}, "night") && merge({"reduces", "idles"}, "other"));
  EXPECT_THAT(signatures_in("night"),
              testing::UnorderedElementsAre(bug("ours").signature(), bug("outside: | udiv").signature()));
  EXPECT_EQ(files_of("other"), files_of("night"));

  // A new case may be another bug.
  ASSERT_TRUE(merge({"sees"}, "night"));
  EXPECT_THAT(signatures_in("night"), testing::Contains(unreduced.signature()));
}

TEST_F(Merge, TakesAFolderThatHasOnlyItsSums) {
  write("old/campaign.json", R"({"format": 1, "cases": 7, "conclusive": 7, "seconds": 1, "findings": 1})");
  save("old", bug(""), "");
  add_run("new", {bug("")});
  ASSERT_TRUE(merge({"old", "new"}, "out"));
  add_run("old", {});
  ASSERT_TRUE(merge({"old"}, "out"));
  EXPECT_EQ(cases_in("out"), 207U);
  EXPECT_EQ(saved_findings(at("out")).value().at(0).count, 2U);
}

TEST_F(Merge, ChangesNothingIfAFolderIsDamaged) {
  add_run("good", {bug("")});
  add_run("bad", {});
  write("bad/runs/cut.json", R"({"format": 1, "cas)");
  EXPECT_THAT(merge({"good", "bad"}, "out").error(), testing::HasSubstr("cut.json is not the record"));
  EXPECT_THAT(merge({"good", "absent"}, "out").error(), testing::HasSubstr("absent is not the folder of a campaign"));
  EXPECT_THAT(files_of("out"), testing::IsEmpty());
}

TEST_F(Folders, AReducedCaseLeavesNoFileOfTheOneBefore) {
  write("notes/reduced.txt", "the user's");
  const auto files_after = [&](std::string extension) {
    EXPECT_TRUE(reduce::save_reduced(at("notes"), {"1234", std::move(extension)}));
    std::string names;
    const auto files = campaign::files_under(at("notes")).value();
    for (const std::filesystem::path& file : files) names += file.extension();
    return names;
  };
  EXPECT_EQ(files_after("spvasm"), ".json.spvasm.txt");
  EXPECT_EQ(files_after("spv"), ".json.spv.spvasm.txt");
  EXPECT_EQ(files_after("comp"), ".comp.json.txt");
}

TEST_F(Folders, ACaseThatNoLongerFailsGivesWayToALargerOne) {
  const std::string folder = save("out", bug(""), "small").folder;
  save("out", bug(""), "a larger one");
  EXPECT_EQ(replay::load_case(folder).value().shader, "small");
  ASSERT_TRUE(reduce::save_reduced(folder, replay::load_case(folder).value()));
  ASSERT_TRUE(mark_finding(folder, Standing::kGone));
  const SavedFinding again = save("out", bug(""), "a larger one");
  EXPECT_EQ(replay::load_case(folder).value().shader, "a larger one");
  EXPECT_EQ(again.standing, Standing::kSound);
  EXPECT_EQ(again.count, 3U);
  EXPECT_EQ(campaign::files_under(at("out")).value().size(), 3U);
}

}  // namespace
}  // namespace shakedown
