// Replaces a pure instruction by an equal one that dominates it.
//
//   x = iadd(a, b); if (c) { y = iadd(b, a); f(y) }   =>   x = iadd(a, b); if (c) { f(x) }
//
// That takes in constants, phis of one block, loads of read-only memory, and image accesses that need no derivatives.

#include <algorithm>
#include <bit>
#include <memory_resource>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "core/ssa/dominance.h"
#include "core/ssa/image.h"
#include "core/support/faults.h"
#include "core/support/hash.h"
#include "passes/rewrites.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

// Both equality and the hash see constants and operands through these two.
ConstantValue key_of(const Constant& constant) {
  ConstantValue value = constant.value();
  if (planted(Fault::kDoublesEqualIn32Bits) && value.type.is_float()) {
    for (uint64_t& bits : value.bits) bits &= bit_mask(32);
  }
  return value;
}

Source key_of(const Use& use) {
  const Alu* alu = planted(Fault::kCseComparesOneComponent) ? use.user().as<Alu>() : nullptr;
  return alu != nullptr && !alu->info().is_componentwise() ? use.source().component(0) : use.source();
}

bool same_step(const Step& a, const Step& b) {
  if (a.constant_index() || b.constant_index()) return a.constant_index() == b.constant_index();
  return a.index->source() == b.index->source();
}

bool same_place(const Deref& a, const Deref& b) {
  if (a.variable() != b.variable() || &a.root_type() != &b.root_type()) return false;
  if (a.address() != nullptr && a.address()->source() != b.address()->source()) return false;
  return a.is_non_uniform() == b.is_non_uniform() && std::ranges::equal(a.steps(), b.steps(), same_step);
}

bool same_operands(std::span<const Use> a, std::span<const Use> b) {
  return std::ranges::equal(a, b, [](const Use& x, const Use& y) { return key_of(x) == key_of(y); });
}

bool same_inputs(const Instruction& a, const Instruction& b) {
  return same_operands(a.operands(), b.operands()) && std::ranges::equal(a.derefs(), b.derefs(), same_place);
}

bool same_alu(const Alu& a, const Alu& b) {
  if (a.op() != b.op()) return false;
  if (same_inputs(a, b)) return true;
  return a.info().has(OpInfo::kCommutative) && a.source(0) == b.source(1) && a.source(1) == b.source(0) &&
         same_operands(a.operands().subspan(2), b.operands().subspan(2));
}

bool same_phi(const Phi& a, const Phi& b) {
  return &a.block() == &b.block() && std::ranges::all_of(a.sources(), [&](const PhiSource& source) {
    return &source.value() == &b.source_from(source.block())->value();
  });
}

bool same_image_access(const ImageAccess& a, const ImageAccess& b) {
  if (a.mode() != b.mode() || !same_inputs(a, b)) return false;
  for (size_t operand = 0; operand < a.operands().size(); ++operand) {
    if (a.role(operand) != b.role(operand)) return false;
  }
  return true;
}

bool same_intrinsic(const Intrinsic& a, const Intrinsic& b) {
  return a.op() == b.op() && a.literal() == b.literal() && same_inputs(a, b);
}

bool computes_same_value(const Instruction& a, const Instruction& b) {
  if (a.kind() != b.kind() || a.type() != b.type()) return false;
  switch (a.kind()) {
    case Node::Kind::kConstant: return key_of(a.to<Constant>()) == key_of(b.to<Constant>());
    case Node::Kind::kUndef: return true;
    case Node::Kind::kAlu: return same_alu(a.to<Alu>(), b.to<Alu>());
    case Node::Kind::kPhi: return same_phi(a.to<Phi>(), b.to<Phi>());
    case Node::Kind::kLoad: return same_inputs(a, b);
    case Node::Kind::kImage: return same_image_access(a.to<ImageAccess>(), b.to<ImageAccess>());
    case Node::Kind::kIntrinsic: return same_intrinsic(a.to<Intrinsic>(), b.to<Intrinsic>());
    default: return false;
  }
}

uint64_t hash_of(Source source) {
  return hash_combine(source.value->id(), std::bit_cast<uint32_t>(source.swizzle.lanes));
}

uint64_t hash_of(const Deref& deref) {
  uint64_t hash = std::hash<const Variable*>()(deref.variable());
  for (const Step& step : deref.steps()) {
    const std::optional<int64_t> index = step.constant_index();
    hash = hash_combine(hash, index ? static_cast<uint64_t>(*index) : hash_of(step.index->source()));
  }
  return hash;
}

// Operands and phi sources are summed, so that their order does not count.
uint64_t hash_of(const Instruction& instruction) {
  const Alu* alu = instruction.as<Alu>();
  uint64_t hash = hash_combine(std::to_underlying(instruction.kind()) << 8 | instruction.type().bits,
                               alu != nullptr ? std::to_underlying(alu->op()) : 0);
  for (const Deref& deref : instruction.derefs()) hash = hash_combine(hash, hash_of(deref));
  for (const Use& operand : instruction.operands()) hash += hash_of(key_of(operand));
  if (const Constant* constant = instruction.as<Constant>()) {
    for (const uint64_t bits : key_of(*constant).bits) hash = hash_combine(hash, bits);
  }
  if (const Phi* phi = instruction.as<Phi>()) {
    for (const PhiSource& source : phi->sources()) hash += hash_combine(source.block().id(), source.value().id());
  }
  return hash;
}

// The hash is kept because a phi's sources can be merged after the phi has been entered.
struct Available {
  uint64_t hash;
  mutable Instruction* instruction;

  bool operator==(const Available& other) const {
    return hash == other.hash && computes_same_value(*instruction, *other.instruction);
  }

  struct Hash {
    size_t operator()(const Available& entry) const { return entry.hash; }
  };
};

// The reachable blocks, each followed at once by all that it dominates.
std::vector<Block*> dominator_preorder(const Function& function, const Dominance& dominance) {
  std::vector<std::vector<Block*>> children(function.block_count());
  for (Block& block : function.blocks()) {
    if (const Block* parent = dominance.immediate_dominator(block)) children[parent->id()].push_back(&block);
  }

  std::vector<Block*> order;
  std::vector<Block*> pending = {&function.entry_block()};
  while (!pending.empty()) {
    order.push_back(pending.back());
    pending.pop_back();
    const std::vector<Block*>& below = children[order.back()->id()];
    pending.insert(pending.end(), below.rbegin(), below.rend());
  }
  return order;
}

void merge(Instruction& duplicate, Instruction& original) {
  if (const Alu* alu = duplicate.as<Alu>(); alu != nullptr && alu->is_precise()) original.to<Alu>().make_precise();
  duplicate.replace_with(original);
}

// Operations are all compared by the same code, so one mistake there shows on many of them.
std::string_view kind_of_merge(const Instruction& instruction) {
  const Alu* alu = instruction.as<Alu>();
  if (alu == nullptr) return instruction.name();
  return alu->info().is_componentwise() ? "a componentwise operation" : "an operation across components";
}

bool merge_equal_values(Function& function) {
  const Dominance& dominance = function.dominance();
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_set<Available, Available::Hash> available(function.value_count(), &memory);
  bool changed = false;

  for (const Block* block : dominator_preorder(function, dominance)) {
    for (Instruction& instruction : block->instructions()) {
      if (!instruction.has_result() || instruction.effect() != Effect::kPure) continue;
      const auto [entry, is_new] = available.insert({hash_of(instruction), &instruction});
      if (is_new || !may_rewrite(kind_of_merge(instruction))) continue;

      if (dominance.dominates(entry->instruction->block(), *block)) {
        merge(instruction, *entry->instruction);
        changed = true;
      } else {
        entry->instruction = &instruction;  // The walk has left the other's subtree for good.
      }
    }
  }
  return changed;
}

}  // namespace

bool opt_cse(Shader& shader) { return for_each_function(shader, &merge_equal_values); }

}  // namespace shakedown::ssa
