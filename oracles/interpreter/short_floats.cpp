#include "oracles/interpreter/short_floats.h"

#include <algorithm>
#include <cmath>

#include "oracles/arithmetic/float_scalar.h"

namespace shakedown::interpreter {
namespace {

bool is_short(const Vector& vector) {
  if (vector.type.bits < 32) return false;
  return std::ranges::all_of(vector.scalars(), [&](const Scalar& scalar) {
    const auto range = arithmetic::range_of(arithmetic::float_format(vector.type.bits), scalar);
    return range && range->is_point() && range->magnitude() <= 256 && std::fmod(range->low * 16, 1) == 0;
  });
}

}  // namespace

bool is_exact_in_any_order(ssa::Op op, std::span<const Vector> operands) {
  using enum ssa::Op;
  return (op == kFAdd || op == kFSub || op == kFMul) && std::ranges::all_of(operands, is_short);
}

}  // namespace shakedown::interpreter
