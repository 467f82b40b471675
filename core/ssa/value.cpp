#include "core/ssa/value.h"

#include "core/ssa/control_flow.h"

namespace shakedown::ssa {

Block& Use::block() const {
  if (const auto* source = user_->as<PhiSource>()) return source->block();
  if (const auto* branch = user_->as<If>()) return branch->block_before();
  return static_cast<Instruction*>(user_)->block();
}

void Use::bind(Node& user, Source source) {
  user_ = &user;
  set(source);
}

void Use::set(Source source) {
  clear();
  value_ = source.value;
  swizzle_ = source.swizzle;
  next_ = std::exchange(value_->first_use_, this);
  if (next_ != nullptr) next_->previous_ = this;
}

void Use::clear() {
  if (value_ == nullptr) return;
  (previous_ != nullptr ? previous_->next_ : value_->first_use_) = next_;
  if (next_ != nullptr) next_->previous_ = previous_;
  value_ = nullptr;
  next_ = previous_ = nullptr;
}

void Use::list_fields(alloc::Fields& fields) const {
  fields.refers("value", value_);
  fields.refers("user", user_);
  fields.refers("next_use", next_);
  fields.refers("previous_use", previous_);
  fields.data(swizzle_);
}

std::vector<Use*> Value::uses() const {
  std::vector<Use*> all;
  for (Use* use = first_use_; use != nullptr; use = use->next()) all.push_back(use);
  return all;
}

void Value::replace_uses_with(Value& other) {
  SHAKEDOWN_ASSERT(&other != this && other.type() == type_);
  while (first_use_ != nullptr) first_use_->set({other, first_use_->swizzle()});
}

void Value::list_fields(alloc::Fields& fields) const {
  Node::list_fields(fields);
  fields.data(id_);
  fields.refers("first_use", first_use_);
}

}  // namespace shakedown::ssa
