// A case as files: a record in JSON, beside the shader and the files that it includes. docs/findings.md lists the keys.

#pragma once

#include <cstdint>
#include <expected>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string_view>

#include "harness/replay/case.h"

namespace shakedown::replay {

using Record = nlohmann::ordered_json;

inline constexpr std::string_view kFindingRecord = "finding.json";

// It is an object of a format that we know, and names a shader.
std::expected<Record, LoadError> read_record(const std::filesystem::path& path);
Done write_record(const std::filesystem::path& path, const Record& record);

// Writes the shader, as NAME.EXT, and the files that it includes. Gives the record that names them.
std::expected<Record, std::string> write_files(const std::filesystem::path& folder, std::string_view name,
                                               const Case& saved);

// The case of the record at `path`.
std::expected<Case, LoadError> read_case(const std::filesystem::path& path);

}  // namespace shakedown::replay
