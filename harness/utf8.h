// Reads UTF-8. It needs only the standard library, as the ralloc library uses it too.

#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <optional>
#include <string_view>

namespace shakedown {

struct Utf8Character {
  char32_t code;
  size_t bytes;
};

// `text` is not empty. Nothing if the character is cut short, overlong, a surrogate or past the end of Unicode.
inline std::optional<Utf8Character> first_character(std::string_view text) {
  constexpr auto kLeastOfLength = std::to_array<char32_t>({0x80, 0x800, 0x10000});
  const auto first = static_cast<unsigned char>(text.front());
  const size_t bytes = std::countl_one(first);
  if (bytes == 0) return Utf8Character{first, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return std::nullopt;
  char32_t code = first & (0x7fU >> bytes);
  for (const unsigned char next : text.substr(1, bytes - 1)) {
    if (std::countl_one(next) != 1) return std::nullopt;
    code = (code << 6) | (next & 0x3fU);
  }
  if (code < kLeastOfLength[bytes - 2] || (code >= 0xd800 && code <= 0xdfff) || code > 0x10ffff) return std::nullopt;
  return Utf8Character{code, bytes};
}

}  // namespace shakedown
