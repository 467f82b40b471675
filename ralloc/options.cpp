#include "ralloc/options.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace shakedown::ralloc {
namespace {

// It has a number or a path.
struct Option {
  const char* name;
  const char* help;
  size_t Options::* number = nullptr;
  size_t least = 0;
  size_t most = 0;
  std::string Options::* path = nullptr;
};

constexpr Option path_option(const char* name, const char* help, std::string Options::* path) {
  return {.name = name, .help = help, .path = path};
}

constexpr auto kOptions = std::to_array<Option>({
    {"checks", "0 leaves only the allocator.", &Options::checks, 0, 1},
    path_option("suppressions", "Findings to pass over, one pattern a line.", &Options::suppressions),
    path_option("write_suppressions", "Gains a line for each finding.", &Options::write_suppressions),
    path_option("lifetimes", "Gets a record at exit, for `shakedown lifetimes`.", &Options::lifetimes),
    path_option("log_path", "Gains the reports, in place of standard error.", &Options::log_path),
    {"halt_on_error", "1 ends the program at its first finding.", &Options::halt_on_error, 0, 1},
    {"exitcode", "The status after a finding. 0 keeps the program's own.", &Options::exitcode, 0, 255},
    {"leaks", "Which roots can leak: 0 none, 1 those made in a pass, 2 all.", &Options::leaks, 0, 2},
    {"stack_depth", "The calls kept for each allocation and free.", &Options::stack_depth, 1, kMostStackDepth},
    {"fill", "The byte that new memory is filled with.", &Options::fill, 0, 255},
    {"quarantine_mb", "What a thread frees before a block is reused.", &Options::quarantine_mb, 1, 1U << 20},
    {"frozen_kb", "The most frozen memory that every check searches for writes.", &Options::frozen_kb, 0, 1U << 30},
    {"help", "1 prints this list.", &Options::help, 0, 1},
});

constexpr std::string_view kSeparators = ":, \t\r\n";

[[noreturn]] void refuse_options(const std::string& why) {
  refuse("SHAKEDOWN_OPTIONS: " + why + "; help=1 lists the options");
}

std::string_view take_until(std::string_view& text, std::string_view ends) {
  const std::string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view take_value(std::string_view& text, const std::string& name) {
  if (!text.starts_with('"') && !text.starts_with('\'')) return take_until(text, kSeparators);
  const size_t end = text.find(text[0], 1);
  if (end == std::string_view::npos) refuse_options("the quote after `" + name + "=` is not closed");
  const std::string_view value = text.substr(1, end - 1);
  text.remove_prefix(end + 1);
  return value;
}

size_t number_for(const Option& option, std::string_view value) {
  if (option.most == 1 && (value == "true" || value == "false")) return value == "true" ? 1 : 0;
  size_t number = 0;
  const char* start = value.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
  const auto [end, error] = std::from_chars(start, start + value.size(), number);
  if (error != std::errc() || end != start + value.size() || number < option.least || number > option.most) {
    refuse_options("`" + std::string(option.name) + "` takes a number from " + std::to_string(option.least) + " to " +
                   std::to_string(option.most) + ", not `" + std::string(value) + "`");
  }
  return number;
}

// The program may change its directory before the file is written.
std::string absolute(std::string_view path) {
  std::array<char, PATH_MAX> folder{};
  if (path.empty() || path.starts_with('/') || getcwd(folder.data(), folder.size()) == nullptr) {
    return std::string(path);
  }
  return std::string(folder.data()) + "/" + std::string(path);
}

Options parse(std::string_view text) {
  Options parsed;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(kSeparators), text.size()));
    if (text.empty()) return parsed;
    const std::string name(take_until(text, "=" + std::string(kSeparators)));
    const auto* option = std::ranges::find_if(kOptions, [&](const Option& each) { return name == each.name; });
    if (option == kOptions.end()) refuse_options("there is no option `" + name + "`");
    if (!text.starts_with('=')) refuse_options("`" + name + "` needs `=` and a value");
    text.remove_prefix(1);
    const std::string_view value = take_value(text, name);
    if (option->path != nullptr) {
      parsed.*option->path = absolute(value);
    } else {
      parsed.*option->number = number_for(*option, value);
    }
  }
}

void print_help() {
  std::fputs("SHAKEDOWN_OPTIONS holds NAME=VALUE, separated by colons, commas or spaces. Defaults:\n", stderr);
  for (const Option& option : kOptions) {
    const std::string value = option.path != nullptr ? "FILE" : std::to_string(Options().*option.number);
    std::fprintf(stderr, "  %-24s %s\n", (option.name + ("=" + value)).c_str(), option.help);
  }
}

}  // namespace

constinit const Options* options_in_force = nullptr;

void read_options() {
  const char* text = secure_getenv("SHAKEDOWN_OPTIONS");
  options_in_force = new Options(parse(text == nullptr ? "" : text));
  if (options().help != 0) print_help();
  if (options().checks == 0 && !options().lifetimes.empty()) refuse_options("`lifetimes` needs checks=1");
}

std::string for_this_process(std::string path) {
  for (size_t at = path.find("%p"); at != std::string::npos; at = path.find("%p", at)) {
    path.replace(at, 2, std::to_string(getpid()));
  }
  return path;
}

void refuse(const std::string& why) {
  std::fprintf(stderr, "shakedown: %s\n", why.c_str());
  std::fflush(nullptr);
  _exit(2);
}

}  // namespace shakedown::ralloc
