// The constant folder, which serves opt_constant_folding, loop analysis and specialisation constants.
// It shares no arithmetic with the interpreter that judges it.

#pragma once

#include <optional>
#include <span>

#include "core/ssa/ops.h"
#include "core/support/function_ref.h"

namespace shakedown::ssa {

class Alu;
struct Source;

// The types are those of one of the operation's signatures(). Gives nothing where the operation is undefined
// behaviour; where it is only poison, gives some value.
std::optional<ConstantValue> fold(Op op, ValueType result, std::span<const ConstantValue> operands);

// Also gives nothing if `value_of` does not know one of the operands.
std::optional<ConstantValue> fold(const Alu& alu, FunctionRef<std::optional<ConstantValue>(Source)> value_of);

// While one lives, it hears of every constant that fold() gives on this thread.
class FoldListener {
 public:
  FoldListener();
  virtual ~FoldListener();
  FoldListener(const FoldListener&) = delete;
  FoldListener& operator=(const FoldListener&) = delete;

  virtual void folded(Op op, std::span<const ConstantValue> operands, const ConstantValue& result) = 0;

 private:
  FoldListener* outer_;
};

}  // namespace shakedown::ssa
