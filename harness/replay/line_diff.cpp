#include "harness/replay/line_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace shakedown::replay {
namespace {

constexpr size_t kContextLines = 3;

// The table of common subsequences has an entry for each pair of lines. Past this, all that differs is one change.
constexpr size_t kMaxLinePairs = size_t{1} << 24;

using Lines = std::span<const std::string_view>;

struct DiffLine {
  char mark;
  std::string_view text;
};

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

void add_lines(std::vector<DiffLine>& script, char mark, Lines lines) {
  for (const std::string_view line : lines) script.push_back({mark, line});
}

void align(std::vector<DiffLine>& script, Lines before, Lines after) {
  size_t old_line = 0;
  size_t new_line = 0;
  if (before.size() * after.size() <= kMaxLinePairs) {
    // The length of the longest common subsequence of the lines from there on.
    std::vector<uint16_t> table((before.size() + 1) * (after.size() + 1));
    const auto common = [&](size_t i, size_t j) -> uint16_t& { return table[i * (after.size() + 1) + j]; };
    for (size_t i = before.size(); i-- > 0;) {
      for (size_t j = after.size(); j-- > 0;) {
        common(i, j) = before[i] == after[j] ? common(i + 1, j + 1) + 1 : std::max(common(i + 1, j), common(i, j + 1));
      }
    }
    while (old_line < before.size() && new_line < after.size()) {
      if (before[old_line] == after[new_line]) {
        script.push_back({' ', before[old_line++]});
        ++new_line;
      } else if (common(old_line + 1, new_line) >= common(old_line, new_line + 1)) {
        script.push_back({'-', before[old_line++]});
      } else {
        script.push_back({'+', after[new_line++]});
      }
    }
  }
  add_lines(script, '-', before.subspan(old_line));
  add_lines(script, '+', after.subspan(new_line));
}

std::vector<DiffLine> edit_script(Lines before, Lines after) {
  const size_t shorter = std::min(before.size(), after.size());
  size_t head = 0;
  size_t tail = 0;
  while (head < shorter && before[head] == after[head]) ++head;
  while (head + tail < shorter && before[before.size() - 1 - tail] == after[after.size() - 1 - tail]) ++tail;
  std::vector<DiffLine> script;
  add_lines(script, ' ', before.first(head));
  align(script, before.subspan(head, before.size() - head - tail), after.subspan(head, after.size() - head - tail));
  add_lines(script, ' ', before.last(tail));
  return script;
}

}  // namespace

std::string line_diff(std::string_view before, std::string_view after) {
  const std::vector<DiffLine> script = edit_script(lines_of(before), lines_of(after));
  std::vector<bool> is_shown(script.size());
  for (size_t at = 0; at < script.size(); ++at) {
    if (script[at].mark == ' ') continue;
    const size_t end = std::min(at + kContextLines + 1, script.size());
    std::fill(is_shown.begin() + (at - std::min(at, kContextLines)), is_shown.begin() + end, true);
  }

  std::string diff;
  size_t old_lines = 0;
  size_t new_lines = 0;
  for (size_t at = 0; at < script.size();) {
    const size_t old_start = old_lines;
    const size_t new_start = new_lines;
    const bool is_hunk = is_shown[at];
    std::string hunk;
    for (; at < script.size() && is_shown[at] == is_hunk; ++at) {
      old_lines += script[at].mark != '+' ? 1 : 0;
      new_lines += script[at].mark != '-' ? 1 : 0;
      if (is_hunk) hunk += fmt::format("{}{}\n", script[at].mark, script[at].text);
    }
    const auto range = [](size_t start, size_t end) {
      return fmt::format("{},{}", std::min(start + 1, end), end - start);
    };
    if (is_hunk)
      diff += fmt::format("@@ -{} +{} @@\n{}", range(old_start, old_lines), range(new_start, new_lines), hunk);
  }
  return diff;
}

}  // namespace shakedown::replay
