// The functions on textures. Their overloads are not listed: the name and the sampler's shape give the parameters.
//
//   sampler, P, [reference], [lod | sample | dPdx, dPdy], [offset], [lodClamp], [out texel], [bias | comp]
//
// A call has the very operands that glslang gives it, spare components of the coordinate included. The interpreter's
// textures depend on all of them, and the two roads must agree.

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "core/glsl/built_ins/functions/access.h"
#include "core/glsl/built_ins/functions/texture_names.h"
#include "core/glsl/built_ins/variables.h"

namespace shakedown::glsl::built_ins {
namespace {

using enum TextureFunction::Flag;
using spv::Dim;
using ssa::ImageOp;
using tree::Expression;
using Role = ssa::ImageOperand;

// GL_ARB_texture_gather has only the first component of colours, at constant offsets.
constexpr Since kFullGather = {400, 310, {Extension::ARB_gpu_shader5}};
constexpr Since kVariableGatherOffset = {400, 320, {Extension::ARB_gpu_shader5}};

bool can_sample(const TextureFunction& function, Shape shape) {
  if (shape.is(Dim::Buffer) || shape.is_multisampled()) return false;
  if (function.has(kProj) && (shape.is(Dim::Cube) || shape.is_arrayed())) return false;
  if (function.has(kLod | kClamp) && shape.is(Dim::Rect)) return false;
  if (!shape.is_shadow()) return true;
  return !(function.has(kLod) && shape.axes_and_layer() > 2) && !(function.has(kGrad) && shape.axes_and_layer() > 3);
}

bool takes_shape(const TextureFunction& function, Shape shape, const Language& language) {
  if (function.has(kOffset | kOffsets) && shape.is(Dim::Cube)) return false;
  if (function.has(kSparse) && shape.axes() == 1) return false;
  if (const auto& only = function.only_for) {
    return shape.is(only->dimension) && shape.is_arrayed() == only->is_arrayed && !shape.is_multisampled() &&
           shape.is_shadow() == only->is_shadow && shape.component_type().value.is_float();
  }
  switch (function.op) {
    case ImageOp::kSample: return can_sample(function, shape);
    case ImageOp::kFetch:
      return !shape.is_shadow() && !shape.is(Dim::Cube) &&
             (!function.has(kOffset) || shape.has_levels() || shape.is(Dim::Rect));
    case ImageOp::kGather:
      return (shape.is(Dim::Dim2D) || shape.is(Dim::Cube) || shape.is(Dim::Rect)) && !shape.is_multisampled() &&
             ((!shape.is_shadow() && !shape.is(Dim::Rect)) || language.offers(kFullGather));
    case ImageOp::kQueryLod:
    case ImageOp::kQueryLevels: return shape.has_levels();
    case ImageOp::kQuerySamples: return shape.is_multisampled();
    default: return true;
  }
}

// Vulkan's textures have no sampler, which a fetch or a query of the image does not need.
bool takes_handle(const TextureFunction& function, const Type& handle, const Language& language) {
  if (handle.kind == Type::Kind::kSampledImage) return true;
  const bool needs_sampler =
      function.op == ImageOp::kSample || function.op == ImageOp::kGather || function.op == ImageOp::kQueryLod;
  return handle.kind == Type::Kind::kImage && handle.image.sampled == 1 && !needs_sampler &&
         (Shape(handle).is(Dim::Buffer) || language.has(Extension::EXT_samplerless_texture_functions));
}

void check_range(const Expression& constant, int64_t least, int64_t most, std::string_view what, Location where) {
  for (unsigned component = 0; component < constant.type().value.components; ++component) {
    const int64_t value = constant.to<tree::Constant>().integer(component);
    if (value >= least && value <= most) continue;
    error(where, fmt::format("{} of {} is not between {} and {}", what, value, least, most));
  }
}

// One function on one type of sampler.
class Lookup {
 public:
  Lookup(const TextureFunction& function, const Type& handle, const Query& query)
      : function_(function), shape_(handle), is_fragment_(query.language.stage == Stage::kFragment) {
    add(std::nullopt, handle);
    add_position(query);
    add_level();
    add_offset(query);
    if (function_.has(kClamp)) add(Role::kMinLod, float_type());
    if (function_.has(kSparse)) add(std::nullopt, value_type()).direction = tree::Direction::kOut;
    if (query.arguments.size() > parameters_.size()) add_optional(query.language);
  }

  BuiltInFunction overload() const {
    return {&result_type(), parameters_, false, [*this](const BuiltInCall& call) { return &emit(call); }};
  }

 private:
  bool is(ImageOp op) const { return function_.op == op; }
  bool is_compared() const { return is(ImageOp::kSample) && shape_.is_shadow(); }

  const Type& value_type() const {
    switch (function_.op) {
      case ImageOp::kQuerySize: return shape_.size_type();
      case ImageOp::kQueryLod: return float_type(2);
      case ImageOp::kQueryLevels:
      case ImageOp::kQuerySamples: return int_type();
      default: return is_compared() ? float_type() : shape_.texel_type();
    }
  }

  // The old shadow functions give their one number as a colour.
  const Type& result_type() const {
    if (function_.has(kSparse)) return int_type();
    return function_.only_for ? shape_.texel_type() : value_type();
  }

  BuiltInParameter& add(std::optional<Role> role, const Type& type) {
    roles_.push_back(role);
    return parameters_.emplace_back(&type);
  }

  void add_constant(Role role, const Type& type) { add(role, type).needs = BuiltInParameter::Needs::kConstant; }

  // A depth to compare with is the third component of P, or a later one, unless a vec4 has no room for it.
  void add_position(const Query& query) {
    unsigned count = shape_.axes_and_layer();
    if (is(ImageOp::kFetch)) add(Role::kCoordinate, int_type(count));
    if (is(ImageOp::kQueryLod)) add(Role::kCoordinate, float_type(shape_.axes()));
    if (!is(ImageOp::kSample) && !is(ImageOp::kGather)) return;

    const bool holds_reference = is_compared() && count < kMaxComponents;
    if (holds_reference) count = std::max(count + 1, 3U);
    if (function_.has(kProj)) {
      const bool is_given_four = query.arguments.size() > 1 && query.arguments[1]->value.components == 4;
      count = is_given_four ? 4 : count + 1;
    }
    add(Role::kCoordinate, float_type(count));
    if (shape_.is_shadow() && !holds_reference) add(Role::kReference, float_type());
  }

  void add_level() {
    if ((is(ImageOp::kFetch) || is(ImageOp::kQuerySize)) && shape_.has_levels()) add(Role::kLod, int_type());
    if (is(ImageOp::kFetch) && shape_.is_multisampled()) add(Role::kSample, int_type());
    if (function_.has(kLod)) add(Role::kLod, float_type());
    if (function_.has(kGrad)) {
      add(Role::kGradientX, float_type(shape_.axes()));
      add(Role::kGradientY, float_type(shape_.axes()));
    }
  }

  void add_offset(const Query& query) {
    const Type& offset = int_type(shape_.axes());
    if (function_.has(kOffsets)) add_constant(Role::kGatherOffset, query.types->array(offset, 4));
    if (!function_.has(kOffset)) return;
    if (is(ImageOp::kGather) && query.language.offers(kVariableGatherOffset)) {
      add(Role::kOffset, offset);
    } else {
      add_constant(Role::kConstantOffset, offset);
    }
  }

  void add_optional(const Language& language) {
    if (is(ImageOp::kGather) && !shape_.is_shadow() && language.offers(kFullGather)) {
      add_constant(Role::kComponent, int_type());
    }
    const bool is_layered_shadow = shape_.is_shadow() && shape_.is_arrayed() && shape_.axes() > 1;
    if (function_.has_implicit_lod() && is_fragment_ && shape_.has_levels() && !is_layered_shadow) {
      add(Role::kBias, float_type());
    }
  }

  // SPIR-V wants the reference apart, and the divisor of a projection right after the axes.
  void pass_position(Expression* position, Access& access, tree::Builder& builder) const {
    const unsigned last = position->type().value.components - 1;
    if (is_compared() && shape_.axes_and_layer() < kMaxComponents) {
      position = &made_cheap(builder, *position);
      access.add(Role::kReference, builder.part(builder.copy(*position), function_.has(kProj) ? last - 1 : last));
    }
    if (!function_.has(kProj) || last == shape_.axes()) return access.add(Role::kCoordinate, *position);
    access.add(Role::kCoordinate, builder.swizzle(*position, shape_.axes() == 1 ? "xwzw" : "xyww"));
  }

  void pass(Role role, Expression& argument, Access& access, const BuiltInCall& call) const {
    switch (role) {
      case Role::kCoordinate: return pass_position(&argument, access, call.builder);
      case Role::kGatherOffset:
        for (size_t index = 0; index < 4; ++index) {
          const auto bits = argument.to<tree::Constant>().bits().subspan(2 * index, 2);
          access.add(role, call.builder.constant(int_type(2), bits));
        }
        return;
      case Role::kComponent: check_range(argument, 0, 3, "a component", call.location); break;
      case Role::kOffset: return access.add(argument.is<tree::Constant>() ? Role::kConstantOffset : role, argument);
      case Role::kConstantOffset:
        if (is(ImageOp::kGather)) break;  // Its offsets have a range of their own, past which texels are undefined.
        check_range(argument, static_cast<int32_t>(implementation_limit("gl_MinProgramTexelOffset")),
                    implementation_limit("gl_MaxProgramTexelOffset"), "a texel offset", call.location);
        break;
      default: break;
    }
    access.add(role, argument);
  }

  Expression& emit(const BuiltInCall& call) const {
    tree::Builder& builder = call.builder;
    Access access(builder, *call.arguments[0]);
    Expression* texel = nullptr;
    for (size_t index = 1; index < roles_.size(); ++index) {
      if (roles_[index]) {
        pass(*roles_[index], *call.arguments[index], access, call);
      } else {
        texel = call.arguments[index];
      }
    }
    if (function_.has_implicit_lod() && !is_fragment_) access.add(Role::kLod, builder.number(float_type(), 0));
    if (is(ImageOp::kGather) && !shape_.is_shadow() && !access.has(Role::kComponent)) {
      access.add(Role::kComponent, builder.integer(int_type(), 0));
    }
    const ssa::ImageMode mode = {.op = function_.op, .projective = function_.has(kProj)};
    if (texel != nullptr) return access.make_sparse(mode, *texel);
    return builder.convert(access.make(mode, value_type()), result_type());
  }

  TextureFunction function_;
  Shape shape_;
  bool is_fragment_;
  std::vector<BuiltInParameter> parameters_;
  std::vector<std::optional<Role>> roles_;  // Of each parameter. The sampler and a sparse lookup's texel have none.
};

}  // namespace

bool find_textures(const Query& query, Overloads& found) {
  const std::optional<TextureFunction> function = find_texture_function(query.name, query.language);
  if (!function || query.arguments.empty()) return function.has_value();
  const Type& handle = *query.arguments.front();
  if (takes_handle(*function, handle, query.language) && takes_shape(*function, Shape(handle), query.language)) {
    found.push_back(Lookup(*function, handle, query).overload());
  }
  return true;
}

}  // namespace shakedown::glsl::built_ins
