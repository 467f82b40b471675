// Intrinsics. Derivatives and interpolation are Waves over their operands. The subgroup has one active invocation,
// which gets its own value back from any lane that there is.

#include <algorithm>
#include <array>
#include <bit>

#include "oracles/arithmetic/evaluate.h"
#include "oracles/arithmetic/float_format.h"
#include "oracles/interpreter/operations.h"
#include "oracles/interpreter/wave.h"

namespace shakedown::interpreter {
namespace {

using enum ssa::IntrinsicOp;

Scalar boolean(bool value) { return Scalar::exact(value ? 1 : 0); }

// `result`, unless a component of `operand` is undefined or unknown.
Scalar given(const Vector& operand, Scalar result) {
  for (const Scalar& scalar : operand.scalars()) {
    if (scalar.is_undefined()) return scalar;
    const bool will_do = operand.type.is_float() ? is_known(scalar) : scalar.is_exact();
    if (!will_do && !result.is_undefined()) result = Scalar::unknown();
  }
  return result;
}

// Each component depends only on the same one of `value`, so that a pass may split the operation.
void vary(uint64_t key, const Vector& value, std::span<const Vector> others, Vector& result) {
  for (unsigned component = 0; component < result.type.components; ++component) {
    Wave wave(key);
    wave.add(0, value.type.element(), value.components[component]);
    for (const Vector& other : others) wave.add(1, other);
    result.components[component] = wave.result(result.type.element());
  }
}

// What an exclusive scan gives the first active invocation.
uint64_t identity_of(ssa::IntrinsicOp op, unsigned bits) {
  const arithmetic::FloatFormat& format = arithmetic::float_format(bits);
  switch (op) {
    case kSubgroupIMul: return 1;
    case kSubgroupFMul: return format.encode_nearest(1);
    case kSubgroupSMin: return bit_mask(bits - 1);
    case kSubgroupSMax: return bit_mask(bits - 1) + 1;
    case kSubgroupFMin: return format.encode_nearest(arithmetic::kInfinity);
    case kSubgroupFMax: return format.encode_nearest(-arithmetic::kInfinity);
    case kSubgroupUMin:
    case kSubgroupIAnd:
    case kSubgroupBAnd: return bit_mask(bits);
    default: return 0;
  }
}

// Whether the index, mask or distance that the invocation in `lane` gives leads out of its subgroup, or its quad.
bool is_past_lanes(ssa::IntrinsicOp op, const Scalar& operand, uint32_t lane) {
  if (!operand.is_exact()) return false;
  switch (op) {
    case kShuffleUp: return operand.bits > lane;
    case kShuffleDown: return operand.bits >= Inputs::kSubgroupSize - lane;
    case kQuadBroadcast: return operand.bits >= 4;
    default: return operand.bits >= Inputs::kSubgroupSize;
  }
}

void read_lane(ssa::IntrinsicOp op, std::span<const Vector> values, uint32_t lane, Vector& result) {
  const bool is_past = is_past_lanes(op, values[2].components[0], lane);
  std::ranges::transform(values[1].components, result.components.begin(),
                         [&](const Scalar& own) { return is_past ? Scalar::undefined() : given(values[2], own); });
}

// A comparison or a reduction of floats is no move: it may flush a denormal, lose a zero's sign or meet a NaN.
Vector as_operand(const Vector& value) {
  Vector result = value;
  if (value.type.is_float()) evaluate(ssa::Op::kFMax, std::array{value, value}, Bounds::kAsWritten, result);
  return result;
}

// An operation on a ballot, of which only the first word has lanes in it.
Scalar read_ballot(IntrinsicUse intrinsic, std::span<const Vector> values, uint32_t lane) {
  const Scalar& ballot = values[1].components[0];
  if (!ballot.is_exact()) return without_bits(ballot);
  const auto lanes = static_cast<uint32_t>(ballot.bits);
  switch (intrinsic.op) {
    case kInverseBallot: return Scalar::exact(lanes >> lane & 1);
    case kBallotBitExtract:
      if (is_past_lanes(intrinsic.op, values[2].components[0], lane)) return Scalar::undefined();
      return given(values[2], Scalar::exact(lanes >> values[2].components[0].bits % Inputs::kSubgroupSize & 1));
    case kBallotFindLsb: return lanes == 0 ? Scalar::undefined() : Scalar::exact(std::countr_zero(lanes));
    case kBallotFindMsb: return lanes == 0 ? Scalar::undefined() : Scalar::exact(std::bit_width(lanes) - 1);
    default: break;
  }
  switch (static_cast<spv::GroupOperation>(intrinsic.literal)) {
    case spv::GroupOperation::InclusiveScan: return Scalar::exact(std::popcount(lanes & bit_mask(lane + 1)));
    case spv::GroupOperation::ExclusiveScan: return Scalar::exact(std::popcount(lanes & bit_mask(lane)));
    default: return Scalar::exact(std::popcount(lanes));
  }
}

void cast_ballot(const Scalar& vote, uint32_t lane, Vector& result) {
  result.components.fill(Scalar::exact(0));
  result.components[0] = vote.is_exact() ? Scalar::exact(vote.bits << lane) : without_bits(vote);
}

void reduce(Invocation& invocation, IntrinsicUse intrinsic, std::span<const Vector> values, Vector& result) {
  if (values.size() > 2 && values[2].components[0].bits > Inputs::kSubgroupSize) {
    invocation.stop_unless_robust(Status::kUndefinedBehaviour, "a cluster is larger than the subgroup");
  }
  if (static_cast<spv::GroupOperation>(intrinsic.literal) == spv::GroupOperation::ExclusiveScan) {
    result.components.fill(Scalar::exact(identity_of(intrinsic.op, result.type.bits)));
  } else {
    result.components = as_operand(values[1]).components;
  }
}

}  // namespace

void run_intrinsic(Invocation& invocation, IntrinsicUse intrinsic, const Operands& operands, Vector& result) {
  const std::span<const Vector> values = operands.values;
  const Inputs& inputs = invocation.inputs();
  const uint64_t key = inputs.draw(hash_text(ssa::info(intrinsic.op).name));
  Scalar& scalar = result.components[0];
  switch (intrinsic.op) {
    case kDdx:
    case kDdy:
    case kFwidth:
    case kDdxFine:
    case kDdyFine:
    case kFwidthFine:
    case kDdxCoarse:
    case kDdyCoarse:
    case kFwidthCoarse: vary(key, values[0], {}, result); break;

    case kInterpolateAtCentroid:
    case kInterpolateAtSample:
    case kInterpolateAtOffset: {
      Vector input;
      invocation.load(operands.pointers[0], input);
      vary(key, input, values, result);
      break;
    }

    case kArrayLength: scalar = Scalar::exact(invocation.length(operands.pointers[0].child(intrinsic.literal))); break;
    case kTexelsResident: scalar = given(values[0], boolean(values[0].components[0].bits != 0)); break;

    case kControlBarrier: invocation.barrier(); break;
    case kMemoryBarrier:
    case kBeginInterlock:
    case kEndInterlock: break;

    case kEmitVertex: invocation.emit_vertex(0); break;
    case kEndPrimitive: invocation.end_primitive(0); break;
    case kEmitStreamVertex: invocation.emit_vertex(values[0].components[0].bits); break;
    case kEndStreamPrimitive: invocation.end_primitive(values[0].components[0].bits); break;

    case kDemote: invocation.discard(); break;
    case kIsHelperInvocation: scalar = boolean(invocation.is_discarded()); break;

    // The first operand of a subgroup operation is its scope.
    case kElect: scalar = boolean(true); break;
    case kVoteAllEqual: scalar = given(as_operand(values[1]), boolean(true)); break;
    case kBallot: cast_ballot(values[1].components[0], inputs.lane(), result); break;

    case kInverseBallot:
    case kBallotBitExtract:
    case kBallotBitCount:
    case kBallotFindLsb:
    case kBallotFindMsb: scalar = read_ballot(intrinsic, values, inputs.lane()); break;

    case kVoteAll:
    case kVoteAny:
    case kBroadcastFirst: result.components = values[1].components; break;

    case kBroadcast:
    case kShuffle:
    case kShuffleXor:
    case kShuffleUp:
    case kShuffleDown:
    case kQuadBroadcast:
    case kQuadSwap: read_lane(intrinsic.op, values, inputs.lane(), result); break;

    case kSubgroupIAdd:
    case kSubgroupFAdd:
    case kSubgroupIMul:
    case kSubgroupFMul:
    case kSubgroupSMin:
    case kSubgroupUMin:
    case kSubgroupFMin:
    case kSubgroupSMax:
    case kSubgroupUMax:
    case kSubgroupFMax:
    case kSubgroupIAnd:
    case kSubgroupIOr:
    case kSubgroupIXor:
    case kSubgroupBAnd:
    case kSubgroupBOr:
    case kSubgroupBXor: reduce(invocation, intrinsic, values, result); break;
  }
}

}  // namespace shakedown::interpreter
