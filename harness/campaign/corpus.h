// The files that targets start from and keep.

#pragma once

#include <expected>
#include <span>
#include <string>

#include "core/support/function_ref.h"
#include "harness/campaign/targets.h"
#include "harness/whole_file.h"

namespace shakedown::campaign {

// Copies the shaders under `folder` to a folder under `seeds` for each target that reads their kind. GLSL is compiled
// to SPIR-V only if no target reads it as it is. Gives the number of files that some target can use.
std::expected<size_t, std::string> import_shaders(const std::string& folder, std::span<const TargetInfo* const> targets,
                                                  const std::string& seeds, FunctionRef<bool()> should_stop);

// libFuzzer names a file by its hash alone. This adds the extension by which other tools know it.
Done add_extensions(const std::string& folder);

}  // namespace shakedown::campaign
