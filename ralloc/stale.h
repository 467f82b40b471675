// Fields that the user has declared stale. Such a field often leads to a dead object that is not yet freed, and whose
// own pointers have gone bad. Hold the Lock.
//
// The walk follows these fields like any other, as telling them apart takes symbols. Only a pointer that would be
// reported is looked at again.

#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "ralloc/reach.h"

namespace shakedown::ralloc {

// On the path to the object at this position of reached().
bool crosses_stale_field(const Reach& reach, uint32_t position);

// What the root reaches by no stale field.
class SoundPaths {
 public:
  explicit SoundPaths(const Reach& reach);

  const std::vector<Reach::Edge>& reached() const { return reached_; }
  std::optional<uint32_t> position_of(const Object& object) const;

 private:
  void add(const Reach::Edge& edge);

  std::vector<Reach::Edge> reached_;
  std::unordered_map<const Cell*, uint32_t> positions_;
};

}  // namespace shakedown::ralloc
