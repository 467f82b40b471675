#include "core/types/type_table.h"

#include <algorithm>
#include <vector>

namespace shakedown {
namespace {

constexpr uint64_t kMaxScalarCount = uint64_t{1} << 32;

bool has_layout(const Type& type) {
  if (type.stride != 0 || type.is_block) return true;
  if (type.kind == Type::Kind::kArray) return has_layout(*type.element);
  return std::ranges::any_of(type.members, [](const Member& member) {
    return member.offset != kNoOffset || !member.decorations.empty() || has_layout(*member.type);
  });
}

}  // namespace

struct TypeTable::Key {
  Type::Kind kind;
  const Type* element = nullptr;
  uint32_t length = 0;
  uint32_t stride = 0;
  bool row_major = false;
  ImageTraits image = {};

  bool operator==(const Key&) const = default;
};

Type& TypeTable::add(Type::Kind kind) {
  Type& type = alloc::make<Type>(*this);
  type.kind = kind;
  types_.push_back(type);
  return type;
}

const Type& TypeTable::intern(const Key& key) {
  for (const Type& type : types_) {
    if (key == Key{type.kind, type.element, type.length, type.stride, type.row_major, type.image}) return type;
  }
  Type& type = add(key.kind);
  type.element = key.element;
  type.length = key.length;
  type.stride = key.stride;
  type.row_major = key.row_major;
  type.image = key.image;
  type.scalar_count = type.is_handle() ? 1 : std::min(kMaxScalarCount, key.element->scalar_count * key.length);
  return type;
}

const Type& TypeTable::matrix(const Type& column, uint32_t columns, uint32_t stride, bool row_major) {
  SHAKEDOWN_ASSERT(column.is_vector() && columns >= 2 && columns <= kMaxComponents);
  if (stride == 0 && !row_major && column.value.is_float()) return matrix_type(column, columns);
  return intern({Type::Kind::kMatrix, &column, columns, stride, row_major});
}

const Type& TypeTable::array(const Type& element, uint32_t length, uint32_t stride) {
  return intern({Type::Kind::kArray, &element, length, stride});
}

const Type& TypeTable::image(const Type& texel_component, const ImageTraits& format) {
  return intern({.kind = Type::Kind::kImage, .element = &texel_component, .image = format});
}

const Type& TypeTable::sampler() { return intern({Type::Kind::kSampler}); }

const Type& TypeTable::sampled_image(const Type& image) { return intern({Type::Kind::kSampledImage, &image}); }

const Type& TypeTable::structure(std::string_view name, std::span<const MemberDescription> members, bool is_block) {
  Type& type = add(Type::Kind::kStruct);
  type.name.assign(type, name);
  type.is_block = is_block;
  type.length = static_cast<uint32_t>(members.size());
  type.members.create(type, members.size());
  for (size_t index = 0; index < members.size(); ++index) {
    Member& member = type.members[index];
    member.type = members[index].type;
    member.offset = members[index].offset;
    member.name.assign(type.members.as_owner(), members[index].name);
    member.decorations.assign(type.members.as_owner(), members[index].decorations);
    type.scalar_count = std::min(kMaxScalarCount, type.scalar_count + member.type->scalar_count);
  }
  return type;
}

const Type& TypeTable::without_layout(const Type& type) {
  if (!has_layout(type)) return type;
  if (type.kind == Type::Kind::kMatrix) return matrix(*type.element, type.length);
  if (type.kind == Type::Kind::kArray) return array(without_layout(*type.element), type.length);
  std::vector<MemberDescription> members;
  for (const Member& member : type.members) members.push_back({&without_layout(*member.type), member.name.view()});
  return structure(type.name.view(), members);
}

}  // namespace shakedown
