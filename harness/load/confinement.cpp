#include "harness/load/confinement.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <new>
#include <string_view>

#include "harness/child_process.h"

namespace shakedown::loading {
namespace {

// The child's exit statuses.
constexpr int kAnswered = 0;
constexpr int kCrashed = 1;
constexpr int kOutOfMemory = 100;
constexpr int kOutOfStack = 101;

uintptr_t stack_start = 0;  // Set in the child.

void on_fatal_signal(int signal, siginfo_t* info, void* /*context*/) {
  constexpr uintptr_t kLargestStack = uintptr_t{1} << 30;
  const bool is_on_stack = stack_start - std::bit_cast<uintptr_t>(info->si_addr) < kLargestStack;
  _exit(signal == SIGSEGV && is_on_stack ? kOutOfStack : kCrashed);
}

// In place of the handlers of the sanitizers and of libFuzzer, which would report on the child.
void exit_on_fatal_signals() {
  static std::array<char, 1 << 16> spare_stack;
  stack_start = std::bit_cast<uintptr_t>(__builtin_frame_address(0));
  const stack_t spare = {.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&spare, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP}) sigaction(signal, &action, nullptr);
}

[[noreturn]] void answer_to(int pipe, FunctionRef<std::string()> task) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  exit_on_fatal_signals();
  try {
    const std::string answer = task();
    for (std::string_view rest = answer; !rest.empty();) {
      const ssize_t count = write(pipe, rest.data(), rest.size());
      if (count < 0) _exit(kCrashed);
      rest.remove_prefix(count);
    }
    _exit(kAnswered);
  } catch (const std::bad_alloc&) {
    _exit(kOutOfMemory);
  }
}

std::chrono::nanoseconds processor_time(pid_t process) {
  clockid_t clock = {};
  timespec time = {};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// Reads until the child closes the pipe, or has taken too much.
std::expected<std::string, Overrun> await_answer(pid_t child, int pipe, const Allowance& allowance) {
  constexpr int kWatchMilliseconds = 10;
  const size_t most_bytes = resident_bytes(getpid()) + allowance.bytes;
  std::string answer;
  std::array<char, 1 << 14> buffer;
  while (processor_time(child) <= allowance.time) {
    if (pollfd readable = {pipe, POLLIN, 0}; poll(&readable, 1, kWatchMilliseconds) > 0) {
      const ssize_t count = read(pipe, buffer.data(), buffer.size());
      if (count <= 0) return answer;
      answer.append(buffer.data(), count);
    } else if (resident_bytes(child) > most_bytes) {
      return std::unexpected(Overrun::kMemory);
    }
  }
  return std::unexpected(Overrun::kTime);
}

int exit_status_of(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return kCrashed;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : kCrashed;
}

}  // namespace

std::expected<std::string, Overrun> run_confined(FunctionRef<std::string()> task, const Allowance& allowance) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) < 0) return task();
  const pid_t child = fork();
  if (child == 0) answer_to(ends[1], task);
  close(ends[1]);
  if (child < 0) {
    close(ends[0]);
    return task();
  }
  std::expected<std::string, Overrun> answer = await_answer(child, ends[0], allowance);
  if (!answer) kill(child, SIGKILL);
  close(ends[0]);
  const int status = exit_status_of(child);
  if (!answer || status == kAnswered) return answer;
  if (status == kOutOfMemory) return std::unexpected(Overrun::kMemory);
  if (status == kOutOfStack) return std::unexpected(Overrun::kStack);
  return task();
}

}  // namespace shakedown::loading
