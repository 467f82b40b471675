// Variables, as both IRs have them: a type, a storage class, and what the interface says of them.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/types/type.h"

namespace shakedown {

enum class Storage : uint8_t {
  kFunction,
  kPrivate,
  kInput,
  kOutput,
  kUniform,
  kBuffer,  // Storage buffers, whether SPIR-V spells them StorageBuffer or BufferBlock.
  kPushConstant,
  kShared,
  kHandle,          // Images and samplers.
  kPhysicalBuffer,  // Reached from a 64-bit address; no variable has it.
};

std::string_view name_of(Storage storage);

// Whether nothing can change it while an invocation runs, apart from built-ins such as HelperInvocation.
constexpr bool is_read_only(Storage storage) {
  return storage == Storage::kInput || storage == Storage::kUniform || storage == Storage::kPushConstant ||
         storage == Storage::kHandle;
}

struct Variable : alloc::Link {
  Variable(const Type& type, Storage storage, std::string_view name);

  const Type* type;
  Storage storage;

  // In the SSA IR every parameter is passed by reference, and stands for the deref that the call gives; `storage` is
  // that deref's. A value, or a result, travels in a local of the caller.
  bool is_parameter = false;

  // A private table that has an initialiser and is never written, such as a constant array with a dynamic index.
  bool is_constant = false;

  alloc::Text name;  // Need not be unique, and may be empty.
  alloc::Array<Decoration> decorations;

  // The bits of every scalar, in the order of members, elements, columns and components; or empty. A local gets them
  // each time its function is entered.
  alloc::Array<uint64_t> initializer;

  std::optional<uint32_t> decoration(spv::Decoration kind) const { return find_decoration(decorations.span(), kind); }

  std::string label() const;
  void list_fields(alloc::Fields& fields) const;
};

}  // namespace shakedown
