// Finds the place that an expression names. An array or a struct that is computed, and so is in none, goes to a new
// local, or to a table if it is a constant.

#include <array>
#include <numeric>

#include "passes/tree/tree_to_ssa/translation.h"

namespace shakedown::tree::to_ssa {
namespace {

// Whether it chooses a descriptor, and may choose another in the next invocation.
bool is_non_uniform(const Index& element) {
  const Variable* variable = variable_of(element);
  const Type& inner = element.type().without_arrays();
  return variable != nullptr && variable->decoration(spv::Decoration::NonUniform) && !element.index().is<Constant>() &&
         (inner.is_block || inner.is_handle());
}

}  // namespace

ssa::Swizzle lanes_of(const Swizzle& swizzle) {
  ssa::Swizzle lanes;
  for (const uint8_t component : swizzle.components()) lanes.push_back(component);
  return lanes;
}

Place FunctionTranslation::place(const Expression& expression) {
  switch (expression.kind()) {
    case Node::Kind::kReference: return place(expression.to<Reference>().variable());
    case Node::Kind::kBufferAccess: return place(expression.to<BufferAccess>());
    case Node::Kind::kField: return memory_.child(place(expression.operand(0)), expression.to<Field>().member());
    case Node::Kind::kSwizzle: return memory_.swizzle(place(expression.operand(0)), lanes_of(expression.to<Swizzle>()));
    case Node::Kind::kCall: return *call(expression.to<Call>());
    case Node::Kind::kIndex: {
      const Place base = place(expression.operand(0));
      Place element = memory_.child(base, index(expression.operand(1)));
      element.path.non_uniform |= is_non_uniform(expression.to<Index>());
      return element;
    }
    case Node::Kind::kConstant:
      return {whole_.globals.table(expression.type(), expression.to<Constant>().bits()), &expression.type()};
    default: {
      Place made = temporary(expression.type(), "value");
      initialize(made, expression);
      return made;
    }
  }
}

Place FunctionTranslation::place(const Variable& variable) {
  const Type& type = *variable.type;
  if (const auto known = variables_.find(&variable); known != variables_.end()) return {*known->second, &type};
  if (variable.is_constant) {
    SsaVariable& table = whole_.globals.table(type, variable.initializer.span(), variable.name.view());
    return {*(variables_[&variable] = &table), &type};
  }
  if (variable.storage != Storage::kFunction) {
    return {whole_.globals.path_to(variable), &type,
            variable.packed_length != 0 ? Place::Form::kPacked : Place::Form::kDirect};
  }
  Place local = temporary(type, variable.name.view());
  SsaVariable& made = *(variables_[&variable] = local.path.variable);
  whole_.budget.spend(variable.initializer.size());
  made.initializer.assign(made, variable.initializer.span());
  return local;
}

Place FunctionTranslation::place(const BufferAccess& access) {
  const ssa::Path view = view_of(access.buffer(), access.type().value.element(), Globals::Length::kDeclared);
  return memory_.in_view(view.type->is_struct() ? view.child(0) : view, access.type(),
                         Globals::start_in_view(*variable_of(access)), index(access.offset()));
}

// The SSA IR reads every index as signed.
Number FunctionTranslation::index(const Expression& expression) {
  if (const std::optional<int64_t> known = constant_integer(expression)) {
    return {.constant = static_cast<uint32_t>(*known)};
  }
  return {&b_.resize(value(expression), 32, expression.type().is_signed)};
}

// A view of an array of blocks has the same dimensions.
ssa::Path FunctionTranslation::view_of(const Expression& buffer, ValueType scalar, Globals::Length length) {
  const auto* element = buffer.as<Index>();
  if (element == nullptr) return whole_.globals.view(buffer.to<Reference>().variable(), scalar, length);
  const Place blocks = {view_of(element->base(), scalar, length), &element->base().type()};
  ssa::Path block = memory_.child(blocks, index(element->index())).path;
  block.non_uniform |= is_non_uniform(*element);
  return block;
}

ssa::Value& FunctionTranslation::array_length(const ArrayLength& length) {
  const auto& array = length.array().to<Field>();
  return b_.intrinsic(ssa::IntrinsicOp::kArrayLength, ValueType::integer(32), {}, std::array{place(array.base()).path},
                      array.member());
}

// SPIR-V gives only the lengths of arrays. The size is counted in words, or in the smaller units that a narrow run-time
// array needs.
ssa::Value& FunctionTranslation::buffer_size(const BufferSize& size) {
  const Layout block = {&size.buffer().type(), variable_of(size.buffer())->packing};
  uint64_t unit = sizeof(uint32_t);
  if (ends_in_runtime_array(*block.type)) {
    unit = std::gcd(unit, std::gcd(block.member_offsets().back(), block.child(block.type->length - 1).stride()));
  }
  const std::array view = {view_of(size.buffer(), ValueType::integer(unit * 8), Globals::Length::kBound)};
  ssa::Value& units = b_.intrinsic(ssa::IntrinsicOp::kArrayLength, ValueType::integer(32), {}, view, 0);
  return b_.alu(ssa::Op::kIMul, {units, b_.integer(unit)});
}

Place FunctionTranslation::temporary(const Type& type, std::string_view name) {
  return {b_.local(whole_.types.plain(type), name), &type};
}

void FunctionTranslation::initialize(const Place& destination, const Expression& expression) {
  if (expression.type().is_numeric()) {
    memory_.store(destination, value(expression));
  } else if (expression.type().is_matrix()) {
    memory_.store_matrix(destination, matrix(expression));
  } else if (expression.is<Construct>()) {
    uint32_t part = 0;
    for (const Expression* operand : expression.operands()) initialize(memory_.child(destination, part++), *operand);
  } else {
    memory_.copy(destination, place(expression));
  }
}

}  // namespace shakedown::tree::to_ssa
