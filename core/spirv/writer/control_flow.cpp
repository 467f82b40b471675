// Ifs become selections, and loops get the two blocks that SPIR-V asks for and the IR does without:
//
//                         header:    x = phi(a, x'); OpLoopMerge merge continuing
//   loop {                           ...
//     x = phi(a, b, c)               if (...) goto continuing
//     if (...) continue   =>         ...
//     ...                 continuing: x' = phi(b, c); goto header
//   }                     merge:
//
// Code that cannot be reached is left out. A merge block or a continue target that nothing reaches is written in the
// form that the specification gives for it: OpUnreachable alone, or a branch to the header alone.

#include <utility>

#include "core/spirv/writer/function_writer.h"

namespace shakedown::spirv::writing {

using spv::Op;

FunctionWriter::FunctionWriter(ModuleWriter& module, const Instance& instance)
    : module_(module),
      declarations_(module.declarations()),
      code_(module.code()),
      instance_(instance),
      function_(*instance.function),
      values_(function_.value_count()),
      registers_(function_.register_count()) {}

void FunctionWriter::write() {
  begin_function();
  begin_block(declarations_.new_id());
  declare_locals();
  for (const ssa::Phi* phi : function_.entry_block().phis()) values_[phi->id()] = join(*phi, {});
  if (write_region(function_.body())) code_.add(Op::OpReturn);
  code_.add(Op::OpFunctionEnd);
}

void FunctionWriter::begin_block(Id label) {
  code_.add(Op::OpLabel, label);
  label_ = label;
}

void FunctionWriter::branch(const ssa::Block& from, Target& target) {
  code_.add(Op::OpBranch, target.label);
  target.edges.push_back({&from, label_});
}

bool FunctionWriter::write_region(const ssa::Region& region) {
  for (const ssa::FlowNode& node : region.nodes()) {
    const bool goes_on = node.is<ssa::Block>() ? write_block(node.to<ssa::Block>())
                         : node.is<ssa::If>()  ? write_if(node.to<ssa::If>())
                                               : write_loop(node.to<ssa::Loop>());
    if (!goes_on) return false;
  }
  return true;
}

bool FunctionWriter::write_block(const ssa::Block& block) {
  for (const ssa::Instruction& instruction : block.instructions()) {
    if (const auto* jump = instruction.as<ssa::Jump>()) {
      write_jump(*jump);
      return false;
    }
    if (const Id id = write_instruction(instruction); id != 0) values_[instruction.id()] = id;
  }
  return true;
}

void FunctionWriter::write_jump(const ssa::Jump& jump) {
  switch (jump.jump_kind()) {
    case ssa::JumpKind::kBreak: branch(jump.block(), loop_->merge); break;
    case ssa::JumpKind::kContinue: branch(jump.block(), loop_->continuing); break;
    case ssa::JumpKind::kReturn: code_.add(Op::OpReturn); break;
    case ssa::JumpKind::kKill: code_.add(Op::OpKill); break;
    case ssa::JumpKind::kUnreachable: code_.add(Op::OpUnreachable); break;
    case ssa::JumpKind::kTerminate:
      declarations_.requirements().add_extension("SPV_KHR_terminate_invocation", kVersion16);
      code_.add(Op::OpTerminateInvocation);
      break;
  }
}

// The value that the phi takes along those edges, which all lead to the block being written.
Id FunctionWriter::join(const ssa::Phi& phi, std::span<const Edge> edges) {
  if (edges.empty()) return declarations_.undef(phi.type());
  if (edges.size() == 1) return id_of(phi.source_from(*edges[0].block)->value());

  // Edges come in the order of the text, as sources mostly do, so each search starts where the last one ended.
  operands_.clear();
  SHAKEDOWN_ASSERT(!phi.sources().empty());
  auto source = phi.sources().begin();
  for (const Edge& edge : edges) {
    for (const auto first_tried = source; &(*source).block() != edge.block;) {
      if (++source == phi.sources().end()) source = phi.sources().begin();
      SHAKEDOWN_ASSERT(source != first_tried);
    }
    operands_.insert(operands_.end(), {id_of((*source).value()), edge.label});
  }
  return emit(Op::OpPhi, declarations_.type_id(phi.type()), std::span<const Id>(operands_));
}

bool FunctionWriter::enter_merge(const Target& merge, const ssa::Block& block) {
  begin_block(merge.label);
  if (merge.edges.empty()) {
    code_.add(Op::OpUnreachable);
    return false;
  }
  for (const ssa::Phi* phi : block.phis()) values_[phi->id()] = join(*phi, merge.edges);
  return true;
}

bool FunctionWriter::write_if(const ssa::If& construct) {
  const bool has_else = !construct.else_region().is_empty();
  const Id header = label_;
  Target merge{declarations_.new_id()};
  const Id then_label = declarations_.new_id();
  const Id else_label = has_else ? declarations_.new_id() : merge.label;
  code_.add(Op::OpSelectionMerge, merge.label, spv::SelectionControlMask::MaskNone);
  code_.add(Op::OpBranchConditional, id_of(construct.condition().value()), then_label, else_label);

  const auto write_arm = [&](const ssa::Region& arm, Id label) {
    begin_block(label);
    const Edge from_header = {&construct.block_before(), header};
    for (const ssa::Phi* phi : arm.first_block().phis()) values_[phi->id()] = join(*phi, {&from_header, 1});
    if (write_region(arm)) branch(arm.last_block(), merge);
  };
  write_arm(construct.then_region(), then_label);
  if (has_else) {
    write_arm(construct.else_region(), else_label);
  } else {
    merge.edges.push_back({&construct.else_region().first_block(), header});
  }
  return enter_merge(merge, construct.block_after());
}

bool FunctionWriter::write_loop(const ssa::Loop& loop) {
  const Id preheader = label_;
  const Id header = declarations_.new_id();
  const Id body = declarations_.new_id();
  LoopTargets targets{.merge = {declarations_.new_id()}, .continuing = {declarations_.new_id()}};

  code_.add(Op::OpBranch, header);
  begin_block(header);
  const std::vector<ssa::Phi*> phis = loop.header().phis();
  std::vector<size_t> back_edge_operands;
  for (const ssa::Phi* phi : phis) {
    const Id initial = id_of(phi->source_from(loop.block_before())->value());
    values_[phi->id()] =
        emit(Op::OpPhi, declarations_.type_id(phi->type()), initial, preheader, Id{0}, targets.continuing.label);
    back_edge_operands.push_back(code_.size() - 2);
  }
  code_.add(Op::OpLoopMerge, targets.merge.label, targets.continuing.label, spv::LoopControlMask::MaskNone);
  code_.add(Op::OpBranch, body);

  begin_block(body);
  LoopTargets* outer = std::exchange(loop_, &targets);
  if (write_region(loop.body())) branch(loop.body().last_block(), targets.continuing);
  loop_ = outer;

  begin_block(targets.continuing.label);
  for (size_t index = 0; index < phis.size(); ++index) {
    code_.patch(back_edge_operands[index], join(*phis[index], targets.continuing.edges));
  }
  code_.add(Op::OpBranch, header);
  return enter_merge(targets.merge, loop.block_after());
}

}  // namespace shakedown::spirv::writing
