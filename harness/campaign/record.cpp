#include "harness/campaign/record.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <random>

#include "core/support/hash.h"
#include "harness/findings.h"
#include "harness/markup.h"

namespace shakedown {
namespace campaign {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;
constexpr int kMaxJsonDepth = 16;
constexpr unsigned kWholeGenerations = 7;

constexpr auto kCounts = std::to_array<std::pair<const char*, uint64_t CaseCounts::*>>({
    {"cases", &CaseCounts::cases},
    {"conclusive", &CaseCounts::conclusive},
    {"rejected", &CaseCounts::rejected},
    {"compared", &CaseCounts::compared},
    {"compared_exactly", &CaseCounts::compared_exactly},
});

std::string sum_path(const std::string& out) { return out + "/campaign.json"; }
std::string run_path(const std::string& out, const std::string& id) { return fmt::format("{}/runs/{}.json", out, id); }

double to_hundredths(double seconds) { return std::round(seconds * 100) / 100; }

void write_counts(const CaseCounts& counts, double seconds, Json& object) {
  for (const auto& [key, member] : kCounts) object[key] = counts.*member;
  object["seconds"] = to_hundredths(seconds);
}

void write_targets(const Tally& tally, Json& object) {
  Json& targets = object["targets"] = Json::object();
  for (const TargetSummary& target : tally.targets) write_counts(target, target.seconds, targets[target.name]);
}

void write_settings(const Run& run, Json& object) {
  object["seed"] = run.seed;
  object["faults"] = run.faults;
  if (run.shard) object["shard"] = {{"index", run.shard->index}, {"count", run.shard->count}};
  if (run.against) object["against"] = {{"name", run.against->name}, {"version", run.against->version}};
}

std::string text_of_run(const Run& run) {
  Json record = {{"format", kFormat},      {"version", SHAKEDOWN_VERSION}, {"command", run.command},
                 {"follows", run.follows}, {"ended", run.has_ended},       {"error", run.error}};
  write_settings(run, record);
  write_counts(run, run.seconds, record);
  write_targets(run, record);
  record["seen"] = run.seen;
  for (const auto& [signature, replayed] : run.replays) {
    record["replays"][signature] = {{"outcome", replayed.outcome}, {"why", replayed.why}};
  }
  for (const auto& [file, verdict, reason] : run.unjudged) {
    record["unjudged"].push_back({{"file", file}, {"verdict", verdict}, {"reason", reason}});
  }
  for (const auto& [seconds, cases, coverage] : run.timeline) {
    record["timeline"].push_back({{"seconds", to_hundredths(seconds)}, {"cases", cases}, {"coverage", coverage}});
  }
  write_reach(run.reach, record);
  return json_file(record);
}

Done write_sum(const std::string& out, const Tally& sum, size_t runs, const Run& last) {
  Json record = {{"format", kFormat}};
  write_counts(sum, sum.seconds, record);
  write_targets(sum, record);
  std::error_code no_folder;
  record["findings"] = std::distance(fs::directory_iterator(out + "/findings", no_folder), {});
  record["runs"] = runs;
  Json last_run;
  write_counts(last, last.seconds, last_run);
  write_settings(last, last_run);
  last_run["findings"] = Json::array();
  for (const auto& [signature, cases] : last.seen) last_run["findings"].push_back(signature);
  record["last_run"] = std::move(last_run);
  write_reach(sum.reach, record);
  return write_whole_file(sum_path(out), json_file(record));
}

// A key that is absent has no members.
const Json& part(const Json& object, const char* key) {
  static const Json kNothing;
  return object.contains(key) ? object[key] : kNothing;
}

void read_counts(const Json& object, CaseCounts& counts, double& seconds) {
  for (const auto& [key, member] : kCounts) counts.*member = object.value(key, uint64_t{0});
  seconds = object.value("seconds", 0.0);
}

void read_tally(const Json& record, Tally& tally) {
  read_counts(record, tally, tally.seconds);
  for (const auto& [name, object] : part(record, "targets").items()) {
    TargetSummary& target = tally.targets.emplace_back();
    target.name = name;
    read_counts(object, target, target.seconds);
  }
  for (const auto& [name, work] : part(record, "passes").items()) {
    tally.reach.passes[name] = {work.at("runs"), work.at("changes"), work.at("garbage_bytes")};
  }
  tally.reach.rules = record.value("rules", tally.reach.rules);
  tally.reach.inconclusive = record.value("inconclusive", tally.reach.inconclusive);
}

void read_story(const Json& record, Run& run) {
  run.command = record.value("command", run.command);
  run.follows = record.value("follows", run.follows);
  run.has_ended = record.value("ended", true);
  run.error = record.value("error", run.error);
  run.seed = record.value("seed", run.seed);
  run.faults = record.value("faults", run.faults);
  run.seen = record.value("seen", run.seen);
  if (const Json& shard = part(record, "shard"); !shard.is_null())
    run.shard = Shard{shard.at("index"), shard.at("count")};
  if (const Json& against = part(record, "against"); !against.is_null()) {
    run.against = replay::OutsideTarget{against.at("name"), against.at("version"), true};
  }
  for (const auto& [signature, replayed] : part(record, "replays").items()) {
    run.replays[signature] = {replayed.at("outcome"), replayed.at("why")};
  }
  for (const Json& input : part(record, "unjudged")) {
    run.unjudged.push_back({input.at("file"), input.at("verdict"), input.at("reason")});
  }
  for (const Json& sample : part(record, "timeline")) {
    run.timeline.push_back({sample.at("seconds"), sample.at("cases"), {}});
    sample.at("coverage").get_to(run.timeline.back().coverage);
  }
}

Json parse_run(const std::string& text) {
  return Json::parse(text, [](int depth, Json::parse_event_t, Json&) { return depth < kMaxJsonDepth; });
}

// campaign.json has a run's keys for its counts.
std::expected<StoredRun, std::string> read_run(const std::string& path) {
  auto text = read_whole_file(path);
  if (!text) return std::unexpected(text.error());
  StoredRun run;
  run.text = std::move(*text);
  try {
    const Json record = parse_run(run.text);
    if (const int format = record.at("format"); format > kFormat) {
      return std::unexpected(
          fmt::format("{} has format {}, which needs a newer shakedown: this one reads {}", path, format, kFormat));
    }
    read_tally(record, run);
    read_story(record, run);
  } catch (const Json::exception& error) {
    return std::unexpected(fmt::format("{} is not the record of a campaign: {}", path, error.what()));
  }
  return run;
}

// Every copy of the folder gives it the same id, which comes before any time.
std::expected<Runs, std::string> sum_as_run(const std::string& out, StoredRun sum) {
  const auto findings = saved_findings(out);
  if (!findings) return std::unexpected(findings.error());
  for (const SavedFinding& finding : *findings) sum.seen[finding.signature] = finding.count;
  sum.id = fmt::format("0-{:016x}", hash_text(sum.text));
  sum.text = text_of_run(sum);
  return Runs{{sum.id, sum}};
}

std::string new_run_id() {
  std::random_device random;
  return fmt::format("{:%Y%m%dT%H%M%SZ}-{:08x}{:08x}", fmt::gmtime(std::time(nullptr)), random(), random());
}

// A record is never deleted, as a copy of the folder would bring it back, or count it twice if it had been added to a
// sum. But a run that is old stays so whatever is merged in, so shortening it keeps merging free of order.
Runs shorten_old_runs(Runs& runs) {
  std::set<std::string> old;
  for (const auto& [id, run] : runs) old.insert(id);
  for (unsigned generation = 0; generation < kWholeGenerations; ++generation) {
    std::set<std::string> followed;
    for (const auto& [id, run] : runs) {
      if (old.contains(id)) followed.insert(run.follows.begin(), run.follows.end());
    }
    old = std::move(followed);
  }
  Runs shortened;
  for (auto& [id, run] : runs) {
    if (!old.contains(id)) continue;
    Json record = parse_run(run.text);
    for (const char* key : {"replays", "unjudged", "timeline", "passes", "inconclusive", "rules"}) record.erase(key);
    std::string text = record.dump() + '\n';
    if (text == run.text) continue;
    run.text = std::move(text);
    run.reach = {};
    shortened[id] = run;
  }
  return shortened;
}

Done write_run_files(const std::string& out, const Runs& runs) {
  if (Done made = make_folder(out + "/runs"); !made) return made;
  for (const auto& [id, run] : runs) {
    if (read_whole_file(run_path(out, id)).value_or("") == run.text) continue;
    if (Done written = write_whole_file(run_path(out, id), run.text); !written) return written;
  }
  return {};
}

}  // namespace

void write_reach(const Reach& reach, Json& object) {
  object["passes"] = Json::object();
  for (const auto& [name, work] : reach.passes) {
    object["passes"][name] = {{"runs", work.runs}, {"changes", work.changes}, {"garbage_bytes", work.garbage_bytes}};
  }
  object["inconclusive"] = reach.inconclusive;
  object["rules"] = reach.rules;
}

std::expected<Runs, std::string> read_runs(const std::string& out) {
  std::error_code absent;
  auto sum = fs::exists(sum_path(out), absent) ? read_run(sum_path(out)) : StoredRun();
  if (!sum) return std::unexpected(sum.error());
  Runs runs;
  for (const fs::directory_entry& entry : fs::directory_iterator(out + "/runs", absent)) {
    if (entry.path().extension() != ".json") continue;
    auto run = read_run(entry.path());
    if (!run) return std::unexpected(run.error());
    run->id = entry.path().stem();
    runs[entry.path().stem()] = std::move(*run);
  }
  if (runs.empty() && sum->cases > 0) return sum_as_run(out, std::move(*sum));
  return runs;
}

Tally sum_of(const Runs& runs) {
  Tally sum;
  for (const auto& [id, run] : runs) sum.add(run);
  return sum;
}

std::vector<const Run*> latest_runs(const Runs& runs) {
  std::set<std::string> followed;
  for (const auto& [id, run] : runs) followed.insert(run.follows.begin(), run.follows.end());
  std::vector<const Run*> latest;
  for (const auto& [id, run] : runs) {
    if (!followed.contains(id)) latest.push_back(&run);
  }
  return latest;
}

Done write_runs(const std::string& out, Runs runs) {
  shorten_old_runs(runs);
  if (Done written = write_run_files(out, runs); !written) return written;
  const std::vector<const Run*> latest = latest_runs(runs);
  return write_sum(out, sum_of(runs), runs.size(), latest.empty() ? Run() : *latest.back());
}

std::expected<Recorder, std::string> Recorder::open(const std::string& out, Run& run) {
  auto earlier = read_runs(out);
  if (!earlier) return std::unexpected(earlier.error());
  const Runs shortened = shorten_old_runs(*earlier);
  Recorder recorder(out);
  recorder.earlier_ = sum_of(*earlier);
  recorder.earlier_runs_ = earlier->size();
  run.id = new_run_id();
  // `check` replays nothing, so it takes no other run's place.
  if (run.command == "fuzz") {
    for (const Run* latest : latest_runs(*earlier)) run.follows.insert(latest->id);
  }
  // The files of recent runs are not written again, as another `check` may still be at work on its own.
  Done done = make_folder(out + "/runs");
  if (std::error_code ignored; done && fs::is_empty(out + "/runs", ignored)) done = write_run_files(out, *earlier);
  if (done) done = write_run_files(out, shortened);
  if (done) done = recorder.save(run);
  if (!done) return std::unexpected(done.error());
  return recorder;
}

Done Recorder::save(const Run& run) const {
  if (Done written = write_whole_file(run_path(out_, run.id), text_of_run(run)); !written) return written;
  Tally sum = earlier_;
  sum.add(run);
  return write_sum(out_, sum, earlier_runs_ + 1, run);
}

}  // namespace campaign

std::string Run::start_time() const {
  std::tm utc = {};
  if (strptime(id.c_str(), "%Y%m%dT%H%M%SZ", &utc) == nullptr) return "";
  return fmt::format("{:%F %R} UTC", utc);
}

}  // namespace shakedown
