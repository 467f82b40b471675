#include "harness/crash.h"

#include <fmt/core.h>
#include <sanitizer/lsan_interface.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

#include "harness/load/text.h"
#include "harness/stack.h"
#include "oracles/signature.h"

#pragma weak __lsan_do_recoverable_leak_check

namespace shakedown {
namespace {

constexpr size_t kMaxReportLines = 60;

constexpr std::string_view kAssertion = "assertion failed: ";

template <const std::string_view& kStart>
std::string line_from(std::string_view report) {
  const std::string_view message = report.substr(report.find(kStart));
  return std::string(message.substr(0, message.find('\n')));
}

// The report starts with the assertion's file.
std::string failed_assertion(std::string_view report) {
  return subject_at(line_from<kAssertion>(report), report.substr(0, report.find(kAssertion)));
}

std::string_view first_lines(std::string_view text, size_t count) {
  size_t end = 0;
  for (; count > 0 && end < text.size(); --count) end = std::min(text.find('\n', end + 1), text.size());
  text = text.substr(0, end);
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

// Its type and its message. A child of ours has unwound its stack by then, and a fuzz target has not.
std::string uncaught_exception(std::string_view report) {
  const std::string_view with_message = first_lines(report, 2);
  return loading::constant_words(with_message.contains("\n  what():") ? with_message : first_lines(report, 1));
}

// What sanitizers, libFuzzer and our assertions print as they stop a process. The first that is found decides.
struct Symptom {
  std::string_view text;
  std::string_view rule;
  std::string (*subject)(std::string_view report);
};

constexpr auto kSymptoms = std::to_array<Symptom>({
    {"assertion failed: out of memory", "out-of-memory", outermost_file},
    {kAssertion, "assertion", failed_assertion},
    {kFreedBlock, "sanitizer", line_from<kFreedBlock>},
    {"ERROR: libFuzzer: timeout", "timeout", outermost_file},
    {"ERROR: libFuzzer: out-of-memory", "out-of-memory", outermost_file},
    {"std::bad_alloc", "out-of-memory", outermost_file},
    {"Sanitizer: out of memory", "out-of-memory", outermost_file},
    {"Sanitizer: requested allocation size", "out-of-memory", outermost_file},
    {"ERROR: LeakSanitizer", "leak", innermost_function},
    {"Sanitizer: stack-overflow", "signal", recurring_function},
    // These two are signals in a build without the sanitizers, and so have one signature in both.
    {"runtime error: division by zero", "signal", innermost_function},
    {" null pointer of type", "signal", innermost_function},
    {"runtime error: ", "sanitizer", innermost_function},
    {"Sanitizer:DEADLYSIGNAL", "signal", innermost_function},
    {"ERROR: AddressSanitizer", "sanitizer", innermost_function},
    {"terminate called", "signal", uncaught_exception},
    {"ERROR: libFuzzer: deadly signal", "signal", innermost_function},
});

std::string_view from_start_of_line(std::string_view text, size_t position) {
  return text.substr(text.rfind('\n', position) + 1);  // npos + 1 is 0.
}

std::string describe_end(int wait_status) {
  if (!WIFSIGNALED(wait_status)) return fmt::format("The process ended with status {}.", WEXITSTATUS(wait_status));
  return fmt::format("The process was ended by SIG{}.", sigabbrev_np(WTERMSIG(wait_status)));
}

}  // namespace

Finding crash_finding(std::string_view step, int wait_status, std::string_view standard_error, Stopped stopped) {
  const auto finding = [&](std::string_view rule, std::string_view subject, std::string_view detail) {
    return Finding{"crash", std::string(rule), std::string(subject), std::string(detail), std::string(step)};
  };
  const auto with_stack = [&](std::string_view what) {
    const size_t stack = std::min(standard_error.find("    #0 "), standard_error.size());
    return std::string(
        first_lines(fmt::format("{}\n{}", what, without_plumbing(standard_error.substr(stack))), kMaxReportLines));
  };
  if (stopped != Stopped::kNo) {
    const bool is_late = stopped == Stopped::kForTime;
    return finding(is_late ? "timeout" : "out-of-memory", outermost_file(standard_error),
                   with_stack(is_late ? "The step did not finish in the time allowed."
                                      : "The step took more memory than is allowed."));
  }
  for (const Symptom& symptom : kSymptoms) {
    const size_t at = standard_error.find(symptom.text);
    if (at == std::string_view::npos) continue;
    const std::string_view report = from_start_of_line(standard_error, at);
    Finding found =
        finding(symptom.rule, symptom.subject(report), first_lines(without_plumbing(report), kMaxReportLines));
    // Once an exception has unwound the stack, only the harness is left on it.
    if (symptom.subject == uncaught_exception && report.contains("__clang_call_terminate"))
      found.detail.resize(std::min(found.detail.find("\n    #0 "), found.detail.size()));
    // A leak is seen only when all steps are over, but its stack is that of the allocation.
    if (const std::string pass = found.rule == "leak" ? outermost_pass(report) : ""; !pass.empty()) found.pass = pass;
    return found;
  }
  const std::string end = describe_end(wait_status);
  const std::string function = innermost_function(standard_error);
  const std::string last_words(first_lines(without_plumbing(standard_error), kMaxReportLines));
  return finding("signal", function.empty() ? end : function,
                 last_words.empty() ? end : fmt::format("{}\n{}", end, last_words));
}

bool has_sanitizers() { return &__lsan_do_recoverable_leak_check != nullptr; }

bool needs_sanitizers(const Finding& finding) {
  return finding.oracle == "crash" &&
         (finding.rule == "sanitizer" || finding.rule == "leak" || finding.detail.contains("runtime error: "));
}

}  // namespace shakedown
