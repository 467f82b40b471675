#include "core/glsl/built_ins/functions/access.h"

#include <algorithm>

namespace shakedown::glsl::built_ins {

unsigned Shape::axes() const {
  if (is(spv::Dim::Dim1D) || is(spv::Dim::Buffer)) return 1;
  return is(spv::Dim::Dim3D) || is(spv::Dim::Cube) ? 3 : 2;
}

const Type* storage_image_of(const Query& query) {
  if (query.arguments.empty()) return nullptr;
  const Type* first = query.arguments.front();
  return first->kind == Type::Kind::kImage && first->image.sampled == 2 ? first : nullptr;
}

std::vector<BuiltInParameter> texel_parameters(const Type& image, BuiltInParameter::Needs needs) {
  const Shape shape(image);
  // A cube has its face and its layer in one component.
  std::vector<BuiltInParameter> parameters = {{.type = &image, .needs = needs},
                                              {&int_type(std::min(shape.axes_and_layer(), 3U))}};
  if (shape.is_multisampled()) parameters.push_back({&int_type()});
  return parameters;
}

tree::Expression& made_cheap(tree::Builder& builder, tree::Expression& value) {
  return value.children().empty() ? value : builder.reference(builder.save(value));
}

Access Access::of_texel(tree::Builder& builder, std::span<tree::Expression* const>& arguments) {
  Access access(builder, *arguments[0]);
  access.add(ssa::ImageOperand::kCoordinate, *arguments[1]);
  if (Shape(arguments[0]->type()).is_multisampled()) access.add(ssa::ImageOperand::kSample, *arguments[2]);
  arguments = arguments.subspan(1 + access.operands_.size());
  return access;
}

void Access::add(ssa::ImageOperand role, tree::Expression& operand) {
  const auto position = std::ranges::upper_bound(roles_, role);
  operands_.insert(operands_.begin() + (position - roles_.begin()), &operand);
  roles_.insert(position, role);
}

bool Access::has(ssa::ImageOperand role) const { return std::ranges::binary_search(roles_, role); }

tree::ImageAccess& Access::make(const ssa::ImageMode& mode, const Type& type) const {
  return builder_.image_access(mode, type, handle_, roles_, operands_);
}

tree::ImageAccess& Access::make_sparse(ssa::ImageMode mode, tree::Expression& texel) {
  builder_.pin_indices(handle_);
  for (tree::Expression*& operand : operands_) operand = &made_cheap(builder_, *operand);
  builder_.assign(texel, builder_.copy(make(mode, texel.type())));
  mode.gives_residency = true;
  return make(mode, int_type());
}

}  // namespace shakedown::glsl::built_ins
