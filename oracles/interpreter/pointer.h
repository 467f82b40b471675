// Layout: from a variable, through members and elements, to a place.

#pragma once

#include <cstdint>
#include <optional>

#include "oracles/interpreter/block_layout.h"
#include "oracles/interpreter/place.h"

namespace shakedown::interpreter {

struct Pointer {
  static Pointer to(const Variable& variable);
  static Pointer to(const tree::Variable& variable);
  static Pointer to(uint64_t address, const Type& pointee);

  // Has it, and the pointers that come from it, lay out each struct only once.
  Pointer remembering(StructLayouts& layouts) && {
    if (layout) layout->known = &layouts;
    return *this;
  }

  // The member, element, column or component. The caller sees to it that `index` is in range.
  Pointer child(uint32_t index) const;

  // Bytes from one element, column or component to the next.
  uint64_t stride() const;

  // Of a scalar or a vector.
  Place component(unsigned index) const { return index == 0 ? place : place.at(place.offset + index * stride()); }

  // Whether each of its scalars is stored as a 32-bit integer, though its type says otherwise.
  bool holds_word() const { return layout && (type->is_handle() || type->value.is_bool()); }

  // Whether one of its scalars lies past the last float of a packed built-in.
  bool is_padding(const Place& scalar) const {
    return packed_length != 0 && scalar.offset >= (packed_vertex + uint64_t{1}) * packed_length * kSlotBytes;
  }

  const Type* type = nullptr;
  const Variable* variable = nullptr;  // The root, unless that is an address.
  Place place;
  uint32_t component_stride = 0;   // Between a vector's components, if they are not where its space would have them.
  uint32_t activation = 0;         // For a local: which call of its function it belongs to.
  bool among_descriptors = false;  // An index here picks a buffer or an image, and not a part of one.

  // Only for the tree IR.
  std::optional<BlockLayout> layout = {};
  uint32_t packed_length = 0;
  uint32_t packed_vertex = 0;
};

// A boolean takes one byte.
constexpr unsigned byte_size(ValueType type) { return (type.bits + 7) / 8; }

// Stands in for the binding or location of a variable that has none. Names do not always survive, and neither does
// order, so it comes from the outline of the type alone.
uint64_t anonymous_resource(const Type& type);

}  // namespace shakedown::interpreter
