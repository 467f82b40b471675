// The program, run as a user runs it.

#include <filesystem>

#include "tests/cli/program.h"

namespace shakedown {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST_F(Program, PassesEveryFileOfTheCorpus) {
  std::string paths;
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SHAKEDOWN_SOURCE_DIR "/corpus")) {
    const std::filesystem::path& path = entry.path();
    const bool is_kept = exists(path.parent_path() / "finding.json") || exists(path.parent_path() / "../finding.json");
    const bool is_shader = path.extension() != ".md" && path.extension() != ".dict" && path.extension() != ".tsv";
    if (entry.is_directory() || is_kept || !is_shader || path.parent_path().filename() == "glslang") continue;
    paths += fmt::format(" '{}'", path.string());
    ++files;
  }
  const Outcome outcome = shakedown("check" + paths);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(outcome.out, StartsWith(fmt::format("{0} inputs: {0} pass;", files)));
}

TEST_F(Program, PassesTheShadersThatGlslangGetsWrongOnOurOwnRoad) {
  const Outcome outcome =
      shakedown("check --road own --stage comp '" SHAKEDOWN_SOURCE_DIR "/corpus/outside/glslang'/*");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.errors;
  EXPECT_THAT(outcome.out, ContainsRegex("^[0-9]+ inputs: [0-9]+ pass;"));
}

TEST_F(Program, KeepsGlslangWithinItsLimitsWhereOnlyAnIncludedFileTestsForVulkan) {
  std::string functions;
  for (int number = 0; number < 25'000; ++number) functions += fmt::format("void f{}() {{ g(); }}\n", number);
  write("a.h", "#ifndef VULKAN\nvoid g() {}\n" + functions + "#endif\n");
  write("a.frag", "#version 450\nuniform int u;\n#include \"a.h\"\nvoid main() {}");
  EXPECT_THAT(shakedown("check a.frag --passes none --json").out,
              AllOf(HasSubstr(R"("verdict":"pass")"), HasSubstr(R"("roads":["own"])")));
}

TEST_F(Program, SeesHowAChildEndedThoughItsParentIgnoresChildren) {
  const Outcome outcome =
      shell(R"(env --ignore-signal=CHLD shakedown check loop.comp --against 'cmd:sh -c "kill -SEGV \$\$" {in} {out}')");
  EXPECT_EQ(outcome.status, 1) << outcome.errors;
  EXPECT_THAT(outcome.out, HasSubstr("finding: signal"));
}

TEST_F(Program, EveryCaseThatReduceHasKeptIsGone) {
  for (const auto& entry : std::filesystem::directory_iterator(SHAKEDOWN_SOURCE_DIR "/corpus/regressions")) {
    if (!exists(entry.path() / "finding.json")) continue;
    const Outcome outcome = shakedown(fmt::format("repro '{}' --fault none", entry.path().string()));
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.errors;
  }
}

TEST_F(Program, ReducesAFindingAndKeepsIt) {
  write("corpus/regressions/README.md", "");
  shakedown("check loop.comp --fault phi-source-on-shader --out 'my out'");
  const Outcome outcome = shakedown("reduce --keep 'my out'/findings/*");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("and 1 pass"), HasSubstr("stopped: no edit"), Not(HasSubstr("sum +="))));
  write("check.sh", outcome.out.substr(outcome.out.find("shakedown check")));
  EXPECT_THAT(shell("head -1 check.sh | sh").out, HasSubstr("wrong-owner after lower_vars_to_ssa"));
  EXPECT_EQ(shakedown("repro 'my out'/findings/*/reduced.comp").status, 1);
  EXPECT_THAT(shakedown("repro 'my out'").out,
              ContainsRegex("\nreduced: shakedown repro 'my out/findings/[^/]*/reduced.comp'\n"));
  EXPECT_THAT(shakedown("repro corpus/regressions").out, Not(HasSubstr("reduced:")));
  EXPECT_EQ(shakedown("repro corpus/regressions").status, 1);
  EXPECT_EQ(shakedown("repro corpus/regressions --fault none").status, 0);
}

TEST_F(Program, AReductionThatRunsOutOfTimeSaysSoAndCanGoOn) {
  shell(
      "shakedown compile loop.comp --emit spirv --passes none -o a.spv && "
      "shakedown check a.spv --fault phi-source-on-shader --out out");
  EXPECT_THAT(shakedown("reduce out/findings/* --time 0.001 --json").out, HasSubstr(R"("stopped":"time")"));
  EXPECT_THAT(shakedown("reduce out/findings/* --json").out, HasSubstr(R"("stopped":"done")"));
  EXPECT_EQ(shell("grep -q OpFunctionEnd out/findings/*/reduced.spvasm").status, 0);
}

TEST_F(Program, ReducesABareFileWithTheFaultThatItIsGiven) {
  const Outcome outcome = shakedown("reduce loop.comp --fault phi-source-on-shader");
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(shakedown("repro out/findings/*/reduced.comp").status, 1);
}

TEST_F(Program, RefusesToReduceWhatDoesNotFail) {
  const Outcome outcome = shakedown("reduce loop.comp");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("cannot reduce loop.comp: it has no finding"));
  write("night/findings/README", "");
  EXPECT_THAT(shakedown("reduce night").errors, HasSubstr("night is a campaign"));
}

TEST_F(Program, JudgesAnOutsideCompilerFromCheckToRepro) {
  write("bad.sh", R"(spirv-dis "$1" | sed s/OpBitwiseAnd/OpBitwiseOr/ | spirv-as --target-env spv1.3 -o "$2" -)");
  write("mask.comp", "#version 450\nbuffer Data { uint w; };\nvoid main() { w = (w & 6u) + 1u; }\n");
  const Outcome found = shakedown("check mask.comp --against 'cmd:sh bad.sh {in} {out}' --out out");
  EXPECT_EQ(found.status, 1) << found.errors;
  EXPECT_THAT(found.out, HasSubstr("replay: shakedown repro out/findings/behaviour-wrong-value-cmd-"));
  const std::string consent = " --against 'cmd:sh bad.sh {in} {out}'";
  EXPECT_THAT(found.out, HasSubstr(consent));
  const Outcome refused = shakedown("repro out");
  EXPECT_EQ(refused.status, 125);
  EXPECT_THAT(refused.out, HasSubstr(consent));
  EXPECT_THAT(shakedown("reduce out/findings/*").errors, HasSubstr(consent));
  EXPECT_EQ(shakedown("repro out" + consent).status, 1);
  EXPECT_EQ(shakedown("repro out --against 'cmd:cp {in} {out}'").status, 0);
  EXPECT_THAT(shakedown("reduce out/findings/*" + consent).out, HasSubstr("upstream/report.md"));

  const Outcome missing = shakedown("fuzz --against 'cmd:./absent {in} {out}'");
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.errors, HasSubstr("install"));
}

TEST_F(Program, TheCorpusGivesEveryPassWork) {
  const Outcome outcome = shell("shakedown check --json '" SHAKEDOWN_SOURCE_DIR
                                "/corpus' | jq -r '.changed[]' | sort -u >changed && "
                                "shakedown list passes | cut -d ' ' -f 1 | sort | comm -23 - changed");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
}

TEST_F(Program, PrintsTheTreeIrOnlyWhereThereIsOne) {
  EXPECT_THAT(shakedown("compile loop.comp --emit tree --passes none").out, AllOf(HasSubstr("loop"), HasSubstr("sum")));
  EXPECT_THAT(shakedown("compile loop.comp --emit tree --passes opt_dce").errors,
              HasSubstr("no tree IR after opt_dce"));
  const Outcome outcome =
      shell("shakedown compile loop.comp --emit spirv -o a.spv && shakedown compile a.spv --emit tree");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("only GLSL"));
}

TEST_F(Program, RunsGlslOnEitherRoad) {
  write("include/step.h", "#define STEP (BASE + 1u)\r\n");
  write("a.comp", "#version 450\n#include <step.h>\nbuffer Data { uint w[]; };\nvoid main() { w[0] += STEP; }");
  for (const std::string_view road : {"own", "glslang"}) {
    EXPECT_EQ(shakedown(fmt::format("run a.comp -I include -D BASE=2u --input 4 --road {}", road)).out, "00000007\n");
  }
}

TEST_F(Program, TakesInputWordsAsWindowsSavesThem) {
  write("a.comp", "#version 450\nbuffer Data { uint w[]; };\nvoid main() { w[0] += w[1]; }");
  EXPECT_EQ(shakedown("run a.comp --input '\xef\xbb\xbf"
                      "4\r\n3\r\n'")
                .out,
            "00000007 00000003\n");
}

TEST_F(Program, GeneratesTheSameValidShadersFromOneSeed) {
  for (const std::string_view language : {"glsl", "spirv"}) {
    const Outcome outcome =
        shell(fmt::format("for out in {0}1 {0}2; do shakedown generate --language {0} --seed 5 --count 3 --stage frag "
                          "--out $out; done >/dev/null; diff -r {0}1 {0}2 && ls {0}1 && shakedown check {0}1",
                          language));
    EXPECT_EQ(outcome.status, 0) << outcome.out;
    EXPECT_THAT(outcome.out,
                AllOf(HasSubstr(language == "glsl" ? "5-00002.frag" : "5-00002.spv"), HasSubstr("3 inputs")));
  }
}

TEST_F(Program, PassesAGoodShader) {
  const Outcome outcome = shakedown("check loop.comp");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, StartsWith("loop.comp: pass\n1 input: 1 pass; "));
  EXPECT_EQ(outcome.errors, "");
}

TEST_F(Program, PrintsOneObjectForEachInput) {
  write("bad.comp", "#version 450\nvoid main() { nonsense; }\n");
  const Outcome outcome = shell(
      "shakedown check --json --fault phi-source-on-shader --passes lower_vars_to_ssa . | jq -c "
      "'[.file, .verdict, .reason[:14], .changed, .compared >= 0, (.findings[] | .oracle, .rule, .pass, .signature)]'");
  EXPECT_THAT(outcome.out,
              StartsWith(R"(["./bad.comp","invalid","./bad.comp:2:1",[],true])"
                         "\n"
                         R"(["./loop.comp","finding","",["lower_vars_to_ssa"],true,"ownership","wrong-owner",)"
                         R"("lower_vars_to_ssa","ownership-wrong-owner-lower_vars_to_ssa-)"));
}

TEST_F(Program, GoesOnPastBadFilesAndEndsWithThree) {
  write("set/a empty.spv", "");
  write("set/b-text.spv", "not a module at all.");
  write("set/c-short.spv", std::string_view("\x03\x02\x23\x07\0\0\1\0", 8));
  write("set/notes.txt", "not a shader");
  write("set/z/gr\u00fc\u00dfe.COMP", kLoop);
  const Outcome outcome = shakedown("check set");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, AllOf(ContainsRegex("a empty.spv: invalid: [^\n]*empty"), HasSubstr("b-text.spv: invalid: "),
                                 HasSubstr("4 inputs: 1 pass, 3 invalid")));
}

TEST_F(Program, SavesAFindingWhoseReplayLineShowsItAgain) {
  write("it's a.comp.glsl", kLoop);
  const Outcome outcome = shakedown("check it*.glsl --fault phi-source-on-shader -D A=1 --input '3 0' --out out");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(StartsWith("finding: wrong-owner after lower_vars_to_ssa"), HasSubstr("PhiSource"),
                                 HasSubstr("but owned by shader")));
  const Outcome replayed = shell("eval \"$(sed -n 's/^replay: //p' out/findings/*/report.txt)\"");
  EXPECT_EQ(replayed.status, 1);
  EXPECT_THAT(replayed.out, HasSubstr("finding: wrong-owner after lower_vars_to_ssa"));
}

TEST_F(Program, ReplaysACopiedFindingWithItsInputsAndTheChangeOfIR) {
  write("shift.comp",
        "#version 450\nlayout(binding = 0) buffer Data { uint w[]; };\nvoid main() { w[0] = w[1] >> 0; }");
  shell(
      "shakedown check shift.comp --fault shift-by-zero-is-zero --input '0 2a' --out out; mv out/findings/* 'a copy'");
  const Outcome outcome = shakedown("repro 'a copy'");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("was     42"), HasSubstr("is now  0"), HasSubstr("w[1] = 42"),
                                 ContainsRegex("\n-[^\n]*ushr"), HasSubstr("a copy: reproduces")));
  EXPECT_EQ(shakedown("repro 'a copy' --passes opt_dce").status, 0);
  EXPECT_EQ(shell("shakedown repro . --fault none --json | jq -r '.verdict, .outcome'").out, "pass\ngone\n");

  const Outcome no_debugger = shell("PATH='" SHAKEDOWN_BINARY_DIR "' shakedown repro 'a copy' --break");
  EXPECT_EQ(no_debugger.status, 125);
  EXPECT_THAT(no_debugger.errors, HasSubstr("needs gdb or lldb"));

  EXPECT_EQ(shell(R"(sed -i 's/"format": 1/"format": 2/' */finding.json; shakedown repro 'a copy')").status, 125);
  EXPECT_EQ(shell("truncate -s 50 */finding.json; shakedown repro 'a copy'").status, 2);
  EXPECT_EQ(shakedown("repro out").status, 2);
}

TEST_F(Program, ReplaysABareArtifactWithTheOrderThatItCarries) {
  write("crash-12ab", fmt::format("{}// passes: lower_vars_to_ssa\n", kLoop));
  EXPECT_EQ(shell("shakedown repro crash-12ab --json | jq -c .changed").out, "[\"lower_vars_to_ssa\"]\n");
  EXPECT_EQ(shakedown("repro crash-12ab").status, 0);
  EXPECT_EQ(shakedown("repro crash-12ab --fault phi-source-on-shader").status, 1);
}

TEST_F(Program, SucceedsOnlyOnTheExpectedFinding) {
  const std::string check = "shakedown check loop.comp --fault phi-source-on-shader";
  const std::string signature = shell(check + " --json | jq -j '.findings[0].signature'").out;
  EXPECT_EQ(shell(check + " --expect " + signature).status, 0);
  EXPECT_EQ(shell(check + " --expect another").status, 1);
  EXPECT_EQ(shakedown("check loop.comp --expect " + signature).status, 1);
}

TEST_F(Program, NamesTheCauseOfAWrongCall) {
  write("empty/notes.txt", "");
  for (const auto& [arguments, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "Usage"},
           {"polish it", "no command 'polish'"},
           {"lifetimes polish", "no command 'polish'"},
           {"lifetimes diff old.json", "NEW is required"},
           {"run loop.comp --against spirv-opt", "no option --against here\nSee `shakedown run --help`"},
           {"check", "needs a file"},
           {"check absent.comp", "absent.comp: No such file"},
           {"check empty", "no shader under empty"},
           {"check loop.comp --passes sweep,magic", "no pass 'magic'"},
           {"check loop.comp --fault magic", "no fault 'magic'"},
           {"check loop.comp --seed -1", "--seed"},
           {"check loop.comp --jobs 0", "--jobs"},
           {"run loop.comp --input '1 1ffffffff'", "word 2"},
           {"compile loop.comp -o absent/out.txt", "cannot write absent/out.txt"},
           {"fuzz --target magic", "magic"},
           {"fuzz --shard 0/4", "I from 1 to N"},
           {"fuzz --known absent.txt", "absent.txt"},
           {"merge absent --out night", "absent is not"},
           {"report absent", "absent is not"},
           {"list magic", "magic"},
       }) {
    const Outcome outcome = shakedown(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr(cause)) << arguments;
  }
}

TEST_F(Program, RunsOnGivenWords) {
  EXPECT_EQ(shakedown("run loop.comp --input '00000005 ffffffff 0x7'").out, "00000005 0000000a 00000007\n");
  const Outcome undefined = shakedown("run loop.comp --input 5");
  EXPECT_EQ(undefined.out, "?\n");
  EXPECT_THAT(undefined.errors, HasSubstr("inconclusive"));
}

TEST_F(Program, CompilesToTextOrToAValidModule) {
  EXPECT_THAT(shakedown("compile loop.comp --emit ssa").out, HasSubstr("= phi "));
  EXPECT_THAT(shakedown("compile loop.comp --emit ssa --passes none").out, Not(HasSubstr("= phi ")));
  EXPECT_EQ(shakedown("compile loop.comp --emit spirv -o loop.spv").status, 0);
  EXPECT_EQ(shell("spirv-val --target-env vulkan1.1 loop.spv").status, 0);
  EXPECT_EQ(shakedown("run loop.spv --input '4 0'").out, "00000004 00000006\n");
}

TEST_F(Program, ListsNamesWithDescriptions) {
  EXPECT_THAT(shakedown("list passes").out, ContainsRegex("\nopt_cse +Merges"));
  EXPECT_THAT(shakedown("list faults").out, StartsWith("phi-source-on-shader "));
  EXPECT_THAT(shakedown("list faults --json").out, HasSubstr(R"("steps":["lower_locals_to_regs"],"kind":"lifetime")"));
  EXPECT_THAT(shakedown("list oracles --json").out, StartsWith(R"({"name":"structure","description":")"));
  EXPECT_THAT(shakedown("list oracles").out, HasSubstr("\nownership "));
  EXPECT_THAT(shakedown("list targets").out, HasSubstr("spirv "));
}

TEST_F(Program, GivesExamplesInItsHelp) {
  for (const char* command : {"", "check", "run", "compile", "fuzz", "merge", "report", "list"}) {
    const Outcome outcome = shakedown(fmt::format("{} --help", command));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr(fmt::format("Examples:\n  shakedown {}", command)));
  }
}

TEST_F(Program, FuzzesUntilItsFirstFinding) {
  const Outcome outcome = shakedown("fuzz --time 600 --seed 1 --fault phi-source-on-shader --stop-at-first");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("finding: wrong-owner after "), HasSubstr("  out/findings/ownership-")));
  EXPECT_EQ(shell("jq -e '.format == 1 and .cases > 0' out/campaign.json").status, 0);
}

TEST_F(Program, RecordsComparesAndShowsLifetimes) {
  write("four.comp", "#version 450\nbuffer B { int w[]; };\nvoid main() { for (int i = 0; i < 4; ++i) w[i] = i; }");
  ASSERT_EQ(shakedown("lifetimes record four.comp -o old.json").status, 0);
  ASSERT_EQ(shakedown("lifetimes record four.comp -o new.json --fault trial-constants-on-shader").status, 0);
  const Outcome worse = shakedown("lifetimes diff old.json new.json");
  EXPECT_EQ(worse.status, 1);
  EXPECT_THAT(worse.out, HasSubstr("regression: new garbage: tree::Constant from tree::LoopTrial::value_of"));
  EXPECT_EQ(shakedown("lifetimes diff new.json old.json").status, 0);
  EXPECT_THAT(shakedown("lifetimes diff old.json new.json --markdown").out, StartsWith("### Lifetimes"));
  EXPECT_THAT(shakedown("lifetimes diff old.json new.json --json --tolerance 2.5%").out,
              HasSubstr("\"tolerance\":2.5"));
  EXPECT_EQ(shakedown("lifetimes diff old.json new.json --tolerance nan").status, 2);
  EXPECT_THAT(shakedown("lifetimes show old.json").out, HasSubstr("unroll_loops"));
  EXPECT_THAT(shakedown("lifetimes show old.json --html").out, StartsWith("<!doctype html>"));

  write("bad.comp", "nonsense");
  EXPECT_EQ(shakedown("lifetimes record four.comp bad.comp -o more.json").status, 3);
  const Outcome refused = shakedown("lifetimes diff old.json more.json");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.errors, HasSubstr("only in the new one: bad.comp"));
  write("cut.json", read("old.json").substr(0, 500));
  EXPECT_THAT(shakedown("lifetimes show cut.json").errors, HasSubstr("cut.json is cut short"));
}

TEST_F(Program, PrintsTheOwnersOfEitherIr) {
  EXPECT_THAT(shakedown("compile loop.comp --emit owners --passes none").out, HasSubstr("tree::Loop"));
  EXPECT_THAT(shakedown("compile loop.comp --emit owners --passes lower_vars_to_ssa").out,
              AllOf(HasSubstr("ssa::PhiSource"), HasSubstr("[garbage]")));
}

}  // namespace
}  // namespace shakedown
