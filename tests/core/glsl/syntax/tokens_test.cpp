// Tokens, numbers, keywords, and the form of a diagnostic.

#include <bit>

#include "tests/core/glsl/syntax/parsing.h"

namespace shakedown::glsl::syntax {
namespace {

const std::string kAllTypes = "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n";

ast::Literal literal_of(const std::string& number, const std::string& prologue = kAllTypes) {
  return parsed(prologue + "T x = " + number + ";")->declarations.first()->declarators.first()->initializer->literal;
}

bool can_name_a_variable(const std::string& word, const std::string& version) {
  return verdict("#version " + version + "\nint " + word + ";") == "parses";
}

TEST(Tokens, AreAsLongAsTheyCanBe) {
  EXPECT_EQ(preprocessed("a+++b<<=c>>d^^e!=f&&&g"), "a ++ + b <<= c >> d ^^ e != f && & g");
  EXPECT_EQ(preprocessed("1.0.xx 0xe+1 1e+1-.5f a.b"), "1.0 . xx 0xe + 1 1e+1 - .5f a . b");
}

TEST(Tokens, CommentsSeparateThemAndHoldAnything) {
  EXPECT_EQ(preprocessed("a/* // \xc3\xa9 */b // /* \"\nc /*/ */ d"), "a b c d");
  EXPECT_EQ(preprocessed("#define A 1 /*\n*/ 2\nA"), "1 2");
  EXPECT_THAT(preprocessed("a\n /* b"), IsInvalid("a.vert:2:2: error: unterminated comment"));
}

TEST(Tokens, ABackslashJoinsLinesAnywhere) {
  EXPECT_EQ(preprocessed("fl\\\noat +\\\n= // a \\\n b\nc"), "float += c");
  EXPECT_EQ(parsed("int a\\\nb;")->declarations.first()->declarators.first()->name.view(), "ab");
  EXPECT_THAT(verdict("int \\\n\\\n  1;"), IsInvalid("a.vert:3:3:"));
}

TEST(Tokens, AForeignCharacterIsAnErrorOnlyIfItIsUsed) {
  EXPECT_EQ(verdict("#define UNUSED \xc3\xa9 $ '\nint x;"), "parses");
  EXPECT_THAT(verdict("int x$;"), IsInvalid("'$' is not in GLSL's character set"));
  EXPECT_THAT(verdict("int \xc3\xa9;"), IsInvalid("the byte 0xc3"));
  EXPECT_THAT(verdict(std::string_view("int x;\0", 7)), IsInvalid("the byte 0x00"));
  EXPECT_THAT(verdict("int x = \"1\";"), IsInvalid("found a string"));
}

TEST(Numbers, HaveTheTypeOfTheirSuffix) {
  struct Case {
    const char* text;
    uint64_t bits;
    ValueType type;
    bool is_signed = false;
  };
  for (const Case& expected : std::initializer_list<Case>{
           {"017", 15, ValueType::integer(32), true},
           {"0XfF", 255, ValueType::integer(32), true},
           {"4294967295", 0xffffffff, ValueType::integer(32), true},
           {"0u", 0, ValueType::integer(32)},
           {"7s", 7, ValueType::integer(16), true},
           {"0xffffUS", 0xffff, ValueType::integer(16)},
           {"4294967296l", uint64_t{1} << 32, ValueType::integer(64), true},
           {"18446744073709551615UL", ~uint64_t{0}, ValueType::integer(64)},
           {"1.", 0x3f800000, ValueType::floating(32)},
           {"09.5e-1F", std::bit_cast<uint32_t>(0.95F), ValueType::floating(32)},
           {".5hf", 0x3800, ValueType::floating(16)},
           {"1e-1LF", std::bit_cast<uint64_t>(0.1), ValueType::floating(64)},
           {"true", 1, ValueType::boolean()},
       }) {
    const ast::Literal literal = literal_of(expected.text);
    EXPECT_EQ(literal.bits, expected.bits) << expected.text;
    EXPECT_EQ(literal.type, expected.type) << expected.text;
    EXPECT_EQ(literal.is_signed, expected.is_signed) << expected.text;
  }
}

TEST(Numbers, FloatsAreRoundedOnceAndSaturate) {
  EXPECT_EQ(literal_of("1.00000005960464477539062500001").bits, 0x3f800001);
  EXPECT_EQ(literal_of("1e39").bits, 0x7f800000);
  EXPECT_EQ(literal_of("1e99999999999999999999").bits, 0x7f800000);
  EXPECT_EQ(literal_of("1e-45").bits, 1);
  EXPECT_EQ(literal_of("1e-60").bits, 0);
}

TEST(Numbers, MustBeWellFormedAndFit) {
  for (const char* number : {"08", "0x", "0xg", "1f", "1.0u", "1e", "1e+", "1e1e1", "1.0lF", "1lu", "12abc",
                             "4294967296", "0x100000000u", "65536us", "18446744073709551616ul"}) {
    EXPECT_THAT(verdict(kAllTypes + "T x = " + number + ";"), IsInvalid("a.vert:3:7:")) << number;
  }
  EXPECT_EQ(literal_of("4294967297", "#version 120\n").bits, 1);
}

TEST(Numbers, SuffixesComeWithVersions) {
  EXPECT_THAT(verdict("#version 120\nT x = 1u;"), IsInvalid("the suffix 'u' needs GLSL 1.30"));
  EXPECT_THAT(verdict("#version 100\nT x = 1.0f;"), IsInvalid("needs GLSL ES 3.00"));
  EXPECT_THAT(verdict("#version 330\nT x = 1.0lf;"), IsInvalid("needs GLSL 4.00 or GL_ARB_gpu_shader_fp64"));
  EXPECT_THAT(verdict("#version 460\nT x = 1l;"), IsInvalid("needs GL_ARB_gpu_shader_int64"));
}

TEST(Keywords, AreNamesUntilAVersionTakesThem) {
  struct Case {
    const char* word;
    const char* free_in;
    const char* taken_in;
  };
  for (const auto& [word, free_in, taken_in] : std::initializer_list<Case>{
           {"centroid", "110", "120"},
           {"highp", "110", "120"},
           {"mat2x3", "110", "120"},
           {"uint", "120", "130"},
           {"case", "120", "130"},
           {"filter", "120", "130"},
           {"image2D", "120", "130"},
           {"layout", "130", "140"},
           {"sample", "330", "400"},
           {"resource", "410", "420"},
           {"buffer", "420", "430"},
           {"packed", "140", "130"},
           {"flat", "120", "100"},
           {"smooth", "100", "300 es"},
           {"patch", "100", "300 es"},
           {"shared", "300 es", "310 es"},
           {"sample", "330", "330\n#extension GL_ARB_gpu_shader5 : enable"},
       }) {
    EXPECT_TRUE(can_name_a_variable(word, free_in)) << word;
    EXPECT_FALSE(can_name_a_variable(word, taken_in)) << word;
  }
}

TEST(Keywords, AReservedWordSaysWhatWouldGiveItAMeaning) {
  EXPECT_THAT(verdict("int goto;"), IsInvalid("'goto' is a reserved word in GLSL 1.10"));
  EXPECT_THAT(verdict("double x;"), IsInvalid("'double' needs GLSL 4.00 or GL_ARB_gpu_shader_fp64"));
  EXPECT_THAT(verdict("void f() { switch (1) {} }"), IsInvalid("'switch' needs GLSL 1.30"));
  EXPECT_THAT(verdict("#version 300 es\nvarying float x;"), IsInvalid("'varying' is a reserved word in GLSL ES 3.00"));
  EXPECT_THAT(verdict("layout(location = 0) in vec4 x;"), IsInvalid("'layout' needs GLSL 1.40"));
}

TEST(Keywords, EsBoundsTheLengthOfAName) {
  EXPECT_TRUE(can_name_a_variable(repeated("a", 1024), "300 es"));
  EXPECT_FALSE(can_name_a_variable(repeated("a", 1025), "300 es"));
  EXPECT_TRUE(can_name_a_variable(repeated("a", 1025), "330"));
  EXPECT_THAT(preprocessed("#version 300 es\n#define " + repeated("A", 1025)), IsInvalid("longer than 1024"));
}

TEST(Diagnostics, ShowTheLineAndACaret) {
  EXPECT_EQ(verdict("int x;\n\tint y = ;\n"),
            "invalid: a.vert:2:10: error: expected an expression, found ';'\n\tint y = ;\n\t        ^");
}

TEST(Diagnostics, PutAMissingSemicolonAtTheEndOfItsLine) {
  EXPECT_THAT(verdict("int x\n\nint y;"), IsInvalid("a.vert:1:6: error: expected ';', found the keyword 'int'"));
}

TEST(Diagnostics, CountLinesFromTheStartOfAScript) {
  EXPECT_THAT(parse({"a.shader_test", "\n?", 20}, {}).error().message, StartsWith("a.shader_test:21:1:"));
}

TEST(Diagnostics, CutALongLine) {
  const std::string message = verdict(repeated("int x; ", 1000) + "? " + repeated("int x; ", 1000));
  EXPECT_THAT(message, IsInvalid("a.vert:1:7001:"));
  EXPECT_LT(message.size(), 500);
}

}  // namespace
}  // namespace shakedown::glsl::syntax
