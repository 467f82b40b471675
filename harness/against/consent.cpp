#include "harness/against/consent.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

#include "harness/against/target.h"
#include "harness/whole_file.h"

namespace shakedown::against {
namespace {

constexpr auto kHarmlessGlslangFlags = std::to_array<std::string_view>({
    "-G",
    "-G100",
    "-Od",
    "-Os",
    "-R",
    "-V",
    "-V100",
    "-d",
    "-g",
    "-g0",
    "-gV",
    "-gVS",
    "-l",
    "-r",
    "-w",
    "--auto-map-bindings",
    "--auto-map-locations",
    "--client",
    "--glsl-version",
    "--keep-uncalled",
    "--nan-clamp",
    "--no-storage-format",
    "--quiet",
    "--spirv-val",
    "--target-env",
});

bool has_control_character(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char letter) { return std::iscntrl(letter) != 0; });
}

// As in "450", "0:1 2:-0.5" and "vulkan1.2".
bool is_number_or_environment(std::string_view value) {
  for (const std::string_view environment : {"vulkan", "opengl", "spirv", "spv"}) {
    if (value.starts_with(environment)) value.remove_prefix(environment.size());
  }
  return value.find_first_not_of("0123456789.:- ") == std::string_view::npos && !value.starts_with('-') &&
         !value.starts_with('.');
}

// Its passes are too many to list, and each release has more. But its files are all named by -o and -Oconfig.
bool is_harmless_to_spirv_opt(std::string_view word) {
  if (word == "-O" || word == "-Os") return true;
  if (!word.starts_with("--") || word.size() == 2) return is_number_or_environment(word);
  const size_t equals = word.find('=');
  return word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == equals &&
         (equals == std::string_view::npos || is_number_or_environment(word.substr(equals + 1)));
}

bool is_harmless_to_glslang(std::string_view word) {
  const bool is_macro = word.size() > 2 && (word.starts_with("-D") || word.starts_with("-U"));
  if (is_macro) return !has_control_character(word);
  return std::ranges::count(kHarmlessGlslangFlags, word) != 0 || is_number_or_environment(word);
}

std::optional<std::string> doubt_about_flags(const Target& target, bool (*is_harmless)(std::string_view)) {
  const auto word = std::ranges::find_if_not(target.words, is_harmless);
  if (word == target.words.end()) return std::nullopt;
  return fmt::format("gives {} the word {}, which may name a file", target.kind_name(), replay::shell_word(*word));
}

// glslang looks for included files by itself.
std::optional<std::string> doubt_about_source(const LoadOptions& load) {
  if (std::ranges::any_of(load.macros, has_control_character)) return "gives glslang a macro of several lines";
  for (const IncludedFile& file : load.included.value_or(std::vector<IncludedFile>())) {
    if (leads_out(file.name)) return fmt::format("has glslang include {}", replay::shell_word(file.name));
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> need_of_consent(const replay::Case& replayed) {
  if (!replayed.against) return std::nullopt;
  const auto target = parse_target(replayed.against->name);
  if (!target) return std::nullopt;  // It cannot run at all.
  switch (target->kind) {
    case Target::Kind::kCommand: return "runs a command";
    case Target::Kind::kSpirvOpt: return doubt_about_flags(*target, is_harmless_to_spirv_opt);
    case Target::Kind::kGlslang:
      return doubt_about_flags(*target, is_harmless_to_glslang).or_else([&] {
        return doubt_about_source(replayed.load);
      });
    case Target::Kind::kVulkan:
    case Target::Kind::kInProcess: break;
  }
  return std::nullopt;
}

std::optional<std::string> lack_of_consent(const replay::Case& replayed) {
  if (!replayed.against || !replayed.against->is_from_record) return std::nullopt;
  return need_of_consent(replayed).transform([&](const std::string& need) {
    std::string text = fmt::format("its record {}, and may come from anyone; if you trust it, add --against {}", need,
                                   replay::shell_word(replayed.against->name));
    // Nothing may hide a part of the command on a terminal.
    std::ranges::replace_if(text, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
    return text;
  });
}

}  // namespace shakedown::against
