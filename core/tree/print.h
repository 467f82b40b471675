// The tree IR as text, for people. Nothing reads it back.

#pragma once

#include <string>

#include "core/tree/shader.h"
#include "core/types/notes.h"

namespace shakedown::tree {

std::string to_string(const Shader& shader, const Notes& notes = {});
std::string to_string(const Function& function, const Notes& notes = {});
std::string to_string(const Expression& expression);

}  // namespace shakedown::tree
