#include "harness/piglit/run_script.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/types/float_bits.h"
#include "harness/piglit/dispatch.h"
#include "harness/piglit/window.h"
#include "harness/piglit/words.h"
#include "oracles/interpreter/pointer.h"

namespace shakedown::piglit {
namespace {

bool channel_agrees(const ProbePixels& probe, unsigned channel, uint8_t found) {
  const float wanted = probe.colour[channel];
  const float tolerance = probe.tolerance[channel];
  if (!probe.compares_bytes) return std::abs(static_cast<float>(found) / 255 - wanted) <= tolerance;
  return std::abs(static_cast<float>(found) - std::trunc(wanted * 255)) <= std::ceil(tolerance * 255);
}

bool pixel_agrees(const ProbePixels& probe, const Pixel& pixel) {
  for (unsigned channel = 0; channel < probe.channels; ++channel) {
    if (!channel_agrees(probe, channel, pixel.channels[channel])) return false;
  }
  return true;
}

std::string colour_difference(const ProbePixels& probe, int x, int y, const Pixel& pixel) {
  std::string wanted;
  std::string found;
  for (unsigned channel = 0; channel < probe.channels; ++channel) {
    wanted += fmt::format(" {:.3g}", probe.colour[channel]);
    const bool is_undefined = (pixel.undefined >> channel & 1) != 0;
    found += is_undefined ? " undefined" : fmt::format(" {:.3g}", pixel.channels[channel] / 255.0);
  }
  return fmt::format("expected{} at pixel ({}, {}), found{}", wanted, x, y, found);
}

std::partial_ordering order_of(const Type& type, uint64_t a, uint64_t b) {
  const unsigned size = type.value.bits;
  if (type.value.is_float()) return float_from_bits(a, size) <=> float_from_bits(b, size);
  return type.is_signed ? sign_extend(a, size) <=> sign_extend(b, size) : a <=> b;
}

std::string number_text(const Type& type, uint64_t bits) {
  if (type.value.is_float()) return fmt::format("{}", float_from_bits(bits, type.value.bits));
  return type.is_signed ? std::to_string(sign_extend(bits, type.value.bits)) : std::to_string(bits);
}

class ScriptRunner {
 public:
  ScriptRunner(WindowSize size, std::span<const StageCode> stages, LaidOutBy layout, const Pace& pace)
      : size_(size), stages_(stages.begin(), stages.end()), layout_(layout), ledger_{pace} {
    for (const StageCode& stage : stages) uniforms_.emplace_back(*stage.interface);
  }

  ScriptRun run(std::span<const Command> commands) {
    try {
      initialize_uniforms();
      for (const Command& command : commands) {
        line_ = command.line;
        std::visit([this](const auto& action) { perform(action); }, command.action);
        if (!ledger_.assumption.empty() && !run_.assumed_at) run_.assumed_at = line_.number;
      }
    } catch (const WrongProbe& wrong) {
      run_.wrong = wrong;
    } catch (const Abandoned& abandoned) {
      run_.abandoned = fmt::format("line {}: {}", line_.number, abandoned.reason);
    }
    run_.assumption = ledger_.assumption;
    return run_;
  }

 private:
  const StageCode* find(Stage stage) const {
    const auto found = std::ranges::find(stages_, stage, [](const StageCode& code) { return code.code.stage(); });
    return found != stages_.end() ? &*found : nullptr;
  }

  StageCode own_or_fixed(Stage stage) {
    if (const StageCode* own = find(stage)) return *own;
    const tree::Shader& fixed = *fixed_stages_.emplace_back(fixed_function_stage(stage));
    uniforms_.emplace_back(fixed);
    return {&fixed, fixed};
  }

  void initialize_uniforms() {
    for (const StageCode& declarer : stages_) {
      for (const tree::Variable& global : declarer.interface->globals()) {
        if (global.storage != Storage::kUniform || global.initializer.empty()) continue;
        for (const StageUniforms& stage : uniforms_) stage.initialize(global, buffers_);
      }
    }
  }

  Window& window() {
    if (!window_) window_.emplace(own_or_fixed(Stage::kVertex), own_or_fixed(Stage::kFragment), size_, ledger_);
    return *window_;
  }

  BufferName holding(BindingPoint point, uint64_t offset, uint64_t size) const {
    const BufferName name = BufferName::bound_at(point);
    if (offset + size > buffers_.size(name)) {
      malformed(line_,
                fmt::format("offset {} is past the {} bytes at binding {}", offset, buffers_.size(name), point.index));
    }
    return name;
  }

  void count_exact_probe() {
    ++run_.compared;
    ++run_.compared_exactly;
  }

  void perform(const Clear& clear) { window().clear(clear.colour); }
  void perform(const SetColour& set) { state_.colour = set.colour; }
  void perform(const SetProjection& projection) { state_.projection = projection; }
  void perform(const SetClipPlane& set) { state_.clip_planes[set.plane] = set.equation; }
  void perform(const EnableClipPlane& enable) { state_.enabled_planes[enable.plane] = enable.is_enabled; }

  void perform(const SetUniform& set) {
    bool is_found = false;
    for (StageUniforms& stage : uniforms_) is_found |= stage.set(set, line_, buffers_);
    if (!is_found) malformed(line_, fmt::format("no shader has a uniform `{}`", set.name));
  }

  void perform(const BindBuffer& bind) {
    ledger_.spend_memory(bind.size);
    buffers_.resize(BufferName::bound_at(bind.point), 0);
    buffers_.resize(BufferName::bound_at(bind.point), bind.size);
  }

  void perform(const WriteBuffer& write) {
    const ValueType scalar = write.type->scalar().value;
    const unsigned size = interpreter::byte_size(scalar);
    const BufferName name = holding(write.point, write.offset, size * write.bits.size());
    for (size_t index = 0; index < write.bits.size(); ++index) {
      buffers_.store(name, write.offset + index * size, scalar, write.bits[index]);
    }
  }

  void perform(const DrawRectangle& rectangle) {
    if (find(Stage::kCompute) != nullptr) malformed(line_, "a compute program cannot draw");
    Window& target = window();
    for (const StageUniforms& stage : uniforms_) store_built_in_uniforms(stage.shader(), state_, buffers_);
    target.draw(rectangle, state_, buffers_);
  }

  void perform(const Dispatch& command) {
    const StageCode* stage = find(Stage::kCompute);
    if (stage == nullptr) malformed(line_, "the script has no compute shader");
    dispatch(*stage, command, buffers_, ledger_);
  }

  void perform(const ProbePixels& probe) {
    run_.compared += probe.channels;
    // The values that agree have no gaps, so what holds for the least and the greatest holds for all.
    const std::optional<PixelRange> known = window().known_range(probe.area);
    const bool is_settled =
        known && ((known->undefined & bit_mask(probe.channels)) == 0 || !ledger_.assumption.empty());
    if (is_settled && pixel_agrees(probe, known->least) && pixel_agrees(probe, known->greatest)) return;
    window().read(probe.area, [&](int x, int y, const Pixel& pixel) {
      if ((pixel.undefined & bit_mask(probe.channels)) != 0) ledger_.assume("a channel of the colour is undefined");
      for (unsigned channel = 0; channel < probe.channels; ++channel) {
        if (channel_agrees(probe, channel, pixel.channels[channel])) continue;
        throw WrongProbe{line_, "pixel", colour_difference(probe, x, y, pixel)};
      }
    });
  }

  void perform(const ProbeBuffer& probe) {
    count_exact_probe();
    const Type& type = *probe.type;
    const BufferName name = holding(probe.point, probe.offset, interpreter::byte_size(type.value));
    const uint64_t found = buffers_.load(name, probe.offset, type.value);
    if (probe.comparison->holds(order_of(type, found, probe.bits))) return;
    throw WrongProbe{line_, "buffer",
                     fmt::format("expected a value {} {}, found {}", probe.comparison->sign,
                                 number_text(type, probe.bits), number_text(type, found))};
  }

  void perform(const ProbeUniform& probe) {
    count_exact_probe();
    std::string found = "no such uniform";
    for (StageUniforms& stage : uniforms_) {
      if (const auto path = stage.find(probe.name)) found = stage.property(*path, probe.property, layout_);
    }
    if (found == probe.value) return;
    throw WrongProbe{line_, "uniform", fmt::format("expected {}, found {}", probe.value, found)};
  }

  WindowSize size_;
  std::vector<StageCode> stages_;
  LaidOutBy layout_;
  Ledger ledger_;
  std::vector<tree::ShaderPtr> fixed_stages_;
  std::vector<StageUniforms> uniforms_;  // Of the stages, and of the fixed ones once they are needed.

  FixedState state_;
  Buffers buffers_;
  std::optional<Window> window_;
  Line line_ = {.text = {}, .number = 1};
  ScriptRun run_;
};

}  // namespace

ScriptRun run_script(const Script& script, std::span<const StageCode> stages, LaidOutBy layout, const Pace& pace) {
  return ScriptRunner(script.window, stages, layout, pace).run(script.test.commands);
}

}  // namespace shakedown::piglit
