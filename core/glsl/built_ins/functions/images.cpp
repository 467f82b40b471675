// The functions on storage images and subpass inputs, other than the atomics.

#include <algorithm>
#include <array>

#include "core/glsl/built_ins/functions/access.h"

namespace shakedown::glsl::built_ins {
namespace {

using enum Extension;
using Needs = BuiltInParameter::Needs;
using ssa::ImageOp;

void add_image_load(const Type& image, Overloads& found) {
  const Type& texel = Shape(image).texel_type();
  found.push_back({&texel, texel_parameters(image, Needs::kReadImage), false, [&texel](BuiltInCall call) {
                     return &Access::of_texel(call.builder, call.arguments).make({ImageOp::kRead}, texel);
                   }});
}

void add_sparse_image_load(const Type& image, Overloads& found) {
  const Shape shape(image);
  if (shape.axes() == 1) return;
  found.push_back({&int_type(), texel_parameters(image, Needs::kReadImage), false, [](BuiltInCall call) {
                     Access access = Access::of_texel(call.builder, call.arguments);
                     return &access.make_sparse({ImageOp::kRead}, *call.arguments[0]);
                   }});
  found.back().parameters.push_back({&shape.texel_type(), tree::Direction::kOut});
}

void add_image_store(const Type& image, Overloads& found) {
  found.push_back({&void_type(), texel_parameters(image, Needs::kWrittenImage), false, [](BuiltInCall call) {
                     Access access = Access::of_texel(call.builder, call.arguments);
                     access.add(ssa::ImageOperand::kData, *call.arguments[0]);
                     return run_now(call.builder, access.make({ImageOp::kWrite}, void_type()));
                   }});
  found.back().parameters.push_back({&Shape(image).texel_type()});
}

void add_image_query(const Type& image, ImageOp op, const Type& result, Overloads& found) {
  found.push_back({&result, {{&image}}, false, [op, &result](const BuiltInCall& call) {
                     return &Access(call.builder, *call.arguments[0]).make({op}, result);
                   }});
}

void add_image_size(const Type& image, Overloads& found) {
  add_image_query(image, ImageOp::kQuerySize, Shape(image).size_type(), found);
}

void add_image_samples(const Type& image, Overloads& found) {
  if (Shape(image).is_multisampled()) add_image_query(image, ImageOp::kQuerySamples, int_type(), found);
}

// Its coordinate is relative to the fragment's own.
void add_subpass_load(const Type& image, Overloads& found) {
  const Type& texel = Shape(image).texel_type();
  found.push_back({&texel, {{&image}}, false, [&texel](const BuiltInCall& call) {
                     Access access(call.builder, *call.arguments[0]);
                     access.add(ssa::ImageOperand::kCoordinate, call.builder.integer(int_type(2), 0));
                     if (call.arguments.size() > 1) access.add(ssa::ImageOperand::kSample, *call.arguments[1]);
                     return &access.make({ImageOp::kRead}, texel);
                   }});
  if (Shape(image).is_multisampled()) found.back().parameters.push_back({&int_type()});
}

struct ImageFunction {
  std::string_view name;
  Since since;
  void (*add)(const Type& image, Overloads& found);
};

constexpr auto kImageFunctions = std::to_array<ImageFunction>({
    {"imageLoad", {420, 310, {ARB_shader_image_load_store}}, add_image_load},
    {"imageStore", {420, 310, {ARB_shader_image_load_store}}, add_image_store},
    {"imageSize", {430, 310, {ARB_shader_image_size}}, add_image_size},
    {"imageSamples", {450, kNever, {ARB_shader_texture_image_samples}}, add_image_samples},
    {"sparseImageLoadARB", {kNever, kNever, {ARB_sparse_texture2}}, add_sparse_image_load},
    {"subpassLoad", kAlways, add_subpass_load},
});

}  // namespace

bool find_images(const Query& query, Overloads& found) {
  const auto* row = std::ranges::find(kImageFunctions, query.name, &ImageFunction::name);
  if (row == kImageFunctions.end() || !query.language.offers(row->since)) return false;
  const bool is_for_subpass = row->add == add_subpass_load;
  if (is_for_subpass && !(query.language.is_vulkan() && query.language.stage == Stage::kFragment)) return false;
  const Type* image = storage_image_of(query);
  if (image != nullptr && Shape(*image).is(spv::Dim::SubpassData) == is_for_subpass) row->add(*image, found);
  return true;
}

}  // namespace shakedown::glsl::built_ins
