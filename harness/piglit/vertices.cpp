#include "harness/piglit/vertices.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/types/float_bits.h"
#include "harness/piglit/link_rules.h"
#include "oracles/interpreter/interface.h"

namespace shakedown::piglit {

using interpreter::Place;
using interpreter::Scalar;

namespace {

// Where piglit puts the corners: in `piglit_vertex`, or else in attribute 0.
const tree::Variable* corner_input(const tree::Shader& shader) {
  if (const tree::Variable* named = find_global(shader, Storage::kInput, "piglit_vertex")) return named;
  if (const tree::Variable* built_in = find_global(shader, Storage::kInput, "gl_Vertex")) return built_in;
  const tree::Variable* first = nullptr;
  for (const tree::Variable& input : shader.globals()) {
    if (input.storage != Storage::kInput || !input.is_statically_used || input.name.view().starts_with("gl_")) continue;
    if (first == nullptr ||
        input.decoration(spv::Decoration::Location) < first->decoration(spv::Decoration::Location)) {
      first = &input;
    }
  }
  return first;
}

Scalar clamped_colour(const Scalar& channel) {
  if (!channel.is_exact()) return channel;
  return Scalar::exact(float_to_bits(std::clamp(float_from_bits(channel.bits, 32), 0.0, 1.0), 32));
}

}  // namespace

std::vector<Place> places_of(const tree::Variable* variable) {
  std::vector<Place> places;
  if (variable == nullptr) return places;
  for (const interpreter::InterfacePart& part : interpreter::scalars_of(*variable)) {
    places.insert(places.end(), part.places.begin(), part.places.end());
  }
  return places;
}

VertexStage::VertexStage(const StageCode& stage, std::vector<VaryingSource> varyings, Ledger& ledger)
    : runner_(stage, ledger), ledger_(ledger), varyings_(std::move(varyings)) {
  static constexpr auto kAttributes = std::to_array<std::pair<std::string_view, Attribute>>({
      {"gl_Vertex", Attribute::kCorner},
      {"gl_Color", Attribute::kColour},
      {"gl_Normal", Attribute::kNormal},
      {"gl_VertexID", Attribute::kIndex},
  });
  const tree::Shader& shader = *stage.interface;
  for (const tree::Variable& input : shader.globals()) {
    if (input.storage != Storage::kInput) continue;
    const auto* named = std::ranges::find(kAttributes, input.name.view(), [](const auto& row) { return row.first; });
    add_input(input, named != kAttributes.end() ? named->second : Attribute::kDefault);
  }
  if (const tree::Variable* corner = corner_input(shader)) add_input(*corner, Attribute::kCorner);

  position_ = places_of(find_built_in(shader, Storage::kOutput, spv::BuiltIn::Position));
  clip_vertex_ = places_of(find_global(shader, Storage::kOutput, "gl_ClipVertex"));
  clip_distances_ = places_of(find_built_in(shader, Storage::kOutput, spv::BuiltIn::ClipDistance));
  cull_distances_ = places_of(find_built_in(shader, Storage::kOutput, spv::BuiltIn::CullDistance));
}

void VertexStage::add_input(const tree::Variable& input, Attribute attribute) {
  for (const interpreter::InterfacePart& part : interpreter::scalars_of(input)) {
    const unsigned rows = (part.type->is_matrix() ? part.type->element : part.type)->value.components;
    unsigned index = 0;
    for (const Place& place : part.places) inputs_[place] = {place, attribute, index++ % rows};
  }
}

float VertexStage::output(const Place& place, std::string_view what) {
  return static_cast<float>(float_from_bits(ledger_.bits_of(runner_.output(place), what), 32));
}

Vec4 VertexStage::output(const std::vector<Place>& places, std::string_view what) {
  Vec4 vector = {};
  std::ranges::transform(places, vector.begin(), [&](const Place& place) { return output(place, what); });
  return vector;
}

// A shader that gives no distances is clipped by the equations, at gl_ClipVertex or else at its position.
float VertexStage::clip_distance(unsigned plane, const FixedState& state) {
  if (!clip_distances_.empty()) {
    return plane < clip_distances_.size() ? output(clip_distances_[plane], "gl_ClipDistance") : 0;
  }
  const Vec4 point = output(clip_vertex_.empty() ? position_ : clip_vertex_, "gl_ClipVertex");
  return std::inner_product(point.begin(), point.end(), state.clip_planes[plane].begin(), 0.0F);
}

Vertex VertexStage::shade(uint32_t index, const Vec4& corner, const FixedState& state, Buffers& buffers) {
  // In the order of Attribute.
  const auto values = std::to_array<Vec4>({corner, state.colour, {0, 0, 1}, {static_cast<float>(index)}, {0, 0, 0, 1}});
  runner_.run(buffers, [&](const Place& place, ValueType type) {
    const InputScalar* input = inputs_.find(place);
    const float value = input != nullptr ? values[std::to_underlying(input->attribute)][input->component] : 0;
    return Scalar::exact(type.is_float() ? float_to_bits(value, type.bits) : std::llround(value) & bit_mask(type.bits));
  });

  Vertex vertex;
  vertex.position = output(position_, "gl_Position");
  for (unsigned plane = 0; plane < kClipPlanes; ++plane) {
    if (state.enabled_planes[plane]) vertex.clip_distances.push_back(clip_distance(plane, state));
  }
  for (const Place& place : cull_distances_) vertex.cull_distances.push_back(output(place, "gl_CullDistance"));
  for (const auto& [place, is_clamped] : varyings_) {
    vertex.varyings.push_back(is_clamped ? clamped_colour(runner_.output(place)) : runner_.output(place));
  }
  return vertex;
}

}  // namespace shakedown::piglit
