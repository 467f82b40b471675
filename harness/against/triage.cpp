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

Done write_reduced(const std::string& folder, const replay::Case& reduced) {
  const auto file = reduce::save_reduced(folder, reduced);
  return file ? write_upstream_files(folder, reduced) : std::unexpected(file.error());
}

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
  const bool is_current = earlier && earlier->against && earlier->against->version == reduced.against->version;
  if (is_current && earlier->shader.size() <= reduced.shader.size()) return saved;
  if (const Done written = write_reduced(saved->folder, reduced); !written) return std::unexpected(written.error());
  return saved;
}

}  // namespace

std::expected<SavedFinding, std::string> reduce_and_save(const std::string& out, const replay::Case& failing,
                                                         const reduce::CaseOptions& options) {
  return save_with_reduced(out, failing, shrink(failing, options));
}

Done save_later_reduction(const std::string& out, const std::string& folder, const replay::Case& original,
                          const reduce::Reduction& reduction) {
  if (!is_unreduced(*original.finding) || reduction.end == reduce::Reduction::End::kStopped) {
    const auto lock = FolderLock::take(folder, FolderLock::IfHeld::kWait);
    return lock ? write_reduced(folder, reduction.best) : std::unexpected(lock.error());
  }
  if (const auto saved = save_with_reduced(out, original, reduction); !saved) return std::unexpected(saved.error());
  return remove_finding(out, std::filesystem::path(folder).filename());
}

std::expected<Triage::Left, std::string> Triage::take(const replay::Case& failing, const reduce::CaseOptions& options) {
  Left left = Left::kNothing;
  // Counting a twin is quick, and adds no finding. During a reduction, other targets may have added some.
  bool is_known_stale = true;
  for (const replay::Case& piece : failing_pieces(failing, options)) {
    if (const Done read = is_known_stale ? read_known() : Done(); !read) return std::unexpected(read.error());
    const replay::Case* twin = likely_twin(piece);
    const Clock::time_point now = Clock::now();
    const bool is_worth_it = twin == nullptr || time_on_twins_ * kTimeOverTimeOnTwins < now - start_;
    const std::optional<reduce::Reduction> reduction =
        is_worth_it ? std::optional(shrink(piece, options)) : std::nullopt;
    is_known_stale = is_worth_it;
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

// A finding whose case may no longer fail stands for no other: counting a twin would pass that case off as new.
Done Triage::read_known() {
  const auto findings = saved_findings(out_);
  if (!findings) return std::unexpected(findings.error());
  known_.clear();
  for (const SavedFinding& saved : *findings) {
    if (saved.standing != Standing::kSound) continue;
    if (auto known = replay::load_case(saved.folder); known && known->finding) known_.push_back(std::move(*known));
  }
  return {};
}

bool Triage::knows_kind_of(const Finding& finding) const {
  return std::ranges::any_of(known_, [&](const replay::Case& known) { return is_same_kind(*known.finding, finding); });
}

// Of several, the one with the most ingredients.
const replay::Case* Triage::likely_twin(const replay::Case& failing) const {
  const Expected<Input> input = identify(failing.file_name(), failing.shader, failing.load);
  const Ingredients all = input ? ingredients_of(*input, failing.load) : Ingredients();
  const replay::Case* twin = nullptr;
  for (const replay::Case& known : known_) {
    const Ingredients needed = ingredients_of(*known.finding);
    if (!is_same_kind(*known.finding, *failing.finding) || !std::ranges::includes(all, needed)) continue;
    if (twin == nullptr || needed.size() > ingredients_of(*twin->finding).size()) twin = &known;
  }
  return twin;
}

}  // namespace shakedown::against
