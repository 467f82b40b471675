// The values of options that CLI11 cannot read, or would read too freely.

#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "harness/campaign/record.h"

namespace shakedown::cli {

// An error follows the name of the option.
template <class Value>
using Parsed = std::expected<Value, std::string>;

Parsed<uint64_t> parse_seed(std::string_view text);
Parsed<std::vector<uint32_t>> parse_words(std::string_view text);  // As in "64 0xff".
Parsed<Shard> parse_shard(std::string_view text);                  // As in "2/4".
Parsed<double> parse_percentage(std::string_view text);            // As in "2.5" or "2.5%".

}  // namespace shakedown::cli
