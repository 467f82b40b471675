// What a finding's subject can say to its signature.

#pragma once

#include <string>
#include <string_view>

namespace shakedown {

// Starts the subject of a finding inside the constant folder. Many passes call the folder, and none is to blame for it,
// so such a signature has "fold" in place of the pass.
inline constexpr std::string_view kInFolder = "the folder's ";

// The subject of a finding in `function`, which the source file `file` holds.
inline std::string subject_at(std::string_view function, std::string_view file) {
  const bool is_folders = file.contains("core/ssa/fold") || file.contains("core/tree/evaluate");
  return std::string(is_folders ? kInFolder : "").append(function);
}

}  // namespace shakedown
