#include "oracles/interpreter/interface.h"

#include <algorithm>

#include "oracles/interpreter/names.h"
#include "oracles/interpreter/pointer.h"

namespace shakedown::interpreter {
namespace {

void list_places(const Pointer& pointer, InterfacePart& part) {
  const Type& type = *pointer.type;
  if (type.is_scalar() || type.is_handle()) {
    if (type.is_scalar()) part.scalar = type.value;
    if (pointer.holds_word()) part.scalar = ValueType::integer(32);
    if (!pointer.is_padding(pointer.place)) part.places.push_back(pointer.place);
    return;
  }
  for (uint32_t index = 0; index < type.length; ++index) list_places(pointer.child(index), part);
}

void list_parts(const Pointer& pointer, InterfacePart part, std::vector<InterfacePart>& parts) {
  const Type& type = *pointer.type;
  if (type.is_array() || type.is_struct()) {
    for (uint32_t index = 0; index < std::max(type.length, 1U); ++index) {
      InterfacePart inner = {part.name + step_name(type, index), &type.child(index), {}, {}};
      if (inner.name.starts_with('.')) inner.name.erase(0, 1);
      if (type.is_array()) inner.array_length = type.length;
      if (type.is_array() && !pointer.among_descriptors) inner.array_stride = pointer.stride();
      list_parts(pointer.child(index), std::move(inner), parts);
    }
    return;
  }
  if (type.is_matrix() && pointer.layout) {
    part.matrix_stride = pointer.layout->stride(type);
    part.row_major = pointer.layout->row_major;
  }
  list_places(pointer, part);
  parts.push_back(std::move(part));
}

}  // namespace

std::vector<InterfacePart> scalars_of(const tree::Variable& variable) {
  std::vector<InterfacePart> parts;
  StructLayouts layouts;
  list_parts(Pointer::to(variable).remembering(layouts), {std::string(variable.name.view()), variable.type, {}, {}},
             parts);
  return parts;
}

}  // namespace shakedown::interpreter
