// Images. A sampled one is a Wave over all the operands of the access. A storage image is memory, with a slot for each
// component of each texel, and keeps what is written to it with no conversion to its format.

#include <algorithm>
#include <array>
#include <vector>

#include "oracles/interpreter/operations.h"
#include "oracles/interpreter/wave.h"

namespace shakedown::interpreter {
namespace {

using ssa::ImageAccess;
using ssa::ImageOp;
using ssa::ImageOperand;

// Of the image, the sampler if it matters, and the way in which they are used.
uint64_t key_of(const Inputs& inputs, const ssa::ImageMode& mode, std::span<const Pointer> handles) {
  uint64_t key =
      static_cast<uint64_t>(mode.op) << 8 | static_cast<uint64_t>(mode.extension) << 1 | (mode.projective ? 1 : 0);
  const bool samples = mode.op == ImageOp::kSample || mode.op == ImageOp::kGather || mode.op == ImageOp::kQueryLod;
  for (const Pointer& handle : samples ? handles : handles.first(1)) key = hash_combine(key, handle.place.hash());
  return inputs.draw(key);
}

Scalar sample(uint64_t key, const ImageUse& access, std::span<const Vector> values, ValueType type) {
  Wave wave(key);
  for (size_t index = 0; index < values.size(); ++index) {
    // An offset means the same whether or not it is known to be constant.
    const ImageOperand role = access.roles[index];
    const auto meaning = static_cast<uint64_t>(role == ImageOperand::kConstantOffset ? ImageOperand::kOffset : role);
    wave.add(meaning * ImageAccess::kMaxOperands + index, values[index]);
  }
  return wave.result(type);
}

// From 8 to 64 on each axis, and halved at each level.
Scalar size(uint64_t key, std::span<const Vector> values) {
  const Scalar level = values.empty() ? Scalar::exact(0) : values[0].components[0];
  if (!level.is_exact()) return without_bits(level);
  return Scalar::exact(std::max<uint64_t>((8 + key % 57) >> level.bits % 8, 1));
}

Scalar texture_component(uint64_t key, const ImageUse& access, std::span<const Vector> values, ValueType type) {
  switch (access.mode.op) {
    case ImageOp::kQuerySize: return size(key, values);
    case ImageOp::kQueryLevels: return Scalar::exact(1 + key % 4);
    case ImageOp::kQuerySamples: return Scalar::exact(1U << key % 3);
    default: return sample(key, access, values, type);
  }
}

// The first components of the texel that a storage access names, as many as `type` has.
Pointer texel_pointer(Invocation& invocation, const ImageUse& access, const Operands& operands, ValueType type) {
  std::array<uint64_t, kMaxComponents> position{};
  uint64_t sample = 0;
  for (size_t index = 0; index < operands.values.size(); ++index) {
    const ImageOperand role = access.roles[index];
    if (role == ImageOperand::kData) continue;
    const Vector& value = operands.values[index];
    for (unsigned axis = 0; axis < value.type.components; ++axis) {
      const uint64_t bits = invocation.decide(value.components[axis], "a texel's coordinate");
      (role == ImageOperand::kSample || role == ImageOperand::kLod ? sample : position[axis]) += bits;
    }
  }
  const Texel texel = {position[0], position[1], position[2], sample};
  const Place& image = operands.pointers[0].place;
  return {.type = &numeric_type(type), .place = image.at(texel.offset(0))};
}

std::span<const Vector> data_of(const ImageUse& access, std::span<const Vector> values) {
  size_t first = 0;
  while (first < values.size() && access.roles[first] != ImageOperand::kData) ++first;
  return values.subspan(first);
}

// A read at a coordinate that is not known gives a texel that is not, and the run can go on.
const Scalar* inexact_component(std::span<const Vector> values) {
  const Scalar* worst = nullptr;
  for (const Vector& value : values) {
    for (const Scalar& scalar : value.scalars()) {
      if (scalar.is_undefined()) return &scalar;
      if (!scalar.is_exact()) worst = &scalar;
    }
  }
  return worst;
}

void read_texel(Invocation& invocation, const ImageUse& access, const Operands& operands, Vector& result) {
  if (const Scalar* inexact = inexact_component(operands.values)) {
    result.components.fill(without_bits(*inexact));
  } else {
    invocation.load(texel_pointer(invocation, access, operands, result.type), result);
  }
}

// How many components of a coordinate count. SPIR-V allows more after them.
unsigned used_components(const ssa::ImageMode& mode, const Type& handle) {
  const ImageTraits& format = (handle.kind == Type::Kind::kSampledImage ? *handle.element : handle).image;
  const bool is_cube = format.dimension == spv::Dim::Cube;
  const bool is_line = format.dimension == spv::Dim::Dim1D || format.dimension == spv::Dim::Buffer;
  const unsigned axes = is_line ? 1 : is_cube || format.dimension == spv::Dim::Dim3D ? 3 : 2;
  // A storage cube has its face and its layer in one component.
  const bool has_layer = format.arrayed != 0 && mode.op != ImageOp::kQueryLod &&
                         (!is_cube || mode.op == ImageOp::kSample || mode.op == ImageOp::kGather);
  return axes + (has_layer ? 1 : 0) + (mode.projective ? 1 : 0);
}

}  // namespace

void run_image_access(Invocation& invocation, const ImageUse& access, const Operands& operands, Vector& result) {
  if (!operands.values.empty() && access.roles[0] == ImageOperand::kCoordinate) {
    const unsigned used = used_components(access.mode, *operands.pointers[0].type);
    if (used < operands.values[0].type.components) {
      std::vector<Vector> values(operands.values.begin(), operands.values.end());
      values[0].type = values[0].type.with_components(used);
      return run_image_access(invocation, access, {values, operands.pointers}, result);
    }
  }
  const ssa::ImageMode& mode = access.mode;
  const std::span<const Vector> data = data_of(access, operands.values);
  if (mode.op == ImageOp::kWrite) {
    invocation.store(texel_pointer(invocation, access, operands, data[0].type), data[0]);
  } else if (mode.op == ImageOp::kAtomic) {
    const ValueType type = result.type.is_void() ? data[0].type : result.type;
    run_atomic(invocation, mode.atomic.op, texel_pointer(invocation, access, operands, type), data, result);
  } else if (mode.op == ImageOp::kRead && !mode.gives_residency) {
    read_texel(invocation, access, operands, result);
  } else {
    const uint64_t key = key_of(invocation.inputs(), mode, operands.pointers);
    for (unsigned component = 0; component < result.type.components; ++component) {
      result.components[component] =
          texture_component(hash_combine(key, component), access, operands.values, result.type.element());
    }
  }
}

}  // namespace shakedown::interpreter
