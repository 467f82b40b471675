// Parameters and statements. A loop of the SSA IR has no step, so the step is repeated before each continue.
//
//   loop { if (c) continue; a } step { s }   =>   loop { if (c) { s; continue }  a; s }

#include "passes/tree/tree_to_ssa/translation.h"

namespace shakedown::tree::to_ssa {
namespace {

constexpr unsigned kMaxNesting = 1023;  // SPIR-V's universal limit.

// Two blocks on one binding can overlap in part, which a copy does not allow.
bool may_overlap(const ssa::Path& a, const ssa::Path& b) {
  return a.storage() == Storage::kBuffer && b.storage() == Storage::kBuffer && a.variable != b.variable &&
         a.variable->decoration(spv::Decoration::Binding) == b.variable->decoration(spv::Decoration::Binding);
}

}  // namespace

void FunctionTranslation::run() {
  declare_parameters();
  translate(instance_.function->body());
}

void FunctionTranslation::declare_parameters() {
  auto handle = instance_.handles.begin();
  for (const Variable& parameter : instance_.function->parameters()) {
    const auto [type, storage] =
        parameter.type->has_handles() ? *handle++ : std::pair(&whole_.types.plain(*parameter.type), Storage::kFunction);
    variables_[&parameter] = &b_.parameter(*type, storage, parameter.name.view());
  }
  const Type& result = instance_.function->result();
  if (!result.is_void()) result_ = {b_.parameter(whole_.types.plain(result), Storage::kFunction, "result"), &result};
}

bool FunctionTranslation::translate(const Block& block) {
  if (++depth_ > kMaxNesting) throw Declined{"control flow is nested past SPIR-V's limit of 1023 levels"};
  bool goes_on = true;
  for (const Node* node = block.children().first(); node != nullptr && goes_on; node = node->next()) {
    whole_.budget.spend(1);
    switch (node->kind()) {
      case Node::Kind::kAssign: translate(node->to<Assign>()); break;
      case Node::Kind::kEvaluate: translate(node->to<Evaluate>()); break;
      case Node::Kind::kIf: translate(node->to<If>()); break;
      case Node::Kind::kLoop: translate(node->to<Loop>()); break;
      default: translate(node->to<Jump>()); goes_on = false;
    }
  }
  --depth_;
  return goes_on;
}

void FunctionTranslation::translate(const Assign& assign) {
  const Type& type = assign.value().type();
  if (type.is_numeric()) {
    ssa::Value& computed = value(assign.value());
    memory_.store(place(assign.target()), computed);
  } else if (type.is_matrix()) {
    const ssa::Matrix computed = matrix(assign.value());
    memory_.store_matrix(place(assign.target()), computed);
  } else {
    Place source = place(assign.value());
    const Place target = place(assign.target());
    if (may_overlap(target.path, source.path)) {
      const Place saved = temporary(type, "value");
      memory_.copy(saved, source);
      source = saved;
    }
    memory_.copy(target, source);
  }
}

void FunctionTranslation::translate(const Evaluate& evaluate) {
  const Expression& expression = evaluate.value();
  if (const auto* called = expression.as<Call>()) {
    call(*called);
  } else if (has_effects(expression)) {
    value(expression);
  }
}

void FunctionTranslation::translate(const If& branch) {
  ssa::If& made = b_.begin_if(value(branch.condition()));
  translate(branch.then_block());
  b_.begin_else(made);
  translate(branch.else_block());
  b_.end(made);
}

void FunctionTranslation::translate(const Loop& loop) {
  ssa::Loop& made = b_.begin_loop();
  if (translate(loop.body())) translate(loop.step());
  b_.end(made);
}

void FunctionTranslation::translate(const Jump& jump) {
  switch (jump.jump_kind()) {
    case JumpKind::kBreak: b_.jump(ssa::JumpKind::kBreak); break;
    case JumpKind::kDiscard: b_.jump(ssa::JumpKind::kKill); break;
    case JumpKind::kContinue:
      if (translate(enclosing<Loop>(jump)->step())) b_.jump(ssa::JumpKind::kContinue);
      break;
    case JumpKind::kReturn:
      if (jump.value() != nullptr) initialize(*result_, *jump.value());
      if (&jump.block() != &instance_.function->body()) b_.jump(ssa::JumpKind::kReturn);
      break;
  }
}

}  // namespace shakedown::tree::to_ssa
