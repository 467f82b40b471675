// Bounds the size of a translation. Loop steps and functions are translated more than once, so it can outgrow its tree.

#pragma once

#include <cstdint>
#include <string>

#include "core/support/limits.h"

namespace shakedown::tree::to_ssa {

// Thrown to give up. tree_to_ssa() makes an `unsupported` of it.
struct Declined {
  std::string why;
};

class Budget {
 public:
  void spend(uint64_t size) {
    spent_ += size;
    if (spent_ <= limits::kExpandedSize) return;
    throw Declined{"the shader expands past the limit of " + std::to_string(limits::kExpandedSize) + " instructions"};
  }

 private:
  uint64_t spent_ = 0;
};

}  // namespace shakedown::tree::to_ssa
