#include "fuzzers/spirv/layouts.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace shakedown::fuzz::spirv {
namespace {

struct LaidOut {
  Id type;
  uint32_t size;
  uint32_t alignment;
  uint32_t matrix_stride = 0;  // If it is a matrix, or an array of them. The member that holds it declares these.
  bool is_row_major = false;
};

bool holds_boolean(const Module& module, Id type) {
  if (const std::optional<Numeric> numeric = module.numeric(type)) return numeric->is_bool();
  return std::ranges::any_of(module.parts(type), [&](Id part) { return holds_boolean(module, part); });
}

class Layouts {
 public:
  Layouts(Module& module, Random& random, bool is_uniform)
      : module_(module), random_(random), is_uniform_(is_uniform) {}

  LaidOut of(Id type) {
    if (const std::optional<Numeric> numeric = module_.numeric(type)) return of_numeric(*numeric);
    const Instruction declared = *module_.declaration(type);
    if (declared.opcode == spv::OpTypeArray) return array_of(declared.operands[0], declared.operands[1]);
    if (declared.opcode == spv::OpTypeStruct) return struct_of(declared.operands, /*ends_open=*/false);

    const Numeric column = *module_.numeric(declared.operands[0]);
    const bool is_row_major = random_.percent(50);
    const LaidOut line = of_numeric(is_row_major ? column.wide(declared.operands[1]) : column);
    const uint32_t alignment = aggregate_alignment(line.alignment);
    const uint32_t stride = padded(line.size, alignment);
    return {type, stride * (is_row_major ? column.components : declared.operands[1]), alignment, stride, is_row_major};
  }

  LaidOut struct_of(std::span<const Id> shapes, bool ends_open) {
    LaidOut whole = {module_.new_id(), 0, aggregate_alignment(1)};
    Operands members;
    for (uint32_t index = 0; index < shapes.size(); ++index) {
      const LaidOut member = ends_open && index + 1 == shapes.size() ? array_of(shapes[index], 0) : of(shapes[index]);
      const uint32_t offset = padded(whole.size, member.alignment);
      module_.decorate_member(whole.type, index, spv::DecorationOffset, {offset});
      if (member.matrix_stride != 0) {
        module_.decorate_member(whole.type, index, spv::DecorationMatrixStride, {member.matrix_stride});
        module_.decorate_member(whole.type, index,
                                member.is_row_major ? spv::DecorationRowMajor : spv::DecorationColMajor);
      }
      members.push_back(member.type);
      whole.size = offset + member.size;
      whole.alignment = std::max(whole.alignment, member.alignment);
    }
    whole.size = padded(whole.size, whole.alignment);
    module_.add({spv::OpTypeStruct, 0, whole.type, std::move(members)});
    return whole;
  }

 private:
  LaidOut of_numeric(Numeric type) {
    require_storage(module_, type.bits, is_uniform_);
    const uint32_t bytes = type.bits / 8;
    return {module_.type(type), bytes * type.components, bytes * std::bit_ceil(type.components)};
  }

  // Of the length that the constant gives; for 0, of a run-time length.
  LaidOut array_of(Id shape, Id length) {
    LaidOut array = of(shape);
    array.alignment = aggregate_alignment(array.alignment);
    const uint32_t stride = padded(array.size, array.alignment);
    array.size = length != 0 ? stride * module_.declaration(length)->operands[0] : 0;
    array.type = length != 0 ? module_.add({spv::OpTypeArray, 0, module_.new_id(), {array.type, length}})
                             : module_.add({spv::OpTypeRuntimeArray, 0, module_.new_id(), {array.type}});
    module_.decorate(array.type, spv::DecorationArrayStride, {stride});
    return array;
  }

  uint32_t aggregate_alignment(uint32_t alignment) const { return std::max(alignment, is_uniform_ ? 16U : 1U); }

  uint32_t padded(uint32_t bytes, uint32_t alignment) {
    return (((bytes + alignment - 1) / alignment) + (random_.percent(20) ? 1 : 0)) * alignment;
  }

  Module& module_;
  Random& random_;
  bool is_uniform_;
};

}  // namespace

std::optional<Id> lay_out_block(Module& module, Random& random, std::span<const Id> members, bool is_uniform,
                                bool ends_open) {
  if (std::ranges::any_of(members, [&](Id member) { return holds_boolean(module, member); })) return std::nullopt;
  const Id block = Layouts(module, random, is_uniform).struct_of(members, ends_open).type;
  module.decorate(block, spv::DecorationBlock);
  return block;
}

void require_storage(Module& module, unsigned bits, bool is_uniform) {
  if (bits == 16) {
    module.require(is_uniform ? spv::CapabilityUniformAndStorageBuffer16BitAccess
                              : spv::CapabilityStorageBuffer16BitAccess);
  }
  if (bits == 8) {
    module.require(is_uniform ? spv::CapabilityUniformAndStorageBuffer8BitAccess
                              : spv::CapabilityStorageBuffer8BitAccess);
    module.require_extension("SPV_KHR_8bit_storage");
  }
}

}  // namespace shakedown::fuzz::spirv
