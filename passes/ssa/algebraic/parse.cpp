// Reads what notation.h describes. The texts are our own, so a mistake in one is a failed assertion.

#include <charconv>
#include <utility>

#include "core/types/float_bits.h"
#include "passes/ssa/algebraic/rule.h"

namespace shakedown::ssa::algebraic {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  bool accept(char mark) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  Term whole_text() {
    Term whole = term();
    SHAKEDOWN_ASSERT(rest_.empty());
    return whole;
  }

  unsigned orders() const { return next_swap_bit_; }

 private:
  std::string_view word() {
    const std::string_view found = rest_.substr(0, rest_.find_first_of(" ()"));
    SHAKEDOWN_ASSERT(!found.empty());
    rest_.remove_prefix(found.size());
    return found;
  }

  Term term() {
    if (accept('(')) return operation();
    if (accept('#')) return variable(word(), Term::Demand::kConstant);
    if (accept('?')) return variable(word(), Term::Demand::kUndefined);

    const std::string_view name = word();
    if (name == "true" || name == "false") return {.number = name == "true" ? 1.0 : 0.0};
    if (name == "INT_MIN") return {.kind = Term::Kind::kIntMin};
    if (name == "INT_MAX") return {.kind = Term::Kind::kIntMax};
    if (name == "BITS") return {.kind = Term::Kind::kBits};

    Term number;
    if (std::from_chars(name.begin(), name.end(), number.number).ptr == name.end()) return number;
    return variable(name, Term::Demand::kNone);
  }

  static Term variable(std::string_view name, Term::Demand demand) {
    const auto index = static_cast<unsigned>(name.front() - 'a');
    SHAKEDOWN_ASSERT(name.size() == 1 && index < kMaxVariables);
    return {.kind = Term::Kind::kVariable, .demand = demand, .variable = index};
  }

  Term operation() {
    Term result{.kind = Term::Kind::kOperation};
    std::string_view name = word();
    if (name.ends_with('+') || name.ends_with('-')) {
      result.demand = name.ends_with('+') ? Term::Demand::kWidens : Term::Demand::kNarrows;
      name.remove_suffix(1);
    }

    const std::optional<Op> op = find_op(name);
    if (!op) fail("an algebraic rule names an unknown operation");
    result.op = *op;
    if (info(*op).has(OpInfo::kCommutative)) result.swap_bit = std::exchange(next_swap_bit_, next_swap_bit_ * 2);

    while (!accept(')')) result.operands.push_back(term());
    SHAKEDOWN_ASSERT(result.operands.size() == info(*op).operand_count);
    return result;
  }

  std::string_view rest_;
  unsigned next_swap_bit_ = 1;
};

}  // namespace

ConstantValue Term::literal(ValueType type) const {
  const uint64_t int_max = bit_mask(type.bits) >> 1;
  if (kind == Kind::kIntMin) return ConstantValue::splat(type, ~int_max);
  if (kind == Kind::kIntMax) return ConstantValue::splat(type, int_max);
  SHAKEDOWN_ASSERT(kind == Kind::kNumber);
  if (type.is_float()) return ConstantValue::splat(type, float_to_bits(number, type.bits));
  return ConstantValue::splat(type, static_cast<uint64_t>(static_cast<int64_t>(number)));
}

Rule parse(const RuleText& text) {
  Rule rule;
  rule.text = text;

  Parser pattern(text.pattern);
  rule.is_inexact = pattern.accept('~');
  rule.pattern = pattern.whole_text();
  rule.orders = pattern.orders();
  SHAKEDOWN_ASSERT(rule.pattern.kind == Term::Kind::kOperation);
  for (const Term& operand : rule.pattern.operands) {
    if (operand.kind == Term::Kind::kOperation) {
      rule.needs |= has_result_of(operand.op);
    } else if (operand.kind != Term::Kind::kVariable || operand.demand == Term::Demand::kConstant) {
      rule.needs |= kHasConstant;
    } else if (operand.demand == Term::Demand::kUndefined) {
      rule.needs |= kHasUndefined;
    }
  }

  rule.replacement = Parser(text.replacement).whole_text();
  if (!text.condition.empty()) rule.condition = Parser(text.condition).whole_text();
  return rule;
}

}  // namespace shakedown::ssa::algebraic
