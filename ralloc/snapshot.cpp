// The memory may be freed, poisoned or in use by another thread, so no sanitizer is to watch these reads.

#include "ralloc/snapshot.h"

#include <bit>

namespace shakedown::ralloc {

void Snapshot::clear() {
  stretches_.clear();
  total_pairs_ = 0;
}

[[clang::no_sanitize("address", "thread"), clang::no_builtin("memcpy", "memmove")]] void Snapshot::take() {
  if (words_.size() < 2 * total_pairs_) words_.resize(2 * total_pairs_);
  Pair* copy = reinterpret_cast<Pair*>(words_.data());
  for (const Stretch& stretch : stretches_) {
    *copy++ = stretch.header[0];
    *copy++ = stretch.header[1];
#pragma nounroll
    for (const Pair *at = stretch.body, *end = at + stretch.pairs; at != end; ++at) *copy++ = *at;
  }
}

[[clang::no_sanitize("address", "thread")]] bool Snapshot::still_holds() {
  Pair* copy = reinterpret_cast<Pair*>(words_.data());
  for (const Stretch& stretch : stretches_) {
    const Pair header = (copy[0] ^ stretch.header[0]) | (copy[1] ^ stretch.header[1]);
    copy += 2;
    Pair difference = header;
#pragma nounroll
    for (size_t index = 0; index < stretch.pairs; ++index) difference |= copy[index] ^ stretch.body[index];
    if ((difference[0] | difference[1]) != 0 && ((header[0] | header[1]) != 0 || !absorb_changes(stretch, copy))) {
      return false;
    }
    copy += stretch.pairs;
  }
  return true;
}

// Says whether they were all harmless.
[[clang::no_sanitize("address", "thread")]] bool Snapshot::absorb_changes(const Stretch& stretch, Pair* copy) {
  const auto is_pointer = [](uintptr_t word) { return slabs.slot_at(std::bit_cast<const void*>(word)) != nullptr; };
  for (size_t index = 0; index < stretch.pairs; ++index) {
    const Pair now = stretch.body[index];
    for (const int half : {0, 1}) {
      if (now[half] != copy[index][half] && (is_pointer(now[half]) || is_pointer(copy[index][half]))) return false;
    }
    copy[index] = now;
  }
  return true;
}

}  // namespace shakedown::ralloc
