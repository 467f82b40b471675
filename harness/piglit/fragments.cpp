#include "harness/piglit/fragments.h"

#include <algorithm>
#include <cmath>

#include "core/types/float_bits.h"
#include "harness/piglit/link.h"
#include "oracles/interpreter/interface.h"

namespace shakedown::piglit {

using interpreter::Place;
using interpreter::Scalar;

namespace {

// A NaN becomes 0.
uint8_t to_byte(double value) { return value > 0 ? std::lround(std::min(value, 1.0) * 255) : 0; }

bool may_write_buffer(const tree::Variable& global) {
  if (global.type->without_arrays().kind == Type::Kind::kAtomicCounter) return global.is_statically_used;
  return global.storage == Storage::kBuffer && global.is_statically_written;
}

}  // namespace

Pixel Pixel::of(const Vec4& colour) {
  Pixel pixel;
  std::ranges::transform(colour, pixel.channels.begin(), to_byte);
  return pixel;
}

FragmentStage::FragmentStage(const tree::Shader& producer, const StageCode& stage, WindowSize window, Ledger& ledger)
    : runner_(stage, ledger), window_(window) {
  const tree::Shader& shader = *stage.interface;
  for (const auto& [output, input] : match_varyings(producer, shader)) add_varying(*output, *input);
  for (const tree::Variable& global : shader.globals()) {
    if (global.storage == Storage::kOutput) add_colour_output(global);
    has_side_effects_ |= may_write_buffer(global);
  }
  for (const ExecutionMode& each : shader.environment().execution_modes) {
    if (each.mode == spv::ExecutionMode::OriginUpperLeft) counts_rows_from_top_ = true;
    if (each.mode == spv::ExecutionMode::PixelCenterInteger) pixel_centre_ = 0;
  }
}

void FragmentStage::add_varying(const tree::Variable& output, const tree::Variable& input) {
  const std::vector<Place> from = places_of(&output);
  const std::vector<Place> to = places_of(&input);
  const bool is_colour = output.name.view().starts_with("gl_Front");
  const Type& block = input.type->without_arrays();

  // The qualifiers of each scalar of one block.
  std::vector<std::span<const Decoration>> of_members;
  for (const Member& member : block.members.span()) {
    of_members.insert(of_members.end(), member.type->scalar_count, member.decorations.span());
  }
  for (size_t index = 0; index < std::min(from.size(), to.size()); ++index) {
    const auto has = [&](spv::Decoration qualifier) {
      return input.decoration(qualifier) ||
             (!of_members.empty() && find_decoration(of_members[index % of_members.size()], qualifier));
    };
    inputs_[to[index]] = {to[index], sources_.size(),
                          has(spv::Decoration::Flat)            ? Interpolation::kFlat
                          : has(spv::Decoration::NoPerspective) ? Interpolation::kScreen
                                                                : Interpolation::kPerspective};
    sources_.push_back({from[index], is_colour});
  }
}

// The window is draw buffer 0, and holds floats.
void FragmentStage::add_colour_output(const tree::Variable& output) {
  if (output.decoration(spv::Decoration::Location) != 0 || output.decoration(spv::Decoration::Index) == 1) return;
  const interpreter::InterfacePart first = interpreter::scalars_of(output).front();
  if (first.scalar != ValueType::floating(32)) return;
  size_t channel = output.decoration(spv::Decoration::Component).value_or(0);
  for (const Place& place : first.places) channels_.at(channel++) = place;
}

double FragmentStage::window_coordinate(const Sample& sample, size_t component) {
  has_read_varying_ = true;
  const int row = counts_rows_from_top_ ? window_.height - 1 - sample.y : sample.y;
  return std::array{sample.x + pixel_centre_, row + pixel_centre_, sample.depth, sample.inverse_w}[component];
}

Scalar FragmentStage::input(const Primitive& primitive, const Sample& sample, const Place& place, ValueType type) {
  const auto number = [&](double value) { return Scalar::exact(float_to_bits(value, type.bits)); };
  const InputScalar* input = inputs_.find(place);
  if (input == nullptr) {
    switch (interpreter::built_in_at(place).value_or(spv::BuiltIn::Max)) {
      case spv::BuiltIn::FragCoord:
        return number(window_coordinate(sample, place.offset / interpreter::kSlotBytes % 4));
      case spv::BuiltIn::FrontFacing: return Scalar::exact(primitive.triangle.is_front_facing() ? 1 : 0);
      case spv::BuiltIn::SamplePosition: return number(0.5);
      case spv::BuiltIn::SampleMask: return Scalar::exact(1);
      case spv::BuiltIn::SampleId:
      case spv::BuiltIn::Layer:
      case spv::BuiltIn::ViewportIndex: return Scalar::exact(0);
      case spv::BuiltIn::PrimitiveId: return Scalar::exact(primitive.index);
      default: return Scalar::undefined();
    }
  }
  const Scalar& last = primitive.varyings[2][input->source];
  if (input->interpolation == Interpolation::kFlat || !type.is_float()) return last;

  const bool is_on_screen = input->interpolation == Interpolation::kScreen;
  const PerCorner& weights = is_on_screen ? sample.screen_weights : sample.perspective_weights;
  double sum = 0;
  bool varies = false;
  for (size_t corner = 0; corner < weights.size(); ++corner) {
    const Scalar& value = primitive.varyings[corner][input->source];
    if (!value.is_exact()) return value;
    varies |= value.bits != last.bits;
    sum += weights[corner] * float_from_bits(value.bits, type.bits);
  }
  has_read_varying_ |= varies;
  return varies ? number(sum) : last;
}

Pixel FragmentStage::colour() const {
  Pixel pixel;
  for (size_t channel = 0; channel < channels_.size(); ++channel) {
    const Scalar value = channels_[channel] ? runner_.output(*channels_[channel]) : Scalar::undefined();
    pixel.channels[channel] = value.is_exact() ? to_byte(float_from_bits(value.bits, 32)) : 0;
    if (!value.is_exact()) pixel.undefined |= 1U << channel;
  }
  return pixel;
}

Fragment FragmentStage::shade(const Primitive& primitive, int x, int y, Buffers& buffers) {
  has_read_varying_ = false;
  const Sample sample = primitive.triangle.sample(x, y);
  const interpreter::Run& run =
      runner_.run(buffers, [&](const Place& place, ValueType type) { return input(primitive, sample, place, type); });
  const bool is_discarded = run.memory.find(interpreter::kDiscardFlag) != nullptr;
  return {is_discarded ? std::nullopt : std::optional(colour()), !has_read_varying_ && !runner_.has_changed_buffers()};
}

}  // namespace shakedown::piglit
