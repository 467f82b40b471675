// The folding oracle: each constant that the folder gives lies within what the interpreter allows for the same
// operation and operands. It cannot see constants that a pass works out by itself; the behaviour oracle does.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/ssa/fold.h"
#include "oracles/finding.h"

namespace shakedown {

// Watches the folds on this thread while it lives.
class FoldingOracle : public ssa::FoldListener {
 public:
  void folded(ssa::Op op, std::span<const ConstantValue> operands, const ConstantValue& result) override;

  // The first wrong fold since the last call.
  std::optional<Finding> take_finding();

  uint64_t compared() const { return compared_; }
  uint64_t compared_exactly() const { return compared_exactly_; }

 private:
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
