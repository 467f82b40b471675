// Reads image instructions. A sparse access becomes two: one for the residency code, and one for the texel.

#include <algorithm>
#include <array>

#include "core/spirv/reader/instructions.h"

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;
using enum ssa::ImageOperand;
using ssa::ImageOp;
using Mask = spv::ImageOperandsMask;
using Arguments = std::vector<ssa::ImageAccess::Argument>;

struct Form {
  enum Flag : uint8_t { kProjective = 1 << 0, kSparse = 1 << 1, kExplicitLod = 1 << 2 };

  spv::Op opcode;
  ImageOp op;
  std::string_view operands;  // Between the image and the mask; see kRoles.
  uint8_t flags = 0;

  bool has(Flag flag) const { return (flags & flag) != 0; }
};

constexpr std::string_view kRoleLetters = "crgdl";
constexpr std::array kRoles = {kCoordinate, kReference, kComponent, kData, kLod};

constexpr auto kForms = std::to_array<Form>({
    {OpImageSampleImplicitLod, ImageOp::kSample, "c"},
    {OpImageSampleExplicitLod, ImageOp::kSample, "c", Form::kExplicitLod},
    {OpImageSampleDrefImplicitLod, ImageOp::kSample, "cr"},
    {OpImageSampleDrefExplicitLod, ImageOp::kSample, "cr", Form::kExplicitLod},
    {OpImageSampleProjImplicitLod, ImageOp::kSample, "c", Form::kProjective},
    {OpImageSampleProjExplicitLod, ImageOp::kSample, "c", Form::kProjective | Form::kExplicitLod},
    {OpImageSampleProjDrefImplicitLod, ImageOp::kSample, "cr", Form::kProjective},
    {OpImageSampleProjDrefExplicitLod, ImageOp::kSample, "cr", Form::kProjective | Form::kExplicitLod},
    {OpImageGather, ImageOp::kGather, "cg"},
    {OpImageDrefGather, ImageOp::kGather, "cr"},
    {OpImageFetch, ImageOp::kFetch, "c"},
    {OpImageRead, ImageOp::kRead, "c"},
    {OpImageWrite, ImageOp::kWrite, "cd"},
    {OpImageQuerySize, ImageOp::kQuerySize, ""},
    {OpImageQuerySizeLod, ImageOp::kQuerySize, "l"},
    {OpImageQueryLod, ImageOp::kQueryLod, "c"},
    {OpImageQueryLevels, ImageOp::kQueryLevels, ""},
    {OpImageQuerySamples, ImageOp::kQuerySamples, ""},
    {OpImageSparseSampleImplicitLod, ImageOp::kSample, "c", Form::kSparse},
    {OpImageSparseSampleExplicitLod, ImageOp::kSample, "c", Form::kSparse | Form::kExplicitLod},
    {OpImageSparseSampleDrefImplicitLod, ImageOp::kSample, "cr", Form::kSparse},
    {OpImageSparseSampleDrefExplicitLod, ImageOp::kSample, "cr", Form::kSparse | Form::kExplicitLod},
    {OpImageSparseGather, ImageOp::kGather, "cg", Form::kSparse},
    {OpImageSparseDrefGather, ImageOp::kGather, "cr", Form::kSparse},
    {OpImageSparseFetch, ImageOp::kFetch, "c", Form::kSparse},
    {OpImageSparseRead, ImageOp::kRead, "c", Form::kSparse},
});

// The optional operands, in the order of their bits.
constexpr auto kOptionalOperands = std::to_array<std::pair<Mask, ssa::ImageOperand>>({
    {Mask::Bias, kBias},
    {Mask::Lod, kLod},
    {Mask::Grad, kGradientX},
    {Mask::Grad, kGradientY},
    {Mask::ConstOffset, kConstantOffset},
    {Mask::Offset, kOffset},
    {Mask::ConstOffsets, kGatherOffset},
    {Mask::Sample, kSample},
    {Mask::MinLod, kMinLod},
});

// Those, the hints and the bits of the Vulkan memory model, whose operands come last and are dropped.
constexpr uint32_t kKnownBits = 2 * std::to_underlying(Mask::Nontemporal) - 1;

bool has(uint32_t mask, Mask bit) { return (mask & std::to_underlying(bit)) != 0; }

bool uses_sampler(ImageOp op) { return op == ImageOp::kSample || op == ImageOp::kGather || op == ImageOp::kQueryLod; }

const Type& image_type(const ssa::Path& path) {
  return path.type->kind == Type::Kind::kSampledImage ? *path.type->element : *path.type;
}

// The components of a coordinate, an offset or a gradient, without a layer.
unsigned axis_count(const ImageTraits& format) {
  switch (format.dimension) {
    case spv::Dim::Dim1D:
    case spv::Dim::Buffer: return 1;
    case spv::Dim::Dim3D:
    case spv::Dim::Cube: return 3;
    default: return 2;
  }
}

bool fits_coordinate(const ssa::ImageMode& mode, const ImageTraits& format, ValueType type) {
  // A storage cube has its face and its layer in one component.
  const bool has_layer = format.arrayed != 0 && mode.op != ImageOp::kQueryLod &&
                         (format.dimension != spv::Dim::Cube || uses_sampler(mode.op));
  const unsigned needed = axis_count(format) + (has_layer ? 1 : 0) + (mode.projective ? 1 : 0);
  return type.components >= needed && (uses_sampler(mode.op) ? type.is_float() : type.is_int());
}

bool fits(const ssa::ImageMode& mode, const Type& image, ssa::ImageOperand role, ValueType type) {
  const bool has_axes = type.components == axis_count(image.image);
  switch (role) {
    case kCoordinate: return fits_coordinate(mode, image.image, type);
    case kData: return type.element() == image.element->value;
    case kReference:
    case kBias:
    case kMinLod: return uses_sampler(mode.op) && type.is_float() && type.is_scalar();
    case kLod: return type.is_scalar() && (uses_sampler(mode.op) ? type.is_float() : type.is_int());
    case kGradientX:
    case kGradientY: return mode.op == ImageOp::kSample && type.is_float() && has_axes;
    case kConstantOffset:
    case kOffset: return type.is_int() && has_axes;
    case kGatherOffset: return mode.op == ImageOp::kGather && type.is_int() && type.components == 2;
    case kComponent:
    case kSample: return type.is_int() && type.is_scalar();
  }
  fail("unknown role of an image operand");
}

bool fits_result(ImageOp op, const Type& image, bool compares, ValueType type) {
  const bool is_texel = type.element() == image.element->value;
  switch (op) {
    case ImageOp::kSample: return is_texel && type.components == (compares ? 1 : 4);
    case ImageOp::kGather:
    case ImageOp::kFetch: return is_texel && type.components == 4;
    case ImageOp::kQuerySize: {
      const unsigned axes = image.image.dimension == spv::Dim::Cube ? 2 : axis_count(image.image);
      return type.is_int() && type.components == axes + image.image.arrayed;
    }
    case ImageOp::kQueryLod: return type.is_float() && type.components == 2;
    case ImageOp::kQueryLevels:
    case ImageOp::kQuerySamples: return type.is_int() && type.is_scalar();
    default: return is_texel;
  }
}

void check_arguments(const ssa::ImageMode& mode, const Type& image, const Arguments& arguments) {
  require(arguments.size() <= ssa::ImageAccess::kMaxOperands, "the image operands cannot be used together");
  for (const auto& [role, value] : arguments) {
    if (!fits(mode, image, role, value->type())) {
      reject("{} does not fit as the {} operand", to_string(value->type()), name_of(role));
    }
  }
}

// The image, and the sampler if it is apart.
std::vector<ssa::Path> read_handles(Frame& frame, Id id, Type::Kind kind) {
  const Datum handle = frame.datum(id);
  if (handle.type->kind != kind) reject("%{} is {}, which this cannot use", id, to_string(*handle.type));
  const auto* parts = handle.as<Datum::Parts>();
  if (parts == nullptr) return {std::get<ssa::Path>(handle.form)};
  return {std::get<ssa::Path>((**parts)[0].form), std::get<ssa::Path>((**parts)[1].form)};
}

void add_optional(Frame& frame, ssa::ImageOperand role, Id id, Arguments& arguments) {
  if (role != kConstantOffset && role != kGatherOffset) {
    arguments.push_back({role, &frame.value(id)});
    return;
  }
  const Constant& constant = frame.declarations().constant(id);
  const auto add = [&](const Constant& offset) {
    require(offset.type->is_numeric(), "a constant offset is not a scalar or a vector");
    arguments.push_back({role, &frame.builder().constant(offset.value())});
  };
  if (role == kConstantOffset) {
    add(constant);
    return;
  }
  require(constant.type->kind == Type::Kind::kArray && constant.type->length == 4, "ConstOffsets is not an array of 4");
  for (uint32_t index = 0; index < 4; ++index) add(constant.part(index));
}

uint32_t read_mask(const Form& form, const Instruction& instruction) {
  const Words rest = instruction.from(1 + form.operands.size());
  const uint32_t mask = rest.empty() ? 0 : rest[0];
  if ((mask & ~kKnownBits) != 0) decline("the image operands {:#x} are not supported", mask & ~kKnownBits);
  require(mask == 0 || form.op < ImageOp::kQuerySize, "a query takes no image operands");
  const int lod_count = (has(mask, Mask::Lod) ? 1 : 0) + (has(mask, Mask::Grad) ? 1 : 0);
  require(form.op != ImageOp::kSample || lod_count == (form.has(Form::kExplicitLod) ? 1 : 0),
          "an explicit level of detail needs one of Lod and Grad, and an implicit one neither");
  return mask;
}

void read_access(Frame& frame, const Instruction& instruction, const Form& form) {
  const std::vector<ssa::Path> handles =
      read_handles(frame, instruction[0], uses_sampler(form.op) ? Type::Kind::kSampledImage : Type::Kind::kImage);
  const Type& image = image_type(handles[0]);
  const uint32_t mask = read_mask(form, instruction);
  ssa::ImageMode mode{.op = form.op, .projective = form.has(Form::kProjective)};
  if (has(mask, Mask::SignExtend)) mode.extension = ssa::TexelExtension::kSign;
  if (has(mask, Mask::ZeroExtend)) mode.extension = ssa::TexelExtension::kZero;

  Arguments arguments;
  size_t next = 1;
  for (const char letter : form.operands) {
    arguments.push_back({kRoles[kRoleLetters.find(letter)], &frame.value(instruction[next++])});
  }
  for (const auto& [bit, role] : kOptionalOperands) {
    if (has(mask, bit)) add_optional(frame, role, instruction[++next], arguments);
  }
  check_arguments(mode, image, arguments);

  ssa::Builder& builder = frame.builder();
  if (form.op == ImageOp::kWrite) {
    builder.image(mode, {}, handles, arguments);
    return;
  }
  const bool is_sparse = form.has(Form::kSparse);
  const ValueType type = is_sparse ? pair_types(frame, instruction).second : frame.result_type(instruction);
  require(fits_result(form.op, image, form.operands.contains('r'), type), "the result type does not fit the image");
  ssa::Value& result = builder.image(mode, type, handles, arguments);
  if (is_sparse) {
    mode.gives_residency = true;
    define_pair(frame, instruction, builder.image(mode, ValueType::integer(32), handles, arguments), result);
  } else {
    frame.define(instruction, result);
  }
}

void read_sampled_image(Frame& frame, const Instruction& instruction) {
  const Type& type = frame.declarations().type(instruction.type);
  require(type.kind == Type::Kind::kSampledImage, "the result type is not a sampled image");
  const Datum image(read_handles(frame, instruction[0], Type::Kind::kImage)[0]);
  const Datum sampler(read_handles(frame, instruction[1], Type::Kind::kSampler)[0]);
  frame.define(instruction, {type, {image, sampler}});
}

// The image of a combined descriptor has no place of its own, so it keeps that of the descriptor.
void read_image_of(Frame& frame, const Instruction& instruction) {
  Datum image(read_handles(frame, instruction[0], Type::Kind::kSampledImage)[0]);
  image.type = frame.datum(instruction[0]).type->element;
  frame.define(instruction, image);
}

void read_texel_pointer(Frame& frame, const Instruction& instruction) {
  HandleVariable* variable = frame.handle_variable(instruction[0]);
  const Datum image = variable != nullptr ? load_handle(frame, *variable) : Datum(frame.pointer(instruction[0]));
  require(image.type->kind == Type::Kind::kImage, "the operand is not a pointer to an image");
  TexelPointer texel{std::get<ssa::Path>(image.form), instruction[1], instruction[2]};
  texel.image.non_uniform |= frame.module().is_decorated(instruction.result, spv::Decoration::NonUniform);
  frame.define_as(instruction, texel);
}

}  // namespace

ValueType texel_component_type(const ssa::Path& image) { return image_type(image).element->value; }

ssa::Value& read_image_atomic(Frame& frame, const TexelPointer& texel, const ssa::AtomicMode& mode,
                              std::span<const ssa::Source> data) {
  const Type& image = image_type(texel.image);
  const ssa::ImageMode image_mode{.op = ImageOp::kAtomic, .atomic = mode};
  Arguments arguments = {{kCoordinate, &frame.value(texel.coordinate)}};
  for (const ssa::Source& operand : data) arguments.push_back({kData, operand.value});
  if (image.image.multisampled != 0) arguments.push_back({kSample, &frame.value(texel.sample)});
  check_arguments(image_mode, image, arguments);
  const ValueType result = mode.op == ssa::AtomicOp::kStore ? ValueType{} : image.element->value;
  return frame.builder().image(image_mode, result, {&texel.image, 1}, arguments);
}

bool read_image_access(Frame& frame, const Instruction& instruction) {
  switch (instruction.opcode) {
    case OpSampledImage: read_sampled_image(frame, instruction); return true;
    case OpImage: read_image_of(frame, instruction); return true;
    case OpImageTexelPointer: read_texel_pointer(frame, instruction); return true;
    default: break;
  }
  const auto* form = std::ranges::find(kForms, instruction.opcode, &Form::opcode);
  if (form != kForms.end()) read_access(frame, instruction, *form);
  return form != kForms.end();
}

}  // namespace shakedown::spirv::reader
