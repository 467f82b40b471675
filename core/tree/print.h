// The tree IR as text, for people. Nothing reads it back.

#pragma once

#include <string>
#include <unordered_map>

#include "core/tree/shader.h"

namespace shakedown::tree {

// Text to print under the line of a node, a variable or a function, such as the structure oracle's complaint.
using Notes = std::unordered_map<const alloc::Object*, std::string>;

std::string to_string(const Shader& shader, const Notes& notes = {});
std::string to_string(const Function& function, const Notes& notes = {});
std::string to_string(const Expression& expression);

}  // namespace shakedown::tree
