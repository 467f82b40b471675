// A shader is one entry point, so a module that had several is written in pieces, and joined again here.

#pragma once

#include <span>

#include "harness/load/load.h"

namespace shakedown {

// There is at least one module. They have the same version and memory model, and no two have the same entry point.
Expected<Words> link_modules(std::span<const Words> modules);

}  // namespace shakedown
