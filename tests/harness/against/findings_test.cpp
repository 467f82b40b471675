// From a failing case to a folder: pieces, reduction, signatures and the files for a maintainer.

#include <csignal>

#include "harness/against/shrink.h"
#include "harness/against/signature.h"
#include "harness/against/triage.h"
#include "harness/against/upstream.h"
#include "harness/campaign/campaign.h"
#include "harness/reduce/store.h"
#include "harness/replay/judgement.h"
#include "tests/harness/against/outside.h"

namespace shakedown::against {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

class Findings : public Outside {
 protected:
  replay::Case failing(std::string_view body) const {
    replay::Case made = case_against(two_bugs_, compute(body));
    made.finding = examine(made).result.findings.at(0);
    return made;
  }

  const std::string two_bugs_ = rewriter("s/OpBitwiseXor/OpBitwiseOr/; s/OpUDiv/OpUMod/");
  const std::string out_ = scratch_.path("out");
};

TEST_F(Findings, OfOneBugShareAFolderAndOfAnotherDoNot) {
  const SavedFinding first = reduce_and_save(out_, failing("w[0] = (w[1] ^ w[2]) + 3u;")).value();
  const SavedFinding second = reduce_and_save(out_, failing("w[3] = w[0] * 2u; w[0] = ~(w[2] ^ 5u);")).value();
  EXPECT_EQ(second.signature, first.signature);
  EXPECT_EQ(second.count, 2);
  EXPECT_NE(reduce_and_save(out_, failing("w[0] = w[1] / 3u + 3u;")).value().signature, first.signature);

  // The unreduced shader replays under the signature of the reduced one.
  replay::Case saved = replay::load_case(first.folder).value();
  EXPECT_THAT(ingredients_of(*saved.finding), ElementsAre("ixor"));
  saved.against->is_from_record = false;
  EXPECT_EQ(judge(saved, replay::run_case(saved)).outcome, replay::Outcome::kReproduces);
  saved.against->name = "cmd:cp {in} {out}";
  EXPECT_EQ(judge(saved, replay::run_case(saved)).outcome, replay::Outcome::kGone);
}

TEST_F(Findings, OfOneBugInEveryKindOfMaximumShareAFolder) {
  const auto signature_of = [&](std::string_view body) {
    replay::Case made = case_against(rewriter("s/Max /Min /"), compute(body));
    made.finding = examine(made).result.findings.at(0);
    return reduce_and_save(out_, made).value().signature;
  };
  EXPECT_EQ(signature_of("w[0] = max(w[1], 2u);"), signature_of("w[0] = max(int(w[1]), 2);"));
}

TEST_F(Findings, HaveWhatAMaintainerNeeds) {
  const SavedFinding saved = reduce_and_save(out_, failing("w[3] = w[0] * 2u; w[0] = w[1] / 3u;")).value();
  EXPECT_THAT(reduce::load_reduced(saved.folder).value().shader, Not(HasSubstr("*")));
  EXPECT_THAT(
      read_whole_file(saved.folder + "/upstream/report.md").value(),
      AllOf(HasSubstr("# cmd: wrong result with udiv"), HasSubstr("OpUDiv and OpSDiv"), Not(HasSubstr("shakedown "))));
  const Ending shown = run_program({saved.folder + "/upstream/show.sh"}, {}).value();
  EXPECT_TRUE(shown.succeeded());
  EXPECT_THAT(shown.output, HasSubstr("OpUMod"));
}

TEST_F(Findings, AreShownFromAnyFolder) {
  replay::Case made = failing("w[0] = w[1] / 3u;");
  made.against->name = "cmd:'./my compiler' {in} {out}";
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(scratch_.folder());
  EXPECT_TRUE(write_upstream_files(out_, made).has_value());
  std::filesystem::current_path(before);
  EXPECT_THAT(run_program({out_ + "/upstream/show.sh"}, {}).value().output, HasSubstr("OpUMod"));
  EXPECT_THAT(read_whole_file(out_ + "/upstream/report.md").value(), HasSubstr("input.spvasm -o input.spv"));
}

TEST_F(Findings, HaveTheFilesThatTheShaderIncludes) {
  replay::Case made = case_against(
      "glslang",
      compute("w[0] = V;").insert(13, "#extension GL_GOOGLE_include_directive : require\n#include \"lib/v.h\"\n"));
  made.load.included = {{"", "lib/v.h", true, "lib/v.h", "#define V 77u\n"}};
  made.finding = Finding{"behaviour", "wrong-value", "", ""};
  write_upstream_files(out_, made).value();
  EXPECT_THAT(run_program({out_ + "/upstream/show.sh"}, {}).value().output, HasSubstr("OpConstant %uint 77"));
}

TEST_F(Findings, InOneShaderDoNotHideEachOther) {
  const replay::Case both = failing("  { w[4] = w[0] ^ w[1]; }\n  { w[5] = w[0] + 1u; }\n  { w[6] = w[0] / 3u; }");
  EXPECT_EQ(failing_pieces(both, {}).size(), 2);
  Triage triage(out_);
  triage.take(both, {}).value();
  std::vector<std::string> subjects;
  const std::vector<SavedFinding> saved = saved_findings(out_).value();
  for (const SavedFinding& finding : saved) subjects.push_back(finding.subject);
  EXPECT_THAT(subjects, UnorderedElementsAre(HasSubstr("ixor"), HasSubstr("udiv")));

  // With no time left to reduce it, it counts as the finding whose ingredients it has.
  triage.take(failing("w[0] = w[1] / 3u + w[2];"), {[] { return true; }}).value();
  EXPECT_EQ(saved_findings(out_).value().size(), 2);
  replay::Case stranger = case_against(rewriter("s/OpIMul/OpIAdd/"), compute("w[0] = w[1] * 3u;"));
  stranger.finding = examine(stranger).result.findings.at(0);
  EXPECT_EQ(triage.take(stranger, {[] { return true; }}).value(), Triage::Left::kUnreduced);
}

TEST_F(Findings, ThatAreCutShortShareAFolderAndHideNothing) {
  const reduce::CaseOptions no_time = {[] { return true; }};
  const SavedFinding first = reduce_and_save(out_, failing("w[0] = w[1] ^ w[2];"), no_time).value();
  EXPECT_EQ(reduce_and_save(out_, failing("w[0] = w[1] / 3u;"), no_time).value().signature, first.signature);
  Triage(out_).take(failing("w[0] = w[1] / 3u;"), {}).value();
  EXPECT_EQ(saved_findings(out_).value().size(), 2);
}

TEST_F(Findings, ThatMayNoLongerFailStandForNoOther) {
  const SavedFinding first = reduce_and_save(out_, failing("w[0] = w[1] / 3u;")).value();
  Triage triage(out_);
  const replay::Case twin = failing("w[0] = w[1] / 3u + w[2];");
  const reduce::CaseOptions no_time = {[] { return true; }};
  triage.take(twin, no_time).value();
  mark_finding(first.folder, Standing::kGone).value();
  triage.take(twin, no_time).value();
  EXPECT_THAT(saved_findings(out_).value(),
              testing::Contains(AllOf(testing::Field(&SavedFinding::standing, Standing::kGone),
                                      testing::Field(&SavedFinding::count, 2))));
}

TEST_F(Findings, OfAnotherVersionOfTheTargetGiveWay) {
  const std::string folder = reduce_and_save(out_, failing("w[0] = w[1] / 3u;")).value().folder;
  replay::Case later = failing("w[0] = w[1] / 3u; // Longer.");
  later.against->version = "2";
  reduce_and_save(out_, later).value();
  EXPECT_EQ(replay::load_case(folder).value().against->version, "2");
  EXPECT_EQ(reduce::load_reduced(folder).value().against->version, "2");
}

TEST_F(Findings, ThatAreCutShortAreReducedAndSignedByTheNextCampaign) {
  // It has no bug but for one constant, which no fuzzer will draw.
  const std::string target = rewriter("s/ 48813977$/ 1/");
  replay::Case made = case_against(target, compute("w[3] = w[0] * 2u; w[0] = w[1] ^ 48813977u;"));
  made.finding = examine(made).result.findings.at(0);
  const SavedFinding unreduced = reduce_and_save(out_, made, {[] { return true; }}).value();
  const auto stop_when_signed = [](const CampaignSummary& so_far) {
    if (!so_far.findings.empty()) std::raise(SIGINT);
  };
  const CampaignSummary summary = run_campaign({.seconds = 240,
                                                .out = out_,
                                                .targets = {"folding"},
                                                .seed = 1,
                                                .against = probe(target).value(),
                                                .program = SHAKEDOWN_BINARY_DIR "/shakedown",
                                                .on_progress = stop_when_signed})
                                      .value();
  const std::string folder = summary.findings.at(0).folder;
  EXPECT_NE(folder, unreduced.folder);
  EXPECT_EQ(saved_findings(out_).value().size(), 1);
  EXPECT_THAT(reduce::load_reduced(folder).value().shader, Not(HasSubstr("*")));
  EXPECT_TRUE(std::filesystem::exists(folder + "/upstream/report.md"));
}

TEST_F(Findings, ComeFromACampaignWithTheTargetsVersion) {
  const CampaignSummary summary = run_campaign({.seconds = 600,
                                                .out = out_,
                                                .targets = {"spirv"},
                                                .seed = 1,
                                                .against = probe(command("kill -SEGV $$")).value(),
                                                .stop_at_first = true,
                                                .program = SHAKEDOWN_BINARY_DIR "/shakedown"})
                                      .value();
  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_THAT(summary.findings[0].signature, testing::StartsWith("crash-signal-cmd-"));
  EXPECT_THAT(replay::load_case(summary.findings[0].folder).value().against->version, HasSubstr("my compiler"));
}

}  // namespace
}  // namespace shakedown::against
