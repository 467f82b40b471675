#include "oracles/interpreter/setting.h"

#include <algorithm>

#include "oracles/interpreter/pointer.h"

namespace shakedown::interpreter {
namespace {

bool asks_lengths(const ssa::Function& function) {
  return std::ranges::any_of(ssa::collect<ssa::Intrinsic>(function.blocks()), [](const ssa::Intrinsic* intrinsic) {
    return intrinsic->op() == ssa::IntrinsicOp::kArrayLength;
  });
}

bool asks_lengths(const tree::Function& function) {
  bool asks = false;
  tree::for_each(function.body(),
                 [&](const tree::Node& node) { asks |= node.is<tree::ArrayLength>() || node.is<tree::BufferSize>(); });
  return asks;
}

void add_tail(Pointer block, Setting& setting) {
  if (block.place.space != Space::kBuffer || !block.type->without_arrays().is_struct()) return;
  while (block.among_descriptors) block = block.child(0);
  if (block.type->length == 0) return;
  const Pointer last = block.child(block.type->length - 1);
  if (last.type->is_runtime_array()) {
    setting.tails.push_back({block.place.resource, last.place.offset, last.stride()});
  } else if (block.layout) {
    setting.tails.push_back({block.place.resource, block.layout->size(*block.type), 0});
  }
}

}  // namespace

Setting Setting::of(ShaderView shader) {
  Setting setting;
  const bool is_control = shader.stage() == Stage::kTessellationControl;
  for (const auto& [mode, count, operands] : shader.environment().execution_modes) {
    if (mode == spv::ExecutionMode::LocalSize) setting.workgroup_size = operands;
    if (mode == spv::ExecutionMode::Triangles) setting.tessellates_triangles = true;
    if (mode == (is_control ? spv::ExecutionMode::OutputVertices : spv::ExecutionMode::Invocations)) {
      setting.invocations = operands[0];
    }
  }
  setting.has_addresses = shader.environment().addressing_model == spv::AddressingModel::PhysicalStorageBuffer64;
  setting.may_move_shared = shader.tree() != nullptr;
  StructLayouts layouts;
  shader.visit([&](const auto& form) {
    for (const auto& function : form.functions()) setting.asks_lengths |= interpreter::asks_lengths(function);
    for (const auto& global : form.globals()) add_tail(Pointer::to(global).remembering(layouts), setting);
  });
  return setting;
}

}  // namespace shakedown::interpreter
