// Splits each copy into a load and a store for every scalar or vector in it, so that later passes see only those.
//
//   copy a, b   =>   store a.x, (load b.x);  store a.y[0], (load b.y[0]);  store a.y[1], (load b.y[1])
//
// The two sides are one place or disjoint, so no store can change what a later load reads.

#include "core/ssa/builder.h"
#include "passes/ssa/eligibility.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

void copy_parts(Builder& b, const Path& destination, const Path& source) {
  const Type& type = *source.type;
  if (type.is_numeric()) {
    b.store(destination, b.load(source));
  } else if (type.scalar_count > 0) {
    for (uint32_t index = 0; index < type.length; ++index) copy_parts(b, destination.child(index), source.child(index));
  }
}

}  // namespace

bool lower_var_copies(Shader& shader) {
  const std::vector<Copy*> copies = splittable_copies(shader);
  for (Copy* copy : copies) {
    Builder b(Cursor::before(*copy));
    copy_parts(b, copy->destination(), copy->source());
    copy->remove();
  }
  return !copies.empty();
}

}  // namespace shakedown::ssa
