#include "core/types/type.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace shakedown {
namespace {

class SharedTypes : public alloc::Object {
 public:
  SharedTypes() {
    add_all_widths(ValueType::boolean(), false);
    for (const unsigned bits : {8, 16, 32, 64}) {
      add_all_widths(ValueType::integer(bits), false);
      add_all_widths(ValueType::integer(bits), true);
      if (bits > 8) add_all_widths(ValueType::floating(bits), false);
    }
    for (const unsigned bits : {16, 32, 64}) {
      for (const unsigned rows : {2, 3, 4}) add_matrices(find(ValueType::floating(bits, rows), false));
    }
    atomic_counter = &add(Type::Kind::kAtomicCounter, 1);
    nothing = &add(Type::Kind::kVoid, 0);
  }

  const Type& matrix(const Type& column, uint32_t columns) const { return *matrices_[index_of(column, columns)]; }

  const Type& find(ValueType value, bool is_signed) const { return *table_[index_of(value, is_signed)]; }

  void list_fields(alloc::Fields& fields) const {
    fields.owns("types", types_);
    fields.refers("atomic_counter", atomic_counter);
    fields.refers("nothing", nothing);
  }

  const Type* atomic_counter = nullptr;
  const Type* nothing = nullptr;

 private:
  static constexpr size_t kSizes = 8;
  static constexpr size_t kKinds = 3;

  static size_t index_of(ValueType value, bool is_signed) {
    const size_t kind = value.is_float() ? 2 : static_cast<size_t>(value.is_int() && is_signed);
    return (kind * kSizes + std::countr_zero(value.bits)) * kMaxComponents + value.components - 1;
  }

  static size_t index_of(const Type& column, uint32_t columns) {
    return index_of(column.value, false) * kMaxComponents + columns - 1;
  }

  Type& add(Type::Kind kind, uint64_t scalar_count) {
    Type& type = alloc::make<Type>(*this);
    type.kind = kind;
    type.scalar_count = scalar_count;
    types_.push_back(type);
    return type;
  }

  void add_matrices(const Type& column) {
    for (const uint32_t columns : {2, 3, 4}) {
      Type& type = add(Type::Kind::kMatrix, column.scalar_count * columns);
      type.element = &column;
      type.length = columns;
      matrices_[index_of(column, columns)] = &type;
    }
  }

  void add_all_widths(ValueType scalar, bool is_signed) {
    for (unsigned components = 1; components <= kMaxComponents; ++components) {
      Type& type = add(Type::Kind::kNumeric, components);
      type.value = scalar.with_components(components);
      type.is_signed = is_signed;
      if (components > 1) {
        type.element = &find(scalar, is_signed);
        type.length = components;
      }
      table_[index_of(type.value, is_signed)] = &type;
    }
  }

  alloc::List<Type> types_;

  // Outside the frozen tree, all of which is compared with a copy after every pass.
  static inline std::array<const Type*, kKinds * kSizes * kMaxComponents> table_;
  static inline std::array<const Type*, kKinds * kSizes * kMaxComponents * kMaxComponents> matrices_;
};

const SharedTypes& build_shared_types() {
  const SharedTypes& types = *alloc::make_root<SharedTypes>(alloc::Site::current()).release();
  alloc::freeze(types);
  return types;
}

const SharedTypes& shared_types() {
  static const SharedTypes& types = build_shared_types();
  return types;
}

}  // namespace

void Member::list_fields(alloc::Fields& fields) const {
  fields.refers("type", type);
  fields.owns("name", name);
  fields.owns("decorations", decorations);
}

bool Type::has_handles() const {
  const Type& inner = without_arrays();
  return inner.is_handle() ||
         std::ranges::any_of(inner.members, [](const Member& member) { return member.type->has_handles(); });
}

void Type::list_fields(alloc::Fields& fields) const {
  Link::list_fields(fields);
  fields.refers("element", element);
  fields.data(length);
  fields.owns("name", name);
  fields.owns("members", members);
}

const Type& numeric_type(ValueType value, bool is_signed) {
  SHAKEDOWN_ASSERT(value.is_legal());
  return shared_types().find(value, is_signed);
}

const Type& matrix_type(const Type& column, uint32_t columns) {
  SHAKEDOWN_ASSERT(column.is_vector() && column.value.is_float() && columns >= 2 && columns <= kMaxComponents);
  return shared_types().matrix(column, columns);
}

const Type& atomic_counter_type() { return *shared_types().atomic_counter; }
const Type& void_type() { return *shared_types().nothing; }

bool same_shape(const Type& a, const Type& b) {
  if (&a == &b) return true;
  if (a.kind != b.kind || a.length != b.length || a.is_handle()) return false;
  if (a.is_numeric()) return a.value == b.value;
  if (!a.is_struct()) return same_shape(*a.element, *b.element);
  for (uint32_t index = 0; index < a.length; ++index) {
    if (!same_shape(a.child(index), b.child(index))) return false;
  }
  return true;
}

std::string to_string(const Type& type) {
  switch (type.kind) {
    case Type::Kind::kNumeric: return to_string(type.value);
    case Type::Kind::kMatrix: return fmt::format("matrix<{}, {}>", to_string(*type.element), type.length);
    case Type::Kind::kArray:
      return type.is_runtime_array() ? fmt::format("array<{}>", to_string(*type.element))
                                     : fmt::format("array<{}, {}>", to_string(*type.element), type.length);
    case Type::Kind::kStruct:
      return fmt::format("{} {}", type.is_block ? "block" : "struct",
                         type.name.view().empty() ? "_" : type.name.view());
    case Type::Kind::kImage: return fmt::format("image<{}>", to_string(*type.element));
    case Type::Kind::kSampler: return "sampler";
    case Type::Kind::kSampledImage: return "sampled_" + to_string(*type.element);
    case Type::Kind::kAtomicCounter: return "atomic_counter";
    case Type::Kind::kVoid: return "void";
  }
  fail("unknown kind of type");
}

}  // namespace shakedown
