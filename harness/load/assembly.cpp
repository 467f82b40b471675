// SPIR-V assembly, in and out. The text does not say which version it is for, apart from a comment that is often
// wrong, so a module gets the lowest version at which it is valid.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "core/support/limits.h"
#include "harness/load/languages.h"
#include "harness/load/module_limits.h"
#include "harness/load/text.h"
#include "harness/load/tools.h"
#include "harness/load/validation.h"

namespace shakedown::loading {
namespace {

constexpr std::array<uint32_t, 4> kVersions = {0x00010300, 0x00010400, 0x00010500, kNewestVersion};

// What the validator says of a module that has been given too low a version.
constexpr auto kTargetComplaints = std::to_array<std::string_view>({
    "requires SPIR-V version",
    "SPIR-V version 1.4 or later",
    "requires one of these extensions",
    "OpEntryPoint interfaces must be OpVariables with Storage Class of Input",
});

std::expected<Words, ToolError> assemble(std::string_view text) {
  ToolError error;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(first_error_into(error));
  Words words;
  if (!tools.Assemble(text.data(), text.size(), &words)) return std::unexpected(std::move(error));
  return words;
}

// The names of opcodes, outside comments and strings. The assembler takes over a second to reach the limit on them.
size_t count_opcode_names(std::string_view text) {
  size_t count = 0;
  bool starts_word = true;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ';') {
      at = std::min(text.find('\n', at), text.size() - 1);
    } else if (text[at] == '"') {
      for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
    } else if (starts_word && at + 2 < text.size() && text.substr(at, 2) == "Op") {
      if (text[at + 2] >= 'A' && text[at + 2] <= 'Z') ++count;
    }
    starts_word = at < text.size() && (text[at] == ' ' || text[at] == '\t' || text[at] == '\n');
  }
  return count;
}

// Takes out the names that a newer disassembler may print and that mean nothing at run time: the source language and
// the instructions of non-semantic sets. Every line keeps its number.
std::string without_debug_names(std::string_view text) {
  std::string edited(text);
  const auto overwrite = [&](std::string_view piece, std::string_view replacement) {
    const auto start = edited.begin() + (piece.data() - text.data());
    std::fill_n(start, piece.size(), ' ');
    std::ranges::copy(replacement, start);
  };
  std::unordered_set<std::string_view> sets;
  for (const std::string_view line : split(text, "\n")) {
    const std::vector<std::string_view> tokens = split(line, " \t");
    if (tokens.size() >= 3 && tokens[0] == "OpSource" && tokens[1].size() >= 2) {
      overwrite(tokens[1], "!0");
    } else if (tokens.size() >= 4 && tokens[2] == "OpExtInstImport" && tokens[3].starts_with("\"NonSemantic.")) {
      sets.insert(tokens[0]);
    } else if (tokens.size() >= 6 && tokens[2].starts_with("OpExtInst") && sets.contains(tokens[4])) {
      overwrite(line, "");
    }
  }
  return edited;
}

std::optional<std::string_view> unknown_extension(std::string_view text) {
  for (const std::string_view line : split(text, "\n")) {
    const std::vector<std::string_view> tokens = split(line, " \t\"");
    if (tokens.size() >= 2 && tokens[0] == "OpExtension" && !validator_knows_extension(tokens[1])) return tokens[1];
  }
  return std::nullopt;
}

std::unexpected<Rejection> reject_assembly(std::string_view path, std::string_view text, const ToolError& error) {
  const std::string place = fmt::format("{}:{}:{}", path, error.position.line + 1, error.position.column + 1);
  constexpr std::string_view kBadName = "Invalid ";
  constexpr std::string_view kBadCapability = "Invalid capability ";
  if (const auto extension = unknown_extension(text); extension && error.message.starts_with(kBadName)) {
    return unsupported(fmt::format("{}: extension {}, which the linked assembler does not know", place, *extension));
  }
  if (error.message.starts_with(kBadCapability)) {
    const std::string_view name = split(std::string_view(error.message).substr(kBadName.size()), ".").front();
    return unsupported(fmt::format("{}: {}, which the linked assembler does not know", place, name));
  }
  return invalid(fmt::format("{}: {}", place, error.message));
}

// Leaves the lowest version that works in the header; or, if none does, the one that the complaint is for.
Expected<void> choose_version(Words& words) {
  std::optional<Rejection> complaint;
  uint32_t version_of_complaint = 0;
  for (const uint32_t version : kVersions) {
    words[kVersionWord] = version;
    Expected<void> verdict = validate(words);
    if (verdict) return {};
    if (!complaint || contains_any(complaint->message, kTargetComplaints)) {
      complaint = std::move(verdict.error());
      version_of_complaint = version;
    }
  }
  words[kVersionWord] = version_of_complaint;
  return std::unexpected(complaint.value_or(Rejection{}));
}

}  // namespace

Expected<Words> load_assembly(std::string_view path, std::string_view text, const LoadOptions& options) {
  if (count_opcode_names(text) > limits::kInstructions) {
    return unsupported(
        fmt::format("{}: the module's instructions are over the limit of {}", path, limits::kInstructions));
  }
  std::expected<Words, ToolError> words = assemble(text);
  if (!words) words = assemble(without_debug_names(text));
  if (!words) return reject_assembly(path, text, words.error());
  if (const Expected<void> size = check_limits(*words); !size) return std::unexpected(size.error());
  const Expected<void> verdict = choose_version(*words);
  if (!verdict && options.validate) return std::unexpected(verdict.error());
  return std::move(*words);
}

}  // namespace shakedown::loading

std::string shakedown::disassemble(std::span<const uint32_t> words) {
  loading::ToolError error;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(loading::first_error_into(error));
  std::string text;
  constexpr uint32_t kOptions = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
  if (tools.Disassemble(words.data(), words.size(), &text, kOptions)) return text;
  return fmt::format("; cannot be disassembled: {}\n", error.message);
}
