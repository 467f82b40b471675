#include "cli/debugger.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "harness/child_process.h"
#include "harness/replay/scene.h"
#include "harness/whole_file.h"

namespace shakedown::cli {
namespace {

bool is_being_debugged() {
  const std::string status = read_whole_file("/proc/self/status").value_or("");
  return status.contains("TracerPid:") && !status.contains("TracerPid:\t0\n");
}

std::vector<std::string> own_command() {
  const std::string text = read_whole_file("/proc/self/cmdline").value_or("");
  std::vector<std::string> words = {std::filesystem::read_symlink("/proc/self/exe")};
  for (size_t end = text.find('\0'); end < text.size() - 1; end += words.back().size() + 1) {
    words.emplace_back(&text[end + 1]);
  }
  return words;
}

// So that builds are the same anywhere, they record each source file as build/PRESET/FILE.
std::string source_mapping() {
  const std::filesystem::path build = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return fmt::format(R"(set substitute-path "build/{}" "{}")", build.filename().string(),
                     build.parent_path().parent_path().string());
}

// Returns only if there is no such program.
void become_debugger(std::vector<std::string> words) {
  for (std::string& word : own_command()) words.push_back(std::move(word));
  execvp(words.front().c_str(), pointers_to(words).data());
}

}  // namespace

ExitStatus break_before(const replay::Case& replayed, std::string_view step) {
  if (is_being_debugged()) {
    const uint64_t run = replay::look_at(replayed, step).run;
    fmt::print(stderr, "Stopping before {}{}.\n", step, run > 1 ? fmt::format(", on its run number {}", run) : "");
    const CheckResult result = replay::run_with_trap(replayed, step, run);
    for (const Finding& finding : result.findings) fmt::print("{}", finding.report(replayed.file_name()));
    std::fflush(stdout);
    _exit(std::to_underlying(ExitStatus::kFinding));  // LeakSanitizer cannot do its last check under a debugger.
  }
  // The trap is in the harness. A pass is one function of its own name, so the debugger can go on to its first line.
  std::vector<std::string> gdb = {"gdb", "-quiet", "-ex", source_mapping(), "-ex", "run"};
  std::vector<std::string> lldb = {"lldb", "-o", "run"};
  if (const Pass* pass = find_pass(step)) {
    gdb.insert(gdb.end(), {"-ex", fmt::format("tbreak {}", pass->name), "-ex", "continue"});
    lldb.insert(lldb.end(), {"-o", fmt::format("tbreak {}", pass->name), "-o", "continue"});
  }
  gdb.emplace_back("--args");
  lldb.emplace_back("--");
  std::fflush(stdout);
  become_debugger(std::move(gdb));
  become_debugger(std::move(lldb));
  fmt::print(stderr, "shakedown: --break needs gdb or lldb on the path, or to be run under a debugger\n");
  return ExitStatus::kCannotJudge;
}

}  // namespace shakedown::cli
