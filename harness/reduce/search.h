// What every shrinker shares: the smallest input so far, the question that each candidate is asked, and when to stop.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "core/support/function_ref.h"

namespace shakedown::reduce {

// Whether a candidate still shows what is being looked for.
using Predicate = FunctionRef<bool(std::string_view candidate)>;

class Search {
 public:
  // `original` is taken to satisfy the predicate, which must outlive the search. `should_stop` may be empty.
  Search(std::string original, Predicate predicate, std::function<bool()> should_stop);

  const std::string& best() const { return best_; }
  bool is_stopped() const { return should_stop_ && should_stop_(); }

  // Makes the candidate the best, if it satisfies the predicate. No candidate is asked about twice, so no search can go
  // round in a circle.
  bool attempt(std::string candidate);

 private:
  std::string best_;
  Predicate predicate_;
  std::function<bool()> should_stop_;
  std::unordered_set<size_t> seen_;
};

enum class Pace : bool {
  kHalving,   // All the edits at once, then each half, and so on down to one.
  kOneByOne,  // For edits that exclude each other, or seldom work.
};

// Goes through a list of edits, and says whether any was taken. `count` draws the list up, at the start and after each
// success. `attempt` tries some neighbours in it together.
bool try_edits(Pace pace, FunctionRef<bool()> is_stopped, FunctionRef<size_t()> count,
               FunctionRef<bool(size_t first, size_t size)> attempt);

}  // namespace shakedown::reduce
