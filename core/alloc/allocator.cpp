#include "core/alloc/allocator.h"

#include <atomic>
#include <mutex>

#include "core/alloc/audit.h"
#include "core/alloc/heap.h"
#include "core/alloc/listener.h"
#include "core/support/assert.h"

namespace shakedown::alloc {
namespace {

// A serial is a thread's number above a count of that thread's allocations.
constexpr unsigned kCountBits = 40;
constexpr uint64_t kThreadNumbers = uint64_t{1} << 16;

constinit thread_local uint64_t latest_serial = 0;
constinit thread_local Listener* listener = nullptr;

uint64_t next_serial() {
  static std::atomic<uint64_t> threads = 0;
  if (latest_serial == 0) latest_serial = (threads++ % kThreadNumbers) << kCountBits;
  return ++latest_serial;
}

bool on_same_thread(uint64_t serial, uint64_t other) { return serial >> kCountBits == other >> kCountBits; }

// Every root is a child of nobody, in this list.
constinit std::mutex roots_mutex;
constinit Header* first_root = nullptr;

void link_at(Header*& first, Header& block) {
  block.previous = nullptr;
  block.next = std::exchange(first, &block);
  if (block.next != nullptr) block.next->previous = &block;
}

void unlink_from(Header*& first, Header& block) {
  (block.previous != nullptr ? block.previous->next : first) = block.next;
  if (block.next != nullptr) block.next->previous = block.previous;
}

void link(Header& block, Header* owner) {
  block.owner = owner;
  if (owner == nullptr) [[unlikely]] {
    const std::scoped_lock lock(roots_mutex);
    return link_at(first_root, block);
  }
  link_at(owner->first_child, block);
  ++owner->children;
}

void unlink(Header& block) {
  if (block.owner == nullptr) [[unlikely]] {
    const std::scoped_lock lock(roots_mutex);
    return unlink_from(first_root, block);
  }
  unlink_from(block.owner->first_child, block);
  --block.owner->children;
}

Header& alive_block(const void* block) {
  Header* header = find_block(block);
  if (header == nullptr || header->bytes() != block) fail("not a block of the allocator");
  if (!header->is_alive()) fail("use of a freed block");
  return *header;
}

bool refuse(const Header& block, Trespass::Kind kind, Site site) {
  if (block.state != State::kFrozen) return false;
  note_trespass({kind, &block, site});
  return true;
}

void run_destructor(Header& block) {
  if (block.layout == nullptr || block.layout->destroy == nullptr) return;
  for (size_t offset = 0; offset < block.size; offset += block.layout->size) {
    block.layout->destroy(block.bytes() + offset);
  }
}

}  // namespace

[[gnu::flatten]] void* detail::allocate(const void* owner, size_t size, Site site) {
  Header* parent = owner == nullptr ? nullptr : &alive_block(owner);
  // Other threads may be reading a frozen owner, so the block that it is refused is left with none.
  if (parent != nullptr && refuse(*parent, Trespass::Kind::kAllocate, site)) parent = nullptr;
  Header& block = take_memory(size, parent);
  block.made = site;
  block.serial = next_serial();
  block.state = State::kLive;
  link(block, parent);
  if (listener != nullptr) listener->made(block, owner == nullptr ? nullptr : &header_of(owner));
  return block.bytes();
}

void detail::set_layout(void* block, const Layout& layout) { header_of(block).layout = &layout; }

[[gnu::flatten]] void detail::move_block(const void* block, const void* owner, Site site) {
  Header& moving = alive_block(block);
  Header& parent = alive_block(owner);
  if (refuse(moving, Trespass::Kind::kMoveFrom, site) || refuse(parent, Trespass::Kind::kMoveTo, site)) return;
  if (moving.owner == &parent) return;
  for (const Header* above = &parent; above != nullptr; above = above->owner) {
    if (above == &moving) fail("a block cannot own its owner");
    if (moving.first_child == nullptr) break;
  }
  unlink(moving);
  link(moving, &parent);
  moving.moved = site;
}

void move_beside(const Object& sibling, const Object& object, Site site) {
  const Header* owner = alive_block(&sibling).owner;
  SHAKEDOWN_ASSERT(owner != nullptr);
  move_block(&object, owner->bytes(), site);
}

[[gnu::flatten]] void detail::free_block(const void* block, Site site) {
  Header& top = alive_block(block);
  if (refuse(top, Trespass::Kind::kFree, site)) return;
  // Destructors run on the way down and blocks are retired on the way up, with no recursion however deep the tree is.
  Retirement retirement;
  run_destructor(top);
  for (Header* at = &top;;) {
    if (at->first_child != nullptr) {
      at = at->first_child;
      run_destructor(*at);
      continue;
    }
    Header* owner = at->owner;
    unlink(*at);
    at->state = State::kFreed;
    std::construct_at(&at->freed, site);
    if (listener != nullptr) listener->freed(*at);
    retirement.add(*at);
    if (at == &top) return;
    at = owner;
  }
}

void freeze(const Object& root) {
  Header& top = alive_block(&root);
  SHAKEDOWN_ASSERT(top.owner == nullptr && top.state == State::kLive);
  unlink(top);
  freeze_tree(top);
}

Listener::Listener() : outer_(std::exchange(listener, this)) {}
Listener::~Listener() { listener = outer_; }

Moment::Moment() : serial_(next_serial()) {}

bool Moment::precedes(const Header& block) const {
  return block.state != State::kFrozen && on_same_thread(serial_, block.serial) && serial_ < block.serial;
}

std::vector<Header*> roots_of_this_thread() {
  const uint64_t now = next_serial();
  const std::scoped_lock lock(roots_mutex);
  std::vector<Header*> roots;
  for (Header* root = first_root; root != nullptr; root = root->next) {
    if (on_same_thread(root->serial, now)) roots.push_back(root);
  }
  return roots;
}

std::vector<Header*> roots_made_since(const Moment& start) {
  const std::scoped_lock lock(roots_mutex);
  std::vector<Header*> roots;
  for (Header* root = first_root; root != nullptr; root = root->next) {
    if (start.precedes(*root)) roots.push_back(root);
  }
  return roots;
}

}  // namespace shakedown::alloc
