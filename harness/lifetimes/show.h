// A record for a person: as tables for a terminal, or as one page that needs nothing else.

#pragma once

#include <string>
#include <string_view>

#include "harness/lifetimes/record.h"

namespace shakedown::lifetimes {

std::string show_as_text(const Record& record);
std::string show_as_html(const Record& record, std::string_view title);

}  // namespace shakedown::lifetimes
