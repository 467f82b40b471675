// Text for a printer to put under the line of a node, a variable or a function, such as an oracle's complaint.

#pragma once

#include <string>
#include <unordered_map>

#include "core/alloc/fields.h"

namespace shakedown {

using Notes = std::unordered_map<const alloc::Object*, std::string>;

}  // namespace shakedown
