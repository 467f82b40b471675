// A run of SPIR-V instructions, being written.

#pragma once

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/support/assert.h"

namespace shakedown::spirv::writing {

using Id = uint32_t;

inline constexpr size_t kLongestName = 65535;  // SPIR-V's universal limit. A longer one is cut.

class Section {
 public:
  // An operand is a word, an enumerator, a string or a span of words.
  template <class... Operands>
  void add(spv::Op opcode, const Operands&... operands) {
    const size_t start = words_.size();
    append(opcode);
    (append(operands), ...);
    const size_t length = words_.size() - start;
    SHAKEDOWN_ASSERT(length <= spv::OpCodeMask);
    words_[start] |= static_cast<uint32_t>(length) << spv::WordCountShift;
  }

  // For an operand that is known only later.
  void patch(size_t position, uint32_t word) { words_[position] = word; }

  size_t size() const { return words_.size(); }
  std::span<const uint32_t> words() const { return words_; }

 private:
  void append(uint32_t word);
  void append(std::span<const uint32_t> words);
  void append(std::string_view text);

  template <class Enumeration>
    requires std::is_enum_v<Enumeration>
  void append(Enumeration enumerator) {
    append(static_cast<uint32_t>(enumerator));
  }

  std::vector<uint32_t> words_;
};

}  // namespace shakedown::spirv::writing
