// Makes and owns a shader's types, other than those that all shaders share.

#pragma once

#include <span>
#include <string_view>

#include "core/types/type.h"

namespace shakedown {

class TypeTable : public alloc::Object {
 public:
  struct MemberDescription {
    const Type* type;
    std::string_view name = {};
    uint32_t offset = kNoOffset;
    std::span<const Decoration> decorations = {};
  };

  const Type& matrix(const Type& column, uint32_t columns, uint32_t stride = 0, bool row_major = false);
  const Type& array(const Type& element, uint32_t length, uint32_t stride = 0);  // Length 0: a run-time array.
  const Type& structure(std::string_view name, std::span<const MemberDescription> members, bool is_block = false);
  const Type& image(const Type& texel_component, const ImageTraits& format);
  const Type& sampler();
  const Type& sampled_image(const Type& image);

  // The same shape with no offsets, strides or decorations, as a local variable needs. Structs are made anew each time.
  const Type& without_layout(const Type& type);

  // Each comes after the types that it is made of.
  const alloc::List<Type>& types() const { return types_; }

  void list_fields(alloc::Fields& fields) const { fields.owns("types", types_); }

 private:
  struct Key;

  const Type& intern(const Key& key);
  Type& add(Type::Kind kind);

  alloc::List<Type> types_;
};

}  // namespace shakedown
