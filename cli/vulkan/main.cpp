// shakedown-vulkan [DEVICE] runs compute shaders for `--against vulkan`. It is a program of its own, so that a driver's
// crash takes nothing else with it, and it keeps its device from one shader to the next.

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "cli/vulkan/device.h"

namespace shakedown::vulkan {
namespace {

constexpr int kNoDevice = 2;

void serve(const Device& device) {
  if (!protocol::send_message(STDIN_FILENO, device.greeting)) {
    return fmt::print("{}\n", protocol::unpack_text(device.greeting.front()));  // It was run by hand.
  }
  try {
    while (const std::optional<protocol::Message> request = protocol::receive_message(STDIN_FILENO)) {
      protocol::send_message(STDIN_FILENO, dispatch(device, *request));
    }
  } catch (const std::exception& error) {
    protocol::send_message(STDIN_FILENO, {protocol::pack_text(error.what())});
  }
}

}  // namespace
}  // namespace shakedown::vulkan

int main(int argc, char** argv) {
  setenv("MESA_SHADER_CACHE_DISABLE", "true", /*replace=*/0);  // No shader comes twice.
  int status = 0;
  try {
    shakedown::vulkan::serve(shakedown::vulkan::Device(argc > 1 ? argv[1] : ""));
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    status = shakedown::vulkan::kNoDevice;
  }
  std::fflush(nullptr);
  _exit(status);  // The device is never destroyed, so the driver's threads may still be running.
}
