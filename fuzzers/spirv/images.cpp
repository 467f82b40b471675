// Sampling, fetching and querying images, and reading and writing storage images. Each statement makes an access and
// often one or two that differ from it a little, which opt_cse must tell apart.

#include <array>
#include <utility>

#include "fuzzers/spirv/function.h"

namespace shakedown::fuzz::spirv {
namespace {

struct ImageKind {
  spv::Dim dim;
  uint32_t is_arrayed;
  unsigned axes;  // Of a coordinate, without the layer.
  unsigned size_components;
};

constexpr auto kImageKinds = std::to_array<ImageKind>({
    {spv::Dim2D, 0, 2, 2},
    {spv::Dim2D, 0, 2, 2},
    {spv::Dim2D, 1, 2, 3},
    {spv::Dim3D, 0, 3, 3},
    {spv::DimCube, 0, 3, 2},
});

// One image and its operands, and the accesses that can be made with them.
class Sampling {
 public:
  Sampling(Expressions& expressions, Interface& interface)
      : expressions_(expressions), module_(expressions.module()), swarm_(expressions.swarm()), interface_(interface) {}

  Value access() {
    if (swarm_.percent(30)) index_ = expressions_.below(kInt, kDescriptors, swarm_.between(-1, 0));
    if (swarm_.percent(20)) lod_ = expressions_.value(kFloat, 0);
    using Access = Value (Sampling::*)();
    return (this->*swarm_.one_of<Access>({&Sampling::sample, &Sampling::sample, &Sampling::sample, &Sampling::gather,
                                          &Sampling::fetch, &Sampling::query}))();
  }

 private:
  static constexpr unsigned kDescriptors = 2;

  Id descriptor(Id type, Id index) {
    const Id array = module_.array(type, kDescriptors);
    module_.require(spv::CapabilitySampledImageArrayDynamicIndexing);
    const Id pointer = expressions_.emit(spv::OpAccessChain, module_.pointer(spv::StorageClassUniformConstant, type),
                                         {interface_.descriptor(array), index});
    return expressions_.emit(spv::OpLoad, type, {pointer});
  }

  Id sampled_image() {
    const Id type = module_.declare(spv::OpTypeSampledImage, 0, {image_type_});
    if (is_combined_) return descriptor(type, index_);
    const Id sampler =
        descriptor(module_.declare(spv::OpTypeSampler, 0, {}), expressions_.below(kInt, kDescriptors, -1));
    return expressions_.emit(spv::OpSampledImage, type, {image(), sampler});
  }

  Id image() {
    return is_combined_ ? expressions_.emit(spv::OpImage, image_type_, {sampled_image()})
                        : descriptor(image_type_, index_);
  }

  // The mask, and what it announces.
  void add_extras(Operands& operands, uint32_t mask, Operands extras) {
    if (kind_.dim != spv::DimCube && swarm_.percent(25)) {
      mask |= spv::ImageOperandsConstOffsetMask;
      extras.push_back(expressions_.below(kInt.wide(kind_.axes), 4, -1));
    }
    if (mask != 0) operands.push_back(mask);
    operands.insert(operands.end(), extras.begin(), extras.end());
  }

  Value sample() {
    const bool is_explicit = interface_.stage() != Stage::kFragment || swarm_.percent(40);
    const bool compares = texel_.is_float() && kind_.dim != spv::Dim3D && swarm_.percent(25);
    const bool projects = kind_.dim == spv::Dim2D && kind_.is_arrayed == 0 && swarm_.percent(20);
    Operands operands = {0, projects ? expressions_.convert(coordinate_, kFloat.wide(3)) : coordinate_.id};
    if (compares) operands.push_back(lod_);
    if (is_explicit && swarm_.percent(30)) {
      const Numeric slope = kFloat.wide(kind_.axes);
      add_extras(operands, spv::ImageOperandsGradMask, {expressions_.value(slope, 0), expressions_.value(slope, 0)});
    } else if (is_explicit || swarm_.percent(40)) {
      add_extras(operands, is_explicit ? spv::ImageOperandsLodMask : spv::ImageOperandsBiasMask, {lod_});
    } else {
      add_extras(operands, 0, {});
    }
    operands[0] = sampled_image();
    // The eight opcodes count through these three choices.
    const uint32_t opcode =
        spv::OpImageSampleImplicitLod + (is_explicit ? 1 : 0) + (compares ? 2 : 0) + (projects ? 4 : 0);
    return result(static_cast<spv::Op>(opcode), compares ? kFloat : texel_, std::move(operands));
  }

  Value gather() {
    if (kind_.dim == spv::Dim3D) return sample();
    const bool compares = texel_.is_float() && swarm_.percent(25);
    Operands operands = {sampled_image(), coordinate_.id, compares ? lod_ : expressions_.below(kInt, 4, -1)};
    add_extras(operands, 0, {});
    return result(compares ? spv::OpImageDrefGather : spv::OpImageGather, texel_, std::move(operands));
  }

  Value fetch() {
    if (kind_.dim == spv::DimCube) return sample();
    Operands operands = {image(), expressions_.below(kInt.wide(coordinate_.type.components), 2, 0)};
    add_extras(operands, spv::ImageOperandsLodMask, {module_.constant(kInt, 0)});
    return result(spv::OpImageFetch, texel_, std::move(operands));
  }

  Value query() {
    module_.require(spv::CapabilityImageQuery);
    if (swarm_.percent(30)) return result(spv::OpImageQueryLevels, kInt, {image()});
    if (interface_.stage() == Stage::kFragment && swarm_.percent(40)) {
      const Id coordinate = expressions_.convert(coordinate_, kFloat.wide(kind_.axes));
      return result(spv::OpImageQueryLod, kFloat.wide(2), {sampled_image(), coordinate});
    }
    return result(spv::OpImageQuerySizeLod, kInt.wide(kind_.size_components),
                  {image(), expressions_.below(kInt, 2, -1)});
  }

  Value result(spv::Op opcode, Numeric type, Operands operands) {
    return {expressions_.emit(opcode, type, std::move(operands)), type};
  }

  Value any_value(Numeric type) { return {expressions_.value(type, swarm_.between(0, 1)), type}; }

  Expressions& expressions_;
  Module& module_;
  Swarm& swarm_;
  Interface& interface_;
  ImageKind kind_ = swarm_.pick(kImageKinds);
  Numeric texel_ = swarm_.one_of({kFloat, kFloat, kInt, kUint}).wide(4);
  Id image_type_ =
      module_.declare(spv::OpTypeImage, 0,
                      {module_.type(texel_.scalar()), kind_.dim, 0, kind_.is_arrayed, 0, 1, spv::ImageFormatUnknown});
  bool is_combined_ = swarm_.percent(60);
  Id index_ = module_.constant(kInt, 0);
  Value coordinate_ = any_value(kFloat.wide(kind_.axes + kind_.is_arrayed));
  Id lod_ = any_value(kFloat).id;
};

}  // namespace

void FunctionWriter::sample_image() {
  if (interface_ == nullptr) return;
  Sampling sampling(expressions_, *interface_);
  for (int count = swarm_.between(1, 3); count > 0; --count) write_output(sampling.access(), /*is_exact=*/false);
}

void FunctionWriter::use_storage_image() {
  if (interface_ == nullptr) return;
  const Numeric texel = swarm_.one_of({kInt, kUint});
  const spv::ImageFormat format = texel.is_signed ? spv::ImageFormatR32i : spv::ImageFormatR32ui;
  const Id type = module_.declare(spv::OpTypeImage, 0, {module_.type(texel), spv::Dim2D, 0, 0, 0, 2, format});
  const Id variable = interface_->descriptor(type);
  const Id coordinate = expressions_.below(kInt.wide(2), 2, 0);
  const auto image = [&] { return expressions_.emit(spv::OpLoad, type, {variable}); };
  const auto read = [&] {
    write_output({expressions_.emit(spv::OpImageRead, texel.wide(4), {image(), coordinate}), texel.wide(4)}, false);
  };
  if (swarm_.percent(60)) read();
  if (swarm_.percent(60)) {
    effect(spv::OpImageWrite, {image(), coordinate, expressions_.value(texel.wide(4), 1)});
  } else {
    const Id pointer_type = module_.pointer(spv::StorageClassImage, module_.type(texel));
    atomic_on(expressions_.emit(spv::OpImageTexelPointer, pointer_type, {variable, coordinate, word(0)}), texel,
              spv::ScopeDevice);
  }
  if (swarm_.percent(60)) read();
}

}  // namespace shakedown::fuzz::spirv
