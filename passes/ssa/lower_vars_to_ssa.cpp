// Turns the scalars and vectors in locals into SSA values, wherever every access to one names it directly.
//
//   if (c) store s.x, 1 else store s.x, 2;  v = load s.x   =>   if (c) {} else {}  v = phi(1, 2)
//
// Each variable gets a tree of the parts that are accessed. A dynamic index leads to a child of its own that stands for
// any element, so `a[i].x` keeps the x of every element in memory, and leaves `a[2].y` free to be promoted.
//
// A private global that only the entry point names is as good as a local of it.

#include "passes/ssa/lower_vars_to_ssa.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "core/ssa/builder.h"
#include "core/ssa/phi_builder.h"
#include "core/support/faults.h"
#include "passes/ssa/passes.h"
#include "passes/ssa/vector_access.h"

namespace shakedown::ssa {
namespace {

using VariableSet = std::unordered_set<const Variable*>;

// A loop with N exits that changes N variables needs N * N sources of phis. So each store pays for a few, and if a
// function needs too many beyond those, the leaves that need them stay in memory.
constexpr size_t kSourcesPerStore = 8;
constexpr size_t kMaxFurtherSources = 1 << 15;

// A variable, or a member, element or column of a part.
struct Part : alloc::Object {
  static constexpr uint32_t kNoLeaf = ~0U;

  explicit Part(const Type& type) : type(&type) {}

  void list_fields(alloc::Fields& fields) const {
    fields.refers("type", type);
    fields.owns("children", children);
    fields.owns("any_child", any_child);
  }

  const Type* type;
  alloc::Array<Part*> children;
  Part* any_child = nullptr;
  uint32_t leaf = kNoLeaf;
  bool pinned = false;  // Some access needs all of it in memory.
};

// A scalar or a vector that is loaded or stored directly.
struct Leaf {
  Variable* variable;
  ValueType type;
  std::vector<uint32_t> indices;  // From the variable to it.
  std::vector<Block*> writers = {};
  std::vector<Block*> readers = {};           // Those that need it before they store all of it.
  std::optional<PhiBuilder::Slot> slot = {};  // If it is promoted.

  void note(const Instruction& instruction, const VectorAccess& access) {
    Block* block = &instruction.block();
    const bool reads = instruction.is<Load>() || access.component != nullptr;
    if (reads && (writers.empty() || writers.back() != block)) readers.push_back(block);
    if (instruction.is<Store>()) writers.push_back(block);
  }
};

struct Access {
  Instruction* instruction;
  uint32_t leaf;
};

// The children of a long array hang from groups of groups, so that its length costs no memory.
constexpr uint32_t kGroupSize = 64;

uint32_t children_in_widest_group(const Part& parent) {
  uint32_t count = 1;
  while (uint64_t{count} * kGroupSize < parent.type->length) count *= kGroupSize;
  return count;
}

Part& child_of(Part& parent, std::optional<uint32_t> index) {
  const Type& type = parent.type->child(index.value_or(0));
  const auto part_at = [&](Part& holder, Part*& child) {
    return child != nullptr ? child : child = &alloc::make<Part>(holder, type);
  };
  if (!index) return *part_at(parent, parent.any_child);
  Part* part = &parent;
  for (uint32_t width = children_in_widest_group(parent); width > 0; width /= kGroupSize) {
    if (part->children.empty()) part->children.create(*part, std::min(parent.type->length, kGroupSize));
    part = part_at(*part, part->children[*index / width % kGroupSize]);
  }
  return *part;
}

const Part* find_child(const Part& parent, uint32_t index) {
  const Part* part = &parent;
  for (uint32_t width = children_in_widest_group(parent); width > 0 && part != nullptr; width /= kGroupSize) {
    part = part->children.empty() ? nullptr : part->children[index / width % kGroupSize];
  }
  return part;
}

bool is_pinned(const Part* part, std::span<const uint32_t> indices) {
  if (part == nullptr) return false;
  if (part->pinned || indices.empty()) return part->pinned;
  return is_pinned(find_child(*part, indices.front()), indices.subspan(1)) ||
         is_pinned(part->any_child, indices.subspan(1));
}

ConstantValue initial_value(const Leaf& leaf) {
  uint64_t offset = 0;
  const Type* type = leaf.variable->type;
  for (const uint32_t index : leaf.indices) {
    if (type->is_struct()) {
      for (uint32_t member = 0; member < index; ++member) offset += type->child(member).scalar_count;
    } else {
      offset += index * type->element->scalar_count;
    }
    type = &type->child(index);
  }
  ConstantValue value{leaf.type};
  std::ranges::copy(leaf.variable->initializer.span().subspan(offset, leaf.type.components), value.bits.begin());
  return value;
}

class Promotion {
 public:
  Promotion(Function& function, const VariableSet& named_by_callees)
      : function_(function), named_by_callees_(named_by_callees) {}

  bool run() {
    std::vector<Leaf*> promoted = find_direct_leaves();
    if (planted(Fault::kEarlyExitLeaksScratch) && promoted.empty() && !roots_.empty()) std::ignore = scratch_.release();
    if (promoted.empty()) return false;

    PhiBuilder phis(function_);
    for (const Leaf* leaf : take_costly(phis, promoted)) kept_.insert(leaf->variable);
    if (promoted.empty()) return false;

    for (Leaf* leaf : promoted) add_slot(phis, *leaf);
    for (const Access& access : accesses_) {
      if (const auto slot = leaves_[access.leaf].slot) rewrite(phis, *slot, *access.instruction);
    }
    place_phi_sources(phis);
    remove_emptied_variables();
    return true;
  }

  std::vector<const Variable*> find_costly_variables() {
    std::vector<Leaf*> leaves = find_direct_leaves();
    if (leaves.empty()) return {};
    std::vector<const Variable*> variables;
    for (const Leaf* leaf : take_costly(PhiBuilder(function_), leaves)) variables.push_back(leaf->variable);
    return variables;
  }

 private:
  std::vector<Leaf*> find_direct_leaves() {
    for (Instruction* instruction : collect(function_.blocks())) {
      for (const Deref& deref : instruction->derefs()) {
        if (is_candidate(deref.variable())) record(*instruction, deref);
      }
    }
    std::vector<Leaf*> direct;
    for (Leaf& leaf : leaves_) {
      // Nothing writes a constant table, so other accesses cannot matter.
      if (leaf.variable->is_constant || !is_pinned(roots_.at(leaf.variable), leaf.indices)) direct.push_back(&leaf);
    }
    return direct;
  }

  std::vector<Leaf*> take_costly(const PhiBuilder& phis, std::vector<Leaf*>& leaves) const {
    if (leaves.size() * 2 * function_.block_count() <= kMaxFurtherSources) return {};  // A block has two edges at most.
    std::vector<Leaf*> cheap;
    std::vector<Leaf*> costly;
    size_t further = 0;
    for (Leaf* leaf : leaves) {
      const size_t paid = kSourcesPerStore * leaf->writers.size();
      const size_t room = kMaxFurtherSources - std::min(further, kMaxFurtherSources);
      const size_t sources = phis.count_sources(leaf->writers, leaf->readers, paid + room);
      further += sources - std::min(sources, paid);
      (sources > paid ? costly : cheap).push_back(leaf);
    }
    if (further <= kMaxFurtherSources) return {};
    leaves = std::move(cheap);
    return costly;
  }

  bool is_own(const Variable& variable) const {
    if (variable.is_parameter) return false;
    if (variable.storage != Storage::kPrivate) return variable.storage == Storage::kFunction;
    return &function_ == &function_.shader().entry_point() && !named_by_callees_.contains(&variable);
  }

  bool is_candidate(const Variable* variable) const {
    return variable != nullptr && (variable->is_constant || is_own(*variable));
  }

  Part& root_of(const Variable& variable) {
    Part*& root = roots_[&variable];
    if (root == nullptr) root = &alloc::make<Part>(*scratch_, *variable.type);
    return *root;
  }

  void record(Instruction& instruction, const Deref& deref) {
    const VectorAccess access(deref);
    Part* part = &root_of(*deref.variable());
    indices_.clear();
    for (const Step& step : access.steps) {
      const std::optional<uint32_t> index = index_in_range(step, *part->type);
      if (index) indices_.push_back(*index);
      part = &child_of(*part, index);
    }
    if (indices_.size() != access.steps.size() || !(instruction.is<Load>() || instruction.is<Store>())) {
      part->pinned = true;
      kept_.insert(deref.variable());
      return;
    }
    if (part->leaf == Part::kNoLeaf) {
      part->leaf = static_cast<uint32_t>(leaves_.size());
      leaves_.push_back({deref.variable(), part->type->value, indices_});
    }
    leaves_[part->leaf].note(instruction, access);
    accesses_.push_back({&instruction, part->leaf});
  }

  void add_slot(PhiBuilder& phis, Leaf& leaf) const {
    Block& entry = function_.entry_block();
    const bool is_initialized = !leaf.variable->initializer.empty();
    if (is_initialized) leaf.writers.push_back(&entry);
    leaf.slot = phis.add_slot(leaf.type, leaf.writers);
    if (is_initialized)
      phis.write(*leaf.slot, entry, Builder(Cursor::at_start_of(entry)).constant(initial_value(leaf)));
  }

  static void rewrite(PhiBuilder& phis, PhiBuilder::Slot slot, Instruction& instruction) {
    const VectorAccess access(instruction.derefs().front());
    Block& block = instruction.block();
    Builder b(Cursor::before(instruction));
    if (const Store* store = instruction.as<Store>()) {
      Value& value = store->value();
      phis.write(slot, block, access.component == nullptr ? value : access.insert(b, phis.read(slot, block), value));
      instruction.remove();
    } else {
      instruction.replace_with(access.extract(b, phis.read(slot, block)));
    }
  }

  void place_phi_sources(PhiBuilder& phis) const {
    while (const std::optional<PhiBuilder::Edge> edge = phis.next_edge()) {
      alloc::Owner owner = edge->phi;
      if (planted(Fault::kPhiSourceOnShader)) owner = function_.shader();
      edge->phi.add_source(owner, edge->predecessor, edge->value);
    }
  }

  void remove_emptied_variables() {
    for (const Leaf& leaf : leaves_) {
      Variable& variable = *leaf.variable;
      if (!is_own(variable) || !kept_.insert(&variable).second) continue;
      if (variable.storage == Storage::kFunction) {
        function_.remove_local(variable);
      } else {
        function_.shader().remove_global(variable);
      }
    }
  }

  Function& function_;
  const VariableSet& named_by_callees_;
  alloc::Root<alloc::Scratch> scratch_ = alloc::make_scratch();
  std::unordered_map<const Variable*, Part*> roots_;
  VariableSet kept_;  // Those with a pinned or a costly part, and those already removed.
  std::vector<Leaf> leaves_;
  std::vector<Access> accesses_;  // In the order of the text.
  std::vector<uint32_t> indices_;
};

VariableSet privates_named_by_callees(const Shader& shader) {
  VariableSet named;
  for (const Function& function : shader.functions()) {
    if (&function == &shader.entry_point()) continue;
    for (const Instruction* instruction : collect(function.blocks())) {
      for (const Deref& deref : instruction->derefs()) {
        if (deref.storage() == Storage::kPrivate) named.insert(deref.variable());
      }
    }
  }
  return named;
}

}  // namespace

std::vector<const Variable*> variables_with_costly_phis(Function& function) {
  return Promotion(function, {}).find_costly_variables();
}

bool lower_vars_to_ssa(Shader& shader) {
  const VariableSet named_by_callees = privates_named_by_callees(shader);
  return for_each_function(shader, [&](Function& function) { return Promotion(function, named_by_callees).run(); });
}

}  // namespace shakedown::ssa
