// Findings' folders: what they keep, and what a new run of one is taken to mean.

#include "harness/replay/case.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <tuple>

#include "harness/crash.h"
#include "harness/findings.h"
#include "harness/replay/judgement.h"
#include "harness/replay/line_diff.h"
#include "harness/replay/record.h"
#include "harness/replay/scene.h"

namespace shakedown::replay {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Case compute_case(std::string_view body, std::vector<std::string> faults = {}) {
  return {.shader = fmt::format("#version 450\nlayout(std430, binding = 0) buffer Data {{ uint w[]; }};\n{}\n", body),
          .extension = "comp",
          .load = {.roads = Roads::kOwn},
          .faults = std::move(faults)};
}

Finding finding_of(const Case& failing) { return run_case(failing).findings.at(0); }

Case wrong_shift() {
  Case failing = compute_case("void main() { w[0] = w[1] >> 0; }", {"shift-by-zero-is-zero"});
  failing.finding = finding_of(failing);
  return failing;
}

std::string judged(const Case& replayed) {
  const CheckResult result = run_case(replayed);
  const Judgement judgement = judge(replayed, result);
  return fmt::format("{}: {}", name_of(judgement.outcome), judgement.why);
}

class Folders : public testing::Test {
 protected:
  Folders() {
    if (mkdtemp(root.data()) == nullptr) throw std::runtime_error("no temporary folder");
  }
  ~Folders() override { fs::remove_all(root); }

  std::string write(std::string_view name, std::string_view contents) const {
    const fs::path path = fs::path(root) / name;
    make_folder(path.parent_path()).value();
    write_whole_file(path, contents).value();
    return path;
  }

  std::string saved(const Case& failing) const { return save_finding(root, *failing.finding, failing).value().folder; }

  // The complaint about a finding, once its record has this in place of one key.
  LoadError error_with(const char* key, const Record& value) const {
    const fs::path path = fs::path(saved(wrong_shift())) / kFindingRecord;
    const Record sound = read_record(path).value();
    Record record = sound;
    record[key] = value;
    write_record(path, record).value();
    const auto loaded = load_case(path);
    write_record(path, sound).value();
    return loaded ? LoadError{"it loads"} : loaded.error();
  }

  std::string root = testing::TempDir() + "shakedown's gr\u00fc\u00dfe-XXXXXX";
};

TEST_F(Folders, KeepACountAndTheSmallestCase) {
  const Finding finding = {"behaviour", "wrong-value", "iadd", "It differs.", "opt_cse"};
  ASSERT_TRUE(save_finding(root, finding, {"middling", "frag"}));
  ASSERT_TRUE(save_finding(root, finding, {.shader = "small", .extension = "comp", .target = "glsl"}));
  const SavedFinding last = save_finding(root, finding, {"the largest", "vert"}).value();
  EXPECT_EQ(last.count, 3U);
  EXPECT_THAT(last.report, testing::EndsWith(fmt::format("\nreplay: {}\n", repro_command(last.folder, {}))));
  std::set<std::string> files;
  for (const auto& entry : fs::directory_iterator(last.folder)) files.insert(entry.path().filename());
  EXPECT_THAT(files, ElementsAre("finding.json", "report.txt", "shader.comp"));
  const Case loaded = load_case(last.folder).value();
  EXPECT_EQ(loaded.shader, "small");
  EXPECT_EQ(loaded.target, "glsl");
  EXPECT_EQ(loaded.finding->signature(), finding.signature());
}

TEST_F(Folders, KeepEveryOption) {
  const Case full = {
      .shader = "text",
      .extension = "frag.glsl",
      .load = {.stage = Stage::kVertex, .macros = {"N=$1"}, .roads = Roads::kGlslang, .validate = false},
      .options = {PassList(), {UINT64_MAX, Words{3, 0xffffffff}, 2, 5, 77}, false, false},
      .faults = {"f"},
      .timeout = std::chrono::milliseconds(1500),
      .against = OutsideTarget{"spirv-opt", "2023.1"},
      .finding = Finding{"crash", "leak", "f", "", "sweep"},
  };
  const Case loaded = load_case(saved(full)).value();
  EXPECT_EQ(check_command("-a b's", loaded),
            R"(shakedown check './-a b'\''s' --against spirv-opt --fault f --passes none --seed 18446744073709551615 )"
            R"(--input '00000003 ffffffff' --stage vert --road glslang --no-validate -D 'N=$1')");
  const BehaviourOptions& inputs = loaded.options.behaviour;
  EXPECT_EQ(std::tuple(inputs.wanted_runs, inputs.attempts, inputs.step_budget), std::tuple(2U, 5U, 77U));
  EXPECT_FALSE(loaded.options.validate_output || loaded.options.heed_expectations);
  EXPECT_EQ(loaded.extension, "frag.glsl");
  EXPECT_EQ(loaded.timeout, full.timeout);
  EXPECT_EQ(loaded.against->version, "2023.1");
  EXPECT_TRUE(loaded.needs_sanitizers);
}

TEST_F(Folders, HoldWhatTheShaderIncludes) {
  write("src/lib/first.h", "#ifndef FIRST\n#define FIRST\n#include \"../lib/first.h\"\n#include \"same.h\"\n#endif\n");
  write("src/lib/same.h", "#define SHIFT 0\n");
  write("src/same.h", "#define PLACE w[1]\n");
  write("src/secret.h", "");
  const std::string text = compute_case(R"(# /* a */ inc\
lude <first.h>
#include "same.h"
// #include "secret.h"
void main() { w[0] = PLACE >> SHIFT; })")
                               .shader;
  Case failing = case_of_file(root + "/src/a.comp", text, {.include_folders = {root + "/src/lib"}}, {});
  EXPECT_THAT(*failing.load.included, Not(testing::Contains(testing::Field(&IncludedFile::name, "secret.h"))));
  failing.faults = {"shift-by-zero-is-zero"};
  failing.finding = finding_of(failing);
  fs::rename(saved(failing), root + "/moved");
  fs::remove_all(root + "/src");

  Case loaded = load_case(root + "/moved").value();
  EXPECT_THAT(judged(loaded), StartsWith("reproduces"));
  loaded.faults.clear();
  EXPECT_THAT(run_case(loaded).roads, ElementsAre("own", "glslang"));
}

TEST_F(Folders, GiveEachOfTheirCasesByItsShader) {
  Case smaller = wrong_shift();
  const std::string folder = saved(smaller);
  smaller.options.behaviour.seed = 9;
  ASSERT_TRUE(save_case(folder, "reduced", smaller));
  EXPECT_EQ(load_case(folder + "/reduced.comp").value().options.behaviour.seed, 9U);
  EXPECT_THAT(load_case(folder + "/shader.comp").value().faults, ElementsAre("shift-by-zero-is-zero"));
}

TEST_F(Folders, SayWhatIsWrongWithARecord) {
  EXPECT_THAT(error_with("format", 2U).message, HasSubstr("has format 2, which needs a newer shakedown"));
  EXPECT_TRUE(error_with("passes", {"opt_magic"}).needs_other_version);
  for (const char* key : {"seed", "passes", "input", "stage", "road", "runs", "faults", "validate_input"}) {
    EXPECT_THAT(error_with(key, "wrong").message, HasSubstr(fmt::format("damaged: \"{}\"", key)));
  }
  EXPECT_THAT(error_with("shader", "../../other.comp").message, AllOf(HasSubstr("cannot read"), Not(HasSubstr(".."))));

  const std::string folder = saved(wrong_shift());
  fs::resize_file(folder + "/finding.json", 100);
  EXPECT_THAT(load_case(folder).error().message, HasSubstr("finding.json is cut short"));
}

TEST_F(Folders, LeadToNoFileOutside) {
  EXPECT_THAT(error_with("pass", "a/../../b").message, HasSubstr("damaged: \"pass\""));
  const std::string folder = saved(wrong_shift());
  fs::create_directory_symlink(folder, root + "/link");
  EXPECT_TRUE(load_case(root + "/link"));

  fs::rename(folder + "/shader.comp", root + "/other.comp");
  fs::create_symlink(root + "/other.comp", folder + "/shader.comp");
  EXPECT_THAT(load_case(folder).error().message, HasSubstr("not a file in the finding's own folder"));

  Case including = wrong_shift();
  including.load.included = {{"shader.comp", "a.h", true, "a.h", ""}};
  fs::create_directory_symlink(root, folder + "/include");
  EXPECT_THAT(save_case(folder, "reduced", including).error(), HasSubstr("is a link"));
}

TEST_F(Folders, NoticeAShaderThatIsCutShortButNotNewLineEnds) {
  Case failing = wrong_shift();
  failing.faults.clear();
  const std::string shader = saved(failing) + "/shader.comp";
  std::string resaved = "\xef\xbb\xbf";
  for (const char letter : failing.shader) resaved += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
  write_whole_file(shader, resaved).value();
  EXPECT_THAT(judged(load_case(shader).value()), StartsWith("gone"));
  fs::resize_file(shader, 40);
  EXPECT_THAT(judged(load_case(shader).value()), AllOf(StartsWith("cannot judge"), HasSubstr("cut short")));
}

TEST_F(Folders, TakeARejectedArtifactForMendedButNoOtherFile) {
  EXPECT_THAT(judged(load_case(write("crash-0a", "#if (")).value()), StartsWith("gone: the input is refused"));
  EXPECT_THAT(judged(load_case(write("minimized-from-0a", "#if (")).value()), StartsWith("gone"));
  EXPECT_THAT(judged(load_case(write("notes", "#if (")).value()), StartsWith("cannot judge"));
}

TEST(Judgement, TellsTheSameBugFromAnotherAndFromNone) {
  Case replayed = wrong_shift();
  EXPECT_THAT(judged(replayed), StartsWith("reproduces"));
  replayed.finding->subject = "iadd";
  EXPECT_THAT(judged(replayed), StartsWith("fails differently"));
  replayed.faults.clear();
  EXPECT_THAT(judged(replayed), StartsWith("gone"));
}

TEST(Judgement, IsNeverGoneWhereTheCaseCouldNotFail) {
  Case mended = wrong_shift();
  mended.faults.clear();
  const auto judged_after = [&](void (*change)(Case&)) {
    Case changed = mended;
    change(changed);
    return judged(changed);
  };
  const auto cannot_judge = [](const char* why) { return AllOf(StartsWith("cannot judge"), HasSubstr(why)); };
  EXPECT_THAT(judged_after([](Case& it) { it.faults = {"of-tomorrow"}; }), cannot_judge("no fault"));
  EXPECT_THAT(judged_after([](Case& it) { it.against = {"other", "1"}; }), cannot_judge("outside target"));
  EXPECT_THAT(judged_after([](Case& it) { it.finding->pass = "mutate"; }), cannot_judge("mutator"));
  EXPECT_THAT(judged_after([](Case& it) { it.shader += "}"; }), cannot_judge("invalid"));
  EXPECT_THAT(judged_after([](Case& it) { it.options.behaviour.step_budget = 1; }), cannot_judge("no input gave"));
  EXPECT_THAT(judged_after([](Case& it) { it.load.roads = Roads::kGlslang; }), cannot_judge("never came to"));
  EXPECT_THAT(judged_after([](Case& it) { it.needs_sanitizers = true; }),
              StartsWith(has_sanitizers() ? "gone" : "cannot judge: a sanitizer found it"));
}

TEST(Signature, OfAWrongValueHasTheOperationWhereverTheValueComesOut) {
  const Finding among_others = finding_of(compute_case(
      "layout(binding = 1, r32ui) uniform uimage2D picture;\n"
      "void main() { w[2] = w[3] * 1u; imageStore(picture, ivec2(0), uvec4((w[1] >> 0) + 0u)); w[4] = w[5] | 0u; }",
      {"shift-by-zero-is-zero"}));
  EXPECT_EQ(among_others.subject, "ushr");
  EXPECT_EQ(among_others.signature(), wrong_shift().finding->signature());
}

TEST(Signature, HasTheOperationOfAPassThatComesAfterManyOthers) {
  const Finding finding = finding_of(
      compute_case("void main() { w[1] = floatBitsToUint(abs(dot(vec2((w[0] & 3u) + 1u, -8.0), vec2(1.0)))); }",
                   {"abs-moved-into-dot"}));
  EXPECT_EQ(finding.pass, "opt_algebraic");
  EXPECT_EQ(finding.subject, "fabs");
}

TEST(Signature, OfTheFolderIsTheSameWhicheverPassCalledIt) {
  for (const auto& [fault, value] : {std::pair("fold-signed-shift-as-unsigned", "uint(a >> 1)"),
                                     std::pair("fold-divides-by-zero", "uint(1 / (a + 8))")}) {
    Case failing = compute_case(fmt::format("void main() {{ int a = -8; w[0] = {}; }}", value), {fault});
    const Finding in_tree = finding_of(failing);
    failing.options.passes = parse_pass_list("lower_vars_to_ssa,opt_constant_folding").value();
    const Finding in_ssa = finding_of(failing);
    EXPECT_NE(in_tree.pass, in_ssa.pass);
    EXPECT_EQ(in_tree.signature(), in_ssa.signature());
  }
}

TEST(Signature, OfTheEvaluatorIsTheSameWhateverIsAroundTheMistake) {
  const auto subject = [](std::string_view value) {
    return finding_of(compute_case(fmt::format("const int k = {};\nvoid main() {{ w[0] = uint(k); }}", value),
                                   {"evaluate-vector-as-scalar"}))
        .subject;
  };
  EXPECT_EQ(subject("ivec3(ivec2(1, 2), 3).y"), "the evaluator's construct");
  EXPECT_EQ(subject("abs(ivec3(ivec2(1, 2), 3)[1]) + 4"), "the evaluator's construct");
}

TEST(Signature, TellsTwoMistakesOfOnePassApart) {
  const auto finding = [](std::string_view body, const char* fault) {
    Case failing = compute_case(body, {fault});
    failing.options.passes = parse_pass_list("lower_jumps").value();
    return finding_of(failing);
  };
  const std::string_view body = R"(void main() {
    for (uint i = 0u; i < 4u; ++i) {
      if (i < 3u) {
        if (i == 1u) continue;
        w[4u + i] = 7u;
      }
      if (i == 2u) return;
      w[i] += 1u;
    }
  })";
  EXPECT_EQ(finding(body, "return-stays-in-loop").subject, "return");
  EXPECT_EQ(finding(body, "continue-flag-unset").subject, "continue");
}

TEST(Scene, IsOfTheRunOfThePassThatFails) {
  Case failing = compute_case("void main() { w[0] = w[1] >> int(0.5); }", {"shift-by-zero-is-zero"});
  failing.options.passes = parse_pass_list("simplify_algebra,fold_constants,simplify_algebra,simplify_algebra").value();
  const Scene scene = look_at(failing, "simplify_algebra");
  EXPECT_EQ(scene.run, 2U);
  EXPECT_THAT(scene.before, HasSubstr("ushr"));
  EXPECT_THAT(scene.after, HasSubstr("w[0] = 0u"));
  EXPECT_EXIT(run_with_trap(failing, "simplify_algebra", scene.run), testing::KilledBySignal(SIGTRAP), "");
}

TEST(LineDiff, ShowsEachChangeWithItsNeighbours) {
  EXPECT_EQ(line_diff("a\nb\n", "a\nb\n"), "");
  EXPECT_EQ(line_diff("", "a\n"), "@@ -0,0 +1,1 @@\n+a\n");
  EXPECT_EQ(line_diff("1\n2\n3\n4\n5\n6\n7\n8\n9\nx\n", "one\n2\n3\n4\n5\n6\n7\n8\n9\n"),
            "@@ -1,4 +1,4 @@\n-1\n+one\n 2\n 3\n 4\n@@ -7,4 +7,3 @@\n 7\n 8\n 9\n-x\n");
}

}  // namespace
}  // namespace shakedown::replay
