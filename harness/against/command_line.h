// The words of a command, and the text that a person types for them.

#pragma once

#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shakedown::against {

using CommandLine = std::vector<std::string>;

// Splits at spaces, with a POSIX shell's quotes and backslashes. Nothing is expanded.
std::expected<CommandLine, std::string> split_words(std::string_view text);

// The other way: quoted for a POSIX shell.
std::string join_words(std::span<const std::string> words);

}  // namespace shakedown::against
