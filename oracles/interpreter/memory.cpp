#include "oracles/interpreter/memory.h"

#include "oracles/interpreter/pointer.h"

namespace shakedown::interpreter {
namespace {

constexpr ValueType kByte = ValueType::integer(8);
constexpr unsigned kWidestScalar = 8;

// Whether it can be reached under more than one type.
bool has_bytes(Space space) { return has_explicit_layout(space) || space == Space::kImage; }

Scalar initial_value(const Inputs& inputs, const Place& place, ValueType type) {
  if (place.space == Space::kOutput) return Scalar::undefined();
  if (is_event(place.space)) return Scalar::exact(0);
  return inputs.at(place, type == kBooleanWord ? ValueType::integer(32) : type);
}

Scalar byte_of(const Scalar& value, uint64_t index) {
  return value.is_exact() ? Scalar::exact(value.bits >> index * 8 & 0xff) : without_bits(value);
}

}  // namespace

const Write* Memory::find(const Place& place) const {
  const Write* write = table_.find(place);
  return write != nullptr && write->is_live() ? write : nullptr;
}

Scalar Memory::load(const Inputs& inputs, const Place& place, ValueType type) const {
  const unsigned size = byte_size(type);
  if (const Write* write = find(place); write != nullptr && byte_size(write->type) == size) {
    return write->value;
  }
  return is_regular(place, size) ? initial_value(inputs, place, type) : load_bytes(inputs, place, type);
}

void Memory::store(const Place& place, ValueType type, const Scalar& value) {
  const unsigned size = byte_size(type);
  if (has_bytes(place.space)) {
    sizes_ |= size;
    has_misaligned_ |= place.offset % size != 0;
  }
  if (!is_regular(place, size)) make_room(place, size);
  table_[place] = {place, type, value};
}

void Memory::clear() {
  table_.clear();
  sizes_ = 0;
  has_misaligned_ = false;
}

bool Memory::is_regular(const Place& place, unsigned size) const {
  if (!has_bytes(place.space) || place.space == Space::kUniform || sizes_ == 0) return true;
  return sizes_ == size && !has_misaligned_ && place.offset % size == 0;
}

const Write* Memory::covering(const Place& byte) const {
  for (unsigned back = 0; back < kWidestScalar; ++back) {
    const Write* write = find(byte.at(byte.offset - back));
    if (write != nullptr) return back < byte_size(write->type) ? write : nullptr;
  }
  return nullptr;
}

Scalar Memory::load_bytes(const Inputs& inputs, const Place& place, ValueType type) const {
  const Scalar initial = initial_value(inputs, place, type);
  uint64_t bits = 0;
  bool is_exact = true;
  for (unsigned index = 0; index < byte_size(type); ++index) {
    const uint64_t offset = place.offset + index;
    const Write* write = covering(place.at(offset));
    const Scalar byte =
        write != nullptr ? byte_of(write->value, offset - write->place.offset) : byte_of(initial, index);
    if (byte.is_undefined()) return byte;
    is_exact &= byte.is_exact();
    bits |= byte.bits << index * 8;
  }
  return is_exact ? Scalar::exact(bits & bit_mask(type.bits)) : Scalar::unknown();
}

// Removes the writes that overlap these bytes, and keeps what they hold outside them.
void Memory::make_room(const Place& place, unsigned size) {
  if (const Write* same = find(place); same != nullptr && byte_size(same->type) == size) return;
  for (unsigned index = 0; index < size; ++index) {
    const Write* found = covering(place.at(place.offset + index));
    if (found == nullptr) continue;
    const Write old = *found;
    table_[old.place].type = {};
    for (unsigned byte = 0; byte < byte_size(old.type); ++byte) {
      const Place kept = place.at(old.place.offset + byte);
      if (kept.offset - place.offset < size) continue;
      table_[kept] = {kept, kByte, byte_of(old.value, byte)};
    }
  }
}

}  // namespace shakedown::interpreter
