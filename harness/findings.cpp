#include "harness/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "harness/whole_file.h"

namespace shakedown {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-+=.,/:@%").contains(static_cast<char>(letter));
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return text + "'";
}

std::string pass_argument(const std::vector<std::string>& passes) {
  std::string text;
  for (const std::string& pass : passes) text += (text.empty() ? "" : ",") + pass;
  return text.empty() ? "none" : text;
}

Json record_of(const Finding& finding, const FailingCase& failing) {
  const ReplayOptions& replay = failing.replay;
  return {
      {"format", kFormat},
      {"signature", finding.signature()},
      {"oracle", finding.oracle},
      {"rule", finding.rule},
      {"pass", finding.pass},
      {"subject", finding.subject},
      {"detail", finding.detail},
      {"count", 0U},
      {"shader", fmt::format("shader.{}", failing.extension)},
      {"passes", replay.passes ? Json(*replay.passes) : Json()},
      {"seed", replay.seed},
      {"faults", replay.faults},
      {"arguments", replay.arguments},
      {"target", failing.target.empty() ? Json() : Json(failing.target)},
  };
}

// Null if the folder has no record yet.
std::expected<Json, std::string> read_record(const fs::path& folder) {
  const fs::path path = folder / "finding.json";
  if (std::error_code ignored; !fs::exists(path, ignored)) return Json();
  const auto text = read_whole_file(path);
  if (!text) return std::unexpected(text.error());
  Json record = Json::parse(*text, nullptr, /*allow_exceptions=*/false);
  if (!record.is_object() || record["format"] != kFormat || !record["count"].is_number_unsigned() ||
      !record["shader"].is_string()) {
    return std::unexpected(fmt::format("{} is not a finding of format {}", path.string(), kFormat));
  }
  return record;
}

fs::path shader_path(const fs::path& folder, const Json& record) {
  return folder / fs::path(record["shader"].get<std::string>()).filename();
}

// Makes `failing` the folder's case, in place of that of `record`.
Done replace_case(const fs::path& folder, Json& record, const Finding& finding, const FailingCase& failing) {
  const fs::path old_shader = record.is_null() ? fs::path() : shader_path(folder, record);
  record = record_of(finding, failing);
  const fs::path shader = shader_path(folder, record);
  if (Done written = write_whole_file(shader, failing.shader); !written) return written;
  if (std::error_code ignored; old_shader != shader) fs::remove(old_shader, ignored);
  const std::string report = fmt::format("{}replay: {}\n", finding.report(shader.filename().string()),
                                         replay_command(shader.string(), failing.replay));
  return write_whole_file(folder / "report.txt", report);
}

bool is_smallest(const fs::path& folder, const Json& record, const FailingCase& failing) {
  if (record.is_null()) return true;
  std::error_code missing;
  const uintmax_t kept_size = fs::file_size(shader_path(folder, record), missing);
  return missing || failing.shader.size() < kept_size;
}

SavedFinding summary_of(const fs::path& folder, const Json& record) {
  return {.signature = folder.filename(),
          .oracle = record.value("oracle", ""),
          .pass = record.value("pass", ""),
          .count = record["count"].get<uint64_t>(),
          .folder = folder,
          .report = read_whole_file(folder / "report.txt").value_or("")};
}

}  // namespace

std::string replay_command(std::string_view file, const ReplayOptions& options) {
  std::string command = "shakedown check " + shell_word(fmt::format("{}{}", file.starts_with('-') ? "./" : "", file));
  for (const std::string& fault : options.faults) command += " --fault " + shell_word(fault);
  if (options.passes) command += " --passes " + shell_word(pass_argument(*options.passes));
  if (options.seed != 0) command += fmt::format(" --seed {}", options.seed);
  for (const std::string& argument : options.arguments) command += " " + shell_word(argument);
  return command;
}

std::expected<SavedFinding, std::string> save_finding(const std::string& out, const Finding& finding,
                                                      const FailingCase& failing) {
  const fs::path folder = fs::path(out) / "findings" / finding.signature();
  if (const Done made = make_folder(folder); !made) return std::unexpected(made.error());
  const auto lock = FolderLock::take(folder, FolderLock::IfHeld::kWait);
  if (!lock) return std::unexpected(lock.error());

  auto record = read_record(folder);
  if (!record) return std::unexpected(record.error());
  const uint64_t earlier_count = record->is_null() ? 0 : (*record)["count"].get<uint64_t>();
  if (is_smallest(folder, *record, failing)) {
    if (const Done kept = replace_case(folder, *record, finding, failing); !kept) return std::unexpected(kept.error());
  }
  (*record)["count"] = earlier_count + 1;

  // The record goes last: a folder counts as a finding only once it is complete.
  const std::string text = record->dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
  if (const Done saved = write_whole_file(folder / "finding.json", text); !saved) return std::unexpected(saved.error());
  return summary_of(folder, *record);
}

std::expected<std::vector<SavedFinding>, std::string> saved_findings(const std::string& out) {
  std::vector<SavedFinding> findings;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::path(out) / "findings", no_folder)) {
    const auto record = read_record(entry.path());
    if (!record) return std::unexpected(record.error());
    if (!record->is_null()) findings.push_back(summary_of(entry.path(), *record));
  }
  std::ranges::sort(findings, {}, &SavedFinding::signature);
  return findings;
}

}  // namespace shakedown
