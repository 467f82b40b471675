// Planted faults, by the names that users and records give them.

#pragma once

#include <list>
#include <span>
#include <string>

#include "core/support/faults.h"
#include "harness/whole_file.h"

namespace shakedown {

Done check_fault_names(std::span<const std::string> names);

// The names have been checked. The faults stay planted while the list lives.
[[nodiscard]] std::list<PlantedFault> plant_faults(std::span<const std::string> names);

}  // namespace shakedown
