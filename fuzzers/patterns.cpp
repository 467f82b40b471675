#include "fuzzers/patterns.h"

#include <optional>
#include <vector>

#include "fuzzers/spirv/operation_table.h"

namespace shakedown::fuzz {
namespace {

using ssa::algebraic::Term;

// One attempt, which may use more letters than a pattern can have.
class Inventor {
 public:
  Inventor(Random& random, std::span<const ssa::Op> ops) : random_(random), ops_(ops) {}

  std::optional<Term> invent(ssa::Op root) {
    const Term pattern = operation(root, /*is_nested=*/random_.percent(65));
    const bool is_usable = !unknowns_.empty() && letters_ <= ssa::algebraic::kMaxVariables;
    return is_usable ? std::optional(pattern) : std::nullopt;
  }

 private:
  struct Unknown {
    Term letter;
    BaseType base;
  };

  Term operation(ssa::Op op, bool is_nested) {
    const ssa::OpInfo& row = ssa::info(op);
    const size_t nested = is_nested ? random_.below(row.operand_count) : ssa::kMaxOperands;
    Term term = {.kind = Term::Kind::kOperation, .op = op};
    for (size_t index = 0; index < row.operand_count; ++index) {
      const BaseType base = row.operands.at(index).base;
      if (spirv::guard_of(op, index) != spirv::Guard::kNone) {
        term.operands.push_back(new_letter(/*is_constant=*/random_.percent(65)));
      } else {
        term.operands.push_back(index == nested ? operation(producer_of(base), /*is_nested=*/false) : leaf(base));
      }
    }
    return term;
  }

  ssa::Op producer_of(BaseType base) {
    while (true) {
      const ssa::Op op = random_.pick(ops_);
      if (base == BaseType::kVoid || ssa::info(op).result.base == base) return op;
    }
  }

  Term leaf(BaseType base) {
    if (random_.percent(25)) {
      if (base == BaseType::kBool || base == BaseType::kVoid) return {.number = random_.one_of({0.0, 1.0})};
      return {.number = random_.one_of({0.0, 0.0, 1.0, 1.0, -1.0, base == BaseType::kFloat ? 0.5 : 2.0})};
    }
    if (random_.percent(15)) return new_letter(/*is_constant=*/true);
    if (!unknowns_.empty() && random_.percent(25)) {
      if (const Unknown& earlier = random_.pick(unknowns_); earlier.base == base) return earlier.letter;
    }
    return unknowns_.emplace_back(new_letter(/*is_constant=*/false), base).letter;
  }

  Term new_letter(bool is_constant) {
    return {.kind = Term::Kind::kVariable,
            .demand = is_constant ? Term::Demand::kConstant : Term::Demand::kNone,
            .variable = letters_++};
  }

  Random& random_;
  std::span<const ssa::Op> ops_;
  std::vector<Unknown> unknowns_;
  unsigned letters_ = 0;
};

}  // namespace

Term invent_pattern(Random& random, ssa::Op root, std::span<const ssa::Op> ops) {
  while (true) {
    if (const auto pattern = Inventor(random, ops).invent(random.percent(50) ? root : random.pick(ops)))
      return *pattern;
  }
}

}  // namespace shakedown::fuzz
