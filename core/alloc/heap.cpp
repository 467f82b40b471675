#include "core/alloc/heap.h"

#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <utility>

#include "core/support/assert.h"

namespace shakedown::alloc {
namespace {

constexpr size_t kRedZone = __has_feature(address_sanitizer) ? 16 : 0;
constexpr size_t kChunkBytes = Chunk::kGranules * kGranule;
constexpr size_t kLargestInSharedChunk = kChunkBytes / 2;
constexpr ptrdiff_t kClaimsOfThread = ptrdiff_t{1} << 32;

// Even an empty block has an address of its own.
size_t footprint(size_t size) {
  return sizeof(Header) + (std::max<size_t>(size + kRedZone, 1) + kGranule - 1) / kGranule * kGranule;
}

// The chunk that one tree is filling. A root takes a lane that is idle, and hands it down to all that it comes to own.
struct Lane {
  Chunk* chunk = nullptr;
  size_t room = 0;
  ptrdiff_t blocks = 0;  // Made in the chunk. They are added to its claims when it is closed.

  bool is_idle() const {
    return chunk == nullptr || chunk->claims.load(std::memory_order_relaxed) + blocks == kClaimsOfThread;
  }
};

struct ThreadHeap {
  std::array<Lane, Header::kLanes> lanes{};
  decltype(slabs)::Cache free_chunks{};
  Chunk* oldest_freed = nullptr;
  Chunk* newest_freed = nullptr;
  size_t freed_bytes = 0;
  int holds = 0;

  void give_up_claims(Chunk& chunk, ptrdiff_t count) {
    if (chunk.claims.fetch_sub(count, std::memory_order_acq_rel) != count) return;
    chunk.freed_before = freed_bytes;
    chunk.next = nullptr;
    (oldest_freed == nullptr ? oldest_freed : newest_freed->next) = &chunk;
    newest_freed = &chunk;
    if (holds == 0) drain_quarantine(kQuarantineBytes);
  }

  void drain_quarantine(size_t age) {
    while (oldest_freed != nullptr && freed_bytes - oldest_freed->freed_before >= age) {
      Chunk& chunk = *std::exchange(oldest_freed, oldest_freed->next);
      slabs.give_back(free_chunks, chunk, chunk.size_class);
    }
  }

  void close(Lane& lane) {
    if (lane.chunk != nullptr) give_up_claims(*lane.chunk, kClaimsOfThread - lane.blocks);
    lane = {};
  }
};

constinit thread_local ThreadHeap heap;

struct BequeathChunks {
  BequeathChunks() = default;
  BequeathChunks(const BequeathChunks&) = delete;
  BequeathChunks& operator=(const BequeathChunks&) = delete;

  ~BequeathChunks() {
    close_chunks();
    heap.drain_quarantine(0);
    slabs.share(heap.free_chunks);
  }
};

// Its first `size` bytes are zero, and all of them are poisoned.
Chunk& take_chunk(size_t size, ptrdiff_t claims) {
  thread_local const BequeathChunks kAtThreadExit;
  const unsigned size_class = size_class_of(size);
  Chunk* chunk = slabs.take(heap.free_chunks, size_class);
  if (chunk == nullptr) fail("out of memory");
  chunk->size_class = size_class;
  chunk->claims.store(claims, std::memory_order_relaxed);
  ASAN_UNPOISON_MEMORY_REGION(chunk->bytes(), size);
  std::memset(chunk->bytes(), 0, size);
  ASAN_POISON_MEMORY_REGION(chunk->bytes(), capacity_of(size_class));
  return *chunk;
}

[[gnu::noinline]] std::byte* take_large(size_t length) {
  SHAKEDOWN_ASSERT(length <= kLargestBlock);
  Chunk& chunk = take_chunk(length, 1);
  chunk.headers.fill(0);
  chunk.used.store(length, std::memory_order_relaxed);
  return chunk.bytes();
}

[[gnu::noinline]] void begin_chunk(Lane& lane) {
  heap.close(lane);
  lane = {&take_chunk(kChunkBytes, kClaimsOfThread), kChunkBytes};
}

std::byte* take_small(size_t length, Lane& lane) {
  if (lane.room < length) begin_chunk(lane);
  Chunk& chunk = *lane.chunk;
  const size_t start = kChunkBytes - lane.room;
  for (size_t granule = start / kGranule; granule < (start + length) / kGranule; granule += kGranule) {
    __builtin_memset_inline(&chunk.headers[granule], static_cast<int>(start / kGranule), kGranule);
  }
  chunk.used.store(start + length, std::memory_order_relaxed);
  lane.room -= length;
  ++lane.blocks;
  return chunk.bytes() + start;
}

// If none is, trees share the last.
unsigned idle_lane() {
  return std::find_if(heap.lanes.begin(), heap.lanes.end() - 1, std::mem_fn(&Lane::is_idle)) - heap.lanes.begin();
}

}  // namespace

void poison_chunks(const Slab& slab) {
  for (size_t index = 0; index < slab.slots; ++index) {
    ASAN_POISON_MEMORY_REGION(slab.slot(index) + sizeof(Chunk), slab.slot_size - sizeof(Chunk));
  }
}

Header& take_memory(size_t size, const Header* owner) {
  const unsigned lane = owner != nullptr ? owner->lane : idle_lane();
  const size_t length = footprint(std::min(size, kLargestBlock));
  std::byte* memory = length > kLargestInSharedChunk ? take_large(length) : take_small(length, heap.lanes[lane]);
  ASAN_UNPOISON_MEMORY_REGION(memory, sizeof(Header) + size);
  Header& block = *reinterpret_cast<Header*>(memory);
  block.size = static_cast<uint32_t>(size);
  block.lane = lane;
  return block;
}

[[clang::no_builtin("memset")]] void Retirement::add(const Header& block) {
  if (kRedZone == 0 && block.size <= kLargestInSharedChunk) {
    // Most blocks are a few granules long, and a call would cost more than filling them.
    for (size_t at = 0; at < block.size; at += kGranule)
      __builtin_memset_inline(block.bytes() + at, std::to_integer<int>(kPoison), kGranule);
  } else {
    std::memset(block.bytes(), std::to_integer<int>(kPoison), block.size);
  }
  ASAN_POISON_MEMORY_REGION(block.bytes(), footprint(block.size) - sizeof(Header));
  static_assert(capacity_of(size_class_of(kLargestInSharedChunk + 1)) >= kChunkBytes, "no chunk is shorter");
  if (std::bit_cast<uintptr_t>(&block) - std::bit_cast<uintptr_t>(chunk_) >= sizeof(Chunk) + kChunkBytes) {
    flush();
    chunk_ = &chunk_of(block);
  }
  heap.freed_bytes += sizeof(Header) + block.size;
  ++blocks_;
}

void Retirement::flush() {
  if (blocks_ > 0) heap.give_up_claims(*chunk_, std::exchange(blocks_, 0));
}

void close_chunks() {
  for (Lane& lane : heap.lanes) heap.close(lane);
}

HoldFreedBlocks::HoldFreedBlocks() { ++heap.holds; }

HoldFreedBlocks::~HoldFreedBlocks() {
  if (--heap.holds == 0) heap.drain_quarantine(kQuarantineBytes);
}

}  // namespace shakedown::alloc
