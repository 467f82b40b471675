// The [config] comment with which a shader of piglit's glslparsertest says whether it must compile.

#pragma once

#include <optional>
#include <string_view>

#include "core/support/rejection.h"

namespace shakedown::piglit {

struct Config {
  bool must_compile = true;
  bool check_link = false;  // Then `must_compile` is about compiling and linking together.
};

// Nothing if the text has no such comment. The text has been through plain_text().
Expected<std::optional<Config>> find_config(std::string_view path, std::string_view text);

}  // namespace shakedown::piglit
