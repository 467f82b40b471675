// What an earlier release has stored opens whole, and what a later one has stored is left alone.

#include <array>

#include "tests/cli/samples.h"

namespace shakedown {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::AnyOf;
using testing::HasSubstr;

constexpr const char* kShiftFinding = "campaign/findings/behaviour-wrong-value-simplify_algebra-de8d";
constexpr const char* kOutsideFinding = "outside/findings/behaviour-wrong-value-simplify-instructions-e371";
constexpr const char* kFirstRun = "campaign/runs/20261230T092219Z-005108aa3bf08c4c.json";
constexpr auto kStoredSignatures = std::to_array({
    "behaviour-wrong-value-simplify_algebra-de8d",   // With its passes and its input.
    "folding-wrong-value-fold-cee9",                 // From a fuzzer.
    "ownership-wrong-owner-lower_vars_to_ssa-ae31",  // With a macro and an included file.
    "ownership-wrong-owner-regs_to_ssa-b6ef",        // A module.
});

TEST_F(Samples, EachFindingReplaysAndIsGoneWithoutItsFault) {
  for (const std::string signature : kStoredSignatures) {
    for (const std::string record : {"finding.json", "reduced.json"}) {
      const std::string path = fmt::format("campaign/findings/{}/{}", signature, record);
      const json replayed = first_object("repro --json " + path);
      EXPECT_EQ(replayed.at("expected"), signature);
      // The rest of a signature may name a function of ours, which may be renamed.
      const json stored = json::parse(read(path));
      for (const char* key : {"oracle", "rule", "pass"}) {
        EXPECT_EQ(replayed.at("findings").at(0).at(key), stored.at(key)) << path;
      }
      EXPECT_EQ(first_object("repro --json --fault none " + path).at("outcome"), "gone") << path;
    }
  }
  EXPECT_EQ(first_object(fmt::format("repro --json {}", kShiftFinding)).at("outcome"), "reproduces");
}

TEST_F(Samples, AFindingIsReducedFurtherOrAfresh) {
  EXPECT_EQ(first_object(fmt::format("reduce --json {}", kShiftFinding)).at("stopped"), "done");
  shell(fmt::format("rm {}/reduced.*", kShiftFinding));
  const json afresh = first_object(fmt::format("reduce --json {}", kShiftFinding));
  EXPECT_LT(afresh.at("size"), afresh.at("original_size"));
  EXPECT_EQ(shell(fmt::format("diff {0}/finding.json '{1}'/{0}/finding.json", kShiftFinding, kSamples)).status, 0);
}

// The installed spirv-opt may have mended the bug.
TEST_F(Samples, AnOutsideFindingReplaysAndReduces) {
  const json replayed = first_object(fmt::format("repro --json {}", kOutsideFinding));
  EXPECT_EQ(replayed.at("expected"), std::filesystem::path(kOutsideFinding).filename().string());
  ASSERT_THAT(replayed.at("outcome").get<std::string>(), AnyOf("reproduces", "gone"));
  const Outcome reduced = shakedown(fmt::format("reduce {}", kOutsideFinding));
  EXPECT_THAT(reduced.out + reduced.errors,
              HasSubstr(replayed.at("outcome") == "gone" ? "cannot reduce" : "upstream/report.md"));
  EXPECT_EQ(shakedown("repro outside --against 'cmd:cp {in} {out}'").status, 0);
}

TEST_F(Samples, AMergeLosesNoFileAndNoCount) {
  EXPECT_EQ(shakedown("merge campaign outside --out both").out, "both: 6 runs, 3035 cases, 5 findings\n");
  ASSERT_EQ(shakedown("merge campaign --out copy").status, 0);
  // A report.txt names its own folder.
  EXPECT_EQ(shell("diff -r -x report.txt -x campaign.json campaign copy").out, "");
  const json merged = json::parse(read("copy/campaign.json"));
  const json stored = json::parse(read("campaign/campaign.json"));
  for (const char* key : {"cases", "conclusive", "rejected", "compared", "compared_exactly", "targets", "passes",
                          "rules", "inconclusive", "findings", "runs"}) {
    EXPECT_EQ(merged.at(key), stored.at(key)) << key;
  }
}

TEST_F(Samples, AReportHasEveryFindingAndHeedsTheKnownOnes) {
  const json report = first_object("report campaign --json --known known-findings.txt");
  EXPECT_EQ(report.at("cases"), 1800);
  EXPECT_EQ(report.at("known").size(), 3U);
  ASSERT_EQ(report.at("new").size(), 1U);
  EXPECT_EQ(report.at("new").at(0).at("signature"), kStoredSignatures.back());
  EXPECT_THAT(read("campaign/report.html"), AllOf(HasSubstr("A shift by zero."), HasSubstr("The sign of a modulus.")));
  EXPECT_THAT(read("campaign/junit.xml"), HasSubstr("bad.frag"));
  EXPECT_EQ(shakedown("report outside").status, 1);
  EXPECT_THAT(read("outside/summary.md"), HasSubstr("SPIRV-Tools v2023.1"));
}

TEST_F(Samples, ACampaignGoesOnAndItsCorpusSeedsAnother) {
  const json seeded = first_object(
      "fuzz --json --seed 1 --target all --corpus campaign/corpus --out other --fault phi-source-on-shader "
      "--stop-at-first");
  EXPECT_EQ(seeded.at("corpus"), json({{"files", 8}, {"passed_over", json::array()}}));
  const json resumed = first_object("fuzz --json --time 0.1 --seed 1 --target pass:opt_dce --out campaign");
  const json sum = json::parse(read("campaign/campaign.json"));
  EXPECT_EQ(sum.at("runs"), 6);
  EXPECT_EQ(sum.at("cases"), 3034 + resumed.at("cases").get<int>());
  EXPECT_GE(sum.at("findings"), kStoredSignatures.size());
}

TEST_F(Samples, AnInputOfACorpusKeepsItsStageAndItsPasses) {
  const auto passes_of = [&](std::string_view target) {
    shell(fmt::format("cp campaign/corpus/{}/* crash-0", target));
    const json replayed = first_object("repro --json crash-0");
    EXPECT_EQ(replayed.at("verdict"), "pass") << target;
    std::string names;
    for (const json& pass : replayed.at("passes")) names += pass.at("pass").get<std::string>() + " ";
    return names;
  };
  EXPECT_THAT(passes_of("glsl"), testing::StartsWith("promote_constant_variables lower_vector_derefs fold_constants "));
  EXPECT_THAT(passes_of("spirv"), testing::StartsWith("lower_initializers lower_returns inline_functions "));
}

TEST_F(Samples, ALifetimeRecordIsShownAndComparedWithTodays) {
  EXPECT_THAT(
      shakedown("lifetimes show lifetimes.json").out,
      AllOf(HasSubstr("1 input, 86 sites (1 with a broken rule), peak 8.3 KiB"), HasSubstr("place_phi_sources")));
  EXPECT_THAT(shakedown("lifetimes show lifetimes.json --html").out, HasSubstr("wrong-owner"));
  EXPECT_EQ(first_object("lifetimes diff --json lifetimes.json lifetimes.json").at("identical"), true);
  ASSERT_EQ(record_today().status, 0);
  const json first = first_object("lifetimes diff --json today.json lifetimes.json").at("changes").at(0);
  EXPECT_EQ(first.at("effect"), "regression");
  EXPECT_EQ(first.at("kind"), "rule");
}

TEST_F(Samples, KeysOfALaterReleaseArePassedOverAndKept) {
  const std::string finding = fmt::format("{}/finding.json", kShiftFinding);
  shell(fmt::format(R"(sed -i 's/"format": 1,/& "later": [7],/' {} {} lifetimes.json)", finding, kFirstRun));
  EXPECT_EQ(shakedown("lifetimes show lifetimes.json").status, 0);
  ASSERT_EQ(shell("mv campaign first && shakedown merge first --out campaign").status, 0);
  EXPECT_NE(shakedown("fuzz --time 0.1 --seed 1 --target pass:opt_dce --out campaign").status, 2);
  for (const std::string& record : {finding, std::string(kFirstRun)}) {
    EXPECT_EQ(json::parse(read(record)).at("later"), json::array({7})) << record;
  }
}

class NewerSamples : public Samples {
 protected:
  // With `file` of the next format, each call must say so and change nothing.
  void expect_refusals(const std::string& file, std::initializer_list<std::string> calls) const {
    SCOPED_TRACE(file);
    shell(fmt::format(R"(rm -rf campaign before; cp -r '{}/campaign' .; sed -i 's/"format": 1/"format": 2/' {};
                         cp -r campaign before)",
                      kSamples, file));
    for (const std::string& call : calls) {
      const Outcome outcome = shakedown(call);
      EXPECT_EQ(outcome.status, 2) << call;
      EXPECT_THAT(outcome.errors, AllOf(HasSubstr(file), HasSubstr("needs a newer shakedown"))) << call;
      EXPECT_EQ(shell("diff -r before campaign").out, "") << call;
    }
  }
};

TEST_F(NewerSamples, AreRefusedAndLeftAsTheyAre) {
  for (const char* record : {"finding.json", "reduced.json"}) {
    expect_refusals(fmt::format("{}/{}", kShiftFinding, record),
                    {fmt::format("reduce {}", kShiftFinding), "merge outside --out campaign", "report campaign",
                     "fuzz --time 0.1 --out campaign"});
  }
  for (const char* record : {"campaign/campaign.json", kFirstRun}) {
    expect_refusals(record, {"merge outside --out campaign", "report campaign", "check loop.comp --out campaign",
                             "fuzz --time 0.1 --out campaign"});
  }
  expect_refusals("lifetimes.json", {"lifetimes show lifetimes.json"});
}

}  // namespace
}  // namespace shakedown
