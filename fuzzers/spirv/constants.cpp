#include "fuzzers/spirv/constants.h"

#include <cmath>

#include "core/types/float_bits.h"
#include "oracles/edge_values.h"

namespace shakedown::fuzz::spirv {
namespace {

uint64_t draw_related(Random& random, ValueType type, std::optional<uint64_t> earlier) {
  if (!earlier || random.percent(70)) return draw_edge(random, type);
  return random.percent(35) ? *earlier & bit_mask(type.bits) : draw_neighbour(random, type, *earlier);
}

uint64_t draw_convertible(Random& random, ValueType type, unsigned integer_bits, bool is_signed) {
  const double limit = std::ldexp(1.0, static_cast<int>(integer_bits) - (is_signed ? 1 : 0));
  while (true) {
    const double end = random.one_of({limit, limit / 2, -limit});
    const uint64_t bits =
        random.percent(30) ? float_to_bits(end, type.bits) - random.below(2) : draw_edge(random, type);
    const double value = float_from_bits(bits, type.bits);
    if (value < limit && value >= (is_signed ? -limit : 0)) return bits;
  }
}

}  // namespace

uint64_t draw_edge(Random& random, ValueType type) {
  if (!type.is_int()) {
    return random.percent(35) ? random.pick(edge_values(type.element())) : draw_constant(random, type)[0];
  }
  const uint64_t all_ones = bit_mask(type.bits);
  const uint64_t greatest = all_ones >> 1;
  if (random.percent(35)) return random.one_of<uint64_t>({0, 1, all_ones, greatest, greatest + 1, greatest + 1});
  return draw_constant(random, type)[0] & all_ones;
}

uint64_t draw_neighbour(Random& random, ValueType type, uint64_t bits) {
  if (type.is_bool()) return ~bits & 1;
  const uint64_t sign = uint64_t{1} << (type.bits - 1);
  const uint64_t low_half = bit_mask(type.bits / 2);
  if (type.is_float()) return random.one_of({bits + 1, bits - 1, bits ^ sign, bits ^ sign}) & bit_mask(type.bits);
  return random.one_of({bits + 1, bits - 1, ~bits, -bits, bits ^ sign, bits & low_half, bits ^ (low_half + 1),
                        bit_mask(type.bits) >> (bits % type.bits)}) &
         bit_mask(type.bits);
}

uint64_t draw_operand(Random& random, Operation operation, size_t operand, std::optional<uint64_t> earlier) {
  const ValueType type = operation.signature->operands[operand];
  const ValueType first = operation.signature->operands[0];
  const Guard guard = guard_of(operation.op->op, operand);
  switch (guard) {
    case Guard::kUnsignedDivisor:
    case Guard::kSignedDivisor: {
      // Only the least integer cannot be divided by -1.
      const bool may_be_minus_one = guard == Guard::kUnsignedDivisor || (earlier && *earlier << (65 - type.bits) != 0);
      while (true) {
        const uint64_t bits = draw_related(random, type, earlier);
        if (bits != 0 && (may_be_minus_one || bits != bit_mask(type.bits))) return bits;
      }
    }
    case Guard::kShiftCount:
      if (earlier && *earlier <= first.bits && random.percent(40)) {
        return (first.bits - *earlier + random.between(-1, 1)) % first.bits;
      }
      return draw_below(random, first.bits)[0];
    case Guard::kComponent: return random.below(first.components);
    case Guard::kExponent: return random.pick(edge_counts(type.element()));
    case Guard::kFieldOffset: return draw_below(random, first.bits + 1)[0];
    case Guard::kFieldCount: {
      // An offset that is not a constant is at most half the size.
      const uint64_t offset = earlier.value_or(first.bits / 2);
      return offset <= first.bits ? draw_below(random, first.bits + 1 - offset)[0] : 0;
    }
    case Guard::kConvertible:
      return draw_convertible(random, type, operation.signature->result.bits, operation.op->op == ssa::Op::kFToS);
    default: break;
  }
  // What shaders give `and` is mostly a mask of the low bits.
  if (operation.op->op == ssa::Op::kIAnd && random.percent(35)) return bit_mask(1 + random.below(type.bits));
  return draw_related(random, type, earlier);
}

}  // namespace shakedown::fuzz::spirv
