// Every pass must be safe on any well-formed shader. These are shapes that no front end makes, such as code after a
// jump that uses values which do not dominate it, put through the passes in random orders.

#include <algorithm>
#include <array>
#include <random>

#include "core/ssa/builder.h"
#include "core/ssa/clone.h"
#include "core/ssa/dominance.h"
#include "passes/pass.h"
#include "tests/support/shaders.h"

namespace shakedown::test {
namespace {

using ssa::JumpKind;
using ssa::Op;
using ssa::Path;
using ssa::Value;

constexpr uint32_t kWords = 4;

// Fills a function with statements over its parameters, a few locals and the buffer.
class Tangle {
 public:
  Tangle(ssa::Function& function, ssa::Function* callee, std::mt19937& random)
      : b_(function), callee_(callee), random_(random) {}

  void build() {
    const Type& word = numeric_type(ValueType::integer(32));
    const Type& pairs = b_.shader().types().array(numeric_type(ValueType::integer(32, 2)), 2);
    Variable& grid = b_.local(pairs);
    grid.initializer.create(grid, pairs.scalar_count);
    std::ranges::fill(grid.initializer, 3);
    grid_ = &grid;
    for (Variable& parameter : b_.function().parameters()) words_.push_back(&parameter);
    for (uint32_t index = 0; index < kWords; ++index) {
      words_.push_back(&b_.local(word));
      values_.push_back(&b_.load(buffer_word(index)));
      b_.store(*words_.back(), *values_.back());
    }
    statements(0, false);
    if (b_.block().jump() == nullptr) b_.store(buffer_word(0), operand());
  }

 private:
  static constexpr unsigned kMaxDepth = 3;

  uint32_t below(size_t bound) { return static_cast<uint32_t>(random_() % bound); }
  Path buffer_word(uint32_t index) { return Path(*b_.shader().globals().first()).child(0).child(index); }

  Path place() {
    if (below(4) != 0) return *words_[below(words_.size())];
    const Path pair = below(2) == 0 ? Path(*grid_).child(below(2)) : Path(*grid_).child(low_bit());
    return below(2) == 0 ? pair.child(below(2)) : pair.child(low_bit());
  }

  // Any earlier value that dominates the cursor. In dead code that is every one.
  Value& operand() {
    Value& value = *values_[below(values_.size())];
    if (below(2) == 0 && b_.function().dominance().dominates(value.definition().block(), b_.block())) return value;
    return *values_.emplace_back(&b_.load(*words_[below(words_.size())]));
  }

  Value& low_bit() { return b_.alu(Op::kIAnd, {b_.alu(Op::kUShr, {operand(), b_.integer(below(3))}), b_.integer(1)}); }

  void statements(unsigned depth, bool in_loop) {
    for (uint32_t count = 1 + below(4); count > 0; --count) statement(depth, in_loop);
    if (below(3) == 0) jump(in_loop);
  }

  void statement(unsigned depth, bool in_loop) {
    const uint32_t choice = below(depth < kMaxDepth ? 10 : 6);
    if (choice < 2) {
      b_.store(place(), b_.alu(Op::kIAdd, {b_.load(place()), b_.alu(Op::kIMul, {operand(), b_.integer(5)})}));
    } else if (choice < 4) {
      b_.store(place(), operand());
    } else if (choice == 4 && callee_ != nullptr) {
      b_.call(*callee_, std::array{place(), place()});
    } else if (choice < 6) {
      const Path word = buffer_word(below(kWords));
      b_.store(word, b_.alu(Op::kIAdd, {b_.alu(Op::kIMul, {b_.load(word), b_.integer(31)}), operand()}));
    } else if (choice < 9) {
      branch(depth, in_loop);
    } else {
      loop(depth);
    }
  }

  void branch(unsigned depth, bool in_loop) {
    ssa::If& made = b_.begin_if(b_.alu(Op::kIEq, {low_bit(), b_.integer(0)}));
    statements(depth + 1, in_loop);
    b_.begin_else(made);
    if (below(2) == 0) statements(depth + 1, in_loop);
    b_.end(made);
  }

  void loop(unsigned depth) {
    ssa::Register& trips = b_.reg(ValueType::integer(32));
    b_.store_register(trips, b_.integer(0));
    ssa::Loop& made = b_.begin_loop();
    Value& trip = b_.alu(Op::kIAdd, {b_.load_register(trips), b_.integer(1)});
    b_.store_register(trips, trip);
    ssa::If& done = b_.begin_if(b_.alu(Op::kULt, {b_.integer(3), trip}));
    b_.jump(below(4) == 0 ? JumpKind::kReturn : JumpKind::kBreak);
    b_.end(done);
    statements(depth + 1, true);
    b_.end(made);
  }

  void jump(bool in_loop) {
    static constexpr std::array kKinds = {JumpKind::kReturn, JumpKind::kBreak, JumpKind::kContinue};
    const JumpKind kind = kKinds[below(in_loop ? kKinds.size() : 1)];
    if (below(4) != 0) {
      b_.jump(kind);
      return;
    }
    // The jump goes in front of an if that is already there, which leaves that dead.
    ssa::If& dead = b_.begin_if(b_.boolean(true));
    b_.at_end_of(dead.block_before()).jump(kind);
    b_.end(dead);
    statement(kMaxDepth - 1, in_loop);
  }

  ssa::Builder b_;
  ssa::Function* callee_;
  std::mt19937& random_;
  Variable* grid_ = nullptr;
  std::vector<Variable*> words_;
  std::vector<Value*> values_;
};

TEST(Passes, AreSafeOnTangledShadersInAnyOrder) {
  constexpr unsigned kShaders = 12;
  constexpr unsigned kPassesEach = 16;
  const ssa::ShaderPtr empty = compile("void main() { w[0] += 1; }");
  for (unsigned seed = 0; seed < kShaders; ++seed) {
    std::mt19937 random(seed);
    const ssa::ShaderPtr shader = ssa::clone(*empty);
    ssa::Function& callee = shader->add_function("callee");
    for (const char* name : {"p", "q"}) {
      ssa::Builder(callee).parameter(numeric_type(ValueType::integer(32)), Storage::kFunction, name);
    }
    Tangle(callee, nullptr, random).build();
    Tangle(shader->entry_point(), &callee, random).build();

    std::string order;
    for (unsigned step = 0; step < kPassesEach; ++step) {
      const std::string_view pass = ssa_passes()[random() % ssa_passes().size()]->name;
      order.append(" ").append(pass);
      const Checked checked = run_checked(shader, pass);
      ASSERT_TRUE(checked.conclusive && !checked.finding) << "seed " << seed << ":" << order << "\n" << checked;
    }
  }
}

}  // namespace
}  // namespace shakedown::test
