// A compiler or a driver that is not ours, as `--against` names it.

#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>

#include "harness/against/program.h"
#include "harness/replay/case.h"

namespace shakedown::against {

struct Target {
  enum class Kind : uint8_t { kSpirvOpt, kGlslang, kVulkan, kCommand, kInProcess };

  Kind kind;
  CommandLine words = {};  // After the colon: flags, a device, or a command. Of an in-process target, its name.

  // As `--against` and findings spell the kind.
  std::string_view kind_name() const;
  std::string name() const;

  // It is given GLSL, and the others a module.
  bool compiles_glsl() const;
};

std::expected<Target, std::string> parse_target(std::string_view name);

// The path of the program to run. The error says what to install. An in-process target has only its name.
std::expected<std::string, std::string> program_of(const Target& target);

// Makes sure that the target is there and takes its flags, and asks for its version.
std::expected<replay::OutsideTarget, std::string> probe(std::string_view name);

}  // namespace shakedown::against
