#include "core/ssa/deref.h"

#include <algorithm>

#include "core/ssa/instructions.h"

namespace shakedown::ssa {

std::optional<int64_t> Step::constant_index() const {
  if (index == nullptr) return constant;
  const auto* folded = index->value().as<Constant>();
  if (folded == nullptr) return std::nullopt;
  return sign_extend(folded->bits(), folded->type().bits);
}

bool Deref::is_direct() const {
  return std::ranges::all_of(steps(), [](const Step& step) { return step.constant_index().has_value(); });
}

void Deref::list_fields(alloc::Fields& fields) const {
  fields.refers("variable", variable_);
  fields.refers("address", address_);
  fields.refers("root_type", root_type_);
  fields.refers("type", type_);
  fields.owns("steps", steps_);
}

Path::Path(const Deref& deref, size_t step_count)
    : variable(deref.variable()),
      address(deref.address() != nullptr ? &deref.address()->value() : nullptr),
      root_type(&deref.root_type()),
      type(root_type),
      non_uniform(deref.is_non_uniform()) {
  *this = followed_by(deref.steps().first(step_count));
}

Path Path::child(uint32_t index) const {
  SHAKEDOWN_ASSERT(type->is_struct() || type->is_indexable());
  Path path = *this;
  path.type = &type->child(index);
  path.steps.push_back({.constant = index});
  return path;
}

Path Path::child(Value& index) const {
  SHAKEDOWN_ASSERT(type->is_indexable());
  Path path = *this;
  path.type = type->element;
  path.steps.push_back({.index = &index});
  return path;
}

Path Path::followed_by(std::span<const ssa::Step> more) const {
  Path path = *this;
  for (const ssa::Step& step : more) {
    path.type = &path.type->child(step.constant);
    path.steps.push_back({step.index != nullptr ? &step.index->value() : nullptr, step.constant});
  }
  return path;
}

}  // namespace shakedown::ssa
