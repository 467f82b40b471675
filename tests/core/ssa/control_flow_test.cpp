// Dominance, editing and SSA construction, on random control flow.

#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "core/alloc/heap.h"
#include "core/ssa/builder.h"
#include "core/ssa/clone.h"
#include "core/ssa/dominance.h"
#include "core/ssa/edit.h"
#include "core/ssa/print.h"
#include "core/ssa/registers.h"
#include "oracles/behaviour.h"
#include "oracles/ownership/ownership.h"
#include "oracles/structure/structure.h"

namespace shakedown::ssa {
namespace {

constexpr ValueType kWord = ValueType::integer(32);

// Three registers that are stirred inside random ifs, counted loops and jumps, and written out on the way.
class RandomProgram {
 public:
  RandomProgram() {
    output_.decorations.assign(output_, std::array{Decoration{spv::Decoration::Location, 0}});
    for (unsigned index = 0; index < 3; ++index) {
      registers_.push_back(&b_.reg(kWord));
      b_.store_register(*registers_.back(), b_.integer(index + 1));
    }
    b_.store(output_, b_.integer(0));
    statements(0);
    statements(0);
    behaviour_.emplace(*shader_, BehaviourOptions{.wanted_runs = 1});
    start_ = {};
  }

  Shader& shader() const { return *shader_; }
  Function& function() const { return shader_->entry_point(); }
  void promote() const { promote_registers(function(), registers_); }

  // What the oracles have to say.
  std::string complaint() {
    std::optional<Finding> finding = OwnershipOracle().check(*shader_, start_).finding;
    if (!finding) finding = check_structure(*shader_);
    if (!finding) finding = behaviour_->check(*shader_);
    return finding ? finding->report("") : behaviour_->inconclusive_reason();
  }

 private:
  Value& any_value() { return b_.load_register(**rc::gen::elementOf(registers_)); }

  void statements(int depth) {
    for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
      const int choice = *rc::gen::resize(100, rc::gen::inRange(0, depth < 3 ? 4 : 2));
      if (choice < 2) stir();
      if (choice == 2) branch(depth);
      if (choice == 3) loop(depth);
    }
  }

  void stir() {
    Value& mixed = b_.alu(Op::kIAdd, {b_.alu(Op::kIMul, {any_value(), b_.integer(3)}), any_value()});
    b_.store_register(**rc::gen::elementOf(registers_), mixed);
    b_.store(output_, b_.alu(Op::kIXor, {mixed, b_.alu(Op::kIMul, {b_.load(output_), b_.integer(31)})}));
  }

  void branch(int depth) {
    If& node = b_.begin_if(b_.alu(Op::kULt, {b_.alu(Op::kIAnd, {any_value(), b_.integer(7)}), b_.integer(4)}));
    for (const bool arm : {true, false}) {
      b_.at_end_of(node.arm(arm).last_block());
      statements(depth + 1);
      if (*rc::gen::element(true, false, false)) {
        const bool in_loop = node.enclosing_loop() != nullptr;
        b_.jump(in_loop ? *rc::gen::element(JumpKind::kBreak, JumpKind::kContinue) : JumpKind::kReturn);
      }
    }
    b_.end(node);
  }

  void loop(int depth) {
    Variable& counter = b_.local(numeric_type(kWord));
    b_.store(counter, b_.integer(0));
    Loop& node = b_.begin_loop();
    b_.store(counter, b_.alu(Op::kIAdd, {b_.load(counter), b_.integer(1)}));
    If& exit = b_.begin_if(b_.alu(Op::kULt, {b_.integer(3), b_.load(counter)}));
    b_.jump(JumpKind::kBreak);
    b_.end(exit);
    statements(depth + 1);
    b_.end(node);
  }

  alloc::HoldFreedBlocks hold_;
  ShaderPtr shader_ = make_shader(Stage::kVertex);
  Variable& output_ = shader_->add_global(numeric_type(kWord), Storage::kOutput, "result");
  Builder b_{shader_->entry_point()};
  std::vector<Register*> registers_;
  std::optional<BehaviourOracle> behaviour_;
  alloc::Moment start_;
};

void reach(const Block& block, const Block* avoided, std::set<const Block*>& reached) {
  if (&block == avoided || !reached.insert(&block).second) return;
  for (const Block* successor : block.successors()) reach(*successor, avoided, reached);
}

template <class T>
T* any_of(const std::vector<T*>& candidates) {
  RC_PRE(!candidates.empty());
  return candidates[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, candidates.size()))];
}

RC_GTEST_PROP(Dominance, AgreesWithItsDefinition, ()) {
  const RandomProgram program;
  const Function& function = program.function();
  for (const Block& dominator : function.blocks()) {
    std::set<const Block*> reached_without;
    reach(function.entry_block(), &dominator, reached_without);
    for (const Block& block : function.blocks()) {
      RC_ASSERT(function.dominance().dominates(dominator, block) == !reached_without.contains(&block));
    }
  }
}

RC_GTEST_PROP(Registers, PromotingAndDemotingKeepTheProgram, ()) {
  RandomProgram program;
  program.promote();
  RC_ASSERT(program.function().registers().empty());
  RC_ASSERT(program.complaint() == "");

  std::vector<Register*> registers;
  for (Block& block : program.function().blocks()) {
    for (Register* reg : demote_phis(block)) registers.push_back(reg);
  }
  for (Block& block : program.function().blocks()) {
    for (Register* reg : demote_escaping_values({block, block})) registers.push_back(reg);
  }
  RC_ASSERT(collect<Phi>(program.function().blocks()).empty());
  RC_ASSERT(program.complaint() == "");
  promote_registers(program.function(), registers);
  RC_ASSERT(program.complaint() == "");
}

RC_GTEST_PROP(Edit, CuttingAndPastingBackKeepsThePhis, ()) {
  RandomProgram program;
  program.promote();
  Region& region = any_of(collect(program.function().blocks()))->block().region();
  {
    const auto scratch = alloc::make_scratch();
    Region& contents = cut(*scratch, region);
    RC_ASSERT(region.is_one_block() && region.first_block().first_after_phis() == nullptr);
    paste({&region.first_block(), nullptr}, contents);
  }
  RC_ASSERT(program.complaint() == "");
}

RC_GTEST_PROP(Edit, ARegionCanBeReplacedByItsClone, ()) {
  RandomProgram program;
  Region& region = any_of(collect(program.function().blocks()))->block().region();
  {
    const auto scratch = alloc::make_scratch();
    Region& copy = clone(*scratch, region);
    discard(cut(*scratch, region));
    paste({&region.first_block(), nullptr}, copy);
  }
  RC_ASSERT(program.complaint() == "");
}

RC_GTEST_PROP(Edit, RepairBringsValuesPastANewBranch, ()) {
  RandomProgram program;
  program.promote();
  Alu& guarded = *any_of(collect<Alu>(program.function().blocks()));
  Builder b(Cursor::before(guarded));
  b.begin_if(b.boolean(true)).then_region().first_block().insert_before(nullptr, guarded);
  repair_ssa(program.function());
  RC_ASSERT(program.complaint() == "");
}

RC_GTEST_PROP(Edit, MendingMatchesPhisToTheEdgesThatAreLeft, ()) {
  const RandomProgram program;
  program.promote();
  any_of(collect<Jump>(program.function().blocks()))->remove();
  mend_phis(program.function());
  repair_ssa(program.function());
  RC_ASSERT(!check_structure(program.shader()));
}

RC_GTEST_PROP(Clone, PrintsTheSameAndOutlivesItsOriginal, ()) {
  std::optional<RandomProgram> program(std::in_place);
  program->promote();
  const std::string text = to_string(program->shader());
  const ShaderPtr copy = clone(program->shader());
  program.reset();
  RC_ASSERT(!OwnershipOracle().check(*copy, {}, Swept::kYes).finding);
  RC_ASSERT(to_string(*copy) == text);
}

// Past some 32,000 edges, a position and an index side by side are as large as an address.
TEST(Dominance, HasNoNumberThatTheByteScanCouldTakeForAPointer) {
  const ShaderPtr shader = make_shader(Stage::kCompute);
  const alloc::Header& dominance = alloc::header_of(&shader->entry_point().dominance());
  ASSERT_NE(dominance.first_child, nullptr);
  for (const alloc::Header* table = dominance.first_child; table != nullptr; table = table->next) {
    EXPECT_EQ(table->layout->listed_words, bit_mask(table->layout->size / sizeof(void*)));
  }
}

}  // namespace
}  // namespace shakedown::ssa
