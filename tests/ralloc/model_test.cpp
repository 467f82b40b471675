// Random calls, against a model that is too simple to be wrong. ctest runs these with checks on and off.

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <shakedown/ralloc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "tests/ralloc/draw.h"

namespace shakedown::ralloc_test {
namespace {

size_t draw_size() { return draw_below(*rc::gen::element<size_t>(1, 40, 300, 9000)); }

// RapidCheck prints a pointer by following it.
uintptr_t address_of(const void* bytes) { return reinterpret_cast<uintptr_t>(bytes); }

std::vector<uintptr_t> destroyed;

void note_destroyed(void* bytes) { destroyed.push_back(address_of(bytes)); }

// Blocks go by their positions in a list, where they stay when they are freed. The first is in place of null.
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  ~Model() {
    for (const size_t root : blocks_[0].children) ralloc_free(blocks_[root].bytes);
    destroyed.clear();
  }

  void step() {
    static constexpr std::array kCalls = {
        &Model::allocate, &Model::allocate, &Model::allocate,      &Model::resize,      &Model::steal,
        &Model::adopt,    &Model::free_one, &Model::make_arena,    &Model::allocate_in, &Model::allocate_in,
        &Model::sweep,    &Model::append,   &Model::set_destructor};
    (this->*kCalls[draw_below(kCalls.size())])();
    RC_ASSERT(std::exchange(destroyed, {}) == std::exchange(expected_destroyed_, {}));
    for (const Block& block : blocks_) {
      if (block.bytes == nullptr) continue;
      RC_ASSERT(std::memcmp(block.bytes, block.contents.data(), block.contents.size()) == 0);
      RC_ASSERT(address_of(block.bytes) % (block.role == kLinearChild ? 8 : 16) == 0U);
      if (block.role == kLinearChild) continue;
      const void* owner_of = block.role == kGcChild ? gc_get_context(block.bytes) : ralloc_parent(block.bytes);
      RC_ASSERT(address_of(owner_of) == address_of(blocks_[block.owner].bytes));
    }
  }

 private:
  enum Role : uint8_t { kPlain = 1, kGc = 2, kLinear = 4, kGcChild = 8, kLinearChild = 16 };
  static constexpr unsigned kMovable = kPlain | kGc | kLinear;

  struct Block {
    void* bytes = nullptr;
    Role role = kPlain;
    size_t owner = 0;
    std::string contents = {};
    std::vector<size_t> children = {};  // The newest is last.
    bool has_destructor = false;
  };

  // A live block with one of the roles, or now and then 0.
  size_t draw(unsigned roles) const {
    std::vector<size_t> choices = {0};
    for (size_t id = 1; id < blocks_.size(); ++id) {
      if (blocks_[id].bytes != nullptr && (blocks_[id].role & roles) != 0) choices.push_back(id);
    }
    return choices[draw_below(choices.size())];
  }

  bool is_under(size_t id, size_t top) const { return id == top || (id != 0 && is_under(blocks_[id].owner, top)); }

  void add(void* bytes, Role role, size_t owner) {
    RC_ASSERT(address_of(bytes) != 0U);
    blocks_[owner].children.push_back(blocks_.size());
    blocks_.push_back({bytes, role, owner});
  }

  // New bytes are either expected to be zero, or are given letters of their own.
  void set_size(Block& block, size_t size, bool is_zeroed) {
    const size_t kept = std::min(size, block.contents.size());
    block.contents.resize(size, is_zeroed ? '\0' : static_cast<char>('a' + ++fills_ % 26));
    if (!is_zeroed) std::memcpy(static_cast<char*>(block.bytes) + kept, block.contents.data() + kept, size - kept);
  }

  void move(size_t id, size_t owner) {
    std::erase(blocks_[blocks_[id].owner].children, id);
    blocks_[id].owner = owner;
    blocks_[owner].children.push_back(id);
  }

  void forget(size_t id) {
    Block& block = blocks_[id];
    while (!block.children.empty()) forget(block.children.back());
    if (block.has_destructor) expected_destroyed_.push_back(address_of(block.bytes));
    block.bytes = nullptr;
    std::erase(blocks_[block.owner].children, id);
  }

  void allocate() {
    const size_t owner = draw(kPlain);
    const size_t size = draw_size();
    const bool is_zeroed = draw_below(2) == 1;
    add((is_zeroed ? rzalloc_size : ralloc_size)(blocks_[owner].bytes, size), kPlain, owner);
    set_size(blocks_.back(), size, is_zeroed);
  }

  void resize() {
    Block& block = blocks_[draw(kPlain)];
    if (block.bytes == nullptr) return;
    const size_t size = draw_size();
    const bool is_zeroed = draw_below(2) == 1;
    const void* owner = blocks_[block.owner].bytes;
    block.bytes = is_zeroed ? rerzalloc_array_size(owner, block.bytes, 1, block.contents.size(), size)
                            : reralloc_size(owner, block.bytes, size);
    set_size(block, size, is_zeroed);
  }

  void append() {
    Block& block = blocks_[draw(kPlain)];
    if (block.bytes == nullptr) return;
    size_t start = draw_below(block.contents.size() + 1);
    const std::string tail(draw_size(), 't');
    block.contents = block.contents.substr(0, start) + tail + '\0';
    auto* text = static_cast<char*>(block.bytes);
    RC_ASSERT(ralloc_asprintf_rewrite_tail(&text, &start, "%s", tail.c_str()));
    RC_ASSERT(start + 1 == block.contents.size());
    block.bytes = text;
  }

  void steal() {
    const size_t id = draw(kMovable);
    const size_t owner = draw(kPlain);
    if (is_under(owner, id)) return;
    ralloc_steal(blocks_[owner].bytes, blocks_[id].bytes);
    move(id, owner);
  }

  void adopt() {
    const size_t from = draw(kPlain);
    const size_t to = draw(kPlain);
    if (to == 0 || is_under(to, from)) return;
    ralloc_adopt(blocks_[to].bytes, blocks_[from].bytes);
    while (!blocks_[from].children.empty()) move(blocks_[from].children.front(), to);
  }

  void free_one() {
    const size_t id = draw(kMovable | kGcChild);
    const Role role = blocks_[id].role;
    (role == kGcChild ? gc_free : role == kLinear ? linear_free_context : ralloc_free)(blocks_[id].bytes);
    if (id != 0) forget(id);
  }

  void set_destructor() {
    Block& block = blocks_[draw(kPlain)];
    if (block.bytes == nullptr) return;
    block.has_destructor = !block.has_destructor;
    ralloc_set_destructor(block.bytes, block.has_destructor ? note_destroyed : nullptr);
  }

  void make_arena() {
    const size_t owner = draw(kPlain);
    const bool is_gc = draw_below(2) == 1;
    void* above = blocks_[owner].bytes;
    add(is_gc ? static_cast<void*>(gc_context(above)) : linear_context(above), is_gc ? kGc : kLinear, owner);
  }

  void allocate_in() {
    if (const size_t arena = draw(kGc | kLinear); arena != 0) allocate_child(arena);
  }

  void allocate_child(size_t arena) {
    const size_t size = draw_size();
    const bool is_zeroed = draw_below(2) == 1;
    if (blocks_[arena].role == kGc) {
      add((is_zeroed ? gc_zalloc_size : gc_alloc_size)(blocks_[arena].bytes, size, 16), kGcChild, arena);
    } else {
      add((is_zeroed ? linear_zalloc_child : linear_alloc_child)(blocks_[arena].bytes, size), kLinearChild, arena);
    }
    set_size(blocks_.back(), size, is_zeroed);
  }

  void sweep() {
    const size_t arena = draw(kGc);
    if (arena == 0) return;
    gc_sweep_start(blocks_[arena].bytes);
    for (const size_t child : std::vector(blocks_[arena].children)) {
      draw_below(2) == 1 ? gc_mark_live(blocks_[arena].bytes, blocks_[child].bytes) : forget(child);
    }
    allocate_child(arena);
    gc_sweep_end(blocks_[arena].bytes);
    size_t left = 0;
    for (const size_t child : blocks_[arena].children) left += blocks_[child].contents.size();
    RC_ASSERT(ralloc_total_size(blocks_[arena].bytes) == left);
  }

  std::vector<Block> blocks_{1};
  std::vector<uintptr_t> expected_destroyed_;
  size_t fills_ = 0;
};

TEST(AgainstAModel, OwnersContentsAndDestructorsAgree) {
  EXPECT_TRUE(rc::check([] {
    Model model;
    for (size_t steps = *rc::gen::inRange<size_t>(0, 200); steps > 0; --steps) model.step();
  }));
}

}  // namespace
}  // namespace shakedown::ralloc_test
