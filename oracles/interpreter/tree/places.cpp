// Finds places, and the parts of values that are in no place, and moves scalars between them and the stack.

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "oracles/interpreter/tree/machine.h"

namespace shakedown::interpreter {
namespace {

bool is_member_or_element(const tree::Node& node) { return node.is<tree::Field>() || node.is<tree::Index>(); }

}  // namespace

Pointer TreeMachine::root_of(const tree::Reference& reference) {
  const tree::Variable& variable = reference.variable();
  if (frame_.activation == 0) need_invocation(reference);
  if (variable.is_parameter && variable.storage == Storage::kHandle) {
    const auto handle = std::ranges::find(handles_, &variable, &Handle::parameter);
    SHAKEDOWN_ASSERT(handle != handles_.end());
    return handle->pointer;
  }
  Pointer root = Pointer::to(variable).remembering(layouts_);
  if (variable.storage == Storage::kFunction) root.activation = frame_.activation;
  return root;
}

// Of a Field or an Index whose base has `length` parts.
uint32_t TreeMachine::choose_part(const tree::Expression& selection, uint32_t length) {
  if (const auto* field = selection.as<tree::Field>()) return field->member();
  const tree::Expression& index = selection.to<tree::Index>().index();
  push(index);
  const uint64_t bits = invocation_.decide(pop(), "an index");
  const int64_t number = index.type().is_signed
                             ? sign_extend(bits, index.type().value.bits)
                             : static_cast<int64_t>(std::min<uint64_t>(bits, std::numeric_limits<int64_t>::max()));
  const uint32_t chosen = invocation_.index(number, length);
  end_unless_running(selection);
  return chosen;
}

TreeMachine::Location TreeMachine::locate(const tree::Expression& place) {
  if (const auto* reference = place.as<tree::Reference>()) return {root_of(*reference)};
  if (const auto* access = place.as<tree::BufferAccess>()) return locate_bytes(*access);
  Location location = locate(place.operand(0));
  const auto in_vector = [earlier = location.components, count = location.count](uint8_t component) {
    return count == 0 ? component : earlier[component];
  };
  if (const auto* swizzle = place.as<tree::Swizzle>()) {
    std::ranges::transform(swizzle->components(), location.components.begin(), in_vector);
    location.count = swizzle->components().size();
  } else if (location.count != 0) {
    location.components[0] = in_vector(choose_part(place, location.count));
    location.count = 1;
  } else {
    location.pointer = location.pointer.child(choose_part(place, invocation_.length(location.pointer)));
  }
  if (location.count == 1) {
    if (location.pointer.type->is_vector()) location.pointer = location.pointer.child(location.components[0]);
    location.count = 0;
  }
  return location;
}

TreeMachine::Location TreeMachine::locate_bytes(const tree::BufferAccess& access) {
  Pointer pointer = locate(access.buffer()).pointer;
  push(access.offset());
  const uint64_t offset = invocation_.decide(pop(), "an offset");
  const ValueType type = access.type().value;
  pointer.type = &access.type();
  pointer.place.offset += offset;
  pointer.component_stride = byte_size(type);
  if (offset % byte_size(type) != 0) {
    invocation_.stop(Status::kUndefinedBehaviour, fmt::format("offset {} is not aligned", offset));
  }
  const uint64_t end = pointer.place.offset + byte_size(type) * type.components;
  if (pointer.place.space == Space::kBuffer && end > invocation_.inputs().buffer_size(pointer.place)) {
    invocation_.stop_unless_robust(Status::kUndefinedBehaviour,
                                   fmt::format("offset {} is past the end of the buffer", offset));
  }
  end_unless_running(access);
  return {pointer};
}

// Empty unless they can be had with no work.
std::span<const uint64_t> TreeMachine::constant_bits(const tree::Expression& expression) const {
  if (const auto* constant = expression.as<tree::Constant>()) return constant->bits();
  const auto* reference = expression.as<tree::Reference>();
  if (reference == nullptr) return {};
  const tree::Variable& variable = reference->variable();
  if (variable.is_constant) return variable.initializer.span();
  const tree::Constant* value = known_ && frame_.activation == 0 ? (*known_)(variable) : nullptr;
  return value != nullptr ? value->bits() : std::span<const uint64_t>();
}

// Among the scalars of the value that a chain of members and elements starts from.
uint64_t TreeMachine::first_scalar_of(const tree::Expression& part) {
  if (!is_member_or_element(part)) return 0;
  uint64_t first = first_scalar_of(part.operand(0));
  const Type& whole = part.operand(0).type();
  const uint32_t index = choose_part(part, whole.length);
  if (!whole.is_struct()) return first + index * part.type().scalar_count;
  for (uint32_t earlier = 0; earlier < index; ++earlier) first += whole.child(earlier).scalar_count;
  return first;
}

// A constant, a place, or a part of any value. Only the part is read, unless the whole has to be computed.
void TreeMachine::push_selection(const tree::Expression& selection) {
  const tree::Expression* root = &selection;
  while (is_member_or_element(*root) || root->is<tree::Swizzle>()) root = &root->operand(0);
  const bool is_place = root->is<tree::Reference>() || root->is<tree::BufferAccess>();
  if (is_place && constant_bits(*root).empty()) return push_from(locate(selection), selection);

  const size_t base = stack_.size();
  if (const auto* swizzle = selection.as<tree::Swizzle>()) {
    push(swizzle->base());
    const size_t first = stack_.size();
    for (const uint8_t component : swizzle->components()) stack_.push_back(stack_[base + component]);
    return keep(base, first, swizzle->components().size());
  }
  const tree::Expression* whole = &selection;
  while (is_member_or_element(*whole)) whole = &whole->operand(0);
  const uint64_t count = selection.type().scalar_count;
  if (const std::span<const uint64_t> bits = constant_bits(*whole); !bits.empty()) {
    spend(count / kMaxComponents, selection);
    for (const uint64_t scalar : bits.subspan(first_scalar_of(selection), count))
      stack_.push_back(Scalar::exact(scalar));
  } else {
    push(*whole);
    keep(base, base + first_scalar_of(selection), count);
  }
}

void TreeMachine::push_from(const Location& location, const tree::Node& where) {
  if (location.count == 0) return push_from(location.pointer, where);
  for (const uint8_t component : std::span(location.components).first(location.count)) {
    stack_.push_back(invocation_.load_component(location.pointer, component));
  }
  end_unless_running(where);
}

void TreeMachine::push_from(const Pointer& pointer, const tree::Node& where) {
  const Type& type = *pointer.type;
  if (type.is_numeric()) {
    for (unsigned component = 0; component < type.value.components; ++component) {
      stack_.push_back(invocation_.load_component(pointer, component));
    }
    return end_unless_running(where);
  }
  for (uint32_t index = 0; index < type.length; ++index) {
    spend(1, where);
    push_from(pointer.child(index), where);
  }
}

void TreeMachine::pop_into(const Location& location, const tree::Node& where) {
  const size_t base = stack_.size() - (location.count != 0 ? location.count : location.pointer.type->scalar_count);
  if (location.count == 0) store(location.pointer, stack_.data() + base);
  for (unsigned index = 0; index < location.count; ++index) {
    invocation_.store_component(location.pointer, location.components[index], stack_[base + index]);
  }
  stack_.resize(base);
  end_unless_running(where);
}

// Gives the first scalar that it did not need.
const Scalar* TreeMachine::store(const Pointer& pointer, const Scalar* scalars) {
  const Type& type = *pointer.type;
  if (type.is_numeric()) {
    for (unsigned component = 0; component < type.value.components; ++component) {
      invocation_.store_component(pointer, component, *scalars++);
    }
  } else {
    for (uint32_t index = 0; index < type.length; ++index) scalars = store(pointer.child(index), scalars);
  }
  return scalars;
}

}  // namespace shakedown::interpreter
