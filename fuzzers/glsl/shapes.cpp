// Writes the patterns of the algebraic rules as GLSL, so that a new rule is aimed at with no edit here.
//
//   (iadd (isub a b) b)   =>   ((x - y) + y)      or a near miss, such as ((x - y) + y.yx) or ((x - y) ^ y)
//
// A wrong rule is most often one that matches too much, so a third of the shapes are a small step from their rule.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "fuzzers/glsl/expressions.h"
#include "fuzzers/patterns.h"
#include "passes/ssa/algebraic/rule.h"
#include "passes/tree/algebraic/rule.h"

namespace shakedown::fuzz::glsl {
namespace {

using ssa::Op;
using ssa::algebraic::Term;

// How GLSL writes an operation. Its signature is a letter for the result, and one for each operand:
//
//   i u s  integers of any sign, unsigned, signed      f  floats      b  booleans      t  the shape's own type
//   d m    a divisor, and one for a remainder          p  a remainder's dividend       c  a shift count
//   n      a number of bits
struct OpSpelling {
  Op op;
  std::string_view signature;
  std::string_view scalar;
  std::string_view vector = {};  // If it differs.
  bool needs_32_bits = false;
};

// clang-format off
constexpr auto kOpSpellings = std::to_array<OpSpelling>({
    {Op::kSelect, "tbtt", "({0} ? {1} : {2})", "mix({2}, {1}, {0})"},

    {Op::kBNot, "bb",  "(!{})",      "not({})"},
    {Op::kBAnd, "bbb", "({} && {})", "mix({0}, {1}, {0})"},
    {Op::kBOr,  "bbb", "({} || {})", "mix({1}, {0}, {0})"},
    {Op::kBEq,  "bbb", "({} == {})", "equal({}, {})"},
    {Op::kBNe,  "bbb", "({} != {})", "notEqual({}, {})"},

    {Op::kINeg, "ii",  "(-{})"},        {Op::kINot,  "ii",  "(~{})"},
    {Op::kIAbs, "ss",  "abs({})"},      {Op::kISign, "ss",  "sign({})"},
    {Op::kIAdd, "iii", "({} + {})"},    {Op::kISub,  "iii", "({} - {})"},     {Op::kIMul, "iii", "({} * {})"},
    {Op::kIAnd, "iii", "({} & {})"},    {Op::kIOr,   "iii", "({} | {})"},     {Op::kIXor, "iii", "({} ^ {})"},
    {Op::kUDiv, "uud", "({} / {})"},    {Op::kSDiv,  "ssd", "({} / {})"},
    {Op::kUMod, "uum", "({} % {})"},    {Op::kSMod,  "spm", "({} % {})"},
    {Op::kUMin, "uuu", "min({}, {})"},  {Op::kUMax,  "uuu", "max({}, {})"},
    {Op::kSMin, "sss", "min({}, {})"},  {Op::kSMax,  "sss", "max({}, {})"},
    {Op::kShl,  "iic", "({} << {})"},   {Op::kUShr,  "uuc", "({} >> {})"},    {Op::kSShr, "ssc", "({} >> {})"},
    {Op::kUClamp, "uuuu", "clamp({0}, {1}, max({1}, {2}))"},
    {Op::kSClamp, "ssss", "clamp({0}, {1}, max({1}, {2}))"},

    {Op::kBitReverse,       "ii",    "bitfieldReverse({})",            "", true},
    {Op::kBitfieldInsert,   "iiinn", "bitfieldInsert({}, {}, {}, {})", "", true},
    {Op::kUBitfieldExtract, "uunn",  "bitfieldExtract({}, {}, {})",    "", true},
    {Op::kSBitfieldExtract, "ssnn",  "bitfieldExtract({}, {}, {})",    "", true},

    {Op::kIEq, "bii", "({} == {})", "equal({}, {})"},     {Op::kINe, "bii", "({} != {})", "notEqual({}, {})"},
    {Op::kULt, "buu", "({} < {})",  "lessThan({}, {})"},  {Op::kULe, "buu", "({} <= {})", "lessThanEqual({}, {})"},
    {Op::kSLt, "bss", "({} < {})",  "lessThan({}, {})"},  {Op::kSLe, "bss", "({} <= {})", "lessThanEqual({}, {})"},
    {Op::kFLt, "bff", "({} < {})",  "lessThan({}, {})"},  {Op::kFLe, "bff", "({} <= {})", "lessThanEqual({}, {})"},
    {Op::kFEq, "bff", "({} == {})", "equal({}, {})"},     {Op::kFNeUnordered, "bff", "({} != {})", "notEqual({}, {})"},

    {Op::kFNeg,  "ff",  "(-{})"},       {Op::kFAbs, "ff",  "abs({})"},       {Op::kFSign, "ff",  "sign({})"},
    {Op::kFloor, "ff",  "floor({})"},   {Op::kCeil, "ff",  "ceil({})"},      {Op::kTrunc, "ff",  "trunc({})"},
    {Op::kFract, "ff",  "fract({})"},   {Op::kSqrt, "ff",  "sqrt({})"},      {Op::kInverseSqrt, "ff", "inversesqrt({})"},
    {Op::kRound, "ff",  "round({})"},   {Op::kRoundEven, "ff", "roundEven({})"},
    {Op::kFAdd,  "fff", "({} + {})"},   {Op::kFSub, "fff", "({} - {})"},     {Op::kFMul,  "fff", "({} * {})"},
    {Op::kFDiv,  "fff", "({} / {})"},   {Op::kFMod, "fff", "mod({}, {})"},   {Op::kStep,  "fff", "step({}, {})"},
    {Op::kFMin,  "fff", "min({}, {})"}, {Op::kFMax, "fff", "max({}, {})"},
    {Op::kMix,   "ffff", "mix({}, {}, {})"}, {Op::kFClamp, "ffff", "clamp({}, {}, {})"},
    {Op::kFma,   "ffff", "fma({}, {}, {})"},
    {Op::kExp,   "ff",  "exp({})", "", true},      {Op::kExp2, "ff", "exp2({})", "", true},
    {Op::kLog,   "ff",  "log({})", "", true},      {Op::kLog2, "ff", "log2({})", "", true},
    {Op::kSin,   "ff",  "sin({})", "", true},      {Op::kCos,  "ff", "cos({})",  "", true},
    {Op::kPow,   "fff", "pow({}, {})", "", true},
});
// clang-format on

const OpSpelling* find_spelling(Op op) {
  const auto* found = std::ranges::find(kOpSpellings, op, &OpSpelling::op);
  return found != kOpSpellings.end() ? found : nullptr;
}

// Whether any operation of the pattern passes the test. It is given null for one that GLSL has no word for.
bool has_op(const Term& term, FunctionRef<bool(const OpSpelling*)> test) {
  if (term.kind != Term::Kind::kOperation) return false;
  return test(find_spelling(term.op)) ||
         std::ranges::any_of(term.operands, [&](const Term& operand) { return has_op(operand, test); });
}

bool has_letter(const Term& term, char letter) {
  return has_op(term, [&](const OpSpelling* row) { return row->signature.contains(letter); });
}

char result_letter(const Term& term) { return find_spelling(term.op)->signature[0]; }

// Conversions and packing are left to the forms, which chain them at random.
const std::vector<Term>& rule_patterns() {
  static const std::vector<Term> kPatterns = [] {
    std::vector<Term> patterns;
    for (const auto table : {tree::algebraic::rule_texts(), ssa::algebraic::rule_texts()}) {
      for (const ssa::algebraic::RuleText& text : table) {
        Term pattern = ssa::algebraic::parse(text).pattern;
        if (!has_op(pattern, [](const OpSpelling* row) { return row == nullptr; })) patterns.push_back(pattern);
      }
    }
    return patterns;
  }();
  return kPatterns;
}

class ShapeWriter {
 public:
  // The shape has the width of `wanted`, and its size and sign too if the pattern allows them.
  ShapeWriter(Expressions& expressions, const Term& pattern, Numeric wanted, int depth)
      : e_(expressions), c_(expressions.context()), pattern_(pattern), own_(wanted), depth_(depth) {
    integer_ = wanted.is_int() ? wanted : c_.integer().wide(wanted.components);
    real_ = wanted.is_float() ? wanted : c_.real().wide(wanted.components);
    const auto needs_32_bits = [&](const OpSpelling* row) {
      return row->needs_32_bits || (c_.dialect.suits_glslang && (row->op == Op::kIAbs || row->op == Op::kISign));
    };
    if (has_op(pattern, needs_32_bits)) {
      integer_.bits = 32;
      real_.bits = std::min<uint8_t>(real_.bits, 32);
    }
    if (has_letter(pattern, 'u') != has_letter(pattern, 's')) integer_.is_signed = has_letter(pattern, 's');
    if (has_letter(pattern, 'i') || has_letter(pattern, 'u') || has_letter(pattern, 's')) own_ = integer_;
    if (has_letter(pattern, 'f')) own_ = real_;
    if (result_letter(pattern) == 't' && pattern.operands[1].kind == Term::Kind::kNumber) own_ = type_of('b');
    miss_countdown_ = c_.percent(35) ? c_.between(1, 5) : 0;
  }

  void give_first_operand(std::string_view text, Numeric type) { variables_[0] = {std::string(text), type, 't'}; }

  Expressions::Shape write() {
    const char letter = result_letter(pattern_);
    return {write(pattern_, letter, type_of(letter)), type_of(letter)};
  }

 private:
  struct Binding {
    std::string text;
    Numeric type;
    char letter;
  };

  static bool is_guarded(char letter) { return std::string_view("dmpcn").contains(letter); }

  Numeric type_of(char letter) const {
    switch (letter) {
      case 'u': return integer_.with_sign(false);
      case 'p':
      case 's': return integer_.with_sign(true);
      case 'f': return real_;
      case 'b': return kBool.wide(own_.components);
      case 't': return own_;
      case 'n': return kInt;
      default: return integer_;
    }
  }

  // True for at most one term of a shape.
  bool misses() { return --miss_countdown_ == 0; }

  std::string write(const Term& term, char letter, Numeric type) {
    const bool is_miss = misses();
    if (term.kind == Term::Kind::kVariable) return variable(term, letter, type, is_miss);
    if (term.kind != Term::Kind::kOperation) return number(term, letter, type, is_miss);
    return is_guarded(letter) && letter != 'p' ? guarded(letter, type, /*is_constant=*/false)
                                               : operation(term, letter, type, is_miss);
  }

  const OpSpelling& sibling_of(const OpSpelling& row) {
    const auto outline = [](std::string_view signature) {
      std::string text(signature);
      std::ranges::replace_if(text, [](char letter) { return letter == 'u' || letter == 's'; }, 'i');
      return text;
    };
    while (true) {
      const OpSpelling& other = c_.pick(kOpSpellings);
      if (other.needs_32_bits == row.needs_32_bits && outline(other.signature) == outline(row.signature)) return other;
    }
  }

  std::string operation(const Term& term, char letter, Numeric type, bool is_miss) {
    const unsigned miss = is_miss ? 1 + c_.below(3) : 0;
    const OpSpelling& row = miss == 1 ? sibling_of(*find_spelling(term.op)) : *find_spelling(term.op);
    const Numeric result = type_of(row.signature[0]);
    const bool may_swap = row.signature.size() > 2 && row.signature[1] == row.signature[2];
    const bool swaps = may_swap && (miss == 2 || (ssa::info(row.op).has(ssa::OpInfo::kCommutative) && c_.percent(40)));
    std::array<std::string, ssa::kMaxOperands> operands;
    for (size_t index = 0; index < term.operands.size(); ++index) {
      const char needed = row.signature[index + 1];
      operands[swaps && index < 2 ? 1 - index : index] =
          write(term.operands[index], needed, needed == 'd' || needed == 'm' ? result : type_of(needed));
    }
    if (row.op == Op::kFma && !c_.offers({400, 320})) return converted(operands[0], result, type);
    const bool as_vector = !result.is_scalar() || (row.op == Op::kSelect && c_.percent(60));
    std::string text = fmt::format(fmt::runtime(as_vector && !row.vector.empty() ? row.vector : row.scalar),
                                   operands[0], operands[1], operands[2], operands[3]);
    if (miss == 3) text = detour(text, result);
    text = converted(text, result, type);
    return letter == 'p' ? e_.for_remainder(text, type) : text;
  }

  // Nearly the same value: with its components moved, or by way of another size or sign.
  std::string detour(const std::string& text, Numeric type) {
    if (!type.is_scalar() && c_.percent(60)) return text + e_.swizzle(type, type.components);
    const Numeric other = (type.is_float() ? c_.real() : c_.integer()).wide(type.components);
    return converted(converted(text, type, other), other, type);
  }

  std::string guarded(char letter, Numeric type, bool is_constant) {
    if (letter == 'p') return e_.for_remainder(e_.value(type, depth_), type);
    if (letter == 'c' || letter == 'n') {
      const unsigned limit = letter == 'c' ? type.bits : 17;
      return is_constant ? literal(type, draw_below(c_, limit)) : e_.below(type, limit, depth_);
    }
    const Domain domain = type.is_signed ? Domain::kSignedDivisor : Domain::kUnsignedDivisor;
    const std::string divisor = is_constant ? e_.constant(type, domain) : e_.divisor(type, depth_);
    return letter == 'm' ? e_.for_remainder(divisor, type) : divisor;
  }

  std::string variable(const Term& term, char letter, Numeric type, bool is_miss) {
    std::optional<Binding>& bound = variables_[term.variable];
    const bool is_constant = (term.demand == Term::Demand::kConstant) != (is_miss && !bound);
    if (bound && is_guarded(letter) && (bound->letter != letter || is_miss)) return guarded(letter, type, is_constant);
    if (bound && (!bound->type.is_float() || type.is_float())) {
      std::string text = converted(bound->text, bound->type, type);
      if (!is_miss) return text;
      return c_.percent(70) ? detour(text, type) : e_.value(type, 0);
    }
    if (is_guarded(letter)) return bound.emplace(guarded(letter, type, is_constant), type, letter).text;
    return bound.emplace(is_constant ? e_.constant(type) : e_.value(type, depth_), type, letter).text;
  }

  std::string number(const Term& term, char letter, Numeric type, bool is_miss) {
    if (is_miss && is_guarded(letter)) return guarded(letter, type, /*is_constant=*/true);
    Components components = splat(term.literal(type.scalar()).bits[0]);
    if (is_miss && type.is_int() && c_.percent(60)) {
      // It is the number in its low or its high half only, or is next to it.
      const uint64_t low_half = bit_mask(type.bits / 2);
      const uint64_t bits = components[0];
      components = splat(c_.one_of({bits ^ ~low_half, bits ^ (low_half + 1), bits ^ low_half, bits + 1, bits - 1}));
    } else if (is_miss) {
      components[c_.below(type.components)] = draw_constant(c_, type)[0];
    }
    return literal(type, components);
  }

  Expressions& e_;
  Context& c_;
  const Term& pattern_;
  Numeric own_;
  Numeric integer_;
  Numeric real_;
  int depth_;
  int miss_countdown_ = 0;
  std::array<std::optional<Binding>, ssa::algebraic::kMaxVariables> variables_;
};

}  // namespace

std::string Expressions::shape(Numeric type, int depth, std::string_view first_operand) {
  const auto fits = [&](const Term& pattern) {
    const char letter = result_letter(pattern);
    if (type.is_float()) return letter == 'f' || letter == 't';
    return !has_letter(pattern, 'f') && (letter == 'b') == type.is_bool();
  };
  const Term* pattern = &c_.pick(rule_patterns());
  while (!fits(*pattern)) pattern = &c_.pick(rule_patterns());
  ShapeWriter writer(*this, *pattern, type, depth);
  if (!first_operand.empty()) writer.give_first_operand(first_operand, type);
  const Shape written = writer.write();
  return converted(written.text, written.type, type);
}

Expressions::Shape Expressions::loose_shape(int depth) {
  static const PatternInventor kInventor = [] {
    std::vector<Op> ops;
    for (const OpSpelling& row : kOpSpellings) ops.push_back(row.op);
    return PatternInventor(rule_patterns(), ops);
  }();
  const Term pattern = c_.percent(kInventedPercent) ? kInventor.invent(c_) : c_.pick(rule_patterns());
  return ShapeWriter(*this, pattern, c_.numeric(), depth).write();
}

}  // namespace shakedown::fuzz::glsl
