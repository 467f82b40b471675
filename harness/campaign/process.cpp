#include "harness/campaign/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <utility>

#include "core/support/assert.h"
#include "harness/child_process.h"
#include "harness/stack.h"

namespace shakedown::campaign {
namespace {

constexpr off_t kKeptOutputBytes = off_t{256} << 10;

[[noreturn]] void become_child(pid_t parent, int output, FunctionRef<int()> main) noexcept {
  // In a group of its own it does not hear Ctrl-C. The parent does, and stops it between cases.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent || dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0) _exit(kCannotExecute);
  const int status = main();
  std::fflush(nullptr);
  _exit(status);
}

std::unexpected<std::string> cannot_run(std::string_view what) {
  return std::unexpected(fmt::format("cannot run {}: {}", what, std::generic_category().message(errno)));
}

}  // namespace

Process::~Process() {
  if (is_running()) kill();
  if (output_ >= 0) close(output_);
}

Done Process::start(Command command) {
  const std::string& program = command.arguments.front();
  if (access(program.c_str(), X_OK) != 0) return cannot_run(program);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
    const bool is_set =
        std::ranges::any_of(command.environment, [&](std::string_view own) { return own.starts_with(name); });
    if (!is_set && !name.starts_with("SHAKEDOWN_")) command.environment.emplace_back(inherited);
  }
  const std::vector<char*> arguments = pointers_to(command.arguments);
  const std::vector<char*> environment = pointers_to(command.environment);
  return start([&] {
    if (fcntl(command.inherited_descriptor, F_SETFD, 0) == 0)
      execve(arguments[0], arguments.data(), environment.data());
    return kCannotExecute;
  });
}

Done Process::start(FunctionRef<int()> main) {
  SHAKEDOWN_ASSERT(!is_running());
  if (output_ >= 0) close(output_);
  output_ = memfd_create("output", MFD_CLOEXEC);
  if (output_ < 0) return cannot_run("a child process");
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) return cannot_run("a child process");
  if (child == 0) become_child(parent, output_, main);
  id_ = child;
  return {};
}

void Process::ask_to_stop() const {
  if (is_running()) ::kill(id_, SIGTERM);
}

std::optional<int> Process::poll() {
  int status = 0;
  if (!is_running() || waitpid(id_, &status, WNOHANG) == 0) return std::nullopt;
  id_ = 0;
  return status;
}

int Process::kill() {
  SHAKEDOWN_ASSERT(is_running());
  return kill_with_group(std::exchange(id_, 0));
}

int Process::abort() {
  abort_child(id_);
  return kill();
}

std::string Process::output() const {
  const off_t size = std::max<off_t>(lseek(output_, 0, SEEK_END), 0);
  const off_t kept = std::min(size, kKeptOutputBytes);
  std::string text(kept, '\0');
  text.resize(std::max<ssize_t>(pread(output_, text.data(), text.size(), size - kept), 0));
  return text;
}

}  // namespace shakedown::campaign
