// Campaigns from end to end, with the real targets; and the folders that they leave.

#include "harness/campaign/campaign.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "core/support/faults.h"
#include "harness/against/target.h"
#include "harness/check_file.h"
#include "harness/reduce/case.h"
#include "harness/reduce/store.h"
#include "harness/report/report.h"
#include "harness/whole_file.h"

namespace shakedown {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// Tests end their campaigns when they have seen enough, so a slow machine makes them slower but does not fail them.
constexpr double kPatience = 120;

std::string text_of(const std::string& path) { return read_whole_file(path).value(); }
nlohmann::json json_of(const std::string& path) { return nlohmann::json::parse(text_of(path)); }

// 0 if this process has no child.
pid_t first_child() { return std::stoi(text_of(fmt::format("/proc/self/task/{}/children", gettid())) + " 0"); }

class Campaign : public testing::Test {
 protected:
  Campaign() { fs::create_directories(folder); }
  ~Campaign() override { fs::remove_all(folder); }

  CampaignSummary run_until(const std::function<bool(const CampaignSummary&)>& is_enough) {
    options.on_progress = [&](const CampaignSummary& summary) {
      if (!summary.interrupted && is_enough(summary)) std::raise(SIGINT);
    };
    const auto summary = run_campaign(options);
    EXPECT_TRUE(summary) << summary.error();
    EXPECT_EQ(first_child(), 0);
    return summary.value_or(CampaignSummary());
  }

  // Sends the target one signal, and runs until it has been replaced by one that works.
  CampaignSummary run_and_signal(int signal) {
    options.targets = {"spirv"};
    uint64_t cases_then = 0;
    return run_until([&](const CampaignSummary& summary) {
      if (cases_then == 0 && summary.cases > 0) {
        cases_then = summary.cases;
        if (const pid_t child = first_child(); child > 0) kill(child, signal);
      }
      return !summary.replays.empty() && summary.cases > cases_then + 10;
    });
  }

  // Gives the exit status, and what was printed.
  std::pair<int, std::string> shell(const std::string& command) const {
    const std::string line =
        fmt::format(R"(PATH='{}':"$PATH"; {} >"{}/log" 2>&1)", SHAKEDOWN_BINARY_DIR, command, folder);
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), text_of(folder + "/log")};
  }

  std::string error() const {
    const auto summary = run_campaign(options);
    return summary ? "" : summary.error();
  }

  const std::string folder = fmt::format("{}campaign {}'s", testing::TempDir(), getpid());
  CampaignOptions options = {
      .seconds = kPatience, .out = folder + "/out", .seed = 1, .program = SHAKEDOWN_BINARY_DIR "/shakedown"};
};

TEST_F(Campaign, FindsAPlantedFaultAndTheReplayShowsItAgain) {
  options.stop_at_first = true;
  for (const char* name : {"phi-source-on-shader", "local-in-stale-function", "fold-signed-shift-as-unsigned"}) {
    const FaultInfo& fault = *find_fault(name);
    SCOPED_TRACE(fault.name);
    options.faults = {std::string(fault.name)};
    options.out = fmt::format("{}/{}", folder, fault.name);
    const CampaignSummary summary = run_campaign(options).value();
    ASSERT_FALSE(summary.findings.empty());
    EXPECT_LT(summary.seconds, 60);
    const SavedFinding& finding = summary.findings[0];
    EXPECT_THAT(json_of(finding.folder + "/finding.json")["pass"].get<std::string>(),
                testing::AnyOfArray(fault.steps()));

    constexpr std::string_view kReplay = "\nreplay: ";
    std::string command = finding.report.substr(finding.report.rfind(kReplay) + kReplay.size());
    command.back() = ' ';
    const auto [status, output] = shell(command + "--json");
    EXPECT_EQ(status, 1);
    EXPECT_THAT(output, HasSubstr(finding.signature));
  }
}

TEST_F(Campaign, GoesOnAfterAFindingAndResumesWithoutLosingIt) {
  options.faults = {"register-on-scratch"};
  options.targets = {"spirv"};
  const CampaignSummary first = run_until(
      [](const CampaignSummary& so_far) { return !so_far.findings.empty() && so_far.findings[0].count >= 3; });
  ASSERT_EQ(first.findings.size(), 1U);
  EXPECT_GE(first.findings[0].count, 3U);
  EXPECT_TRUE(first.interrupted);

  options.faults = {};
  const CampaignSummary second =
      run_until([](const CampaignSummary& so_far) { return so_far.cases > 0 && !so_far.replays.empty(); });
  const report::Report mended = report::read_report(options.out, {}).value();
  EXPECT_EQ(mended.headline(), "No new finding, 1 fixed");
  EXPECT_THAT(as_html(mended), testing::AllOf(HasSubstr("OpEntryPoint"), HasSubstr(mended.entries.at(0).command)));
  EXPECT_EQ(shell(fmt::format(R"(cd "{}" && {})", options.out, mended.entries[0].command)).first, 0);
  EXPECT_THAT(second.findings, IsEmpty());
  EXPECT_EQ(second.earlier_findings, 1U);
  const nlohmann::json record = json_of(options.out + "/campaign.json");
  EXPECT_EQ(record["format"], 1);
  EXPECT_EQ(record["cases"], first.cases + second.cases);
  EXPECT_EQ(record["conclusive"], first.conclusive + second.conclusive);
  EXPECT_EQ(saved_findings(options.out).value().at(0).count, first.findings[0].count);
}

TEST_F(Campaign, ReplaysAndReducesAFindingAndDoesNotStopForAKnownOne) {
  options.faults = {"register-on-scratch"};
  options.targets = {"glsl"};
  options.passes = {find_pass("lower_locals_to_regs")};
  options.corpus_folders = {folder + "/a.frag"};
  ASSERT_TRUE(write_whole_file(folder + "/a.frag",
                               "void main(){float spare,a[2];gl_FragDepth=a[int(gl_FrontFacing)];spare=1.;}"));
  const CampaignSummary first = run_until([](const CampaignSummary& so_far) {
    if (so_far.findings.empty()) return false;
    const std::optional<replay::Case> reduced = reduce::load_reduced(so_far.findings[0].folder);
    return reduced && !reduced->shader.contains("spare");
  });
  const SavedFinding& finding = first.findings.at(0);
  EXPECT_TRUE(first.interrupted);
  EXPECT_EQ(first.replays.at(finding.signature).outcome, "reproduces");
  EXPECT_TRUE(reduce::confirm(reduce::load_reduced(finding.folder).value()));

  options.known = {{finding.signature, "a note"}};
  options.stop_at_first = true;
  EXPECT_TRUE(run_until([](const CampaignSummary& so_far) { return !so_far.findings.empty(); }).interrupted);
  EXPECT_EQ(report::read_report(options.out, options.known).value().headline(), "No new finding, 1 known");
}

// Shows register-on-scratch under lower_locals_to_regs alone.
replay::Case case_with_an_array() {
  replay::Case made = {.shader = "void main(){float a[2];gl_FragDepth=a[int(gl_FrontFacing)];}",
                       .extension = "frag",
                       .load = {.roads = Roads::kOwn},
                       .options = {.passes = PassList{find_pass("lower_locals_to_regs")}},
                       .faults = {"register-on-scratch"}};
  made.finding = replay::run_case(made).findings.at(0);
  return made;
}

replay::Case emptied(replay::Case failing) {
  failing.shader = "void main(){}";
  return failing;
}

TEST_F(Campaign, ASmallCaseThatNoLongerFailsGivesWayWithNoReplay) {
  const replay::Case failing = case_with_an_array();
  const std::string kept = save_finding(options.out, *failing.finding, emptied(failing)).value().folder;
  ASSERT_TRUE(write_whole_file(folder + "/a.frag", failing.shader));
  options.corpus_folders = {folder + "/a.frag"};
  options.targets = {"glsl"};
  options.faults = failing.faults;
  options.passes = failing.options.passes;
  options.stop_at_first = true;
  ASSERT_TRUE(run_campaign(options));
  EXPECT_TRUE(reduce::confirm(replay::load_case(kept).value()));
}

TEST_F(Campaign, AnOldCaseThatNowShowsAnotherBugIsThatFinding) {
  const replay::Case failing = case_with_an_array();
  Finding mended = *failing.finding;
  mended.subject = "what failed first";
  ASSERT_TRUE(save_finding(options.out, mended, failing));
  options.targets = {"folding"};
  options.faults = failing.faults;
  options.passes = PassList();
  run_until([](const CampaignSummary& so_far) { return !so_far.findings.empty() && so_far.cases > 0; });

  const auto headline_knowing = [&](const Finding& known) {
    return report::read_report(options.out, {{known.signature(), ""}}).value().headline();
  };
  EXPECT_THAT(headline_knowing(mended), StartsWith("1 new"));
  EXPECT_THAT(headline_knowing(*failing.finding), testing::AllOf(StartsWith("No new"), HasSubstr("1 not seen")));
}

TEST_F(Campaign, CheckKeepsASmallerCaseOnlyIfItStillFails) {
  const replay::Case failing = case_with_an_array();
  const std::string kept = save_finding(options.out, *failing.finding, emptied(failing)).value().folder;
  ASSERT_TRUE(reduce::save_reduced(kept, emptied(failing)));
  for (const char* padding : {"", "// longer"}) {
    ASSERT_TRUE(write_whole_file(folder + "/a.frag", failing.shader + padding));
    shell(fmt::format(R"(shakedown check "{}/a.frag" --road own --passes lower_locals_to_regs --fault {} --out "{}")",
                      folder, failing.faults[0], options.out));
    EXPECT_EQ(replay::load_case(kept).value().shader, failing.shader);
  }
  EXPECT_FALSE(reduce::load_reduced(kept));
  EXPECT_EQ(saved_findings(options.out).value().at(0).count, 3U);
}

TEST_F(Campaign, OfAnOriginalAndAReducedCaseTheOneThatNoLongerFailsGivesWay) {
  const replay::Case failing = case_with_an_array();
  options.targets = {"folding"};
  options.faults = failing.faults;
  options.passes = PassList();
  const auto replay_folder = [&](const char* name, const replay::Case& original, const replay::Case& reduced) {
    options.out = folder + name;
    EXPECT_TRUE(reduce::save_reduced(save_finding(options.out, *failing.finding, original).value().folder, reduced));
    const CampaignSummary summary = run_until([](const CampaignSummary& so_far) { return !so_far.replays.empty(); });
    EXPECT_EQ(summary.replays.at(failing.finding->signature()).outcome, "reproduces");
    return saved_findings(options.out).value().at(0);
  };
  EXPECT_EQ(replay_folder("/1", emptied(failing), failing).standing, Standing::kDoubted);
  const SavedFinding second = replay_folder("/2", failing, emptied(failing));
  EXPECT_EQ(second.standing, Standing::kSound);
  EXPECT_TRUE(reduce::confirm(reduce::load_reduced(second.folder).value_or(failing)));
}

TEST_F(Campaign, ALeakIsSignedInAProcessThatKeepsWholeStacks) {
  options.targets = {"spirv"};
  options.stop_at_first = true;
  options.program = folder + "/worker";
  ASSERT_TRUE(write_whole_file(options.program, fmt::format(R"(#!/bin/sh
'{}/shakedown' "$@" -runs=10
echo '==1==ERROR: LeakSanitizer: detected memory leaks
Direct leak of 4 byte(s) in 1 object(s) allocated from:
    #0 0x1 in malloc (a+0x1)'
case $ASAN_OPTIONS in malloc_context_size=2:*) exit 1 ;; esac
echo '    #1 0x2 in shakedown::ssa::opt_dce(Shader&) passes/ssa/opt_dce.cpp:3:5'
exit 1
)",
                                                            SHAKEDOWN_BINARY_DIR)));
  fs::permissions(options.program, fs::perms::owner_all);
  EXPECT_THAT(run_campaign(options).value().findings.at(0).signature, StartsWith("crash-leak-opt_dce-"));
}

TEST_F(Campaign, ATargetHasLeanSanitizerOptionsAndAnOutsideCompilerTheUsers) {
  const auto script = [&](const char* name, std::string_view command) {
    const std::string path = fmt::format("{}/{}", folder, name);
    write_whole_file(path, fmt::format("#!/bin/sh\necho $ASAN_OPTIONS >\"$0.txt\"\nexec {} \"$@\"\n", command)).value();
    fs::permissions(path, fs::perms::owner_all);
    return path;
  };
  options.program = script("worker", replay::shell_word(options.program));
  options.against =
      against::probe(fmt::format("cmd:{} {{in}} {{out}}", replay::shell_word(script("compiler", "cp")))).value();
  options.targets = {"spirv"};
  const char* const given = std::getenv("ASAN_OPTIONS");
  const std::string before = given != nullptr ? given : "";
  setenv("ASAN_OPTIONS", "redzone=32", /*replace=*/1);
  run_until([](const CampaignSummary& so_far) { return so_far.conclusive > 0; });
  setenv("ASAN_OPTIONS", before.c_str(), /*replace=*/1);
  EXPECT_THAT(text_of(folder + "/worker.txt"), testing::MatchesRegex("malloc_context_size=2:.*:redzone=32\n"));
  EXPECT_EQ(text_of(folder + "/compiler.txt"), "redzone=32\n");
}

TEST_F(Campaign, DropsTheShadersOfItsCorpusThatAddNothing) {
  const std::string corpus = options.out + "/corpus/glsl";
  ASSERT_TRUE(make_folder(corpus));
  for (int number = 10; number < 30; ++number) {
    ASSERT_TRUE(write_whole_file(fmt::format("{}/{}", corpus, number),
                                 fmt::format("void main() {{}}   // {}\n// stage: vert\n", number)));
  }
  fs::copy(corpus + "/25", corpus + "/mine.vert");
  shell(fmt::format(R"(cd "{}" && for file in ??; do mv $file $(sha1sum <$file | cut -c -40); done)", corpus));
  options.targets = {"glsl"};
  const CampaignSummary summary = run_until([](const CampaignSummary& so_far) { return so_far.cases > 20; });

  std::vector<std::string> left;
  for (const fs::directory_entry& file : fs::directory_iterator(corpus)) {
    if (text_of(file.path()).starts_with("void main() {}   ")) left.push_back(file.path().filename());
  }
  // The second reaches what is set up only once, and any may reach an edge of a hash table that is keyed by addresses.
  EXPECT_THAT(left, testing::Contains("mine.vert"));
  EXPECT_THAT(left.size(), testing::AllOf(testing::Ge(2U), testing::Le(10U)));
  EXPECT_GT(summary.timeline.back().coverage.at("glsl"), 1000U);
}

TEST_F(Campaign, ACorpusThatCannotBeSavedIsAnErrorAndSoIsItsReport) {
  options.targets = {"spirv"};
  options.on_progress = [&](const CampaignSummary& so_far) {
    if (std::error_code gone; so_far.cases > 0) fs::rename(options.out + "/corpus", folder + "/taken away", gone);
  };
  EXPECT_THAT(error(), HasSubstr("the corpus cannot be saved"));
  EXPECT_EQ(report::read_report(options.out, {}).value().verdict(), report::Report::Verdict::kBroken);
}

TEST_F(Campaign, ATargetThatHasRunNoCaseIsAnError) {
  options.targets = {"spirv"};
  options.program = folder + "/worker";
  ASSERT_TRUE(write_whole_file(options.program, "#!/bin/sh\nexec sleep 60\n"));
  fs::permissions(options.program, fs::perms::owner_all);
  options.on_progress = [](const CampaignSummary&) { std::raise(SIGTERM); };
  EXPECT_THAT(error(), HasSubstr("before the spirv target had run a case"));
  EXPECT_EQ(first_child(), 0);
}

TEST_F(Campaign, ReplaysAFindingOfTheCommandThatItWasGiven) {
  options.targets = {"folding"};
  options.against = against::probe("cmd:sh -c 'kill -SEGV $$' {in} {out}").value();
  const CampaignSummary summary = run_until([](const CampaignSummary& so_far) { return !so_far.replays.empty(); });
  ASSERT_FALSE(summary.replays.empty());
  EXPECT_EQ(summary.replays.begin()->second.outcome, "reproduces") << summary.replays.begin()->second.why;
}

TEST_F(Campaign, ANightIsItsShardsMergedAndReportedOn) {
  const auto night = [&](std::string_view variables, std::string_view job) {
    return shell(fmt::format(R"({} "{}/ci/nightly" {} --out "{}" --program shakedown)", variables, SHAKEDOWN_SOURCE_DIR,
                             job, folder));
  };
  EXPECT_EQ(night("", "report").first, 2);
  EXPECT_EQ(night("", "fuzz --shard 3/2").first, 2);
  for (const char* job : {"--time 0.01 --shard 1/2", "fuzz --time 0.01 --shards 2", "report --shard=1/2"}) {
    EXPECT_THAT(night("", job), testing::Pair(2, testing::ContainsRegex("ci/nightly: .*--shard"))) << job;
  }
  ASSERT_EQ(night("CI_NODE_INDEX=2 CI_NODE_TOTAL=3", "fuzz --time 0.01 --target folding").first, 0);
  ASSERT_EQ(night("", "fuzz --shard 1/3 --time 0.01 --target folding").first, 0);
  const auto [status, output] = night(fmt::format(R"(GITHUB_STEP_SUMMARY="{}/summary")", folder), "report");
  EXPECT_EQ(status, 0) << output;
  EXPECT_EQ(json_of(folder + "/campaign/campaign.json")["runs"], 2);
  EXPECT_THAT(text_of(folder + "/summary"),
              testing::AllOf(HasSubstr("No new finding"), HasSubstr("Of 3 shards, this folder has only number 1, 2.")));

  // A night that never began is not reported as the last one again.
  EXPECT_EQ(night("", "fuzz --fault no-such-fault").first, 2);
  EXPECT_EQ(night("", "report").first, 2);
  EXPECT_EQ(json_of(folder + "/campaign/campaign.json")["runs"], 2);

  // As a lone artifact is unpacked.
  fs::remove_all(folder + "/shards");
  fs::rename(folder + "/campaign", folder + "/shards");
  EXPECT_EQ(night("", "report").first, 0);
  EXPECT_EQ(json_of(folder + "/campaign/campaign.json")["runs"], 2);
}

TEST_F(Campaign, EndsWhenItsTimeIsUpAndEachTargetHasRun) {
  options.seconds = 1;
  const CampaignSummary summary = run_campaign(options).value();
  EXPECT_FALSE(summary.interrupted);
  EXPECT_THAT(summary.seconds, testing::AllOf(testing::Ge(1), testing::Lt(kPatience)));
  for (const TargetSummary& target : summary.targets) EXPECT_GT(target.cases, 0U) << target.name;
}

TEST_F(Campaign, SharesOneJobAndKeepsRealShaders) {
  const CampaignSummary summary = run_until([](const CampaignSummary& so_far) {
    return std::ranges::all_of(so_far.targets, [](const TargetSummary& target) { return target.conclusive >= 10; });
  });
  EXPECT_THAT(summary.findings, IsEmpty());
  EXPECT_GE(summary.conclusive * 10, summary.cases * 8);
  EXPECT_GT(summary.compared_exactly, 0U);
  EXPECT_GT(summary.reach.passes.at("opt_dce").changes, 0U);
  EXPECT_THAT(summary.reach.rules, testing::Contains(testing::Pair(StartsWith("opt_algebraic: "), testing::Gt(0U))));
  EXPECT_EQ(json_of(options.out + "/campaign.json")["passes"]["opt_dce"]["runs"],
            summary.reach.passes.at("opt_dce").runs);
  ASSERT_EQ(summary.targets.size(), 4U);
  for (const TargetSummary& target : summary.targets) {
    const fs::path corpus = options.out + "/corpus/" + target.name;
    ASSERT_FALSE(fs::is_empty(corpus)) << corpus;
    const fs::path kept = fs::directory_iterator(corpus)->path();
    EXPECT_THAT(check_file(kept.string(), text_of(kept), {}, {}).verdict,
                testing::AnyOf(Verdict::kPass, Verdict::kInconclusive))
        << kept;
  }
}

TEST_F(Campaign, RunsOnePassOrRawBytes) {
  options.targets = {"pass:unroll_loops", "glsl-bytes", "spirv-bytes", "script-bytes"};
  options.jobs = 2;
  const CampaignSummary summary = run_until([](const CampaignSummary& so_far) {
    return std::ranges::all_of(so_far.targets, [](const TargetSummary& target) {
      return target.conclusive > 0 && (target.rejected > 0 || !find_target(target.name)->is_raw);
    });
  });
  EXPECT_TRUE(summary.interrupted);
  EXPECT_THAT(summary.findings, IsEmpty());
  EXPECT_GE(summary.reach.passes.at("unroll_loops").runs, summary.targets.back().conclusive);
  EXPECT_EQ(summary.reach.passes.at("opt_dce").runs, 0U);
  EXPECT_FALSE(fs::is_empty(options.out + "/corpus/pass-unroll_loops"));
}

TEST_F(Campaign, SavesACrashAndStartsTheTargetAgain) {
  const CampaignSummary summary = run_and_signal(SIGSEGV);
  ASSERT_EQ(summary.findings.size(), 1U);
  EXPECT_THAT(summary.findings[0].signature, StartsWith("crash-signal-"));
  EXPECT_TRUE(load("shader.spv", text_of(summary.findings[0].folder + "/shader.spv")));
  // The signal was ours, so it does not come again. But if it came during a mutation, no replay can tell.
  EXPECT_EQ(json_of(summary.findings[0].folder + "/finding.json").contains("flaky"),
            summary.findings[0].pass != "mutate");
  EXPECT_TRUE(summary.interrupted);
}

TEST_F(Campaign, SavesAHangAndStartsTheTargetAgain) {
  options.seconds_per_case = 3;
  const CampaignSummary summary = run_and_signal(SIGSTOP);
  ASSERT_FALSE(summary.findings.empty());
  EXPECT_THAT(summary.findings[0].signature, StartsWith("crash-timeout-"));
  EXPECT_TRUE(summary.interrupted);
}

TEST_F(Campaign, ATargetThatIsAskedToEndHasNotCrashed) {
  options.targets = {"spirv"};
  std::vector<int> signals = {SIGTERM, SIGUSR1};
  pid_t signalled = 0;
  uint64_t cases_then = 0;
  const CampaignSummary summary = run_until([&](const CampaignSummary& so_far) {
    const pid_t child = first_child();
    if (child == 0 || child == signalled) return !so_far.findings.empty();
    // A new target has no handlers until it runs cases.
    if (cases_then == 0) cases_then = so_far.cases + 1;
    if (so_far.cases <= cases_then) return false;
    if (signals.empty()) return true;
    kill(signalled = child, signals.back());
    signals.pop_back();
    cases_then = 0;
    return false;
  });
  EXPECT_THAT(signals, IsEmpty());
  EXPECT_THAT(summary.findings, IsEmpty());
}

TEST_F(Campaign, KeepsACorpusInAFolderThatStartsWithADash) {
  EXPECT_EQ(shell(fmt::format(R"(cd "{}" && shakedown fuzz --time 1 -j 1 --target spirv --out=-out)", folder)).first,
            0);
  EXPECT_FALSE(fs::is_empty(folder + "/-out/corpus/spirv"));
}

TEST_F(Campaign, StartsFromTheUsersShadersWithTheUsersPasses) {
  // A folder keeps its first shader, and the corpus is run before any is generated.
  const std::string shader = "void main(){float users_own[2];gl_FragDepth=users_own[int(gl_FrontFacing)];}";
  const std::string mine = folder + "/mine";
  ASSERT_TRUE(make_folder(mine) && write_whole_file(mine + "/a.frag", shader) &&
              write_whole_file(mine + "/notes", "x"));
  options.corpus_folders = {mine};
  options.targets = {"glsl"};
  options.faults = {"register-on-scratch"};
  options.passes = {find_pass("lower_locals_to_regs")};
  const CampaignSummary summary = run_until([](const CampaignSummary& so_far) { return !so_far.findings.empty(); });
  ASSERT_EQ(summary.findings.size(), 1U);
  EXPECT_THAT(text_of(summary.findings[0].folder + "/shader.frag"), HasSubstr("users_own"));
  EXPECT_EQ(json_of(summary.findings[0].folder + "/finding.json")["passes"].dump(), R"(["lower_locals_to_regs"])");
  EXPECT_EQ(text_of(mine + "/a.frag"), shader);
  EXPECT_EQ(std::distance(fs::directory_iterator(mine), {}), 2);
}

TEST_F(Campaign, NamesWhatStopsItFromRunning) {
  const CampaignOptions good = options;
  options.targets = {"hlsl"};
  EXPECT_THAT(error(), HasSubstr("no target 'hlsl'"));

  options = good;
  options.corpus_folders = {folder + "/missing"};
  EXPECT_THAT(error(), HasSubstr("missing: No such file"));

  options = good;
  options.out = good.out + "/campaign.json/out";
  EXPECT_THAT(error(), HasSubstr("cannot make the folder"));

  options = good;
  options.program = folder + "/worker";
  EXPECT_THAT(error(), HasSubstr("cannot run"));
  ASSERT_TRUE(write_whole_file(options.program, "#!/bin/sh\necho no library\n"));
  fs::permissions(options.program, fs::perms::owner_all);
  options.targets = {"spirv"};
  EXPECT_THAT(error(), HasSubstr("the spirv target ended before it ran a case\nno library"));

  options = good;
  ASSERT_TRUE(write_whole_file(good.out + "/campaign.json", R"({"format": 2})"));
  EXPECT_THAT(error(), HasSubstr("needs a newer shakedown"));
  const auto lock = FolderLock::take(good.out, FolderLock::IfHeld::kFail);
  EXPECT_THAT(error(), HasSubstr("in use"));
}

TEST_F(Campaign, ATargetThatIsRunByHandPrintsTheReportAndLeavesTheInput) {
  const auto [status, output] = shell(fmt::format(
      R"(SHAKEDOWN_FAULTS=register-on-scratch shakedown --libfuzzer=spirv -seed=1 -runs=500 -exact_artifact_path="{}/a.spv")",
      folder));
  EXPECT_NE(status, 0);
  EXPECT_THAT(output, HasSubstr("after lower_locals_to_regs"));
  EXPECT_THAT(output,
              testing::ContainsRegex("cpp:[0-9]+: assertion failed: FuzzerHash=ownership-[a-z-]+-lower_locals"));
  EXPECT_TRUE(load("a.spv", text_of(folder + "/a.spv")));

  EXPECT_THAT(shell("SHAKEDOWN_FAULTS=misspelt shakedown --libfuzzer=spirv -runs=1"),
              testing::Pair(2, HasSubstr("there is no fault 'misspelt'")));
}

// Runs a target by hand, in `folder`, on a shader that shows register-on-scratch.
std::string target_on_an_array(const std::string& folder, std::string_view variables, std::string_view flags) {
  write_whole_file(folder + "/a", case_with_an_array().shader + "\n// stage: frag\n").value();
  return fmt::format(R"(cd "{}" && {} SHAKEDOWN_FAULTS=register-on-scratch SHAKEDOWN_PASSES=lower_locals_to_regs )"
                     "shakedown --libfuzzer=glsl {} a",
                     folder, variables, flags);
}

TEST_F(Campaign, ACaseThatIsRunAgainAtOnceCountsOnce) {
  EXPECT_EQ(shell(target_on_an_array(folder, "SHAKEDOWN_OUT=out", "-runs=2")).first, 0);
  EXPECT_EQ(saved_findings(options.out).value().at(0).count, 1U);
}

TEST_F(Campaign, ACaseThatWasSeenOnceDoesNotReplaceOneThatRepeats) {
  replay::Case repeats = case_with_an_array();
  repeats.shader += "// Larger than the one that the target has.";
  const std::string kept = save_finding(options.out, *repeats.finding, repeats).value().folder;
  shell(target_on_an_array(folder, "SHAKEDOWN_OUT=out", ""));
  EXPECT_EQ(saved_findings(options.out).value().at(0).count, 2U);
  EXPECT_EQ(replay::load_case(kept).value().shader, repeats.shader);
}

TEST_F(Campaign, MinimisingACrashHoldsToItsSignatureAndItsLength) {
  const std::string output = shell(target_on_an_array(folder, "", "-minimize_crash=1 -runs=1")).second;
  EXPECT_THAT(output,
              testing::AllOf(HasSubstr("DedupToken1: DEDUP_TOKEN: ownership-"), testing::Not(HasSubstr("-max_len="))));
}

TEST_F(Campaign, ARawTargetHasItsDictionaryWithNoFileBesideIt) {
  fs::copy(SHAKEDOWN_BINARY_DIR "/shakedown", folder + "/alone");
  const auto [status, output] = shell(fmt::format(R"(env "{}/alone" --libfuzzer=glsl-bytes -runs=1)", folder));
  EXPECT_EQ(status, 0);
  EXPECT_THAT(output, HasSubstr("Dictionary: "));
}

}  // namespace
}  // namespace shakedown
