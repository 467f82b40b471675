// First it follows what each block holds, which must be a child of that block. Then each reference must lead to a block
// that was reached, or to a frozen one. A child that was not reached is garbage.
//
// It runs after every pass that changes anything, and reads no byte of a block before it knows that the block is alive.
// So this file is built without the sanitizers.

#include "oracles/ownership/walk.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/alloc/heap.h"
#include "core/types/value_type.h"
#include "oracles/ownership/describe.h"

namespace shakedown::ownership {
namespace {

using alloc::Header;

constexpr size_t kWord = sizeof(void*);

// A sum over pairs of words, each mixed with its own address. The bytes past a block's end, up to a granule's, are
// zero. It leaves out the words, among the first 64, whose bits are set in `skipped`.
uint64_t hash_of(const Header& block, uint64_t skipped) {
  using Word [[gnu::may_alias]] = uint64_t;
  const auto* end = reinterpret_cast<const Word*>(block.bytes() + block.size);
  uint64_t hash = 0;
  for (const auto* pair = reinterpret_cast<const Word*>(block.bytes()); pair < end; pair += 2, skipped >>= 2) {
    const uint64_t first = ((skipped & 1) != 0 ? 0 : pair[0]) ^ std::rotl(std::bit_cast<uint64_t>(pair), 24);
    const uint64_t second = (skipped & 2) != 0 ? 0 : pair[1];
    const __uint128_t product = __uint128_t{first ^ 0x9e3779b97f4a7c15} * (second ^ 0xd6e8feb86659fd93);
    hash += static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }
  return hash;
}

// Who made the block does not matter: it is the sweep that is wrong.
[[gnu::noinline]] Finding survivor_of_sweep(const Header& block) {
  return {"ownership", "garbage", "",
          fmt::format("{}\nis owned by  {}\nNothing holds it, and yet it has survived a sweep.", describe(block),
                      chain_of_owners(block))};
}

bool is_owned_by(const Header& root, const Header& block) {
  const Header* above = &block;
  while (above != nullptr && above != &root) above = above->owner;
  return above == &root;
}

}  // namespace

const void*& Walk::recent_like(const void* pointer) {
  return recent_[(std::bit_cast<uintptr_t>(pointer) >> 5) % recent_.size()];
}

void Walk::settle_claims() {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
  for (size_t next = 0; next < claims_.size(); ++next) {
    const Claim claim = claims_[next];
    const Header& part = alloc::header_of(claim.pointer);
    if (alloc::find_block(claim.pointer) != &part || part.owner != claim.holder || !part.is_alive() ||
        reached_.contains(part)) [[unlikely]] {
      return refuse_part(claim);
    }
    reached_.insert(part);
    part_counts_.push_back(0);
    ++part_counts_[alloc::BlockSet::position_of(*claim.holder)];
    recent_like(claim.pointer) = claim.pointer;

    if (claim.list_place > 0 && part.pointer_at(0) != nullptr)
      claims_.push_back({part.pointer_at(0), claim.holder, claim.offset, claim.list_place + 1});
  }
  claims_.clear();
}

void Walk::visit(const Header& block) {
  const alloc::Layout& layout = *block.layout;
  const uint64_t unlisted_words = bit_mask(layout.size / kWord) & ~layout.listed_words;
  const uint32_t end = layout.field_count == 0 && unlisted_words == 0 ? 0 : block.size;
  for (uint32_t element = 0; element < end; element += layout.size) {
    const auto first_of = [&](uint64_t words) -> uint32_t { return element + std::countr_zero(words) * kWord; };
    for (uint64_t words = layout.holding_words & ~layout.cache_words; words != 0; words &= words - 1) {
      const void* pointer = block.pointer_at(first_of(words));
      const bool is_list = (words & -words & layout.list_words) != 0;
      if (pointer != nullptr) claims_.push_back({pointer, &block, first_of(words), is_list ? 1U : 0U});
    }
    for (uint64_t words = layout.cache_words; words != 0; words &= words - 1) {
      if (const void* pointer = block.pointer_at(first_of(words)))
        caches_.push_back({pointer, &block, first_of(words), 0});
    }
    for (uint64_t words = layout.referring_words; words != 0; words &= words - 1) {
      const void* pointer = block.pointer_at(first_of(words));
      if ((recent_like(pointer) != pointer) & (pointer != nullptr)) {
        recent_like(pointer) = pointer;
        references_.push_back(reinterpret_cast<const void* const*>(block.bytes() + first_of(words)));
      }
    }
    for (uint64_t words = unlisted_words; words != 0; words &= words - 1) {
      const void* pointer = block.pointer_at(first_of(words));
      if (alloc::slabs.may_hold(pointer) && alloc::find_block(pointer) != nullptr) [[unlikely]] {
        refuse_unlisted({&block, first_of(words)});
      }
    }
  }
}

[[gnu::flatten]] void Walk::reach_all(bool are_caches) {
  for (settle_claims(); visited_ < reached_.size() && !survey_.finding; settle_claims()) {
    for (; visited_ < reached_.size(); ++visited_) {
      const Header& block = reached_[visited_];
      if (const uint64_t skipped = block.layout->cache_words; !are_caches) {
        survey_.fingerprint +=
            skipped == 0 ? hash_of(block, 0) : hash_of(block, skipped);  // The first is the fast one.
      }
      visit(block);
    }
  }
}

void Walk::follow_references() {
  for (const void* const* reference : references_) {
    const Header* target = alloc::find_block(*reference);
    if (target != nullptr && reached_.contains(*target)) continue;
    if (target == nullptr || target->state != alloc::State::kFrozen) {
      const Header& from = *alloc::find_block(static_cast<const void*>(reference));
      return refuse_reference(
          {&from, static_cast<size_t>(reinterpret_cast<const std::byte*>(reference) - from.bytes())});
    }
    frozen_.add_tree_of(*target);
  }
}

void Walk::count_garbage(Swept swept) {
  for (size_t position = 0; position < reached_.size() && !survey_.finding; ++position) {
    const Header& owner = reached_[position];
    size_t unreached = owner.children - part_counts_[position];
    for (const Header* child = owner.first_child; unreached > 0 && child != nullptr && !survey_.finding;
         child = child->next) {
      if (reached_.contains(*child)) continue;
      --unreached;
      survey_.has_garbage = true;
      for (const Header* block = child; block != nullptr; block = alloc::next_owned(*block, *child)) {
        survey_.garbage_bytes += block->size;
      }
      if (swept == Swept::kYes) survey_.finding = survivor_of_sweep(*child);
    }
  }
}

Survey Walk::run(const Header& root, Swept swept) {
  reached_.clear();
  claims_.clear();
  references_.clear();
  recent_.fill(nullptr);
  visited_ = 0;
  survey_ = {};

  reached_.insert(root);
  part_counts_.assign(1, 0);
  reach_all(/*are_caches=*/false);
  survey_.blocks = reached_.size();
  while (!caches_.empty()) {
    if (!survey_.finding) claims_.push_back(caches_.back());
    caches_.pop_back();
    reach_all(/*are_caches=*/true);
  }
  if (!survey_.finding) follow_references();
  count_garbage(swept);
  return std::move(survey_);
}

std::vector<alloc::Snapshot::Stretch> Walk::memory_reached() const {
  std::vector<const alloc::Chunk*> chunks(reached_.size());
  std::array<const alloc::Chunk*, 256> recent{};  // It spares the sort most of the repeats.
  size_t count = 0;
  for (size_t position = 0; position < reached_.size(); ++position) {
    const alloc::Chunk* chunk = chunks[count] = &alloc::chunk_of(reached_[position]);
    count += std::exchange(recent[(std::bit_cast<uintptr_t>(chunk) >> 12) % recent.size()], chunk) != chunk ? 1 : 0;
  }
  chunks.resize(count);
  std::ranges::sort(chunks);
  chunks.erase(std::ranges::unique(chunks).begin(), chunks.end());
  std::vector<alloc::Snapshot::Stretch> stretches(chunks.size());
  std::ranges::transform(chunks, stretches.begin(), &alloc::Chunk::used_bytes);
  return stretches;
}

[[gnu::noinline]] void Walk::refuse_part(const Claim& claim) {
  if (survey_.finding) return;
  const Edge edge = claim.edge();
  const Header* target = alloc::find_block(claim.pointer);
  if (target == nullptr || !target->is_alive()) {
    survey_.finding = edge_to_outsider(edge, target);
  } else if (target->owner != edge.from || target->bytes() != claim.pointer) {
    survey_.finding =
        bad_edge("wrong-owner", edge, *target, "It will outlive its holder, or be freed or swept from under it.");
  } else {
    survey_.finding = bad_edge("wrong-owner", edge, *target,
                               fmt::format("It is held twice: also as {}.", path_of(edge_that_holds(*target, &edge))));
  }
}

[[gnu::noinline]] void Walk::refuse_reference(const Edge& edge) {
  const Header* target = alloc::find_block(edge.from->pointer_at(edge.offset));
  survey_.finding = target != nullptr && target->is_alive() && is_owned_by(reached_[0], *target)
                        ? bad_edge("dangling", edge, *target, "Nothing holds it, so the next sweep will free it.")
                        : edge_to_outsider(edge, target);
}

[[gnu::noinline]] void Walk::refuse_unlisted(const Edge& edge) {
  if (survey_.finding) return;
  const Header& target = *alloc::find_block(edge.from->pointer_at(edge.offset));
  const std::string why = fmt::format(
      "The field list of {} does not name this pointer, so clones and sweeps will miss it.", type_name(*edge.from));
  survey_.finding = target.is_alive() ? bad_edge("unlisted", edge, target, why) : edge_to_outsider(edge, &target);
}

}  // namespace shakedown::ownership
