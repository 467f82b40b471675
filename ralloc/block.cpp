#include "ralloc/block.h"

#include <algorithm>
#include <array>
#include <utility>

namespace shakedown::ralloc {

static_assert(sizeof(Block) == 64 && sizeof(Piece) % 8 == 0);

constinit Slabs slabs;
constinit std::atomic<uintptr_t> start_of_slabs = UINTPTR_MAX;
constinit std::atomic<uintptr_t> end_of_slabs = 0;

Object piece_at(Block& buffer, const void* address) {
  if (LinearBuffer::of(buffer).limit > buffer.size) return {};  // Another thread is just now taking this slot.
  const auto offset = static_cast<uint32_t>(static_cast<const std::byte*>(address) - buffer.bytes());
  const std::span<Piece> pieces = LinearBuffer::pieces_of(buffer);
  const auto piece = std::ranges::lower_bound(pieces, offset, std::ranges::greater(), &Piece::offset);
  if (piece == pieces.end() || offset - piece->offset >= std::max(piece->size, 1U)) return {};
  return {buffer, *piece};
}

const char* noun_of(const Cell& cell) {
  static constexpr std::array kNouns = {"block",          "array",        "string",       "gc child",
                                        "linear context", "linear child", "linear buffer"};
  return cell.kind == Kind::kBlock && cell.size == 0 ? "context" : kNouns[std::to_underlying(cell.kind)];
}

}  // namespace shakedown::ralloc
