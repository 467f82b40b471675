// Macros: their definition, their replacement, and the bounds on it.

#include "tests/core/glsl/syntax/parsing.h"

namespace shakedown::glsl::syntax {
namespace {

TEST(Macros, AreReplacedUntilUndefined) {
  EXPECT_EQ(preprocessed("A\n#define A 1 + B\n#define B 2\nA\n#undef B\nA"), "A 1 + 2 1 + B");
}

TEST(Macros, TakeArgumentsOnlyIfTheParenthesisTouchesTheName) {
  EXPECT_EQ(preprocessed("#define F(x) [x]\n#define G (x) [x]\nF(1) G(1) F"), "[ 1 ] ( x ) [ x ] ( 1 ) F");
}

TEST(Macros, ArgumentsSpanLinesAndKeepInnerCommas) {
  EXPECT_EQ(preprocessed("#define F(a, b) b a\nF\n(g(1, 2),\n 3)"), "3 g ( 1 , 2 )");
  EXPECT_EQ(preprocessed("#define F(a, b) <a|b>\n#define N() 1\nF(,) N()"), "< | > 1");
}

TEST(Macros, ArgumentsMayHoldConditionals) {
  EXPECT_EQ(preprocessed("#define F(a) a\nF(\n#if 0\n1\n#else\n2\n#endif\n#undef F\n) F(3)"), "2 F ( 3 )");
}

TEST(Macros, WantTheRightNumberOfArguments) {
  EXPECT_THAT(preprocessed("#define F(a, b) a\nF(1)"), IsInvalid("'F' takes 2 arguments, not 1"));
  EXPECT_THAT(preprocessed("#define F() a\nF(1)"), IsInvalid("takes 0 arguments, not 1"));
  EXPECT_THAT(preprocessed("#define F(a) a\nF((1)"), IsInvalid("a.vert:2:1: error: the arguments of the macro 'F'"));
}

TEST(Macros, NeverReplaceThemselves) {
  EXPECT_EQ(preprocessed("#define A A B\n#define B A\nA B"), "A A A B");
  EXPECT_EQ(preprocessed("#define A 1 A\n#define F(x) x\nF(F(A))"), "1 A");
  EXPECT_EQ(preprocessed("#define F(x) x F\nF(1)(2)"), "1 F ( 2 )");
}

TEST(Macros, AReplacementFindsItsArgumentsInTheTextThatFollows) {
  EXPECT_EQ(preprocessed("#define F(x) <x>\n#define G F\n#define OPEN F(1 +\nG(1) OPEN 2)"), "< 1 > < 1 + 2 >");
  EXPECT_EQ(preprocessed("#define F(x) <x>\n#define APPLY(f) f(3)\nAPPLY(F)"), "< 3 >");
}

TEST(Macros, PasteBeforeTheyReplace) {
  EXPECT_EQ(preprocessed("#define N 4\n#define CAT(a, b) a ## b\n#define X(a, b) CAT(a, b)\nCAT(vec, N) X(vec, N)"),
            "vecN vec4");
  EXPECT_EQ(preprocessed("#define AB 7\n#define M A ## B\nM"), "7");
  EXPECT_EQ(preprocessed("#define CAT(a, b) a##b\nCAT(<<, =) CAT(1, u) CAT(a b, c d)"), "<<= 1u a bc d");
}

TEST(Macros, AnEmptyArgumentPastesAsNothing) {
  EXPECT_EQ(preprocessed("#define C(a, b, c) x a##b##c\nC(,,) C(1,,3) C(,,3) C(,2,)"), "x x 13 x 3 x 2");
}

TEST(Macros, APasteMustGiveOneToken) {
  for (const std::string pair : {"a, +", "/, /", "/, *"}) {
    EXPECT_THAT(preprocessed("#define C(a, b) a##b\nC(" + pair + ")"), IsInvalid("does not give a token"));
  }
}

TEST(Macros, RefuseMalformedDefinitions) {
  EXPECT_THAT(preprocessed("#define"), IsInvalid("expected the name of a macro"));
  EXPECT_THAT(preprocessed("#define F(a, a) a"), IsInvalid("duplicate macro parameter 'a'"));
  EXPECT_THAT(preprocessed("#define F(a b) a"), IsInvalid("expected ',' or ')'"));
  EXPECT_THAT(preprocessed("#define F(a) #a"), IsInvalid("no '#' operator"));
  EXPECT_THAT(preprocessed("#define F ## a"), IsInvalid("either end"));
  EXPECT_THAT(preprocessed("#define F a ##"), IsInvalid("either end"));
  EXPECT_THAT(preprocessed("#version 320 es\n#define F a ## b"), IsInvalid("'##' is not part of GLSL ES"));
  EXPECT_THAT(preprocessed("#undef A B"), IsInvalid("expected the end of the directive"));
}

TEST(Macros, MayBeRedefinedOnlyAlike) {
  EXPECT_EQ(preprocessed("#define A 1 + 2\n#define A  1/**/+\t2 \nA"), "1 + 2");
  for (const std::string other : {"F(a) a+1", "F(b) b + 1", "F a + 1", "F(a) a + 2", "F(a)"}) {
    EXPECT_THAT(preprocessed("#define F(a) a + 1\n#define " + other), IsInvalid("redefined differently")) << other;
  }
}

TEST(Macros, SomeNamesAreReserved) {
  EXPECT_EQ(preprocessed("#define A__B 1\nA__B"), "1");
  EXPECT_THAT(preprocessed("#define GL_MINE 1"), IsInvalid("reserved"));
  EXPECT_THAT(preprocessed("#version 100\n#undef GL_ES"), IsInvalid("reserved"));
  EXPECT_THAT(preprocessed("#define defined 1"), IsInvalid("'defined' cannot"));
  EXPECT_THAT(preprocessed("#define __LINE__ 1"), IsInvalid("cannot be redefined"));
  EXPECT_THAT(preprocessed("#version 300 es\n#undef __FILE__"), IsInvalid("cannot be undefined"));
  EXPECT_EQ(preprocessed("#undef __FILE__\n__FILE__"), "__FILE__");
}

TEST(Macros, MayBeSpeltLikeKeywords) { EXPECT_EQ(verdict("#define half float\n#define in\nin half x;"), "parses"); }

TEST(Macros, ComeFromTheCommandLine) {
  EXPECT_EQ(preprocessed("A B F(2) E", {.macros = {"A", "B=x == y", "F(n)=n*n", "E="}}), "1 x == y 2 * 2");
  EXPECT_THAT(preprocessed("", {.macros = {"1=2"}}), IsInvalid("<command line>:1:1"));
}

TEST(Macros, AnErrorInAReplacementIsAtTheUse) {
  EXPECT_THAT(verdict("#define BAD 1 2\n\nint x = BAD;"), IsInvalid("a.vert:3:9: error: expected ';', found '2'"));
}

TEST(Macros, BombsAreUnsupported) {
  std::string doubling = "#define M0\n";
  std::string chain = "#define M0 x\n";
  for (int index = 1; index <= 300; ++index) {
    const std::string name = "M" + std::to_string(index);
    const std::string before = " M" + std::to_string(index - 1);
    doubling.append("#define ").append(name).append(repeated(before, 50)).append("\n");
    chain.append("#define ").append(name).append(before).append("\n");
  }
  EXPECT_THAT(verdict(doubling + "M8"), IsUnsupported("tokens"));
  EXPECT_THAT(verdict(chain + "M300"), IsUnsupported("nested more than 256 deep"));
  EXPECT_THAT(verdict("#define F(x) x\n" + repeated("F(", 1000) + repeated(")", 1000)), IsUnsupported("nested"));
  EXPECT_THAT(verdict("#define C(x) x##x\n#define D(x) C(x)\n" + repeated("D(", 60) + "a" + repeated(")", 60)),
              IsUnsupported("tokens"));
}

}  // namespace
}  // namespace shakedown::glsl::syntax
