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

// The shaders alone, of all six stages, even from a script that asks for what parse_script() lacks.
Expected<std::multimap<Stage, glsl::Source>> shaders_in_script(std::string_view path, std::string_view text);

}  // namespace shakedown::piglit
