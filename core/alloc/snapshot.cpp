#include "core/alloc/snapshot.h"

#include <cstdint>

#include "core/support/assert.h"

namespace shakedown::alloc {
namespace {

using Granule [[gnu::vector_size(16), gnu::may_alias]] = uint64_t;

// This file is built without the sanitizers, which would also watch the C library's memcpy and memcmp.
[[clang::no_builtin]] void copy_granules(std::byte* to, const std::byte* from, size_t size) {
#pragma clang loop unroll_count(4)
  for (size_t at = 0; at < size / sizeof(Granule); ++at)
    reinterpret_cast<Granule*>(to)[at] = reinterpret_cast<const Granule*>(from)[at];
}

bool differ(const std::byte* first, const std::byte* second, size_t size) {
  Granule difference = {};
#pragma clang loop unroll_count(4)
  for (size_t at = 0; at < size / sizeof(Granule); ++at) {
    difference |= reinterpret_cast<const Granule*>(first)[at] ^ reinterpret_cast<const Granule*>(second)[at];
  }
  return (difference[0] | difference[1]) != 0;
}

}  // namespace

void Snapshot::take(std::span<const Stretch> stretches) {
  stretches_.assign(stretches.begin(), stretches.end());
  if (const size_t needed = size(); needed > capacity_) {
    capacity_ = needed + (capacity_ > 0 ? needed / 2 : 0);
    copy_ = std::make_unique_for_overwrite<std::byte[]>(capacity_);  // NOLINT(modernize-avoid-c-arrays)
  }
  std::byte* copy = copy_.get();
  for (const Stretch stretch : stretches_) {
    copy_granules(copy, stretch.data(), stretch.size());
    copy += stretch.size();
  }
}

bool Snapshot::is_current() const {
  const std::byte* copy = copy_.get();
  for (const Stretch stretch : stretches_) {
    if (differ(copy, stretch.data(), stretch.size())) return false;
    copy += stretch.size();
  }
  return true;
}

size_t Snapshot::size() const {
  size_t bytes = 0;
  for (const Stretch stretch : stretches_) bytes += stretch.size();
  return bytes;
}

const std::byte* Snapshot::copy_of(const std::byte* address) const {
  const std::byte* copy = copy_.get();
  for (const Stretch stretch : stretches_) {
    if (const auto offset = static_cast<size_t>(address - stretch.data()); offset < stretch.size())
      return copy + offset;
    copy += stretch.size();
  }
  fail("not in the snapshot");
}

}  // namespace shakedown::alloc
