#include "core/spirv/writer/section.h"

namespace shakedown::spirv::writing {

void Section::append(uint32_t word) { words_.push_back(word); }

void Section::append(std::span<const uint32_t> words) { words_.insert(words_.end(), words.begin(), words.end()); }

// The first letter goes in the lowest byte, and at least one zero follows the last.
void Section::append(std::string_view text) {
  const size_t start = words_.size();
  words_.resize(start + text.size() / 4 + 1);
  for (size_t index = 0; index < text.size(); ++index) {
    words_[start + index / 4] |= uint32_t{static_cast<unsigned char>(text[index])} << (index % 4 * 8);
  }
}

}  // namespace shakedown::spirv::writing
