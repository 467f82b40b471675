// What a finding's subject can say to its signature.

#pragma once

#include <string_view>

namespace shakedown {

// Starts the subject of a finding inside the constant folder. Many passes call the folder, and none is to blame for it,
// so such a signature has "fold" in place of the pass.
inline constexpr std::string_view kInFolder = "the folder's ";

}  // namespace shakedown
