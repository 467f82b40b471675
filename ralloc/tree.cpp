#include "ralloc/tree.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "ralloc/check.h"
#include "ralloc/frozen.h"
#include "ralloc/leaks.h"
#include "ralloc/options.h"
#include "ralloc/recorder.h"

namespace shakedown::ralloc {
namespace {

// With checks on, a resized block moves even if it need not, so that a pointer to it dangles on every run. Past this
// size it does not, or a growing string would take quadratic time.
constexpr size_t kLargestAlwaysMoved = 4096;

void unlink(Block& block) {
  if (block.owner == nullptr) return checking ? remove_root(block) : void();
  (block.previous != nullptr ? block.previous->next : block.owner->first_child) = block.next;
  if (block.next != nullptr) block.next->previous = block.previous;
  block.owner = block.previous = nullptr;
}

bool is_frozen(const Block* block) { return block != nullptr && block->state == State::kFrozen; }

void fill(const Block& block, size_t from) {
  if (from < block.size) std::memset(block.bytes() + from, static_cast<int>(options().fill), block.size - from);
}

void retire(const Call& call, Block& block, const Stack* freed) {
  if (checking && block.state == State::kFrozen) thaw(call.thread, block);
  if (checking && block.is_checked) forget_checked_root(block);
  block.state = State::kFreed;
  block.freed = freed;
  return checking ? call.thread.heap.hold(block) : call.thread.heap.reuse(block);
}

// Gives `moved` the place of `block` in the tree.
void replace(Block& block, Block& moved) {
  moved.owner = block.owner;
  moved.first_child = block.first_child;
  moved.next = block.next;
  moved.destructor = block.destructor;
  moved.generation = block.generation;
  for (Block* child = moved.first_child; child != nullptr; child = child->next) child->owner = &moved;
  if (block.owner == nullptr) return checking ? replace_root(block, moved) : void();
  moved.previous = block.previous;
  (block.previous != nullptr ? block.previous->next : block.owner->first_child) = &moved;
  if (block.next != nullptr) block.next->previous = &moved;
}

void check_move(const Call& call, Block& top, Block* owner) {
  for (const Block* above = owner; above != nullptr; above = above->owner) {
    if (above == &top) call.misuse("a block, and an owner that is or belongs to that block", Object(top));
    if (top.first_child == nullptr) break;
  }
  if (owner == top.owner) return;
  if (is_frozen(owner)) note_trespass(call, Trespass::kMoveTo, *owner);
  if (!is_frozen(&top) || !is_frozen(top.owner)) return;
  note_trespass(call, Trespass::kMoveFrom, top);
  for (Block* block = &top; block != nullptr; block = next_owned(*block, top)) {
    if (is_frozen(block)) thaw(call.thread, *block);
  }
}

}  // namespace

void link(const Call& call, Block& block, Block* owner) {
  block.owner = owner;
  block.previous = nullptr;
  block.next = owner == nullptr ? nullptr : std::exchange(owner->first_child, &block);
  if (block.next != nullptr) block.next->previous = &block;
  if (owner == nullptr && checking) add_root(call.thread, block);
}

void* allocate(const Call& call, Block* owner, Request request) {
  Block* block = call.thread.heap.take(request.size);
  if (block == nullptr) return nullptr;
  block->kind = request.kind;
  block->stride = request.stride;
  block->made = call.stack();
  link(call, *block, owner);
  if (checking) {
    fill(*block, 0);
    if (is_frozen(owner)) note_trespass(call, Trespass::kAllocate, *owner);
    if (recording) record_birth(call.thread, Object(*block));
  }
  return block->bytes();
}

void* resize(const Call& call, Block& block, Request request) {
  if (request.size > kLargestSize) return nullptr;
  const bool must_move = checking && (request.size <= kLargestAlwaysMoved || is_frozen(&block));
  const bool stays = !must_move && class_for(request.size) == class_for(block.size);
  Block* resized = stays ? &block : call.thread.heap.take(request.size);
  if (resized == nullptr) return nullptr;

  const Stack* stack = call.stack();
  const size_t kept = std::min<size_t>(block.size, request.size);
  if (is_frozen(&block)) note_trespass(call, Trespass::kResize, block);
  if (recording) record_resize(call.thread, block);
  if (stays) {
    fit(block, request.size);
  } else {
    std::memcpy(resized->bytes(), block.bytes(), kept);
    replace(block, *resized);
    retire(call, block, stack);
  }
  resized->made = stack;
  resized->kind = request.kind;
  resized->stride = request.stride;
  if (checking) fill(*resized, kept);
  if (recording) record_birth(call.thread, Object(*resized));
  return resized->bytes();
}

void* zeroed(void* bytes, size_t size) { return bytes == nullptr ? nullptr : std::memset(bytes, 0, size); }

// There is no recursion, however deep the tree is, and it is whole whenever a destructor runs, as that may change it.
void free_tree(const Call& call, Block& top) {
  const Stack* stack = call.stack();
  if (is_frozen(&top) && is_frozen(top.owner)) note_trespass(call, Trespass::kFree, top);
  if (recording) record_free(call.thread, top);
  unlink(top);
  for (Block* at = &top; at != nullptr;) {
    if (at->first_child != nullptr) {
      at = at->first_child;
    } else if (at->destructor != nullptr) {
      std::exchange(at->destructor, nullptr)(at->bytes());
      if (checking && !at->is_alive()) call.reject(at->bytes());
    } else {
      Block* owner = at->owner;
      unlink(*at);
      at->owner = owner;  // For reports.
      retire(call, *at, stack);
      at = at == &top ? nullptr : owner;
    }
  }
}

void move_tree(const Call& call, Block& top, Block* owner) {
  if (checking) check_move(call, top, owner);
  if (owner == nullptr && top.owner == nullptr) return;
  unlink(top);
  link(call, top, owner);
}

void place_after(Block& sibling, Block& block) {
  unlink(block);
  block.owner = sibling.owner;
  block.previous = &sibling;
  block.next = std::exchange(sibling.next, &block);
  if (block.next != nullptr) block.next->previous = &block;
}

}  // namespace shakedown::ralloc
