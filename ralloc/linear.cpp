#include "ralloc/linear.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "ralloc/frozen.h"
#include "ralloc/include/shakedown/ralloc.h"
#include "ralloc/options.h"
#include "ralloc/recorder.h"

namespace shakedown::ralloc {
namespace {

constexpr size_t kDefaultBufferSize = 2048 - sizeof(LinearBuffer) - kRedZone;
constexpr size_t kLargestBufferSize = size_t{1} << 28;

size_t padded(size_t size) { return (std::max<size_t>(size, 1) + 7) & ~size_t{7}; }

void* make_linear_context(const Call& call, void* owner, size_t size, size_t least_buffer_size = 0) {
  const size_t buffer_size = padded(std::clamp(least_buffer_size, kDefaultBufferSize, kLargestBufferSize));
  return allocate(call, call.block_or_null(owner), {size, Kind::kLinearContext, static_cast<uint32_t>(buffer_size)});
}

// The newest is kept at the front, unless the program has used the context as an ordinary owner.
Block* current_buffer(const Block& context) {
  Block* child = context.first_child;
  while (child != nullptr && child->kind != Kind::kLinearBuffer) child = child->next;
  return child;
}

Block* add_buffer(const Call& call, Block& context) {
  const size_t size = (sizeof(LinearBuffer) + context.stride) * (checking ? 2 : 1);
  Block* buffer = call.thread.heap.take(size);
  if (buffer == nullptr) return nullptr;
  new (buffer->bytes()) LinearBuffer{sizeof(LinearBuffer), static_cast<uint32_t>(size)};
  poison(buffer->bytes() + sizeof(LinearBuffer), size - sizeof(LinearBuffer));
  buffer->kind = Kind::kLinearBuffer;
  buffer->made = context.made;
  link(call, *buffer, &context);
  return buffer;
}

bool has_room(const Block& buffer, size_t size) {
  const LinearBuffer& room = LinearBuffer::of(buffer);
  return room.used + padded(size) + (checking ? sizeof(Piece) : 0) <= room.limit;
}

void add_piece(const Call& call, Block& buffer, uint32_t offset, Request request) {
  LinearBuffer& room = LinearBuffer::of(buffer);
  std::byte* place = buffer.bytes() + room.limit - sizeof(Piece);
  unpoison(place, sizeof(Piece));
  auto* piece =
      new (place) Piece{{call.stack(), static_cast<uint32_t>(request.size), request.stride, 0, request.kind}, offset};
  room.limit -= sizeof(Piece);
  std::memset(buffer.bytes() + offset, static_cast<int>(options().fill), request.size);
  if (buffer.owner->state == State::kFrozen) note_trespass(call, Trespass::kAllocate, *buffer.owner);
  if (recording) record_birth(call.thread, Object(buffer, *piece));
}

// A child's size, or with checks off a size that takes in some of the children after it.
size_t extent_of(const Call& call, const void* child) {
  const Block* block = block_at(child);
  const Object object = checking ? object_at(child) : Object();
  if (checking && (!object || !block->is_alive())) call.reject(child);
  if (checking) return object.cell->size;
  const size_t end = block->kind == Kind::kLinearBuffer ? LinearBuffer::of(*block).used : block->size;
  return block->bytes() + end - static_cast<const std::byte*>(child);
}

void* owner_of_linear(const Call& call, void* context) {
  const Block* owner = context == nullptr ? nullptr : call.block(context).owner;
  return owner == nullptr ? nullptr : owner->bytes();
}

void free_linear(const Call& call, void* context) {
  if (context != nullptr) free_tree(call, call.block(context));
}

void steal_linear(const Call& call, void* owner, void* context) {
  if (context != nullptr) move_tree(call, call.block(context), call.block_or_null(owner));
}

}  // namespace

void* allocate_linear(const Call& call, void* context, Request request) {
  Block& owner = call.block(context);
  if (checking && owner.kind != Kind::kLinearContext) call.misuse("a block that is no linear context", Object(owner));
  Block* buffer = current_buffer(owner);
  if (request.size > owner.stride) {
    void* large = allocate(call, &owner, {request.size, Kind::kLinearChild, request.stride});
    if (large != nullptr && buffer != nullptr) place_after(*buffer, block_of(large));
    if (large != nullptr && buffer == nullptr) add_buffer(call, owner);  // So that the search for it stays short.
    return large;
  }
  if (buffer == nullptr || !has_room(*buffer, request.size)) buffer = add_buffer(call, owner);
  if (buffer == nullptr) return nullptr;

  const uint32_t offset = LinearBuffer::of(*buffer).used;
  LinearBuffer::of(*buffer).used += padded(request.size);
  unpoison(buffer->bytes() + offset, padded(request.size));
  if (checking) add_piece(call, *buffer, offset, request);
  return buffer->bytes() + offset;
}

}  // namespace shakedown::ralloc

using namespace shakedown::ralloc;

linear_ctx* linear_context(void* owner) { return static_cast<linear_ctx*>(make_linear_context(Call(), owner, 0)); }

linear_ctx* linear_context_with_opts(void* owner, const linear_opts* options) {
  return static_cast<linear_ctx*>(make_linear_context(Call(), owner, 0, options->min_buffer_size));
}

void* linear_alloc_parent(void* owner, unsigned size) { return make_linear_context(Call(), owner, size); }
void* linear_zalloc_parent(void* owner, unsigned size) {
  return zeroed(make_linear_context(Call(), owner, size), size);
}

void linear_free_context(void* context) { free_linear(Call(), context); }
void linear_free_parent(void* context) { free_linear(Call(), context); }
void ralloc_steal_linear_context(void* owner, void* context) { steal_linear(Call(), owner, context); }
void ralloc_steal_linear_parent(void* owner, void* context) { steal_linear(Call(), owner, context); }
void* ralloc_parent_of_linear_context(void* context) { return owner_of_linear(Call(), context); }
void* ralloc_parent_of_linear_parent(void* context) { return owner_of_linear(Call(), context); }

void* linear_alloc_child(void* context, unsigned size) {
  return allocate_linear(Call(), context, {size, Kind::kLinearChild});
}

void* linear_zalloc_child(void* context, unsigned size) {
  return zeroed(allocate_linear(Call(), context, {size, Kind::kLinearChild}), size);
}

void* linear_alloc_child_array(void* context, size_t size, unsigned count) {
  return allocate_linear(Call(), context, array_of(size, count, Kind::kLinearChild));
}

void* linear_zalloc_child_array(void* context, size_t size, unsigned count) {
  return zeroed(allocate_linear(Call(), context, array_of(size, count, Kind::kLinearChild)), size * count);
}

void* linear_memdup(void* context, const void* bytes, size_t size) {
  void* copy = allocate_linear(Call(), context, {size, Kind::kLinearChild});
  return copy == nullptr || size == 0 ? copy : std::memcpy(copy, bytes, size);
}

void* linear_realloc(void* context, void* child, unsigned size) {
  const Call call;
  const size_t kept = child == nullptr ? 0 : std::min<size_t>(extent_of(call, child), size);
  void* copy = allocate_linear(call, context, {size, Kind::kLinearChild});
  return copy == nullptr || kept == 0 ? copy : std::memcpy(copy, child, kept);
}
