// The baseline of bench/find-faults: a shader compiler as it is usually fuzzed. libFuzzer mutates bytes, the core
// compiles them, and only the sanitizers and the core's own assertions watch. SHAKEDOWN_FAULTS names the faults.

#include <fmt/core.h>

#include <cstdlib>
#include <string>

#include "core/spirv/writer.h"
#include "harness/campaign/board.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/compile_file.h"

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const auto planted = shakedown::campaign::plant_faults_of_environment();
  if (planted) return 0;
  fmt::print(stderr, "shakedown: {}\n", planted.error());
  std::_Exit(shakedown::campaign::kTargetGaveUp);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace shakedown;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const LoadOptions options = campaign::self_contained();
  const Expected<Input> input = identify(std::string("shader.").append(campaign::extension_for(bytes)), bytes, options);
  if (!input) return 0;
  if (const auto shaders = compile_to_ssa(*input, options, std::nullopt)) {
    for (const ssa::ShaderPtr& shader : *shaders) spirv::write(*shader);
  }
  return 0;
}
