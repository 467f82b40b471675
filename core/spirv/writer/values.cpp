// Operands, and the instructions that the tables spell: ALU operations and intrinsics.

#include <algorithm>

#include "core/spirv/writer/function_writer.h"

namespace shakedown::spirv::writing {

using spv::Op;
using ssa::Spelling;
using Kind = ssa::Node::Kind;

Id FunctionWriter::write_instruction(const ssa::Instruction& instruction) {
  switch (instruction.kind()) {
    case Kind::kConstant:
    case Kind::kUndef:          // These are declared outside the function, when first used.
    case Kind::kPhi: return 0;  // These are written with the control flow.
    case Kind::kAlu: return write_alu(instruction.to<ssa::Alu>());
    case Kind::kIntrinsic: return write_intrinsic(instruction.to<ssa::Intrinsic>());
    case Kind::kImage: return write_image_access(instruction.to<ssa::ImageAccess>());
    case Kind::kCall: write_call(instruction.to<ssa::Call>()); return 0;
    case Kind::kLoad: return write_load(instruction.to<ssa::Load>());
    case Kind::kStore: {
      const auto& access = instruction.to<ssa::Store>();
      store(place_of(access.deref()), id_with_sign(access.value(), access.deref().type().is_signed));
      return 0;
    }
    case Kind::kCopy: {
      const auto& access = instruction.to<ssa::Copy>();
      const Place destination = place_of(access.destination());
      copy(destination, place_of(access.source()));
      return 0;
    }
    case Kind::kLoadRegister: {
      const Id pointer = pointer_to(instruction.to<ssa::LoadRegister>());
      return emit(Op::OpLoad, declarations_.type_id(instruction.type()), pointer);
    }
    case Kind::kStoreRegister: {
      const auto& access = instruction.to<ssa::StoreRegister>();
      const Id pointer = pointer_to(access);
      code_.add(Op::OpStore, pointer, id_of(access.value()));
      return 0;
    }
    case Kind::kAtomic: {
      const auto& atomic = instruction.to<ssa::Atomic>();
      return write_atomic(atomic.mode(), pointer_to(place_of(atomic.deref())), atomic.deref().type(),
                          atomic.operands());
    }
    default: fail("not an instruction that stands in the middle of a block");
  }
}

Id FunctionWriter::id_of(const ssa::Value& value) {
  Id& id = values_[value.id()];
  if (id != 0) return id;
  if (const auto* constant = value.as<ssa::Constant>()) return id = declarations_.constant(constant->value());
  SHAKEDOWN_ASSERT(value.is<ssa::Undef>());
  return id = declarations_.undef(value.type());
}

Id FunctionWriter::id_of(ssa::Source source) {
  if (source.is_whole()) return id_of(*source.value);
  if (const std::optional<ConstantValue> constant = ssa::constant_of(source)) return declarations_.constant(*constant);

  const Id whole = id_of(*source.value);
  const Id type = declarations_.type_id(source.type());
  if (source.swizzle.count == 1) return emit(Op::OpCompositeExtract, type, whole, source.swizzle[0]);

  std::array<uint32_t, kMaxComponents> lanes{};
  const std::span<const uint32_t> used = std::span(lanes).first(source.swizzle.count);
  if (source.value->type().is_scalar()) {
    lanes.fill(whole);
    return emit(Op::OpCompositeConstruct, type, used);
  }
  std::ranges::copy(source.swizzle.lanes, lanes.begin());
  return emit(Op::OpVectorShuffle, type, whole, whole, used);
}

Id FunctionWriter::id_with_sign(const ssa::Value& value, bool is_signed) {
  if (!is_signed || !value.type().is_int()) return id_of(value);
  if (const auto* constant = value.as<ssa::Constant>()) return declarations_.constant(constant->value(), true);
  const Id type = declarations_.type_id(value.type(), true);
  return emit(Op::OpBitcast, type, id_of(value));
}

Id FunctionWriter::drop_sign(Id id, ValueType type, bool is_signed) {
  return is_signed && type.is_int() ? emit(Op::OpBitcast, declarations_.type_id(type), id) : id;
}

Id FunctionWriter::emit_spelt(Spelling spelling, Id type, std::span<const uint32_t> operands) {
  if (spelling.set == Spelling::Set::kGlsl) {
    return emit(Op::OpExtInst, type, module_.glsl_set(), spelling.opcode, operands);
  }
  return emit(static_cast<Op>(spelling.opcode), type, operands);
}

Id FunctionWriter::write_alu(const ssa::Alu& alu) {
  if (alu.op() == ssa::Op::kMov) return id_of(alu.source(0));

  std::array<Id, ssa::kMaxOperands> ids{};
  const size_t count = alu.operands().size();
  for (size_t index = 0; index < count; ++index) ids[index] = id_of(alu.source(index));
  const std::span<const Id> operands = std::span(ids).first(count);
  const Id type = declarations_.type_id(alu.type());

  const Spelling spelling = alu.info().spelling;
  if (spelling.set == Spelling::Set::kNone) return emit(Op::OpCompositeConstruct, type, operands);

  Id whole_type = type;
  if (spelling.part != Spelling::Part::kWhole) {
    // The pair is two of the operand's type, or else frexp's significand and exponent.
    const ValueType first = alu.source(0).type();
    const Id first_type = declarations_.type_id(first);
    whole_type = declarations_.pair_type(
        first_type, first.is_int() ? first_type : declarations_.type_id(ValueType::integer(32, first.components)));
  }
  const Id whole = emit_spelt(spelling, whole_type, operands);
  if (alu.is_precise()) declarations_.decorate(whole, {spv::Decoration::NoContraction});
  if (spelling.part == Spelling::Part::kWhole) return whole;
  return emit(Op::OpCompositeExtract, type, whole, spelling.part == Spelling::Part::kFirst ? 0U : 1U);
}

Id FunctionWriter::write_intrinsic(const ssa::Intrinsic& intrinsic) {
  const ssa::IntrinsicInfo& info = intrinsic.info();
  std::vector<uint32_t> operands;
  std::span<const ssa::Use> values = intrinsic.operands();
  for (const char slot : info.shape) {
    if (slot == 'p') {
      operands.push_back(pointer_to(place_of(intrinsic.derefs()[0])));
    } else if (slot == 'l') {
      operands.push_back(intrinsic.literal());
    } else if (slot != '?' && !values.empty()) {
      operands.push_back(id_of(values.front().value()));
      values = values.subspan(1);
    }
  }

  Requirements& requirements = declarations_.requirements();
  const auto opcode = static_cast<Op>(info.spelling.opcode);
  if (info.spelling.set == Spelling::Set::kGlsl) {
    requirements.add(spv::Capability::InterpolationFunction);
  } else if (opcode >= Op::OpGroupNonUniformIAdd && opcode <= Op::OpGroupNonUniformLogicalXor) {
    const auto operation = static_cast<spv::GroupOperation>(intrinsic.literal());
    requirements.add(operation == spv::GroupOperation::ClusteredReduce ? spv::Capability::GroupNonUniformClustered
                                                                       : spv::Capability::GroupNonUniformArithmetic);
  } else {
    requirements.add_for(opcode);
  }

  if (intrinsic.has_result()) return emit_spelt(info.spelling, declarations_.type_id(intrinsic.type()), operands);
  code_.add(opcode, std::span<const uint32_t>(operands));
  return 0;
}

}  // namespace shakedown::spirv::writing
