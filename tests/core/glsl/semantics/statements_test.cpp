// Selection, loops and jumps.

#include "tests/core/glsl/semantics/code_support.h"

namespace shakedown::glsl::code {
namespace {

TEST(Loops, RunTheirStepAfterAContinue) {
  EXPECT_THAT(results_of(R"(void main() {
    for (int i = 0; i < 5; ++i) { if (i == 1) continue; if (i == 4) break; w[0] += i; }
    int n = 0;
    do { if (n == 0) continue; w[1]++; } while (++n < 3);
    while (bool more = n-- > 0) w[2] += uint(more);
    for (;;) if (++w[3] == 4) break;
  })",
                         4),
              ElementsAre(5, 2, 3, 4));
}

TEST(Loops, ShareTheScopeOfTheirHeaderWithTheirBody) {
  EXPECT_THAT(error_in("450", "for (int i = 0; i < 1; ++i) { int i; }"), HasSubstr("'i'"));
  EXPECT_THAT(error_in("450", "for (;; ++i) { int i; }"), HasSubstr("'i' is not declared"));
  EXPECT_THAT(error_in("450", "do { bool b; } while (b);"), HasSubstr("'b' is not declared"));
  EXPECT_THAT(error_in("450", "if (true) int i; i;"), HasSubstr("'i' is not declared"));
  EXPECT_THAT(error_in("450", "while (int i = 1) {}"), HasSubstr("a condition must be a 'bool'"));
}

TEST(Switch, FallsThroughIntoAndOutOfADefaultInTheMiddle) {
  EXPECT_THAT(results_of(R"(void main() {
    for (int i = 0; i < 6; ++i) {
      switch (i) {
        case 0: w[i] += 1;
        case 1: w[i] += 2; break;
        case 2: w[i] += 4;
        default: w[i] += 8;
        case 3: case 4: w[i] += 16;
      }
    }
  })",
                         6),
              ElementsAre(3, 2, 28, 16, 16, 24));
}

TEST(Switch, ReadsItsSelectorOnceAndIsOneScope) {
  EXPECT_THAT(results_of(R"(void main() {
    switch (w[0]++) { case 5: const uint none = 0; uint x; break; case none: x = 7; w[1] = x; break; case 1: w[1] = 9; }
  })",
                         2),
              ElementsAre(1, 7));
}

TEST(Switch, PassesAContinueOnToTheLoop) {
  EXPECT_THAT(results_of(R"(void main() {
    for (int i = 0; i < 3; ++i) {
      switch (i) { default: switch (i) { case 1: continue; case 2: break; } w[i] += 1; }
      w[i] += 2;
    }
  })",
                         3),
              ElementsAre(3, 0, 3));
}

TEST(Switch, RefusesBadLabels) {
  for (const auto& [body, message] : {std::pair{"switch (1.0) {}", "must be on an integer"},
                                      {"switch (1) { case 1u: break; }", "the label has type 'uint'"},
                                      {"int i; switch (1) { case i: break; }", "must be a constant expression"},
                                      {"switch (1) { case 2: case 1 + 1: break; }", "already has a case for 2"},
                                      {"switch (1) { default: default: break; }", "already has a default"},
                                      {"switch (1) { break; }", "must start with a label"},
                                      {"switch (1) { case 1: }", "must have a statement after it"},
                                      {"switch (1) { case 1: { case 2: break; } }", "directly inside"}}) {
    EXPECT_THAT(error_in("330", body), HasSubstr(message)) << body;
  }
}

TEST(Jumps, NeedSomewhereToGo) {
  EXPECT_THAT(error_in("450", "break;"), HasSubstr("inside a loop or a switch"));
  EXPECT_THAT(error_in("450", "switch (1) { default: continue; }"), HasSubstr("'continue' must be inside a loop"));
  EXPECT_THAT(error_in("450", "discard;"), HasSubstr("only a fragment shader can discard"));
}

TEST(Jumps, ReturnWhatTheFunctionDeclares) {
  EXPECT_THAT(error_in("450", "return 1;"), HasSubstr("'main' is void"));
  EXPECT_THAT(error_in("450", "", "int f() { return; }"), HasSubstr("'f' must return a value of type 'int'"));
  EXPECT_THAT(error_in("450", "", "int f() {}"), HasSubstr("has no return"));
  EXPECT_THAT(error_in("130", "", "float f() { return 1; }"), HasSubstr("needs GLSL 4.20"));
  EXPECT_THAT(error_in("420", "", "float f() { return 1; }"), IsEmpty());
}

TEST(Depth, DoesNotGrowWithALongElseIfChain) {
  const std::string chain =
      "void main() { " + repeated(300, "if (w[1]++ == w[0] + 0 * ", ") w[2]++; else ") + "w[3]++; }";
  EXPECT_THAT(results_of(chain, 4, {31}), ElementsAre(31, 32, 1, 0));
  EXPECT_THAT(results_of(chain, 4, {64}), ElementsAre(64, 65, 1, 0));
  EXPECT_THAT(results_of(chain, 4, {300}), ElementsAre(300, 300, 0, 1));
}

TEST(Depth, DoesNotGrowWithTheCasesOfASwitch) {
  EXPECT_THAT(results_of("void main() { switch (w[0]) { " + repeated(400, "case ", ": w[1]++; ") + "} }", 2, {100}),
              ElementsAre(100, 300));
}

TEST(Depth, OfNestedConditionalsIsLimited) {
  EXPECT_THAT(error_of("void main() { w[0] = " + repeated(300, "w[0] == ", " ? 1 : ") + "2; }"),
              HasSubstr("nested more than 256 deep"));
}

TEST(Switch, AConstantHasItsValueInLaterCases) {
  EXPECT_THAT(results_of("void main() { switch (w[0]) { case 1u: const uint a = 3u, b[] = {4u, a + 2u}; break;"
                         "default: w[0] = a; w[1] = b[1]; } }",
                         2),
              ElementsAre(3, 5));
}

}  // namespace
}  // namespace shakedown::glsl::code
