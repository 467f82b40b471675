#include "harness/campaign/record.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace shakedown::campaign {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

constexpr auto kCounts = std::to_array<std::pair<const char*, uint64_t CaseCounts::*>>({
    {"cases", &CaseCounts::cases},
    {"conclusive", &CaseCounts::conclusive},
    {"rejected", &CaseCounts::rejected},
    {"compared", &CaseCounts::compared},
    {"compared_exactly", &CaseCounts::compared_exactly},
});

std::string path_in(const std::string& out) { return out + "/campaign.json"; }

void read_counts(const Json& object, CaseCounts& counts, double& seconds) {
  for (const auto& [key, member] : kCounts) counts.*member = object.value(key, uint64_t{0});
  seconds = object.value("seconds", 0.0);
}

void add_counts(Json& object, const CaseCounts& counts, double seconds) {
  if (object.is_null()) object = Json::object();
  for (const auto& [key, member] : kCounts) object[key] = object.value(key, uint64_t{0}) + counts.*member;
  object["seconds"] = std::round((object.value("seconds", 0.0) + seconds) * 100) / 100;
}

Reach read_reach(const Json& record) {
  Reach reach;
  const Json passes = record.value("passes", Json::object());
  for (const auto& [name, work] : passes.items()) {
    reach.passes[name] = {work.at("runs"), work.at("changes"), work.at("garbage_bytes")};
  }
  reach.rules = record.value("rules", reach.rules);
  reach.inconclusive = record.value("inconclusive", reach.inconclusive);
  return reach;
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

std::expected<CampaignSummary, std::string> read_record(const std::string& out) {
  const std::string path = path_in(out);
  CampaignSummary earlier;
  if (access(path.c_str(), F_OK) != 0) return earlier;
  const auto text = read_whole_file(path);
  if (!text) return std::unexpected(text.error());
  try {
    const Json record = Json::parse(*text);
    if (record.at("format") != kFormat) return std::unexpected(fmt::format("{} is not of format {}", path, kFormat));
    read_counts(record, earlier, earlier.seconds);
    earlier.reach = read_reach(record);
    const Json targets = record.value("targets", Json::object());
    for (const auto& [name, object] : targets.items()) {
      TargetSummary& target = earlier.targets.emplace_back();
      target.name = name;
      read_counts(object, target, target.seconds);
    }
  } catch (const Json::exception& error) {
    return std::unexpected(fmt::format("{} is not the record of a campaign: {}", path, error.what()));
  }
  return earlier;
}

Done write_record(const CampaignOptions& options, const CampaignSummary& earlier, const CampaignSummary& run) {
  Json record = {{"format", kFormat}};
  for (const CampaignSummary* part : {&earlier, &run}) {
    add_counts(record, *part, part->seconds);
    for (const TargetSummary& target : part->targets)
      add_counts(record["targets"][target.name], target, target.seconds);
  }
  record["findings"] = run.findings.size() + run.earlier_findings;
  Json signatures = Json::array();
  for (const SavedFinding& finding : run.findings) signatures.push_back(finding.signature);
  Json& last_run = record["last_run"];
  add_counts(last_run, run, run.seconds);
  last_run["seed"] = run.seed;
  last_run["faults"] = options.faults;
  if (options.against) last_run["against"] = {{"name", options.against->name}, {"version", options.against->version}};
  last_run["findings"] = signatures;
  Reach reach = earlier.reach;
  write_reach(reach += run.reach, record);
  return write_whole_file(path_in(options.out), record.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace shakedown::campaign
