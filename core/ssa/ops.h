// The table of ALU operations. Its rows are in ops.def.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/ssa/spelling.h"
#include "core/types/value_type.h"

namespace shakedown::ssa {

enum class Op : uint8_t {
#define OP(enumerator, ...) k##enumerator,
#include "core/ssa/ops.def"
#undef OP
};

inline constexpr unsigned kMaxOperands = 4;

// Internal: the types that a result or an operand may have.
struct Slot {
  static constexpr uint8_t kShared = 0;
  static constexpr uint8_t kOwnSize = 0xff;

  BaseType base = BaseType::kVoid;  // Void stands for any.
  uint8_t size = kShared;
  uint8_t width = kShared;

  constexpr Slot bits(uint8_t count) const { return {base, count, width}; }
  constexpr Slot own_size() const { return {base, kOwnSize, width}; }
  constexpr Slot wide(uint8_t count) const { return {base, size, count}; }
  constexpr bool has_shared_width() const { return width == kShared; }
};

struct OpInfo {
  enum Flag : uint8_t {
    kCommutative = 1 << 0,  // In its first two operands.
    kMayTrap = 1 << 1,      // Some operands are undefined behaviour, so it cannot be run where it would not have been.
    kNeedsVector = 1 << 2,  // Its width is at least 2.
    kNo64Bits = 1 << 3,
    kChangesSize = 1 << 4,  // The result's size is not the operand's.
    kKeepsTotalBits = 1 << 5,
  };

  Op op;
  std::string_view name;
  Spelling spelling;  // Internal: how the table says it, as are `flags`, `result` and `operands`.
  uint8_t flags;
  Slot result;
  uint8_t operand_count;
  std::array<Slot, kMaxOperands> operands;

  bool has(Flag flag) const { return (flags & flag) != 0; }

  // Component n of the result depends only on component n of the operands that share its width, and on the scalars.
  bool is_componentwise() const { return result.has_shared_width() && !has(kNeedsVector); }
};

std::span<const OpInfo> all_ops();
const OpInfo& info(Op op);
std::optional<Op> find_op(std::string_view name);

// The type that `op` gives for these operands, or nothing if it does not take them. `result_bits` is needed where the
// operands do not decide it: conversions, bit_count and unpack.
std::optional<ValueType> result_type(Op op, std::span<const ValueType> operands, unsigned result_bits = 0);

struct Signature {
  ValueType result;
  std::vector<ValueType> operands;
};

// Every way to type `op`.
std::vector<Signature> signatures(Op op);

}  // namespace shakedown::ssa
