// Planted faults: real mistakes that can be switched on, to prove that the fuzzers and oracles find them.
// Only the code that makes a mistake may ask whether it is planted. No oracle includes this file.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace shakedown {

enum class Fault : uint8_t {
  kPhiSourceOnShader,
  kRegisterOnScratch,
  kLocalInStaleFunction,
  kFoldSignedShiftAsUnsigned,
  kFoldSmodAsSrem,
  kStaleOwnerInBufferLowering,
  kFoldIntoBuiltIn,
  kTrialConstantsOnShader,
  kRowMajorStrideIgnored,
};

struct FaultInfo {
  Fault fault;
  std::string_view name;
  std::string_view description;
};

std::span<const FaultInfo> all_faults();
const FaultInfo* find_fault(std::string_view name);

bool planted(Fault fault);

// Plants a fault, for the whole process, while it lives.
class PlantedFault {
 public:
  explicit PlantedFault(Fault fault);
  ~PlantedFault();
  PlantedFault(const PlantedFault&) = delete;
  PlantedFault& operator=(const PlantedFault&) = delete;

 private:
  Fault fault_;
};

}  // namespace shakedown
