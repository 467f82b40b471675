// A pointer in a block that is reachable from its root, and the finding for one that breaks a rule.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/alloc/header.h"
#include "oracles/finding.h"

namespace shakedown::ownership {

struct Edge {
  const alloc::Header* from;
  size_t offset;
  size_t list_index = 0;  // For a field that owns a list.

  const alloc::Field* field() const;  // Null for a pointer that only the byte scan found.
  bool operator==(const Edge&) const = default;
};

// One by which the owner of a reachable block holds it.
Edge edge_that_holds(const alloc::Header& block, const Edge* other_than = nullptr);

// As in "shader > main > block 3 > sources[1]".
std::string path_of(const Edge& edge);

Finding bad_edge(const char* rule, const Edge& edge, const alloc::Header& target, std::string_view why);

// For a target that is freed, or is not the shader's, or is null as it is not the allocator's.
Finding edge_to_outsider(const Edge& edge, const alloc::Header* target);

}  // namespace shakedown::ownership
