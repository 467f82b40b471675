// The commands that run a case again, as a person would type them.

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/against/consent.h"
#include "harness/extensions.h"
#include "harness/replay/case.h"

namespace shakedown::replay {
namespace {

std::string shell_path(std::string_view path) {
  return shell_word(fmt::format("{}{}", path.starts_with('-') ? "./" : "", path));
}

}  // namespace

std::string check_command(std::string_view file, const Case& replayed) {
  std::string command = program_name() + " check " + (file == "--folding" ? std::string(file) : shell_path(file));
  const auto add = [&](std::string_view option, std::string_view value) {
    command += fmt::format(" {} {}", option, shell_word(value));
  };
  const LoadOptions& load = replayed.load;
  const BehaviourOptions& inputs = replayed.options.behaviour;
  if (replayed.against) add("--against", replayed.against->name);
  for (const std::string& fault : replayed.faults) add("--fault", fault);
  if (replayed.options.passes) add("--passes", to_string(*replayed.options.passes));
  if (inputs.seed != 0) add("--seed", std::to_string(inputs.seed));
  if (inputs.buffer) add("--input", fmt::format("{:08x}", fmt::join(*inputs.buffer, " ")));
  if (load.stage) add("--stage", name_of(*load.stage));
  if (load.roads != Roads::kBoth) add("--road", name_of(load.roads));
  if (!load.validate) command += " --no-validate";
  for (const std::string& folder : load.include_folders) add("-I", folder);
  for (const std::string& macro : load.macros) add("-D", macro);
  return command;
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-+=.,/:@%").contains(static_cast<char>(letter));
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return text + "'";
}

std::string repro_command(std::string_view path, const Case& replayed) {
  const std::string option =
      against::need_of_consent(replayed) ? " --against " + shell_word(replayed.against->name) : "";
  return fmt::format("{} repro {}{}", program_name(), shell_path(path), option);
}

}  // namespace shakedown::replay
