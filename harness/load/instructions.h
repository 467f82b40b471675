// A module as a list of instructions, for the few edits that are made before it is read.

#pragma once

#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <vector>

namespace shakedown::loading {

inline constexpr size_t kHeaderWords = 5;

struct Instruction {
  size_t offset;
  std::span<const uint32_t> words;

  spv::Op opcode() const { return static_cast<spv::Op>(words[0] & spv::OpCodeMask); }
  uint32_t word(size_t index) const { return index < words.size() ? words[index] : 0; }

  std::string string_at(size_t index) const {
    std::string text;
    for (size_t byte = index * 4;; ++byte) {
      const auto letter = static_cast<char>(word(byte / 4) >> (byte % 4 * 8));
      if (letter == '\0') return text;
      text += letter;
    }
  }
};

using Instructions = std::vector<Instruction>;

// The module has passed check_framing().
inline Instructions instructions_of(std::span<const uint32_t> words) {
  Instructions instructions;
  for (size_t offset = kHeaderWords; offset < words.size(); offset += instructions.back().words.size()) {
    instructions.push_back({offset, words.subspan(offset, words[offset] >> spv::WordCountShift)});
  }
  return instructions;
}

}  // namespace shakedown::loading
