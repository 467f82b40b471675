// Reads type declarations. Layout decorations become parts of the types.

#include <algorithm>
#include <array>
#include <set>

#include "core/spirv/reader/declarations.h"
#include "core/support/limits.h"

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;

constexpr uint64_t kHuge = uint64_t{1} << 31;  // Sizes stop growing here, far past every limit.

// These are in the types, or say nothing that the IR can express.
constexpr std::array kDroppedDecorations = {
    spv::Decoration::RelaxedPrecision, spv::Decoration::SpecId,         spv::Decoration::RowMajor,
    spv::Decoration::ColMajor,         spv::Decoration::ArrayStride,    spv::Decoration::MatrixStride,
    spv::Decoration::RestrictPointer,  spv::Decoration::AliasedPointer, spv::Decoration::NonUniform,
};

uint32_t stride_in(std::span<const Decoration> decorations, spv::Decoration kind) {
  return find_decoration(decorations, kind).value_or(0);
}

// The validator does not see a length that OpSpecConstantOp gives, and glslang lays such an array out as one element.
[[noreturn]] void decline_overlap(std::string_view neighbour) {
  decline("with specialisation constants at their defaults, an array overlaps the next {}", neighbour);
}

DeclaredType scalar(BaseType base, uint32_t bits, bool is_signed = false) {
  if (bits > 64 || !ValueType::of(base, bits).is_legal()) decline("{}-bit scalars are not supported", bits);
  return {&numeric_type(ValueType::of(base, bits), is_signed)};
}

uint32_t dimension(uint32_t count) {
  require(count >= 2, "a vector or a matrix needs at least 2 parts");
  if (count > kMaxComponents) decline("vectors and matrices of {} parts are not supported", count);
  return count;
}

// Accounts for `count` copies of `part` in `whole`.
void include(DeclaredType& whole, const DeclaredType& part, uint64_t count) {
  whole.depth = std::max(whole.depth, part.depth + 1);
  whole.description_size += part.description_size;
  whole.size = std::min(kHuge, whole.size + part.size * count);
  whole.has_handle |= part.has_handle;
  whole.has_runtime_array |= part.has_runtime_array;
  if (whole.depth > limits::kTypeDepth) decline("types nest deeper than the limit of {}", limits::kTypeDepth);
  if (whole.description_size > limits::kTypeMembers) {
    decline("the type is over the limit of {} members, nested ones included", limits::kTypeMembers);
  }
}

}  // namespace

std::vector<Decoration> interface_decorations(std::span<const Decoration> decorations) {
  std::vector<Decoration> kept;
  for (const Decoration& decoration : decorations) {
    if (std::ranges::count(kDroppedDecorations, decoration.kind) == 0) kept.push_back(decoration);
  }
  return kept;
}

void require_explicit_layout(const Type& type) {
  require(!type.is_handle() && !type.value.is_bool(), "a buffer cannot hold a boolean, an image or a sampler");
  if (type.is_numeric()) return;
  if (!type.is_struct()) {
    require(type.stride != 0, "an array or a matrix in a buffer has no stride");
    require_explicit_layout(*type.element);
  }
  for (const Member& member : type.members) {
    require(member.offset != kNoOffset, "a member of a struct in a buffer has no Offset");
    require_explicit_layout(*member.type);
  }
}

const DeclaredType& Declarations::declared_type(Id id) const {
  const auto* declared = find<DeclaredType>(id);
  if (declared == nullptr) reject("%{} is not a type that has been declared", id);
  return *declared;
}

const Type& Declarations::type(Id id) const {
  const DeclaredType& declared = declared_type(id);
  if (declared.type != nullptr) return *declared.type;
  if (declared.pointer) decline("variable pointers are not supported");
  reject("%{} is not the type of any data", id);
}

const Type& Declarations::storable_type(Id id) const {
  const DeclaredType& declared = declared_type(id);
  if (declared.has_handle)
    decline("images and samplers that are chosen at run time, or kept in data, are not supported");
  require(!declared.has_runtime_array, "a run-time array can only be in a buffer");
  if (declared.size > limits::kVariableScalars) {
    decline("a variable or a value is over the limit of {} scalars", limits::kVariableScalars);
  }
  return type(id);
}

const Type& Declarations::without_layout(const Type& type) {
  if (type.is_numeric()) return type;
  const Type*& plain = plain_types_[&type];
  if (plain == nullptr) plain = &shader_.types().without_layout(type);
  return *plain;
}

std::optional<DeclaredType> Declarations::read_type(const Instruction& instruction) {
  switch (instruction.opcode) {
    case OpTypeVoid:
    case OpTypeFunction: return DeclaredType{};
    case OpTypeBool: return scalar(BaseType::kBool, 1);
    case OpTypeInt: return scalar(BaseType::kInt, instruction[0], instruction[1] != 0);
    case OpTypeFloat:
      if (instruction.operands.size() > 1) decline("float encodings other than IEEE 754 are not supported");
      return scalar(BaseType::kFloat, instruction[0]);
    case OpTypeVector: {
      const Type& component = type(instruction[0]);
      require(component.is_numeric() && !component.is_vector(), "a vector's component is not a scalar");
      const uint32_t count = dimension(instruction[1]);
      return DeclaredType{.type = &numeric_type(component.value.with_components(count), component.is_signed),
                          .size = count};
    }
    case OpTypeMatrix: {
      const Type& column = type(instruction[0]);
      require(column.is_vector() && column.value.is_float(), "a matrix's column is not a vector of floats");
      const Type& matrix = shader_.types().matrix(column, dimension(instruction[1]));
      return DeclaredType{.type = &matrix, .size = matrix.scalar_count};
    }
    case OpTypeArray:
    case OpTypeRuntimeArray: return read_array(instruction);
    case OpTypeStruct: return read_struct(instruction);
    case OpTypePointer: return read_pointer(instruction);
    case OpTypeImage: return read_image(instruction);
    case OpTypeSampler: return DeclaredType{.type = &shader_.types().sampler(), .has_handle = true};
    case OpTypeSampledImage: {
      const Type& image = type(instruction[0]);
      require(image.kind == Type::Kind::kImage, "the operand is not an image type");
      return DeclaredType{.type = &shader_.types().sampled_image(image), .has_handle = true};
    }
    default: return std::nullopt;
  }
}

DeclaredType Declarations::read_array(const Instruction& instruction) {
  uint64_t length = 0;
  if (instruction.opcode == OpTypeArray) {
    const Constant& count = constant(instruction[1]);
    const ValueType count_type = count.type->value;
    require(count_type.is_int() && count_type.is_scalar() && !count.is_undefined,
            "the length is not a defined integer");
    length = count.bits[0];
    require(length != 0 && !(count.type->is_signed && sign_extend(length, count_type.bits) < 0),
            "the length is less than 1");
    if (length >= kHuge) decline("arrays of {} elements are not supported", length);
  }
  const Type& element_type = type(instruction[0]);
  const DeclaredType& element = declared_type(instruction[0]);
  DeclaredType array{.size = 0, .has_runtime_array = length == 0, .is_buffer_block = element.is_buffer_block};
  include(array, element, std::max<uint64_t>(length, 1));

  // An array of descriptors has no layout, though old compilers gave it a stride.
  const uint32_t stride =
      element.has_handle ? 0 : stride_in(module_.decorations(instruction.result), spv::Decoration::ArrayStride);
  array.type = &shader_.types().array(element_type, static_cast<uint32_t>(length), stride);
  if (stride != 0 && !element_type.without_arrays().is_block && stride <= element.last_offset) {
    decline_overlap("element");
  }
  array.last_offset = std::min(kHuge, stride * (std::max<uint64_t>(length, 1) - 1) + element.last_offset);
  return array;
}

// SPIR-V puts a matrix's layout on the member that holds it, perhaps inside arrays.
const Type& Declarations::with_matrix_layout(const Type& type, std::span<const Decoration> decorations) {
  const uint32_t stride = stride_in(decorations, spv::Decoration::MatrixStride);
  if (stride == 0) return type;
  if (type.kind == Type::Kind::kArray) {
    return shader_.types().array(with_matrix_layout(*type.element, decorations), type.length, type.stride);
  }
  if (type.kind != Type::Kind::kMatrix) return type;
  const bool row_major = find_decoration(decorations, spv::Decoration::RowMajor).has_value();
  return shader_.types().matrix(*type.element, type.length, stride, row_major);
}

DeclaredType Declarations::read_struct(const Instruction& instruction) {
  const Id id = instruction.result;
  const size_t count = instruction.operands.size();
  DeclaredType whole{.size = count == 0 ? 1U : 0U,
                     .is_buffer_block = module_.is_decorated(id, spv::Decoration::BufferBlock)};
  std::vector<std::vector<Decoration>> kept(count);
  std::vector<TypeTable::MemberDescription> members;
  for (uint32_t index = 0; index < count; ++index) {
    const std::span<const Decoration> decorations = module_.decorations(id, index);
    const Type& member = with_matrix_layout(type(instruction[index]), decorations);
    include(whole, declared_type(instruction[index]), 1);
    kept[index] = interface_decorations(decorations);
    std::erase_if(kept[index], [](const Decoration& decoration) { return decoration.kind == spv::Decoration::Offset; });
    const uint32_t offset = find_decoration(decorations, spv::Decoration::Offset).value_or(kNoOffset);
    members.push_back({&member, module_.name(id, index), offset, kept[index]});
  }
  std::set<uint32_t> offsets;
  for (const TypeTable::MemberDescription& member : members) offsets.insert(member.offset);
  offsets.erase(kNoOffset);
  for (uint32_t index = 0; index < count; ++index) {
    if (members[index].offset == kNoOffset) continue;
    const uint64_t last = members[index].offset + declared_type(instruction[index]).last_offset;
    const auto next = offsets.upper_bound(members[index].offset);
    if (next != offsets.end() && *next <= last) decline_overlap("member");
    whole.last_offset = std::max(whole.last_offset, last);
  }
  const bool is_block = whole.is_buffer_block || module_.is_decorated(id, spv::Decoration::Block);
  whole.type = &shader_.types().structure(module_.name(id), members, is_block);
  return whole;
}

DeclaredType Declarations::read_image(const Instruction& instruction) {
  const Type& component = type(instruction[0]);
  require(component.value.is_scalar() && !component.value.is_bool(), "the sampled type is not an integer or a float");
  const ImageTraits format{.dimension = spv::Dim{instruction[1]},
                           .depth = instruction[2],
                           .arrayed = instruction[3],
                           .multisampled = instruction[4],
                           .sampled = instruction[5],
                           .format = spv::ImageFormat{instruction[6]}};
  if (format.dimension > spv::Dim::SubpassData) decline("images of Dim {} are not supported", instruction[1]);
  require(format.depth <= 2 && format.arrayed <= 1 && format.multisampled <= 1 && format.sampled <= 2 &&
              format.format <= spv::ImageFormat::R64i,
          "an operand is out of range");
  return {.type = &shader_.types().image(component, format), .has_handle = true};
}

// The pointee is looked up on use, because an address may point to a struct that holds it.
DeclaredType Declarations::read_pointer(const Instruction& instruction) const {
  const spv::StorageClass storage_class{instruction[0]};
  const bool is_address = storage_class == spv::StorageClass::PhysicalStorageBuffer;
  const uint32_t stride = stride_in(module_.decorations(instruction.result), spv::Decoration::ArrayStride);
  return {.type = is_address ? &numeric_type(ValueType::integer(64)) : nullptr,
          .pointer = DeclaredType::Pointer{storage_class, instruction[1], stride}};
}

}  // namespace shakedown::spirv::reader
