// SHAKEDOWN_OPTIONS, which is read once, before the first allocation.

#pragma once

#include <cstddef>
#include <string>

namespace shakedown::ralloc {

// The table in options.cpp describes each.
struct Options {
  size_t checks = 1;
  size_t halt_on_error = 0;
  size_t exitcode = 1;
  size_t leaks = 1;
  size_t stack_depth = 8;
  size_t fill = 0xbe;
  size_t quarantine_mb = 2;
  size_t frozen_kb = 64;
  size_t help = 0;
  std::string suppressions;
  std::string write_suppressions;
  std::string log_path;
  std::string lifetimes;
};

inline constexpr size_t kMostStackDepth = 64;

extern constinit const Options* options_in_force;
inline const Options& options() { return *options_in_force; }

// A mistake in them ends the program.
void read_options();

// `path` with this process's number for each `%p`.
std::string for_this_process(std::string path);

// For a wrong call of the library. The status is 2.
[[noreturn]] void refuse(const std::string& why);

}  // namespace shakedown::ralloc
