// Piglit's formats are read a line at a time.

#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace shakedown::piglit {

struct Line {
  std::string_view text;  // With no line feed.
  uint32_t number;        // From 1.
};

class LineReader {
 public:
  explicit LineReader(std::string_view text, uint32_t first_number = 1) : rest_(text), number_(first_number) {}

  // It passes over empty lines.
  std::optional<Line> next() {
    for (; rest_.starts_with('\n'); ++number_) rest_.remove_prefix(1);
    if (rest_.empty()) return std::nullopt;
    const Line line = {rest_.substr(0, rest_.find('\n')), number_++};
    rest_.remove_prefix(std::min(line.text.size() + 1, rest_.size()));
    return line;
  }

  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  uint32_t number_;
};

inline std::string_view trim(std::string_view text, std::string_view blanks = " \t") {
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

}  // namespace shakedown::piglit
