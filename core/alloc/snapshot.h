// A copy of some stretches of the allocator's memory, to prove later that no byte of them has changed. It reads
// headers, freed blocks and red zones like any other bytes.

#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace shakedown::alloc {

class Snapshot {
 public:
  using Stretch = std::span<const std::byte>;  // Whole granules.

  void take(std::span<const Stretch> stretches);
  bool is_current() const;
  size_t size() const;

  // Where the copy of that byte is. It takes linear time.
  const std::byte* copy_of(const std::byte* address) const;

 private:
  std::vector<Stretch> stretches_;
  std::unique_ptr<std::byte[]> copy_;  // NOLINT(modernize-avoid-c-arrays): a vector would zero it.
  size_t capacity_ = 0;
};

}  // namespace shakedown::alloc
