// SPIRV-Tools' optimiser as an in-process target: try `fuzz-optimizer fuzz --against optimizer`.

#include <shakedown/main.h>

#include <spirv-tools/optimizer.hpp>

namespace {

shakedown::InProcessTarget::Result optimize(std::span<const uint32_t> module) {
  std::string messages;
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer([&](auto, auto, const auto&, const char* message) { messages += message; });
  optimizer.RegisterPerformancePasses();

  spvtools::OptimizerOptions options;
  options.set_run_validator(false);  // shakedown validates what goes in, and what comes out.
  std::vector<uint32_t> optimized;
  if (!optimizer.Run(module.data(), module.size(), &optimized, options)) return std::unexpected(messages);
  return optimized;
}

}  // namespace

int main(int argc, char** argv) {
  return shakedown::main(argc, argv,
                         {.targets = {{.name = "optimizer",
                                       .transform = optimize,
                                       .description = "SPIRV-Tools' passes for performance, as with -O.",
                                       .version = spvSoftwareVersionDetailsString()}}});
}
