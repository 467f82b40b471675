#include "harness/findings.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "harness/crash.h"
#include "harness/reduce/store.h"
#include "harness/replay/record.h"
#include "harness/whole_file.h"

namespace shakedown {
namespace {

namespace fs = std::filesystem;
using replay::Record;

// The key that is true in the record. A sound case has none.
constexpr auto kStandingKeys = std::to_array<std::pair<Standing, const char*>>({
    {Standing::kGone, "gone"},
    {Standing::kFlaky, "flaky"},
    {Standing::kDoubted, "doubted"},
});

// Null if the folder has no record yet, or has just been removed.
std::expected<Record, std::string> record_in(const fs::path& folder) {
  const fs::path path = folder / replay::kFindingRecord;
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return Record();
  auto record = replay::read_record(path);
  if (record) return std::move(*record);
  if (!fs::exists(path, ignored)) return Record();
  return std::unexpected(record.error().message);
}

fs::path shader_path(const fs::path& folder, const Record& record) {
  return folder / fs::path(record["shader"].get<std::string>()).filename();
}

Standing standing_of(const Record& record) {
  for (const auto& [standing, key] : kStandingKeys) {
    if (record.contains(key) && record[key] == true) return standing;
  }
  return Standing::kSound;
}

// The record goes last, so it never names a shader that is not there.
std::expected<Record, std::string> write_case(const fs::path& folder, std::string_view name,
                                              const replay::Case& failing, uint64_t count) {
  auto record = replay::write_files(folder, name, failing);
  if (!record) return record;
  (*record)["count"] = count;
  const Done written = replay::write_record(folder / replay::kFindingRecord, *record);
  return written ? record : std::unexpected(written.error());
}

// The folder is filled elsewhere and then moved in, so that a death leaves no half of one. Another process may be
// first.
std::expected<bool, std::string> add_folder(const std::string& out, const fs::path& folder,
                                            const replay::Case& failing) {
  const fs::path partial = fmt::format("{}/finding.{}.partial", out, getpid());
  std::error_code error;
  fs::remove_all(partial, error);
  Done done = make_folder(folder.parent_path());
  if (done) done = make_folder(partial);
  if (done) done = write_whole_file(partial / "report.txt", finding_report(folder, failing));
  const auto record = done ? write_case(partial, "shader", failing, 1) : std::unexpected(done.error());
  if (record) fs::rename(partial, folder, error);
  const bool is_added = !error;
  fs::remove_all(partial, error);
  if (!record) return std::unexpected(record.error());
  return is_added;
}

// Two files cannot be renamed at once. So the record names a spare copy of the new shader while the old one is written
// over, and the folder holds a whole case at every moment.
Done replace_case(const fs::path& folder, Record& record, const replay::Case& failing, uint64_t count) {
  // What was reduced from a case that is gone does not show the bug that is here now.
  if (standing_of(record) == Standing::kGone && read_whole_file(shader_path(folder, record)) != failing.shader) {
    reduce::remove_reduced(folder);
  }
  for (const char* name : {"spare", "shader"}) {
    auto written = write_case(folder, name, failing, count);
    if (!written) return std::unexpected(written.error());
    if (std::error_code ignored; !record.is_null() && record["shader"] != (*written)["shader"]) {
      fs::remove(shader_path(folder, record), ignored);
    }
    record = std::move(*written);
  }
  return write_whole_file(folder / "report.txt", finding_report(folder, failing));
}

bool is_better(const fs::path& folder, const Record& record, const replay::Case& failing, Proof proof) {
  if (record.is_null() || standing_of(record) != Standing::kSound) return true;
  // What an outside target did in another version says little.
  const Record::json_pointer version("/against/version");
  if (failing.against && record.contains(version) && record.at(version) != failing.against->version) return true;
  std::error_code missing;
  const uintmax_t kept_size = fs::file_size(shader_path(folder, record), missing);
  return missing || (proof == Proof::kRepeats && failing.shader.size() < kept_size);
}

SavedFinding summary_of(const fs::path& folder, Record& record) {
  const auto text = [&](const char* key) { return record[key].is_string() ? record[key].get<std::string>() : ""; };
  return {.signature = folder.filename(),
          .oracle = text("oracle"),
          .pass = text("pass"),
          .subject = text("subject"),
          .count = record["count"].get<uint64_t>(),
          .folder = folder,
          .report = read_whole_file(folder / "report.txt").value_or(""),
          .standing = standing_of(record)};
}

}  // namespace

std::expected<SavedFinding, std::string> save_finding(const std::string& out, const Finding& finding,
                                                      const replay::Case& failing, Proof proof) {
  const fs::path folder = fs::path(out) / "findings" / finding.signature();
  replay::Case kept = failing;
  kept.finding = finding;
  kept.needs_sanitizers = needs_sanitizers(finding);
  std::error_code ignored;
  const auto is_added = fs::exists(folder, ignored) ? false : add_folder(out, folder, kept);
  if (!is_added) return std::unexpected(is_added.error());

  const auto lock = FolderLock::take(folder, FolderLock::IfHeld::kWait);
  if (!lock) return std::unexpected(lock.error());
  auto record = record_in(folder);
  if (!record) return std::unexpected(record.error());
  if (*is_added) return summary_of(folder, *record);

  const uint64_t count = record->is_null() ? 1 : (*record)["count"].get<uint64_t>() + 1;
  Done saved;
  if (is_better(folder, *record, kept, proof)) {
    saved = replace_case(folder, *record, kept, count);
  } else {
    (*record)["count"] = count;
    saved = replay::write_record(folder / replay::kFindingRecord, *record);
  }
  if (!saved) return std::unexpected(saved.error());
  return summary_of(folder, *record);
}

Done question_kept_case(const std::string& out, const Finding& finding) {
  const fs::path folder = fs::path(out) / "findings" / finding.signature();
  if (std::error_code ignored; !fs::exists(folder / replay::kFindingRecord, ignored)) return {};
  const auto fails = [](const replay::Case& kept) { return find_same_bug(kept, replay::run_case(kept)) != nullptr; };
  if (const auto original = replay::load_case(folder); original && fails(*original)) return {};
  const std::optional<replay::Case> reduced = reduce::load_reduced(folder);
  return mark_finding(folder, reduced && fails(*reduced) ? Standing::kDoubted : Standing::kGone);
}

Done mark_finding(const std::string& folder, Standing standing) {
  const auto lock = FolderLock::take(folder, FolderLock::IfHeld::kWait);
  if (!lock) return std::unexpected(lock.error());
  auto record = record_in(folder);
  if (!record) return std::unexpected(record.error());
  if (record->is_null() || standing_of(*record) == standing) return {};
  for (const auto& [named, key] : kStandingKeys) {
    record->erase(key);
    if (named == standing) (*record)[key] = true;
  }
  return replay::write_record(fs::path(folder) / replay::kFindingRecord, *record);
}

// It is moved away first, so that a death leaves no half of a finding.
Done remove_finding(const std::string& out, const std::string& signature) {
  const fs::path folder = fs::path(out) / "findings" / signature;
  const fs::path removed = out + "/removed.partial";
  std::error_code error;
  fs::remove_all(removed, error);
  if (!error && fs::exists(folder, error)) fs::rename(folder, removed, error);
  if (!error) fs::remove_all(removed, error);
  return error ? std::unexpected(fmt::format("cannot remove {}: {}", folder.string(), error.message())) : Done();
}

std::string finding_report(const std::string& folder, const replay::Case& failing) {
  return fmt::format("{}replay: {}\n", failing.finding->report(failing.file_name()),
                     replay::repro_command(folder, failing));
}

std::expected<std::vector<SavedFinding>, std::string> saved_findings(const std::string& out) {
  std::vector<SavedFinding> findings;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::path(out) / "findings", no_folder)) {
    auto record = record_in(entry.path());
    if (!record) return std::unexpected(record.error());
    if (const Done known = reduce::check_reduced_format(entry.path()); !known) return std::unexpected(known.error());
    if (!record->is_null()) findings.push_back(summary_of(entry.path(), *record));
  }
  std::ranges::sort(findings, {}, &SavedFinding::signature);
  return findings;
}

}  // namespace shakedown
