// Loads, stores and takes apart values of any type, without spelling out a large one scalar by scalar.
//
//   %a = OpLoad %array %p; OpStore %q %a   =>   copy temporary, p; copy q, temporary

#include "core/spirv/reader/frame.h"
#include "core/spirv/reader/selectors.h"

namespace shakedown::spirv::reader {
namespace {

// A constant with more scalars than this is copied from a table, and a composite with more parts is edited in memory.
constexpr uint32_t kSmall = 16;

}  // namespace

ssa::Value& Frame::value(const Datum& datum) {
  if (!datum.type->is_numeric()) reject("an operand is {}, not a scalar or a vector", to_string(*datum.type));
  const auto* constant = datum.as<Constant>();
  if (constant == nullptr) return *std::get<ssa::Value*>(datum.form);
  return constant->is_undefined ? builder_.undef(datum.type->value) : builder_.constant(constant->value());
}

Datum Frame::part(const Datum& whole, uint32_t index) {
  require_part(*whole.type, index);
  if (const auto* constant = whole.as<Constant>()) return constant->part(index);
  if (const auto* parts = whole.as<Datum::Parts>()) return (**parts)[index];
  if (const auto* place = whole.as<ssa::Path>()) return load_unchanging(place->child(index));
  return builder_.extract(value(whole), index);
}

Datum Frame::with_part(const Datum& whole, Words indices, const Datum& replacement) {
  const Type& type = *whole.type;
  if (indices.empty()) {
    require(same_shape(type, *replacement.type), "the object does not have the type of the part that it replaces");
    return replacement;
  }
  const uint32_t chosen = require_part(type, indices[0]);
  if (type.is_vector()) {
    ssa::Value& scalar = value(with_part(Constant{type.element}, indices.subspan(1), replacement));
    return builder_.insert(value(whole), scalar, chosen);
  }
  const Datum changed = with_part(part(whole, chosen), indices.subspan(1), replacement);
  if (type.length > kSmall) {
    const ssa::Path copy = local(type);
    store(copy, whole);
    store(copy.child(chosen), changed);
    return Datum(copy);
  }
  std::vector<Datum> parts;
  parts.reserve(type.length);
  for (uint32_t index = 0; index < type.length; ++index)
    parts.push_back(index == chosen ? changed : part(whole, index));
  return {type, std::move(parts)};
}

Datum Frame::load_unchanging(const ssa::Path& source) {
  return source.type->is_numeric() ? Datum(builder_.load(source)) : Datum(source);
}

Datum Frame::load(const ssa::Path& source) {
  const Type& type = *source.type;
  if (type.kind == Type::Kind::kMatrix) {
    std::vector<Datum> columns;
    columns.reserve(type.length);
    for (uint32_t index = 0; index < type.length; ++index) columns.emplace_back(builder_.load(source.child(index)));
    return {type, std::move(columns)};
  }
  if (type.is_numeric() || is_read_only(source.storage())) return load_unchanging(source);

  // The load dominates the uses of its result, so it cannot run again, and overwrite this, before they do.
  const ssa::Path temporary = local(type);
  builder_.copy(temporary, source);
  return Datum(temporary);
}

void Frame::store(const ssa::Path& destination, const Datum& datum) {
  const Type& type = *destination.type;
  if (!same_shape(type, *datum.type)) reject("{} cannot be stored in {}", to_string(*datum.type), to_string(type));
  declarations_.spend(1);
  const auto* constant = datum.as<Constant>();
  if (type.is_numeric()) {
    builder_.store(destination, value(datum));
  } else if (const auto* place = datum.as<ssa::Path>()) {
    builder_.copy(destination, *place);
  } else if (constant != nullptr && type.scalar_count > kSmall) {
    builder_.copy(destination, constant->is_undefined ? local(type) : declarations_.table(*constant));
  } else {
    for (uint32_t index = 0; index < type.length; ++index) store(destination.child(index), part(datum, index));
  }
}

}  // namespace shakedown::spirv::reader
