#include "core/ssa/deref.h"

#include "core/ssa/instructions.h"

namespace shakedown::ssa {
namespace {

// A copy, made with one allocation, that has room for `more` steps.
Path with_room(const Path& path, size_t more) {
  Path copy = path.variable != nullptr ? Path(*path.variable) : Path(*path.address, *path.root_type);
  copy.steps.reserve(path.steps.size() + more);
  copy = path;
  return copy;
}

}  // namespace

std::optional<int64_t> Step::constant_index() const {
  if (index == nullptr) return constant;
  const auto* folded = index->value().as<Constant>();
  if (folded == nullptr) return std::nullopt;
  return sign_extend(folded->bits(), folded->type().bits);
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
  Path path = with_room(*this, 1);
  path.type = &type->child(index);
  path.steps.push_back({.constant = index});
  return path;
}

Path Path::child(Value& index) const {
  SHAKEDOWN_ASSERT(type->is_indexable());
  Path path = with_room(*this, 1);
  path.type = type->element;
  path.steps.push_back({.index = &index});
  return path;
}

Path Path::followed_by(std::span<const ssa::Step> more) const {
  Path path = with_room(*this, more.size());
  for (const ssa::Step& step : more) {
    path.type = &path.type->child(step.constant);
    path.steps.push_back({step.index != nullptr ? &step.index->value() : nullptr, step.constant});
  }
  return path;
}

}  // namespace shakedown::ssa
