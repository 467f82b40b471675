// What the functions on textures and on images share: the shapes of images, and the making of an ImageAccess.

#pragma once

#include <span>
#include <vector>

#include "core/glsl/built_ins/functions/families.h"

namespace shakedown::glsl::built_ins {

// Of an image, or of the image in a sampled image.
class Shape {
 public:
  explicit Shape(const Type& handle) : image_(handle.kind == Type::Kind::kSampledImage ? *handle.element : handle) {}

  bool is(spv::Dim dimension) const { return image_.image.dimension == dimension; }
  bool is_arrayed() const { return image_.image.arrayed != 0; }
  bool is_shadow() const { return image_.image.depth == 1; }
  bool is_multisampled() const { return image_.image.multisampled != 0; }
  bool has_levels() const { return !is(spv::Dim::Rect) && !is(spv::Dim::Buffer) && !is_multisampled(); }

  // The components of an offset or a gradient.
  unsigned axes() const;
  unsigned axes_and_layer() const { return axes() + (is_arrayed() ? 1 : 0); }

  const Type& size_type() const { return int_type(axes_and_layer() - (is(spv::Dim::Cube) ? 1 : 0)); }
  const Type& component_type() const { return *image_.element; }
  const Type& texel_type() const { return vector_type(component_type(), 4); }

 private:
  const Type& image_;
};

// The first argument, if it is an image that is read and written with no sampler: an image2D or a subpassInput.
const Type* storage_image_of(const Query& query);

// The image, its coordinate and, if it is multisampled, its sample.
std::vector<BuiltInParameter> texel_parameters(const Type& image, BuiltInParameter::Needs needs);

// For a value that is to be copied: itself if it is a leaf, or else a local that holds it. Copies of copies would let
// nested calls double the tree at each level.
tree::Expression& made_cheap(tree::Builder& builder, tree::Expression& value);

// An access that is gathering its operands, in any order.
class Access {
 public:
  Access(tree::Builder& builder, tree::Expression& handle) : builder_(builder), handle_(handle) {}

  // Takes the arguments that texel_parameters() describes from the front of `arguments`.
  static Access of_texel(tree::Builder& builder, std::span<tree::Expression* const>& arguments);

  void add(ssa::ImageOperand role, tree::Expression& operand);
  bool has(ssa::ImageOperand role) const;

  tree::ImageAccess& make(const ssa::ImageMode& mode, const Type& type) const;

  // As SPIR-V's reader has it: one access for the texel, and another, which is given back, for the residency code.
  tree::ImageAccess& make_sparse(ssa::ImageMode mode, tree::Expression& texel);

 private:
  tree::Builder& builder_;
  tree::Expression& handle_;
  std::vector<ssa::ImageOperand> roles_;  // In order.
  std::vector<tree::Expression*> operands_;
};

}  // namespace shakedown::glsl::built_ins
