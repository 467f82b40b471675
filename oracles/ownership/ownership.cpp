#include "oracles/ownership/ownership.h"

#include <fmt/core.h>

#include <array>
#include <string_view>
#include <utility>

#include "oracles/ownership/describe.h"
#include "oracles/signature.h"

namespace shakedown {
namespace {

using alloc::Header;
using alloc::Trespass;

std::optional<Finding> check_frozen(const std::vector<Trespass>& trespasses) {
  static constexpr auto kDeeds = std::to_array<std::string_view>(
      {"was given a new block", "was given a moved block", "was to be moved", "was to be freed", "was written to"});
  if (trespasses.empty()) return std::nullopt;
  const auto [kind, frozen, site] = trespasses.front();
  const bool has_site = kind != Trespass::Kind::kWrite;
  return Finding{"ownership", "frozen",
                 has_site ? subject_at(ownership::function_name(site), site.file_name()) : ownership::subject(*frozen),
                 fmt::format("{}\nis owned by  {}\n{}{}\nIt is frozen: every shader and thread shares it, and it is "
                             "never freed.",
                             ownership::describe(*frozen), ownership::chain_of_owners(*frozen),
                             kDeeds[std::to_underlying(kind)], has_site ? " " + ownership::describe(site) : "")};
}

Finding leak(const Header& block, std::string_view outlived) {
  return {"ownership", "leak", ownership::subject(block),
          fmt::format("{}\nis owned by  {}\nIt has outlived {}, with all that it owns.", ownership::describe(block),
                      ownership::chain_of_owners(block), outlived)};
}

std::optional<Finding> check_scratch(const Header& shader, const alloc::Moment& start) {
  for (const Header* root : alloc::roots_made_since(start)) {
    if (root != &shader) return leak(*root, "the pass that made it");
  }
  return std::nullopt;
}

}  // namespace

Survey OwnershipOracle::check(const alloc::Object& root, const alloc::Moment& start, Swept swept) {
  const Header& top = alloc::header_of(&root);
  if (std::exchange(surveyed_, &top) != &top || survey_.finding || (swept == Swept::kYes && survey_.has_garbage) ||
      !snapshot_.is_current()) {
    walk_.frozen_trees().give_notice();
    survey_ = walk_.run(top, swept);
    snapshot_.take(walk_.memory_reached());
  }
  return with_other_rules(survey_, top, start);
}

Survey OwnershipOracle::check_once(const alloc::Object& root, const alloc::Moment& start) {
  const Header& top = alloc::header_of(&root);
  return with_other_rules(walk_.run(top, Swept::kNo), top, start);
}

Survey OwnershipOracle::with_other_rules(Survey survey, const Header& root, const alloc::Moment& start) {
  // A block that a frozen owner refused has no owner at all, so this rule goes before the others, to report the cause.
  if (std::optional<Finding> finding = check_frozen(walk_.frozen_trees().take_trespasses()))
    return {std::move(finding)};
  if (!survey.finding) survey.finding = check_scratch(root, start);
  return survey;
}

std::optional<Finding> check_nothing_left(const alloc::Moment& start) {
  if (std::optional<Finding> finding = check_frozen(alloc::take_trespasses())) return finding;
  for (const Header* root : alloc::roots_of_this_thread()) {
    for (const Header* block = root; block != nullptr; block = alloc::next_owned(*block, *root)) {
      if (start.precedes(*block)) return leak(*block, "its shader");
    }
  }
  return std::nullopt;
}

}  // namespace shakedown
