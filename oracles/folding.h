// The folding oracle: each constant that the folder or the tree evaluator gives lies within what the interpreter allows
// for the same operation or expression. It cannot see constants that a pass works out by itself; the behaviour oracle
// does.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/ssa/fold.h"
#include "core/tree/evaluate.h"
#include "oracles/finding.h"

namespace shakedown {

namespace interpreter {
class TreeMachine;
struct Scalar;
}  // namespace interpreter

// Watches the folds on this thread while it lives.
class FoldingOracle : public ssa::FoldListener, public tree::EvaluationListener {
 public:
  FoldingOracle();
  ~FoldingOracle() override;

  void folded(ssa::Op op, std::span<const ConstantValue> operands, const ConstantValue& result) override;
  void evaluated(const tree::Expression& expression, tree::KnownValues known, const tree::Constant& result) override;

  // The first wrong fold since the last call.
  std::optional<Finding> take_finding();

  uint64_t compared() const { return compared_; }
  uint64_t compared_exactly() const { return compared_exactly_; }

 private:
  // Counts the comparison, and says whether `bits` are allowed.
  bool allows(ValueType type, const interpreter::Scalar& allowed, uint64_t bits);

  std::unique_ptr<interpreter::TreeMachine> machine_;
  std::optional<Finding> finding_;
  uint64_t compared_ = 0;
  uint64_t compared_exactly_ = 0;
};

struct FolderTrial {
  std::vector<Finding> findings;  // At most one for each operation.
  uint64_t folds = 0;
  uint64_t compared = 0;
  uint64_t compared_exactly = 0;
};

// Runs the folder by itself on every signature of `op`: on all operands where there are at most 2^16 combinations, and
// otherwise on edge values.
FolderTrial try_folder(ssa::Op op);

}  // namespace shakedown
