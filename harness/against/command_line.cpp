#include "harness/against/command_line.h"

#include <fmt/core.h>

#include <utility>

#include "harness/replay/case.h"

namespace shakedown::against {

std::expected<CommandLine, std::string> split_words(std::string_view text) {
  CommandLine words;
  bool is_in_word = false;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote == 0 && std::string_view(" \t\r\n").contains(letter)) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    const bool escapes = letter == '\\' && at + 1 < text.size() &&
                         (quote == 0 || (quote == '"' && std::string_view("\"\\$`").contains(text[at + 1])));
    if (escapes) {
      words.back() += text[++at];
    } else if (quote == 0 ? letter == '\'' || letter == '"' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) return std::unexpected(fmt::format("a {} is not closed", quote));
  return words;
}

std::string join_words(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + replay::shell_word(word);
  return text;
}

}  // namespace shakedown::against
