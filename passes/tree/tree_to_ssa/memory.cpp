#include "passes/tree/tree_to_ssa/memory.h"

#include <algorithm>
#include <array>
#include <bit>

namespace shakedown::tree::to_ssa {
namespace {

using ssa::Op;
using Form = Place::Form;

// An array with more scalars than this is taken apart by a loop.
constexpr uint64_t kMostScalarsSpeltOut = 64;

bool needs_loop(const Type& type) { return type.is_array() && type.scalar_count > kMostScalarsSpeltOut; }

bool has_booleans(const Type& type) {
  const Type& element = type.without_arrays();
  return element.value.is_bool() ||
         std::ranges::any_of(element.members, [](const Member& member) { return has_booleans(*member.type); });
}

// Whether the SSA IR has it just as the tree does.
bool is_verbatim(const Place& place) {
  return place.form == Form::kDirect && (!has_booleans(*place.type) || has_booleans(*place.path.type));
}

unsigned component_count(const Place& place) { return place.lanes ? place.lanes->count : place.type->value.components; }

// The last vec4 of a packed array has components that the array lacks.
bool may_be_padding(const Place& scalar) {
  const uint32_t length = scalar.path.type->length;
  return scalar.first.index != nullptr ? length % kMaxComponents != 0 : scalar.first.constant >= length;
}

}  // namespace

ssa::Value& Memory::value_of(Number number) {
  return number.index != nullptr ? *number.index : b_.integer(number.constant);
}

Number Memory::add(Number left, Number right) {
  if (left.index == nullptr && right.index == nullptr) return {.constant = left.constant + right.constant};
  if (left.index == nullptr && left.constant == 0) return right;
  if (right.index == nullptr && right.constant == 0) return left;
  return {&b_.alu(Op::kIAdd, {value_of(left), value_of(right)})};
}

Number Memory::multiply(Number number, uint32_t power_of_two) {
  if (number.index == nullptr) return {.constant = number.constant * power_of_two};
  return {&b_.alu(Op::kShl, {*number.index, b_.integer(std::countr_zero(power_of_two))})};
}

Number Memory::divide(Number number, uint32_t power_of_two) {
  if (number.index == nullptr) return {.constant = number.constant / power_of_two};
  if (power_of_two == 1) return number;
  return {&b_.alu(Op::kUShr, {*number.index, b_.integer(std::countr_zero(power_of_two))})};
}

Number Memory::remainder(Number number, uint32_t power_of_two) {
  if (number.index == nullptr) return {.constant = number.constant % power_of_two};
  return {&b_.alu(Op::kIAnd, {*number.index, b_.integer(power_of_two - 1)})};
}

// A constant that is out of range, as folding can leave in code that is never run, goes in as a value.
ssa::Path Memory::step_into(const ssa::Path& path, Number index) {
  const uint32_t length = path.type->is_runtime_array() ? 1U << 31 : path.type->length;
  return index.index == nullptr && index.constant < length ? path.child(index.constant) : path.child(value_of(index));
}

Place Memory::child(const Place& place, Number index) {
  budget_.spend(1);
  if (place.type->is_scalar()) return {place.path, place.type, place.form, place.first};
  if (place.lanes && index.index == nullptr && index.constant < place.lanes->count) {
    index.constant = (*place.lanes)[index.constant];
  } else if (place.lanes) {
    ConstantValue lanes{ValueType::integer(32, place.lanes->count)};
    std::ranges::copy(place.lanes->lanes, lanes.bits.begin());
    index = {&b_.alu(Op::kVectorExtract, {b_.constant(lanes), value_of(index)})};
  }
  const Type& type = place.type->child(index.constant);
  if (place.form == Form::kDirect || type.is_array()) return {step_into(place.path, index), &type, place.form};
  if (type.is_vector()) return {place.path, &type, place.form, multiply(index, type.length)};
  return {place.path, &type, place.form, add(place.first, index)};
}

Place Memory::swizzle(const Place& place, ssa::Swizzle lanes) {
  if (lanes.count == 1) return child(place, lanes[0]);
  return {place.path, place.type, place.form, place.first, place.lanes ? place.lanes->then(lanes) : lanes};
}

Place Memory::in_view(const ssa::Path& array, const Type& type, uint32_t start, Number offset) {
  return {array, &type, Form::kView, divide(add({.constant = start}, offset), type.value.bits / 8)};
}

ssa::Path Memory::path_to(const Place& place) {
  return place.form == Form::kDirect ? place.path : step_into(place.path, place.first);
}

ssa::Value& Memory::gather(const Place& place, Reader read) {
  if (place.form == Form::kDirect) {
    ssa::Value& whole = read(place.path);
    return place.lanes ? b_.value_of({whole, *place.lanes}) : whole;
  }
  std::array<ssa::Source, kMaxComponents> scalars;
  for (unsigned index = 0; index < component_count(place); ++index) {
    const Place scalar = child(place, index);
    if (place.form == Form::kPacked) {
      scalars[index] = read_packed(scalar, read);
    } else {
      scalars[index] = place.path.type->element->is_struct() ? read_rows(scalar, read) : read(path_to(scalar));
    }
  }
  return b_.vec(std::span(scalars).first(component_count(place)));
}

ssa::Value& Memory::read_packed(const Place& scalar, Reader read) {
  if (!may_be_padding(scalar)) return read(path_to(scalar));
  if (scalar.first.index == nullptr) return b_.undef(scalar.type->value);
  return read(scalar.path.child(b_.alu(Op::kUMin, {*scalar.first.index, b_.integer(scalar.path.type->length - 1)})));
}

// A row of narrow scalars has several parts. They are members, which no index can choose, so a select does.
ssa::Value& Memory::read_rows(const Place& scalar, Reader read) {
  const Type& row_type = *scalar.path.type->element;
  const uint32_t width = row_type.child(0).length;
  const ssa::Path row = step_into(scalar.path, divide(scalar.first, width * row_type.length));
  const Number component = remainder(scalar.first, width);
  const auto read_part = [&](uint32_t part) -> ssa::Value& { return read(step_into(row.child(part), component)); };
  if (row_type.length == 1) return read_part(0);

  const Number part = remainder(divide(scalar.first, width), row_type.length);
  if (part.index == nullptr) return read_part(part.constant);
  ssa::Value* chosen = &read_part(0);
  for (uint32_t other = 1; other < row_type.length; ++other) {
    chosen = &b_.alu(Op::kSelect, {b_.alu(Op::kIEq, {*part.index, b_.integer(other)}), read_part(other), *chosen});
  }
  return *chosen;
}

ssa::Value& Memory::load(const Place& place) {
  ssa::Value& value = gather(place, [&](const ssa::Path& path) -> ssa::Value& { return b_.load(path); });
  const bool is_encoded = place.type->value.is_bool() && value.type().is_int();
  return is_encoded ? b_.alu(Op::kINe, {value, b_.integer(0)}) : value;
}

void Memory::store(const Place& place, ssa::Value& value) {
  if (!value.type().is_scalar() && (place.lanes || place.form != Form::kDirect)) {
    for (unsigned index = 0; index < component_count(place); ++index) {
      store(child(place, index), b_.extract(value, index));
    }
  } else if (place.form == Form::kPacked) {
    store_packed(place, value);
  } else {
    const ssa::Path path = path_to(place);
    const bool is_encoded = value.type().is_bool() && path.type->value.is_int();
    b_.store(path, is_encoded ? b_.alu(Op::kSelect, {value, b_.integer(1), b_.integer(0)}) : value);
  }
}

void Memory::store_packed(const Place& scalar, ssa::Value& value) {
  if (!may_be_padding(scalar)) {
    b_.store(path_to(scalar), value);
  } else if (scalar.first.index != nullptr) {
    ssa::If& is_there = b_.begin_if(b_.alu(Op::kULt, {*scalar.first.index, b_.integer(scalar.path.type->length)}));
    b_.store(path_to(scalar), value);
    b_.end(is_there);
  }
}

ssa::Matrix Memory::load_matrix(const Place& place) {
  ssa::Matrix matrix(place.type->length);
  for (uint32_t column = 0; column < matrix.size(); ++column) matrix[column] = &load(child(place, column));
  return matrix;
}

void Memory::store_matrix(const Place& place, const ssa::Matrix& matrix) {
  for (uint32_t column = 0; column < matrix.size(); ++column) store(child(place, column), *matrix[column]);
}

void Memory::count_to(uint32_t count, FunctionRef<void(Number)> visit) {
  const ssa::Path counter = b_.local(uint_type(), "element");
  b_.store(counter, b_.integer(0));
  ssa::Loop& loop = b_.begin_loop();
  ssa::Value& index = b_.load(counter);
  ssa::If& is_done = b_.begin_if(b_.alu(Op::kULe, {b_.integer(count), index}));
  b_.jump(ssa::JumpKind::kBreak);
  b_.end(is_done);
  visit({&index});
  b_.store(counter, b_.alu(Op::kIAdd, {index, b_.integer(1)}));
  b_.end(loop);
}

void Memory::copy(const Place& destination, const Place& source) {
  const Type& type = *source.type;
  const auto copy_part = [&](Number index) {
    const Place part = child(destination, index);
    copy(part, child(source, index));
  };
  if (type.is_numeric()) {
    store(destination, load(source));
  } else if (is_verbatim(destination) && is_verbatim(source)) {
    b_.copy(destination.path, source.path);
  } else if (needs_loop(type)) {
    count_to(type.length, copy_part);
  } else {
    for (uint32_t index = 0; index < type.length; ++index) copy_part({.constant = index});
  }
}

ssa::Value& Memory::equal(ssa::Value& left, ssa::Value& right) {
  const ValueType type = left.type();
  ssa::Value& each = b_.alu(type.is_float() ? Op::kFEq : type.is_int() ? Op::kIEq : Op::kBEq, {left, right});
  return type.is_scalar() ? each : b_.alu(Op::kAll, {each});
}

ssa::Value& Memory::equal(const Place& left, const Place& right) {
  const Type& type = *left.type;
  if (type.is_numeric()) {
    ssa::Value& first = load(left);
    return equal(first, load(right));
  }
  const auto equal_part = [&](Number index) -> ssa::Value& {
    const Place part = child(left, index);
    return equal(part, child(right, index));
  };
  if (needs_loop(type)) {
    const ssa::Path so_far = b_.local(bool_type(), "equal");
    b_.store(so_far, b_.boolean(true));
    count_to(type.length,
             [&](Number index) { b_.store(so_far, b_.alu(Op::kBAnd, {equal_part(index), b_.load(so_far)})); });
    return b_.load(so_far);
  }
  ssa::Value* all = &equal_part({});
  for (uint32_t index = 1; index < type.length; ++index) {
    all = &b_.alu(Op::kBAnd, {*all, equal_part({.constant = index})});
  }
  return *all;
}

}  // namespace shakedown::tree::to_ssa
