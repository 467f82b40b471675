// Works out what a translated shader asks of the device, as its source named no capability.

#pragma once

#include <span>

#include "core/ssa/shader.h"

namespace shakedown::tree::to_ssa {

// Sets the version, the execution modes, and the capabilities and extensions that the interface needs. Those of
// arithmetic types and of instructions are left to the SPIR-V writer, since passes change them.
void declare_environment(ssa::Shader& shader, std::span<const ExecutionMode> declared_modes);

}  // namespace shakedown::tree::to_ssa
