// shakedown-bench [--benchmark_...] FILE...: see ci/bench.

#include <fmt/core.h>

#include <exception>

#include "bench/speed/workload.h"

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  shakedown::bench::load_workload(std::span(argv, argc).subspan(1));
  benchmark::RunSpecifiedBenchmarks();
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "shakedown-bench: {}\n", error.what());
  return 2;
}
