// The walk from a root along its field lists, with the byte scan beside it. It trusts no pointer that it finds.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/alloc/block_set.h"
#include "core/alloc/frozen.h"
#include "core/alloc/snapshot.h"
#include "oracles/finding.h"
#include "oracles/ownership/edge.h"

namespace shakedown {

enum class Swept : bool { kNo, kYes };

struct Survey {
  std::optional<Finding> finding;  // If there is one, nothing else here holds, and the IR is not safe to read.
  uint64_t fingerprint = 0;        // Of the addresses and bytes of all that is reachable, caches apart.
  size_t blocks = 0;               // That are reachable, caches apart.
  size_t garbage_bytes = 0;
  bool has_garbage = false;
};

namespace ownership {

// It keeps its tables from one run to the next.
class Walk {
 public:
  // Checks dangling, escape, wrong-owner, unlisted and garbage.
  Survey run(const alloc::Header& root, Swept swept);

  // Memory that holds all that the latest run reached, and the headers.
  std::vector<alloc::Snapshot::Stretch> memory_reached() const;

  // Those that the runs have met.
  alloc::FrozenTrees& frozen_trees() { return frozen_; }

 private:
  // A pointer that should lead to a part of the holder.
  struct Claim {
    const void* pointer;
    const alloc::Header* holder;
    uint32_t offset;
    uint32_t list_place;  // From 1 in a list, and otherwise 0.

    Edge edge() const { return {holder, offset, list_place > 0 ? list_place - 1 : 0}; }
  };

  void reach_all(bool are_caches);
  void settle_claims();
  void visit(const alloc::Header& block);
  const void*& recent_like(const void* pointer);
  void follow_references();
  void count_garbage(Swept swept);
  void refuse_part(const Claim& claim);
  void refuse_reference(const Edge& edge);
  void refuse_unlisted(const Edge& edge);

  alloc::BlockSet reached_;
  std::vector<uint32_t> part_counts_;  // By position in `reached_`.
  size_t visited_ = 0;
  std::vector<Claim> claims_;
  std::vector<Claim> caches_;
  std::vector<const void* const*> references_;
  std::array<const void*, 1024> recent_{};  // Pointers that were reached or are in `references_`. Most come again soon.
  alloc::FrozenTrees frozen_;
  Survey survey_;
};

}  // namespace ownership
}  // namespace shakedown
