#include "harness/isolation.h"

#include <fmt/core.h>
#include <poll.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/lsan_interface.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <list>
#include <map>
#include <system_error>
#include <vector>

#include "harness/child_process.h"
#include "harness/crash.h"
#include "harness/pass_runner.h"
#include "harness/result_json.h"
#include "harness/shared_memory.h"
#include "harness/stack.h"
#include "harness/whole_file.h"

#pragma weak __lsan_do_recoverable_leak_check
#pragma weak __sanitizer_get_current_allocated_bytes

namespace shakedown {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kPollMilliseconds = 100;

// Memory that a child shares with its parent, which can read it after a crash.
struct Progress {
  std::atomic<Clock::time_point> step_start;
  std::array<char, 64> step;
  size_t steps;
};

Progress* own_progress = nullptr;  // Set in a child.

template <class Result>
Result checked_call(Result result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

// The leak checker takes a tenth of a second, so like libFuzzer we ask it only when the heap has grown.
class LeakWatch {
 public:
  bool has_leaked() const { return heap_bytes() > bytes_ && __lsan_do_recoverable_leak_check() != 0; }

 private:
  static size_t heap_bytes() { return has_sanitizers() ? __sanitizer_get_current_allocated_bytes() : 0; }

  size_t bytes_ = heap_bytes();
};

void append(std::string& message, const Answer& answer) {
  message += answer.text;
  message += answer.spoils_child ? 'y' : 'n';
  message += '\0';
}

// Takes indices from the socket, and answers each with its text, a letter for `spoils_child`, and a null.
[[noreturn]] void serve(int socket, FunctionRef<Answer(size_t)> task, bool watches_leaks) noexcept {
  std::string answer;
  answer.reserve(size_t{1} << 16);
  for (size_t index = 0; recv(socket, &index, sizeof(index), MSG_WAITALL) == sizeof(index);) {
    const LeakWatch watch;
    answer.clear();
    append(answer, task(index));
    announce_step(kFreeStep);
    if (watches_leaks && watch.has_leaked()) break;
    if (send(socket, answer.data(), answer.size(), MSG_NOSIGNAL) < 0) break;
  }
  _exit(1);
}

class Child {
 public:
  Child(FunctionRef<Answer(size_t)> task, bool watches_leaks)
      : errors_(checked_call(memfd_create("stderr", MFD_CLOEXEC), "memfd_create")) {
    std::array<int, 2> sockets{};
    checked_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()), "socketpair");
    socket_ = sockets[0];
    std::fflush(nullptr);
    process_ = checked_call(fork(), "fork");
    if (process_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      close(socket_);
      dup2(errors_, STDERR_FILENO);
      own_progress = &*progress_;
      print_stack_on_abort();
      serve(sockets[1], task, watches_leaks);
    }
    close(sockets[1]);
  }

  ~Child() {
    if (is_alive()) end();
    close(socket_);
    close(errors_);
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  bool is_alive() const { return process_ != 0; }
  int socket() const { return socket_; }
  size_t index() const { return index_; }

  void start(size_t index) {
    index_ = index;
    progress_->steps = 0;
    progress_->step_start = Clock::now();
    send(socket_, &index, sizeof(index), MSG_NOSIGNAL);  // If it has died, collect() finds that out.
  }

  // The result, once there is one.
  std::optional<Answer> collect(const IsolationOptions& options) {
    std::array<char, 1 << 14> buffer;
    ssize_t count = 0;
    while ((count = recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0) {
      answer_.append(buffer.data(), count);
    }
    const bool has_died = count == 0 || errno == ECONNRESET;
    if (answer_.ends_with('\0')) {
      const std::string message = std::exchange(answer_, {});
      return Answer{message.substr(0, message.size() - 2), message[message.size() - 2] == 'y'};
    }
    const Stopped stopped = has_died ? Stopped::kNo : reason_to_stop(options);
    if (!has_died && stopped == Stopped::kNo) return std::nullopt;

    if (!has_died) abort_child(process_);
    const int status = end();
    const std::string errors = read_whole_file(fmt::format("/proc/self/fd/{}", errors_)).value_or("");
    const std::string_view step = progress_->step.data();
    Finding crash = crash_finding(step, status, errors, stopped);
    crash.pass = step;
    return Answer{"", true, std::move(crash), progress_->steps};
  }

 private:
  Stopped reason_to_stop(const IsolationOptions& options) const {
    if (Clock::now() - progress_->step_start.load() >= options.step_timeout) return Stopped::kForTime;
    return resident_bytes(process_) > options.memory_limit ? Stopped::kForMemory : Stopped::kNo;
  }

  // One that is already on its way out keeps its own status.
  int end() {
    int status = 0;
    kill(process_, SIGKILL);
    waitpid(std::exchange(process_, 0), &status, 0);
    return status;
  }

  int errors_;
  int socket_ = -1;
  pid_t process_ = 0;
  SharedMemory<Progress> progress_;
  size_t index_ = 0;
  std::string answer_;
};

// A pass that broke a rule may have left the process in any state.
Answer answer_of(const CheckResult& result) { return {encode(result), !result.findings.empty()}; }

CheckResult result_of(const Answer& answer) {
  CheckResult result = answer.crash ? CheckResult() : decode(answer.text);
  if (answer.crash) result.add(*answer.crash, answer.crash->pass);
  return result;
}

void wait_for_any(const std::list<Child>& children) {
  std::vector<pollfd> sockets;
  for (const Child& child : children) sockets.push_back({child.socket(), POLLIN, 0});
  poll(sockets.data(), sockets.size(), kPollMilliseconds);
}

}  // namespace

void announce_step(std::string_view name) {
  if (own_progress == nullptr) return;
  own_progress->step[name.copy(own_progress->step.data(), own_progress->step.size() - 1)] = '\0';
  own_progress->step_start = Clock::now();
  ++own_progress->steps;
}

void run_isolated(size_t count, const IsolationOptions& options, FunctionRef<CheckResult(size_t)> check,
                  FunctionRef<void(size_t, const CheckResult&)> done) {
  run_in_children(
      count, options, [&](size_t index) { return answer_of(check(index)); },
      [&](size_t index, const Answer& answer) { done(index, result_of(answer)); });
}

void run_in_children(size_t count, const IsolationOptions& options, FunctionRef<Answer(size_t)> task,
                     FunctionRef<void(size_t, const Answer&)> done) {
  std::list<Child> children;
  std::map<size_t, Answer> early_results;
  size_t started = 0;
  for (size_t reported = 0; reported < count;) {
    while (children.size() < options.jobs && started < count) {
      children.emplace_back(task, options.watches_leaks).start(started++);
    }
    wait_for_any(children);
    children.remove_if([&](Child& child) {
      std::optional<Answer> result = child.collect(options);
      if (!result) return false;
      const bool goes_on = !result->spoils_child && started < count;
      early_results[child.index()] = std::move(*result);
      if (goes_on) child.start(started++);
      return !goes_on;
    });
    while (const auto next = early_results.extract(reported)) done(reported++, next.mapped());
  }
}

struct IsolatedChecker::Process {
  std::list<Child> children;  // Just one.
};

IsolatedChecker::IsolatedChecker(std::function<CheckResult(size_t)> check)
    : check_(std::move(check)), process_(std::make_unique<Process>()) {}

IsolatedChecker::~IsolatedChecker() = default;

void IsolatedChecker::dismiss() { process_->children.clear(); }

CheckResult IsolatedChecker::run(size_t index, const IsolationOptions& options) {
  std::list<Child>& children = process_->children;
  const auto task = [&](size_t asked) { return answer_of(check_(asked)); };
  Child& child = children.empty() ? children.emplace_back(task, options.watches_leaks) : children.front();
  child.start(index);
  std::optional<Answer> result;
  while (!result) {
    wait_for_any(children);
    result = child.collect(options);
  }
  if (!child.is_alive()) dismiss();
  return result_of(*result);
}

}  // namespace shakedown
