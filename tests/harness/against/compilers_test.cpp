// Commands, spirv-opt and glslang as outside targets.

#include <fstream>

#include "tests/harness/against/outside.h"

namespace shakedown::against {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

using Compilers = Outside;

const std::string kSum = compute("w[0] = w[1] + w[2];");

TEST(CommandLines, AreSplitAsByAShellButNotExpanded) {
  const CommandLine words = split_words(R"(a 'b c' "d \" $HOME" e\ f '' $(g);)").value();
  EXPECT_THAT(words, ElementsAre("a", "b c", "d \" $HOME", "e f", "", "$(g);"));
  EXPECT_EQ(split_words(join_words(words)).value(), words);
  EXPECT_THAT(split_words("a 'b").error(), HasSubstr("not closed"));
}

TEST_F(Compilers, AWrongCallSaysWhatToDo) {
  EXPECT_THAT(probe("spirv").error(), HasSubstr("spirv-opt[:FLAGS]"));
  EXPECT_THAT(probe("cmd:cp {in}").error(), HasSubstr("{out}"));
  EXPECT_THAT(probe("cmd:").error(), HasSubstr("{out}"));
  EXPECT_THAT(probe("spirv-opt:--no-such-pass").error(), HasSubstr("does not take --no-such-pass"));
  EXPECT_THAT(probe("spirv-opt").value().version, HasSubstr("SPIRV-Tools"));
  setenv("PATH", scratch_.folder().c_str(), /*replace=*/1);
  EXPECT_THAT(probe("spirv-opt").error(), HasSubstr("spirv-tools"));
  EXPECT_THAT(probe("glslang").error(), HasSubstr("glslang-tools"));
}

TEST_F(Compilers, OneThatCannotRunIsAWrongCall) {
  const std::string target = command("");
  const auto rewrite = [&](std::string_view text) { std::ofstream(scratch_.path("my compiler")) << text; };
  rewrite("#!/no/python -u\n");
  EXPECT_THAT(probe(target).error(), HasSubstr("no program /no/python; install"));
  rewrite("#!/bin/sh\r\ncp $1 $2\r\n");
  EXPECT_THAT(probe(target).error(), HasSubstr("CR LF"));
  rewrite("cp $1 $2\n");
  EXPECT_THAT(checked(target, kSum), AllOf(StartsWith("unsupported"), HasSubstr("must start with #!")));

  const std::string before = std::filesystem::temp_directory_path();
  setenv("TMPDIR", scratch_.path("nowhere").c_str(), /*replace=*/1);
  const auto probed = probe("cmd:cp {in} {out}");
  setenv("TMPDIR", before.c_str(), /*replace=*/1);
  ASSERT_FALSE(probed.has_value());
  EXPECT_THAT(probed.error(), HasSubstr("TMPDIR"));
}

TEST_F(Compilers, ASoundOnePassesWithValuesCompared) {
  for (const char* target : {"cmd:cp {in} {out}", "spirv-opt", "spirv-opt:-Os", "glslang"}) {
    const CheckResult result = examine(case_against(target, kSum)).result;
    EXPECT_EQ(told(result), "pass") << target;
    EXPECT_GT(result.compared_exactly, 0) << target;
  }
}

TEST_F(Compilers, AFilesNameReachesTheProgramAsOneWord) {
  const std::string folder = scratch_.path("é {out} $(exit 1); 'x");
  make_folder(folder).value();
  const std::string before = std::filesystem::temp_directory_path();
  setenv("TMPDIR", folder.c_str(), /*replace=*/1);
  EXPECT_EQ(checked("cmd:cp {in} {out}", kSum), "pass");
  setenv("TMPDIR", before.c_str(), /*replace=*/1);
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

TEST_F(Compilers, AWrongOutputIsAFinding) {
  EXPECT_THAT(checked(rewriter("s/OpIAdd/OpISub/"), kSum), StartsWith("behaviour wrong-value cmd: w[0]"));
  EXPECT_THAT(checked(rewriter("s/OpIAdd/OpUDiv/"), compute("w[0] = w[1] + 0u;")),
              StartsWith("behaviour less-defined"));
  EXPECT_THAT(checked(rewriter("s/OpIAdd/OpFAdd/"), kSum), StartsWith("structure invalid-output"));
  EXPECT_THAT(checked(command("echo hello >\"$2\""), kSum), StartsWith("structure invalid-output"));
  EXPECT_THAT(checked(command("true"), kSum), HasSubstr("writes no module"));
}

TEST_F(Compilers, WhatIsUndefinedMayChange) {
  EXPECT_EQ(checked(rewriter("s/OpSMod/OpSRem/"), compute("w[0] = uint(int(w[1]) % 7);")), "pass");
  EXPECT_THAT(checked(rewriter("s/OpUDiv/OpIAdd/"), compute("uint zero = 0u; w[0] = w[1] / zero;")),
              StartsWith("inconclusive"));
}

TEST_F(Compilers, ACrashIsAFindingWithTheOutputAndARefusalIsNot) {
  EXPECT_THAT(checked(command("echo last words; kill -SEGV $$"), kSum),
              AllOf(StartsWith("crash signal cmd"), HasSubstr("SIGSEGV"), HasSubstr("last words")));
  EXPECT_THAT(checked(command("echo 'Assertion x failed'; kill -ABRT $$"), kSum), StartsWith("crash assertion"));
  EXPECT_THAT(checked(command("echo 'thread main panicked at a.rs'; exit 101"), kSum), StartsWith("crash assertion"));
  EXPECT_THAT(checked(command("echo 'AddressSanitizer: heap-use-after-free'; exit 1"), kSum),
              StartsWith("crash sanitizer"));
  EXPECT_THAT(checked(command("echo 'error: no atomics'; exit 1"), kSum),
              AllOf(StartsWith("unsupported"), HasSubstr("no atomics")));
}

TEST_F(Compilers, OneThatHangsOrGrowsIsStopped) {
  for (const char* body : {"sleep 600", "yes"}) {
    replay::Case hanging = case_against(command(body), kSum);
    hanging.timeout = std::chrono::milliseconds(200);
    EXPECT_THAT(told(examine(hanging).result), StartsWith("crash timeout")) << body;
  }
  const std::string hungry = script("hungry", "{ head -c 100000000 /dev/zero; sleep 600; } | tail");
  EXPECT_EQ(run_program({hungry}, {.memory = size_t{32} << 20}).value().stopped, Stopped::kForMemory);
}

TEST_F(Compilers, SpirvOptsFindingNamesThePassInsideARecipe) {
  // The real program, but for its if-conversion, which ends in a crash.
  script("spirv-opt", fmt::format(R"(case " $* " in
*" --print-all "*) ;;
*" -O "* | *" --if-conversion "*) kill -SEGV $$ ;;
esac
exec {} "$@")",
                                  replay::shell_word(find_program(CommandLine{"spirv-opt"}).value())));
  put_scripts_on_path();
  EXPECT_THAT(checked("spirv-opt", kSum), StartsWith("crash signal if-conversion"));
  EXPECT_THAT(checked("spirv-opt:--ccp --target-env=vulkan1.1 --if-conversion --vector-dce", kSum),
              AllOf(StartsWith("crash signal if-conversion"), HasSubstr("pass 2 of 3")));
  EXPECT_EQ(checked("spirv-opt:--ccp", kSum), "pass");
}

TEST_F(Compilers, AreLookedForAgainOnlyWhenTheyHaveGone) {
  const Target target = parse_target("spirv-opt").value();
  const std::string installed = program_of(target).value();
  const std::string ours = script("spirv-opt", "");
  put_scripts_on_path();
  EXPECT_EQ(program_of(target).value(), ours);
  std::filesystem::remove(ours);
  EXPECT_EQ(program_of(target).value(), installed);
  script("spirv-opt", "");
  EXPECT_EQ(program_of(target).value(), installed);
}

TEST_F(Compilers, APassThatIsAskedToChangeAValueIsNoBug) {
  const std::string shader = compute("w[0] = w[1] + k;").insert(13, "layout(constant_id = 0) const uint k = 3u;\n");
  EXPECT_EQ(checked("spirv-opt:--set-spec-const-default-value 0:5", shader), "pass");
  const std::string target = "spirv-opt:--ccp --set-spec-const-default-value=0:5 --freeze-spec-const";
  EXPECT_EQ(checked(target, shader), "pass");

  script("spirv-opt", fmt::format(R"({} "$@" || exit
for output; do :; done
case " $* " in *" --freeze-spec-const "*)
  spirv-dis "$output" | sed s/OpIAdd/OpISub/ | spirv-as --target-env spv1.3 -o "$output" - ;;
esac)",
                                  replay::shell_word(find_program(CommandLine{"spirv-opt"}).value())));
  put_scripts_on_path();
  EXPECT_THAT(checked(target, shader), StartsWith("behaviour wrong-value freeze-spec-const"));
}

class FrontEnds : public Outside {
 protected:
  // glslang, on the text after sed.
  std::string misreading(std::string_view edits) const {
    const std::string body = fmt::format(R"(sed '{}' "$1" | glslangValidator -V --stdin -S comp -o "$2")", edits);
    return fmt::format("cmd:{} {{glsl}} {{out}}", replay::shell_word(script("front end", body)));
  }
};

TEST_F(FrontEnds, AreHeldToOurReadingOfTheText) {
  EXPECT_THAT(checked(misreading("s/abs//"), compute("w[0] = uint(abs(-5));")),
              AllOf(StartsWith("behaviour wrong-value"), HasSubstr("should be  5 "), HasSubstr("but is     -5 ")));
}

TEST_F(FrontEnds, MayKeepConstantsInAHigherPrecision) {
  for (const char* body : {"w[0] = uint(2.5e-60 == 0.0);", "w[0] = uint(1.00000001 == 1.0);",
                           "const float a = 1.0 + 0.0000000009313225746154785; w[0] = uint(a == 1.0);"}) {
    EXPECT_THAT(checked("glslang", compute(body)), testing::Not(HasSubstr("wrong-value"))) << body;
  }
}

TEST_F(FrontEnds, AreNotExcusedByAConstantThatIsOpen) {
  const std::string wrong = misreading("s/abs//");
  EXPECT_THAT(checked(wrong, compute("const uint n = 1u << 33; w[0] = uint(abs(-5)); w[1] = n;")),
              StartsWith("behaviour wrong-value"));
  EXPECT_THAT(checked(wrong, compute("uint a[int(round(2.5))]; w[0] = uint(abs(-5)); w[1] = a.length();")),
              StartsWith("inconclusive"));
}

TEST_F(FrontEnds, GetEachHeaderBesideItsIncluder) {
  replay::Case nested = case_against("glslang", compute("w[0] = A; w[1] = B;"));
  nested.shader.insert(13,
                       "#extension GL_GOOGLE_include_directive : require\n#include \"a/x.h\"\n#include \"b/x.h\"\n");
  nested.load.included = {{"", "a/x.h", true, "a/x.h", "#include \"k.h\"\n"},
                          {"", "b/x.h", true, "b/x.h", "#include \"k.h\"\n"},
                          {"a/x.h", "k.h", true, "a/k.h", "#define A 1\n"},
                          {"b/x.h", "k.h", true, "b/k.h", "#define B 2\n"}};
  EXPECT_EQ(told(examine(nested).result), "pass");
}

TEST_F(FrontEnds, MustMakeZeroOfATinyLiteralInEs) {
  const std::string shader = compute("w[0] = uint(2.5e-60 == 0.0);").replace(0, 12, "#version 310 es");
  EXPECT_THAT(checked(misreading("s/e-60//"), shader), StartsWith("behaviour wrong-value"));
}

TEST_F(Outside, ALibertyThatIsTakenIsNoFinding) {
  const std::string relaxed = compute("mediump float x = 1.0001; w[1] = floatBitsToUint(x);");
  constexpr const char* kRounding = R"(s/float 1\.000[0-9]*$/float 1/)";
  EXPECT_THAT(checked(rewriter(kRounding), relaxed), testing::StartsWith("behaviour wrong-value"));
  const std::string only_with_leave = rewriter(fmt::format("/RelaxedPrecision/,$ {}", kRounding));
  EXPECT_THAT(checked(only_with_leave, relaxed), testing::StartsWith("inconclusive: a value differs only"));
}

}  // namespace
}  // namespace shakedown::against
