#include "harness/campaign/corpus.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>
#include <vector>

#include "core/support/hash.h"
#include "harness/campaign/board.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/load/glsl_source.h"
#include "harness/load/load.h"
#include "harness/load/word_bytes.h"
#include "harness/piglit/script.h"

namespace shakedown::campaign {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSha1Digits = 40;

struct Seed {
  TargetInfo::Reads kind;
  std::string input;
};

// Of a module, or of GLSL. A target reads no file, so GLSL that includes one can reach it only as SPIR-V.
Expected<Seed> seed_from(Input input, uint8_t wanted) {
  if (input.kind == Input::Kind::kGlsl && (wanted & TargetInfo::kGlsl) != 0) {
    if (find_included_files(input.path, input.contents, {}).empty()) {
      // At the end, because nothing may come before the #version of GLSL ES.
      if (stage_in_comment(input.contents) != input.stage) input.contents += stage_comment(input.stage);
      return Seed{TargetInfo::kGlsl, std::move(input.contents)};
    }
    if ((wanted & TargetInfo::kSpirv) == 0) return unsupported("it includes other files, and no target reads SPIR-V");
  }
  if ((wanted & TargetInfo::kSpirv) == 0) return unsupported("no target reads its kind");
  const Expected<Words> words = load(input);
  if (!words) return std::unexpected(words.error());
  return Seed{TargetInfo::kSpirv, std::string(bytes_of(*words))};
}

// The script itself, and each of its shaders.
Expected<std::vector<Seed>> seeds_from_script(const Input& script, uint8_t wanted) {
  std::vector<Seed> seeds;
  if ((wanted & TargetInfo::kScripts) != 0) seeds.emplace_back(TargetInfo::kScripts, script.contents);
  const auto shaders = piglit::shaders_in_script(script.path, script.contents);
  Expected<std::vector<Seed>> failure = shaders ? invalid("it has no GLSL shader") : std::unexpected(shaders.error());
  for (const auto& [stage, source] : shaders.value_or(std::multimap<Stage, glsl::Source>())) {
    if (Expected<Seed> seed = seed_from({Input::Kind::kGlsl, script.path, source.text, stage}, wanted)) {
      seeds.push_back(std::move(*seed));
    } else {
      failure = std::unexpected(seed.error());
    }
  }
  if (seeds.empty()) return failure;
  return seeds;
}

// None, if the file is no shader.
Expected<std::vector<Seed>> seeds_from(std::string path, const std::string& contents, uint8_t wanted) {
  if (!is_shader_file(path)) {
    // A corpus that libFuzzer wrote by itself has no extensions.
    if (!is_spirv(contents) && !stage_in_comment(contents) && extension_for(contents) != "shader_test") return {};
    path += fmt::format(".{}", extension_for(contents));
  }
  const auto too_large = unsupported(fmt::format("it has over {} KiB", kMaxInputBytes >> 10));
  if (contents.size() > kMaxInputBytes) return too_large;
  const Expected<Input> input = identify(path, contents);
  if (!input) return std::unexpected(input.error());
  if (input->kind == Input::Kind::kScript) return seeds_from_script(*input, wanted);
  const Expected<Seed> seed = seed_from(*input, wanted);
  if (!seed) return std::unexpected(seed.error());
  if (seed->input.size() > kMaxInputBytes) return too_large;
  return std::vector{*seed};
}

std::string one_line_about(const std::string& path, const Rejection& rejection) {
  const std::string line = rejection.message.substr(0, rejection.message.find('\n'));
  return line.starts_with(path) ? line : fmt::format("{}: {}", path, line);
}

}  // namespace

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

std::expected<Import, std::string> import_shaders(const std::string& folder, std::span<const TargetInfo* const> targets,
                                                  const std::string& seeds, FunctionRef<bool()> should_stop) {
  uint8_t wanted = 0;
  for (const TargetInfo* target : targets) wanted |= target->reads;
  const auto files = files_under(folder);
  if (!files) return std::unexpected(files.error());
  Import result;
  for (const fs::path& path : *files) {
    if (should_stop()) break;
    const auto contents = read_whole_file(path, kMaxInputBytes);
    if (!contents) return std::unexpected(contents.error());
    const Expected<std::vector<Seed>> found = seeds_from(path, *contents, wanted);
    if (!found) {
      result.passed_over.push_back(one_line_about(path, found.error()));
      continue;
    }
    for (const Seed& seed : *found) {
      for (const TargetInfo* target : targets) {
        if ((target->reads & seed.kind) == 0) continue;
        const std::string copy = fmt::format("{}/{}/{:016x}", seeds, target->folder(), hash_text(seed.input));
        if (const Done written = write_whole_file(copy, seed.input); !written) return std::unexpected(written.error());
      }
    }
    if (!found->empty()) ++result.taken;
  }
  return result;
}

fs::path with_extension(fs::path path, std::string_view contents) {
  if (!path.has_extension()) path.replace_extension(extension_for(contents));
  return path;
}

Done add_extensions(const std::string& folder) {
  const auto files = files_under(folder);
  if (!files) return std::unexpected(files.error());
  for (const fs::path& path : *files) {
    if (path.has_extension()) continue;
    const auto contents = read_whole_file(path);
    if (!contents) return std::unexpected(contents.error());
    std::error_code error;
    if (contents->empty()) {
      fs::remove(path, error);
    } else {
      fs::rename(path, with_extension(path, *contents), error);
    }
    if (error) return std::unexpected(fmt::format("cannot rename {}: {}", path.string(), error.message()));
  }
  return {};
}

Done minimise_corpus(const std::string& folder, const std::set<std::string>& useful) {
  const auto files = files_under(folder);
  if (!files) return std::unexpected(files.error());
  for (const fs::path& path : *files) {
    const std::string hash = path.stem();
    const bool is_hash = hash.size() == kSha1Digits && hash.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (!is_hash || !path.has_extension() || useful.contains(hash)) continue;
    std::error_code error;
    fs::remove(path, error);
    if (error) return std::unexpected(fmt::format("cannot remove {}: {}", path.string(), error.message()));
  }
  return {};
}

Done check_writable(const std::string& folder) {
  const std::string probe = folder + "/probe.partial";
  const Done written = write_whole_file(probe, "\n");  // A target that reads this takes it for no case.
  std::error_code ignored;
  fs::remove(probe, ignored);
  return written ? written : std::unexpected("the corpus cannot be saved: " + written.error());
}

}  // namespace shakedown::campaign
