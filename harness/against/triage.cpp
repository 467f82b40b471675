#include "harness/against/triage.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "harness/against/shrink.h"
#include "harness/against/signature.h"
#include "harness/against/upstream.h"
#include "harness/reduce/store.h"

namespace shakedown::against {
namespace {

constexpr int kTimeOverTimeOnTwins = 5;

std::expected<SavedFinding, std::string> save_with_reduced(const std::string& out, const replay::Case& failing,
                                                           reduce::Reduction reduction) {
  replay::Case& reduced = reduction.best;
  reduced.finding = reduction.end == reduce::Reduction::End::kStopped ? signed_as_unreduced(*reduced.finding)
                                                                      : signed_afresh(reduced);
  Finding finding = *failing.finding;
  finding.subject = reduced.finding->subject;
  auto saved = save_finding(out, finding, failing);
  if (!saved) return saved;

  const auto lock = FolderLock::take(saved->folder, FolderLock::IfHeld::kWait);
  if (!lock) return std::unexpected(lock.error());
  const std::optional<replay::Case> earlier = reduce::load_reduced(saved->folder);
  if (earlier && earlier->shader.size() <= reduced.shader.size()) return saved;
  if (std::error_code ignored; earlier && earlier->extension != reduced.extension) {
    std::filesystem::remove(saved->folder + "/reduced." + earlier->extension, ignored);
    std::filesystem::remove(saved->folder + "/reduced.spvasm", ignored);
  }
  if (const auto file = reduce::save_reduced(saved->folder, reduced); !file) return std::unexpected(file.error());
  if (const Done written = write_upstream_files(saved->folder, reduced); !written) {
    return std::unexpected(written.error());
  }
  return saved;
}

}  // namespace

std::expected<SavedFinding, std::string> reduce_and_save(const std::string& out, const replay::Case& failing,
                                                         const reduce::CaseOptions& options) {
  return save_with_reduced(out, failing, shrink(failing, options));
}

std::expected<Triage::Left, std::string> Triage::take(const replay::Case& failing, const reduce::CaseOptions& options) {
  Left left = Left::kNothing;
  for (const replay::Case& piece : failing_pieces(failing, options)) {
    const replay::Case* twin = likely_twin(piece);
    const Clock::time_point now = Clock::now();
    const bool is_worth_it = twin == nullptr || time_on_twins_ * kTimeOverTimeOnTwins < now - start_;
    const std::optional<reduce::Reduction> reduction =
        is_worth_it ? std::optional(shrink(piece, options)) : std::nullopt;
    if (twin != nullptr) time_on_twins_ += Clock::now() - now;

    // What is half reduced is worth a folder only as the first of its kind.
    const bool is_cut_short = reduction && reduction->end == reduce::Reduction::End::kStopped;
    if (is_cut_short && twin == nullptr && knows_kind_of(*piece.finding)) {
      left = Left::kUnreduced;
      continue;
    }
    const auto saved = twin != nullptr && (!reduction || is_cut_short) ? save_finding(out_, *twin->finding, *twin)
                                                                       : save_with_reduced(out_, piece, *reduction);
    if (!saved) return std::unexpected(saved.error());
  }
  return left;
}

bool Triage::knows_kind_of(const Finding& finding) const {
  return std::ranges::any_of(known_, [&](const auto& known) { return is_same_kind(*known.second.finding, finding); });
}

// Of several, the one with the most ingredients.
const replay::Case* Triage::likely_twin(const replay::Case& failing) {
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(out_ + "/findings", no_folder)) {
    if (known_.contains(entry.path())) continue;
    if (auto known = replay::load_case(entry.path()); known && known->finding) known_[entry.path()] = std::move(*known);
  }
  const Expected<Input> input = identify(failing.file_name(), failing.shader, failing.load);
  const Ingredients all = input ? ingredients_of(*input, failing.load) : Ingredients();
  const replay::Case* twin = nullptr;
  for (const auto& [folder, known] : known_) {
    const Ingredients needed = ingredients_of(*known.finding);
    if (!is_same_kind(*known.finding, *failing.finding) || !std::ranges::includes(all, needed)) continue;
    if (twin == nullptr || needed.size() > ingredients_of(*twin->finding).size()) twin = &known;
  }
  return twin;
}

}  // namespace shakedown::against
