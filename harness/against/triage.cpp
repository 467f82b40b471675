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

// The finding that the case has, with the ingredients of its own shader.
Finding signed_afresh(const replay::Case& reduced) {
  Finding finding = *reduced.finding;
  const Expected<Input> input = identify(reduced.file_name(), reduced.shader, reduced.load);
  if (input) sign(finding, parse_target(reduced.against->name).value(), *input, reduced.load);
  return finding;
}

std::expected<SavedFinding, std::string> save_with_reduced(const std::string& out, const replay::Case& failing,
                                                           replay::Case reduced) {
  reduced.finding = signed_afresh(reduced);
  Finding finding = *failing.finding;
  finding.subject = reduced.finding->subject;
  auto saved = save_finding(out, finding, failing);
  if (!saved) return saved;

  const auto lock = FolderLock::take(saved->folder, FolderLock::IfHeld::kWait);
  if (!lock) return std::unexpected(lock.error());
  const std::optional<replay::Case> earlier = reduce::load_reduced(saved->folder);
  if (earlier && earlier->shader.size() <= reduced.shader.size()) return saved;
  if (const auto file = reduce::save_reduced(saved->folder, reduced); !file) return std::unexpected(file.error());
  if (const Done written = write_upstream_files(saved->folder, reduced); !written) {
    return std::unexpected(written.error());
  }
  return saved;
}

}  // namespace

std::expected<SavedFinding, std::string> reduce_and_save(const std::string& out, const replay::Case& failing,
                                                         const reduce::CaseOptions& options) {
  return save_with_reduced(out, failing, shrink(failing, options).best);
}

Done Triage::take(const replay::Case& failing, const reduce::CaseOptions& options) {
  for (const replay::Case& piece : failing_pieces(failing, options)) {
    const replay::Case* twin = likely_twin(piece);
    const Clock::time_point now = Clock::now();
    const bool has_time = time_on_twins_ * kTimeOverTimeOnTwins < now - start_;
    const bool is_stopped = options.should_stop && options.should_stop();
    std::expected<SavedFinding, std::string> saved;
    if (twin == nullptr) {
      saved = reduce_and_save(out_, piece, options);
    } else {
      // If the campaign ends first, a half-reduced twin must not become a finding of its own.
      const reduce::Reduction reduction =
          has_time && !is_stopped ? shrink(piece, options) : reduce::Reduction{{}, 0, reduce::Reduction::End::kStopped};
      saved = reduction.end == reduce::Reduction::End::kStopped ? save_finding(out_, *twin->finding, *twin)
                                                                : save_with_reduced(out_, piece, reduction.best);
      time_on_twins_ += Clock::now() - now;
    }
    if (!saved) return std::unexpected(saved.error());
  }
  return {};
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
