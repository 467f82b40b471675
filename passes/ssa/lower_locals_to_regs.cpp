// Turns locals into registers. Structs are taken apart, and the arrays and matrices on the way to each scalar or vector
// are flattened into one register array:
//
//   struct { vec2 a[3]; int b; } s[4]   =>   register f32x2 r0[12];  register i32 r1[4]
//   load s[i].a[j].y                    =>   (load_register r0[i * 3 + j]).y
//
// A register has no address and no initialiser, so a local that is copied, passed to a call or initialised stays. So
// does one whose phis would be too large, as regs_to_ssa declines no register.

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/ssa/builder.h"
#include "core/support/faults.h"
#include "passes/ssa/lower_vars_to_ssa.h"
#include "passes/ssa/passes.h"
#include "passes/ssa/vector_access.h"

namespace shakedown::ssa {
namespace {

// A local, or a member of a struct in it, across all the elements of the arrays that lead there.
struct Field : alloc::Object {
  void list_fields(alloc::Fields& fields) const {
    fields.owns("members", members);
    fields.refers("register", reg);
  }

  alloc::Array<Field*> members;
  Register* reg = nullptr;
};

Field& member_of(Field& field, const Type& structure, uint32_t index) {
  if (field.members.empty()) field.members.create(field, structure.length);
  Field*& member = field.members[index];
  if (member == nullptr) member = &alloc::make<Field>(field);
  return *member;
}

// An index into a flattened array, built up one dimension at a time. The constant part is kept apart from the rest, so
// that a direct access has a constant index. A sum that wraps was out of range, and so undefined behaviour, before.
class FlatIndex {
 public:
  void add_dimension(Builder& b, const Step& step, uint32_t length) {
    length_ = std::max(length_, 1U) * length;
    constant_ *= length;
    if (dynamic_ != nullptr) dynamic_ = &b.alu(Op::kIMul, {*dynamic_, b.integer(length)});
    if (const std::optional<int64_t> index = step.constant_index()) {
      constant_ += static_cast<uint32_t>(*index);
    } else {
      dynamic_ = &plus_dynamic(b, b.resize(step.index->value(), 32, true));
    }
  }

  // 0 and null if there was no dimension.
  uint32_t length() const { return length_; }
  Value* value(Builder& b) const {
    if (length_ == 0) return nullptr;
    return dynamic_ != nullptr && constant_ == 0 ? dynamic_ : &plus_dynamic(b, b.integer(constant_));
  }

 private:
  Value& plus_dynamic(Builder& b, Value& term) const {
    return dynamic_ == nullptr ? term : b.alu(Op::kIAdd, {*dynamic_, term});
  }

  uint32_t length_ = 0;
  uint32_t constant_ = 0;
  Value* dynamic_ = nullptr;
};

class Lowering {
 public:
  explicit Lowering(Function& function) : function_(function) {}

  bool run() {
    const std::vector<Instruction*> accesses = lowerable_accesses();
    for (Instruction* access : accesses) rewrite(*access);
    for (Variable& local : function_.locals()) {
      if (roots_.contains(&local)) function_.remove_local(local);
    }
    return !accesses.empty();
  }

 private:
  std::vector<Instruction*> lowerable_accesses() const {
    std::unordered_set<const Variable*> lowerable;
    for (const Variable& local : function_.locals()) {
      if (local.initializer.empty()) lowerable.insert(&local);
    }
    if (lowerable.empty()) return {};
    for (const Variable* variable : variables_with_costly_phis(function_)) lowerable.erase(variable);
    std::vector<Instruction*> accesses;
    for (Instruction* instruction : collect(function_.blocks())) {
      if (instruction->is<Load>() || instruction->is<Store>()) {
        accesses.push_back(instruction);
      } else {
        for (const Deref& deref : instruction->derefs()) lowerable.erase(deref.variable());
      }
    }
    std::erase_if(accesses,
                  [&](const Instruction* at) { return !lowerable.contains(at->derefs().front().variable()); });
    return accesses;
  }

  Field& root_of(const Variable& local) {
    Field*& root = roots_[&local];
    if (root == nullptr) root = &alloc::make<Field>(*scratch_);
    return *root;
  }

  Register& make_register(ValueType type, uint32_t length) {
    alloc::Owner owner = function_;
    if (planted(Fault::kRegisterOnScratch)) owner = *scratch_;
    auto& reg = alloc::make<Register>(owner, type, length);
    function_.add_register(reg);
    return reg;
  }

  void rewrite(Instruction& instruction) {
    const Deref& deref = instruction.derefs().front();
    const VectorAccess access(deref);
    Builder b(Cursor::before(instruction));
    Field* field = &root_of(*deref.variable());
    const Type* type = &deref.root_type();
    FlatIndex flat;
    for (const Step& step : access.steps) {
      if (type->is_struct()) {
        field = &member_of(*field, *type, step.constant);
      } else {
        flat.add_dimension(b, step, type->length);
      }
      type = &type->child(step.constant);
    }
    if (field->reg == nullptr) field->reg = &make_register(type->value, flat.length());

    Register& reg = *field->reg;
    Value* index = flat.value(b);
    if (const Store* store = instruction.as<Store>()) {
      Value& value = store->value();
      b.store_register(reg, access.component == nullptr ? value : access.insert(b, b.load_register(reg, index), value),
                       index);
      instruction.remove();
    } else {
      instruction.replace_with(access.extract(b, b.load_register(reg, index)));
    }
  }

  Function& function_;
  alloc::Root<alloc::Scratch> scratch_ = alloc::make_scratch();
  std::unordered_map<const Variable*, Field*> roots_;
};

}  // namespace

bool lower_locals_to_regs(Shader& shader) {
  return for_each_function(shader, [](Function& function) { return Lowering(function).run(); });
}

}  // namespace shakedown::ssa
