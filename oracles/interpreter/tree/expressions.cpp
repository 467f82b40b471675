// Tells the kinds of expression apart, and hands those that both IRs have to the operations that they share.

#include <array>

#include "oracles/interpreter/operations.h"
#include "oracles/interpreter/tree/machine.h"

namespace shakedown::interpreter {

void TreeMachine::push(const tree::Expression& expression) {
  using Kind = tree::Node::Kind;
  spend(1, expression);
  const size_t base = stack_.size();
  const auto computed = [&](const auto& node) {
    for (const tree::Node& operand : node.children()) push(operand.template to<tree::Expression>());
    const size_t first = stack_.size();
    compute(node, base);
    keep(base, first, stack_.size() - first);
  };
  switch (expression.kind()) {
    case Kind::kOperation: computed(expression.to<tree::Operation>()); break;
    case Kind::kProduct: computed(expression.to<tree::Product>()); break;
    case Kind::kEquality: computed(expression.to<tree::Equality>()); break;
    case Kind::kConstruct: computed(expression.to<tree::Construct>()); break;
    case Kind::kCall: push_call(expression.to<tree::Call>()); break;
    case Kind::kIntrinsic: push_intrinsic(expression.to<tree::Intrinsic>()); break;
    case Kind::kAtomic: push_atomic(expression.to<tree::Atomic>()); break;
    case Kind::kImageAccess: push_image_access(expression.to<tree::ImageAccess>()); break;
    case Kind::kArrayLength:
      stack_.push_back(Scalar::exact(invocation_.length(locate(expression.operand(0)).pointer)));
      break;
    case Kind::kBufferSize:
      stack_.push_back(Scalar::exact(invocation_.inputs().buffer_size(locate(expression.operand(0)).pointer.place)));
      break;
    default: push_selection(expression);
  }
  end_unless_running(expression);
}

// Computes `first` and those that follow it, which are scalars and vectors.
std::span<const Vector> TreeMachine::values_from(const tree::Node* first) {
  const size_t base = stack_.size();
  for (const tree::Node* at = first; at != nullptr; at = at->next()) push(at->to<tree::Expression>());
  size_t count = 0;
  size_t position = base;
  for (const tree::Node* at = first; at != nullptr; at = at->next()) {
    const ValueType type = at->to<tree::Expression>().type().value;
    read(operands_.at(count++), type, position);
    position += type.components;
  }
  stack_.resize(base);
  return std::span(operands_).first(count);
}

void TreeMachine::push_atomic(const tree::Atomic& atomic) {
  Pointer pointer = locate(atomic.place()).pointer;
  if (pointer.type->is_handle()) pointer.type = &uint_type();
  Vector result = {atomic.type().value, {}};
  run_atomic(invocation_, atomic.mode().op, pointer, values_from(atomic.place().next()), result);
  push(result);
}

void TreeMachine::push_image_access(const tree::ImageAccess& access) {
  const tree::Expression& handle = access.handle();
  const bool is_pair = handle.is<tree::Construct>();
  const std::array pointers = {locate(is_pair ? handle.operand(0) : handle).pointer,
                               is_pair ? locate(handle.operand(1)).pointer : Pointer()};
  Vector result = {access.type().value, {}};
  run_image_access(invocation_, {access.mode(), access.roles()},
                   {values_from(handle.next()), std::span(pointers).first(is_pair ? 2 : 1)}, result);
  push(result);
}

void TreeMachine::push_intrinsic(const tree::Intrinsic& intrinsic) {
  need_invocation(intrinsic);
  const tree::Node* first = intrinsic.children().first();
  const bool has_place = intrinsic.info().shape.starts_with('p');
  const Location place = has_place ? locate(first->to<tree::Expression>()) : Location();

  // Each component is interpolated by itself, so a swizzle can come afterwards.
  Vector result = {place.count != 0 ? place.pointer.type->value : intrinsic.type().value, {}};
  run_intrinsic(invocation_, {intrinsic.op(), intrinsic.literal()},
                {values_from(has_place ? first->next() : first), std::span(&place.pointer, has_place ? 1 : 0)}, result);
  if (place.count == 0) return push(result);
  for (const uint8_t component : std::span(place.components).first(place.count)) {
    stack_.push_back(result.components[component]);
  }
}

}  // namespace shakedown::interpreter
