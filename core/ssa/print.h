// The IR as text, for people. Nothing reads it back.

#pragma once

#include <string>
#include <unordered_map>

#include "core/ssa/shader.h"

namespace shakedown::ssa {

// Text to print under a node, a variable or a function, such as the structure oracle's complaint.
using Notes = std::unordered_map<const alloc::Object*, std::string>;

std::string to_string(const Shader& shader, const Notes& notes = {});
std::string to_string(const Instruction& instruction);
std::string to_string(const Deref& deref);

}  // namespace shakedown::ssa
