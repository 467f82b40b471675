// Turns a place in a physical buffer back into an address, for when a pointer is stored, chosen or converted.

#include "core/spirv/reader/frame.h"

namespace shakedown::spirv::reader {

ssa::Value& advance_address(ssa::Builder& builder, ssa::Value& address, ssa::Value& index, uint32_t stride) {
  ssa::Value& offset = builder.alu(ssa::Op::kIMul, {builder.resize(index, 64, true), builder.integer(stride, 64)});
  return builder.alu(ssa::Op::kIAdd, {address, offset});
}

ssa::Value& address_of(ssa::Builder& builder, const ssa::Path& path) {
  ssa::Value* address = path.address;
  uint64_t offset = 0;
  const Type* type = path.root_type;
  for (const ssa::Path::Step& step : path.steps) {
    if (type->row_major) decline("addresses inside row-major matrices are not supported");
    const uint32_t stride = type->is_vector() ? type->value.bits / 8 : type->stride;
    if (type->is_struct()) {
      offset += type->members[step.constant].offset;
    } else if (step.index == nullptr) {
      offset += uint64_t{step.constant} * stride;
    } else {
      address = &advance_address(builder, *address, *step.index, stride);
    }
    type = &type->child(step.constant);
  }
  return offset == 0 ? *address : builder.alu(ssa::Op::kIAdd, {*address, builder.integer(offset, 64)});
}

}  // namespace shakedown::spirv::reader
