#include "harness/campaign/corpus.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "core/support/hash.h"
#include "harness/campaign/board.h"
#include "harness/load/load.h"

namespace shakedown::campaign {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStagePrefix = "// stage: ";
constexpr std::string_view kSpirvMagic = "\x03\x02\x23\x07";

std::expected<std::vector<fs::path>, std::string> files_under(const std::string& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  if (fs::is_regular_file(folder, error)) return std::vector<fs::path>{folder};
  for (fs::recursive_directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error)) {
    if (std::error_code ignored; entry->is_regular_file(ignored)) files.push_back(entry->path());
  }
  if (error) return std::unexpected(fmt::format("cannot read {}: {}", folder, error.message()));
  std::ranges::sort(files);
  return files;
}

std::optional<Stage> stage_in_name(const fs::path& path) {
  const std::string extension = (path.extension() == ".glsl" ? path.stem() : path).extension();
  return extension.empty() ? std::nullopt : find_stage(extension.substr(1));
}

struct Seed {
  std::string_view target;
  std::string input;
};

std::optional<Seed> seed_from(fs::path path, std::string contents, bool wants_glsl) {
  if (!is_shader_file(path.string())) {
    // A corpus that libFuzzer wrote by itself has no extensions.
    if (!contents.starts_with(kSpirvMagic) && !stage_in_comment(contents)) return std::nullopt;
    path += fmt::format(".{}", extension_for(contents));
  }
  if (const std::optional<Stage> stage = stage_in_name(path); stage && wants_glsl) {
    // At the end, because nothing may come before the #version of GLSL ES.
    if (stage_in_comment(contents) != stage) contents += '\n' + stage_comment(*stage);
    return Seed{kGlslTarget, std::move(contents)};
  }
  const Expected<Words> words = load(path.string(), contents);
  if (!words) return std::nullopt;
  return Seed{kSpirvTarget, {reinterpret_cast<const char*>(words->data()), words->size() * sizeof(uint32_t)}};
}

}  // namespace

std::string stage_comment(Stage stage) { return fmt::format("{}{}\n", kStagePrefix, name_of(stage)); }

std::optional<Stage> stage_in_comment(std::string_view glsl) {
  const size_t start = glsl.rfind(kStagePrefix);
  if (start == std::string_view::npos) return std::nullopt;
  return find_stage(glsl.substr(start + kStagePrefix.size(), kStageNames[0].size()));
}

std::string_view extension_for(std::string_view input) {
  return input.starts_with(kSpirvMagic) ? "spv" : name_of(stage_in_comment(input).value_or(Stage::kCompute));
}

std::expected<size_t, std::string> import_shaders(const std::string& folder, std::span<const std::string> targets,
                                                  const std::string& seeds, FunctionRef<bool()> should_stop) {
  const auto wants = [&](std::string_view target) { return std::ranges::find(targets, target) != targets.end(); };
  const auto files = files_under(folder);
  if (!files) return std::unexpected(files.error());
  size_t count = 0;
  for (const fs::path& path : *files) {
    if (should_stop()) break;
    if (std::error_code ignored; fs::file_size(path, ignored) > kMaxInputBytes) continue;
    auto contents = read_whole_file(path);
    if (!contents) return std::unexpected(contents.error());
    const std::optional<Seed> seed = seed_from(path, std::move(*contents), wants(kGlslTarget));
    if (!seed || !wants(seed->target) || seed->input.size() > kMaxInputBytes) continue;
    const std::string copy = fmt::format("{}/{}/{:016x}", seeds, seed->target, hash_text(seed->input));
    if (const Done written = write_whole_file(copy, seed->input); !written) return std::unexpected(written.error());
    ++count;
  }
  return count;
}

Done add_extensions(const std::string& folder) {
  const auto files = files_under(folder);
  if (!files) return std::unexpected(files.error());
  for (const fs::path& path : *files) {
    if (path.has_extension()) continue;
    const auto contents = read_whole_file(path);
    if (!contents) return std::unexpected(contents.error());
    std::error_code error;
    fs::rename(path, fmt::format("{}.{}", path.string(), extension_for(*contents)), error);
    if (error) return std::unexpected(fmt::format("cannot rename {}: {}", path.string(), error.message()));
  }
  return {};
}

}  // namespace shakedown::campaign
