// Makes a variable of each member of gl_in and gl_out that a unit uses.
//
//   gl_in[i].gl_Position   =>   gl_Position[i]

#include <fmt/core.h>

#include "core/glsl/semantics/declarations/link.h"
#include "core/glsl/semantics/declarations/parts.h"

namespace shakedown::glsl::declarations {
namespace {

tree::Variable& add_member_array(Context& context, const Global& whole, uint32_t index) {
  Program& program = context.program;
  const tree::Variable& array = *whole.variable;
  const Member& member = array.type->element->members[index];
  const Type& type = context.types().array(*member.type, array.type->length);
  Global& global = add_global(context, {member.name.view(), whole.where, &type, {}}, array.storage, member.name.view());
  global.is_arrayed_by_vertex = true;
  global.is_in_built_in_block = true;
  tree::Variable& variable = *global.variable;
  variable.decorations.assign(variable, member.decorations.span());
  if (program.precise.contains(&array)) program.precise.insert(&variable);

  // The member's own dimension is the one key left.
  const Usage all = usage_of(program, array);
  Usage& usage = program.usage[&variable] = {all.first_use, {}, {}};
  for (const auto& [key, largest] : all.largest_index) {
    if (key == -1 || key == static_cast<int>(index)) usage.largest_index[key == -1 ? -1 : 0] = largest;
  }
  return variable;
}

void split_vertex_array(Context& context, Global& whole) {
  Program& program = context.program;
  std::vector<tree::Variable*> members(whole.variable->type->element->length);
  for (const tree::Function& function : program.shader.functions()) {
    for (tree::Reference* reference : tree::collect<tree::Reference>(function.body())) {
      if (&reference->variable() != whole.variable) continue;
      auto* vertex = reference->parent()->as<tree::Index>();
      auto* field = vertex != nullptr ? vertex->parent()->as<tree::Field>() : nullptr;
      if (field == nullptr) {
        auto* statement = (vertex != nullptr ? vertex->parent() : reference->parent())->as<tree::Evaluate>();
        if (statement == nullptr) error(whole.where, fmt::format("only the members of '{}' are values", whole.name));
        statement->remove();
        continue;
      }
      tree::Variable*& member = members[field->member()];
      if (member == nullptr) member = &add_member_array(context, whole, field->member());
      if (tree::is_written(*field)) program.usage[member].first_write = usage_of(program, *whole.variable).first_write;
      reference->set_variable(*member);
      vertex->set_type(field->type());
      field->replace_with(*vertex);
    }
  }
  whole.is_merged = true;
  program.shader.remove_global(*whole.variable);
}

}  // namespace

void split_vertex_arrays(Context& context) {
  for (const std::string_view name : {"gl_in", "gl_out"}) {
    if (const Symbol* symbol = context.symbols.find(name)) {
      split_vertex_array(context, *context.program.interface.global_of.at(symbol->variable.variable));
    }
  }
}

}  // namespace shakedown::glsl::declarations
