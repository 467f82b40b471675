#include "ralloc/frozen.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <unordered_map>
#include <utility>

#include "ralloc/finding.h"
#include "ralloc/options.h"
#include "ralloc/recorder.h"
#include "ralloc/shared.h"

namespace shakedown::ralloc {
namespace {

constexpr auto kTrespassWords = std::to_array<const char*>({
    "A block was allocated on a frozen owner.",
    "A block was moved to a frozen owner.",
    "A block was moved from a frozen owner.",
    "A frozen block was resized.",
    "A block was freed from a frozen owner.",
    "A frozen block was written to, at offset ",
});

struct Attempt {
  uint64_t thread;
  Trespass trespass;
  Finding finding;
  Block frozen;  // A copy, as it may be gone before the report.
  bool may_be_older = false;

  std::string details() {
    std::string text = std::string("  ") + kTrespassWords[std::to_underlying(trespass)];
    if (trespass != Trespass::kWrite) {
      text += "\n" + describe_stack("called in", *finding.subject);
    } else {
      text += std::to_string(*finding.offset) + ".\n";
    }
    if (may_be_older) text += "  An earlier pass may have done it: raise frozen_kb to search all at every check.\n";
    return text + describe_object("frozen", Object(frozen));
  }
};

class FrozenTrees {
 public:
  void add(const Object& object) {
    const std::byte* bytes = object.bytes();
    if (!positions_.try_emplace(bytes, copies_.size()).second) return;
    copies_.emplace_back(object.cell, bytes, std::vector(bytes, bytes + object.cell->size));
    total_cost_ += copies_.back().cost();
  }

  void remove(uint64_t thread, const Object& object) {
    const auto entry = positions_.extract(object.bytes());
    if (!entry) return;
    Copy& copy = copies_[entry.mapped()];
    compare(thread, copy);
    total_cost_ -= copy.cost();
    if (&copy != &copies_.back()) {
      copy = std::move(copies_.back());
      positions_[copy.original] = entry.mapped();
    }
    copies_.pop_back();
  }

  void compare(uint64_t thread, const std::byte* bytes) {
    if (const auto found = positions_.find(bytes); found != positions_.end()) compare(thread, copies_[found->second]);
  }

  void compare_all(uint64_t thread) {
    for (Copy& copy : copies_) compare(thread, copy);
  }

  // A search of part of the trees cannot name the pass anyway, so it is given far less time than a whole one.
  void compare_for_check(uint64_t thread) {
    constexpr size_t kChecksPerTurn = 256;
    if (is_searched_whole()) return compare_all(thread);
    if (++checks_ % kChecksPerTurn != 0) return;
    for (size_t cost = 0; cost < options().frozen_kb << 10; ++next_) {
      if (next_ >= copies_.size()) next_ = 0;
      compare(thread, copies_[next_]);
      cost += copies_[next_].cost();
    }
  }

  std::vector<Attempt> attempts;

 private:
  struct Copy {
    const Cell* cell;
    const std::byte* original;
    std::vector<std::byte> bytes;

    size_t cost() const { return sizeof(Block) + bytes.size(); }
  };

  bool is_searched_whole() const { return total_cost_ <= options().frozen_kb << 10; }

  void compare(uint64_t thread, Copy& copy) {
    const std::byte* now = copy.original;
    if (copy.bytes.empty() || std::memcmp(now, copy.bytes.data(), copy.bytes.size()) == 0) return;
    const auto offset = std::mismatch(copy.bytes.begin(), copy.bytes.end(), now).second - now;
    std::memcpy(copy.bytes.data(), now, copy.bytes.size());

    const Cell& cell = *copy.cell;
    Attempt attempt = {thread, Trespass::kWrite, {Rule::kFrozen, cell.made, field_offset(cell, offset & ~3)}, {}};
    static_cast<Cell&>(attempt.frozen) = cell;
    attempt.may_be_older = !is_searched_whole();
    attempts.push_back(attempt);
  }

  std::vector<Copy> copies_;
  std::unordered_map<const std::byte*, size_t> positions_;
  size_t total_cost_ = 0;
  size_t checks_ = 0;
  size_t next_ = 0;
};

constinit Shared<FrozenTrees> frozen_trees;

void report_attempt(Attempt& attempt, std::string_view pass) {
  if (report(attempt.finding, pass, [&] { return attempt.details(); }) && recording) {
    record_trespass(attempt.frozen, pass);
  }
}

}  // namespace

void freeze(Block& top) {
  const Lock lock;
  for (Block* block = &top; block != nullptr; block = next_owned(*block, top)) {
    if (block->state != State::kFrozen) block->state = State::kFrozen;  // Other threads may be reading it.
    for_each_object(*block, [](const Object& object) { frozen_trees->add(object); });
  }
}

void thaw(const Thread& thread, Block& block) {
  const Lock lock;
  for_each_object(block, [&](const Object& object) { frozen_trees->remove(thread.number, object); });
  block.state = State::kLive;
}

void note_trespass(const Call& call, Trespass trespass, const Block& frozen) {
  const Finding finding = {Rule::kFrozen, call.stack(), std::nullopt, frozen.made};
  const Lock lock;
  const auto is_same = [&](const Attempt& old) { return old.thread == call.thread.number && old.finding == finding; };
  if (std::ranges::any_of(frozen_trees->attempts, is_same)) return;
  frozen_trees->attempts.push_back({call.thread.number, trespass, finding, frozen});
}

void report_trespasses(const Thread& thread, std::string_view pass) {
  for (const Object& object : thread.reach.frozen()) frozen_trees->compare(thread.number, object.bytes());
  frozen_trees->compare_for_check(thread.number);
  for (Attempt& attempt : frozen_trees->attempts) {
    if (attempt.thread == thread.number) report_attempt(attempt, pass);
  }
  std::erase_if(frozen_trees->attempts, [&](const Attempt& attempt) { return attempt.thread == thread.number; });
}

void report_last_trespasses() {
  frozen_trees->compare_all(0);
  for (Attempt& attempt : std::exchange(frozen_trees->attempts, {})) report_attempt(attempt, kOutsidePasses);
}

}  // namespace shakedown::ralloc
