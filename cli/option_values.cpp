#include "cli/option_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "harness/load/text.h"

namespace shakedown::cli {
namespace {

// All of the text is the number. An integer may be given a base.
template <class Number>
std::optional<Number> parse_number(std::string_view text, auto... base) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

Parsed<uint64_t> parse_seed(std::string_view text) {
  if (const std::optional<uint64_t> seed = parse_number<uint64_t>(text)) return *seed;
  return std::unexpected(fmt::format("'{}' is not a whole number of 64 bits", text));
}

Parsed<std::vector<uint32_t>> parse_words(std::string_view text) {
  // The words may be the text of a file, as in --input "$(cat words.txt)".
  constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
  if (text.starts_with(kUtf8Mark)) text.remove_prefix(kUtf8Mark.size());
  std::vector<uint32_t> words;
  for (const std::string_view word : loading::split(text, " \t\n\v\f\r")) {
    const size_t prefix = word.starts_with("0x") || word.starts_with("0X") ? 2 : 0;
    const std::optional<uint32_t> value = parse_number<uint32_t>(word.substr(prefix), 16);
    if (!value) {
      return std::unexpected(
          fmt::format("word {}, '{}', is not a hexadecimal number of 32 bits", words.size() + 1, word));
    }
    words.push_back(*value);
  }
  return words;
}

Parsed<Shard> parse_shard(std::string_view text) {
  const size_t slash = std::min(text.find('/'), text.size());
  const std::optional<unsigned> index = parse_number<unsigned>(text.substr(0, slash));
  const std::optional<unsigned> count = parse_number<unsigned>(text.substr(std::min(slash + 1, text.size())));
  if (index && count && *index >= 1 && *index <= *count) return Shard{*index, *count};
  return std::unexpected(fmt::format("'{}' is not I/N, with I from 1 to N", text));
}

Parsed<double> parse_percentage(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  const std::optional<double> percent = parse_number<double>(text);
  if (percent && std::isfinite(*percent) && *percent >= 0) return *percent;
  return std::unexpected(fmt::format("'{}' is not a percentage of 0 or more", text));
}

}  // namespace shakedown::cli
