#include "harness/load/plain_text.h"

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

}  // namespace shakedown::loading
