// The walk from a root along its field lists, with the byte scan beside it. It trusts no pointer that it finds.

#pragma once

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
  size_t garbage_bytes = 0;
};

namespace ownership {

// It keeps its tables from one run to the next.
class Walk {
 public:
  // Checks dangling, escape, wrong-owner, unlisted and garbage.
  Survey run(const alloc::Header& root, Swept swept);

  // Memory that holds all that the latest run reached, and the headers.
  std::vector<alloc::Snapshot::Stretch> memory_reached() const;

  // Those that the latest run has met, and for one more check those of the run before.
  alloc::FrozenTrees& frozen_trees() { return frozen_; }

 private:
  void visit_new_blocks(bool are_caches);
  void visit(const alloc::Header& block);
  size_t follow_hold(const alloc::Header& holder, size_t offset, bool is_list);
  void follow_references();
  void count_garbage(const alloc::Header& owner, Swept swept);
  void refuse_part(const Edge& edge, const void* pointer);
  void refuse_reference(const Edge& edge);
  void refuse_unlisted(const Edge& edge);

  alloc::BlockSet reached_;
  size_t visited_ = 0;
  std::vector<Edge> caches_;
  std::vector<const void* const*> references_;  // Only the first `reference_count_`.
  size_t reference_count_ = 0;
  std::vector<const alloc::Header*> owners_of_garbage_;
  alloc::FrozenTrees frozen_;
  Survey survey_;
};

}  // namespace ownership
}  // namespace shakedown
