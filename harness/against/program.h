// Somebody else's program, run with no shell and under limits on its time and memory.

#pragma once

#include <sys/types.h>

#include <chrono>
#include <expected>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "harness/against/command_line.h"
#include "harness/crash.h"
#include "harness/whole_file.h"

namespace shakedown::against {

// The first folder on PATH that has one of the names decides. A name with a slash is a path already.
std::optional<std::string> find_program(std::span<const std::string> names);

struct Limits {
  std::chrono::milliseconds time = std::chrono::minutes(1);  // Less any spent waiting for a core.
  size_t memory = size_t{2} << 30;                           // Resident bytes, with those of its children.
  std::function<void()> on_wait = {};                        // Called several times a second.
};

struct Ending {
  int status = 0;  // From waitpid().
  Stopped stopped = Stopped::kNo;
  std::string output = {};  // The end of its standard output and error.

  bool succeeded() const { return status == 0 && stopped == Stopped::kNo; }
};

// It has a process group of its own, which ends with it.
class Program {
 public:
  Program() = default;
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  // The first word is a path. With `has_channel` its standard input is a socket, and otherwise empty.
  Done start(CommandLine words, bool has_channel = false);

  // A process that was forked after start() must leave the program alone.
  bool is_ours() const;
  int channel() const { return channel_; }

  // Gives nothing if the program is still running, and has written to the channel.
  std::optional<Ending> wait(const Limits& limits);

 private:
  void read_output();
  Ending end(Stopped stopped);

  pid_t owner_ = 0;
  pid_t id_ = 0;
  int channel_ = -1;
  int pipe_ = -1;
  std::string output_;
};

std::expected<Ending, std::string> run_program(CommandLine words, const Limits& limits);

}  // namespace shakedown::against
