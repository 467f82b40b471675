#include "harness/reduce/search.h"

#include <algorithm>
#include <utility>

namespace shakedown::reduce {

Search::Search(std::string original, Predicate predicate, std::function<bool()> should_stop)
    : best_(std::move(original)), predicate_(predicate), should_stop_(std::move(should_stop)) {
  seen_.insert(std::hash<std::string>()(best_));
}

bool Search::attempt(std::string candidate) {
  if (is_stopped() || !seen_.insert(std::hash<std::string>()(candidate)).second || !predicate_(candidate)) return false;
  best_ = std::move(candidate);
  return true;
}

bool try_edits(Pace pace, FunctionRef<bool()> is_stopped, FunctionRef<size_t()> count,
               FunctionRef<bool(size_t first, size_t size)> attempt) {
  bool has_taken = false;
  size_t edits = count();
  for (size_t size = pace == Pace::kHalving ? edits : 1; edits > 0; size = (std::min(size, edits) + 1) / 2) {
    for (size_t first = 0; first < edits;) {
      if (is_stopped()) return has_taken;
      if (attempt(first, std::min(size, edits - first))) {
        has_taken = true;
        edits = count();
      } else {
        first += size;
      }
    }
    if (size == 1) break;
  }
  return has_taken;
}

}  // namespace shakedown::reduce
