// Names a wrong fold so that one mistake has one name, however many operations and expressions it spoils. The folder
// and the evaluator are run again here, but only to name a finding that has already been made.

#pragma once

#include <span>
#include <string>

#include "core/ssa/fold.h"
#include "core/tree/evaluate.h"

namespace shakedown {

// The operation; or "narrow integers", if the same numbers fold rightly at 32 bits.
std::string subject_of_fold(ssa::Op op, std::span<const ConstantValue> operands, ValueType result);

// The kind of the innermost node that is evaluated wrongly. The arithmetic in it is the folder's, and has been judged.
std::string subject_of_evaluation(const tree::Expression& expression, tree::KnownValues known);

}  // namespace shakedown
