#include "passes/tree/pack_floats.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "core/tree/builder.h"
#include "passes/tree/split_copies.h"

namespace shakedown::tree {
namespace {

// Of one vertex.
const Type& float_array_of(const Type& type) { return type.element->is_array() ? *type.element : type; }

void give_packed_type(Variable& variable, TypeTable& types, PackedAs shape) {
  const Type& floats = float_array_of(*variable.type);
  const Type& packed = shape == PackedAs::kVector
                           ? float_type(floats.length)
                           : types.array(float_type(4), (floats.length + kMaxComponents - 1) / kMaxComponents);
  variable.packed_length = floats.length;
  variable.type = &floats == variable.type ? &packed : &types.array(packed, variable.type->length);
}

void refresh_types(Expression& place) {
  if (const auto* element = place.as<Index>()) {
    refresh_types(element->base());
    place.set_type(*element->base().type().element);
  } else {
    place.set_type(*place.to<Reference>().variable().type);
  }
}

// `element` is floats[i], whose base has been given its new type.
Expression& packed_float(Builder& b, const Index& element, uint32_t length) {
  Expression& packed = element.base();
  const std::optional<int64_t> known = constant_integer(element.index());
  if (known && *known >= 0 && *known < length) {
    return b.part(packed.type().is_array() ? b.part(packed, *known / kMaxComponents) : packed, *known % kMaxComponents);
  }
  if (packed.type().is_vector()) return b.index(packed, element.index());

  Variable& index = b.save(element.index(), "index");
  Expression& vector = b.operation(ssa::Op::kUShr, {b.reference(index), b.integer(*index.type, 2)});
  Expression& component = b.operation(ssa::Op::kIAnd, {b.reference(index), b.integer(*index.type, 3)});
  return b.index(b.index(packed, vector), component);
}

void pack_place(Builder& b, Expression& place) {
  Expression* element = &place;
  while (!element->is<Index>() || !element->operand(0).type().is_array()) element = &element->operand(0);
  refresh_types(element->operand(0));
  const uint32_t length = variable_of(place)->packed_length;
  b.before(place).rewrite(*element,
                          [&](Expression& old) -> Expression& { return packed_float(b, old.to<Index>(), length); });
}

}  // namespace

bool pack_floats(Shader& shader, std::initializer_list<spv::BuiltIn> built_ins, PackedAs shape) {
  std::vector<Variable*> chosen;
  for (Variable& global : shader.globals()) {
    const std::optional<uint32_t> built_in = global.decoration(spv::Decoration::BuiltIn);
    if (!built_in || std::ranges::count(built_ins, spv::BuiltIn{*built_in}) == 0) continue;
    if (global.packed_length == 0 && global.type->scalar_count > 0) chosen.push_back(&global);
  }
  if (chosen.empty()) return false;

  const auto is_chosen = [&](const Variable& variable) { return std::ranges::count(chosen, &variable) != 0; };
  std::vector<std::pair<Function*, std::vector<Expression*>>> uses;
  for (Function& function : shader.functions()) uses.emplace_back(&function, split_copies(function, is_chosen));
  for (Variable* variable : chosen) give_packed_type(*variable, shader.types(), shape);
  for (const auto& [function, places] : uses) {
    Builder b(*function);
    for (Expression* place : places) pack_place(b, *place);
  }
  return true;
}

}  // namespace shakedown::tree
