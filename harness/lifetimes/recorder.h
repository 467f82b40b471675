// Follows every block that this thread makes, from step to step, and keeps their record. It knows the allocator, and
// nothing of the IRs.
//
// Within a step it only logs. At the end, the headers of the blocks that were freed are still there to be read, and
// those that have become part of a frozen tree are left out: which shader first needs a built-in is an accident.

#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/alloc/heap.h"
#include "core/alloc/listener.h"
#include "harness/lifetimes/record.h"

namespace shakedown::lifetimes {

class Recorder final : alloc::Listener {
 public:
  // Ends a step, which is all that has happened since the last one. What `roots` do not hold is garbage, and after a
  // step that `sweeps` there should be none. Says whether it is safe to run another.
  bool end_step(std::string_view name, std::span<const alloc::Object* const> roots, bool sweeps = false);

  // The blocks that are left end in `freed`, which is kNever or kCutShort.
  Record finish(std::string_view freed);

 private:
  struct Event {
    const alloc::Header* block;
    const alloc::Header* refused_by;  // A frozen owner.
    bool is_birth;
  };

  static constexpr size_t kReachable = SIZE_MAX;

  // Steps go by their positions in the record.
  struct Followed {
    const alloc::Header* block;
    Site* site;
    uint32_t size;
    size_t born;
    uint64_t birth_time;
    const std::string* owner = nullptr;
    size_t unreachable = kReachable;
    bool has_breach = false;
  };

  void made(const alloc::Header& block, const alloc::Header* owner) override;
  void freed(const alloc::Header& block) override;

  size_t position_of(std::string_view step);
  bool replay_events(size_t step);
  void follow(const Event& birth, size_t step);
  void note_owner(Followed& followed);
  void note_breach(Followed& followed, std::string_view rule, size_t step);
  void note_end(const Followed& followed, std::string_view freed);
  const std::string& name_of(const alloc::Layout* layout);

  Record record_;
  std::optional<alloc::HoldFreedBlocks> hold_{std::in_place};
  std::vector<Event> events_;
  std::vector<Followed> followed_;
  uint64_t allocated_ = 0;
  uint64_t time_ = 0;  // The steps so far that changed memory.

  const std::string no_owner_{kNoOwner};
  std::map<const alloc::Layout*, std::string> type_names_;
  std::map<std::pair<const char*, const alloc::Layout*>, Site*> sites_;
};

}  // namespace shakedown::lifetimes
