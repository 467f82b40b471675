// What follows a jump must be skipped. There are three ways:
//
//   if (c) { A; return } B                 =>   if (c) { A } else { B }
//   if (c) { if (d) return; A } B          =>   if (c) { if (d) done = true; else A }  if (!done) { B }
//   loop { if (c) return; A } B            =>   loop { if (c) { done = true; break } A }  if (!done) { B }
//
// The guards of one block stand side by side, so a long run of jumps does not make a deep tree. Guards double the
// ifs, so a great many jumps become breaks from a loop that runs once instead.

#include "passes/tree/common/jumps.h"

#include <algorithm>

#include "core/support/faults.h"
#include "core/support/limits.h"
#include "core/tree/builder.h"
#include "passes/tree/common/measure.h"

namespace shakedown::tree {
namespace {

// How often, on one path down the tree, the rest of a block may move into an arm of an if.
constexpr uint32_t kMaxSinkings = 16;
constexpr size_t kMaxGuardedJumps = 64;

// The statement from which the rest of the block is to go into a loop, or null. That loop must catch no break.
Node* start_of_many_jumps(const Block& block, JumpKind kind) {
  Node* first = block.children().first();
  while (first != nullptr && !leaves_by(*first, kind)) first = first->next();
  size_t count = 0;
  for (const Node* node = first; node != nullptr; node = node->next()) {
    if (leaves_by(*node, JumpKind::kBreak)) return nullptr;
    for_each<Jump>(*node, [&](const Jump& jump) { count += jump.jump_kind() == kind ? 1 : 0; });
  }
  return count > kMaxGuardedJumps ? first : nullptr;
}

class JumpRemover {
 public:
  JumpRemover(Function& function, JumpKind kind, Variable* result) : b_(function), kind_(kind), result_(result) {}

  void run(Block& region) {
    if (Node* first = start_of_many_jumps(region, kind_)) {
      lower_block(wrap_rest_in_loop(*first), {.in_loop = true});
    } else {
      lower_block(region, {});
    }
    if (planted(Fault::kContinueFlagUnset) && kind_ == JumpKind::kContinue) return;
    if (done_ != nullptr) b_.at_start_of(region).assign(*done_, b_.boolean(false));
  }

 private:
  struct Position {
    bool in_loop = false;    // One inside the region.
    bool is_tested = false;  // Some later code must know whether the jump was taken.
    uint32_t sinkings = 0;
  };

  Reference& done() {
    if (done_ == nullptr) done_ = &b_.local(bool_type(), kind_ == JumpKind::kReturn ? "returned" : "continued");
    return b_.reference(*done_);
  }

  // Gives the loop's body.
  Block& wrap_rest_in_loop(Node& first) {
    Loop& once = b_.before(first).loop();
    b_.at_end_of(once.body());
    while (once.next() != nullptr) b_.insert(once.next()->to<Statement>());
    b_.jump(JumpKind::kBreak);
    return once.body();
  }

  void lower_block(Block& block, Position position) {
    for (Node* node = block.children().first(); node != nullptr; node = node->next()) {
      if (!leaves_by(*node, kind_)) continue;
      if (Jump* jump = node->as<Jump>()) return lower_jump(*jump, position);
      if (!position.in_loop) return lower_and_skip_rest(*node, position);

      // A break skips the rest by itself, but only of the innermost loop.
      lower_inside(*node, position, node->is<Loop>());
      if (node->is<Loop>()) b_.at_end_of(b_.after(*node).branch(done()).then_block()).jump(JumpKind::kBreak);
    }
  }

  void lower_inside(Node& statement, Position position, bool is_tested) {
    position.in_loop |= statement.is<Loop>();
    position.is_tested |= is_tested;
    for (Node& child : statement.children()) {
      if (Block* block = child.as<Block>()) lower_block(*block, position);
    }
  }

  void lower_jump(Jump& jump, Position position) {
    while (jump.next() != nullptr) jump.next()->remove();
    b_.before(jump);
    if (jump.value() != nullptr) b_.assign(*result_, *jump.value());
    if (position.is_tested) b_.assign(done(), b_.boolean(true));
    if (position.in_loop && !planted(Fault::kReturnStaysInLoop)) b_.jump(JumpKind::kBreak);
    jump.remove();
  }

  void lower_and_skip_rest(Node& statement, Position position) {
    if (position.sinkings < kMaxSinkings && sink_rest(statement)) ++position.sinkings;
    lower_inside(statement, position, statement.next() != nullptr);

    for (Node* last = &statement; last->next() != nullptr;) {
      If& guard = b_.after(*last).branch(b_.operation(ssa::Op::kBNot, {done()}));
      b_.at_end_of(guard.then_block());
      for (bool jumps = false; !jumps && guard.next() != nullptr;) {
        jumps = leaves_by(*guard.next(), kind_);
        b_.insert(guard.next()->to<Statement>());
      }
      lower_inside(guard, position, guard.next() != nullptr);
      last = &guard;
    }
  }

  // Moves what follows an if into the only arm that reaches it.
  bool sink_rest(Node& statement) {
    const If* branch = statement.as<If>();
    if (branch == nullptr || branch->next() == nullptr) return false;
    const bool then_falls_through = falls_through(branch->then_block());
    if (then_falls_through && falls_through(branch->else_block())) return false;
    b_.at_end_of(then_falls_through ? branch->then_block() : branch->else_block());
    while (branch->next() != nullptr) b_.insert(branch->next()->to<Statement>());
    return true;
  }

  Builder b_;
  JumpKind kind_;
  Variable* result_;
  Variable* done_ = nullptr;
};

}  // namespace

bool falls_through(const Node& code) {
  if (const If* branch = code.as<If>())
    return falls_through(branch->then_block()) || falls_through(branch->else_block());
  return code.is<Block>() ? std::ranges::all_of(code.children(), falls_through) : !code.is<Jump>();
}

bool leaves_by(const Node& code, JumpKind kind) {
  if (const Jump* jump = code.as<Jump>()) return jump->jump_kind() == kind;
  if (code.is<Expression>()) return false;
  if (code.is<Loop>() && (kind == JumpKind::kBreak || kind == JumpKind::kContinue)) return false;
  return std::ranges::any_of(code.children(), [&](const Node& child) { return leaves_by(child, kind); });
}

// Each level may gain a guard.
uint32_t levels_without_jumps(const Block& block) { return 2 * levels_from<Block>(block) + kMaxSinkings; }

bool has_room_to_remove_jumps(const Block& block) {
  return levels_above<Block>(block) + levels_without_jumps(block) <= limits::kControlFlowDepth;
}

void remove_returns(Function& function, Block& block, Variable* result) {
  JumpRemover(function, JumpKind::kReturn, result).run(block);
}

void remove_continues(Function& function, Block& block) {
  JumpRemover(function, JumpKind::kContinue, nullptr).run(block);
}

}  // namespace shakedown::tree
