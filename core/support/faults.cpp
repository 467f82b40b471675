#include "core/support/faults.h"

#include <algorithm>

namespace shakedown {
namespace {

constexpr auto kFaults = std::to_array<FaultInfo>({
#define FAULT(enumerator, name, kind, ...) {Fault::enumerator, name, FaultKind::kind, __VA_ARGS__},
#include "core/support/faults.def"
#undef FAULT
});

// A fault may be named twice, and stays until the last of its plantings ends.
std::atomic<int>& plantings(Fault fault) {
  static std::array<std::atomic<int>, kFaults.size()> counts;
  return counts[std::to_underlying(fault)];
}

}  // namespace

std::string_view name_of(FaultKind kind) {
  static constexpr auto kNames = std::to_array<std::string_view>({"lifetime", "garbage", "folding", "lowering"});
  return kNames[std::to_underlying(kind)];
}

std::vector<std::string_view> FaultInfo::steps() const {
  std::vector<std::string_view> names;
  for (std::string_view rest = step_names; !rest.empty();) {
    names.push_back(rest.substr(0, rest.find(' ')));
    rest.remove_prefix(std::min(names.back().size() + 1, rest.size()));
  }
  return names;
}

std::span<const FaultInfo> all_faults() { return kFaults; }

const FaultInfo* find_fault(std::string_view name) {
  for (const FaultInfo& info : kFaults) {
    if (info.name == name) return &info;
  }
  return nullptr;
}

PlantedFault::PlantedFault(Fault fault) : fault_(fault) {
  is_planted[std::to_underlying(fault_)] = ++plantings(fault_) > 0;
}

PlantedFault::~PlantedFault() { is_planted[std::to_underlying(fault_)] = --plantings(fault_) > 0; }

}  // namespace shakedown
