// The buffers that a driver is given, and what it must leave in them.
//
// The interpreter's inputs are a function, and a driver needs bytes. So each defined run is made once to see what it
// reads, those values are laid out in buffers, and it is the run on those very bytes that the driver is held to.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/ssa/shader.h"
#include "harness/against/vulkan_protocol.h"
#include "harness/check.h"
#include "oracles/interpreter/interpreter.h"

namespace shakedown::against {

using Buffers = std::vector<protocol::Part>;  // One for each binding.

struct Mismatch {
  size_t buffer;
  uint64_t offset;
  ValueType type;
  interpreter::Scalar allowed;
  uint64_t bits;  // That the driver left.
  std::string detail = {};
};

// What the shader binds that is no plain buffer, or is more than the device has.
std::optional<std::string> lack_of_resources(const ssa::Shader& shader, const protocol::Device& device);

class Dispatches {
 public:
  // The shader lacks no resource. Both arguments outlive this.
  Dispatches(const ssa::Shader& shader, const BehaviourOptions& options);

  // The first value in `after` that the run may not leave. Those that are compared are counted in `result`.
  std::optional<Mismatch> judge(size_t run, std::span<const protocol::Part> after, CheckResult& result);

  std::vector<protocol::Binding> bindings;
  std::vector<Buffers> runs;  // The shader is defined on each.
  std::string why_none;
  std::string cause;  // The same with no values in it.

 private:
  Buffers lay_out(const interpreter::Inputs& drawn);
  std::vector<Mismatch> mismatches(const interpreter::Inputs& inputs, const Buffers& before,
                                   std::span<const protocol::Part> after, CheckResult& result) const;

  const ssa::Shader& shader_;
  const BehaviourOptions& options_;
  std::vector<uint64_t> declared_sizes_;
  interpreter::Setting setting_;
  interpreter::Interpreter interpreter_;
  interpreter::Run run_;
};

}  // namespace shakedown::against
