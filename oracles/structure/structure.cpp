#include "oracles/structure/structure.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "core/alloc/header.h"
#include "core/spirv/writer.h"
#include "core/ssa/dominance.h"
#include "core/ssa/print.h"
#include "oracles/structure/complaint.h"
#include "oracles/structure/types.h"

namespace shakedown {
namespace {

using namespace ssa;
using structure::Complaint;
using structure::require;

// The ownership oracle has seen to it that a block's owner is the object that holds it.
bool is_part_of(const alloc::Object& part, const alloc::Object& holder) {
  return alloc::header_of(&part).owner == &alloc::header_of(&holder);
}

class FunctionCheck {
 public:
  explicit FunctionCheck(const Function& function)
      : function_(function), definitions_(function.value_count()), blocks_(function.block_count()) {}

  // Gives the function's calls.
  std::vector<const Call*> run() {
    check_storage();
    check_region(function_.body(), nullptr);

    const alloc::Root<Dominance> fresh = alloc::make_root<Dominance>(alloc::Site::current(), function_);
    dominance_ = fresh.get();
    require(function_.cached_dominance() == nullptr || *function_.cached_dominance() == *fresh, "stale-analysis",
            function_, "the cached dominance differs from a fresh one");
    for (const Block& block : function_.blocks()) check_uses_in(block);
    for (const Definition& definition : definitions_) {
      if (definition.instruction != nullptr) check_use_list(definition);
    }
    return std::move(calls_);
  }

 private:
  struct Definition {
    const Instruction* instruction = nullptr;
    uint32_t order = 0;
    uint32_t uses = 0;
  };

  struct BlockRecord {
    const Block* block = nullptr;
    const Phi* awaited_by = nullptr;  // The phi being checked, while it has shown no source from this block.
  };

  void check_storage() const {
    for (const Variable& parameter : function_.parameters()) {
      require(parameter.is_parameter && parameter.initializer.empty(), "scope", parameter, "this is not a parameter");
    }
    for (const Variable& local : function_.locals()) {
      require(!local.is_parameter && local.storage == Storage::kFunction, "scope", local, "this is not a local");
      structure::check_types(local);
    }
    std::vector<bool> taken(function_.register_count());
    for (const Register& reg : function_.registers()) {
      require(reg.id < taken.size() && !taken[reg.id], "scope", reg, "the register's id is not its own");
      require(reg.type.is_legal(), "type", reg, "no register can have this type");
      taken[reg.id] = true;
    }
  }

  void check_region(const Region& region, const FlowNode* parent) {
    const alloc::Object& where = parent != nullptr ? static_cast<const alloc::Object&>(*parent) : function_;
    require(region.parent() == parent && &region.function() == &function_, "control-flow", where,
            "a region names another parent or function than its own");
    const FlowNode* previous = nullptr;
    for (const FlowNode& node : region.nodes()) {
      require(&node.region() == &region && node.previous() == previous, "control-flow", node, "its links disagree");
      require(node.is<Block>() == (previous == nullptr || !previous->is<Block>()), "control-flow", node,
              "blocks and constructs must alternate, starting with a block");
      if (const auto* branch = node.as<If>()) {
        check_region(branch->then_region(), branch);
        check_region(branch->else_region(), branch);
      } else if (const auto* loop = node.as<Loop>()) {
        check_region(loop->body(), loop);
      } else {
        check_block(node.to<Block>());
      }
      previous = &node;
    }
    require(previous != nullptr && previous == region.nodes().last() && previous->is<Block>(), "control-flow", where,
            "a region must end with a block");
  }

  void check_block(const Block& block) {
    require(block.id() < blocks_.size() && std::exchange(blocks_[block.id()].block, &block) == nullptr, "control-flow",
            block, "the block's id is not its own");
    const Instruction* previous = nullptr;
    for (const Instruction& instruction : block.instructions()) {
      require(instruction.is_in_block() && &instruction.block() == &block && instruction.previous() == previous,
              "control-flow", instruction, "its links disagree");
      require(previous == nullptr || !previous->is<Jump>(), "control-flow", instruction, "it follows a jump");
      require(previous == nullptr || previous->is<Phi>() || !instruction.is<Phi>(), "phi", instruction,
              "phis must come first in their block");
      require(instruction.id() < definitions_.size() && definitions_[instruction.id()].instruction == nullptr,
              "dominance", instruction, "the value's id is not its own");
      definitions_[instruction.id()] = {&instruction, next_order_++};
      previous = &instruction;
    }
    require(previous == block.instructions().last(), "control-flow", block, "its links disagree");
    if (const Jump* jump = block.jump()) {
      const bool needs_loop = jump->jump_kind() == JumpKind::kBreak || jump->jump_kind() == JumpKind::kContinue;
      require(!needs_loop || block.enclosing_loop() != nullptr, "control-flow", *jump, "it is in no loop");
    }
  }

  void check_uses_in(const Block& block) {
    for (const Instruction& instruction : block.instructions()) {
      if (const auto* phi = instruction.as<Phi>()) {
        check_phi(*phi);
      } else {
        instruction.for_each_use([&](const Use& use) {
          const Definition& definition = check_use(use, instruction, block, instruction);
          require(definition.order < definitions_[instruction.id()].order, "dominance", instruction,
                  "it uses a value before the value's definition");
        });
      }
      if (const Call* call = instruction.as<Call>()) calls_.push_back(call);
      check_scope(instruction);
      structure::check_types(instruction);
    }
    if (block.next() != nullptr && block.next()->is<If>()) {
      const If& branch = block.next()->to<If>();
      check_use(branch.condition(), branch, block, branch);
      require(branch.condition().value().type() == ValueType::boolean() && branch.condition().source().is_whole(),
              "type", branch, "the condition is not a scalar boolean");
    }
  }

  void check_phi(const Phi& phi) {
    const std::span<Block* const> predecessors = dominance_->predecessors(phi.block());
    for (const Block* predecessor : predecessors) blocks_[predecessor->id()].awaited_by = &phi;
    for (const PhiSource& source : phi.sources()) {
      const Block& from = source.block();
      require(&source.phi() == &phi, "phi", phi, "a source names another phi");
      require(from.id() < blocks_.size() && blocks_[from.id()].block == &from &&
                  std::exchange(blocks_[from.id()].awaited_by, nullptr) == &phi,
              "phi", phi, "a source comes from no predecessor, or is the second from one");
      check_use(source.use(), source, from, phi);
    }
    require(phi.sources().size() == predecessors.size(), "phi", phi, "a predecessor has no source");
  }

  const Definition& check_use(const Use& use, const Node& user, const Block& block, const Node& where) {
    require(use.is_set() && &use.user() == &user, "use-list", where, "an operand is missing, or names another user");
    const Value& value = use.value();
    require(value.id() < definitions_.size() && definitions_[value.id()].instruction == &value.definition(),
            "dominance", where, "it uses a value that this function does not define");
    require(value.definition().has_result(), "type", where, "it uses an instruction that has no result");
    const Block& home = value.definition().block();
    require(dominance_->dominates(home, block) && dominance_->position(home) <= dominance_->position(block),
            "dominance", where, "it uses a value whose definition does not dominate it");
    require((use.previous() != nullptr ? use.previous()->next() : value.first_use()) == &use, "use-list", where,
            "an operand is not in its value's list of uses");
    Definition& definition = definitions_[value.id()];
    ++definition.uses;
    return definition;
  }

  static void check_use_list(const Definition& definition) {
    const Instruction& value = *definition.instruction;
    uint32_t listed = 0;
    for (const Use* use = value.first_use(); use != nullptr && listed <= definition.uses; use = use->next()) {
      require(use->is_set() && &use->value() == &value, "use-list", value, "its list holds a use of another value");
      ++listed;
    }
    require(listed == definition.uses, "use-list", value, "its list does not hold exactly the function's uses of it");
  }

  void check_scope(const Instruction& instruction) const {
    for (const Deref& deref : instruction.derefs()) {
      const Variable* variable = deref.variable();
      require(variable == nullptr || is_part_of(*variable, function_) || is_part_of(*variable, function_.shader()),
              "scope", instruction, "it names a variable of another function");
    }
    const RegisterAccess* access = as_register_access(instruction);
    require(access == nullptr || is_part_of(access->reg(), function_), "scope", instruction,
            "it names a register of another function");
  }

  const Function& function_;
  const Dominance* dominance_ = nullptr;
  std::vector<Definition> definitions_;  // By id.
  std::vector<BlockRecord> blocks_;      // By id.
  std::vector<const Call*> calls_;
  uint32_t next_order_ = 0;
};

struct Caller {
  enum class State : uint8_t { kUnseen, kRunning, kReturned };

  std::vector<const Call*> calls;
  State state = State::kUnseen;
};

void check_no_recursion(Caller& caller, std::unordered_map<const Function*, Caller>& callers) {
  if (caller.state == Caller::State::kReturned) return;
  caller.state = Caller::State::kRunning;
  for (const Call* call : caller.calls) {
    Caller& callee = callers[&call->callee()];
    require(callee.state != Caller::State::kRunning, "scope", *call, "the call is recursive");
    check_no_recursion(callee, callers);
  }
  caller.state = Caller::State::kReturned;
}

void check_shader(const Shader& shader) {
  require(!shader.functions().empty() && shader.entry_point().parameters().empty(), "scope", shader,
          "a shader needs an entry point with no parameters");
  for (const Variable& global : shader.globals()) {
    require(!global.is_parameter && global.storage != Storage::kFunction, "scope", global, "this is not a global");
    structure::check_types(global);
  }
  std::unordered_map<const Function*, Caller> callers;
  for (const Function& function : shader.functions()) {
    require(&function.shader() == &shader, "scope", function, "it names another shader");
    callers[&function].calls = FunctionCheck(function).run();
  }
  for (const Function& function : shader.functions()) check_no_recursion(callers[&function], callers);
}

}  // namespace

std::optional<Finding> check_structure(const Shader& shader) {
  try {
    check_shader(shader);
    return std::nullopt;
  } catch (const Complaint& complaint) {
    return finding_of(complaint, to_string(shader, {{complaint.where, complaint.what}}));
  }
}

std::optional<Finding> check_clone(const Shader& clone, std::span<const uint32_t> original) {
  if (std::optional<Finding> finding = check_structure(clone)) return finding;
  if (std::ranges::equal(spirv::write(clone), original)) return std::nullopt;
  return Finding{"structure", "clone", "", "A clone of the shader is written as other SPIR-V than the shader is."};
}

}  // namespace shakedown
