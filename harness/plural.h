// A count with its noun, for reports and summaries.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shakedown {

// "1 file", "2 files", "2 passes".
inline std::string count_of(uint64_t count, std::string_view noun) {
  return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

}  // namespace shakedown
