#include "harness/against/target.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <system_error>
#include <utility>

#include "core/support/hash.h"
#include "harness/against/driver.h"
#include "harness/against/scratch.h"
#include "harness/against/spirv_opt.h"
#include "harness/extensions.h"
#include "harness/load/text.h"

namespace shakedown::against {
namespace {

constexpr auto kKindNames = std::to_array<std::string_view>({"spirv-opt", "glslang", "vulkan", "cmd"});
constexpr size_t kLargestHashedProgram = size_t{256} << 20;

bool mentions(const CommandLine& words, std::string_view placeholder) {
  return std::ranges::any_of(words, [&](const std::string& word) { return word.contains(placeholder); });
}

// It is beside `shakedown`, which is one folder above the tests, or in the install that has the shared library.
std::expected<std::string, std::string> vulkan_program() {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  Dl_info ours = {};
  dladdr(&kKindNames, &ours);
  const std::filesystem::path prefix = std::filesystem::path(ours.dli_fname).parent_path().parent_path();
  for (const std::filesystem::path& place : {folder, folder.parent_path(), prefix / "bin", prefix / "../bin"}) {
    if (auto path = find_program(CommandLine{place / "shakedown-vulkan"})) return *path;
  }
  return std::unexpected(
      fmt::format("there is no shakedown-vulkan in {}; install Vulkan's headers (on Debian, libvulkan-dev), and build "
                  "again",
                  folder.string()));
}

// Every case asks. A program that has been found is looked for again only if it has gone, or PATH has changed.
std::optional<std::string> find_program_once(const CommandLine& names) {
  static std::map<std::pair<std::string, CommandLine>, std::optional<std::string>> found;
  const char* const folders = std::getenv("PATH");
  std::optional<std::string>& path = found[{folders != nullptr ? folders : "", names}];
  if (!path || access(path->c_str(), X_OK) != 0) path = find_program(names);
  return path;
}

// Such a script is found, and would seem to refuse every shader.
std::optional<std::string> lack_of_interpreter(const std::string& program) {
  std::array<char, 256> start = {};
  std::ifstream(program).getline(start.data(), start.size());
  const std::string_view line = start.data();
  if (!line.starts_with("#!")) return std::nullopt;
  const std::vector<std::string_view> words = loading::split(line.substr(2), " \t");
  if (words.empty() || access(std::string(words.front()).c_str(), X_OK) == 0) return std::nullopt;
  if (words.front().ends_with('\r')) return fmt::format("cannot run {}: its first line ends in CR LF", program);
  return fmt::format("cannot run {}: there is no program {}; install it", program, words.front());
}

std::expected<std::string, std::string> version_of(const Target& target, const std::string& program) {
  if (target.kind == Target::Kind::kVulkan) {
    Driver driver;
    if (const Done opened = driver.open(target, {}); !opened) return std::unexpected(opened.error());
    return driver.description;
  }
  // No option is safe to give an unknown program, so its bytes stand for its version.
  if (target.kind == Target::Kind::kCommand) {
    return fmt::format("{} with hash {:016x}", std::filesystem::path(program).filename().string(),
                       hash_text(read_whole_file(program, kLargestHashedProgram).value_or("")));
  }
  const auto ending = run_program({program, "--version"}, {});
  if (!ending) return std::unexpected(ending.error());
  const std::vector<std::string_view> lines = loading::split(ending->output, "\r\n");
  return std::string(ending->succeeded() && !lines.empty() ? lines.front() : "unknown");
}

}  // namespace

std::string_view Target::kind_name() const {
  return kind == Kind::kInProcess ? words.front() : kKindNames[std::to_underlying(kind)];
}

std::string Target::name() const {
  if (kind == Kind::kInProcess) return words.front();
  return fmt::format("{}{}{}", kind_name(), words.empty() ? "" : ":", join_words(words));
}

bool Target::compiles_glsl() const {
  return kind == Kind::kGlslang || (kind == Kind::kCommand && mentions(words, "{glsl}"));
}

std::expected<Target, std::string> parse_target(std::string_view name) {
  if (find_in_process_target(name) != nullptr) return Target{Target::Kind::kInProcess, {std::string(name)}};
  const size_t colon = std::min(name.find(':'), name.size());
  const auto* kind = std::ranges::find(kKindNames, name.substr(0, colon));
  if (kind == kKindNames.end()) {
    return std::unexpected(
        fmt::format("there is no outside target '{}'; there are spirv-opt[:FLAGS], glslang[:FLAGS], vulkan[:DEVICE] "
                    "and cmd:COMMAND",
                    name));
  }
  Target target = {static_cast<Target::Kind>(kind - kKindNames.begin())};
  const std::string_view rest = name.substr(std::min(colon + 1, name.size()));
  auto words = split_words(rest);
  if (!words) return std::unexpected(fmt::format("in the outside target '{}', {}", name, words.error()));
  target.words = std::move(*words);
  if (target.kind == Target::Kind::kVulkan && target.words.size() > 1) target.words = {std::string(rest)};
  if (target.kind == Target::Kind::kCommand &&
      (mentions(target.words, "{in}") == target.compiles_glsl() || !mentions(target.words, "{out}"))) {
    return std::unexpected("cmd:COMMAND needs {out}, and either {in} or {glsl}, as in 'cmd:my-opt {in} -o {out}'");
  }
  return target;
}

std::expected<std::string, std::string> program_of(const Target& target) {
  const auto on_path = [](const CommandLine& names, std::string_view what) -> std::expected<std::string, std::string> {
    if (auto path = find_program_once(names)) return *path;
    return std::unexpected(fmt::format("there is no program {}{}; install {}", names.front(),
                                       names[0].contains('/') ? "" : " on PATH", what));
  };
  switch (target.kind) {
    case Target::Kind::kSpirvOpt: return on_path({"spirv-opt"}, "SPIRV-Tools (on Debian, spirv-tools)");
    case Target::Kind::kGlslang: return on_path({"glslangValidator", "glslang"}, "glslang (on Debian, glslang-tools)");
    case Target::Kind::kVulkan: return vulkan_program();
    case Target::Kind::kCommand: return on_path({target.words.front()}, "it, or give its path");
    case Target::Kind::kInProcess: return target.name();
  }
  std::unreachable();
}

std::expected<replay::OutsideTarget, std::string> probe(std::string_view name) {
  if (const InProcessTarget* linked = find_in_process_target(name)) {
    return replay::OutsideTarget{linked->name, linked->version};
  }
  const auto target = parse_target(name);
  const auto program = target ? program_of(*target) : std::unexpected(target.error());
  if (!program) return std::unexpected(program.error());
  if (auto lack = lack_of_interpreter(*program)) return std::unexpected(std::move(*lack));
  try {
    if (target->kind != Target::Kind::kVulkan) const Scratch trial;
  } catch (const std::system_error& error) {
    return std::unexpected(fmt::format("{}; name a folder for temporary files in TMPDIR", error.what()));
  }
  if (target->kind == Target::Kind::kSpirvOpt) {
    if (const Done taken = try_flags(*program, target->words); !taken) return std::unexpected(taken.error());
  }
  const auto version = version_of(*target, *program);
  if (!version) return std::unexpected(version.error());
  return replay::OutsideTarget{std::string(name), *version};
}

}  // namespace shakedown::against
