// A .shader_test, parsed: its shaders, and the commands that test them.

#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "core/glsl/front_end.h"
#include "harness/piglit/commands.h"

namespace shakedown::piglit {

struct Script {
  WindowSize window;
  std::map<Stage, std::vector<glsl::Source>> shaders;  // Each has a #version.
  Test test;
};

// The script points into `text`.
Expected<Script> parse_script(std::string_view path, std::string_view text);

}  // namespace shakedown::piglit
