// Text files, as editors save them.

#pragma once

#include <string>
#include <string_view>

#include "core/support/rejection.h"

namespace shakedown::loading {

// The text with no byte-order mark, and with every line ended by one line feed, the last included.
Expected<std::string> plain_text(std::string_view path, std::string_view contents);

}  // namespace shakedown::loading
