#include "harness/crash.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

namespace shakedown {
namespace {

constexpr size_t kMaxReportLines = 40;

// What sanitizers, libFuzzer and our assertions print as they stop a process. The first that is found decides.
struct Symptom {
  std::string_view text;
  std::string_view rule;
  bool has_telling_stack;
};

constexpr auto kSymptoms = std::to_array<Symptom>({
    {"assertion failed: out of memory", "out-of-memory", false},
    {"assertion failed: ", "assertion", false},
    {"ERROR: libFuzzer: timeout", "timeout", false},
    {"ERROR: libFuzzer: out-of-memory", "out-of-memory", false},
    {"std::bad_alloc", "out-of-memory", false},
    {"ERROR: LeakSanitizer", "leak", true},
    {"runtime error: ", "sanitizer", true},
    {"Sanitizer:DEADLYSIGNAL", "signal", true},
    {"ERROR: AddressSanitizer", "sanitizer", true},
    {"terminate called", "signal", true},
    {"ERROR: libFuzzer: deadly signal", "signal", true},
});

std::string_view from_start_of_line(std::string_view text, size_t position) {
  return text.substr(text.rfind('\n', position) + 1);  // npos + 1 is 0.
}

std::string_view first_lines(std::string_view text, size_t count) {
  size_t end = 0;
  for (; count > 0 && end < text.size(); --count) end = std::min(text.find('\n', end + 1), text.size());
  text = text.substr(0, end);
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

// The function of the first frame that is ours, from a line such as "#1 0x55 in shakedown::f(int) core/f.cpp:3:5".
std::string_view top_frame(std::string_view report) {
  constexpr std::string_view kOurs = " in shakedown::";
  const size_t at = report.find(kOurs);
  if (at == std::string_view::npos) return "";
  const std::string_view frame = first_lines(report.substr(at + kOurs.size()), 1);
  return frame.substr(0, frame.rfind(' '));
}

std::string describe_end(int wait_status) {
  if (!WIFSIGNALED(wait_status)) return fmt::format("The process ended with status {}.", WEXITSTATUS(wait_status));
  return fmt::format("The process was ended by SIG{}.", sigabbrev_np(WTERMSIG(wait_status)));
}

}  // namespace

Finding crash_finding(std::string_view step, int wait_status, std::string_view standard_error, bool timed_out) {
  const auto finding = [&](std::string_view rule, std::string_view subject, std::string_view detail) {
    return Finding{"crash", std::string(rule), std::string(subject), std::string(detail), std::string(step)};
  };
  for (const Symptom& symptom : kSymptoms) {
    const size_t at = standard_error.find(symptom.text);
    if (at == std::string_view::npos) continue;
    const std::string_view report = from_start_of_line(standard_error, at);
    std::string_view subject = symptom.has_telling_stack ? top_frame(report) : "";
    if (symptom.rule == "assertion") subject = first_lines(standard_error.substr(at), 1);
    return finding(symptom.rule, subject, first_lines(report, kMaxReportLines));
  }
  if (timed_out) return finding("timeout", "", "The step did not finish in the time allowed.");
  const std::string end = describe_end(wait_status);
  const std::string_view last_words = first_lines(standard_error, kMaxReportLines);
  return finding("signal", end, last_words.empty() ? end : fmt::format("{}\n{}", end, last_words));
}

bool needs_sanitizers(const Finding& finding) {
  return finding.oracle == "crash" && (finding.rule == "sanitizer" || finding.rule == "leak");
}

}  // namespace shakedown
