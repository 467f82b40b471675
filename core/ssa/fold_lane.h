// What the files of the constant folder share. Nothing else includes it.

#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/ssa/ops.h"
#include "core/support/faults.h"
#include "core/types/float_bits.h"

namespace shakedown::ssa::folder {

// One component of a componentwise operation. A scalar operand serves every component.
struct Lane {
  Op op;
  std::span<const ConstantValue> operands;
  unsigned component;
  unsigned result_size;

  unsigned size(unsigned operand = 0) const { return operands[operand].type.bits; }

  uint64_t as_unsigned(unsigned operand) const {
    const ConstantValue& value = operands[operand];
    return value.bits[value.type.is_scalar() ? 0 : component];
  }
  int64_t as_signed(unsigned operand) const {
    if (planted(Fault::kFoldNarrowAs32Bits) && size(operand) < 32) return sign_extend(as_unsigned(operand), 32);
    return sign_extend(as_unsigned(operand), size(operand));
  }
  double as_float(unsigned operand) const { return float_from_bits(as_unsigned(operand), size(operand)); }
};

// By the type of the first operand; booleans count as integers. Each gives nothing for undefined behaviour, and may
// leave bits set above the result's size.
std::optional<uint64_t> fold_integer(const Lane& lane);
std::optional<uint64_t> fold_float(const Lane& lane);

uint64_t fold_dot(const ConstantValue& left, const ConstantValue& right);

// How each field of a packed 32-bit word stands for a float.
enum class Packing : uint8_t { kUnorm, kSnorm, kHalf };

uint64_t pack_floats(Packing packing, const ConstantValue& vector);
ConstantValue unpack_floats(Packing packing, uint64_t word, ValueType type);

}  // namespace shakedown::ssa::folder
