// The fuzz targets, as a campaign knows them. fuzzers/targets.cpp has what each does.

#pragma once

#include <cstdint>
#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shakedown {

struct TargetInfo {
  enum Reads : uint8_t { kGlsl = 1 << 0, kSpirv = 1 << 1, kScripts = 1 << 2 };

  std::string name;
  std::string description;
  uint8_t reads;
  unsigned weight;      // Its share of a campaign's time, beside those of the other targets that run.
  bool is_raw = false;  // Its inputs are any bytes, and most are rejected.

  // The NAME of "pass:NAME", or empty.
  std::string_view pass() const;

  // With no colon, which some CI services refuse in an artifact.
  std::string folder() const;
};

std::span<const TargetInfo> all_targets();
const TargetInfo* find_target(std::string_view name);

// The same, for a name that a user gave.
std::expected<const TargetInfo*, std::string> target_named(std::string_view name);

// No name stands for the targets that take whole shaders through several passes, or for those of the program's own
// passes if it has any and `is_against` no compiler. "all" is both kinds, and the raw ones.
std::expected<std::vector<const TargetInfo*>, std::string> choose_targets(std::span<const std::string> names,
                                                                          bool is_against = false);

}  // namespace shakedown
