#include "harness/campaign/merge.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "core/support/hash.h"
#include "harness/against/signature.h"
#include "harness/campaign/corpus.h"
#include "harness/campaign/record.h"
#include "harness/findings.h"
#include "harness/reduce/store.h"
#include "harness/replay/record.h"

namespace shakedown::campaign {
namespace {

namespace fs = std::filesystem;

// The files to take from a folder, by their paths in it. A folder may come from anyone, so links are left out.
std::expected<std::vector<fs::path>, std::string> members_of(const fs::path& folder) {
  std::vector<fs::path> members;
  if (std::error_code ignored; !fs::is_directory(fs::symlink_status(folder, ignored))) return members;
  const auto files = files_under(folder);
  if (!files) return std::unexpected(files.error());
  for (const fs::path& file : *files) {
    if (std::error_code ignored; file.extension() == ".partial" || fs::is_symlink(file, ignored)) continue;
    members.push_back(file.lexically_relative(folder));
  }
  return members;
}

// Two records of one run were taken at different times.
void add_runs(Runs& runs, const Runs& more) {
  const auto progress = [](const StoredRun& run) {
    return std::tie(run.has_ended, run.seconds, run.cases, run.seen, run.error, run.text);
  };
  for (const auto& [id, run] : more) {
    const auto [held, is_new] = runs.emplace(id, run);
    if (!is_new && progress(held->second) < progress(run)) held->second = run;
  }
}

// One folder's version of a finding. The best is taken whole, so that its files belong together.
struct Version {
  SavedFinding saved;
  std::optional<replay::Case> kept;  // None if it names a pass that this version lacks.
  std::vector<fs::path> members;
  size_t reduced_size = SIZE_MAX;
  uint64_t digest = 0;  // Of all that merging does not rewrite.

  auto rank() const { return std::tuple(!kept, saved.standing, reduced_size, kept ? kept->shader.size() : 0, digest); }
};

std::expected<Version, std::string> read_version(const SavedFinding& saved) {
  const fs::path folder = saved.folder;
  auto kept = replay::load_case(folder);
  if (!kept && !kept.error().needs_other_version) return std::unexpected(kept.error().message);
  auto record = replay::read_record(folder / replay::kFindingRecord);
  if (!record) return std::unexpected(record.error().message);
  auto members = members_of(folder);
  if (!members) return std::unexpected(members.error());
  if ((kept && !kept->finding) || members->empty()) {
    return std::unexpected(saved.folder + " is not the folder of a finding");
  }

  Version version = {saved, std::nullopt, std::move(*members)};
  if (kept) version.kept = std::move(*kept);
  if (const auto reduced = reduce::load_reduced(folder)) version.reduced_size = reduced->shader.size();
  record->erase("count");
  version.digest = hash_text(record->dump());
  for (const fs::path& member : version.members) {
    if (member == replay::kFindingRecord || member == "report.txt") continue;
    const auto contents = read_whole_file(folder / member);
    if (!contents) return std::unexpected(contents.error());
    version.digest = hash_text(*contents, hash_text(member.string(), version.digest));
  }
  return version;
}

// Leaves in `fresh` what `folder` had, or nothing. Where the file system can, `folder` is never missing meanwhile.
void put_in_place(const fs::path& fresh, const fs::path& folder, std::error_code& error) {
  if (renameat2(AT_FDCWD, fresh.c_str(), AT_FDCWD, folder.c_str(), RENAME_EXCHANGE) == 0) return;
  const fs::path beaten = fresh.parent_path() / "beaten.partial";
  fs::remove_all(beaten, error);
  if (!error && fs::exists(folder, error)) fs::rename(folder, beaten, error);
  if (!error) fs::rename(fresh, folder, error);
  if (!error) fs::remove_all(beaten, error);
}

class Merger {
 public:
  explicit Merger(std::string out) : out_(std::move(out)) {}

  Done read(const std::string& folder) {
    const auto runs = read_runs(folder);
    if (!runs) return std::unexpected(runs.error());
    add_runs(runs_, *runs);
    const auto findings = saved_findings(folder);
    if (!findings) return std::unexpected(findings.error());
    for (const SavedFinding& saved : *findings) {
      const auto version = read_version(saved);
      if (!version) return std::unexpected(version.error());
      const auto best = findings_.emplace(saved.signature, *version).first;
      if (version->rank() < best->second.rank()) best->second = *version;
      counts_[saved.signature] = std::max(counts_[saved.signature], saved.count);
    }
    for (const auto& [id, run] : *runs) {
      for (const auto& [signature, cases] : run.seen) {
        if (!std::ranges::binary_search(*findings, signature, {}, &SavedFinding::signature)) {
          uint64_t& most = removed_since_[signature][id];
          most = std::max(most, cases);
        }
      }
    }
    folders_.push_back(folder);
    return {};
  }

  Done write() const {
    Done done = make_folder(out_ + "/corpus");
    if (done) done = make_folder(out_ + "/findings");
    if (done) done = add_extensions(out_ + "/corpus");
    for (const std::string& folder : folders_) {
      if (done && folder != out_) done = copy_corpus(folder + "/corpus");
    }
    for (const auto& [signature, version] : findings_) {
      if (done && !is_superseded(version)) done = write_finding(version);
    }
    // After those that take their places, so that a death loses no bug.
    for (const auto& [signature, version] : findings_) {
      if (done && is_superseded(version)) done = remove_finding(out_, signature);
    }
    return done ? write_runs(out_, runs_) : done;
  }

 private:
  // A name is the hash of its contents, so if two differ, the shorter was cut short.
  Done copy_corpus(const fs::path& corpus) const {
    const auto members = members_of(corpus);
    if (!members) return std::unexpected(members.error());
    for (const fs::path& member : *members) {
      const auto contents = read_whole_file(corpus / member);
      if (!contents) return std::unexpected(contents.error());
      const fs::path copy = with_extension(fs::path(out_) / "corpus" / member, *contents);
      const std::string held = read_whole_file(copy).value_or("");
      if (std::pair(contents->size(), *contents) <= std::pair(held.size(), held)) continue;
      if (Done made = make_folder(copy.parent_path()); !made) return made;
      if (Done written = write_whole_file(copy, *contents); !written) return written;
    }
    return {};
  }

  // An `unreduced` finding gives way to its true signature. A folder that has lost it, but has the record of a run that
  // saw it, has done that for the run's cases.
  bool is_superseded(const Version& version) const {
    const std::string& signature = version.saved.signature;
    const auto removed = removed_since_.find(signature);
    if (removed == removed_since_.end() || !version.kept || !against::is_unreduced(*version.kept->finding))
      return false;
    return std::ranges::all_of(runs_, [&](const auto& run) {
      const auto seen = run.second.seen.find(signature);
      const auto reduced = removed->second.find(run.first);
      return seen == run.second.seen.end() || (reduced != removed->second.end() && reduced->second >= seen->second);
    });
  }

  // Counts cannot be added folder by folder, as two may share a run. A finding may also have been saved by no run.
  uint64_t count_for(const std::string& signature) const {
    uint64_t count = 0;
    for (const auto& [id, run] : runs_) count += run.seen.contains(signature) ? run.seen.at(signature) : 0;
    return std::max(count, counts_.at(signature));
  }

  // The files in `place` get what they must say in `folder`.
  Done bring_up_to_date(const Version& version, const fs::path& place, const fs::path& folder) const {
    auto record = replay::read_record(place / replay::kFindingRecord);
    if (!record) return std::unexpected(record.error().message);
    (*record)["count"] = count_for(version.saved.signature);
    if (Done written = replay::write_record(place / replay::kFindingRecord, *record); !written) return written;
    return version.kept ? write_whole_file(place / "report.txt", finding_report(folder, *version.kept)) : Done();
  }

  Done write_finding(const Version& version) const {
    const fs::path folder = fs::path(out_) / "findings" / version.saved.signature;
    if (folder == version.saved.folder) return bring_up_to_date(version, folder, folder);
    const fs::path partial = out_ + "/finding.partial";
    std::error_code error;
    fs::remove_all(partial, error);
    for (const fs::path& member : version.members) {
      if (!error) fs::create_directories((partial / member).parent_path(), error);
      if (!error) fs::copy_file(version.saved.folder / member, partial / member, error);
    }
    if (Done updated = error ? Done() : bring_up_to_date(version, partial, folder); !updated) return updated;
    if (!error) put_in_place(partial, folder, error);
    if (!error) fs::remove_all(partial, error);
    if (!error) return {};
    return std::unexpected(fmt::format("cannot copy {} to {}: {}", version.saved.folder, out_, error.message()));
  }

  std::string out_;
  std::vector<std::string> folders_;
  Runs runs_;
  std::map<std::string, Version> findings_;
  std::map<std::string, uint64_t> counts_;  // The largest in any one folder.

  // For what some folder no longer has: the runs that saw it, and how often they had by then.
  std::map<std::string, std::map<std::string, uint64_t>> removed_since_;
};

}  // namespace

Done check_is_campaign(const std::string& folder) {
  std::error_code ignored;
  if (fs::exists(folder + "/campaign.json", ignored) || fs::is_directory(folder + "/findings", ignored)) return {};
  return std::unexpected(fmt::format("{} is not the folder of a campaign: it has no campaign.json", folder));
}

Done merge(std::span<const std::string> folders, const std::string& out) {
  for (const std::string& folder : folders) {
    if (Done checked = check_is_campaign(folder); !checked) return checked;
  }
  if (Done made = make_folder(out); !made) return made;
  const auto lock = FolderLock::take(out, FolderLock::IfHeld::kFail);
  if (!lock) return std::unexpected(lock.error());

  // All is read first, so that a damaged folder changes nothing.
  Merger merger(out);
  Done done = merger.read(out);
  for (const std::string& folder : folders) {
    if (done) done = merger.read(folder);
  }
  return done ? merger.write() : done;
}

}  // namespace shakedown::campaign
