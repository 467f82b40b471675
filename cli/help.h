// How --help and a wrong call are worded. It is a header so that CLI11, which is slow to compile, is in one unit.

#pragma once

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <string>

namespace shakedown::cli {

// An option as it is typed, as in `--emit tree|ssa`, without CLI11's notes on types and exclusions.
class Help : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    std::string value = option->get_type_name();
    if (option->get_type_size() == 0 || value == "TEXT") return "";
    if (const size_t choices = value.find(":{"); choices != std::string::npos) {
      value = value.substr(choices + 2, value.size() - choices - 3);
      std::ranges::replace(value, ',', '|');
    }
    return " " + value;
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    if (option->get_positional()) return option->get_description();
    const bool repeats = option->get_expected_max() > 1;
    return option->get_description() + (option->get_required() ? " (required)" : repeats ? " (may be repeated)" : "");
  }
};

// A word that nothing takes comes first, as CLI11 complains of what follows from it, such as a second FILE.
inline std::string describe_wrong_call(const CLI::App* program, const CLI::Error& error) {
  const CLI::App* command = program;
  std::string typed = program->get_name();
  while (command->remaining().empty() && !command->get_subcommands().empty()) {
    command = command->get_subcommands().front();
    typed += " " + command->get_name();
  }
  std::string cause = error.what();
  const std::string stray = command->remaining().empty() ? "--" : command->remaining().front();
  if (stray.starts_with('-')) {
    if (stray != "--") cause = fmt::format("there is no option {} here", stray);
  } else if (!command->get_subcommands([](const CLI::App*) { return true; }).empty()) {
    cause = fmt::format("there is no command '{}'", stray);
  }
  return fmt::format("shakedown: {}\nSee `{} --help`.\n", cause, typed);
}

}  // namespace shakedown::cli
