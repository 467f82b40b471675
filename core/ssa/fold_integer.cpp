// Folds one component of an operation on integers or booleans, in 64-bit host arithmetic. Sums and products are
// unsigned so that they wrap, and an operand that only makes poison must not make the host's own shifts undefined.

#include <algorithm>
#include <bit>

#include "core/ssa/fold_lane.h"
#include "core/support/assert.h"
#include "core/support/faults.h"

namespace shakedown::ssa::folder {
namespace {

// The quotient of the least integer by -1 does not fit, and SPIR-V makes its remainder undefined too.
bool signed_division_traps(const Lane& lane) {
  const bool least = lane.as_unsigned(0) == uint64_t{1} << (lane.size() - 1);
  return lane.as_signed(1) == 0 || (least && lane.as_signed(1) == -1);
}

// Takes the sign of the divisor.
int64_t signed_modulus(int64_t dividend, int64_t divisor) {
  const int64_t remainder = dividend % divisor;
  if (planted(Fault::kFoldSmodAsSrem)) return remainder;
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

unsigned shift_count(const Lane& lane) { return lane.as_unsigned(1) & (lane.size() - 1); }

uint64_t signed_shift_right(const Lane& lane) {
  if (planted(Fault::kFoldSignedShiftAsUnsigned)) return lane.as_unsigned(0) >> shift_count(lane);
  return lane.as_signed(0) >> shift_count(lane);
}

uint64_t unsigned_high_product(uint64_t a, uint64_t b, unsigned size) {
  if (size < 64) return (a * b) >> size;
  const uint64_t low_half = bit_mask(32);
  const uint64_t first = (a >> 32) * (b & low_half) + (((a & low_half) * (b & low_half)) >> 32);
  const uint64_t second = (a & low_half) * (b >> 32) + (first & low_half);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

// Read as unsigned, a negative factor is 2^size too large, which adds the other factor to the high half.
uint64_t signed_high_product(const Lane& lane) {
  const uint64_t a = lane.as_unsigned(0);
  const uint64_t b = lane.as_unsigned(1);
  return unsigned_high_product(a, b, lane.size()) - (lane.as_signed(0) < 0 ? b : 0) - (lane.as_signed(1) < 0 ? a : 0);
}

bool is_field(uint64_t offset, uint64_t count, unsigned size) {
  return count != 0 && count <= size && offset <= size - count;
}

uint64_t insert_field(const Lane& lane) {
  const uint64_t base = lane.as_unsigned(0);
  const uint64_t offset = lane.as_unsigned(2);
  const uint64_t count = lane.as_unsigned(3);
  if (planted(Fault::kFoldEmptyInsertToZero) && count == 0) return 0;
  if (!is_field(offset, count, lane.size())) return base;
  const uint64_t mask = bit_mask(count) << offset;
  if (planted(Fault::kFoldInsertMasksFirst)) return (base & ~mask) | ((lane.as_unsigned(1) & mask) << offset);
  return (base & ~mask) | ((lane.as_unsigned(1) << offset) & mask);
}

uint64_t extract_field(const Lane& lane) {
  const uint64_t offset = lane.as_unsigned(1);
  const uint64_t count = lane.as_unsigned(2);
  if (!is_field(offset, count, lane.size())) return 0;
  const uint64_t field = (lane.as_unsigned(0) >> offset) & bit_mask(count);
  return lane.op == Op::kSBitfieldExtract ? sign_extend(field, count) : field;
}

// Straight to single precision, since going through a double would round a 64-bit integer twice.
template <class Integer>
uint64_t to_float(Integer value, unsigned size) {
  return float_to_bits(size == 32 ? static_cast<float>(value) : static_cast<double>(value), size);
}

}  // namespace

std::optional<uint64_t> fold_integer(const Lane& lane) {
  const unsigned second = lane.operands.size() > 1 ? 1 : 0;
  const uint64_t a = lane.as_unsigned(0);
  const uint64_t b = lane.as_unsigned(second);
  const int64_t signed_a = lane.as_signed(0);
  const int64_t signed_b = lane.as_signed(second);
  const auto division = [&](bool traps, auto divide) {
    if (planted(Fault::kFoldDividesByZero) && b == 0) traps = false;
    return traps ? std::optional<uint64_t>() : divide();
  };

  switch (lane.op) {
    case Op::kSelect: return a != 0 ? b : lane.as_unsigned(2);
    case Op::kSToF: return to_float(signed_a, lane.result_size);
    case Op::kUToF: return to_float(a, lane.result_size);
    case Op::kSToS: return planted(Fault::kFoldConversionAtResultSize) ? sign_extend(a, lane.result_size) : signed_a;
    case Op::kUToU: return a;

    case Op::kINeg: return -a;
    case Op::kIAbs: return signed_a < 0 ? -a : a;
    case Op::kISign: return std::clamp<int64_t>(signed_a, -1, 1);
    case Op::kIAdd: return a + b;
    case Op::kISub: return a - b;
    case Op::kIMul: return a * b;
    case Op::kUDiv: return division(b == 0, [&] { return a / b; });
    case Op::kUMod: return division(b == 0, [&] { return a % b; });
    case Op::kSDiv: return division(signed_division_traps(lane), [&] { return signed_a / signed_b; });
    case Op::kSRem: return division(signed_division_traps(lane), [&] { return signed_a % signed_b; });
    case Op::kSMod: return division(signed_division_traps(lane), [&] { return signed_modulus(signed_a, signed_b); });
    case Op::kUMin: return std::min(a, b);
    case Op::kUMax: return std::max(a, b);
    case Op::kSMin: return std::min(signed_a, signed_b);
    case Op::kSMax: return std::max(signed_a, signed_b);
    case Op::kUClamp: return std::min(std::max(a, b), lane.as_unsigned(2));
    case Op::kSClamp: return std::min(std::max(signed_a, signed_b), lane.as_signed(2));
    case Op::kUAddCarry: return ((a + b) & bit_mask(lane.size())) < a;
    case Op::kUSubBorrow: return planted(Fault::kFoldBorrowReversed) ? b < a : a < b;
    case Op::kUMulHigh: return unsigned_high_product(a, b, lane.size());
    case Op::kSMulHigh: return signed_high_product(lane);

    case Op::kBNot:
    case Op::kINot: return ~a;
    case Op::kBAnd:
    case Op::kIAnd: return a & b;
    case Op::kBOr:
    case Op::kIOr: return a | b;
    case Op::kIXor: return a ^ b;
    case Op::kShl: return a << shift_count(lane);
    case Op::kUShr: return a >> shift_count(lane);
    case Op::kSShr: return signed_shift_right(lane);
    case Op::kBitfieldInsert: return insert_field(lane);
    case Op::kUBitfieldExtract:
    case Op::kSBitfieldExtract: return extract_field(lane);
    case Op::kBitReverse: return __builtin_bitreverse64(a) >> (64 - lane.size());
    case Op::kBitCount: return std::popcount(a);
    case Op::kFindLsb: return a == 0 ? -1 : std::countr_zero(a);
    case Op::kUFindMsb: return 63 - std::countl_zero(planted(Fault::kFoldMsbSkipsBitZero) ? a & ~uint64_t{1} : a);
    case Op::kSFindMsb: return 63 - std::countl_zero<uint64_t>(signed_a < 0 ? ~signed_a : signed_a);

    case Op::kBEq:
    case Op::kIEq: return a == b;
    case Op::kBNe:
    case Op::kINe: return a != b;
    case Op::kULt: return a < b;
    case Op::kULe: return a <= b;
    case Op::kSLt: return signed_a < signed_b;
    case Op::kSLe: return signed_a <= signed_b;
    default: fail("not an operation on integers");
  }
}

}  // namespace shakedown::ssa::folder
