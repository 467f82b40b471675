#include "harness/stack.h"

#include <sanitizer/common_interface_defs.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <map>
#include <thread>
#include <vector>

#include "harness/load/text.h"
#include "oracles/signature.h"
#include "passes/pass.h"

namespace shakedown {
namespace {

constexpr std::chrono::seconds kTimeToPrintStack{10};
constexpr unsigned kRecurrences = 8;

constexpr auto kSourceFolders =
    std::to_array<std::string_view>({"core/", "passes/", "oracles/", "harness/", "fuzzers/"});
constexpr auto kHelperFiles = std::to_array<std::string_view>({"core/support/", "core/alloc/", "harness/stack.cpp"});
constexpr auto kHarnessFiles = std::to_array<std::string_view>({"harness/", "fuzzers/"});

struct StackFrame {
  std::string function;
  std::string_view file;  // From the root of the repository. Empty if it is not ours.
};

// An inlined frame has only this much of its name: "run" of "bool shakedown::Splitter<int>::run(Phi&)".
std::string bare_name(std::string_view function) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)";
  std::string name;
  int depth = 0;
  for (size_t at = 0; at < function.size(); ++at) {
    const char letter = function[at];
    if (function.substr(at).starts_with(kAnonymous)) {
      at += kAnonymous.size() - 1;
    } else if (letter == '<' || letter == '[') {
      ++depth;
    } else if (letter == '>' || letter == ']') {
      --depth;
    } else if (depth == 0) {
      if (letter == '(') break;
      name += letter;
    }
  }
  return name.substr(name.find_last_of(": ") + 1);
}

// Empty if it is not ours.
std::string_view source_file(std::string_view location) {
  if (location.starts_with('(') || location.contains("/include/c++/")) return {};
  location = location.substr(0, location.rfind(':', location.rfind(':') - 1));
  for (size_t start = location.size(); start-- > 0;) {
    const std::string_view rest = location.substr(start);
    const auto is_in = [&](std::string_view folder) { return rest.starts_with(folder); };
    if ((start == 0 || location[start - 1] == '/') && std::ranges::any_of(kSourceFolders, is_in)) return rest;
  }
  return {};
}

// What a header defines says little, and is named in another way when it is inlined.
bool is_source(std::string_view location) {
  constexpr auto kExtensions = std::to_array<std::string_view>({".cpp:", ".cc:", ".cxx:", ".c:"});
  return loading::contains_any(location, kExtensions);
}

// Code that is linked in beside ours, as a user's pass is. It may have no debug information, and then no file.
bool is_guest(std::string_view function, std::string_view location) {
  constexpr auto kRuntimeNames = std::to_array<std::string_view>({"std::", "fuzzer::", "__", "shakedown::"});
  constexpr auto kRuntimeFolders = std::to_array<std::string_view>({"compiler-rt", "glibc", "libstdc++"});
  if (location.starts_with('(')) {
    return function.contains('(') &&
           !loading::contains_any(function.substr(0, function.find_first_of("(<")), kRuntimeNames);
  }
  const bool is_of_c_library = location.contains(".c:") && !location.starts_with('/');  // Its paths are relative.
  return is_source(location) && !is_of_c_library && !loading::contains_any(location, kRuntimeFolders);
}

// From lines such as "#1 0x55 in shakedown::f(int) core/f.cpp:3:5". Lambdas and operators are left out, as headers are.
std::vector<StackFrame> our_frames(std::string_view report) {
  std::vector<StackFrame> frames;
  bool has_begun = false;
  for (std::string_view line : loading::split(report, "\n")) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    if (has_begun && (!line.starts_with('#') || line.starts_with("#0 "))) break;
    has_begun = line.starts_with('#');
    line = line.substr(0, line.rfind(" (BuildId: "));
    const size_t name = line.find(" in ");
    const size_t location = line.rfind(' ');
    if (!has_begun || name == std::string_view::npos || location < name + 4) continue;
    const std::string_view function = line.substr(name + 4, location - name - 4);
    const std::string_view file = source_file(line.substr(location + 1));
    const bool counts = file.empty() ? is_guest(function, line.substr(location + 1)) : is_source(line.substr(location));
    if (counts && !function.contains("operator") && !function.starts_with("_Z") && !function.contains("__invoke") &&
        !loading::contains_any(file, kHelperFiles)) {
      frames.push_back({bare_name(function), file});
    }
  }
  return frames;
}

}  // namespace

std::string innermost_function(std::string_view report) {
  const std::vector<StackFrame> frames = our_frames(report);
  return frames.empty() ? "" : subject_at(frames.front().function, frames.front().file);
}

std::string recurring_function(std::string_view report) {
  std::map<std::string, unsigned> counts;
  for (const StackFrame& frame : our_frames(report)) ++counts[frame.function];
  const auto first = std::ranges::find_if(counts, [](const auto& entry) { return entry.second >= kRecurrences; });
  return first != counts.end() ? first->first : innermost_function(report);
}

std::string outermost_file(std::string_view report) {
  std::vector<StackFrame> frames = our_frames(report);
  std::erase_if(frames, [](const StackFrame& frame) { return loading::contains_any(frame.file, kHarnessFiles); });
  std::erase_if(frames, [](const StackFrame& frame) { return frame.file.empty(); });
  return frames.empty() ? "" : std::string(frames.back().file);
}

std::string outermost_pass(std::string_view report) {
  std::string pass;
  for (const StackFrame& frame : our_frames(report)) {
    if ((frame.file.empty() || frame.file.starts_with("passes/")) && find_pass(frame.function) != nullptr)
      pass = frame.function;
  }
  return pass;
}

std::string without_plumbing(std::string_view report) {
  std::string text;
  bool is_in_harness = false;
  bool has_left_harness = false;
  for (std::string_view line : loading::split(report, "\n")) {
    if (line.starts_with("Shadow bytes around")) break;
    const bool is_frame = line.starts_with("    #");
    if (!is_frame || line.starts_with("    #0 ")) is_in_harness = has_left_harness = false;
    const std::string_view file = is_frame ? source_file(line.substr(line.rfind(' ') + 1)) : "";
    const bool is_harness = loading::contains_any(file, kHarnessFiles);
    is_in_harness |= is_harness && has_left_harness;
    has_left_harness |= !file.empty() && !is_harness;
    if (!is_in_harness && !file.ends_with("function_ref.h")) text.append(line).append("\n");
  }
  return text;
}

void print_stack_on_abort() {
  struct sigaction action = {};
  action.sa_flags = SA_RESETHAND;
  action.sa_handler = [](int number) {
    __sanitizer_print_stack_trace();
    raise(number);
  };
  for (const int number : {SIGABRT, SIGILL, SIGTRAP}) sigaction(number, &action, nullptr);
}

void share_symbolizer() {
  // It inherits this, and so outlives a Ctrl-C.
  const auto on_interrupt = std::signal(SIGINT, SIG_IGN);
  const auto on_terminate = std::signal(SIGTERM, SIG_IGN);
  std::array<char, 64> name;
  __sanitizer_symbolize_pc(__builtin_return_address(0), "%f", name.data(), name.size());
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_terminate);
}

void abort_child(pid_t child) {
  kill(child, SIGABRT);
  kill(child, SIGCONT);
  const auto deadline = std::chrono::steady_clock::now() + kTimeToPrintStack;
  siginfo_t ended = {};
  while (waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0 &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace shakedown
