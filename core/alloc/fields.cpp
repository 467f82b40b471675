#include "core/alloc/fields.h"

#include "core/support/assert.h"

namespace shakedown::alloc {

uint32_t Fields::offset_of(const void* member) const {
  const auto offset = static_cast<const char*>(member) - static_cast<const char*>(sample_);
  SHAKEDOWN_ASSERT(offset >= 0 && offset < layout_.size);
  return static_cast<uint32_t>(offset);
}

void Fields::add(const char* name, const void* member, Hold hold) {
  SHAKEDOWN_ASSERT(layout_.field_count < Layout::kMaxFields);
  const uint32_t offset = offset_of(member);
  const uint64_t word = uint64_t{1} << (offset / sizeof(void*));
  layout_.field_storage[layout_.field_count++] = {name, offset, hold};
  layout_.listed_words |= word;
  (hold == Hold::kRefers ? layout_.referring_words : layout_.holding_words) |= word;
  if (hold == Hold::kOwnsList) layout_.list_words |= word;
  if (hold == Hold::kCaches) layout_.cache_words |= word;
}

void Fields::add_data(const void* member, size_t size) {
  const uint32_t offset = offset_of(member);
  for (size_t word = offset / sizeof(void*); word * sizeof(void*) < offset + size; ++word) {
    layout_.listed_words |= uint64_t{1} << word;
  }
}

}  // namespace shakedown::alloc
