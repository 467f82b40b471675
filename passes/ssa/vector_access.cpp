#include "passes/ssa/vector_access.h"

namespace shakedown::ssa {
namespace {

Value& index_value(Builder& b, const Step& step) {
  return step.index != nullptr ? step.index->value() : b.integer(step.constant);
}

}  // namespace

std::optional<uint32_t> index_in_range(const Step& step, const Type& aggregate) {
  const std::optional<int64_t> index = step.constant_index();
  if (!index || *index < 0 || *index >= aggregate.length) return std::nullopt;
  return static_cast<uint32_t>(*index);
}

VectorAccess::VectorAccess(const Deref& deref) : steps(deref.steps()) {
  const Type* type = &deref.root_type();
  for (const Step& step : deref.steps()) {
    if (type->is_vector()) {
      component = &step;
      steps = steps.first(steps.size() - 1);
    }
    type = &type->child(step.constant);
  }
}

// A constant that is out of range goes the dynamic way, which is also undefined behaviour only if it is run.
Value& VectorAccess::extract(Builder& b, Value& whole) const {
  if (component == nullptr) return whole;
  if (const auto index = index_in_range(*component, numeric_type(whole.type()))) return b.extract(whole, *index);
  return b.alu(Op::kVectorExtract, {whole, index_value(b, *component)});
}

Value& VectorAccess::insert(Builder& b, Value& whole, Value& scalar) const {
  if (const auto index = index_in_range(*component, numeric_type(whole.type()))) return b.insert(whole, scalar, *index);
  return b.alu(Op::kVectorInsert, {whole, scalar, index_value(b, *component)});
}

}  // namespace shakedown::ssa
