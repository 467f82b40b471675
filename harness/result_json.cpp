#include "harness/result_json.h"

#include <nlohmann/json.hpp>

namespace shakedown {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, oracle, rule, subject, detail, pass)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PassCounts, pass, runs, changes, garbage_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckResult, verdict, reason, cause, findings, passes, roads, compared,
                                   compared_exactly, compared_across_roads, roads_excused)

namespace {

// Names in a shader, and paths, need not be UTF-8.
std::string one_line(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

}  // namespace

std::string to_json_line(std::string_view file, const CheckResult& result) {
  json line = result;
  line["file"] = file;
  line["verdict"] = name_of(result.verdict);
  line["changed"] = json::array();
  for (const PassCounts& counts : result.passes) {
    if (counts.changes > 0) line["changed"].push_back(counts.pass);
  }
  for (size_t index = 0; index < result.findings.size(); ++index) {
    line["findings"][index]["signature"] = result.findings[index].signature();
  }
  return one_line(line);
}

std::string encode(const CheckResult& result) { return one_line(result); }

CheckResult decode(std::string_view line) { return json::parse(line); }

}  // namespace shakedown
