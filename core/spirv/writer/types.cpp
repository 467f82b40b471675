// Types. Those of the IR do not match SPIR-V's one for one: matrices that differ in layout are one SPIR-V type, and a
// struct that is in both a buffer and a local is two.

#include <algorithm>
#include <bit>

#include "core/spirv/writer/declarations.h"

namespace shakedown::spirv::writing {

using spv::Op;

const Type* innermost_matrix(const Type& type) {
  const Type* inner = &type;
  while (inner->kind == Type::Kind::kArray) inner = inner->element;
  return inner->kind == Type::Kind::kMatrix ? inner : nullptr;
}

Id Declarations::intern_type(Op opcode, std::initializer_list<uint32_t> operands, uint32_t variant) {
  return intern(opcode, 0, {operands.begin(), operands.size()}, variant);
}

Id Declarations::type_id(ValueType value, bool is_signed) {
  is_signed = is_signed && value.is_int();
  const size_t kind = is_signed ? 0 : std::to_underlying(value.base);  // No value is void, so 0 is free.
  Id& id = numeric_types_[(kind * 8 + std::countr_zero(value.bits)) * kMaxComponents + value.components - 1];
  if (id != 0) return id;

  id = new_id();
  requirements_.add_for(value);
  if (!value.is_scalar()) {
    globals_.add(Op::OpTypeVector, id, type_id(value.element(), is_signed), value.components);
  } else if (value.is_int()) {
    globals_.add(Op::OpTypeInt, id, value.bits, is_signed);
  } else if (value.is_float()) {
    globals_.add(Op::OpTypeFloat, id, value.bits);
  } else {
    globals_.add(Op::OpTypeBool, id);
  }
  return id;
}

Id Declarations::type_id(const Type& type, Layout layout) {
  if (type.is_numeric()) return type_id(type.value, type.is_signed);
  if (!has_layout(type)) layout = Layout::kKeep;
  Id& id = types_[&type].by_layout[std::to_underlying(layout)];
  if (id == 0) id = declare(type, layout);
  return id;
}

// Whether it says anything that only a variable of the interface may.
bool Declarations::has_layout(const Type& type) {
  if (type.kind == Type::Kind::kMatrix) return type.stride != 0;
  if (type.kind == Type::Kind::kArray) return type.stride != 0 || has_layout(*type.element);
  if (!type.is_struct()) return false;

  std::optional<bool>& known = types_[&type].has_layout;
  if (!known) {
    known = type.is_block || std::ranges::any_of(type.members, [&](const Member& member) {
              return member.offset != kNoOffset || has_layout(*member.type) ||
                     find_decoration(member.decorations.span(), spv::Decoration::BuiltIn);
            });
  }
  return *known;
}

Id Declarations::declare(const Type& type, Layout layout) {
  const ImageTraits& image = type.image;
  switch (type.kind) {
    case Type::Kind::kNumeric: return type_id(type.value, type.is_signed);
    case Type::Kind::kMatrix: return intern_type(Op::OpTypeMatrix, {type_id(*type.element, layout), type.length});
    case Type::Kind::kArray:
      return array_type(type_id(*type.element, layout), type.length, layout == Layout::kKeep ? type.stride : 0);
    case Type::Kind::kStruct: return declare_struct(type, layout);
    case Type::Kind::kImage:
      return intern_type(Op::OpTypeImage,
                         {type_id(*type.element, layout), std::to_underlying(image.dimension), image.depth,
                          image.arrayed, image.multisampled, image.sampled, std::to_underlying(image.format)});
    case Type::Kind::kSampler: return intern_type(Op::OpTypeSampler, {});
    case Type::Kind::kSampledImage: return sampled_image_type(type_id(*type.element, layout));
    case Type::Kind::kAtomicCounter:
    case Type::Kind::kVoid: break;
  }
  fail("unknown kind of type");
}

Id Declarations::declare_struct(const Type& type, Layout layout) {
  std::vector<Id> members;
  members.reserve(type.members.size());
  for (const Member& member : type.members) members.push_back(type_id(*member.type, layout));
  const Id id = new_id();
  globals_.add(Op::OpTypeStruct, id, std::span<const Id>(members));

  name(id, type.name.view());
  if (layout == Layout::kKeep && type.is_block) decorate(id, {spv::Decoration::Block});
  for (uint32_t index = 0; index < members.size(); ++index) {
    const Member& member = type.members[index];
    if (!member.name.view().empty())
      names_.add(Op::OpMemberName, id, index, member.name.view().substr(0, kLongestName));
    if (layout == Layout::kDrop) continue;
    lay_out_member(id, index, *member.type, member.offset);
    for (const Decoration& decoration : member.decorations) decorate_member(id, index, decoration);
  }
  return id;
}

void Declarations::lay_out_member(Id structure, uint32_t index, const Type& type, uint32_t offset) {
  if (offset != kNoOffset) decorate_member(structure, index, {spv::Decoration::Offset, offset});
  const Type* matrix = innermost_matrix(type);
  if (matrix == nullptr || matrix->stride == 0) return;
  decorate_member(structure, index, {matrix->row_major ? spv::Decoration::RowMajor : spv::Decoration::ColMajor});
  decorate_member(structure, index, {spv::Decoration::MatrixStride, matrix->stride});
}

Id Declarations::wrapper_type(const Type& type) {
  Id& id = types_[&type].wrapper;
  if (id != 0) return id;
  id = new_id();
  globals_.add(Op::OpTypeStruct, id, type_id(type, Layout::kKeep));
  decorate(id, {spv::Decoration::Block});
  lay_out_member(id, 0, type, 0);
  return id;
}

Id Declarations::array_type(Id element, uint32_t length, uint32_t stride) {
  const Id first_new = bound_;
  const Id id = length == 0 ? intern_type(Op::OpTypeRuntimeArray, {element}, stride)
                            : intern_type(Op::OpTypeArray, {element, constant(length)}, stride);
  if (id >= first_new && stride != 0) decorate(id, {spv::Decoration::ArrayStride, stride});
  return id;
}

Id Declarations::pair_type(Id first, Id second) { return intern_type(Op::OpTypeStruct, {first, second}); }

Id Declarations::sampled_image_type(Id image) { return intern_type(Op::OpTypeSampledImage, {image}); }

Id Declarations::function_type(std::span<const Id> parameters) {
  std::vector<Id> operands = {void_type()};
  operands.insert(operands.end(), parameters.begin(), parameters.end());
  return intern(Op::OpTypeFunction, 0, operands);
}

Id Declarations::pointer_type(spv::StorageClass storage, Id pointee) {
  return intern_type(Op::OpTypePointer, {std::to_underlying(storage), pointee});
}

Id Declarations::pointer_type(Storage storage, const Type& pointee) {
  return pointer_type(storage_class(storage), type_id(pointee, layout_in(storage)));
}

Layout Declarations::layout_in(Storage storage) const {
  if (storage == Storage::kShared) {
    return requirements_.has(spv::Capability::WorkgroupMemoryExplicitLayoutKHR) ? Layout::kKeep : Layout::kDrop;
  }
  const bool is_opaque = storage == Storage::kFunction || storage == Storage::kPrivate || storage == Storage::kHandle;
  return is_opaque ? Layout::kDrop : Layout::kKeep;
}

spv::StorageClass Declarations::storage_class(Storage storage) {
  switch (storage) {
    case Storage::kFunction: return spv::StorageClass::Function;
    case Storage::kPrivate: return spv::StorageClass::Private;
    case Storage::kInput: return spv::StorageClass::Input;
    case Storage::kOutput: return spv::StorageClass::Output;
    case Storage::kUniform: return spv::StorageClass::Uniform;
    case Storage::kPushConstant: return spv::StorageClass::PushConstant;
    case Storage::kShared: return spv::StorageClass::Workgroup;
    case Storage::kHandle: return spv::StorageClass::UniformConstant;
    case Storage::kBuffer:
      requirements_.add_extension("SPV_KHR_storage_buffer_storage_class", kVersion13);
      return spv::StorageClass::StorageBuffer;
    case Storage::kPhysicalBuffer:
      requirements_.add(spv::Capability::PhysicalStorageBufferAddresses);
      return spv::StorageClass::PhysicalStorageBuffer;
  }
  fail("unknown storage");
}

}  // namespace shakedown::spirv::writing
