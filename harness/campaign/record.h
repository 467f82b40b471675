// campaign.json: the counts of every run on one folder, added up.

#pragma once

#include <expected>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "harness/campaign/campaign.h"
#include "harness/whole_file.h"

namespace shakedown::campaign {

// The counts, the seconds and the targets of earlier runs. They are all zero for a new folder.
std::expected<CampaignSummary, std::string> read_record(const std::string& out);

// As the keys "passes", "inconclusive" and "rules".
void write_reach(const Reach& reach, nlohmann::ordered_json& object);

Done write_record(const CampaignOptions& options, const CampaignSummary& earlier, const CampaignSummary& run);

}  // namespace shakedown::campaign
