// Every directive but #define and #undef.

#include <map>

#include "tests/core/glsl/syntax/parsing.h"

namespace shakedown::glsl::syntax {
namespace {

const ParseOptions kForVulkan = {.flavour = Flavour::kVulkan};

std::string truth_of(const std::string& condition, const std::string& prologue = "") {
  return preprocessed(prologue + "#if " + condition + "\nyes\n#else\nno\n#endif\n");
}

ParseOptions with_files(const std::map<std::string, std::string>& files) {
  return {.include = [files](const Inclusion& inclusion) -> Expected<Source> {
    const std::string name = (inclusion.is_quoted ? "" : "system/") + std::string(inclusion.name);
    if (!files.contains(name)) return invalid("cannot find " + name + " for " + std::string(inclusion.includer));
    return Source{name, files.at(name)};
  }};
}

TEST(Conditionals, TakeTheFirstGroupThatHolds) {
  EXPECT_EQ(preprocessed("#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif\ne"), "b e");
  EXPECT_EQ(preprocessed("#define A\n#ifdef A\na\n#endif\n#ifndef A\nb\n#endif"), "a");
}

TEST(Conditionals, OnlyCountTheNestingOfWhatTheySkip) {
  EXPECT_EQ(preprocessed("#if 0\n#error no\n#nonsense\n$ 08 \"\n#if (\na\n#else\nb\n#endif\n#else\nc\n#endif"), "c");
}

TEST(Conditionals, MustBalance) {
  EXPECT_THAT(preprocessed("\n#if 1\n"), IsInvalid("a.vert:2:2: error: unterminated conditional"));
  EXPECT_THAT(preprocessed("#endif"), IsInvalid("#endif without #if"));
  EXPECT_THAT(preprocessed("#elif 1"), IsInvalid("#elif without #if"));
  EXPECT_THAT(preprocessed("#if 1\n#else\n#elif 1\n#endif"), IsInvalid("#elif after #else"));
  EXPECT_THAT(preprocessed("#if 1\n#else\n#else\n#endif"), IsInvalid("#else after #else"));
  for (const char* text : {"#if 1\n#endif X", "#if 1\n#else X\n#endif", "#ifdef A B\n#endif"}) {
    EXPECT_THAT(preprocessed(text), IsInvalid("expected the end of the directive"));
  }
}

TEST(Conditionals, HaveTheArithmeticOfC) {
  for (const char* condition :
       {"1 + 2 * 3 == 7", "(1 + 2) * 3 == 9", "10 - 3 - 2 == 5", "-7 / 2 == -3 && -7 % 2 == -1", "1 << 2 + 1 == 8",
        "-8 >> 1 == -4", "(6 & 3 | 8 ^ 1) == 11", "~0 == -1", "!0 && !!5", "010 == 8 && 0x1F == 31 && 2u == +2",
        "1 < 2 == 2 >= 2", "3 <= 3 != 3 > 3", "1 || 0 && 0", "(1 << 63) / -1 < 0", "1 << 64 == 0", "UNKNOWN == 0"}) {
    EXPECT_EQ(truth_of(condition), "yes") << condition;
    EXPECT_EQ(truth_of(std::string("!(") + condition + ")"), "no") << condition;
  }
}

TEST(Conditionals, RefuseWhatIsNoIntegerExpression) {
  for (const char* condition : {"", "1 +", "(1", "1 2", "1.0", "1 ? 2 : 3", "1 ^^ 0", "1, 2", "defined", "defined(A",
                                "1 / 0", "1 % 0", "08", "A = 1"}) {
    EXPECT_THAT(truth_of(condition), IsInvalid("a.vert:1:")) << condition;
  }
}

TEST(Conditionals, DoNotReplaceTheOperandOfDefined) {
  const std::string prologue = "#define A B\n#define HAS_A defined(A)\n";
  EXPECT_EQ(truth_of("defined A && defined(A) && !defined B && HAS_A && defined __LINE__", prologue), "yes");
}

TEST(Conditionals, InEsAnUnknownNameIsAnErrorUnlessItIsPassedOver) {
  EXPECT_THAT(truth_of("A", "#version 100\n"), IsInvalid("'A' is not a macro"));
  EXPECT_EQ(truth_of("defined A && A > 1 / 0", "#version 100\n"), "no");
  EXPECT_EQ(truth_of("1 || A", "#version 100\n"), "yes");
}

TEST(Conditionals, DeepExpressionsAreUnsupported) {
  EXPECT_THAT(truth_of(repeated("(", 100'000)), IsUnsupported("1000 deep"));
  EXPECT_THAT(truth_of(repeated("!", 100'000) + "1"), IsUnsupported("1000 deep"));
}

TEST(Version, ChoosesTheLanguageAndItsMacros) {
  const std::string macros = "__VERSION__ GL_ES GL_core_profile GL_compatibility_profile GL_FRAGMENT_PRECISION_HIGH";
  EXPECT_EQ(preprocessed(macros), "110 GL_ES GL_core_profile GL_compatibility_profile GL_FRAGMENT_PRECISION_HIGH");
  EXPECT_EQ(preprocessed("#version 150\n" + macros), "150 GL_ES 1 GL_compatibility_profile 1");
  EXPECT_EQ(preprocessed("#version 460 compatibility\n" + macros), "460 GL_ES 1 1 1");
  EXPECT_EQ(preprocessed("/* a */\n # version 310 es // b\n" + macros),
            "310 1 GL_core_profile GL_compatibility_profile 1");
  EXPECT_TRUE(parsed("#version 130\nint x;")->language.is_compatibility);
  EXPECT_FALSE(parsed("#version 140\nint x;")->language.is_compatibility);
  EXPECT_FALSE(parsed("#version 100\nint x;")->language.is_compatibility);
}

TEST(Version, MustExist) {
  for (const std::string rest : {"", "0", "111", "65646", "1100", "110.0", "0156", "300", "300 core", "100 es",
                                 "330 es", "140 core", "330 other", "330 core 1", "V"}) {
    EXPECT_THAT(preprocessed("#version " + rest), IsInvalid("a.vert:1:")) << rest;
  }
}

TEST(Version, ComesFirstAndOnce) {
  for (const std::string before : {"int x;", "#define A", "#version 120"}) {
    EXPECT_THAT(preprocessed(before + "\n#version 120"), IsInvalid("must come before everything else"));
  }
}

TEST(Version, VulkanNeedsARecentCoreOne) {
  EXPECT_EQ(preprocessed("#version 140\nVULKAN", kForVulkan), "100");
  EXPECT_EQ(preprocessed("#version 140\nVULKAN"), "VULKAN");
  EXPECT_THAT(preprocessed("int x;", kForVulkan), IsInvalid("needs GLSL 1.40"));
  EXPECT_THAT(preprocessed("#version 300 es", kForVulkan), IsInvalid("needs GLSL ES 3.10"));
  EXPECT_THAT(preprocessed("#version 450 compatibility", kForVulkan), IsInvalid("no compatibility profile"));
}

TEST(Version, AComputeShaderNeedsOneThatHasThem) {
  const ParseOptions compute = {.stage = Stage::kCompute};
  EXPECT_THAT(verdict("#version 330\nint x;", compute), IsInvalid("needs GLSL 4.30 or GL_ARB_compute_shader"));
  EXPECT_EQ(verdict("#version 330\n#extension GL_ARB_compute_shader : enable\nint x;", compute), "parses");
}

TEST(Extensions, FollowTheLastDirective) {
  const auto has_doubles = [](const std::string& directives) {
    return parsed("#version 150\n" + directives + "\nint x;")->language.has(Extension::ARB_gpu_shader_fp64);
  };
  const std::string name = "#extension GL_ARB_gpu_shader_fp64 : ";
  EXPECT_FALSE(has_doubles(""));
  for (const char* behaviour : {"require", "enable", "warn"}) EXPECT_TRUE(has_doubles(name + behaviour));
  EXPECT_TRUE(has_doubles("#extension all : warn"));
  EXPECT_FALSE(has_doubles(name + "enable\n" + name + "disable"));
  EXPECT_FALSE(has_doubles(name + "enable\n#extension all : disable"));
}

TEST(Extensions, ImplyOthers) {
  const auto unit = parsed("#version 310 es\n#extension GL_OES_geometry_shader : enable\nint x;");
  EXPECT_TRUE(unit->language.has(Extension::EXT_geometry_shader));
  EXPECT_TRUE(unit->language.has(Extension::EXT_shader_io_blocks));
}

TEST(Extensions, HaveAMacroWhereTheyAreOffered) {
  const std::string names = "GL_ARB_gpu_shader5 GL_OES_standard_derivatives";
  EXPECT_EQ(preprocessed(names), "1 GL_OES_standard_derivatives");
  EXPECT_EQ(preprocessed("#version 100\n" + names), "GL_ARB_gpu_shader5 1");
}

TEST(Extensions, RefuseMalformedDirectives) {
  for (const std::string rest : {"", "all", "all :", "all : on", "all : enable", "all : require", "all : warn 1"}) {
    EXPECT_THAT(preprocessed("#extension " + rest), IsInvalid("a.vert:1:")) << rest;
  }
}

TEST(Extensions, OneThatWeLackIsUnsupportedOnlyIfItIsNeeded) {
  EXPECT_THAT(verdict("#extension GL_EXT_ray_query : require\nint x;"), IsUnsupported("GL_EXT_ray_query"));
  EXPECT_EQ(parsed("#extension GL_NV_some : enable\nint x;")->missing_extension.view(), "GL_NV_some");
  EXPECT_EQ(parsed("#extension GL_NV_some : disable\nint x;")->missing_extension.view(), "");
  EXPECT_THAT(verdict("#extension GL_NV_some : enable\nnew_qualifier int x;"), IsUnsupported("GL_NV_some"));
}

TEST(Extensions, OneThatCannotExistIsInvalidToRequire) {
  EXPECT_THAT(verdict("#extension GL_made_up : require\nint x;"), IsInvalid("has no extension 'GL_made_up'"));
  EXPECT_THAT(verdict("#version 100\n#extension GL_ARB_gpu_shader5 : require\nint x;"), IsInvalid("has no extension"));
  EXPECT_EQ(parsed("#extension made_up : enable\nint x;")->missing_extension.view(), "");
}

TEST(Extensions, FollowDeclarationsOnlyInVulkan) {
  const std::string text =
      "#version 450\nint int64_t;\n#extension GL_ARB_gpu_shader_int64 : enable\nint64_t y;\n"
      "#extension GL_ARB_gpu_shader_int64 : disable\n";
  EXPECT_THAT(verdict(text), IsInvalid("must come before all declarations"));
  EXPECT_TRUE(parsed(text, kForVulkan)->language.has(Extension::ARB_gpu_shader_int64));
}

TEST(LineDirective, NumbersTheNextLineOrItselfByVersion) {
  EXPECT_EQ(preprocessed("__LINE__ /*\n*/ __LINE__ \\\n__LINE__ __FILE__"), "1 2 3 0");
  EXPECT_EQ(preprocessed("#version 150\n#line 10\n__LINE__"), "11");
  EXPECT_EQ(preprocessed("#version 330\n#line 10\n__LINE__\n__LINE__"), "10 11");
  EXPECT_EQ(preprocessed("#version 100\n#define N 5\n#line N * 2 N\n__LINE__ __FILE__"), "10 5");
  EXPECT_EQ(preprocessed("#define HERE __LINE__\n\nHERE"), "3");
}

TEST(LineDirective, LeavesErrorsAtTheirTruePlace) {
  EXPECT_THAT(verdict("#line 100 7\nint 1;"), IsInvalid("a.vert:2:5:"));
}

TEST(LineDirective, TakesAFileNameOnlyWithItsExtension) {
  EXPECT_THAT(preprocessed("#line 1 \"b\""), IsInvalid("needs GL_GOOGLE_cpp_style_line_directive"));
  EXPECT_EQ(preprocessed("#extension GL_GOOGLE_cpp_style_line_directive : enable\n#line 1 \"b\"\nx"), "x");
  for (const std::string rest : {"", "-1", "A", "1 2 3"}) EXPECT_THAT(preprocessed("#line " + rest), IsInvalid(""));
}

TEST(OtherDirectives, AreReportedOrIgnored) {
  EXPECT_THAT(preprocessed("#error it's  bad // no"), IsInvalid("a.vert:1:2: error: #error it's  bad\n"));
  EXPECT_THAT(preprocessed("#warn"), IsInvalid("invalid preprocessing directive 'warn'"));
  EXPECT_EQ(preprocessed("#\n#pragma optimize(off)\n#pragma $\nx"), "x");
  EXPECT_THAT(verdict("int x; #define A"), IsInvalid("found '#'"));
  EXPECT_EQ(parsed("#pragma invariant(all)\nint x;")->invariant_all.file, nullptr);
  EXPECT_NE(parsed("#pragma STDGL invariant(all)\nint x;")->invariant_all.file, nullptr);
}

TEST(Include, SharesMacrosAndKeepsLineNumbersApart) {
  const auto options = with_files({{"b.h", "#define B __LINE__\nB\n#include <x/c.h>"}, {"system/x/c.h", "c"}});
  EXPECT_EQ(preprocessed("a\n\n#include \"b.h\"\nB", options), "a 2 c 4");
}

TEST(Include, ErrorsNameTheFileThatHoldsThem) {
  const auto options = with_files({{"bad.h", "\nint 1;"}, {"open.h", "#if 1"}, {"empty.h", ""}});
  EXPECT_THAT(verdict("#include \"bad.h\"", options), IsInvalid("bad.h:2:5:"));
  EXPECT_THAT(verdict("#include \"open.h\"\n#endif", options), IsInvalid("open.h:1:2: error: unterminated"));
  EXPECT_THAT(verdict("#include \"no.h\"", options), IsInvalid("a.vert:1:10: error: cannot find no.h for a.vert"));
  EXPECT_THAT(verdict("#include \"no.h\""), IsInvalid("'no.h' file not found"));
  EXPECT_THAT(verdict("#include <no.h", options), IsInvalid("expected '>'"));
  EXPECT_THAT(verdict("#define F(x)\nF(\n#include \"empty.h\"\n)", options), IsInvalid("among the arguments"));
}

TEST(Include, EndlessInclusionIsUnsupported) {
  EXPECT_THAT(verdict("#include \"a\"", with_files({{"a", "#include \"a\""}})), IsUnsupported("more than 64 deep"));
  const auto fan =
      with_files({{"a", repeated("#include \"b\"\n", 200)}, {"b", repeated("#include \"c\"\n", 200)}, {"c", ""}});
  EXPECT_THAT(verdict("#include \"a\"", fan), IsUnsupported("with all that it includes"));
}

TEST(Conditionals, AreUnsignedIfAnOperandIs) {
  for (const char* holds : {"-1 > 0u", "~0u > 0", "-1 < 0", "-2 / 2u > 1", "-1u % 2 == 1", "-1u >> 63 == 1",
                            "-1 >> 1u < 0", "(0u < 1u) - 2 < 0", "0xffffffffffffffff > 0"}) {
    EXPECT_EQ(truth_of(holds), "yes") << holds;
  }
}

}  // namespace
}  // namespace shakedown::glsl::syntax
