#include "harness/against/job.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "core/spirv/reader.h"
#include "core/ssa/builder.h"
#include "harness/against/scratch.h"
#include "harness/load/languages.h"
#include "harness/load/text.h"
#include "harness/load/word_bytes.h"
#include "harness/shader_files.h"

namespace shakedown::against {
namespace {

constexpr size_t kShownLines = 40;
constexpr size_t kLongestLine = 300;
constexpr int kShellSignalBase = 128;  // A shell exits with this and the signal that ended its command.
constexpr auto kCrashMarks = std::to_array<std::string_view>(
    {"Assertion", "terminate called", "LLVM ERROR", "panicked at", "Sanitizer: ", "runtime error: "});

std::string last_lines(std::string_view output) {
  const std::vector<std::string_view> lines = loading::split(output, "\r\n");
  std::string text;
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), kShownLines))) {
    text += "\n  ";
    for (const unsigned char letter : line.substr(0, kLongestLine))
      text += letter < ' ' || letter == 0x7f ? ' ' : letter;
  }
  return text;
}

std::string_view line_with(std::string_view output, std::span<const std::string_view> phrases) {
  for (const std::string_view line : loading::split(output, "\r\n")) {
    if (loading::contains_any(line, phrases)) return line;
  }
  return {};
}

std::string refusal(std::string_view program, const Ending& ending) {
  constexpr auto kErrorMarks = std::to_array<std::string_view>({"error", "ERROR", "Error"});
  const std::string_view error = line_with(ending.output, kErrorMarks);
  return fmt::format("{} refuses it, with exit status {}{}", program, WEXITSTATUS(ending.status),
                     last_lines(error.empty() ? ending.output : error));
}

// In one sweep, so that a path with a placeholder in it stays as it is.
std::string with_paths(std::string_view word, std::string_view input, std::string_view output) {
  std::string result;
  while (!word.empty()) {
    const std::string_view next = word.starts_with('{') ? word.substr(0, word.find('}') + 1) : "";
    const bool is_placeholder = next == "{in}" || next == "{glsl}" || next == "{out}";
    result += !is_placeholder ? word.substr(0, 1) : next == "{out}" ? output : input;
    word.remove_prefix(is_placeholder ? next.size() : 1);
  }
  return result;
}

void write_includes(const Scratch& scratch, const LoadOptions& load) {
  for (const auto& [name, contents] : copies_of_includes(load)) {
    const std::filesystem::path path = scratch.path(name);
    if (make_folder(path.parent_path())) std::ignore = write_whole_file(path, contents);
  }
}

void compare_entry_point(const Job& job, size_t index, const std::string& name, Outcome& outcome) {
  CheckResult& result = outcome.result;
  const Expected<ssa::ShaderPtr> before = spirv::read(outcome.given, index);
  if (!before) return result.reject(before.error());
  const auto names = spirv::entry_point_names(outcome.made);
  for (size_t other = 0; names && other < names->size(); ++other) {
    if ((*names)[other] != name && names->size() > 1) continue;
    const Expected<ssa::ShaderPtr> after = spirv::read(outcome.made, other);
    if (!after) return result.worsen(Verdict::kUnsupported, "in the target's output: " + after.error().message);
    if ((*after)->stage() != (*before)->stage()) continue;

    // spirv-opt serves every client of SPIR-V, so it is held to SPIR-V's own rules, unless the shader was GLSL.
    if (job.target.kind != Target::Kind::kSpirvOpt || job.input.kind == Input::Kind::kGlsl)
      undefine_negative_remainders(**before);
    BehaviourOracle oracle(**before, job.settings.options.behaviour);
    if (std::optional<Finding> finding = oracle.check(**after)) result.add(std::move(*finding), job.target.kind_name());
    result.compared += oracle.compared();
    result.compared_exactly += oracle.compared_exactly();
    if (std::string reason = oracle.inconclusive_reason(); !reason.empty()) {
      result.worsen(Verdict::kInconclusive, std::move(reason));
      result.cause = oracle.inconclusive_cause();
    }
    return;
  }
  result.add({"structure", "invalid-output", "entry point", fmt::format("The output has no entry point {}.", name)},
             job.target.kind_name());
}

}  // namespace

Limits Job::limits() const {
  return {.time = settings.timeout, .on_wait = [this] { settings.options.announce(kCompareStep); }};
}

Outcome Job::compile(const CommandLine& arguments, std::string_view extension, std::string_view contents) const {
  const Scratch scratch;
  const std::string source = fmt::format("input.{}", extension);
  if (target.compiles_glsl()) write_includes(scratch, settings.load);
  if (const Done written = write_whole_file(scratch.path(source), contents); !written) {
    throw std::runtime_error(written.error());
  }
  Outcome outcome;
  CommandLine words = {program};
  const bool is_command = target.kind == Target::Kind::kCommand;
  outcome.command = {is_command ? target.words.front() : std::filesystem::path(program).filename().string()};
  for (const std::string& word : arguments) {
    words.push_back(with_paths(word, scratch.path(source), scratch.path("output.spv")));
    outcome.command.push_back(with_paths(word, source, "output.spv"));
  }
  auto ending = run_program(words, limits());
  if (!ending) throw std::runtime_error(ending.error());
  for (size_t at = 0; (at = ending->output.find(scratch.path(""), at)) != std::string::npos;) {
    ending->output.erase(at, scratch.path("").size());
  }

  CheckResult& result = outcome.result;
  const std::string bytes = read_shader_file(scratch.path("output.spv")).value_or("");
  if (std::optional<Finding> crash = crash_of(*ending, limits())) {
    result.add(std::move(*crash), target.kind_name());
  } else if (!ending->succeeded()) {
    result.worsen(Verdict::kUnsupported, refusal(outcome.command.front(), *ending));
  } else if (bytes.empty()) {
    result.add(invalid_output("it succeeds, and writes no module" + last_lines(ending->output)), target.kind_name());
  } else if (Expected<Words> made = loading::load_binary(bytes, {.validate = false})) {
    outcome.made = std::move(*made);
  } else {
    result.add(invalid_output(made.error().message), target.kind_name());
  }
  return outcome;
}

Outcome Job::transform(const CommandLine& arguments, const Words& module) const {
  Outcome outcome = compile(arguments, "spv", bytes_of(module));
  outcome.given = module;
  compare(outcome);
  return outcome;
}

void Job::compare(Outcome& outcome) const {
  if (outcome.made.empty()) return;
  if (const Expected<Words> valid = loading::load_binary(bytes_of(outcome.made), {}); !valid) {
    if (valid.error().kind == Rejection::Kind::kInvalid) {
      outcome.result.add(invalid_output(valid.error().message), target.kind_name());
    } else {
      outcome.result.worsen(Verdict::kUnsupported, "in the target's output: " + valid.error().message);
    }
    return;
  }
  const auto names = spirv::entry_point_names(outcome.given);
  if (!names) outcome.result.reject(names.error());
  for (size_t index = 0; names && index < names->size() && outcome.result.findings.empty(); ++index) {
    settings.options.announce(kCompareStep);
    compare_entry_point(*this, index, (*names)[index], outcome);
  }
}

std::optional<Finding> crash_of(const Ending& ending, const Limits& limits) {
  if (ending.succeeded()) return std::nullopt;
  const auto crash = [&](const char* rule, std::string subject, std::string_view what) {
    const std::string output = last_lines(ending.output);
    return Finding{"crash", rule, std::move(subject),
                   fmt::format("The target {}.{}{}", what, output.empty() ? "" : " Its output:", output)};
  };
  if (ending.stopped == Stopped::kForTime) {
    return crash("timeout", "",
                 fmt::format("has not ended after {} s", static_cast<double>(limits.time.count()) / 1e3));
  }
  if (ending.stopped == Stopped::kForMemory) {
    return crash("out-of-memory", "", fmt::format("uses more than {} MiB", limits.memory >> 20));
  }
  const std::string_view mark = line_with(ending.output, kCrashMarks);
  if (mark.contains("Sanitizer: ") || mark.contains("runtime error: ")) {
    return crash("sanitizer", loading::constant_words(mark), "has a sanitizer's report");
  }
  // A Rust program that panics exits with a status, not a signal.
  if (mark.contains("panicked at")) return crash("assertion", loading::constant_words(mark), "panics");
  const int number =
      WIFSIGNALED(ending.status) ? WTERMSIG(ending.status) : WEXITSTATUS(ending.status) - kShellSignalBase;
  if (number <= 0 || number > SIGSYS) return std::nullopt;
  const std::string name = fmt::format("SIG{}", sigabbrev_np(number));
  return mark.empty() ? crash("signal", name, "dies of " + name)
                      : crash("assertion", loading::constant_words(mark), "dies of " + name);
}

std::map<std::string, std::string> copies_of_includes(const LoadOptions& load) {
  std::map<std::string, std::string> copies;
  std::map<std::string, std::filesystem::path> folders;  // Of each file's first copy, by the path of the original.
  for (const IncludedFile& file : load.included.value_or(std::vector<IncludedFile>())) {
    const std::filesystem::path path = ((file.is_quoted ? folders[file.includer] : "") / file.name).lexically_normal();
    if (leads_out(path)) continue;
    copies.emplace(path, file.contents);
    folders.emplace(file.path, path.parent_path());
  }
  return copies;
}

Finding invalid_output(std::string_view complaint) {
  return {"structure", "invalid-output", loading::constant_words_of_complaint(complaint),
          fmt::format("The target's output is not valid SPIR-V:\n{}", complaint)};
}

//   a % b   =>   (a % b) << ((a | b) >> 31)
void undefine_negative_remainders(ssa::Shader& shader) {
  using ssa::Op;
  for (ssa::Function& function : shader.functions()) {
    for (ssa::Alu* alu : ssa::collect<ssa::Alu>(function.blocks())) {
      if (alu->op() != Op::kSMod && alu->op() != Op::kSRem) continue;
      ssa::Builder b(ssa::Cursor::before(*alu));
      ssa::Value& either = b.alu(Op::kIOr, {alu->source(0), alu->source(1)});
      ssa::Value& sign = b.alu(Op::kSShr, {either, b.integer(alu->type().bits - 1)});
      alu->replace_with(b.alu(Op::kShl, {b.alu(alu->op(), {alu->source(0), alu->source(1)}), sign}));
    }
  }
}

}  // namespace shakedown::against
