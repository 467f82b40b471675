// What a campaign's cases have reached, beyond their verdicts.

#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace shakedown {

struct Reach {
  struct PassWork {
    uint64_t runs = 0;
    uint64_t changes = 0;
    uint64_t garbage_bytes = 0;
  };

  std::map<std::string, PassWork> passes;
  std::map<std::string, uint64_t> rules;         // The firings of each algebraic rule.
  std::map<std::string, uint64_t> inconclusive;  // Cases, by their cause.

  Reach& operator+=(const Reach& other);
};

}  // namespace shakedown
