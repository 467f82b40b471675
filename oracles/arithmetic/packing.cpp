#include "oracles/arithmetic/packing.h"

#include "core/support/assert.h"
#include "oracles/arithmetic/estimate.h"
#include "oracles/arithmetic/float_scalar.h"
#include "oracles/arithmetic/integers.h"

namespace shakedown::interpreter::arithmetic {
namespace {

using ssa::Op;

// A normalised field stands for a number in [lowest, 1], and holds that number times `scale`.
struct Normalised {
  double lowest;
  double scale;

  static Normalised unorm(unsigned size) { return {0, power_of_two(static_cast<int>(size)) - 1}; }
  static Normalised snorm(unsigned size) { return {-1, power_of_two(static_cast<int>(size) - 1) - 1}; }

  Range clamped(Range value) const { return clamp(value, Range::point(lowest), Range::point(1)); }
};

Scalar to_field(Normalised kind, Range value, unsigned size) {
  const Range product = kind.clamped(value) * Range::point(kind.scale);
  const Range field = round_ties_either_way({kSingle.round_down(product.low), kSingle.round_up(product.high)});
  return field.is_point() ? Scalar::exact(wrapped(static_cast<Integer>(field.low), size)) : Scalar::unknown();
}

// The defining formula is a division, and has the error of one.
Scalar from_field(Normalised kind, Integer field) {
  const Estimate value(kSingle, Bounds::kAsWritten, Range::point(static_cast<double>(field)));
  const Scalar quotient = (value / value.constant(kind.scale)).result();
  if (kind.lowest == 0) return quotient;
  return rounded_result(kSingle, kind.clamped({quotient.low, quotient.high}));
}

Scalar pack_field(Op op, const Scalar& component, unsigned size) {
  if (op == Op::kPack) return component;
  const std::optional<Range> value = float_operand(kSingle, component);
  if (!value) return Scalar::unknown();
  switch (op) {
    case Op::kPackUnorm4x8:
    case Op::kPackUnorm2x16: return to_field(Normalised::unorm(size), *value, size);
    case Op::kPackSnorm4x8:
    case Op::kPackSnorm2x16: return to_field(Normalised::snorm(size), *value, size);
    case Op::kPackHalf2x16: return rounded_result(kHalf, *value);
    default: fail("not an operation that packs");
  }
}

Scalar unpack_field(Op op, uint64_t field, unsigned size) {
  switch (op) {
    case Op::kUnpack: return Scalar::exact(field);
    case Op::kUnpackUnorm4x8:
    case Op::kUnpackUnorm2x16: return from_field(Normalised::unorm(size), field);
    case Op::kUnpackSnorm4x8:
    case Op::kUnpackSnorm2x16: return from_field(Normalised::snorm(size), as_signed(field, size));
    case Op::kUnpackHalf2x16: {
      const std::optional<Range> half = float_operand(kHalf, Scalar::exact(field));
      return half ? rounded_result(kSingle, *half) : Scalar::unknown();
    }
    default: fail("not an operation that unpacks");
  }
}

}  // namespace

Scalar pack(Op op, const Vector& vector, unsigned word_size) {
  const unsigned size = word_size / vector.type.components;
  Integer word = 0;
  for (unsigned component = vector.type.components; component-- > 0;) {
    const Scalar field = pack_field(op, vector.components[component], size);
    if (!field.is_exact()) return Scalar::unknown();
    word = word * two_to_the(size) + field.bits;
  }
  return Scalar::exact(wrapped(word, word_size));
}

void unpack(Op op, const Scalar& word, unsigned word_size, Vector& result) {
  if (!word.is_exact()) {
    result.components.fill(word.is_undefined() ? Scalar::undefined() : Scalar::unknown());
    return;
  }
  const unsigned size = word_size / result.type.components;
  Integer rest = word.bits;
  for (unsigned component = 0; component < result.type.components; ++component, rest /= two_to_the(size)) {
    result.components[component] = unpack_field(op, wrapped(rest, size), size);
  }
}

}  // namespace shakedown::interpreter::arithmetic
