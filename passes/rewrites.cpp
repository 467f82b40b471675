#include "passes/rewrites.h"

namespace shakedown {
namespace {

struct Rewrites {
  uint64_t asked = 0;
  uint64_t limit = UINT64_MAX;
  std::string_view last_allowed = {};
};

constinit thread_local Rewrites rewrites;

}  // namespace

bool may_rewrite(std::string_view operation) {
  if (rewrites.asked++ >= rewrites.limit) return false;
  rewrites.last_allowed = operation;
  return true;
}

uint64_t rewrites_asked() { return rewrites.asked; }

RewriteLimit::RewriteLimit(uint64_t count) {
  rewrites.limit = rewrites.asked + count;
  rewrites.last_allowed = {};
}

RewriteLimit::~RewriteLimit() { rewrites.limit = UINT64_MAX; }

std::string_view RewriteLimit::last_allowed() const { return rewrites.last_allowed; }

}  // namespace shakedown
