// From the text in a test to something that can be compiled. <shakedown/testing.h> says what is added to it.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/glsl/front_end.h"
#include "shakedown/testing.h"

namespace shakedown::test {

// Throws if there is none.
const Pass& pass_named(std::string_view name);

std::string whole_glsl(std::string_view text);

// A valid module, from SPIR-V assembly or from GLSL by way of glslang.
std::vector<uint32_t> module_of(std::string_view text, Stage stage = Stage::kCompute);

// By our own front end, in Vulkan's flavour if the text is legal there and otherwise in OpenGL's. Throws on a finding.
Expected<glsl::Compiled> checked_compile(std::string_view text, PassNames passes, Stage stage);

}  // namespace shakedown::test
