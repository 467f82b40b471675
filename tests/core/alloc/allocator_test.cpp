#include "core/alloc/allocator.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <thread>
#include <vector>

#include "core/alloc/audit.h"
#include "core/alloc/heap.h"
#include "core/alloc/parts.h"
#include "tests/core/alloc/nodes.h"

namespace shakedown::alloc {
namespace {

using test::make_tree;
using test::Tree;
using testing::ElementsAre;
using testing::HasSubstr;

struct Logged : Object {
  Logged(int name, std::vector<int>& log) : name(name), log(&log) {}
  Logged(const Logged&) = delete;
  Logged& operator=(const Logged&) = delete;
  ~Logged() { log->push_back(name); }

  void list_fields(Fields& /*fields*/) const {}

  int name;
  std::vector<int>* log;
  Array<char> filler;
};

// The allocator as a map from each block to its owner, with the real thing beside it. Block 0 is the root.
class Model {
 public:
  Model() { blocks_[0] = root_.get(); }

  void make_block(int owner, size_t size) {
    const int name = next_name_++;
    Logged& block = make<Logged>(*blocks_[owner], name, destroyed_);
    block.filler.create(block, size);
    std::ranges::fill(block.filler, static_cast<char>(name));
    blocks_[name] = &block;
    owners_[name] = owner;
  }

  void move_block(int name, int owner) {
    if (is_under(owner, name)) return;
    move_to(*blocks_[owner], *blocks_[name]);
    owners_[name] = owner;
  }

  void free_block(int name) {
    if (name == 0) return;
    std::set<int> doomed;
    for (const auto& [other, block] : blocks_) {
      if (is_under(other, name)) doomed.insert(other);
    }
    destroyed_.clear();
    free(*blocks_[name]);
    RC_ASSERT(std::multiset(destroyed_.begin(), destroyed_.end()) == std::multiset(doomed.begin(), doomed.end()));
    for (const int gone : doomed) {
      const bool owner_first = std::ranges::find(destroyed_, owners_[gone]) < std::ranges::find(destroyed_, gone);
      RC_ASSERT(gone == name || owner_first);
      RC_ASSERT(find_block(blocks_[gone])->state == State::kFreed);
      blocks_.erase(gone);
      owners_.erase(gone);
    }
  }

  void compare() const {
    size_t expected = 0;
    for (const auto& [name, block] : blocks_) {
      const Header& header = header_of(block);
      RC_ASSERT(header.state == State::kLive && block->name == name);
      RC_ASSERT(header.owner == (name == 0 ? nullptr : &header_of(blocks_.at(owners_.at(name)))));
      RC_ASSERT(std::cmp_equal(std::ranges::count(block->filler, static_cast<char>(name)), block->filler.size()));
      if (!block->filler.empty()) RC_ASSERT(find_block(block->filler.end() - 1) == &header_of(block->filler.data()));
      expected += block->filler.empty() ? 1 : 2;
    }
    const Header& top = header_of(root_.get());
    for (const Header* block = &top; block != nullptr; block = next_owned(*block, top)) --expected;
    RC_ASSERT(expected == 0U);
  }

  int any_block() const { return std::next(blocks_.begin(), *rc::gen::inRange<int>(0, blocks_.size()))->first; }

 private:
  bool is_under(int name, int owner) const { return name == owner || (name != 0 && is_under(owners_.at(name), owner)); }

  std::vector<int> destroyed_;
  Root<Logged> root_ = make_root<Logged>(Site::current(), 0, destroyed_);
  std::map<int, Logged*> blocks_;
  std::map<int, int> owners_;
  int next_name_ = 1;
};

RC_GTEST_PROP(Allocator, AgreesWithASimpleModel, ()) {
  const HoldFreedBlocks hold;
  Model model;
  for (int steps = *rc::gen::inRange(1, 80); steps > 0; --steps) {
    const int block = model.any_block();
    switch (*rc::gen::element(0, 0, 0, 1, 1, 2)) {
      case 0: model.make_block(block, *rc::gen::element(0, 1, 16, 17, 255, 256, 257, 1000, 5000)); break;
      case 1: model.move_block(block, model.any_block()); break;
      default: model.free_block(block); break;
    }
    model.compare();
  }
}

TEST(Allocator, RecordsWhereABlockWasMadeMovedAndFreed) {
  const Root<Tree> root = make_tree();
  Tree& other = root->add_child();
  const unsigned line = Site::current().line();
  const Tree& block = make<Tree>(*root);
  move_to(other, block);
  free(other);

  const Header& header = header_of(&block);
  EXPECT_THAT(header.made.file_name(), HasSubstr("allocator_test.cpp"));
  EXPECT_THAT((std::array{header.made.line(), header.moved.line(), header.freed.line()}),
              ElementsAre(line + 1, line + 2, line + 3));
}

TEST(Allocator, FindsTheBlockAroundAnyAddressAndNoOther) {
  const Root<Tree> root = make_tree();
  for (const size_t size : {1, 48, 4000, 32768, 65536, 300000}) {
    Array<char> array;
    array.create(*root, size);
    const Header* header = &header_of(array.data());
    EXPECT_EQ(find_block(array.data()), header);
    EXPECT_EQ(find_block(array.data() + size - 1), header);
    EXPECT_EQ(find_block(array.data() + size), nullptr);
    EXPECT_EQ(find_block(header), nullptr);
  }
  EXPECT_EQ(find_block(&root), nullptr);
  EXPECT_EQ(find_block(nullptr), nullptr);
  EXPECT_EQ(find_block(std::bit_cast<const void*>(~uintptr_t{0})), nullptr);
}

// How many bytes are freed after a block before its memory is handed out again.
size_t bytes_until_reuse(size_t limit) {
  const Tree* block = make_tree().release();
  const uint64_t serial = header_of(block).serial;
  free(*block);
  const auto is_kept = [&] { return find_block(block) == &header_of(block) && header_of(block).serial == serial; };
  size_t bytes = 0;
  for (; bytes < limit && is_kept(); bytes += sizeof(Header) + sizeof(Tree)) make_tree();
  return bytes;
}

TEST(Allocator, DelaysReuseButNotForEver) {
  const size_t bytes = bytes_until_reuse(16 * kQuarantineBytes);
  EXPECT_GE(bytes, kQuarantineBytes);
  EXPECT_LT(bytes, 16 * kQuarantineBytes);
}

TEST(Allocator, ReusesNothingDuringAHold) {
  const HoldFreedBlocks hold;
  EXPECT_GE(bytes_until_reuse(3 * kQuarantineBytes), 3 * kQuarantineBytes);
}

TEST(Allocator, FreesAVeryDeepTree) {
  Root<Tree> root = make_tree();
  Tree* deepest = root.get();
  for (int depth = 0; depth < 200'000; ++depth) deepest = &make<Tree>(*deepest);
  const HoldFreedBlocks hold;
  root.reset();
  EXPECT_EQ(header_of(deepest).state, State::kFreed);
}

TEST(Allocator, LetsATreeMoveToAnotherThread) {
  Root<Tree> root;
  std::thread([&] {
    root = make_tree();
    root->add_child().name.assign(*root->children.first(), "from afar");
  }).join();
  EXPECT_EQ(root->children.first()->name.view(), "from afar");
  EXPECT_THAT(roots_of_this_thread(), testing::Not(testing::Contains(&header_of(root.get()))));
}

TEST(Allocator, LeavesAFrozenTreeAsItWas) {
  Tree& frozen = test::make_frozen_tree();
  Tree& child = *frozen.children.first();
  const Root<Tree> root = make_tree();
  const Root<Tree> refused(&make<Tree>(frozen));
  move_to(frozen, *root);
  move_to(*root, child);
  free(child);
  child.number = 7;

  std::vector<Trespass::Kind> kinds;
  for (const Trespass& trespass : take_trespasses()) kinds.push_back(trespass.kind);
  using enum Trespass::Kind;
  EXPECT_THAT(kinds, ElementsAre(kAllocate, kMoveTo, kMoveFrom, kFree, kWrite));
  EXPECT_EQ(header_of(&frozen).first_child, &header_of(&child));
  EXPECT_EQ(header_of(&child).next, nullptr);
  EXPECT_EQ(child.number, 0U);
}

TEST(Allocator, FindsAWildWriteToAFrozenTreeInItsTurn) {
  Tree& first = test::make_frozen_tree();
  for (int count = 0; count < 1000; ++count) test::make_frozen_tree();
  ASSERT_TRUE(take_trespasses().empty());
  first.number = 1;
  size_t found = 0;
  for (int turn = 0; turn < 20; ++turn) found += take_trespasses().size();
  EXPECT_EQ(found, 1U);

  first.number = 1;
  note_use_of(header_of(&first));
  EXPECT_EQ(take_trespasses().size(), 1U) << "one that was handed out does not wait";
}

TEST(Allocator, ClonesAFrozenTreeWithoutMarkingIt) {
  const Tree& frozen = test::make_frozen_tree();
  const Tree& child = *frozen.children.first();
  const uint32_t mark = header_of(&child).mark;
  const Root<Tree> copy = clone_root(frozen);
  ASSERT_EQ(copy->children.size(), 1U);
  EXPECT_EQ(header_of(copy->children.last()).owner, &header_of(copy.get()));
  EXPECT_EQ(header_of(copy->children.last()).state, State::kLive);
  EXPECT_EQ(header_of(&child).mark, mark);
  EXPECT_TRUE(take_trespasses().empty());
}

TEST(AllocatorDeathTest, StopsAtMisuse) {
  const Root<Tree> root = make_tree();
  const Tree& child = root->add_child();
  EXPECT_DEATH(move_to(child, *root), "cannot own its owner");
  const Tree on_stack;
  EXPECT_DEATH(make<Tree>(on_stack), "not a block");
  free(child);
  EXPECT_DEATH(free(child), "use of a freed block");
}

TEST(AllocatorDeathTest, PoisonsWhatIsFreed) {
  const Root<Tree> root = make_tree();
  const volatile uintptr_t& number = root->add_child().number;
  free(*root->children.first());
#if __has_feature(address_sanitizer)
  EXPECT_DEATH(root->number = number, "use-after-poison");
#else
  EXPECT_EQ(number & 0xff, std::to_integer<uintptr_t>(kPoison));
#endif
}

TEST(Clone, CopiesPartsAndRedirectsReferencesToThem) {
  const Root<Tree> outside = make_tree();
  const Root<Tree> root = make_tree();
  Tree& first = root->add_child();
  Tree& second = root->add_child();
  first.name.assign(first, "first");
  first.reference = &second.number;
  second.reference = outside.get();
  root->cache = &make<Tree>(*root);

  const Root<Tree> copy = clone_root(*root);
  const Tree& first_copy = *copy->children.first();
  const Tree& second_copy = *copy->children.last();
  EXPECT_NE(&first_copy, &first);
  EXPECT_EQ(first_copy.name.view(), "first");
  EXPECT_EQ(header_of(first_copy.name.view().data()).owner, &header_of(&first_copy));
  EXPECT_EQ(first_copy.reference, &second_copy.number);
  EXPECT_EQ(second_copy.reference, outside.get());
  EXPECT_EQ(copy->cache, nullptr);
}

TEST(Sweep, FreesExactlyWhatIsNotHeld) {
  const Root<Tree> root = make_tree();
  Tree& kept = root->add_child();
  Tree& dropped = kept.add_child();
  const Tree& under_dropped = dropped.add_child();
  root->cache = &make<Tree>(*root);
  kept.children.remove(dropped);

  EXPECT_TRUE(sweep(*root));
  EXPECT_TRUE(header_of(&kept).is_alive());
  EXPECT_TRUE(header_of(root->cache).is_alive());
  EXPECT_FALSE(header_of(&dropped).is_alive());
  EXPECT_FALSE(header_of(&under_dropped).is_alive());
  EXPECT_FALSE(sweep(*root));
}

}  // namespace
}  // namespace shakedown::alloc
