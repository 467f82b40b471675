#include "harness/load/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace shakedown::loading {

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    const size_t end = text.find_first_of(separators, begin);
    pieces.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return pieces;
}

bool contains_any(std::string_view text, std::span<const std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return text.contains(phrase); });
}

std::string constant_words(std::string_view message) {
  constexpr size_t kLongest = 300;
  std::string kept;
  for (const std::string_view word : split(message.substr(0, kLongest), " \t")) {
    if (word.find_first_of("0123456789%/") == std::string_view::npos) kept += fmt::format(" {}", word);
  }
  return kept.erase(0, 1);
}

std::string constant_words_of_complaint(std::string_view complaint) {
  // A word offset comes before the message, and a bar and the instruction after it.
  const std::string_view message = complaint.substr(complaint.starts_with("word ") ? complaint.find(':') + 1 : 0);
  return constant_words(message.substr(0, message.find_first_of("|\n")));
}

}  // namespace shakedown::loading
