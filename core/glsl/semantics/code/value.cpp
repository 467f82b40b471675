#include "core/glsl/semantics/code/value.h"

#include <fmt/core.h>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code.h"
#include "core/glsl/semantics/declarations.h"
#include "core/support/limits.h"

namespace shakedown::glsl::code {
namespace {

tree::Cursor cursor_of(const Context& context, const Value& value) {
  tree::Block* block = context.builder.cursor().block;
  return {block, value.follows != nullptr ? value.follows->next() : block->children().first()};
}

bool is_every_vertex(const Context& context, const tree::Expression& place) {
  return place.is<tree::Reference>() && is_arrayed_by_vertex(context, *tree::variable_of(place));
}

void check_nesting(const Context& context, Location where) {
  uint32_t depth = 0;
  for (const tree::Node* above = context.builder.cursor().block; above != nullptr; above = above->parent()) {
    if (above->is<tree::Statement>()) ++depth;
  }
  if (depth >= limits::kControlFlowDepth) {
    not_supported(where, fmt::format("control flow that is nested more than {} deep", limits::kControlFlowDepth));
  }
}

}  // namespace

void check_read(const Value& value) {
  const Type& type = value.type();
  if (type.is_void()) error(value.location, "a value is needed here, but the expression is void");
  if (type.without_arrays().is_block) error(value.location, "a block is not a value; name one of its members");
  if (value.is_subroutine) error(value.location, "a subroutine uniform can only be called");
  if (type.is_runtime_array()) error(value.location, "an array that has no size cannot be used as a whole");
  if (value.access.write_only && !type.has_handles()) error(value.location, "cannot read what is writeonly");
}

void check_write(Context& context, const Value& place) {
  const Type& type = place.type();
  const char* reason = place.why_unwritable;
  if (reason == nullptr && place.access.read_only) reason = "it is readonly";
  if (reason == nullptr && type.without_arrays().is_block) reason = "it is a block";
  if (reason == nullptr && type.is_runtime_array()) reason = "it is an array that has no size";
  if (reason == nullptr && is_every_vertex(context, *place.expression)) reason = "it holds the other vertices too";
  if (type.has_handles()) reason = "its type is opaque";

  tree::Variable* variable = place.is_place ? tree::variable_of(*place.expression) : nullptr;
  if (reason != nullptr) {
    const bool has_name = variable != nullptr && !variable->name.view().empty();
    error(place.location, has_name ? fmt::format("cannot write to '{}': {}", variable->name.view(), reason)
                                   : fmt::format("cannot write to this: {}", reason));
  }
  Location& first_write = context.program.usage[variable].first_write;
  if (first_write.file == nullptr) first_write = place.location;
}

tree::Node* last_statement(const Context& context) {
  const tree::Cursor cursor = context.builder.cursor();
  return cursor.next != nullptr ? cursor.next->previous() : cursor.block->children().last();
}

void hold(Context& context, Value& value) {
  if (value.is_constant || value.is_temporary || value.follows == last_statement(context)) return;
  if (value.type().has_handles()) return hold_place(context, value);
  const Detour detour(context, cursor_of(context, value));
  value = save(context, *value.expression, "held", value.location);
}

void hold_place(Context& context, const Value& place) {
  if (place.follows == last_statement(context)) return;
  const Detour detour(context, cursor_of(context, place));
  if (!place.expression->is<tree::Construct>()) return context.builder.pin_indices(*place.expression);
  for (tree::Expression* image_or_sampler : place.expression->operands())
    context.builder.pin_indices(*image_or_sampler);
}

tree::Variable& add_temporary(Context& context, const Type& type, std::string_view name, Location where) {
  if (type.scalar_count > limits::kVariableScalars) {
    not_supported(where, fmt::format("a copy of '{}', which has more than {} scalars", type_name(type),
                                     limits::kVariableScalars));
  }
  return context.builder.local(type, name);
}

Value save(Context& context, tree::Expression& expression, std::string_view name, Location where) {
  tree::Variable& temporary = add_temporary(context, expression.type(), name, where);
  context.builder.assign(temporary, expression);
  return {.expression = &context.builder.reference(temporary), .location = where, .is_temporary = true};
}

tree::Constant& fold(Context& context, const Value& value) {
  if (tree::Constant* constant = value.expression->as<tree::Constant>()) return *constant;
  return context.builder.constant(value.type(), value_of(context, *value.expression, value.location).bits());
}

tree::If& add_branch(Context& context, tree::Expression& condition, Location where) {
  check_nesting(context, where);
  return context.builder.branch(condition);
}

tree::Loop& add_loop(Context& context, Location where) {
  check_nesting(context, where);
  return context.builder.loop();
}

}  // namespace shakedown::glsl::code
