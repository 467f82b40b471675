// The memory may be freed, poisoned or in use by another thread, so no sanitizer is to watch these reads.

#include "ralloc/snapshot.h"

namespace shakedown::ralloc {

void Snapshot::clear() {
  stretches_.clear();
  total_words_ = 0;
}

[[clang::no_sanitize("address", "thread"), clang::no_builtin("memcpy", "memmove")]] void Snapshot::take() {
  if (words_.size() < total_words_) words_.resize(total_words_);
  Word* copy = words_.data();
  for (const Stretch stretch : stretches_) {
    for (size_t index = 0; index < stretch.words; ++index) copy[index] = stretch.start[index];
    copy += stretch.words;
  }
}

[[clang::no_sanitize("address", "thread")]] bool Snapshot::still_holds() {
  Word* copy = words_.data();
  for (const Stretch stretch : stretches_) {
    uintptr_t difference = 0;
    for (size_t index = 0; index < stretch.words; ++index) {
      difference |= reinterpret_cast<uintptr_t>(copy[index]) ^ reinterpret_cast<uintptr_t>(stretch.start[index]);
    }
    if (difference != 0 && !absorb_changes(stretch, copy)) return false;
    copy += stretch.words;
  }
  return true;
}

// Says whether they were all harmless.
[[clang::no_sanitize("address", "thread")]] bool Snapshot::absorb_changes(const Stretch& stretch, Word* copy) {
  constexpr size_t kWordsThroughOwner = sizeof(Cell) / sizeof(Word) + 1;
  for (size_t index = 0; index < stretch.words; ++index) {
    const void* now = stretch.start[index];
    if (now == copy[index]) continue;
    const bool matters = index < stretch.header_words
                             ? index < kWordsThroughOwner
                             : slabs.slot_at(now) != nullptr || slabs.slot_at(copy[index]) != nullptr;
    if (matters) return false;
    copy[index] = now;
  }
  return true;
}

}  // namespace shakedown::ralloc
