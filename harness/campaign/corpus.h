// The files that targets read and keep. Each is a real shader: a SPIR-V binary, or GLSL whose stage is in a comment.

#pragma once

#include <expected>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/support/function_ref.h"
#include "core/types/stage.h"
#include "harness/whole_file.h"

namespace shakedown::campaign {

inline constexpr std::string_view kSpirvTarget = "spirv";
inline constexpr std::string_view kGlslTarget = "glsl";

// As in "// stage: frag\n". libFuzzer knows nothing of extensions.
std::string stage_comment(Stage stage);
std::optional<Stage> stage_in_comment(std::string_view glsl);

// "spv", or the stage of GLSL, which is compute if it names none.
std::string_view extension_for(std::string_view input);

// Copies the shaders under `folder` to `seeds`/TARGET, in the form that the target reads. GLSL goes to the SPIR-V
// target only if the GLSL target is not among `targets`. Gives the number of files that some target can use.
std::expected<size_t, std::string> import_shaders(const std::string& folder, std::span<const std::string> targets,
                                                  const std::string& seeds, FunctionRef<bool()> should_stop);

// libFuzzer names a file by its hash alone. This adds the extension by which other tools know it.
Done add_extensions(const std::string& folder);

}  // namespace shakedown::campaign
