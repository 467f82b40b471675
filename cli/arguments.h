// The command line, parsed.

#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "harness/campaign/record.h"
#include "harness/load/load.h"
#include "harness/pipeline.h"
#include "harness/replay/case.h"

namespace shakedown::cli {

enum class ExitStatus : uint8_t {
  kClean = 0,
  kFinding = 1,
  kWrongCall = 2,      // Or a path that cannot be read or written.
  kRejected = 3,       // No finding, but an input was invalid or unsupported.
  kCannotJudge = 125,  // As `git bisect run` expects.
};

struct Arguments {
  ExitStatus (*command)(const Arguments&) = nullptr;

  std::vector<std::string> paths;
  LoadOptions load;
  std::optional<PassList> passes;
  std::vector<std::string> faults;
  bool names_faults = false;  // If only as `none`.
  std::optional<uint64_t> seed;
  std::optional<std::vector<uint32_t>> input;
  std::optional<replay::OutsideTarget> against;  // It is there, and this is its version.
  unsigned jobs = 1;
  std::string out;
  bool json = false;

  bool folding = false;  // check
  double timeout = 60;
  std::optional<std::string> expected_signature;

  bool breaks = false;  // repro

  std::string emit;  // compile

  std::string language;  // generate
  uint64_t count = 1;

  double time = 60;  // fuzz
  std::vector<std::string> targets;
  std::vector<std::string> corpus_folders;
  bool stop_at_first = false;
  std::optional<Shard> shard;
  std::string known;  // And report.

  std::optional<double> tolerance;  // lifetimes
  bool markdown = false;
  bool html = false;

  double reduce_time = 0;  // reduce
  std::optional<std::string> keep;

  std::string topic;  // list

  std::chrono::milliseconds step_timeout() const { return std::chrono::milliseconds(std::lround(timeout * 1e3)); }
};

// After --help, --version or a wrong call, it has printed what there is to say, and gives the status to end with.
std::expected<Arguments, ExitStatus> parse_arguments(int argc, const char* const* argv);

}  // namespace shakedown::cli
