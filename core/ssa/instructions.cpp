#include "core/ssa/instructions.h"

#include <array>
#include <utility>

namespace shakedown::ssa {
namespace {

constexpr auto kAtomics = std::to_array<AtomicInfo>({
    {AtomicOp::kLoad, "atomic_load", spv::Op::OpAtomicLoad, 0},
    {AtomicOp::kStore, "atomic_store", spv::Op::OpAtomicStore, 1},
    {AtomicOp::kExchange, "atomic_exchange", spv::Op::OpAtomicExchange, 1},
    {AtomicOp::kCompareExchange, "atomic_compare_exchange", spv::Op::OpAtomicCompareExchange, 2},
    {AtomicOp::kIAdd, "atomic_iadd", spv::Op::OpAtomicIAdd, 1},
    {AtomicOp::kSMin, "atomic_smin", spv::Op::OpAtomicSMin, 1},
    {AtomicOp::kUMin, "atomic_umin", spv::Op::OpAtomicUMin, 1},
    {AtomicOp::kSMax, "atomic_smax", spv::Op::OpAtomicSMax, 1},
    {AtomicOp::kUMax, "atomic_umax", spv::Op::OpAtomicUMax, 1},
    {AtomicOp::kAnd, "atomic_and", spv::Op::OpAtomicAnd, 1},
    {AtomicOp::kOr, "atomic_or", spv::Op::OpAtomicOr, 1},
    {AtomicOp::kXor, "atomic_xor", spv::Op::OpAtomicXor, 1},
    {AtomicOp::kFAdd, "atomic_fadd", spv::Op::OpAtomicFAddEXT, 1},
    {AtomicOp::kFMin, "atomic_fmin", spv::Op::OpAtomicFMinEXT, 1},
    {AtomicOp::kFMax, "atomic_fmax", spv::Op::OpAtomicFMaxEXT, 1},
});

}  // namespace

std::optional<ConstantValue> constant_of(Source source) {
  const auto* constant = source.value->as<Constant>();
  if (constant == nullptr) return std::nullopt;
  ConstantValue value{source.type()};
  for (unsigned index = 0; index < source.swizzle.count; ++index) {
    value.bits[index] = constant->bits(source.swizzle[index]);
  }
  return value;
}

PhiSource::PhiSource(Phi& phi, Block& block, Value& value) : Node(kKind), phi_(&phi), block_(&block) {
  use_.bind(*this, value);
}

void PhiSource::list_fields(alloc::Fields& fields) const {
  Node::list_fields(fields);
  fields.refers("phi", phi_);
  fields.refers("block", block_);
  use_.list_fields(fields);
}

PhiSource* Phi::source_from(const Block& predecessor) const {
  for (PhiSource& source : sources_) {
    if (&source.block() == &predecessor) return &source;
  }
  return nullptr;
}

PhiSource& Phi::add_source(alloc::Owner owner, Block& predecessor, Value& value) {
  auto& source = alloc::make<PhiSource>(owner, *this, predecessor, value);
  sources_.push_back(source);
  return source;
}

void Phi::remove_source(PhiSource& source) {
  source.use().clear();
  sources_.remove(source);
}

void Phi::list_fields(alloc::Fields& fields) const {
  Instruction::list_fields(fields);
  fields.owns("sources", sources_);
}

RegisterAccess* as_register_access(const Instruction& instruction) {
  if (auto* load = instruction.as<LoadRegister>()) return load;
  return instruction.as<StoreRegister>();
}

std::span<const AtomicInfo> all_atomics() { return kAtomics; }

const AtomicInfo& info(AtomicOp op) { return kAtomics[std::to_underlying(op)]; }

}  // namespace shakedown::ssa
