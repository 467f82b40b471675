#include "harness/load/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace shakedown::loading {
namespace {

using namespace std::string_view_literals;

// Empty if the text seems to have one byte to a character. Shaders open with ASCII, whose other bytes are zero.
std::string_view wide_encoding(std::string_view contents) {
  if (contents.starts_with("\xff\xfe\0\0"sv) || contents.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  if (contents.starts_with("\xff\xfe") || contents.starts_with("\xfe\xff")) return "UTF-16";
  if (contents.size() < 4) return {};
  const auto is_zero = [&](size_t index) { return contents[index] == '\0'; };
  return is_zero(0) != is_zero(1) && is_zero(0) == is_zero(2) && is_zero(1) == is_zero(3) ? "UTF-16" : "";
}

}  // namespace

Expected<std::string> plain_text(std::string_view path, std::string_view contents) {
  if (const std::string_view encoding = wide_encoding(contents); !encoding.empty()) {
    return invalid(fmt::format("{}:1:1: the text is {}; save it as UTF-8", path, encoding));
  }
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (contents.starts_with(kByteOrderMark)) contents.remove_prefix(kByteOrderMark.size());

  std::string text;
  text.reserve(contents.size() + 1);
  // GLSL 4.60 section 3.1: a carriage return and a line feed together, in either order, end one line.
  char partner = '\0';
  for (const char letter : contents) {
    const bool is_ending = letter == '\n' || letter == '\r';
    const bool completes_pair = is_ending && letter == partner;
    if (!completes_pair) text += is_ending ? '\n' : letter;
    partner = !is_ending || completes_pair ? '\0' : letter == '\n' ? '\r' : '\n';
  }
  if (!text.ends_with('\n')) text += '\n';

  if (const size_t zero = text.find('\0'); zero != std::string::npos) {
    const std::string_view before = std::string_view(text).substr(0, zero);
    return invalid(fmt::format("{}:{}:{}: a zero byte: this is not a text file", path,
                               std::ranges::count(before, '\n') + 1, zero - before.rfind('\n')));
  }
  return text;
}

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
