#include "harness/piglit/buffers.h"

#include <cstring>

#include "oracles/interpreter/pointer.h"

namespace shakedown::piglit {

uint64_t Buffers::size(const BufferName& name) const {
  const auto found = bytes_.find(name);
  return found != bytes_.end() ? found->second->size() : 0;
}

uint64_t Buffers::total_size() const {
  uint64_t total = 0;
  for (const auto& [name, bytes] : bytes_) total += bytes->size();
  return total;
}

void Buffers::resize(const BufferName& name, uint64_t size) { unshared(name).resize(size); }

uint64_t Buffers::load(const BufferName& name, uint64_t offset, ValueType type) const {
  const unsigned count = interpreter::byte_size(type);
  const auto found = bytes_.find(name);
  if (found == bytes_.end() || offset + count > found->second->size()) return 0;
  uint64_t bits = 0;
  std::memcpy(&bits, found->second->data() + offset, count);
  return bits;
}

bool Buffers::store(const BufferName& name, uint64_t offset, ValueType type, uint64_t bits) {
  const unsigned count = interpreter::byte_size(type);
  if (offset + count > size(name) || load(name, offset, type) == bits) return false;
  std::memcpy(unshared(name).data() + offset, &bits, count);
  return true;
}

Buffers::Bytes& Buffers::unshared(const BufferName& name) {
  std::shared_ptr<Bytes>& bytes = bytes_[name];
  if (bytes.use_count() != 1) bytes = std::make_shared<Bytes>(bytes != nullptr ? *bytes : Bytes());
  return *bytes;
}

}  // namespace shakedown::piglit
