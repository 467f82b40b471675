// The table of the built-in functions that become an Intrinsic: derivatives, interpolation, barriers, geometry, votes.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/glsl/built_ins/functions/prototype.h"

namespace shakedown::glsl::built_ins {
namespace {

using enum Extension;
using ssa::IntrinsicOp;
using tree::Expression;

// The operands of a barrier.
struct Fence {
  spv::Scope scope{};
  spv::MemorySemanticsMask semantics{};
};

struct IntrinsicCall;

struct IntrinsicFunction {
  Prototype prototype;
  std::optional<Stage> only_in;
  IntrinsicOp op;
  Expression* (*emit)(const IntrinsicCall&);
  Fence fence = {};
};

struct IntrinsicCall : BuiltInCall {
  const IntrinsicFunction& row;
  const Type& result;

  template <class Number>
  Expression& word(Number value) const {
    return builder.integer(uint_type(), static_cast<int64_t>(value));
  }

  Expression* give(const tree::Operands& operands) const {
    Expression& intrinsic = builder.intrinsic(row.op, result, operands);
    return has_effects(intrinsic) ? run_now(builder, intrinsic) : &intrinsic;
  }
};

Expression* plain(const IntrinsicCall& call) {
  return call.give(std::vector(call.arguments.begin(), call.arguments.end()));
}

// GLSL defines the derivative of a constant expression to be the constant 0. Vulkan has derivatives only at 32 bits.
Expression* derivative(const IntrinsicCall& call) {
  tree::Builder& builder = call.builder;
  Expression& value = *call.arguments[0];
  if (call.are_constant) return &builder.number(call.result, 0);
  const Type& floats = float_type(call.result.value.components);
  return &builder.convert(builder.intrinsic(call.row.op, floats, {builder.convert(value, floats)}), call.result);
}

// A whole vector is interpolated, and its components are selected from the result.
Expression* interpolation(const IntrinsicCall& call) {
  Expression* whole = call.arguments[0];
  while (whole->is<tree::Swizzle>() || (whole->is<tree::Index>() && whole->operand(0).type().is_vector())) {
    whole = &whole->operand(0);
  }
  const auto interpolate = [&](Expression& place) -> Expression& {
    const tree::Operands rest = std::vector(call.arguments.begin() + 1, call.arguments.end());
    return call.builder.intrinsic(call.row.op, place.type(), rest.prefixed_by(place));
  };
  if (whole == call.arguments[0]) return &interpolate(*whole);
  call.builder.rewrite(*whole, interpolate);
  return call.arguments[0];
}

Expression* on_stream(const IntrinsicCall& call) {
  constexpr int64_t kStreams = 4;
  const int64_t stream = *constant_integer(*call.arguments[0]);
  if (stream < 0 || stream >= kStreams) {
    error(call.location, fmt::format("stream {} is not between 0 and {}", stream, kStreams - 1));
  }
  return call.give({call.word(stream)});
}

Expression* memory_barrier(const IntrinsicCall& call) {
  return call.give({call.word(call.row.fence.scope), call.word(call.row.fence.semantics)});
}

Expression* control_barrier(const IntrinsicCall& call) {
  const Fence& fence = call.row.fence;
  return call.give({call.word(spv::Scope::Workgroup), call.word(fence.scope), call.word(fence.semantics)});
}

Expression* vote(const IntrinsicCall& call) { return call.give({call.word(spv::Scope::Subgroup), *call.arguments[0]}); }

constexpr Since kDerivatives = {110, 300, {OES_standard_derivatives}};
constexpr Since kDerivativeControl = {450, kNever, {ARB_derivative_control}};
constexpr Since kInterpolation = {400, 320, {ARB_gpu_shader5}};
constexpr Since kStreamOutput = {400, kNever, {ARB_gpu_shader5}};
constexpr Since kMemoryBarrier = {420, 310, {ARB_shader_image_load_store, ARB_compute_shader}};
constexpr Since kComputing = {430, 310, {ARB_compute_shader}};
constexpr Since kVotes = {460};
constexpr Since kDemotion = {.extensions = {EXT_demote_to_helper_invocation}};
constexpr Since kResidency = {.extensions = {ARB_sparse_texture2}};

constexpr Slot kInterpolant = T.needing(BuiltInParameter::Needs::kInterpolant);
constexpr Slot kStream = kInt.needing(BuiltInParameter::Needs::kConstant);

using Semantics = spv::MemorySemanticsMask;

constexpr Fence fence(spv::Scope scope, std::initializer_list<Semantics> memories) {
  unsigned bits = std::to_underlying(Semantics::AcquireRelease);
  for (const Semantics memory : memories) bits |= std::to_underlying(memory);
  return {scope, Semantics{bits}};
}

// An atomic counter is a word of a buffer.
constexpr Fence kOnBuffers = fence(spv::Scope::Device, {Semantics::UniformMemory});
constexpr Fence kOnImages = fence(spv::Scope::Device, {Semantics::ImageMemory});
constexpr Fence kOnShared = fence(spv::Scope::Device, {Semantics::WorkgroupMemory});
constexpr Fence kOnAll =
    fence(spv::Scope::Device, {Semantics::UniformMemory, Semantics::ImageMemory, Semantics::WorkgroupMemory});
constexpr Fence kOnAllInGroup = {spv::Scope::Workgroup, kOnAll.semantics};
constexpr Fence kOnSharedInGroup = {spv::Scope::Workgroup, kOnShared.semantics};
constexpr Fence kOnNothing = {spv::Scope::Invocation};

using enum Stage;
constexpr std::optional<Stage> kAnyStage;

// clang-format off
constexpr auto kIntrinsicFunctions = std::to_array<IntrinsicFunction>({
    {{"dFdx",         kDerivatives,       kShortFloats, T, {T}}, kFragment, IntrinsicOp::kDdx,          derivative},
    {{"dFdy",         kDerivatives,       kShortFloats, T, {T}}, kFragment, IntrinsicOp::kDdy,          derivative},
    {{"fwidth",       kDerivatives,       kShortFloats, T, {T}}, kFragment, IntrinsicOp::kFwidth,       derivative},
    {{"dFdxFine",     kDerivativeControl, kShortFloats, T, {T}}, kFragment, IntrinsicOp::kDdxFine,      derivative},
    {{"dFdyFine",     kDerivativeControl, kShortFloats, T, {T}}, kFragment, IntrinsicOp::kDdyFine,      derivative},
    {{"fwidthFine",   kDerivativeControl, kShortFloats, T, {T}}, kFragment, IntrinsicOp::kFwidthFine,   derivative},
    {{"dFdxCoarse",   kDerivativeControl, kShortFloats, T, {T}}, kFragment, IntrinsicOp::kDdxCoarse,    derivative},
    {{"dFdyCoarse",   kDerivativeControl, kShortFloats, T, {T}}, kFragment, IntrinsicOp::kDdyCoarse,    derivative},
    {{"fwidthCoarse", kDerivativeControl, kShortFloats, T, {T}}, kFragment, IntrinsicOp::kFwidthCoarse, derivative},

    {{"interpolateAtCentroid", kInterpolation, kShortFloats, T, {kInterpolant}},            kFragment, IntrinsicOp::kInterpolateAtCentroid, interpolation},
    {{"interpolateAtSample",   kInterpolation, kShortFloats, T, {kInterpolant, kInt}},      kFragment, IntrinsicOp::kInterpolateAtSample,   interpolation},
    {{"interpolateAtOffset",   kInterpolation, kShortFloats, T, {kInterpolant, S.wide(2)}}, kFragment, IntrinsicOp::kInterpolateAtOffset,   interpolation},

    {{"EmitVertex",         kAlways,       kI32, kVoid, {}},        kGeometry, IntrinsicOp::kEmitVertex,         plain},
    {{"EndPrimitive",       kAlways,       kI32, kVoid, {}},        kGeometry, IntrinsicOp::kEndPrimitive,       plain},
    {{"EmitStreamVertex",   kStreamOutput, kI32, kVoid, {kStream}}, kGeometry, IntrinsicOp::kEmitStreamVertex,   on_stream},
    {{"EndStreamPrimitive", kStreamOutput, kI32, kVoid, {kStream}}, kGeometry, IntrinsicOp::kEndStreamPrimitive, on_stream},

    {{"barrier",                    kAlways,        kI32, kVoid, {}}, kTessellationControl, IntrinsicOp::kControlBarrier, control_barrier, kOnNothing},
    {{"barrier",                    kAlways,        kI32, kVoid, {}}, kCompute,  IntrinsicOp::kControlBarrier, control_barrier, kOnSharedInGroup},
    {{"memoryBarrier",              kMemoryBarrier, kI32, kVoid, {}}, kAnyStage, IntrinsicOp::kMemoryBarrier,  memory_barrier,  kOnAll},
    {{"memoryBarrierAtomicCounter", kComputing,     kI32, kVoid, {}}, kAnyStage, IntrinsicOp::kMemoryBarrier,  memory_barrier,  kOnBuffers},
    {{"memoryBarrierBuffer",        kComputing,     kI32, kVoid, {}}, kAnyStage, IntrinsicOp::kMemoryBarrier,  memory_barrier,  kOnBuffers},
    {{"memoryBarrierImage",         kComputing,     kI32, kVoid, {}}, kAnyStage, IntrinsicOp::kMemoryBarrier,  memory_barrier,  kOnImages},
    {{"memoryBarrierShared",        kComputing,     kI32, kVoid, {}}, kCompute,  IntrinsicOp::kMemoryBarrier,  memory_barrier,  kOnShared},
    {{"groupMemoryBarrier",         kComputing,     kI32, kVoid, {}}, kCompute,  IntrinsicOp::kMemoryBarrier,  memory_barrier,  kOnAllInGroup},

    {{"anyInvocation",           kVotes,     kBool, S, {S}},    kAnyStage, IntrinsicOp::kVoteAny,            vote},
    {{"allInvocations",          kVotes,     kBool, S, {S}},    kAnyStage, IntrinsicOp::kVoteAll,            vote},
    {{"allInvocationsEqual",     kVotes,     kBool, S, {S}},    kAnyStage, IntrinsicOp::kVoteAllEqual,       vote},
    {{"helperInvocationEXT",     kDemotion,  kBool, S, {}},     kFragment, IntrinsicOp::kIsHelperInvocation, plain},
    {{"sparseTexelsResidentARB", kResidency, kBool, S, {kInt}}, kAnyStage, IntrinsicOp::kTexelsResident,     plain},
});
// clang-format on

}  // namespace

bool find_intrinsics(const Query& query, Overloads& found) {
  const auto* row = std::ranges::find_if(kIntrinsicFunctions, [&](const IntrinsicFunction& each) {
    return each.prototype.name == query.name && each.only_in.value_or(query.language.stage) == query.language.stage;
  });
  if (row == kIntrinsicFunctions.end()) return false;
  return instantiate(row->prototype, query, [&](BuiltInFunction overload) {
    // An interpolant is a place, and so is never converted.
    if (row->emit == interpolation && overload.parameters[0].type != query.arguments[0]) return;
    overload.folds = row->emit == derivative;
    overload.emit = [row, result = overload.result](const BuiltInCall& call) {
      return row->emit({call, *row, *result});
    };
    found.push_back(std::move(overload));
  });
}

}  // namespace shakedown::glsl::built_ins
