#include "harness/named_faults.h"

#include <fmt/core.h>

namespace shakedown {

Done check_fault_names(std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (find_fault(name) == nullptr) {
      return std::unexpected(fmt::format("there is no fault '{}'; `shakedown list faults` names them", name));
    }
  }
  return {};
}

std::list<PlantedFault> plant_faults(std::span<const std::string> names) {
  std::list<PlantedFault> faults;
  for (const std::string& name : names) faults.emplace_back(find_fault(name)->fault);
  return faults;
}

}  // namespace shakedown
