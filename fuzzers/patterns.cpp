#include "fuzzers/patterns.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "fuzzers/spirv/operation_table.h"

namespace shakedown::fuzz {
namespace {

using ssa::algebraic::Term;

// It may use more letters than a pattern can have.
class Attempt {
 public:
  Attempt(Random& random, std::span<const ssa::Op> ops, std::span<const ssa::Op> favourites)
      : random_(random), ops_(ops), favourites_(favourites) {}

  std::optional<Term> invent(ssa::Op root) {
    const bool is_nested = random_.percent(50);
    const Term pattern = operation(root, is_nested);
    // One operation on different unknowns is no more than any shader has.
    const bool is_usable = !unknowns_.empty() && letters_ <= ssa::algebraic::kMaxVariables &&
                           (is_nested || unknowns_.size() < pattern.operands.size());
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
      const ssa::Op op = random_.pick(random_.percent(50) ? favourites_ : ops_);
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
  std::span<const ssa::Op> favourites_;
  std::vector<Unknown> unknowns_;
  unsigned letters_ = 0;
};

}  // namespace

PatternInventor::PatternInventor(std::span<const Term> known, std::vector<ssa::Op> ops) : ops_(std::move(ops)) {
  for (const Term& pattern : known) {
    roots_.push_back(pattern.op);
    if (std::ranges::count(favourites_, pattern.op) == 0) favourites_.push_back(pattern.op);
  }
}

Term PatternInventor::invent(Random& random) const {
  while (true) {
    const ssa::Op root = random.pick(*random.one_of({&ops_, &roots_, &favourites_}));
    if (const auto pattern = Attempt(random, ops_, favourites_).invent(root)) return *pattern;
  }
}

}  // namespace shakedown::fuzz
