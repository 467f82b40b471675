// The shaders that the benchmarks run: those of the given files that both we and the peers can take.

#pragma once

#include <benchmark/benchmark.h>

#include <span>
#include <string>
#include <vector>

#include "core/support/function_ref.h"
#include "harness/against/vulkan_protocol.h"

namespace shakedown::bench {

struct Shader {
  std::string text;
  against::protocol::Message request;  // For a driver: its module, and buffers on which it is defined.
};

void load_workload(std::span<char* const> paths);

// Runs all the shaders equally often. The time is that of one.
void time_each_shader(benchmark::State& state, FunctionRef<void(const Shader&)> work);

}  // namespace shakedown::bench
