// The summary of a CI job: the verdict, a row for each finding, and the first few new ones in full.

#include <fmt/core.h>

#include <algorithm>

#include "harness/markup.h"
#include "harness/report/figures.h"
#include "harness/report/report.h"

namespace shakedown::report {
namespace {

constexpr size_t kMaxSummaryBytes = 900'000;  // GitHub refuses one of over 1 MiB.
constexpr size_t kMaxRows = 100;
constexpr size_t kMaxInFull = 10;

// What follows the first line is the output of a program.
std::string markdown_problem(std::string_view problem) {
  const size_t end = std::min(problem.find('\n'), problem.size());
  const std::string line = fmt::format("\n**Error:** {}\n", markdown_text(problem.substr(0, end)));
  return end + 1 < problem.size() ? line + '\n' + markdown_block("", problem.substr(end + 1)) : line;
}

std::string markdown_row(const Entry& entry) {
  const char* stress = entry.group == Entry::Group::kNew ? "**" : "";
  const std::string note = entry.note.value_or("");
  return fmt::format(
      "| {0}{1}{0}{2} | {3} | {4} | {5} | {6} |\n", stress, name_of(entry.group), entry.is_flaky ? ", flaky" : "",
      markdown_text(entry.signature), grouped(entry.cases), entry.size,
      markdown_text(note.empty() || entry.remark.empty() ? note + entry.remark : note + " — " + entry.remark));
}

std::string markdown_in_full(const Entry& entry) {
  std::string text = fmt::format("\n### {}\n\n{}", markdown_text(entry.title), markdown_block("", entry.detail));
  for (const Excerpt& excerpt : entry.excerpts) {
    text += fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n", html(excerpt.title),
                        markdown_block(excerpt.language, excerpt.text));
  }
  return text + '\n' + markdown_block("sh", entry.command);
}

}  // namespace

std::string as_markdown(const Report& report) {
  std::string text = fmt::format("## shakedown: {}\n\n{} {}\n", report.headline(), report.effort(), report.history);
  bool is_whole = true;
  const auto add = [&](bool is_wanted, const std::string& part) {
    const bool fits = is_wanted && text.size() + part.size() <= kMaxSummaryBytes;
    if (fits) text += part;
    is_whole &= fits;
  };
  for (size_t shown = 0; const std::string& problem : report.problems)
    add(shown++ < kMaxInFull, markdown_problem(problem));
  if (!report.notes.empty()) text += '\n';
  for (size_t shown = 0; const std::string& note : report.notes)
    add(shown++ < kMaxRows, "- " + markdown_text(note) + '\n');

  if (!report.entries.empty()) text += "\n| | Finding | Cases | Shader | Note |\n|---|---|--:|--:|---|\n";
  for (size_t shown = 0; const Entry& entry : report.entries) add(shown++ < kMaxRows, markdown_row(entry));
  for (size_t shown = 0; const Entry* entry : report.in(Entry::Group::kNew)) {
    if (!entry->command.empty()) add(shown++ < kMaxInFull, markdown_in_full(*entry));
  }
  return is_whole ? text : text + "\nreport.html has more.\n";
}

}  // namespace shakedown::report
