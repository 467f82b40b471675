// A hash that is the same on every machine and in every release, as signatures and seeded inputs need.

#pragma once

#include <cstdint>
#include <string_view>

namespace shakedown {

// Folds `word` into `hash`. For a fixed `hash` no two words give the same result.
constexpr uint64_t hash_combine(uint64_t hash, uint64_t word) {
  uint64_t mixed = ((hash + 0x9e3779b97f4a7c15) * 0xd6e8feb86659fd93) ^ word;
  mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93;
  return mixed ^ (mixed >> 32);
}

constexpr uint64_t hash_text(std::string_view text, uint64_t hash = 0) {
  for (const char letter : text) hash = hash_combine(hash, static_cast<unsigned char>(letter));
  return hash;
}

}  // namespace shakedown
