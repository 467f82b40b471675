// The optimisations, in random orders, on control flow that no front end would write: code after jumps, loops that
// never repeat or never end, constant conditions, and counted loops with every kind of extra exit.

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "core/ssa/builder.h"
#include "harness/pass_runner.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

constexpr unsigned kPrograms = 250;
constexpr unsigned kMaxDepth = 4;
constexpr unsigned kMaxRounds = 12;

class RandomProgram {
 public:
  RandomProgram(Shader& shader, std::mt19937& random) : random_(random), b_(shader.entry_point()) {
    Variable& input = interface_variable(Storage::kInput);
    output_ = &interface_variable(Storage::kOutput);
    for (uint32_t index = 0; index < kMaxComponents; ++index) {
      registers_.push_back(&b_.reg(ValueType::integer(32)));
      values_.push_back(&b_.load(Path(input).child(index)));
      b_.store_register(*registers_.back(), *values_.back());
    }
    statements(0, false);
    if (b_.block().jump() != nullptr) return;
    for (uint32_t index = 0; index < kMaxComponents; ++index) {
      if (below(2) == 0) b_.store(Path(*output_).child(index), b_.load_register(*registers_[index]));
    }
  }

 private:
  unsigned below(size_t bound) { return random_() % bound; }

  Variable& interface_variable(Storage storage) {
    Variable& variable = b_.shader().add_global(numeric_type(ValueType::integer(32, 4)), storage, name_of(storage));
    variable.decorations.assign(variable, std::array{Decoration{spv::Decoration::Location, 0}});
    return variable;
  }

  Value& operand() {
    if (below(4) == 0) return b_.integer(below(4));
    return below(3) == 0 ? *values_[below(values_.size())] : b_.load_register(*registers_[below(registers_.size())]);
  }

  Value& expression() {
    static constexpr std::array kOps = {Op::kIAdd, Op::kISub, Op::kIMul, Op::kIXor, Op::kUMin};
    if (below(4) == 0) return operand();
    return *values_.emplace_back(&b_.alu(kOps[below(kOps.size())], {operand(), operand()}));
  }

  Value& condition() { return below(5) == 0 ? b_.boolean(below(2) == 0) : b_.alu(Op::kULt, {operand(), operand()}); }

  void statements(unsigned depth, bool in_loop) {
    const size_t visible = values_.size();
    for (unsigned count = depth == 0 ? 6 : below(4); count > 0; --count) {
      const unsigned kind = below(depth < kMaxDepth ? 10 : 5);
      if (kind == 0) b_.store(Path(*output_).child(below(kMaxComponents)), expression());
      if (kind >= 1 && kind <= 4) b_.store_register(*registers_[below(registers_.size())], expression());
      if (kind >= 5 && kind <= 7) branch(depth, in_loop);
      if (kind >= 8) loop(depth);
    }
    values_.resize(visible);
  }

  // Sometimes ends the current block in a jump, though the region may go on.
  void maybe_jump(bool in_loop) {
    const unsigned kind = below(in_loop ? 16 : 32);
    if (b_.cursor().next != nullptr || b_.block().jump() != nullptr) return;
    if (kind == 0) b_.jump(JumpKind::kReturn);
    if (in_loop && kind >= 1 && kind <= 6) b_.jump(kind <= 3 ? JumpKind::kBreak : JumpKind::kContinue);
  }

  void branch(unsigned depth, bool in_loop) {
    If& branch = b_.begin_if(condition());
    for (const bool side : {true, false}) {
      b_.at_end_of(branch.arm(side).last_block());
      statements(depth + 1, in_loop);
      maybe_jump(in_loop);
    }
    if (below(8) == 0) {
      b_.at_end_of(branch.block_before());
      maybe_jump(in_loop);
    }
    b_.end(branch);
  }

  void loop(unsigned depth) {
    Register& counter = b_.reg(ValueType::integer(32));
    b_.store_register(counter, b_.integer(0));
    Loop& loop = b_.begin_loop();
    Value& count = *values_.emplace_back(&b_.load_register(counter));
    b_.store_register(counter, b_.alu(Op::kIAdd, {count, b_.integer(1)}));

    const size_t visible = values_.size();
    if (below(3) == 0) statements(depth + 1, true);
    const bool is_counted = below(4) != 0;
    if (is_counted) counted_exit(count, depth);
    statements(depth + 1, true);
    if (!is_counted && below(16) != 0) b_.jump(JumpKind::kBreak);
    maybe_jump(true);
    values_.resize(visible);
    b_.end(loop);
  }

  void counted_exit(Value& count, unsigned depth) {
    const bool leaves_when = below(2) == 0;
    If& exit = b_.begin_if(b_.alu(leaves_when ? Op::kIEq : Op::kULt, {count, b_.integer(below(4))}));
    for (const bool side : {true, false}) {
      b_.at_end_of(exit.arm(side).last_block());
      if (below(3) == 0) statements(depth + 1, true);
      if (side == leaves_when) b_.jump(JumpKind::kBreak);
      if (below(4) == 0) maybe_jump(true);
    }
    b_.end(exit);
  }

  std::mt19937& random_;
  Builder b_;
  Variable* output_ = nullptr;
  std::vector<Register*> registers_;
  std::vector<Value*> values_;  // Those that dominate the cursor.
};

std::vector<const Pass*> shuffled_optimisations(std::mt19937& random) {
  std::vector<const Pass*> passes;
  for (const Pass& pass : all_passes()) {
    if (!pass.name.starts_with("opt_")) continue;
    passes.insert(passes.begin() + static_cast<ptrdiff_t>(random() % (passes.size() + 1)), &pass);
  }
  return passes;
}

TEST(OptimisationsInAnyOrder, KeepBehaviourAndReachAFixedPoint) {
  unsigned conclusive = 0;
  for (unsigned seed = 0; seed < kPrograms; ++seed) {
    std::mt19937 random(seed);
    const ShaderPtr shader = make_shader(Stage::kVertex);
    const RandomProgram program(*shader, random);
    if (seed % 8 != 0) regs_to_ssa(*shader);

    CheckOptions options;
    options.behaviour.step_budget = 4000;
    CheckResult result;
    bool changed = true;
    {
      PassRunner runner(options, result);
      runner.start_from(*shader);
      for (unsigned round = 0; changed && round < kMaxRounds; ++round) {
        changed = false;
        for (const Pass* pass : shuffled_optimisations(random)) changed |= runner.run(*pass, *shader);
      }
    }
    ASSERT_TRUE(result.findings.empty()) << result.findings.front().report("seed " + std::to_string(seed));
    ASSERT_FALSE(changed) << "seed " << seed;
    if (result.verdict == Verdict::kPass) ++conclusive;
  }
  EXPECT_GE(conclusive, kPrograms / 2);
}

}  // namespace
}  // namespace shakedown::ssa
