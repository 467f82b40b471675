// The invocations of a group take turns, each running from one barrier to the next.
//
// The interpreter cannot be paused, so each turn starts from the top. Up to the barrier where it last stopped, an
// invocation is given the values that it loaded before, and its stores are dropped.

#include "harness/piglit/dispatch.h"

#include <array>
#include <vector>

#include "core/support/assert.h"
#include "oracles/interpreter/place_table.h"

namespace shakedown::piglit {
namespace {

using interpreter::Place;
using interpreter::Scalar;
using Triple = std::array<uint32_t, 3>;

uint64_t volume_of(const Triple& size) { return uint64_t{size[0]} * size[1] * size[2]; }

Triple position_in(const Triple& size, uint64_t index) {
  return {static_cast<uint32_t>(index % size[0]), static_cast<uint32_t>(index / size[0] % size[1]),
          static_cast<uint32_t>(index / size[0] / size[1])};
}

struct Grid {
  Triple groups;
  Triple group_size;
};

class WorkGroup : interpreter::CommonMemory {
 public:
  WorkGroup(StageRunner& runner, const Grid& grid, Triple id)
      : runner_(runner), grid_(grid), id_(id), members_(volume_of(grid.group_size)) {}

  void run(Buffers& buffers) {
    for (bool is_waiting = true; is_waiting; ++round_) {
      is_waiting = false;
      for (index_ = 0; index_ < members_.size(); ++index_) {
        if (members_[index_].has_finished) continue;
        barriers_ = replayed_ = 0;
        const auto inputs = [this](const Place& place, ValueType /*type*/) { return Scalar::exact(built_in(place)); };
        if (runner_.run(buffers, inputs, this).is_defined()) members_[index_] = {{}, true};
        is_waiting |= !members_[index_].has_finished;
      }
    }
  }

 private:
  struct Progress {
    std::vector<Scalar> loaded;
    bool has_finished = false;
  };

  struct Cell {
    Place place;
    Scalar value;
  };

  uint64_t built_in(const Place& place) const {
    const size_t axis = place.offset / interpreter::kSlotBytes % 3;
    const uint32_t local = position_in(grid_.group_size, index_)[axis];
    switch (interpreter::built_in_at(place).value_or(spv::BuiltIn::Max)) {
      case spv::BuiltIn::NumWorkgroups: return grid_.groups[axis];
      case spv::BuiltIn::WorkgroupSize: return grid_.group_size[axis];
      case spv::BuiltIn::WorkgroupId: return id_[axis];
      case spv::BuiltIn::LocalInvocationId: return local;
      case spv::BuiltIn::LocalInvocationIndex: return index_;
      case spv::BuiltIn::GlobalInvocationId: return id_[axis] * grid_.group_size[axis] + local;
      default: return 0;
    }
  }

  bool is_replaying() const { return barriers_ < round_; }
  bool pass_barrier() override { return ++barriers_ <= round_; }

  Scalar load(const Place& place, ValueType type) override {
    std::vector<Scalar>& loaded = members_[index_].loaded;
    if (is_replaying()) {
      SHAKEDOWN_ASSERT(replayed_ < loaded.size());
      return loaded[replayed_++];
    }
    const bool is_shared = place.space == interpreter::Space::kShared;
    return loaded.emplace_back(is_shared ? shared_[place].value : runner_.load(place, type));
  }

  void store(const Place& place, ValueType type, const Scalar& value) override {
    if (is_replaying()) return;
    if (place.space != interpreter::Space::kShared) return runner_.store(place, type, value);
    shared_[place].value = value;
  }

  StageRunner& runner_;
  Grid grid_;
  Triple id_;
  std::vector<Progress> members_;
  interpreter::PlaceTable<Cell> shared_;
  size_t round_ = 0;

  // Of the invocation whose turn it is.
  size_t index_ = 0;
  size_t barriers_ = 0;
  size_t replayed_ = 0;
};

}  // namespace

void dispatch(const StageCode& stage, const Dispatch& command, Buffers& buffers, Ledger& ledger) {
  StageRunner runner(stage, ledger);
  const Grid grid = {command.groups, interpreter::Setting::of(*stage.interface).workgroup_size};
  for (uint64_t group = 0; group < volume_of(grid.groups); ++group) {
    WorkGroup(runner, grid, position_in(grid.groups, group)).run(buffers);
  }
}

}  // namespace shakedown::piglit
