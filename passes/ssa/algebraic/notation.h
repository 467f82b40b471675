// The notation of algebraic rules. The rules themselves are in rules.cpp.
//
//   {"(udiv a #b)", "(ushr a (bit_count (isub b 1)))", "(ieq (bit_count b) 1)"}
//
// That is a pattern, its replacement, and an optional condition on the pattern's constants.
//
//   (name ...)         an operation of ops.def. If it is commutative, a pattern matches either order.
//   (u2u+ a) (u2u- a)  in a pattern, a conversion that widens, and one that narrows
//   a b c d            any operand, and the same one wherever the letter comes again
//   #a  ?a             in a pattern, an operand that is a constant, and one that is undefined
//   0 -1 0.5 true      that value in every component, in whichever type its place needs
//   INT_MIN INT_MAX    likewise, the least and the greatest signed integer
//   BITS               outside a pattern, the size of `a`
//   ~(...)             an inexact pattern, which matches no instruction that is `precise`
//
// A rule holds for every size, width and swizzle at which its replacement can be given the pattern's type. Those parts
// of the replacement that are constant are folded, and never become instructions.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/ssa/ops.h"

namespace shakedown::ssa::algebraic {

inline constexpr unsigned kMaxVariables = 4;

struct RuleText {
  std::string_view pattern;
  std::string_view replacement;
  std::string_view condition = {};
};

struct Term {
  enum class Kind : uint8_t { kOperation, kVariable, kNumber, kIntMin, kIntMax, kBits };
  enum class Demand : uint8_t { kNone, kConstant, kUndefined, kWidens, kNarrows };

  Kind kind = Kind::kNumber;
  Demand demand = Demand::kNone;
  Op op = Op::kMov;
  unsigned variable = 0;
  double number = 0;
  unsigned swap_bit = 0;  // Each commutative operation of a pattern has its own, below the rule's `orders`.
  std::vector<Term> operands = {};

  // What a number, INT_MIN or INT_MAX stands for.
  ConstantValue literal(ValueType type) const;
};

// What an instruction's operands are, as a set of bits. Most rules can be passed over by this alone.
using Makeup = uint64_t;
inline constexpr Makeup kHasConstant = 1;
inline constexpr Makeup kHasUndefined = 2;

// Operations share the other 62 bits, which at worst has a rule tried in vain.
constexpr Makeup has_result_of(Op op) { return Makeup{4} << static_cast<unsigned>(op) % 62; }

struct Rule {
  Makeup needs = 0;
  RuleText text;
  const RuleText* row = nullptr;  // In its table, for a pass that counts its firings.
  Term pattern;
  Term replacement;
  std::optional<Term> condition;
  bool is_inexact = false;
  unsigned orders = 1;  // The ways to order the operands of the pattern's commutative operations.
};

std::span<const RuleText> rule_texts();
Rule parse(const RuleText& text);

}  // namespace shakedown::ssa::algebraic
