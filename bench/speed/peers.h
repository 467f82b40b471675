// Today's tools, each called in this process through its own interface. They throw if they fail.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/against/vulkan_protocol.h"

namespace shakedown::bench {

using Module = std::vector<uint32_t>;

// To glslang's tree, as far as linking.
void glslang_parse(const std::string& glsl);
Module glslang_compile(const std::string& glsl);

void spirv_val(const Module& module);
Module spirv_opt(const Module& module);  // With -O, and without validating again.

// Compiles the request's module on lavapipe, and gives the buffers after its runs.
against::protocol::Message lavapipe_run(const against::protocol::Message& request);
against::protocol::Device lavapipe_limits();

}  // namespace shakedown::bench
