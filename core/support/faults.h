// Planted faults: real mistakes that can be switched on, to prove that the fuzzers and oracles find them.
// Only the code that makes a mistake may ask whether it is planted. No oracle includes this file.

#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace shakedown {

enum class Fault : uint8_t {
#define FAULT(enumerator, ...) enumerator,
#include "core/support/faults.def"
#undef FAULT
  kCount,
};

enum class FaultKind : uint8_t {
  kLifetime,
  kGarbage,  // A mistake of lifetime that breaks no rule. No oracle reports it, and only `lifetimes diff` shows it.
  kFolding,
  kLowering,
};

std::string_view name_of(FaultKind kind);

struct FaultInfo {
  Fault fault;
  std::string_view name;
  FaultKind kind;
  std::string_view mesa_commit;  // That mended the mistake on which it is modelled; or empty.
  std::string_view step_names;   // With spaces between them.
  std::string_view description;

  // Those that run the faulty line, and so may rightly be blamed.
  std::vector<std::string_view> steps() const;
};

std::span<const FaultInfo> all_faults();
const FaultInfo* find_fault(std::string_view name);

// Plants a fault, for the whole process, while it lives.
class PlantedFault {
 public:
  explicit PlantedFault(Fault fault);
  ~PlantedFault();
  PlantedFault(const PlantedFault&) = delete;
  PlantedFault& operator=(const PlantedFault&) = delete;

 private:
  friend bool planted(Fault fault);

  static inline std::array<std::atomic<bool>, std::to_underlying(Fault::kCount)> is_planted;

  Fault fault_;
};

// One load of a byte, so it may stand in the hottest loop.
inline bool planted(Fault fault) {
  return PlantedFault::is_planted[std::to_underlying(fault)].load(std::memory_order_relaxed);
}

}  // namespace shakedown
