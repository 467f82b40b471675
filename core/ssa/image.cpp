#include "core/ssa/image.h"

#include <utility>

namespace shakedown::ssa {

std::string_view name_of(ImageOp op) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"image_sample", "image_gather", "image_fetch", "image_read", "image_write",
                                       "image_atomic", "image_size", "image_lod", "image_levels", "image_samples"});
  return kNames[std::to_underlying(op)];
}

std::string_view name_of(ImageOperand role) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"coordinate", "reference", "component", "data", "bias", "lod", "gradient_x", "gradient_y", "constant_offset",
       "offset", "gather_offset", "sample", "min_lod"});
  return kNames[std::to_underlying(role)];
}

ImageAccess::ImageAccess(const ImageMode& mode, ValueType type, std::span<const Argument> arguments)
    : Instruction(kKind, type), mode_(mode) {
  SHAKEDOWN_ASSERT(arguments.size() <= kMaxOperands);
  for (size_t index = 0; index < arguments.size(); ++index) roles_[index] = arguments[index].role;
}

const Type& ImageAccess::image_type() const {
  const Type& handle = image().type();
  return handle.kind == Type::Kind::kSampledImage ? *handle.element : handle;
}

Value* ImageAccess::find(ImageOperand role) const {
  for (size_t index = 0; index < operands().size(); ++index) {
    if (roles_[index] == role) return &operand(index).value();
  }
  return nullptr;
}

Effect ImageAccess::image_effect() const {
  switch (mode_.op) {
    case ImageOp::kWrite:
    case ImageOp::kAtomic: return Effect::kWrites;
    case ImageOp::kRead: return Effect::kReads;
    case ImageOp::kQueryLod: return Effect::kConvergent;
    case ImageOp::kSample:
      return find(ImageOperand::kLod) != nullptr || find(ImageOperand::kGradientX) != nullptr ? Effect::kPure
                                                                                              : Effect::kConvergent;
    case ImageOp::kGather: return find(ImageOperand::kBias) != nullptr ? Effect::kConvergent : Effect::kPure;
    default: return Effect::kPure;
  }
}

}  // namespace shakedown::ssa
