// Where values are live, as ranges of points along the text of a function. Each block has these steps, and each step
// reads at one point and writes at the next:
//
//   its phis;  each other instruction;  the copies for the phis of its successors;  the branch

#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/ssa/dominance.h"

namespace shakedown::ssa {

// A set of points.
class LiveRange {
 public:
  // Both ends are included.
  void add(uint32_t first, uint32_t last);

  // These take time by the smaller of the two.
  bool overlaps(const LiveRange& other) const;
  void absorb(LiveRange& other);

 private:
  std::map<uint32_t, uint32_t> spans_;  // From first to last. No two touch.
};

// It describes the function as it was when this was made.
class Liveness {
 public:
  explicit Liveness(const Function& function);

  // From its definition to every use that can be reached. A long range may take in points where it is not live.
  LiveRange of_value(const Instruction& definition);

  // Where a phi's incoming value is on its way: from the copy at the end of each predecessor to the phi.
  LiveRange of_incoming(const Phi& phi) const;

 private:
  struct BlockPoints {
    uint32_t first = 0;
    uint32_t copies = 0;
    const Value* live_in = nullptr;  // The latest value that was found to be.

    uint32_t branch() const { return copies + 2; }
    uint32_t last() const { return copies + 3; }
  };

  uint32_t point_of(const Use& use) const;
  uint32_t end_of_loops_around(const Block& block, const Block& outside) const;

  const Dominance& dominance_;
  std::vector<BlockPoints> blocks_;
  std::vector<uint32_t> reads_;  // By instruction.
};

}  // namespace shakedown::ssa
