// The table of intrinsics. Its rows are in intrinsics.def.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/ssa/spelling.h"

namespace shakedown::ssa {

// What a pass must respect about an instruction. Each allows less than the one before.
enum class Effect : uint8_t {
  kPure,        // Its result depends on its operands alone: it may be merged with an equal one, or removed if unused.
  kReads,       // It reads state that can change: it may be removed if unused.
  kConvergent,  // It depends on which other invocations reach it: it may be removed if unused, but not moved.
  kWrites,      // It must run exactly when it did.
};

enum class IntrinsicOp : uint8_t {
#define INTRINSIC(enumerator, ...) k##enumerator,
#include "core/ssa/intrinsics.def"
#undef INTRINSIC
};

struct IntrinsicInfo {
  IntrinsicOp op;
  std::string_view name;
  Spelling spelling;  // Internal: how the table says it, as is `shape`.
  Effect effect;
  std::string_view shape;
};

std::span<const IntrinsicInfo> all_intrinsics();
const IntrinsicInfo& info(IntrinsicOp op);

}  // namespace shakedown::ssa
