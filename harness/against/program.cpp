#include "harness/against/program.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <system_error>
#include <tuple>
#include <utility>

#include "harness/child_process.h"
#include "harness/load/text.h"

namespace shakedown::against {
namespace {

constexpr size_t kKeptOutputBytes = size_t{128} << 10;
constexpr rlim_t kLargestFile = rlim_t{1} << 30;
constexpr int kTickMilliseconds = 50;

bool is_program(const std::string& path) {
  std::error_code ignored;
  return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path, ignored);
}

// A limit on address space would be simpler, but sanitizers and JIT compilers reserve far more than they use.
size_t resident_bytes_of_tree(pid_t process) {
  size_t bytes = resident_bytes(process);
  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", process));
  for (pid_t child = 0; children >> child;) bytes += resident_bytes_of_tree(child);
  return bytes;
}

// A busy machine is no fault of the program's. A driver compiles on a thread of its own, so any thread's wait counts.
class OwnClock {
 public:
  explicit OwnClock(pid_t process) : process_(process) { longest_new_wait(); }

  std::chrono::nanoseconds elapsed() {
    start_ += longest_new_wait();
    return std::chrono::steady_clock::now() - start_;
  }

 private:
  std::chrono::nanoseconds longest_new_wait() {
    int64_t longest = 0;
    std::error_code error;
    std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", process_), error);
    for (; thread != std::filesystem::directory_iterator(); thread.increment(error)) {
      int64_t running = 0;
      int64_t waiting = 0;
      if (std::ifstream(thread->path() / "schedstat") >> running >> waiting) {
        longest = std::max(longest, waiting - std::exchange(waits_[thread->path()], waiting));
      }
    }
    return std::chrono::nanoseconds(longest);
  }

  pid_t process_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::map<std::string, int64_t> waits_;
};

// Runs between fork and exec, so it may only make system calls.
[[noreturn]] void become_program(pid_t parent, int input, int output, char** arguments) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  constexpr rlimit kNoCore = {0, 0};
  constexpr rlimit kFiles = {kLargestFile, kLargestFile};
  setrlimit(RLIMIT_CORE, &kNoCore);
  setrlimit(RLIMIT_FSIZE, &kFiles);
  if (input < 0) input = open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (getppid() == parent && dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
      dup2(output, STDERR_FILENO) >= 0) {
    execv(arguments[0], arguments);
    constexpr std::string_view kWhy = "error: it cannot be executed; a script must start with #!\n";
    std::ignore = write(STDERR_FILENO, kWhy.data(), kWhy.size());
  }
  _exit(kCannotExecute);
}

}  // namespace

std::optional<std::string> find_program(std::span<const std::string> names) {
  if (names.front().contains('/')) return is_program(names.front()) ? std::optional(names.front()) : std::nullopt;
  const char* const folders = std::getenv("PATH");
  for (const std::string_view folder : loading::split(folders != nullptr ? folders : "/usr/bin:/bin", ":")) {
    for (const std::string& name : names) {
      if (std::string path = fmt::format("{}/{}", folder, name); is_program(path)) return path;
    }
  }
  return std::nullopt;
}

Program::~Program() {
  if (is_ours()) end(Stopped::kNo);
  if (channel_ >= 0) close(channel_);
  if (pipe_ >= 0) close(pipe_);
}

Done Program::start(CommandLine words, bool has_channel) {
  std::vector<char*> arguments = pointers_to(words);
  std::array ends = {-1, -1};
  std::array sockets = {-1, -1};
  owner_ = getpid();
  const bool is_ready = is_program(words.front()) && pipe2(ends.data(), O_CLOEXEC) == 0 &&
                        (!has_channel || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0);
  const pid_t child = is_ready ? fork() : -1;
  if (child == 0) become_program(owner_, sockets[1], ends[1], arguments.data());
  const int error = errno;
  pipe_ = ends[0];
  channel_ = sockets[0];
  for (const int theirs : {ends[1], sockets[1]}) {
    if (theirs >= 0) close(theirs);
  }
  if (child < 0) {
    return std::unexpected(fmt::format("cannot run {}: {}", words.front(), std::generic_category().message(error)));
  }
  fcntl(pipe_, F_SETFL, O_NONBLOCK);
  id_ = child;
  return {};
}

bool Program::is_ours() const { return id_ != 0 && owner_ == getpid(); }

std::optional<Ending> Program::wait(const Limits& limits) {
  using Clock = std::chrono::steady_clock;
  OwnClock clock(id_);
  output_.clear();
  for (auto next_look = Clock::now();;) {
    std::array<pollfd, 2> sources = {{{pipe_, POLLIN, 0}, {channel_, POLLIN, 0}}};
    poll(sources.data(), sources.size(), pipe_ >= 0 ? kTickMilliseconds : 1);  // Its output closes just before it ends.
    read_output();
    if (char byte = 0; channel_ >= 0 && recv(channel_, &byte, 1, MSG_PEEK | MSG_DONTWAIT) > 0) return std::nullopt;

    // It is not reaped yet, so that nobody else can have its group's number when end() uses that.
    siginfo_t child = {};
    if (waitid(P_PID, id_, &child, WEXITED | WNOHANG | WNOWAIT) < 0 || child.si_pid != 0) return end(Stopped::kNo);
    if (Clock::now() < next_look) continue;
    next_look = Clock::now() + std::chrono::milliseconds(kTickMilliseconds);
    if (limits.on_wait) limits.on_wait();
    if (clock.elapsed() > limits.time) return end(Stopped::kForTime);
    if (resident_bytes_of_tree(id_) > limits.memory) return end(Stopped::kForMemory);
  }
}

// One pipe's worth at most, so that a program that never stops writing is still timed.
void Program::read_output() {
  if (pipe_ < 0) return;
  std::array<char, size_t{1} << 16> buffer;
  const ssize_t count = read(pipe_, buffer.data(), buffer.size());
  if (count == 0) close(std::exchange(pipe_, -1));
  if (count > 0) output_.append(buffer.data(), count);
  if (output_.size() > kKeptOutputBytes) output_.erase(0, output_.size() - kKeptOutputBytes);
}

Ending Program::end(Stopped stopped) {
  const int status = kill_with_group(std::exchange(id_, 0));
  read_output();
  return {status, stopped, std::move(output_)};
}

std::expected<Ending, std::string> run_program(CommandLine words, const Limits& limits) {
  Program program;
  if (const Done started = program.start(std::move(words)); !started) return std::unexpected(started.error());
  return *program.wait(limits);
}

}  // namespace shakedown::against
