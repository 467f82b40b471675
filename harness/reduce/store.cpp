#include "harness/reduce/store.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>
#include <system_error>

#include "harness/load/word_bytes.h"
#include "harness/replay/record.h"

namespace shakedown::reduce {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kReducedName = "reduced";

Done write_assembly(const fs::path& folder, std::string_view name, const replay::Case& saved) {
  if (saved.extension != "spv") return {};
  return write_whole_file(folder / fmt::format("{}.spvasm", name), disassemble(words_of(saved.shader)));
}

fs::path reduced_file(const fs::path& folder, std::string_view extension) {
  return folder / fmt::format("{}.{}", kReducedName, extension);
}

// Those of the case that the record names. The folder may have a user's notes too.
std::set<fs::path> reduced_shaders(const fs::path& folder) {
  const auto record = replay::read_record(reduced_file(folder, "json"));
  if (!record) return {};
  const std::string name = fs::path((*record)["shader"].get<std::string>()).filename();
  const std::string_view extension = std::string_view(name).substr(name.find('.') + 1);
  return {reduced_file(folder, extension), reduced_file(folder, extension == "spv" ? "spvasm" : extension)};
}

}  // namespace

Done check_reduced_format(const std::string& folder) {
  const auto record = replay::read_record(reduced_file(folder, "json"));
  return record || !record.error().needs_other_version ? Done() : std::unexpected(record.error().message);
}

std::expected<std::string, std::string> save_reduced(const std::string& folder, const replay::Case& reduced) {
  const std::set<fs::path> earlier = reduced_shaders(folder);
  Done done = check_reduced_format(folder);
  if (done) done = make_folder(folder);
  if (done) done = replay::save_case(folder, kReducedName, reduced);
  if (done) done = write_assembly(folder, kReducedName, reduced);
  if (!done) return std::unexpected(done.error());
  const std::set<fs::path> current = reduced_shaders(folder);
  for (const fs::path& file : earlier) {
    if (std::error_code ignored; !current.contains(file)) fs::remove(file, ignored);
  }
  return reduced_file(folder, reduced.extension).string();
}

void remove_reduced(const std::string& folder) {
  const std::set<fs::path> shaders = reduced_shaders(folder);
  std::error_code ignored;
  fs::remove(reduced_file(folder, "json"), ignored);
  for (const fs::path& file : shaders) fs::remove(file, ignored);
}

std::optional<replay::Case> load_reduced(const std::string& folder) {
  auto earlier = replay::read_case(reduced_file(folder, "json"));
  return earlier && earlier->alteration.empty() ? std::optional(std::move(*earlier)) : std::nullopt;
}

std::expected<std::string, std::string> keep_case(const std::string& regressions, const replay::Case& reduced) {
  const std::string signature = reduced.finding->signature();
  fs::path folder = fs::path(regressions) / signature;
  std::error_code ignored;
  for (unsigned number = 2; fs::exists(folder / replay::kFindingRecord, ignored); ++number) {
    const auto kept = replay::load_case(folder);
    if (kept && kept->shader == reduced.shader && kept->options.passes == reduced.options.passes) break;
    folder.replace_filename(fmt::format("{}-{}", signature, number));
  }
  if (const Done made = make_folder(folder); !made) return std::unexpected(made.error());
  const auto record = replay::write_files(folder, "shader", reduced);
  if (!record) return std::unexpected(record.error());
  Done done = write_assembly(folder, "shader", reduced);
  if (done) done = replay::write_record(folder / replay::kFindingRecord, *record);
  if (!done) return std::unexpected(done.error());
  return folder.string();
}

std::optional<std::string> find_regressions_folder() {
  std::error_code ignored;
  for (fs::path folder : {fs::current_path(ignored), fs::read_symlink("/proc/self/exe", ignored)}) {
    for (; folder.has_relative_path(); folder = folder.parent_path()) {
      if (fs::is_directory(folder / "corpus/regressions", ignored))
        return fs::proximate(folder / "corpus/regressions", ignored);
    }
  }
  return std::nullopt;
}

}  // namespace shakedown::reduce
