// For each planted fault, a small shader that shows it, and what must be said of it.

#pragma once

#include <span>
#include <string_view>

#include "core/support/faults.h"
#include "core/types/stage.h"

namespace shakedown::test {

struct Witness {
  // Most witnesses of the reader are GLSL too, which glslang turns into SPIR-V.
  enum class Road : bool { kOwn, kGlslang };

  Fault fault;
  std::string_view finding;  // A regular expression for "ORACLE RULE STEP".
  std::string_view passes;   // As for --passes; empty for the standard pipeline.
  std::string_view shader;   // As for module_of().
  Road road = Road::kOwn;
  Stage stage = Stage::kCompute;
};

std::span<const Witness> lifetime_witnesses();
std::span<const Witness> folding_witnesses();
std::span<const Witness> lowering_witnesses();

}  // namespace shakedown::test
