#include "core/ssa/intrinsics.h"

#include <array>
#include <utility>

#include "core/ssa/spelling_macros.h"

namespace shakedown::ssa {
namespace {

using enum Effect;

constexpr std::array kIntrinsics = {
#define INTRINSIC(enumerator, ...) IntrinsicInfo{IntrinsicOp::k##enumerator, __VA_ARGS__},
#include "core/ssa/intrinsics.def"
#undef INTRINSIC
};

}  // namespace

std::span<const IntrinsicInfo> all_intrinsics() { return kIntrinsics; }

const IntrinsicInfo& info(IntrinsicOp op) { return kIntrinsics[std::to_underlying(op)]; }

}  // namespace shakedown::ssa
