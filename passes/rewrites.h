// Lets the harness stop a pass after its first few rewrites, and so find the one that went wrong. The pass asks
// may_rewrite().

#pragma once

#include <cstdint>
#include <string_view>

#include "shakedown/pass.h"

namespace shakedown {

// How often this thread has asked.
uint64_t rewrites_asked();

// While it lives, only the next `count` rewrites on this thread are allowed.
class RewriteLimit {
 public:
  explicit RewriteLimit(uint64_t count);
  ~RewriteLimit();
  RewriteLimit(const RewriteLimit&) = delete;
  RewriteLimit& operator=(const RewriteLimit&) = delete;

  std::string_view last_allowed() const;
};

}  // namespace shakedown
