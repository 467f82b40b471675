#include "harness/campaign/workspace.h"

#include <fmt/core.h>

#include <filesystem>
#include <system_error>

namespace shakedown::campaign {

void Workspace::remove_partial_files() const {
  std::vector<std::filesystem::path> partial;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(out_, error); !error && entry != end(entry);
       entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    const bool is_ours =
        entry.depth() > 0 || path.filename() == "corpus" || path.filename() == "findings" || path.filename() == "runs";
    if (path.extension() == ".partial") partial.push_back(path);
    if (path.extension() == ".partial" || !is_ours) entry.disable_recursion_pending();
  }
  for (const std::filesystem::path& path : partial) std::filesystem::remove_all(path, error);
}

Done Workspace::make_folders() const {
  for (const TargetInfo* target : targets_) {
    if (Done made = make_folder(corpus_of(*target)); !made) return made;
    if (Done made = make_folder(seeds_of(*target)); !made) return made;
  }
  Done done = make_folder(out_ + "/findings");
  if (done) done = add_extensions(out_ + "/corpus");
  return done ? check_corpus_is_writable() : done;
}

std::expected<Import, std::string> Workspace::import_seeds(const std::vector<std::string>& folders,
                                                           FunctionRef<bool()> should_stop) const {
  Import all;
  for (const std::string& folder : folders) {
    auto imported = import_shaders(folder, targets_, scratch(), should_stop);
    if (!imported) return imported;
    const auto& [taken, passed_over] = *imported;
    // The corpus of a campaign that has yet to run is empty, and a fair thing to ask for.
    if (std::error_code ignored; taken == 0 && !should_stop() && !std::filesystem::is_empty(folder, ignored)) {
      return std::unexpected(fmt::format("{} holds no shader that the targets can use{}", folder,
                                         passed_over.empty() ? "" : "\n" + passed_over.front()));
    }
    all.taken += taken;
    all.passed_over.insert(all.passed_over.end(), passed_over.begin(), passed_over.end());
  }
  return all;
}

Done Workspace::check_corpus_is_writable() const {
  for (const TargetInfo* target : targets_) {
    if (Done checked = check_writable(corpus_of(*target)); !checked) return checked;
  }
  return {};
}

void Workspace::remove_scratch() const {
  std::error_code ignored;
  std::filesystem::remove_all(scratch(), ignored);
}

}  // namespace shakedown::campaign
