#include "oracles/open_constants.h"

#include <algorithm>
#include <span>

#include "core/tree/evaluate.h"
#include "oracles/interpreter/tree/machine.h"

namespace shakedown {
namespace {

class OpenConstantListener : public tree::EvaluationListener {
 public:
  void evaluated(const tree::Expression& expression, tree::KnownValues known,
                 const tree::Constant& /*result*/) override {
    using interpreter::Scalar;
    const std::span<const Scalar> allowed = machine_.value_of(expression, known);
    has_seen_one_ = has_seen_one_ || allowed.empty() || !std::ranges::all_of(allowed, interpreter::is_known);

    // The IR defines a remainder with a negative operand, but GLSL does not.
    tree::for_each<tree::Operation>(expression, [&](const tree::Operation& operation) {
      if (operation.op() != ssa::Op::kSMod) return;
      const auto is_negative = [&](const Scalar& scalar) {
        return scalar.bits >> (operation.type().value.bits - 1) != 0;
      };
      for (const tree::Expression* operand : operation.operands()) {
        has_seen_one_ = has_seen_one_ || std::ranges::any_of(machine_.value_of(*operand, known), is_negative);
      }
    });
  }

  bool has_seen_one() const { return has_seen_one_; }

 private:
  interpreter::TreeMachine machine_;
  bool has_seen_one_ = false;
};

}  // namespace

bool evaluates_an_open_constant(FunctionRef<void()> compile) {
  OpenConstantListener listener;
  compile();
  return listener.has_seen_one();
}

}  // namespace shakedown
