// Sampling, reading, writing and querying images. The image and the sampler are named by derefs, never by values.

#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/ssa/instructions.h"

namespace shakedown::ssa {

enum class ImageOp : uint8_t {
  kSample,  // With neither a lod nor gradients, it takes derivatives.
  kGather,
  kFetch,
  kRead,
  kWrite,
  kAtomic,
  kQuerySize,  // With a lod or without.
  kQueryLod,
  kQueryLevels,
  kQuerySamples,
};

// What an operand means. Operands come in this order, which is also SPIR-V's.
enum class ImageOperand : uint8_t {
  kCoordinate,
  kReference,  // For a depth comparison.
  kComponent,  // To gather.
  kData,       // The texel to write, or an atomic's data operands.
  kBias,
  kLod,
  kGradientX,
  kGradientY,
  kConstantOffset,  // A Constant.
  kOffset,
  kGatherOffset,  // A Constant; there are four or none.
  kSample,
  kMinLod,
};

std::string_view name_of(ImageOp op);
std::string_view name_of(ImageOperand role);

// How the components of an integer texel are widened, where the module says so.
enum class TexelExtension : uint8_t { kNone, kSign, kZero };

struct ImageMode {
  ImageOp op = ImageOp::kSample;
  bool projective = false;
  bool gives_residency = false;  // The result is the residency code of a sparse access, and not the texel.
  TexelExtension extension = TexelExtension::kNone;
  AtomicMode atomic = {};

  bool operator==(const ImageMode&) const = default;
};

class ImageAccess : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kImage;
  static constexpr size_t kMaxOperands = 12;

  struct Argument {
    ImageOperand role;
    Value* value;
  };

  ImageAccess(const ImageMode& mode, ValueType type, std::span<const Argument> arguments);

  const ImageMode& mode() const { return mode_; }

  // An image, or a sampled image, which brings its own sampler unless there is a sampler() as well.
  const Deref& image() const { return derefs()[0]; }
  const Deref* sampler() const { return derefs().size() > 1 ? &derefs()[1] : nullptr; }
  const Type& image_type() const;

  ImageOperand role(size_t operand) const { return roles_[operand]; }
  Value* find(ImageOperand role) const;  // The first with that role, or null.

 private:
  friend class Instruction;

  Effect image_effect() const;

  ImageMode mode_;
  std::array<ImageOperand, kMaxOperands> roles_{};
};

}  // namespace shakedown::ssa
