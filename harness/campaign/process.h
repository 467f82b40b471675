// A child process that is started with no shell, whose output is kept, and that cannot outlive its parent.

#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/support/function_ref.h"
#include "harness/whole_file.h"

namespace shakedown::campaign {

struct Command {
  std::vector<std::string> arguments;    // The first is the program's path.
  std::vector<std::string> environment;  // As NAME=VALUE, over the parent's. Its SHAKEDOWN_* are left out.
  int inherited_descriptor;
};

class Process {
 public:
  Process() = default;
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  Done start(Command command);

  // Calls `main` in a copy of this process, which ends with the status that it gives.
  Done start(FunctionRef<int()> main);

  bool is_running() const { return id_ != 0; }

  // Sends SIGTERM.
  void ask_to_stop() const;

  // The status from waitpid, if the process has just ended.
  std::optional<int> poll();

  // Ends the running process, and gives its status.
  int kill();

  // The same, once it has had the time to print its stack.
  int abort();

  // The end of what the last process wrote to its standard output and error.
  std::string output() const;

 private:
  pid_t id_ = 0;
  int output_ = -1;
};

}  // namespace shakedown::campaign
