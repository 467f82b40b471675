// Makes the next input: a target's mutations and crossovers, fitted to libFuzzer's buffers.

#include <algorithm>
#include <string>

#include "fuzzers/hooks.h"
#include "fuzzers/settings.h"
#include "harness/campaign/fuzz_case.h"

namespace shakedown::fuzz {
namespace {

// libFuzzer asks for a crossover as often as for a mutation.
constexpr unsigned kCrossoverPercent = 15;
constexpr unsigned kFreshBytesPercent = 2;

size_t hand_over(const std::string& input, std::span<uint8_t> buffer) {
  return input.size() <= buffer.size() ? input.copy(reinterpret_cast<char*>(buffer.data()), buffer.size()) : 0;
}

}  // namespace

size_t mutate(std::span<uint8_t> buffer, size_t size, unsigned seed, ByteMutator mutate_bytes) {
  const Target& target = *settings.target;
  // To minimise a crash, libFuzzer allows the result one byte less than the input has.
  const std::string_view input(reinterpret_cast<const char*>(buffer.data()), size);
  settings.board->input.set(input);
  announce_step(campaign::kMutateStep);
  Random random(seed);
  if (!target.info().is_raw) {
    return hand_over(settings.is_minimizing ? target.vary(input, random).value_or("") : target.mutate(input, random),
                     buffer);
  }
  if (!settings.is_minimizing && (size <= 1 || random.percent(kFreshBytesPercent))) {
    return hand_over(target.generate(random), buffer);
  }
  // With no bound, libFuzzer soon makes inputs of copies of themselves.
  const size_t mutated = mutate_bytes(buffer.data(), size, std::min(buffer.size(), size + 256));
  return target.info().reads == TargetInfo::kSpirv ? mutated - (mutated % sizeof(uint32_t)) : mutated;
}

size_t cross(std::string_view first, std::string_view second, std::span<uint8_t> child, unsigned seed) {
  Random random(seed);
  if (settings.target->info().is_raw || !random.percent(kCrossoverPercent)) return 0;
  settings.board->input.set(first);
  announce_step(campaign::kMutateStep);
  return hand_over(settings.target->cross(first, second, random).value_or(""), child);
}

}  // namespace shakedown::fuzz
