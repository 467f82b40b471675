// What a root can reach, with no knowledge of types: every aligned word that points into a block is taken for a
// pointer.
//
// It cannot see a pointer that is unaligned or disguised, nor follow one through memory that is not ralloc's.

#pragma once

#include <cstdint>
#include <vector>

#include "ralloc/block.h"
#include "ralloc/snapshot.h"

namespace shakedown::ralloc {

// Text is not searched for pointers.
inline uint32_t size_to_scan(const Cell& cell) { return cell.kind == Kind::kString ? 0 : cell.size; }

class Reach {
 public:
  static constexpr uint32_t kNoHolder = UINT32_MAX;

  // An object, and the word that led to it.
  struct Edge {
    Object target;
    uint32_t holder;  // Its position in reached().
    uint32_t offset;
  };

  // Most passes change nothing. If all that the last walk read is as it was, its results stand, and this
  // returns false.
  bool update(const Object& root);

  // The tree is this block and all that it owns.
  Block& top() const { return *top_; }

  // Breadth first, so the path to each is a shortest one.
  const std::vector<Edge>& reached() const { return reached_; }

  // Pointers to what is freed or outside the tree. One to an owner of the tree or to a frozen object is safe.
  const std::vector<Edge>& strays() const { return strays_; }

  // The frozen objects outside the tree that it points to, each once.
  const std::vector<Object>& frozen() const { return frozen_; }

  bool was_reached(const Cell& cell) const { return cell.mark == owner_mark_ + 1; }

  // Whether it was reached, or owns something that was.
  bool needs(const Cell& cell) const { return cell.mark - owner_mark_ < 2; }

 private:
  void walk();
  void scan(uint32_t position);
  void visit(const Edge& edge);
  bool claim(Block& block);
  bool is_above_top(const Block& block) const;

  Object root_;
  Block* top_ = nullptr;
  uint32_t owner_mark_ = 0;  // One more is the mark of what was reached.
  std::vector<Edge> reached_;
  std::vector<Edge> strays_;
  std::vector<Object> frozen_;
  Snapshot read_;
};

}  // namespace shakedown::ralloc
