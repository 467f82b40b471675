// Matches a pattern against the instructions that compute a value.
//
// Swizzles are pushed down to the leaves: in ineg(ineg(v.zyx).xx), the pattern (ineg (ineg a)) binds `a` to v.zz.

#include "passes/ssa/algebraic/rule.h"

namespace shakedown::ssa::algebraic {
namespace {

Source past_moves(Source source) {
  while (source.value->is<Alu>() && source.value->to<Alu>().op() == Op::kMov) {
    source = source.value->to<Alu>().source(0).then(source.swizzle);
  }
  return source;
}

class Matcher {
 public:
  explicit Matcher(unsigned order) : order_(order) {}

  bool matches(const Term& term, Source operand) {
    const Source source = past_moves(operand);
    if (term.kind == Term::Kind::kOperation) return matches_operation(term, source);
    if (term.kind == Term::Kind::kVariable) return matches_variable(term, source);
    return source.value->is<Constant>() && constant_of(source) == term.literal(source.type());
  }

  const Match& result() const { return match_; }

 private:
  bool matches_variable(const Term& term, Source source) {
    if (term.demand == Term::Demand::kConstant && !source.value->is<Constant>()) return false;
    if (term.demand == Term::Demand::kUndefined && !source.value->is<Undef>()) return false;

    Source& bound = match_.variables[term.variable];
    if (bound.value == nullptr) bound = source;
    return bound == source || (source.value->is<Constant>() && constant_of(bound) == constant_of(source));
  }

  bool matches_operation(const Term& term, Source source) {
    const Alu* alu = source.value->as<Alu>();
    if (alu == nullptr || alu->op() != term.op) return false;
    if (term.demand == Term::Demand::kWidens && alu->type().bits < alu->source(0).type().bits) return false;
    if (term.demand == Term::Demand::kNarrows && alu->type().bits > alu->source(0).type().bits) return false;

    const OpInfo& op = alu->info();
    if (!op.is_componentwise() && !source.is_whole()) return false;
    match_.is_precise |= alu->is_precise();

    const bool swapped = (order_ & term.swap_bit) != 0;
    for (size_t index = 0; index < op.operand_count; ++index) {
      Source operand = alu->source(swapped && index < 2 ? 1 - index : index);
      if (op.is_componentwise() && op.operands[index].has_shared_width()) operand = operand.then(source.swizzle);
      if (!matches(term.operands[index], operand)) return false;
    }
    return true;
  }

  unsigned order_;
  Match match_;
};

}  // namespace

Makeup makeup_of(const Alu& alu) {
  Makeup makeup = 0;
  for (const Use& use : alu.operands()) {
    const Value& value = *past_moves(use.source()).value;
    if (value.is<Alu>()) makeup |= has_result_of(value.to<Alu>().op());
    if (value.is<Constant>()) makeup |= kHasConstant;
    if (value.is<Undef>()) makeup |= kHasUndefined;
  }
  return makeup;
}

std::optional<Match> match(const Rule& rule, unsigned order, Alu& root) {
  Matcher matcher(order);
  if (!matcher.matches(rule.pattern, root)) return std::nullopt;
  if (rule.is_inexact && matcher.result().is_precise) return std::nullopt;
  return matcher.result();
}

}  // namespace shakedown::ssa::algebraic
