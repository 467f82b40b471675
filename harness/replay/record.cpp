#include "harness/replay/record.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>
#include <utility>

#include "core/support/hash.h"
#include "harness/load/plain_text.h"
#include "harness/load/text.h"
#include "harness/markup.h"
#include "harness/shader_files.h"

namespace shakedown::replay {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kFormat = 1;
constexpr size_t kMaxRecordBytes = size_t{64} << 20;
constexpr int kMaxRecordDepth = 16;
constexpr unsigned kMaxRuns = 4096;
constexpr uint64_t kMaxTimeoutMilliseconds = 100'000'000'000;
constexpr std::string_view kIncludeFolder = "include";

std::unexpected<LoadError> damaged(const fs::path& path, std::string_view how) {
  return std::unexpected(LoadError{fmt::format("{} is cut short or damaged: {}", path.string(), how)});
}

// Of text it ignores what an editor or a checkout may change: line ends and a byte-order mark.
std::string checksum_of(std::string_view extension, std::string_view contents) {
  const Expected<std::string> text = extension == "spv" ? invalid("") : loading::plain_text("", contents);
  return fmt::format("{:016x}", hash_text(text ? *text : contents));
}

template <class T>
Record or_null(const std::optional<T>& value) {
  return value ? Record(*value) : Record();
}

Record record_of(const Case& saved, const std::string& shader_file, const Record& includes) {
  const Finding finding = saved.finding.value_or(Finding());
  const BehaviourOptions& inputs = saved.options.behaviour;
  const auto hexadecimal = [](const Words& words) { return fmt::format("{:08x}", fmt::join(words, " ")); };
  return {
      {"format", kFormat},
      {"signature", saved.finding ? Record(finding.signature()) : Record()},
      {"oracle", finding.oracle},
      {"rule", finding.rule},
      {"pass", finding.pass},
      {"subject", finding.subject},
      {"detail", finding.detail},
      {"count", 1U},
      {"shader", shader_file},
      {"checksum", checksum_of(saved.extension, saved.shader)},
      {"includes", includes},
      {"macros", saved.load.macros},
      {"stage", saved.load.stage ? Record(name_of(*saved.load.stage)) : Record()},
      {"road", kRoadNames[std::to_underlying(saved.load.roads)]},
      {"validate_input", saved.load.validate},
      {"validate_output", saved.options.validate_output},
      {"heed_expectations", saved.options.heed_expectations},
      {"passes", or_null(saved.options.passes.transform(names_of))},
      {"faults", saved.faults},
      {"seed", inputs.seed},
      {"input", or_null(inputs.buffer.transform(hexadecimal))},
      {"runs", inputs.wanted_runs},
      {"attempts", inputs.attempts},
      {"step_budget", inputs.step_budget},
      {"timeout_ms", static_cast<uint64_t>(saved.timeout.count())},
      {"target", saved.target.empty() ? Record() : Record(saved.target)},
      {"against",
       saved.against ? Record{{"name", saved.against->name}, {"version", saved.against->version}} : Record()},
      {"needs_sanitizers", saved.needs_sanitizers},
      {"version", saved.version.empty() ? SHAKEDOWN_VERSION : saved.version},
  };
}

// Reads the keys of one object. One that is absent or null leaves its value alone, and a wrong one throws BadKey.
class Keys {
 public:
  struct BadKey : std::runtime_error {
    explicit BadKey(std::string_view key) : runtime_error(fmt::format("\"{}\" has a value that it cannot have", key)) {}
  };

  explicit Keys(const Record& object) : object_(object) {}

  bool has(const char* key) const { return object_.contains(key) && !object_[key].is_null(); }

  template <class T>
  T get(const char* key, T otherwise = {}) const {
    try {
      return has(key) ? object_[key].get<T>() : std::move(otherwise);
    } catch (const Record::type_error&) {
      throw BadKey(key);
    }
  }

  std::string text(const char* key) const { return get<std::string>(key); }

  // A part of a signature, which is the name of a folder.
  std::string name(const char* key) const {
    std::string value = text(key);
    if (value.contains('/')) throw BadKey(key);
    return value;
  }

  uint64_t number(const char* key, uint64_t otherwise, uint64_t least = 0, uint64_t most = UINT64_MAX) const {
    const uint64_t value = get(key, otherwise);
    if ((has(key) && !object_[key].is_number_unsigned()) || value < least || value > most) throw BadKey(key);
    return value;
  }

 private:
  const Record& object_;
};

Words input_words(const std::string& text) {
  Words words;
  for (const std::string_view word : loading::split(text, " ")) {
    const auto [end, error] = std::from_chars(word.begin(), word.end(), words.emplace_back(), 16);
    if (error != std::errc() || end != word.end()) throw Keys::BadKey("input");
  }
  return words;
}

void read_load_options(const Keys& keys, LoadOptions& load) {
  load.macros = keys.get("macros", load.macros);
  load.validate = keys.get("validate_input", load.validate);
  load.stage = find_stage(keys.text("stage"));
  if (keys.has("stage") && !load.stage) throw Keys::BadKey("stage");
  const auto* road = std::ranges::find(kRoadNames, keys.get<std::string>("road", "both"));
  if (road == kRoadNames.end()) throw Keys::BadKey("road");
  load.roads = static_cast<Roads>(road - kRoadNames.begin());
}

void read_check_options(const Keys& keys, CheckOptions& options) {
  options.validate_output = keys.get("validate_output", options.validate_output);
  options.heed_expectations = keys.get("heed_expectations", options.heed_expectations);
  BehaviourOptions& inputs = options.behaviour;
  inputs.seed = keys.number("seed", inputs.seed);
  inputs.wanted_runs = keys.number("runs", inputs.wanted_runs, 1, kMaxRuns);
  inputs.attempts = keys.number("attempts", inputs.attempts, 1, kMaxRuns);
  inputs.step_budget = keys.number("step_budget", inputs.step_budget, 1);
  if (keys.has("input")) inputs.buffer = input_words(keys.text("input"));
}

// A record may come from anyone, so it can name no file outside its folder, by a path or by a link.
std::expected<std::string, LoadError> read_member(const fs::path& record, std::string_view subfolder, const Keys& keys,
                                                  const char* key, Case& loaded) {
  const fs::path path = record.parent_path() / subfolder / fs::path(keys.text(key)).filename();
  if (std::error_code error; fs::exists(path, error)) {
    const fs::path home = fs::canonical(record, error).parent_path();
    if (leads_out(fs::relative(path, home, error)) || !fs::is_regular_file(path, error)) {
      return std::unexpected(LoadError{fmt::format("{} is not a file in the finding's own folder", path.string())});
    }
  }
  auto contents = read_shader_file(path);
  if (!contents) return std::unexpected(LoadError{contents.error()});
  if (keys.has("checksum") && keys.text("checksum") != checksum_of(loaded.extension, *contents)) {
    loaded.alteration = fmt::format("{} has been cut short or edited since it was saved", path.string());
  }
  return std::move(*contents);
}

std::expected<Case, LoadError> case_of_record(const fs::path& path, const Keys& keys) {
  Case loaded;
  const std::string file = fs::path(keys.text("shader")).filename();
  loaded.extension = file.substr(file.find('.') + 1);
  auto shader = read_member(path, "", keys, "shader", loaded);
  if (!shader) return std::unexpected(shader.error());
  loaded.shader = std::move(*shader);

  loaded.load.included.emplace();
  for (const Record& entry : keys.get("includes", Record::array())) {
    const Keys include(entry);
    auto text = read_member(path, kIncludeFolder, include, "file", loaded);
    if (!text) return std::unexpected(text.error());
    loaded.load.included->push_back({include.text("includer"), include.text("name"), include.get("quoted", true),
                                     include.text("path"), std::move(*text)});
  }
  read_load_options(keys, loaded.load);
  read_check_options(keys, loaded.options);
  if (keys.has("passes")) {
    const auto names = keys.get<std::vector<std::string>>("passes");
    auto passes = parse_pass_list(names.empty() ? "none" : fmt::format("{}", fmt::join(names, ",")));
    if (!passes) return std::unexpected(LoadError{fmt::format("{}: {}", path.string(), passes.error()), true});
    loaded.options.passes = std::move(*passes);
  }
  loaded.faults = keys.get("faults", loaded.faults);
  loaded.timeout =
      std::chrono::milliseconds(keys.number("timeout_ms", loaded.timeout.count(), 1, kMaxTimeoutMilliseconds));
  loaded.target = keys.text("target");
  if (keys.has("against")) {
    const auto against = keys.get<Record>("against");
    loaded.against = {Keys(against).text("name"), Keys(against).text("version"), true};
  }
  if (keys.has("signature")) {
    loaded.finding = {keys.name("oracle"), keys.name("rule"), keys.text("subject"), keys.text("detail"),
                      keys.name("pass")};
  }
  loaded.needs_sanitizers = keys.get("needs_sanitizers", false);
  loaded.version = keys.text("version");
  return loaded;
}

}  // namespace

std::expected<Record, LoadError> read_record(const fs::path& path) {
  const auto text = read_whole_file(path, kMaxRecordBytes);
  if (!text) return std::unexpected(LoadError{text.error()});
  Record record;
  try {
    // Copying a value recurses, so what is nested deeply is dropped.
    record = Record::parse(*text, [](int depth, Record::parse_event_t, Record&) { return depth < kMaxRecordDepth; });
  } catch (const Record::parse_error& error) {
    return damaged(path, fmt::format("it stops being JSON at byte {}", error.byte));
  } catch (const Record::out_of_range&) {
    return damaged(path, "a number is out of range");
  }
  if (!record.is_object() || !record["format"].is_number_unsigned()) return damaged(path, "it names no format");
  if (record["format"] > kFormat) {
    return std::unexpected(LoadError{fmt::format("{} has format {}, which needs a newer shakedown: this one reads {}",
                                                 path.string(), record["format"].dump(), kFormat),
                                     true});
  }
  if (!record["shader"].is_string()) return damaged(path, "it names no shader");
  if (!record["count"].is_number_unsigned()) return damaged(path, "it has no count");
  return record;
}

Done write_record(const fs::path& path, const Record& record) { return write_whole_file(path, json_file(record)); }

std::expected<Record, std::string> write_files(const fs::path& folder, std::string_view name, const Case& saved) {
  Record includes = Record::array();
  for (const IncludedFile& included : saved.load.included.value_or(std::vector<IncludedFile>())) {
    // Named by its contents, so that the folder's cases can share it.
    const std::string checksum = checksum_of(saved.extension, included.contents);
    const std::string file = checksum + ".glsl";
    if (std::error_code ignored; fs::is_symlink(folder / kIncludeFolder, ignored)) {
      return std::unexpected(fmt::format("{} is a link, and not a folder", (folder / kIncludeFolder).string()));
    }
    Done done = make_folder(folder / kIncludeFolder);
    if (done) done = write_whole_file(folder / kIncludeFolder / file, included.contents);
    if (!done) return std::unexpected(done.error());
    includes.push_back({{"includer", included.includer},
                        {"name", included.name},
                        {"quoted", included.is_quoted},
                        {"path", included.path},
                        {"file", file},
                        {"checksum", checksum}});
  }
  const std::string file = fmt::format("{}.{}", name, saved.extension);
  if (const Done written = write_whole_file(folder / file, saved.shader); !written) {
    return std::unexpected(written.error());
  }
  return record_of(saved, file, includes);
}

std::expected<Case, LoadError> read_case(const fs::path& path) {
  const auto record = read_record(path);
  if (!record) return std::unexpected(record.error());
  try {
    return case_of_record(path, Keys(*record));
  } catch (const Keys::BadKey& error) {
    return damaged(path, error.what());
  }
}

}  // namespace shakedown::replay
