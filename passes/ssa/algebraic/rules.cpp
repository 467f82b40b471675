// The algebraic rules, as notation.h describes them. The first that applies to an instruction wins.
//
// A rule may drop poison or undefined behaviour, and may never add any. So (select a b false) is not (band a b), which
// is poison whenever b is. No rule undoes another: each leaves fewer operations, cheaper ones, or a canonical form.

#include <array>

#include "core/support/faults.h"
#include "passes/ssa/algebraic/rule.h"

namespace shakedown::ssa::algebraic {
namespace {

constexpr std::string_view kPowerOfTwo = "(ieq (bit_count b) 1)";
constexpr std::string_view kShiftsFit = "(ult (iadd b c) BITS)";
constexpr std::string_view kShiftsOverflow = "(ule BITS (iadd b c))";

// A power of two whose reciprocal is a normal number even at 16 bits.
constexpr std::string_view kExactReciprocal =
    "(band (feq (fabs (frexp_significand b)) 0.5) (band (fle 0.0001 (fabs b)) (fle (fabs b) 8192)))";

// clang-format off
constexpr auto kRules = std::to_array<RuleText>({
    // Sums. Subtracting a constant is adding its negation.
    {"(iadd a 0)",                        "a"},
    {"(iadd a (ineg b))",                 "(isub a b)"},
    {"(iadd (isub a b) b)",               "a"},
    {"(iadd (inot a) 1)",                 "(ineg a)"},
    {"(iadd (iadd a #b) #c)",             "(iadd a (iadd b c))"},
    {"(iadd (isub #b a) #c)",             "(isub (iadd b c) a)"},
    {"(isub a a)",                        "0"},
    {"(isub 0 a)",                        "(ineg a)"},
    {"(isub a #b)",                       "(iadd a (ineg b))"},
    {"(isub a (ineg b))",                 "(iadd a b)"},
    {"(isub (iadd a b) b)",               "a"},
    {"(isub a (iadd a b))",               "(ineg b)"},
    {"(isub a (isub a b))",               "b"},
    {"(ineg (ineg a))",                   "a"},
    {"(ineg (isub a b))",                 "(isub b a)"},
    {"(iabs (iabs a))",                   "(iabs a)"},
    {"(iabs (ineg a))",                   "(iabs a)"},
    {"(isign (isign a))",                 "(isign a)"},
    {"(uadd_carry a 0)",                  "0"},
    {"(usub_borrow a 0)",                 "0"},

    // Products and quotients.
    {"(imul a 0)",                        "0"},
    {"(imul a 1)",                        "a"},
    {"(imul a -1)",                       "(ineg a)"},
    {"(imul (imul a #b) #c)",             "(imul a (imul b c))"},
    {"(imul (ineg a) (ineg b))",          "(imul a b)"},
    {"(imul a #b)",                       "(shl a (bit_count (isub b 1)))",   kPowerOfTwo},
    {"(umul_high a #b)",                  "0",                                "(ule b 1)"},
    {"(smul_high a 0)",                   "0"},
    {"(udiv a #b)",                       "(ushr a (bit_count (isub b 1)))",  kPowerOfTwo},
    {"(umod a #b)",                       "(iand a (isub b 1))",              kPowerOfTwo},
    {"(umod (umod a b) b)",               "(umod a b)"},
    {"(sdiv a 1)",                        "a"},
    {"(sdiv a -1)",                       "(ineg a)"},
    {"(srem a 1)",                        "0"},
    {"(smod a #b)",                       "(iand a (isub b 1))",              "(band (slt 0 b) (ieq (bit_count b) 1))"},

    // Bounds. A clamp whose minimum is above its maximum is poison.
    {"(umin a a)",                        "a"},
    {"(umax a a)",                        "a"},
    {"(smin a a)",                        "a"},
    {"(smax a a)",                        "a"},
    {"(umin a 0)",                        "0"},
    {"(umax a 0)",                        "a"},
    {"(umin a -1)",                       "a"},
    {"(smin a INT_MAX)",                  "a"},
    {"(smax a INT_MIN)",                  "a"},
    {"(smax a (ineg a))",                 "(iabs a)"},
    {"(umin (umin a #b) #c)",             "(umin a (umin b c))"},
    {"(smax (smax a #b) #c)",             "(smax a (smax b c))"},
    {"(umin (umax a #b) #c)",             "(uclamp a b c)",                   "(ule b c)"},
    {"(smin (smax a #b) #c)",             "(sclamp a b c)",                   "(sle b c)"},
    {"(uclamp a 0 b)",                    "(umin a b)"},
    {"(sclamp (sclamp a b c) b c)",       "(sclamp a b c)"},

    // Bits.
    {"(inot (inot a))",                   "a"},
    {"(iand a a)",                        "a"},
    {"(iand a 0)",                        "0"},
    {"(iand a -1)",                       "a"},
    {"(iand a (inot a))",                 "0"},
    {"(iand a (ior a b))",                "a"},
    {"(iand (inot a) (inot b))",          "(inot (ior a b))"},
    {"(iand (iand a #b) #c)",             "(iand a (iand b c))"},
    {"(ior a a)",                         "a"},
    {"(ior a 0)",                         "a"},
    {"(ior a -1)",                        "-1"},
    {"(ior a (inot a))",                  "-1"},
    {"(ior a (iand a b))",                "a"},
    {"(ior (ior a #b) #c)",               "(ior a (ior b c))"},
    {"(ior (iand a #b) (iand a #c))",     "(iand a (ior b c))"},
    {"(ixor a a)",                        "0"},
    {"(ixor a 0)",                        "a"},
    {"(ixor a -1)",                       "(inot a)"},
    {"(ixor (ixor a b) b)",               "a"},
    {"(ixor (ixor a #b) #c)",             "(ixor a (ixor b c))"},
    {"(bit_reverse (bit_reverse a))",     "a"},
    {"(bitfield_insert a b c 0)",         "a"},
    {"(ubitfield_extract a b 0)",         "0"},
    {"(sbitfield_extract a 0 #b)",        "a",                                "(ieq b BITS)"},

    // Shifts. A count of BITS or more is poison, so two counts add up only while their sum is less.
    {"(shl a 0)",                         "a"},
    {"(ushr a 0)",                        "a"},
    {"(sshr a 0)",                        "a"},
    {"(shl 0 a)",                         "0"},
    {"(ushr 0 a)",                        "0"},
    {"(sshr -1 a)",                       "-1"},
    {"(shl (shl a #b) #c)",               "(shl a (iadd b c))",               kShiftsFit},
    {"(shl (shl a #b) #c)",               "0",                                kShiftsOverflow},
    {"(ushr (ushr a #b) #c)",             "(ushr a (iadd b c))",              kShiftsFit},
    {"(ushr (ushr a #b) #c)",             "0",                                kShiftsOverflow},
    {"(sshr (sshr a #b) #c)",             "(sshr a (umin (iadd b c) (isub BITS 1)))"},
    {"(shl (ushr a #b) #b)",              "(iand a (shl -1 b))"},
    {"(ushr (shl a #b) #b)",              "(iand a (ushr -1 b))"},
    {"(iand (ushr a #b) #c)",             "(ushr a b)",                       "(ieq (ior c (inot (ushr -1 b))) -1)"},

    // Comparisons of integers.
    {"(ieq a a)",                         "true"},
    {"(ine a a)",                         "false"},
    {"(ult a a)",                         "false"},
    {"(ule a a)",                         "true"},
    {"(slt a a)",                         "false"},
    {"(sle a a)",                         "true"},
    {"(ult a 0)",                         "false"},
    {"(ule 0 a)",                         "true"},
    {"(ult 0 a)",                         "(ine a 0)"},
    {"(ule a 0)",                         "(ieq a 0)"},
    {"(slt a INT_MIN)",                   "false"},
    {"(sle a INT_MAX)",                   "true"},
    {"(ult (iand a #b) #c)",              "true",                             "(ult b c)"},
    {"(ieq (isub a b) 0)",                "(ieq a b)"},
    {"(ine (ixor a b) 0)",                "(ine a b)"},
    {"(ieq (iadd a #b) #c)",              "(ieq a (isub c b))"},
    {"(ine (iadd a #b) #c)",              "(ine a (isub c b))"},
    {"(ieq (select a #b #c) #d)",         "(select a (ieq b d) (ieq c d))"},
    {"(ine (select a #b #c) #d)",         "(select a (ine b d) (ine c d))"},

    // Booleans. The opposite of an ordered comparison is an unordered one.
    {"(bnot (bnot a))",                   "a"},
    {"(bnot (ieq a b))",                  "(ine a b)"},
    {"(bnot (ine a b))",                  "(ieq a b)"},
    {"(bnot (ult a b))",                  "(ule b a)"},
    {"(bnot (ule a b))",                  "(ult b a)"},
    {"(bnot (slt a b))",                  "(sle b a)"},
    {"(bnot (sle a b))",                  "(slt b a)"},
    {"(bnot (feq a b))",                  "(fne_unordered a b)"},
    {"(bnot (fne_unordered a b))",        "(feq a b)"},
    {"(bnot (flt a b))",                  "(fle_unordered b a)"},
    {"(bnot (fle a b))",                  "(flt_unordered b a)"},
    {"(band a a)",                        "a"},
    {"(band a true)",                     "a"},
    {"(band a false)",                    "false"},
    {"(band a (bnot a))",                 "false"},
    {"(band (bnot a) (bnot b))",          "(bnot (bor a b))"},
    {"(bor a a)",                         "a"},
    {"(bor a false)",                     "a"},
    {"(bor a true)",                      "true"},
    {"(bor a (bnot a))",                  "true"},
    {"(beq a true)",                      "a"},
    {"(beq a false)",                     "(bnot a)"},
    {"(bne a false)",                     "a"},
    {"(bne a true)",                      "(bnot a)"},
    {"(all (bnot a))",                    "(bnot (any a))"},

    // Selects.
    {"(select true a b)",                 "a"},
    {"(select false a b)",                "b"},
    {"(select a b b)",                    "b"},
    {"(select a b ?c)",                   "b"},
    {"(select a ?b c)",                   "c"},
    {"(select a true false)",             "a"},
    {"(select a false true)",             "(bnot a)"},
    {"(select (bnot a) b c)",             "(select a c b)"},
    {"(select a (select a b c) d)",       "(select a b d)"},
    {"(select a b (select a c d))",       "(select a b d)"},
    {"(select (ieq a b) a b)",            "b"},
    {"(select (ult a b) a b)",            "(umin a b)"},
    {"(select (ult a b) b a)",            "(umax a b)"},
    {"(select (slt a b) a b)",            "(smin a b)"},
    {"(select (slt a b) b a)",            "(smax a b)"},
    {"(select (slt a 0) (ineg a) a)",     "(iabs a)"},

    // Conversions. Where two rules share a pattern, the first is for a round trip. Truncation is spelt u2u.
    {"(s2s- a)",                          "(u2u a)"},
    {"(u2u (u2u+ a))",                    "a"},
    {"(u2u (u2u+ a))",                    "(u2u a)"},
    {"(u2u- (s2s+ a))",                   "a"},
    {"(u2u- (u2u- a))",                   "(u2u a)"},
    {"(s2s+ (s2s+ a))",                   "(s2s a)"},
    {"(s2s+ (u2u+ a))",                   "(u2u a)"},
    {"(f2f (f2f+ a))",                    "a"},
    {"(float_to_bits (bits_to_float a))", "a"},
    {"(bits_to_float (float_to_bits a))", "a"},
    {"(unpack (pack a))",                 "a"},
    {"(pack (unpack a))",                 "a"},

    // Floats, with the same result for every operand.
    {"(fneg (fneg a))",                   "a"},
    {"(fabs (fneg a))",                   "(fabs a)"},
    {"(fabs (fabs a))",                   "(fabs a)"},
    {"(fadd a (fneg b))",                 "(fsub a b)"},
    {"(fsub a (fneg b))",                 "(fadd a b)"},
    {"(fsub a 0)",                        "a"},
    {"(fmul a 1)",                        "a"},
    {"(fmul a -1)",                       "(fneg a)"},
    {"(fmul (fneg a) (fneg b))",          "(fmul a b)"},
    {"(fdiv a #b)",                       "(fmul a (fdiv 1 b))",              kExactReciprocal},
    {"(fma a 1 b)",                       "(fadd a b)"},
    {"(fmin a a)",                        "a"},
    {"(fmax a a)",                        "a"},
    {"(fclamp (fclamp a b c) b c)",       "(fclamp a b c)"},
    {"(floor (floor a))",                 "(floor a)"},
    {"(trunc (trunc a))",                 "(trunc a)"},
    {"(flt a a)",                         "false"},
    {"(flt (fabs a) 0)",                  "false"},
    {"(flt (fneg a) (fneg b))",           "(flt b a)"},

    // Floats, as real numbers. None regroups or fuses a sum or a product, which could overflow where it did not.
    {"~(fadd a 0)",                       "a"},
    {"~(fsub a a)",                       "0"},
    {"~(fsub 0 a)",                       "(fneg a)"},
    {"~(fsub (fadd a b) b)",              "a"},
    {"~(fneg (fsub a b))",                "(fsub b a)"},
    {"~(fmul a 0)",                       "0"},
    {"~(fma a 0 b)",                      "b"},
    {"~(fma a b 0)",                      "(fmul a b)"},
    {"~(dot a 0)",                        "0"},
    {"~(mix a b 0)",                      "a"},
    {"~(mix a b 1)",                      "b"},
    {"~(fdiv 1 (sqrt a))",                "(inverse_sqrt a)"},
    {"~(pow a 1)",                        "a"},
    {"~(pow 2 a)",                        "(exp2 a)"},
    {"~(exp2 (log2 a))",                  "a"},
});
// clang-format on

}  // namespace

std::span<const RuleText> rule_texts() { return kRules; }

std::span<const FaultyRule> faulty_rules() {
  static const auto kFaultyRules = std::to_array<FaultyRule>({
      {Fault::kShiftMaskOf32Bits, parse({"(shl (ushr a #b) #b)", "(iand a (iand 4294967295 (shl -1 b)))"})},
      {Fault::kMaskDroppedAt64Bits,
       parse({"(iand (ushr a #b) #c)", "(ushr a b)", "(band (ult b 32) (ieq (ior c (inot (ushr 4294967295 b))) -1))"})},
      {Fault::kAbsMovedIntoDot, parse({"(fabs (dot a b))", "(dot (fabs a) (fabs b))"})},
  });
  return kFaultyRules;
}

}  // namespace shakedown::ssa::algebraic
