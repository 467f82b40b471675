// The files that targets start from and keep.

#pragma once

#include <expected>
#include <span>
#include <string>
#include <vector>

#include "core/support/function_ref.h"
#include "harness/campaign/targets.h"
#include "harness/whole_file.h"

namespace shakedown::campaign {

struct Import {
  size_t taken = 0;                           // Files that some target can use.
  std::vector<std::string> passed_over = {};  // The path of each other shader, and the reason.
};

// Copies the shaders under `folder` to a folder under `seeds` for each target that reads their kind. GLSL is compiled
// to SPIR-V only if no target can read it as it is.
std::expected<Import, std::string> import_shaders(const std::string& folder, std::span<const TargetInfo* const> targets,
                                                  const std::string& seeds, FunctionRef<bool()> should_stop);

// libFuzzer names a file by its hash alone. This adds the extension by which other tools know it.
Done add_extensions(const std::string& folder);

}  // namespace shakedown::campaign
