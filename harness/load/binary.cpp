// The bytes of a SPIR-V file to words in the host's order.

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <spirv/unified1/spirv.hpp11>

#include "harness/load/languages.h"
#include "harness/load/validation.h"

namespace shakedown::loading {

bool has_spirv_magic(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

Expected<Words> load_binary(std::string_view bytes, const LoadOptions& options) {
  if (bytes.empty()) return invalid("word 0: the file is empty");
  if (bytes.size() >= sizeof(uint32_t) && !has_spirv_magic(bytes)) {
    return invalid("word 0: not SPIR-V: the file does not begin with the magic number 0x07230203");
  }
  Words words(bytes.size() / sizeof(uint32_t));
  if (bytes.size() % sizeof(uint32_t) != 0) {
    return invalid(fmt::format("word {}: truncated: the file's {} bytes are not a whole number of words", words.size(),
                               bytes.size()));
  }
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != spv::MagicNumber) {
    for (uint32_t& word : words) word = std::byteswap(word);
  }
  const Expected<void> verdict = options.validate ? validate(words) : check_framing(words);
  if (!verdict) return std::unexpected(verdict.error());
  return words;
}

}  // namespace shakedown::loading
