#include "core/ssa/control_flow.h"

#include "core/ssa/shader.h"
#include "core/support/faults.h"

namespace shakedown::ssa {
namespace {

Block* next_in_text(const Block& block) {
  if (block.next() != nullptr) return &*static_cast<Construct*>(block.next())->blocks().begin();
  const FlowNode* parent = block.region().parent();
  if (parent == nullptr) return nullptr;
  const auto* branch = parent->as<If>();
  if (branch != nullptr && &block.region() == &branch->then_region()) return &branch->else_region().first_block();
  return &parent->next()->to<Block>();
}

Successors only(Block& block) { return {{&block}, 1}; }

}  // namespace

Loop* FlowNode::enclosing_loop() const {
  for (const FlowNode* node = region_->parent(); node != nullptr; node = node->region().parent()) {
    if (node->is<Loop>()) return node->as<Loop>();
  }
  return nullptr;
}

bool FlowNode::contains(const FlowNode& other) const {
  const FlowNode* node = &other;
  while (node != nullptr && node != this) node = node->region().parent();
  return node == this;
}

void FlowNode::list_fields(alloc::Fields& fields) const {
  Node::list_fields(fields);
  fields.refers("region", region_);
}

BlockRange::Iterator& BlockRange::Iterator::operator++() {
  at_ = at_ == last_ ? nullptr : next_in_text(*at_);
  return *this;
}

Region& Region::make(alloc::Owner owner, Function& function, FlowNode* parent) {
  auto& region = alloc::make<Region>(owner, function, parent);
  region.insert_before(nullptr, alloc::make<Block>({region, owner.site()}, function));
  return region;
}

bool Region::is_empty() const { return is_one_block() && first_block().instructions().empty(); }

void Region::insert_before(FlowNode* position, FlowNode& node, alloc::Site site) {
  if (node.region_ != nullptr) node.region_->unlink(node);
  alloc::move_to({*this, site}, node);
  nodes_.insert_before(position, node);
  node.region_ = this;
  function_->control_flow_changed();
}

void Region::unlink(FlowNode& node) {
  nodes_.remove(node);
  node.region_ = nullptr;
  function_->control_flow_changed();
}

void Region::list_fields(alloc::Fields& fields) const {
  fields.refers("function", function_);
  fields.refers("parent", parent_);
  fields.owns("nodes", nodes_);
}

Block::Block(Function& function) : FlowNode(kKind) { function.number(*this); }

std::vector<Phi*> Block::phis() const {
  std::vector<Phi*> all;
  for (Instruction* at = instructions_.first(); at != nullptr && at->is<Phi>(); at = at->next()) {
    all.push_back(at->as<Phi>());
  }
  return all;
}

Instruction* Block::first_after_phis() const {
  Instruction* at = instructions_.first();
  while (at != nullptr && at->is<Phi>()) at = at->next();
  return at;
}

Jump* Block::jump() const { return instructions_.empty() ? nullptr : instructions_.last()->as<Jump>(); }

Successors Block::successors() const {
  if (const Jump* exit = jump()) {
    const bool breaks = exit->jump_kind() == JumpKind::kBreak;
    const Loop* loop = breaks || exit->jump_kind() == JumpKind::kContinue ? enclosing_loop() : nullptr;
    if (loop == nullptr) return {};
    return only(breaks ? loop->block_after() : loop->header());
  }
  if (next() != nullptr) {
    const auto* branch = next()->as<If>();
    if (branch == nullptr) return only(next()->to<Loop>().header());
    return {{&branch->then_region().first_block(), &branch->else_region().first_block()}, 2};
  }
  const FlowNode* parent = region().parent();
  if (parent == nullptr) return {};
  return only(parent->is<Loop>() ? parent->to<Loop>().header() : parent->to<If>().block_after());
}

void Block::insert_before(Instruction* position, Instruction& instruction, alloc::Site site) {
  if (instruction.block_ != nullptr) instruction.block_->unlink(instruction);
  alloc::move_to({*this, site}, instruction);
  instructions_.insert_before(position, instruction);
  instruction.block_ = this;
  if (instruction.is<Jump>()) function().control_flow_changed();
}

void Block::unlink(Instruction& instruction) {
  instructions_.remove(instruction);
  instruction.block_ = nullptr;
  if (instruction.is<Jump>() && !planted(Fault::kJumpKeepsDominance)) function().control_flow_changed();
}

std::string Block::label() const { return "block " + std::to_string(id_); }

void Block::list_fields(alloc::Fields& fields) const {
  FlowNode::list_fields(fields);
  fields.owns("instructions", instructions_);
}

BlockRange Construct::blocks() const {
  if (const auto* loop = as<Loop>()) return loop->body().blocks();
  return {to<If>().then_region().first_block(), to<If>().else_region().last_block()};
}

If::If(Function& function, Value& condition, alloc::Site site)
    : Construct(kKind),
      then_(&Region::make({*this, site}, function, this)),
      else_(&Region::make({*this, site}, function, this)) {
  condition_.bind(*this, condition);
}

void If::list_fields(alloc::Fields& fields) const {
  FlowNode::list_fields(fields);
  condition_.list_fields(fields);
  fields.owns("then", then_);
  fields.owns("else", else_);
}

Loop::Loop(Function& function, alloc::Site site)
    : Construct(kKind), body_(&Region::make({*this, site}, function, this)) {}

void Loop::list_fields(alloc::Fields& fields) const {
  FlowNode::list_fields(fields);
  fields.owns("body", body_);
}

}  // namespace shakedown::ssa
