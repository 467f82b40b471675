// Turns initialisers into stores at the start of the function, or of the entry point for a global. A local's stores
// then travel with the body when it is inlined.
//
//   local a = {1, 2}   =>   local a;  store a[0], 1;  store a[1], 2
//
// A long initialiser moves to a constant table, and is copied from there.

#include <algorithm>
#include <span>

#include "core/ssa/builder.h"
#include "passes/ssa/eligibility.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

constexpr size_t kMaxScalarsStored = 1024;

// Takes the scalars of `place` from the front of `bits`.
void store_parts(Builder& b, const Path& place, std::span<const uint64_t>& bits) {
  const Type& type = *place.type;
  if (type.is_numeric()) {
    ConstantValue value{type.value};
    std::ranges::copy(bits.first(type.value.components), value.bits.begin());
    bits = bits.subspan(type.value.components);
    b.store(place, b.constant(value));
  } else if (type.scalar_count > 0) {
    for (uint32_t index = 0; index < type.length; ++index) store_parts(b, place.child(index), bits);
  }
}

Variable& table_of(Shader& shader, const Variable& variable) {
  Variable& table = shader.add_global(shader.types().without_layout(*variable.type), Storage::kPrivate, "initializer");
  table.is_constant = true;
  table.initializer.assign(table, variable.initializer.span());
  return table;
}

bool lower_all(const alloc::List<Variable>& variables, Function& function) {
  Builder b(Cursor::at_start_of(function.entry_block()));
  bool changed = false;
  for (Variable& variable : variables) {
    if (!has_lowerable_initializer(b.shader(), variable)) continue;
    if (std::span<const uint64_t> bits = variable.initializer.span(); bits.size() <= kMaxScalarsStored) {
      store_parts(b, variable, bits);
    } else {
      b.copy(variable, table_of(b.shader(), variable));
    }
    variable.initializer.create(variable, 0);
    changed = true;
  }
  return changed;
}

}  // namespace

bool lower_initializers(Shader& shader) {
  const bool locals =
      for_each_function(shader, [](Function& function) { return lower_all(function.locals(), function); });
  const bool globals = lower_all(shader.globals(), shader.entry_point());
  return locals || globals;
}

}  // namespace shakedown::ssa
