// A driver's finding as a script for Amber, the runner that Vulkan's conformance tests use.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "harness/against/dispatch.h"
#include "harness/load/load.h"

namespace shakedown::against {

// It has a pipeline for each run. A mismatch is in the first, and becomes an expectation that the driver fails.
std::string amber_script(const Words& module, std::string_view entry_point, std::span<const protocol::Binding> bindings,
                         std::span<const Buffers> runs, const std::optional<Mismatch>& mismatch);

}  // namespace shakedown::against
