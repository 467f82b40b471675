// The rules of core/tree/variable.h.

#include <algorithm>

#include "oracles/structure/complaint.h"
#include "oracles/structure/tree/rules.h"

namespace shakedown::structure {
namespace {

using Mark = spv::Decoration;

bool take_scalars(const Type& type, const uint64_t*& next) {
  if (type.is_scalar()) return *next++ <= bit_mask(type.value.bits);
  for (uint32_t index = 0; index < type.length; ++index) {
    if (!take_scalars(type.child(index), next)) return false;
  }
  return true;
}

void check_initializer(const tree::Variable& variable) {
  const bool is_private = variable.storage == Storage::kPrivate || variable.storage == Storage::kFunction;
  require(!variable.is_constant || (is_private && !variable.initializer.empty()), "type", variable,
          "a constant must be private, and have an initialiser");
  if (variable.initializer.empty()) return;
  require(is_value_type(*variable.type) && are_bits_of(*variable.type, variable.initializer.span()), "type", variable,
          "the initialiser does not have one value of the right size for each scalar");
}

// Only the last member of a storage block can be a run-time array.
bool is_block_for(Storage storage, const Type& type) {
  if (!type.is_block) return false;
  for (uint32_t index = 0; index < type.length; ++index) {
    const Type& member = type.child(index);
    const bool is_tail = storage == Storage::kBuffer && index + 1 == type.length && member.is_runtime_array();
    if (!is_value_type(is_tail ? *member.element : member)) return false;
  }
  return true;
}

bool fits_storage(const tree::Variable& global) {
  const Type& type = *global.type;
  const Type& inner = type.without_arrays();
  switch (global.storage) {
    case Storage::kUniform: return inner.is_block ? is_block_for(global.storage, inner) : is_value_type(type);
    case Storage::kBuffer: return is_block_for(global.storage, inner);
    case Storage::kPushConstant: return is_block_for(global.storage, type);
    case Storage::kHandle: return inner.is_handle();
    default: return is_value_type(type);
  }
}

bool is_located(std::span<const Decoration> decorations) {
  return find_decoration(decorations, Mark::Location) || find_decoration(decorations, Mark::BuiltIn);
}

void check_decorations(const tree::Variable& global) {
  const Type& inner = global.type->without_arrays();
  const Storage storage = global.storage;
  if (storage == Storage::kUniform || storage == Storage::kBuffer || storage == Storage::kHandle) {
    require(global.decoration(Mark::DescriptorSet) && global.decoration(Mark::Binding), "interface", global,
            "it needs a set and a binding");
  }
  if ((storage == Storage::kUniform && !inner.is_block) || inner.kind == Type::Kind::kAtomicCounter) {
    require(global.decoration(Mark::Offset).has_value(), "interface", global, "it needs an offset");
  }
  if (storage == Storage::kInput || storage == Storage::kOutput) {
    const bool members_are = inner.is_struct() && std::ranges::all_of(inner.members, [](const Member& member) {
                               return is_located(member.decorations.span());
                             });
    require(members_are || is_located(global.decorations.span()), "interface", global,
            "it, or each of its members, needs a location or a built-in");
  }
}

bool can_pack(const Type& type, uint32_t floats) {
  const bool is_vectors =
      type.is_array() ? type.element == &float_type(4) : type.is_numeric() && &type.scalar() == &float_type();
  return is_vectors && type.scalar_count >= floats;
}

void check_packing(const tree::Variable& global) {
  if (global.packed_length == 0) return;
  const Type& type = *global.type;
  const bool has_room =
      can_pack(type, global.packed_length) || (type.is_array() && can_pack(*type.element, global.packed_length));
  require(global.decoration(Mark::BuiltIn) && has_room, "interface", global,
          "only a built-in can be packed, into vectors that hold all its floats");
}

}  // namespace

bool is_value_type(const Type& type) {
  if (type.is_numeric() || type.is_matrix()) return true;
  if (type.is_array()) return type.length != 0 && is_value_type(*type.element);
  return type.is_struct() &&
         std::ranges::all_of(type.members, [](const Member& member) { return is_value_type(*member.type); });
}

bool are_bits_of(const Type& type, std::span<const uint64_t> scalars) {
  const uint64_t* next = scalars.data();
  return scalars.size() == type.scalar_count && take_scalars(type, next);
}

void check_global(const tree::Variable& global) {
  require(!global.is_parameter && global.storage != Storage::kFunction && global.storage != Storage::kPhysicalBuffer,
          "scope", global, "this is not a global");
  require(fits_storage(global), "interface", global, "its storage cannot hold this type");
  check_initializer(global);
  check_decorations(global);
  check_packing(global);
}

void check_local(const tree::Variable& local) {
  require(!local.is_parameter && local.storage == Storage::kFunction, "scope", local, "this is not a local");
  require(is_value_type(*local.type), "type", local, "no local can have this type");
  check_initializer(local);
}

void check_parameter(const tree::Variable& parameter) {
  const bool is_handle = parameter.type->without_arrays().is_handle();
  require(parameter.is_parameter && parameter.initializer.empty() && !parameter.is_constant &&
              parameter.storage == (is_handle ? Storage::kHandle : Storage::kFunction),
          "scope", parameter, "this is not a parameter");
  require(is_handle ? parameter.direction == tree::Direction::kIn : is_value_type(*parameter.type), "type", parameter,
          "a parameter is a value, or a handle that is only passed in");
}

}  // namespace shakedown::structure
