// Piglit's formats are read a line at a time.

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace shakedown::piglit {

struct Line {
  std::string_view text;  // With no line feed.
  uint32_t number;        // From 1.
};

inline std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  while (!text.empty()) {
    const size_t end = text.find('\n');
    lines.push_back({text.substr(0, end), static_cast<uint32_t>(lines.size() + 1)});
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  }
  return lines;
}

inline std::string_view trim(std::string_view text, std::string_view blanks = " \t") {
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

}  // namespace shakedown::piglit
