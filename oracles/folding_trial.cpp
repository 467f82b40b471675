// Chooses the operands on which try_folder() runs the folder under the folding oracle.

#include <utility>

#include "core/support/hash.h"
#include "oracles/edge_values.h"
#include "oracles/folding.h"

namespace shakedown {
namespace {

constexpr unsigned kExhaustiveBits = 16;

// Enough for every pair of edge values. Where there are more combinations, this many are drawn.
constexpr uint64_t kEdgeFolds = 6000;

// The vector forms of a componentwise operation repeat its scalar form, and only need to show that lanes stay apart.
constexpr uint64_t kRepeatFolds = 200;

class SignatureTrial {
 public:
  SignatureTrial(ssa::Op op, const ssa::Signature& signature) : op_(op), result_(signature.result) {
    for (const ValueType type : signature.operands) operands_.push_back({type});
    for (unsigned index = 0; index < operands_.size(); ++index) {
      const ValueType type = operands_[index].type;
      // A later operand with a size of its own is a count, an index or an exponent.
      const bool is_count = index > 0 && ssa::info(op).operands[index].size == ssa::Slot::kOwnSize;
      for (uint64_t& bits : std::span(operands_[index].bits).first(type.components)) {
        inputs_.push_back({&bits, type.bits, is_count ? edge_counts(type) : edge_values(type)});
      }
    }
  }

  // Returns the number of folds.
  uint64_t run() {
    unsigned total_bits = 0;
    uint64_t combinations = 1;
    for (const Input& input : inputs_) {
      total_bits += input.size;
      if (combinations <= kEdgeFolds) combinations *= input.edges.size();
    }
    const bool repeats = ssa::info(op_).is_componentwise() && !result_.is_scalar();
    const uint64_t budget = repeats ? kRepeatFolds : kEdgeFolds;
    if (total_bits <= kExhaustiveBits) return fold_each(uint64_t{1} << total_bits, &SignatureTrial::set_bits);
    if (combinations <= budget) return fold_each(combinations, &SignatureTrial::set_edges);
    return fold_each(budget, &SignatureTrial::draw_edges);
  }

 private:
  // One component of one operand.
  struct Input {
    uint64_t* bits;
    unsigned size;
    std::span<const uint64_t> edges;
  };

  uint64_t fold_each(uint64_t count, void (SignatureTrial::*choose)(uint64_t)) {
    uint64_t folds = 0;
    for (uint64_t number = 0; number < count; ++number) {
      (this->*choose)(number);
      if (ssa::fold(op_, result_, operands_)) ++folds;
    }
    return folds;
  }

  void set_bits(uint64_t number) {
    for (const Input& input : inputs_) {
      *input.bits = number & bit_mask(input.size);
      number >>= input.size;
    }
  }

  void set_edges(uint64_t number) {
    for (const Input& input : inputs_) {
      *input.bits = input.edges[number % input.edges.size()];
      number /= input.edges.size();
    }
  }

  void draw_edges(uint64_t number) {
    for (const Input& input : inputs_) {
      number = hash_combine(number, input.size);
      *input.bits = input.edges[number % input.edges.size()];
    }
  }

  ssa::Op op_;
  ValueType result_;
  std::vector<ConstantValue> operands_;
  std::vector<Input> inputs_;
};

}  // namespace

FolderTrial try_folder(ssa::Op op) {
  FoldingOracle oracle;
  FolderTrial trial;
  for (const ssa::Signature& signature : ssa::signatures(op)) trial.folds += SignatureTrial(op, signature).run();
  if (std::optional<Finding> finding = oracle.take_finding()) trial.findings.push_back(std::move(*finding));
  trial.compared = oracle.compared();
  trial.compared_exactly = oracle.compared_exactly();
  return trial;
}

}  // namespace shakedown
