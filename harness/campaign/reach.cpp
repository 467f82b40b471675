#include "harness/campaign/reach.h"

namespace shakedown {

Reach& Reach::operator+=(const Reach& other) {
  for (const auto& [name, theirs] : other.passes) {
    PassWork& work = passes[name];
    work.runs += theirs.runs;
    work.changes += theirs.changes;
    work.garbage_bytes += theirs.garbage_bytes;
  }
  for (const auto& [name, firings] : other.rules) rules[name] += firings;
  for (const auto& [cause, cases] : other.inconclusive) inconclusive[cause] += cases;
  return *this;
}

}  // namespace shakedown
