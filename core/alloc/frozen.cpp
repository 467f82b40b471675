#include "core/alloc/frozen.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <set>
#include <utility>

#include "core/alloc/heap.h"
#include "core/alloc/snapshot.h"

namespace shakedown::alloc {
namespace {

constexpr size_t kBytesComparedInTurn = size_t{16} << 10;

thread_local std::vector<Trespass> trespasses;
thread_local std::set<uint32_t> trees_in_use;

struct FrozenTree {
  std::vector<const Header*> blocks;
  std::set<uint32_t> points_into;  // Other trees, directly or not.
  Snapshot snapshot;

  void undo_writes() const {
    if (snapshot.is_current()) return;
    for (const Header* block : blocks) {
      if (block->size == 0) continue;
      const std::byte* copy = snapshot.copy_of(block->bytes());
      if (std::memcmp(block->bytes(), copy, block->size) == 0) continue;
      trespasses.push_back({Trespass::Kind::kWrite, block, Site()});
      std::memcpy(block->bytes(), copy, block->size);
    }
  }
};

constinit std::mutex trees_mutex;
constinit size_t next_in_turn = 0;

// The mark of a frozen block is the position of its tree here.
std::vector<FrozenTree>& frozen_trees() {
  static std::vector<FrozenTree> all;
  return all;
}

// Neighbours make one stretch, with the header between them.
std::vector<Snapshot::Stretch> stretches_of(std::vector<const Header*> blocks) {
  std::ranges::sort(blocks);
  std::vector<Snapshot::Stretch> stretches;
  for (const Header* block : blocks) {
    const std::byte* begin = block->bytes();
    const std::byte* end = begin + (block->size + kGranule - 1) / kGranule * kGranule;
    if (!stretches.empty() &&
        static_cast<size_t>(begin - std::to_address(stretches.back().end())) <= sizeof(Header) + kGranule) {
      begin = stretches.back().data();
      stretches.pop_back();
    }
    stretches.emplace_back(begin, end);
  }
  return stretches;
}

void add_trees_named_by(const Header& block, std::set<uint32_t>& numbers) {
  if (block.layout == nullptr) return;
  for (size_t element = 0; element < block.size; element += block.layout->size) {
    for (const Field& field : block.layout->fields()) {
      const Header* target = find_block(block.pointer_at(element + field.offset));
      if (target == nullptr || target->state != State::kFrozen || !numbers.insert(target->mark).second) continue;
      const std::set<uint32_t>& further = frozen_trees()[target->mark].points_into;
      numbers.insert(further.begin(), further.end());
    }
  }
}

}  // namespace

void freeze_tree(Header& root) {
  close_chunks();  // Other threads will read their tables.
  const std::scoped_lock lock(trees_mutex);
  const auto number = static_cast<uint32_t>(frozen_trees().size());
  FrozenTree tree;
  for (Header* block = &root; block != nullptr; block = next_owned(*block, root)) {
    tree.blocks.push_back(block);
    add_trees_named_by(*block, tree.points_into);
  }
  uint64_t position = 0;
  for (Header* block = &root; block != nullptr; block = next_owned(*block, root)) {
    block->serial = position++;
    block->state = State::kFrozen;
    block->mark = number;
  }
  tree.snapshot.take(stretches_of(tree.blocks));
  frozen_trees().push_back(std::move(tree));
  note_use_of(root);
}

[[gnu::noinline]] void note_trespass(const Trespass& trespass) { trespasses.push_back(trespass); }

void note_use_of(const Header& frozen) { trees_in_use.insert(frozen.mark); }

std::vector<Trespass> take_trespasses() {
  const std::scoped_lock lock(trees_mutex);
  const std::vector<FrozenTree>& trees = frozen_trees();
  std::set<uint32_t> numbers = trees_in_use;
  for (const uint32_t number : std::exchange(trees_in_use, {})) {
    numbers.insert(trees[number].points_into.begin(), trees[number].points_into.end());
  }
  for (size_t count = 0, bytes = 0; count < trees.size() && bytes < kBytesComparedInTurn; ++count) {
    next_in_turn = (next_in_turn + 1) % trees.size();
    if (numbers.insert(next_in_turn).second) bytes += trees[next_in_turn].snapshot.size();
  }
  for (const uint32_t number : numbers) trees[number].undo_writes();
  return std::exchange(trespasses, {});
}

void FrozenTrees::add_new(const Header& block) {
  states_.resize(std::max<size_t>(states_.size(), block.mark + 1));
  if (std::exchange(states_[block.mark], Membership::kMember) == Membership::kLeaving) return;
  numbers_.push_back(block.mark);
  note_use_of(block);
}

void FrozenTrees::give_notice() {
  for (const uint32_t number : numbers_) states_[number] = Membership::kLeaving;
}

std::vector<Trespass> FrozenTrees::take_trespasses() {
  const std::scoped_lock lock(trees_mutex);
  std::erase_if(numbers_, [&](uint32_t number) {
    frozen_trees()[number].undo_writes();
    if (states_[number] == Membership::kLeaving) states_[number] = Membership::kNone;
    return states_[number] == Membership::kNone;
  });
  return std::exchange(trespasses, {});
}

}  // namespace shakedown::alloc
