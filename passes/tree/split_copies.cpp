#include "passes/tree/split_copies.h"

#include "core/tree/builder.h"

namespace shakedown::tree {
namespace {

// An array with more scalars than this is copied by a loop.
constexpr uint64_t kMostScalarsCopiedInline = 32;

Expression& outermost_place(Expression& place) {
  Node& parent = *place.parent();
  const bool is_base =
      place.previous() == nullptr && (parent.is<Index>() || parent.is<Field>() || parent.is<Swizzle>());
  return is_base ? outermost_place(parent.to<Expression>()) : place;
}

// A BufferAccess or a BufferSize names its buffer, but not as a place to read or write.
std::vector<Expression*> places_in(const Node& root, VariableFilter is_chosen) {
  std::vector<Expression*> places;
  for_each<Reference>(root, [&](Reference& reference) {
    if (!is_chosen(reference.variable())) return;
    Expression& place = outermost_place(reference);
    const bool names_buffer = place.parent()->is<BufferAccess>() || place.parent()->is<BufferSize>();
    if (!names_buffer || place.previous() != nullptr) places.push_back(&place);
  });
  return places;
}

// Two blocks on one binding can overlap in part. Any other two places of one type are the same or disjoint.
bool may_overlap_in_part(const Variable& a, const Variable& b) {
  return &a != &b && a.storage == Storage::kBuffer && b.storage == Storage::kBuffer &&
         a.decoration(spv::Decoration::Binding) == b.decoration(spv::Decoration::Binding);
}

// It uses up `target` and `source`, whose indices are pinned.
void copy_by_parts(Builder& b, Expression& target, Expression& source) {
  const Type& type = target.type();
  if (type.is_numeric()) {
    b.assign(target, source);
    return;
  }
  if (!type.is_array() || type.scalar_count <= kMostScalarsCopiedInline) {
    for (uint32_t index = 0; index < type.length; ++index) {
      Expression& part = b.part(b.copy(target), index);
      copy_by_parts(b, part, b.part(b.copy(source), index));
    }
    return;
  }
  Variable& counter = b.save(b.integer(uint_type(), 0), "element");
  const Loop& loop = b.loop();
  const Cursor after_loop = b.cursor();
  b.at_end_of(loop.step());
  b.assign(counter, b.operation(ssa::Op::kIAdd, {b.reference(counter), b.integer(uint_type(), 1)}));
  b.at_end_of(loop.body());
  const If& is_done = b.branch(b.operation(ssa::Op::kULe, {b.integer(uint_type(), type.length), b.reference(counter)}));
  Expression& element = b.index(target, b.reference(counter));
  copy_by_parts(b, element, b.index(source, b.reference(counter)));
  b.at_end_of(is_done.then_block()).jump(JumpKind::kBreak);
  b.at(after_loop);
}

void split_assignment(Builder& b, Assign& assign) {
  b.before(assign);
  const Variable* source = variable_of(assign.value());
  if (source == nullptr || may_overlap_in_part(*source, *variable_of(assign.target()))) {
    b.save(assign.value(), "value");
    if (source != nullptr) split_assignment(b, assign.previous()->to<Assign>());
    b.before(assign);
  }
  Expression& target = assign.target();
  Expression& value = assign.value();
  b.pin_indices(value);
  b.pin_indices(target);
  copy_by_parts(b, target, value);
  assign.remove();
}

}  // namespace

bool has_places_in(const Node& root, VariableFilter is_chosen) { return !places_in(root, is_chosen).empty(); }

std::vector<Expression*> split_copies(Function& function, VariableFilter is_chosen) {
  Builder b(function);

  // A target's indices are computed after the value, and so after its effects.
  for (const Assign* assign : collect<Assign>(function.body())) {
    if (has_effects(assign->value()) && has_places_in(assign->target(), is_chosen)) {
      b.before(*assign).save(assign->value(), "value");
    }
  }

  for (Expression* place : places_in(function.body(), is_chosen)) {
    if (place->type().is_numeric() || place->parent()->is<ArrayLength>() || place->parent()->is<Assign>()) continue;
    if (place->parent()->is<Evaluate>()) {
      place->replace_with(b.boolean(false));  // It is not used, and may be a block that no local could hold.
    } else {
      b.before(*place).save(*place, "value");
    }
  }

  for (Assign* assign : collect<Assign>(function.body())) {
    const auto is_in_chosen = [&](const Expression* side) {
      const Variable* variable = variable_of(*side);
      return variable != nullptr && is_chosen(*variable);
    };
    if (!assign->target().type().is_numeric() && (is_in_chosen(&assign->target()) || is_in_chosen(&assign->value()))) {
      split_assignment(b, *assign);
    }
  }
  return places_in(function.body(), is_chosen);
}

}  // namespace shakedown::tree
