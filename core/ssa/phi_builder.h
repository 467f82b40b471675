// SSA construction, for anything that is written in several places: phis go on the iterated dominance frontier of the
// writes (Cytron and others, 1991), and only those that some read needs are made.
//
//   1. add_slot() for each thing, with the blocks that write it.
//   2. read() and write() while going through the blocks in order.
//   3. finish(); or next_edge() until there is none, adding each source.
//
// The control flow must not change meanwhile.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/ssa/shader.h"

namespace shakedown::ssa {

class PhiBuilder {
 public:
  using Slot = uint32_t;

  // A source that a phi lacks.
  struct Edge {
    Phi& phi;
    Block& predecessor;
    Value& value;
  };

  explicit PhiBuilder(Function& function, alloc::Site site = alloc::Site::current());

  // How many sources the phis of a slot would have. `readers` are the blocks that read it before they write it. It
  // makes nothing, and stops counting once it is past `limit`.
  size_t count_sources(std::span<Block* const> writers, std::span<Block* const> readers, size_t limit) const;

  Slot add_slot(ValueType type, std::span<Block* const> writers);

  // What the slot holds at the point in `block` that the caller has reached; undefined if nothing was written.
  Value& read(Slot slot, Block& block);
  void write(Slot slot, Block& block, Value& value);

  std::optional<Edge> next_edge();
  void finish();

 private:
  struct OpenEdge {
    Slot slot;
    Phi* phi;
    Block* predecessor;
  };

  static uint64_t key(Slot slot, const Block& block) { return uint64_t{slot} << 32 | block.id(); }
  void add_sites(std::vector<Block*>& sites, std::span<Block* const> writers,
                 FunctionRef<bool(const Block&)> is_new_join) const;
  Block* nearest_site(std::span<Block* const> sites, const Block& block, FunctionRef<bool(const Block&)> counts) const;
  Value* value_in(Slot slot, Block& block);
  Value* value_above(Slot slot, const Block& block);
  Value& place_phi(Slot slot, Block& block);
  Value& undefined(Slot slot);

  Function& function_;
  const Dominance& dominance_;
  alloc::Site site_;
  std::vector<std::vector<Block*>> frontiers_;
  std::vector<ValueType> types_;
  std::vector<Value*> undefined_;
  std::vector<Block*> sites_;  // Slot after slot, the blocks with a write or a phi, in the order of the text.
  std::vector<size_t> first_sites_ = {0};
  std::unordered_map<uint64_t, Value*> values_;  // The latest in each block; null where a phi is due and not yet made.
  std::vector<OpenEdge> open_edges_;
  size_t next_open_edge_ = 0;
};

// As promote_registers(), but the caller finishes `phis`.
void rename_registers(PhiBuilder& phis, Function& function, std::span<Register* const> registers);

}  // namespace shakedown::ssa
