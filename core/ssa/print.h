// The IR as text, for people. Nothing reads it back.

#pragma once

#include <string>

#include "core/ssa/shader.h"
#include "core/types/notes.h"

namespace shakedown::ssa {

std::string to_string(const Shader& shader, const Notes& notes = {});
std::string to_string(const Instruction& instruction);
std::string to_string(const Deref& deref);

}  // namespace shakedown::ssa
