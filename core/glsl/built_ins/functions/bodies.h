// The frozen bodies of the built-in functions: one for each overload that some shader has called.
//
// A body assigns whole variables and then returns, with no branch and no call. tree::evaluate() relies on that.

#pragma once

#include <variant>

#include "core/glsl/built_ins/functions.h"
#include "core/glsl/built_ins/functions/term.h"

namespace shakedown::glsl::built_ins {

// One operation on all the parameters, chosen by the scalars of the first.
struct Operations {
  ssa::Op on_floats{};
  ssa::Op on_signed{};
  ssa::Op on_unsigned{};
  ssa::Op on_booleans{};
  bool swaps_operands = false;
};

// What a formula gives is converted to the function's result.
using Definition = std::variant<ssa::Op, Operations, Term (*)(Term), Term (*)(Term, Term), Term (*)(Term, Term, Term),
                                Term (*)(Term, Term, Term, Term), void (*)(Term, Term, Term, Term)>;

// Builds it on the first call, from any thread. `definition` must outlive them all: its address stands for it.
const tree::Function& shared_body(std::string_view name, const Definition& definition, const Type& result,
                                  std::span<const BuiltInParameter> parameters);

}  // namespace shakedown::glsl::built_ins
