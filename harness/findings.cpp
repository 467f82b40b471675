#include "harness/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "harness/crash.h"
#include "harness/replay/record.h"
#include "harness/whole_file.h"

namespace shakedown {
namespace {

namespace fs = std::filesystem;
using replay::Record;

// Null if the folder has no record yet.
std::expected<Record, std::string> record_in(const fs::path& folder) {
  const fs::path path = folder / replay::kFindingRecord;
  if (std::error_code ignored; !fs::exists(path, ignored)) return Record();
  auto record = replay::read_record(path);
  if (!record) return std::unexpected(record.error().message);
  return std::move(*record);
}

fs::path shader_path(const fs::path& folder, const Record& record) {
  return folder / fs::path(record["shader"].get<std::string>()).filename();
}

// Makes `failing` the folder's case, in place of that of `record`.
Done replace_case(const fs::path& folder, Record& record, const Finding& finding, replay::Case failing) {
  failing.finding = finding;
  failing.needs_sanitizers = needs_sanitizers(finding);
  auto written = replay::write_files(folder, "shader", failing);
  if (!written) return std::unexpected(written.error());
  if (std::error_code ignored; !record.is_null() && record["shader"] != (*written)["shader"]) {
    fs::remove(shader_path(folder, record), ignored);
  }
  record = std::move(*written);
  return write_whole_file(folder / "report.txt", fmt::format("{}replay: {}\n", finding.report(failing.file_name()),
                                                             replay::repro_command(folder.string(), failing)));
}

bool is_smallest(const fs::path& folder, const Record& record, const replay::Case& failing) {
  if (record.is_null()) return true;
  std::error_code missing;
  const uintmax_t kept_size = fs::file_size(shader_path(folder, record), missing);
  return missing || failing.shader.size() < kept_size;
}

SavedFinding summary_of(const fs::path& folder, Record& record) {
  const auto text = [&](const char* key) { return record[key].is_string() ? record[key].get<std::string>() : ""; };
  return {.signature = folder.filename(),
          .oracle = text("oracle"),
          .pass = text("pass"),
          .subject = text("subject"),
          .count = record["count"].get<uint64_t>(),
          .folder = folder,
          .report = read_whole_file(folder / "report.txt").value_or("")};
}

}  // namespace

std::expected<SavedFinding, std::string> save_finding(const std::string& out, const Finding& finding,
                                                      const replay::Case& failing) {
  const fs::path folder = fs::path(out) / "findings" / finding.signature();
  if (const Done made = make_folder(folder); !made) return std::unexpected(made.error());
  const auto lock = FolderLock::take(folder, FolderLock::IfHeld::kWait);
  if (!lock) return std::unexpected(lock.error());

  auto record = record_in(folder);
  if (!record) return std::unexpected(record.error());
  const uint64_t earlier_count = record->is_null() ? 0 : (*record)["count"].get<uint64_t>();
  if (is_smallest(folder, *record, failing)) {
    if (const Done kept = replace_case(folder, *record, finding, failing); !kept) return std::unexpected(kept.error());
  }
  (*record)["count"] = earlier_count + 1;

  // The record goes last: a folder counts as a finding only once it is complete.
  const Done saved = replay::write_record(folder / replay::kFindingRecord, *record);
  if (!saved) return std::unexpected(saved.error());
  return summary_of(folder, *record);
}

std::expected<std::vector<SavedFinding>, std::string> saved_findings(const std::string& out) {
  std::vector<SavedFinding> findings;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::path(out) / "findings", no_folder)) {
    auto record = record_in(entry.path());
    if (!record) return std::unexpected(record.error());
    if (!record->is_null()) findings.push_back(summary_of(entry.path(), *record));
  }
  std::ranges::sort(findings, {}, &SavedFinding::signature);
  return findings;
}

}  // namespace shakedown
