// What an entry point asks of the device: capabilities, extensions, models and execution modes.

#pragma once

#include "core/spirv/reader/declarations.h"

namespace shakedown::spirv::reader {

Stage stage_of(const Instruction& entry_point);

// Fills in the shader's Environment.
void read_environment(const Declarations& declarations, const Instruction& entry_point);

}  // namespace shakedown::spirv::reader
