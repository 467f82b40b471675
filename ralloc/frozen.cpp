#include "ralloc/frozen.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <string>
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
    if (copies_.try_emplace(bytes, object, std::vector(bytes, bytes + object.cell->size)).second) {
      total_cost_ += cost_of(object);
    }
  }

  void remove(uint64_t thread, const Object& object) {
    compare(thread, object.bytes());
    if (copies_.erase(object.bytes()) != 0) total_cost_ -= cost_of(object);
  }

  void compare(uint64_t thread, const std::byte* bytes) {
    if (const auto found = copies_.find(bytes); found != copies_.end()) compare(thread, found->second);
  }

  // Goes on from where the last call stopped.
  void compare_some(uint64_t thread, size_t budget) {
    auto at = copies_.upper_bound(last_compared_);
    for (size_t cost = 0; cost < std::min(budget, total_cost_); ++at) {
      if (at == copies_.end()) at = copies_.begin();
      compare(thread, at->second);
      cost += cost_of(at->second.object);
      last_compared_ = at->first;
    }
  }

  std::vector<Attempt> attempts;

 private:
  struct Copy {
    Object object;
    std::vector<std::byte> bytes;
  };

  static size_t cost_of(const Object& object) { return sizeof(Block) + object.cell->size; }

  void compare(uint64_t thread, Copy& copy) {
    const std::byte* now = copy.object.bytes();
    if (copy.bytes.empty() || std::memcmp(now, copy.bytes.data(), copy.bytes.size()) == 0) return;
    const auto offset = std::mismatch(copy.bytes.begin(), copy.bytes.end(), now).second - now;
    std::memcpy(copy.bytes.data(), now, copy.bytes.size());

    const Cell& cell = *copy.object.cell;
    Attempt attempt = {thread, Trespass::kWrite, {Rule::kFrozen, cell.made, field_offset(cell, offset & ~3)}, {}};
    static_cast<Cell&>(attempt.frozen) = cell;
    attempt.may_be_older = total_cost_ > options().frozen_kb << 10;
    attempts.push_back(attempt);
  }

  std::map<const std::byte*, Copy> copies_;
  size_t total_cost_ = 0;
  const std::byte* last_compared_ = nullptr;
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

void report_trespasses(const Thread& thread, std::string_view pass, std::vector<const std::byte*> pointed_to) {
  std::ranges::sort(pointed_to);
  pointed_to.erase(std::ranges::unique(pointed_to).begin(), pointed_to.end());
  for (const std::byte* bytes : pointed_to) frozen_trees->compare(thread.number, bytes);
  frozen_trees->compare_some(thread.number, options().frozen_kb << 10);
  for (Attempt& attempt : frozen_trees->attempts) {
    if (attempt.thread == thread.number) report_attempt(attempt, pass);
  }
  std::erase_if(frozen_trees->attempts, [&](const Attempt& attempt) { return attempt.thread == thread.number; });
}

void report_last_trespasses() {
  frozen_trees->compare_some(0, SIZE_MAX);
  for (Attempt& attempt : std::exchange(frozen_trees->attempts, {})) report_attempt(attempt, kOutsidePasses);
}

}  // namespace shakedown::ralloc
