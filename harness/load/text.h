// Takes lines and messages apart into words.

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shakedown::loading {

// The pieces between any of the `separators`, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

bool contains_any(std::string_view text, std::span<const std::string_view> phrases);

// The words of a message that every case of one bug shares: none with a number, an id or a path in it.
std::string constant_words(std::string_view message);

// The same for what the validator or the reader says of a module, without the offset and the instruction.
std::string constant_words_of_complaint(std::string_view complaint);

}  // namespace shakedown::loading
