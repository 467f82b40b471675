// What a report shows of one finding's folder.

#pragma once

#include <string>
#include <string_view>

#include "harness/report/report.h"

namespace shakedown::report {

// To a length that can be read, with a last line that says how much is left out.
std::string cut_short(std::string_view text);

// Gives the entry its title, its shader, its command and, if it is open, its IR. The reduced case is preferred.
Done add_evidence(const std::string& folder, Entry& entry);

}  // namespace shakedown::report
