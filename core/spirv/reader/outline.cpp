#include "core/spirv/reader/outline.h"

#include <algorithm>

#include "core/support/limits.h"

namespace shakedown::spirv::reader {
namespace {

using Name = Sequence::Name;

// The `tail` of a place is the sequence whose end comes next, with nothing in between; or this.
constexpr Name kNoTail = 0;

// A level of the source is at most a loop's body, a sequence of a group, and an arm.
constexpr uint32_t kMaxDepth = 3 * limits::kControlFlowDepth;

// Each `place` function adds to a sequence, and returns the block that goes next in it, or kNoBlock.
class Outliner {
 public:
  explicit Outliner(std::span<const FlowBlock> blocks)
      : blocks_(blocks), destinations_(blocks.size()), loop_bodies_(blocks.size()) {}

  Sequence run() {
    Sequence body;
    fill(body, 0, kNoTail);
    return body;
  }

 private:
  struct OpenGroup {
    Sequence* running = nullptr;
    BlockIndex farthest = 0;  // The last follower that anything has branched to so far.
  };

  // How to get to a follower from here. With neither part, there is no way.
  struct Destination {
    OpenGroup* group = nullptr;
    Name loop_body = 0;
  };

  void fill(Sequence& out, BlockIndex block, Name tail) {
    if (++depth_ > kMaxDepth) decline_nesting();
    while (block != kNoBlock) {
      block = blocks_[block].is_loop_header() ? place_loop(out, block) : place_group(out, block, tail);
    }
    --depth_;
  }

  BlockIndex place_loop(Sequence& out, BlockIndex header) {
    const BlockIndex exit = blocks_[header].loop_exit;
    Statement loop{Statement::Kind::kLoop, header};
    Sequence& body = loop.sequences.emplace_back();
    body.name = loop_bodies_[header] = ++last_name_;
    if (exit != kNoBlock) destinations_[exit].loop_body = body.name;
    if (++depth_ > kMaxDepth) decline_nesting();
    const BlockIndex next = place_group(body, header, body.name);
    --depth_;
    fill(body, next, body.name);
    if (exit != kNoBlock) destinations_[exit] = {};
    loop_bodies_[header] = 0;
    out.statements.push_back(std::move(loop));
    return exit;
  }

  BlockIndex place_group(Sequence& out, BlockIndex block, Name tail) {
    const std::vector<BlockIndex>& followers = blocks_[block].followers;
    if (followers.empty()) return place_block(out, block, tail);

    OpenGroup open;
    for (const BlockIndex follower : followers) destinations_[follower].group = &open;
    Statement group{Statement::Kind::kGroup, block, std::vector<Sequence>(followers.size())};
    for (size_t index = 0; index < followers.size(); ++index) {
      Sequence& sequence = group.sequences[index];
      sequence.name = ++last_name_;
      open.running = &sequence;
      if (index == 0) {
        fill(sequence, place_block(sequence, block, sequence.name), sequence.name);
      } else {
        if (open.farthest > followers[index - 1]) sequence.guard = followers[index - 1];
        fill(sequence, followers[index - 1], sequence.name);
      }
      destinations_[followers[index]] = {};
    }
    out.statements.push_back(std::move(group));
    return followers.back();
  }

  BlockIndex place_block(Sequence& out, BlockIndex block, Name tail) {
    out.statements.push_back({Statement::Kind::kCode, block});
    const std::vector<BlockIndex>& targets = blocks_[block].targets;
    if (targets.empty()) {
      out.statements.push_back({Statement::Kind::kEnd, block});
      return kNoBlock;
    }
    if (targets.size() == 1) return place_branch(out, block, targets[0], tail);

    // `if (done) break; rest` keeps the rest out of the if, so that a run of such tests does not nest.
    const bool is_switch = blocks_[block].terminator->opcode == spv::Op::OpSwitch;
    const bool is_selection = blocks_[block].merge != nullptr && !blocks_[block].is_loop_header();
    BlockIndex rest = kNoBlock;
    if (!is_switch && !is_selection && ends_trip(targets[0]) != ends_trip(targets[1])) {
      rest = targets[ends_trip(targets[0]) ? 1 : 0];
    }

    Statement choice{is_switch ? Statement::Kind::kSwitch : Statement::Kind::kIf, block,
                     std::vector<Sequence>(targets.size())};
    const Name arm_tail = rest == kNoBlock ? tail : kNoTail;
    for (size_t index = 0; index < targets.size(); ++index) {
      Sequence& arm = choice.sequences[index];
      if (targets[index] != rest) fill(arm, place_branch(arm, block, targets[index], arm_tail), arm_tail);
    }
    out.statements.push_back(std::move(choice));
    return rest == kNoBlock ? kNoBlock : place_branch(out, block, rest, tail);
  }

  bool ends_trip(BlockIndex target) const {
    return destinations_[target].loop_body != 0 || loop_bodies_[target] != 0 || blocks_[target].is_bare_latch;
  }

  BlockIndex place_branch(Sequence& out, BlockIndex from, BlockIndex to, Name tail) {
    if (to > from && !blocks_[to].is_follower) return to;

    const Destination& destination = destinations_[to];
    if (to <= from && loop_bodies_[to] != 0) {
      out.statements.push_back({Statement::Kind::kRepeat, to, {}, loop_bodies_[to], tail == loop_bodies_[to]});
    } else if (to > from && destination.loop_body != 0) {
      out.statements.push_back({Statement::Kind::kExit, to, {}, destination.loop_body});
    } else if (to > from && destination.group != nullptr) {
      Sequence& running = *destination.group->running;
      if (tail != running.name && !running.wrapped_from) running.wrapped_from = running.statements.size();
      destination.group->farthest = std::max(destination.group->farthest, to);
      out.statements.push_back({Statement::Kind::kExit, to, {}, running.name, tail == running.name});
    } else {
      blocks_[from].terminator->blamed_for([&] { reject("the branch to %{} is not structured", blocks_[to].label); });
    }
    return kNoBlock;
  }

  std::span<const FlowBlock> blocks_;
  std::vector<Destination> destinations_;
  std::vector<Name> loop_bodies_;  // For the header of each loop that is open.
  Name last_name_ = kNoTail;
  uint32_t depth_ = 0;
};

}  // namespace

void decline_nesting() { decline("control flow nests deeper than the limit of {}", limits::kControlFlowDepth); }

Sequence outline(std::span<const FlowBlock> blocks) { return Outliner(blocks).run(); }

}  // namespace shakedown::spirv::reader
