#include "core/types/type.h"

#include <fmt/core.h>

#include <bit>

namespace shakedown {
namespace {

class NumericTypes : public alloc::Object {
 public:
  NumericTypes() {
    add_all_widths(ValueType::boolean(), false);
    for (const unsigned bits : {8, 16, 32, 64}) {
      add_all_widths(ValueType::integer(bits), false);
      add_all_widths(ValueType::integer(bits), true);
      if (bits > 8) add_all_widths(ValueType::floating(bits), false);
    }
  }

  const Type& find(ValueType value, bool is_signed) const { return *table_[index_of(value, is_signed)]; }

  void list_fields(alloc::Fields& fields) const {
    fields.owns("types", types_);
    fields.owns("table", table_);
  }

 private:
  static constexpr size_t kSizes = 8;
  static constexpr size_t kKinds = 3;

  static size_t index_of(ValueType value, bool is_signed) {
    const size_t kind = value.is_float() ? 2 : static_cast<size_t>(value.is_int() && is_signed);
    return (kind * kSizes + std::countr_zero(value.bits)) * kMaxComponents + value.components - 1;
  }

  void add_all_widths(ValueType scalar, bool is_signed) {
    if (table_.empty()) table_.create(*this, kKinds * kSizes * kMaxComponents);
    for (unsigned components = 1; components <= kMaxComponents; ++components) {
      Type& type = alloc::make<Type>(*this);
      type.value = scalar.with_components(components);
      type.is_signed = is_signed;
      type.scalar_count = components;
      if (components > 1) {
        type.element = &find(scalar, is_signed);
        type.length = components;
      }
      types_.push_back(type);
      table_[index_of(type.value, is_signed)] = &type;
    }
  }

  alloc::List<Type> types_;
  alloc::Array<const Type*> table_;
};

const NumericTypes& build_numeric_types() {
  const NumericTypes& types = *alloc::make_root<NumericTypes>(alloc::Site::current()).release();
  alloc::freeze(types);
  return types;
}

}  // namespace

void Member::list_fields(alloc::Fields& fields) const {
  fields.refers("type", type);
  fields.owns("name", name);
  fields.owns("decorations", decorations);
}

void Type::list_fields(alloc::Fields& fields) const {
  Link::list_fields(fields);
  fields.refers("element", element);
  fields.data(length);
  fields.owns("name", name);
  fields.owns("members", members);
}

const Type& numeric_type(ValueType value, bool is_signed) {
  static const NumericTypes& types = build_numeric_types();
  SHAKEDOWN_ASSERT(value.is_legal());
  return types.find(value, is_signed);
}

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
  }
  fail("unknown kind of type");
}

}  // namespace shakedown
