// What load() hands a file to, once it knows the language.

#pragma once

#include <string_view>

#include "harness/load/load.h"

namespace shakedown::loading {

// In either byte order.
bool has_spirv_magic(std::string_view bytes);

Expected<Words> load_binary(std::string_view bytes, const LoadOptions& options);

// The text has been through plain_text().
Expected<Words> load_assembly(std::string_view path, std::string_view text, const LoadOptions& options);
Expected<Words> load_glsl(std::string_view path, std::string_view text, Stage stage, const LoadOptions& options);

}  // namespace shakedown::loading
