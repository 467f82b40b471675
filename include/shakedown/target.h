// A compiler that is linked into the program, and that `--against NAME` tests as it would an outside one.

#pragma once

#include <cstdint>
#include <expected>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace shakedown {

struct InProcessTarget {
  // A module that must be valid and behave as the given one does, or why the given one is refused.
  using Result = std::expected<std::vector<uint32_t>, std::string>;

  std::string name;

  // It is given valid modules only. One module must always have one result, and a crash or an exception is a finding.
  std::function<Result(std::span<const uint32_t> module)> transform;

  std::string description = {};
  std::string version = "unknown";  // Findings record it.
};

}  // namespace shakedown
