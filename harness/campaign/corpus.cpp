#include "harness/campaign/corpus.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "core/support/hash.h"
#include "harness/campaign/board.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/load/load.h"

namespace shakedown::campaign {
namespace {

namespace fs = std::filesystem;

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

struct Seed {
  TargetInfo::Reads kind;
  std::string input;
};

std::optional<Seed> seed_from(fs::path path, const std::string& contents, bool wants_glsl) {
  if (!is_shader_file(path.string())) {
    // A corpus that libFuzzer wrote by itself has no extensions.
    if (!is_spirv(contents) && !stage_in_comment(contents)) return std::nullopt;
    path += fmt::format(".{}", extension_for(contents));
  }
  Expected<Input> input = identify(path.string(), contents);
  if (!input) return std::nullopt;
  if (input->kind == Input::Kind::kScript) return Seed{TargetInfo::kScripts, std::move(input->contents)};
  if (input->kind == Input::Kind::kGlsl && wants_glsl) {
    // At the end, because nothing may come before the #version of GLSL ES.
    if (stage_in_comment(input->contents) != input->stage) input->contents += stage_comment(input->stage);
    return Seed{TargetInfo::kGlsl, std::move(input->contents)};
  }
  const Expected<Words> words = load(*input);
  if (!words) return std::nullopt;
  return Seed{TargetInfo::kSpirv, {reinterpret_cast<const char*>(words->data()), words->size() * sizeof(uint32_t)}};
}

}  // namespace

std::expected<size_t, std::string> import_shaders(const std::string& folder, std::span<const TargetInfo* const> targets,
                                                  const std::string& seeds, FunctionRef<bool()> should_stop) {
  uint8_t wanted = 0;
  for (const TargetInfo* target : targets) wanted |= target->reads;
  const auto files = files_under(folder);
  if (!files) return std::unexpected(files.error());
  size_t count = 0;
  for (const fs::path& path : *files) {
    if (should_stop()) break;
    if (std::error_code ignored; fs::file_size(path, ignored) > kMaxInputBytes) continue;
    auto contents = read_whole_file(path);
    if (!contents) return std::unexpected(contents.error());
    const std::optional<Seed> seed = seed_from(path, *contents, (wanted & TargetInfo::kGlsl) != 0);
    if (!seed || (wanted & seed->kind) == 0 || seed->input.size() > kMaxInputBytes) continue;
    for (const TargetInfo* target : targets) {
      if ((target->reads & seed->kind) == 0) continue;
      const std::string copy = fmt::format("{}/{}/{:016x}", seeds, target->folder(), hash_text(seed->input));
      if (const Done written = write_whole_file(copy, seed->input); !written) return std::unexpected(written.error());
    }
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
