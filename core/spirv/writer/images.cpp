// Image accesses. Each loads its image and sampler afresh, as a sampled image may not leave the block that made it.

#include <algorithm>

#include "core/spirv/writer/function_writer.h"

namespace shakedown::spirv::writing {
namespace {

using spv::Op;
using ssa::ImageOp;
using Role = ssa::ImageOperand;
using Mask = spv::ImageOperandsMask;

// The optional operands, with the bit that announces each. The others are in fixed places.
struct OptionalOperand {
  Role role;
  Mask bit;
  spv::Capability capability = spv::Capability::Shader;
};

constexpr auto kOptionalOperands = std::to_array<OptionalOperand>({
    {Role::kBias, Mask::Bias},
    {Role::kLod, Mask::Lod},
    {Role::kGradientX, Mask::Grad},
    {Role::kGradientY, Mask::Grad},
    {Role::kConstantOffset, Mask::ConstOffset},
    {Role::kOffset, Mask::Offset, spv::Capability::ImageGatherExtended},
    {Role::kGatherOffset, Mask::ConstOffsets, spv::Capability::ImageGatherExtended},
    {Role::kSample, Mask::Sample},
    {Role::kMinLod, Mask::MinLod, spv::Capability::MinLod},
});

constexpr std::array kExtensionBits = {Mask::MaskNone, Mask::SignExtend, Mask::ZeroExtend};
constexpr size_t kGatherOffsets = 4;

bool has(const ssa::ImageAccess& access, Role role) { return access.find(role) != nullptr; }
bool is_query(ImageOp op) { return op >= ImageOp::kQuerySize; }
bool needs_sampler(ImageOp op) { return op == ImageOp::kSample || op == ImageOp::kGather || op == ImageOp::kQueryLod; }

// Both the plain and the sparse sampling instructions come as eight opcodes in a row.
Op sample_opcode(const ssa::ImageAccess& access) {
  const Op first = access.mode().gives_residency ? Op::OpImageSparseSampleImplicitLod : Op::OpImageSampleImplicitLod;
  const bool is_explicit = has(access, Role::kLod) || has(access, Role::kGradientX);
  return static_cast<Op>(std::to_underlying(first) + (is_explicit ? 1 : 0) + (has(access, Role::kReference) ? 2 : 0) +
                         (access.mode().projective ? 4 : 0));
}

Op opcode_of(const ssa::ImageAccess& access) {
  const bool sparse = access.mode().gives_residency;
  switch (access.mode().op) {
    case ImageOp::kSample: return sample_opcode(access);
    case ImageOp::kGather:
      if (has(access, Role::kReference)) return sparse ? Op::OpImageSparseDrefGather : Op::OpImageDrefGather;
      return sparse ? Op::OpImageSparseGather : Op::OpImageGather;
    case ImageOp::kFetch: return sparse ? Op::OpImageSparseFetch : Op::OpImageFetch;
    case ImageOp::kRead: return sparse ? Op::OpImageSparseRead : Op::OpImageRead;
    case ImageOp::kWrite: return Op::OpImageWrite;
    case ImageOp::kAtomic: return Op::OpImageTexelPointer;
    case ImageOp::kQuerySize: return has(access, Role::kLod) ? Op::OpImageQuerySizeLod : Op::OpImageQuerySize;
    case ImageOp::kQueryLod: return Op::OpImageQueryLod;
    case ImageOp::kQueryLevels: return Op::OpImageQueryLevels;
    case ImageOp::kQuerySamples: return Op::OpImageQuerySamples;
  }
  fail("unknown image operation");
}

}  // namespace

// An image or a sampled image, whichever the instruction takes.
Id FunctionWriter::image_operand(const ssa::ImageAccess& access) {
  const Place place = place_of(access.image());
  const bool is_combined = place.type->kind == Type::Kind::kSampledImage;
  const bool takes_combined = needs_sampler(access.mode().op);
  const Id loaded = mark(load(place), place.non_uniform);
  if (is_combined && takes_combined && access.sampler() == nullptr) return loaded;

  const Id image_type = declarations_.type_id(access.image_type(), Layout::kDrop);
  const Id image = is_combined ? mark(emit(Op::OpImage, image_type, loaded), place.non_uniform) : loaded;
  if (!takes_combined) return image;

  const Place sampler_place = place_of(*access.sampler());
  const Id sampler = mark(load(sampler_place), sampler_place.non_uniform);
  return mark(emit(Op::OpSampledImage, declarations_.sampled_image_type(image_type), image, sampler),
              place.non_uniform || sampler_place.non_uniform);
}

Id FunctionWriter::gather_offsets(std::span<const ssa::Use> offsets) {
  std::array<Id, kGatherOffsets> ids{};
  for (size_t index = 0; index < ids.size(); ++index) ids[index] = id_with_sign(offsets[index].value(), true);
  const Id type = declarations_.array_type(declarations_.type_id(offsets[0].type(), true), kGatherOffsets);
  return declarations_.composite(type, ids);
}

// All that follows the result: the image, the fixed operands, and then a mask and the optional ones, if there are any.
std::vector<uint32_t> FunctionWriter::image_operands(const ssa::ImageAccess& access) {
  std::vector<uint32_t> words = {image_operand(access)};
  std::vector<uint32_t> optional;
  Mask mask = kExtensionBits[std::to_underlying(access.mode().extension)];
  for (size_t index = 0; index < access.operands().size(); ++index) {
    const Role role = access.role(index);
    const ssa::Value& value = access.operand(index).value();
    const auto* row = std::ranges::find(kOptionalOperands, role, &OptionalOperand::role);
    if (row == kOptionalOperands.end() || is_query(access.mode().op)) {
      words.push_back(id_with_sign(value, role == Role::kData && access.image_type().element->is_signed));
      continue;
    }
    mask = mask | row->bit;
    declarations_.requirements().add(row->capability);
    if (role == Role::kGatherOffset) {
      optional.push_back(gather_offsets(access.operands().subspan(index, kGatherOffsets)));
      index += kGatherOffsets - 1;
    } else {
      optional.push_back(id_with_sign(value, role == Role::kConstantOffset || role == Role::kOffset));
    }
  }
  if (mask != Mask::MaskNone) words.push_back(std::to_underlying(mask));
  words.insert(words.end(), optional.begin(), optional.end());
  return words;
}

Id FunctionWriter::write_image_atomic(const ssa::ImageAccess& access) {
  const Place place = place_of(access.image());
  const Type& texel = *access.image_type().element;
  const Id type = declarations_.pointer_type(spv::StorageClass::Image, declarations_.type_id(texel, Layout::kDrop));
  const Id image = pointer_to(place);
  const Id coordinate = id_of(*access.find(Role::kCoordinate));
  const Id sample = has(access, Role::kSample) ? id_of(*access.find(Role::kSample)) : declarations_.constant(0);
  const Id pointer = mark(emit(opcode_of(access), type, image, coordinate, sample), place.non_uniform);

  const ssa::AtomicMode& mode = access.mode().atomic;
  return write_atomic(mode, pointer, texel, access.operands().subspan(1, ssa::info(mode.op).data_count));
}

Id FunctionWriter::write_image_access(const ssa::ImageAccess& access) {
  const ssa::ImageMode& mode = access.mode();
  if (mode.op == ImageOp::kAtomic) return write_image_atomic(access);

  const Op opcode = opcode_of(access);
  declarations_.requirements().add_for(opcode);
  const std::vector<uint32_t> words = image_operands(access);
  const std::span<const uint32_t> operands = words;
  if (mode.op == ImageOp::kWrite) {
    code_.add(opcode, operands);
    return 0;
  }
  if (is_query(mode.op)) return emit(opcode, declarations_.type_id(access.type()), operands);

  // A texel has the signedness of the image.
  const Type& component = *access.image_type().element;
  if (!mode.gives_residency) {
    const Id texel = emit(opcode, declarations_.type_id(access.type(), component.is_signed), operands);
    return drop_sign(texel, access.type(), component.is_signed);
  }
  const bool is_comparison = mode.op == ImageOp::kSample && has(access, Role::kReference);
  const Id texel_type =
      declarations_.type_id(component.value.with_components(is_comparison ? 1 : 4), component.is_signed);
  const Id code_type = declarations_.type_id(access.type());
  const Id pair = emit(opcode, declarations_.pair_type(code_type, texel_type), operands);
  return emit(Op::OpCompositeExtract, code_type, pair, 0U);
}

}  // namespace shakedown::spirv::writing
