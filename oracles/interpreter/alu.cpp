// Arithmetic within a run: which bounds an operation gets, and how undefined behaviour ends the run.

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "oracles/interpreter/operations.h"
#include "oracles/interpreter/regrouping.h"
#include "oracles/interpreter/short_floats.h"

namespace shakedown::interpreter {
namespace {

std::string operand_text(const Vector& vector) {
  return vector.type.is_scalar() ? to_string(vector) : "(" + to_string(vector) + ")";
}

bool shifts_too_far(ssa::Op op, std::span<const Vector> operands) {
  if (op != ssa::Op::kShl && op != ssa::Op::kUShr && op != ssa::Op::kSShr) return false;
  return std::ranges::any_of(operands[1].scalars(),
                             [&](const Scalar& count) { return count.bits >= operands[0].type.bits; });
}

}  // namespace

void run_alu(Invocation& invocation, ssa::Op op, bool is_precise, std::span<const Vector> operands, Vector& result) {
  Bounds bounds = invocation.bounds();
  if (bounds == Bounds::kRearranged && (is_precise || is_exact_in_any_order(op, operands))) bounds = Bounds::kAsWritten;
  // Its nominal result is only what most GPUs give, and a pass need not keep it.
  if (bounds == Bounds::kNominal && shifts_too_far(op, operands)) {
    invocation.stop_unless_robust(Status::kUndefinedBehaviour, "a shift's count is out of range");
  }
  const Outcome outcome = evaluate(op, operands, bounds, result);
  if (bounds == Bounds::kRearranged) allow_for_regrouping(op, operands, result);
  if (outcome == Outcome::kDefined) return;
  std::string cause =
      fmt::format("{} {} undefined for", ssa::info(op).name, outcome == Outcome::kUndecided ? "may be" : "is");
  for (const Vector& operand : operands) {
    cause += fmt::format("{} {}", &operand == operands.data() ? "" : " and", operand_text(operand));
  }
  invocation.stop_unless_robust(outcome == Outcome::kUndecided ? Status::kUndecided : Status::kUndefinedBehaviour,
                                cause);
}

}  // namespace shakedown::interpreter
