// The algebraic rules of the tree IR. The first that applies to an operation wins, and `~` marks one that is inexact.
//
// A rule may drop poison or undefined behaviour, and may never add any. Each makes the tree smaller, so they settle.

#include <array>

#include "core/support/faults.h"
#include "passes/tree/algebraic/rule.h"

namespace shakedown::tree::algebraic {
namespace {

// clang-format off
constexpr auto kRules = std::to_array<RuleText>({
    // Integers.
    {"(iadd a 0)",                  "a"},
    {"(iadd a (ineg b))",           "(isub a b)"},
    {"(iadd (isub a b) b)",         "a"},
    {"(iadd (iadd a #b) #c)",       "(iadd a (iadd b c))"},
    {"(isub a 0)",                  "a"},
    {"(isub 0 a)",                  "(ineg a)"},
    {"(isub a a)",                  "0"},
    {"(isub a (ineg b))",           "(iadd a b)"},
    {"(isub (iadd a b) b)",         "a"},
    {"(ineg (ineg a))",             "a"},
    {"(iabs (iabs a))",             "(iabs a)"},
    {"(iabs (ineg a))",             "(iabs a)"},
    {"(imul a 0)",                  "0"},
    {"(imul a 1)",                  "a"},
    {"(imul a -1)",                 "(ineg a)"},
    {"(imul (imul a #b) #c)",       "(imul a (imul b c))"},
    {"(udiv a 1)",                  "a"},
    {"(sdiv a 1)",                  "a"},
    {"(umod a 1)",                  "0"},
    {"(smod a 1)",                  "0"},
    {"(umin a a)",                  "a"},
    {"(umax a a)",                  "a"},
    {"(smin a a)",                  "a"},
    {"(smax a a)",                  "a"},

    // Bits.
    {"(inot (inot a))",             "a"},
    {"(iand a a)",                  "a"},
    {"(iand a 0)",                  "0"},
    {"(iand a -1)",                 "a"},
    {"(iand (iand a #b) #c)",       "(iand a (iand b c))"},
    {"(ior a a)",                   "a"},
    {"(ior a 0)",                   "a"},
    {"(ior a -1)",                  "-1"},
    {"(ixor a a)",                  "0"},
    {"(ixor a 0)",                  "a"},
    {"(shl a 0)",                   "a"},
    {"(ushr a 0)",                  "a"},
    {"(sshr a 0)",                  "a"},
    {"(shl 0 a)",                   "0"},
    {"(ushr 0 a)",                  "0"},

    // Comparisons. The opposite of an ordered one is unordered.
    {"(ieq a a)",                   "true"},
    {"(ine a a)",                   "false"},
    {"(ult a a)",                   "false"},
    {"(slt a a)",                   "false"},
    {"(ult a 0)",                   "false"},
    {"(ule 0 a)",                   "true"},
    {"(bnot (ieq a b))",            "(ine a b)"},
    {"(bnot (ine a b))",            "(ieq a b)"},
    {"(bnot (ult a b))",            "(ule b a)"},
    {"(bnot (ule a b))",            "(ult b a)"},
    {"(bnot (slt a b))",            "(sle b a)"},
    {"(bnot (sle a b))",            "(slt b a)"},
    {"(bnot (feq a b))",            "(fne_unordered a b)"},
    {"(bnot (fne_unordered a b))",  "(feq a b)"},

    // Booleans and selects. The front end makes ifs of && and ||, so a `bor` comes from the labels of a switch.
    {"(bnot (bnot a))",             "a"},
    {"(bor a false)",               "a"},
    {"(bor a true)",                "true"},
    {"(beq a true)",                "a"},
    {"(beq a false)",               "(bnot a)"},
    {"(bne a false)",               "a"},
    {"(bne a true)",                "(bnot a)"},
    {"(select true a b)",           "a"},
    {"(select false a b)",          "b"},
    {"(select a b b)",              "b"},
    {"(select (bnot a) b c)",       "(select a c b)"},

    // Floats, with the same result for every operand.
    {"(fneg (fneg a))",             "a"},
    {"(fabs (fneg a))",             "(fabs a)"},
    {"(fabs (fabs a))",             "(fabs a)"},
    {"(fadd a (fneg b))",           "(fsub a b)"},
    {"(fsub a (fneg b))",           "(fadd a b)"},
    {"(fsub a 0)",                  "a"},
    {"(fmul a 1)",                  "a"},
    {"(fmul a -1)",                 "(fneg a)"},
    {"(fmul (fneg a) (fneg b))",    "(fmul a b)"},
    {"(fdiv a 1)",                  "a"},
    {"(fmin a a)",                  "a"},
    {"(fmax a a)",                  "a"},

    // Floats, as real numbers. None regroups a sum or a product, which could overflow where it did not.
    {"~(fadd a 0)",                 "a"},
    {"~(fsub 0 a)",                 "(fneg a)"},
    {"~(fsub a a)",                 "0"},
    {"~(fmul a 0)",                 "0"},
    {"~(fma a 0 b)",                "b"},
    {"~(fma a b 0)",                "(fmul a b)"},
    {"~(mix a b 0)",                "a"},
    {"~(mix a b 1)",                "b"},
    {"~(fdiv 1 (sqrt a))",          "(inverse_sqrt a)"},
    {"~(pow a 1)",                  "a"},
    {"~(pow 2 a)",                  "(exp2 a)"},
});
// clang-format on

}  // namespace

std::span<const RuleText> rule_texts() { return kRules; }

std::span<const FaultyRule> faulty_rules() {
  using ssa::algebraic::parse;
  static const auto kFaultyRules = std::to_array<FaultyRule>({
      {Fault::kShiftByZeroIsZero, parse({"(ushr a 0)", "0"})},
      {Fault::kMixUsesNodeTwice, parse({"~(mix a 0 b)", "(fsub a (fmul a b))"})},
  });
  return kFaultyRules;
}

}  // namespace shakedown::tree::algebraic
