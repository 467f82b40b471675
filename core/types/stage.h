#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace shakedown {

// Numbered as SPIR-V's execution models are.
enum class Stage : uint8_t { kVertex, kTessellationControl, kTessellationEvaluation, kGeometry, kFragment, kCompute };

// These are also the extensions of GLSL files.
inline constexpr std::array<std::string_view, 6> kStageNames = {"vert", "tesc", "tese", "geom", "frag", "comp"};

constexpr std::string_view name_of(Stage stage) { return kStageNames[std::to_underlying(stage)]; }

constexpr std::optional<Stage> find_stage(std::string_view name) {
  for (size_t index = 0; index < kStageNames.size(); ++index) {
    if (kStageNames[index] == name) return static_cast<Stage>(index);
  }
  return std::nullopt;
}

}  // namespace shakedown
