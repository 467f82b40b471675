// A Vulkan device, in a shakedown-vulkan that serves one shader after another.

#pragma once

#include <expected>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/ssa/shader.h"
#include "harness/against/target.h"
#include "harness/against/vulkan_protocol.h"

namespace shakedown::against {

class Driver {
 public:
  // The error says what to install.
  Done open(const Target& target, const Limits& limits);
  bool is_open() const { return program_.is_ours(); }

  // What keeps the device from running the shader, or one invocation from deciding its result. `shader` is the
  // module's.
  std::optional<std::string> lack_for(std::span<const uint32_t> module, const ssa::Shader& shader) const;

  // Gives the buffers of the reply, or the finding that has closed the driver.
  std::expected<protocol::Message, Finding> ask(const protocol::Message& request, const Limits& limits);

  std::string description;
  protocol::Device device = {};

 private:
  std::optional<std::string> lack_in_header(std::span<const uint32_t> module) const;

  Program program_;
  protocol::Part capabilities_;
};

// This process's own, opened when it is first needed and again after a crash.
std::expected<Driver*, std::string> shared_driver(const Target& target, const Limits& limits);

}  // namespace shakedown::against
