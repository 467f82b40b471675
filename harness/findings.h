// The folders that findings are kept in, one for each signature:
//
//   OUT/findings/SIGNATURE/finding.json   what failed, how often, and the options that replay it
//                          shader.EXT     the smallest shader that has shown it
//                          report.txt     the report, ending with the command that replays it

#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/finding.h"

namespace shakedown {

// What `shakedown check` must be told, beside the shader, to do the same again.
struct ReplayOptions {
  std::vector<std::string> faults = {};
  std::optional<std::vector<std::string>> passes = {};  // In place of the standard pipeline.
  uint64_t seed = 0;
  std::vector<std::string> arguments = {};  // Any others, as in {"-D", "FAST"}.
};

// The command line, quoted for a POSIX shell.
std::string replay_command(std::string_view file, const ReplayOptions& options);

struct FailingCase {
  std::string_view shader;
  std::string_view extension;  // With no dot, as in "spv" or "comp".
  ReplayOptions replay = {};
  std::string_view target = {};  // The fuzz target that made the shader, if one did.
};

struct SavedFinding {
  std::string signature;
  std::string oracle;
  std::string pass;
  uint64_t count = 0;  // Of all the cases that were ever saved to this folder.
  std::string folder;
  std::string report;  // As in report.txt.
};

// Counts the case, and keeps it if it is the smallest with its signature. Several processes may share one `out`.
std::expected<SavedFinding, std::string> save_finding(const std::string& out, const Finding& finding,
                                                      const FailingCase& failing);

// Every finding under `out`, in order of signature.
std::expected<std::vector<SavedFinding>, std::string> saved_findings(const std::string& out);

}  // namespace shakedown
