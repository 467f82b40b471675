// A site's change counts only if the same figure has changed for its type as a whole. So code that is renamed, split
// into helpers or inlined changes nothing, though its blocks move from one site to another.

#include "harness/lifetimes/diff_sites.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "harness/lifetimes/words.h"

namespace shakedown::lifetimes {
namespace {

// Blocks by their owner's type, or by a step.
using Tally = std::map<std::string, Amount>;

template <class Map>
Map::mapped_type at_or_empty(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : typename Map::mapped_type();
}

Amount sum_of(const Tally& tally) {
  Amount sum;
  for (const auto& [key, amount] : tally) sum += amount;
  return sum;
}

double ratio(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

double share_of(const Tally& tally, const std::string& key) {
  return ratio(at_or_empty(tally, key).blocks, sum_of(tally).blocks);
}

double mean_age(const Amount& amount) { return ratio(amount.steps, amount.blocks); }

// "ssa::Phi (40), ssa::Shader (2)": those of `first`, and then the commonest.
std::string listed(const Tally& tally, const std::set<std::string>& first = {}) {
  const size_t most = std::max<size_t>(4, first.size());
  std::vector<std::pair<std::string, Amount>> rows(tally.begin(), tally.end());
  std::ranges::sort(
      rows, {}, [&](const auto& row) { return std::tuple(!first.contains(row.first), ~row.second.blocks, row.first); });
  std::vector<std::string> words;
  for (size_t index = 0; index < std::min(rows.size(), most); ++index) {
    words.push_back(fmt::format("{} ({})", rows[index].first, rows[index].second.blocks));
  }
  if (rows.size() > most) words.push_back(fmt::format("{} more", rows.size() - most));
  return fmt::format("{}", fmt::join(words, ", "));
}

// The figures of a site, or of a type, in the form in which they are compared.
struct Profile {
  Tally owners;
  std::map<std::string, Tally> ends;  // By the step of birth, and then by the step that freed them.
  Tally garbage;                      // By the step that left it.
  std::map<Breach, Amount> breaches;

  void add(const Site& site) {
    for (const auto& [owner, amount] : site.owners) owners[owner] += amount;
    for (const auto& [breach, amount] : site.breaches) breaches[breach] += amount;
    for (const auto& [life, amount] : site.lives) {
      if (life.freed != kCutShort) ends[life.born][life.freed] += amount;
      if (!life.unreachable.empty()) garbage[life.unreachable] += amount;
    }
  }
};

struct Profiles {
  Profile before;
  Profile after;
  bool had_breach = false;  // Under this name or an earlier one.
};

class SiteComparison {
 public:
  SiteComparison(const SiteName& name, const Profiles& site, const Profiles& type, const Yardstick& yardstick,
                 std::vector<Change>& changes)
      : name_(name), site_(site), type_(type), yardstick_(yardstick), changes_(changes) {}

  void compare_rules() {
    const auto words = [](const Breach& breach, const Amount& amount) {
      return fmt::format("{} after {}: {}", breach.rule, breach.step, in_words(amount));
    };
    for (const auto& [breach, amount] : site_.after.breaches) {
      const Amount earlier = at_or_empty(site_.before.breaches, breach);
      if (amount.blocks <= earlier.blocks ||
          at_or_empty(type_.after.breaches, breach).blocks <= at_or_empty(type_.before.breaches, breach).blocks) {
        continue;
      }
      add(earlier.blocks == 0 ? kWorse : yardstick_.of_growth(), Change::Kind::kRule, "breaks a rule",
          in_words(earlier), words(breach, amount), amount.bytes);
    }
    for (const auto& [breach, amount] : site_.before.breaches) {
      if (type_.after.breaches.contains(breach)) continue;
      add(kBetter, Change::Kind::kRule, "keeps a rule", words(breach, amount), "none", amount.bytes);
    }
  }

  void compare_owners() {
    const Tally& before = site_.before.owners;
    const Tally& after = site_.after.owners;
    const std::set<std::string> gainers = gains(before, after, type_.before.owners, type_.after.owners);
    if (gainers.empty()) return;
    uint64_t bytes = 0;
    for (const std::string& owner : gainers) bytes += after.at(owner).bytes;
    const bool is_mended = site_.had_breach && site_.after.breaches.empty();
    add(is_mended ? kBetter : yardstick_.of_growth(), Change::Kind::kOwner, "owner changed",
        "owned by " + listed(before), "owned by " + listed(after, gainers), bytes);
  }

  void compare_lives() {
    for (const auto& [born, after] : site_.after.ends) {
      const Tally before = at_or_empty(site_.before.ends, born);
      if (before.empty()) continue;
      const Tally type_before = at_or_empty(type_.before.ends, born);
      const Tally type_after = at_or_empty(type_.after.ends, born);
      const std::set<std::string> gainers = gains(before, after, type_before, type_after);
      if (gainers.empty() && (type_before == type_after || !has_aged_otherwise(before, after))) continue;

      // Blocks that are never freed outlive any others.
      const auto length = [](const Tally& ends) {
        return std::pair(share_of(ends, std::string(kNever)), mean_age(sum_of(ends)));
      };
      if (length(after) == length(before)) continue;
      const auto words = [&](const Tally& ends, const std::set<std::string>& first) {
        return fmt::format("born in {}, freed in {}; mean age {:.1f} steps", born, listed(ends, first),
                           length(ends).second);
      };
      const bool is_longer = length(after) > length(before);
      add(is_longer ? yardstick_.of_growth() : kBetter, Change::Kind::kLife,
          is_longer ? "lives longer" : "lives shorter", words(before, {}), words(after, gainers), sum_of(after).bytes);
    }
  }

  void compare_garbage() {
    Tally steps = site_.after.garbage;
    steps.insert(site_.before.garbage.begin(), site_.before.garbage.end());
    for (const auto& [step, unused] : steps) {
      const Amount before = at_or_empty(site_.before.garbage, step);
      const Amount after = at_or_empty(site_.after.garbage, step);
      const uint64_t type_before = at_or_empty(type_.before.garbage, step).bytes;
      const uint64_t type_after = at_or_empty(type_.after.garbage, step).bytes;
      const auto words = [&](const Amount& amount) { return fmt::format("{} left by {}", in_words(amount), step); };
      if (yardstick_.exceeds(after.bytes, before.bytes) && type_after > type_before) {
        add(yardstick_.of_growth(), Change::Kind::kGarbage, before.blocks == 0 ? "new garbage" : "more garbage",
            words(before), words(after), after.bytes - before.bytes);
      } else if (yardstick_.exceeds(before.bytes, after.bytes) && type_after < type_before) {
        add(kBetter, Change::Kind::kGarbage, "less garbage", words(before), words(after), before.bytes - after.bytes);
      }
    }
  }

 private:
  static constexpr Change::Effect kWorse = Change::Effect::kRegression;
  static constexpr Change::Effect kBetter = Change::Effect::kImprovement;

  bool is_same_work() const { return !yardstick_.did_more && !yardstick_.did_less; }

  // The keys that are new, or have a larger share of the blocks.
  std::set<std::string> gains(const Tally& before, const Tally& after, const Tally& type_before,
                              const Tally& type_after) const {
    std::set<std::string> keys;
    for (const auto& [key, amount] : after) {
      const uint64_t earlier = at_or_empty(before, key).blocks;
      const bool has_gained = earlier == 0 || (is_same_work() && amount.blocks > earlier &&
                                               share_of(after, key) - share_of(before, key) > yardstick_.tolerance);
      // Where less was done, the type's total may have fallen for that reason.
      const bool type_has_gained =
          yardstick_.did_less || at_or_empty(type_after, key).blocks > at_or_empty(type_before, key).blocks;
      if (!before.empty() && has_gained && type_has_gained) keys.insert(key);
    }
    return keys;
  }

  // The same steps free them, but other runs of those, as when a sweep is dropped. Ages drift whenever an optimisation
  // takes a round more or fewer, so only a large change counts.
  bool has_aged_otherwise(const Tally& before, const Tally& after) const {
    const auto [lower, higher] = std::minmax({mean_age(sum_of(before)), mean_age(sum_of(after))});
    return is_same_work() && higher > (lower + 1) * (2 + yardstick_.tolerance);
  }

  void add(Change::Effect effect, Change::Kind kind, const char* title, std::string before, std::string after,
           uint64_t bytes) {
    if (effect == kBetter && yardstick_.did_less) return;
    changes_.push_back({effect, kind, title, name_, in_words(name_), std::move(before), std::move(after), bytes});
  }

  const SiteName& name_;
  const Profiles& site_;
  const Profiles& type_;
  const Yardstick& yardstick_;
  std::vector<Change>& changes_;
};

}  // namespace

void diff_sites(const Record& before, const Record& after, const Yardstick& yardstick, std::vector<Change>& changes) {
  std::map<SiteName, Profiles> sites;
  std::map<std::string, Profiles> types;
  std::map<std::string, Profile> gone;  // By type.
  for (const auto& [name, site] : before.sites) {
    sites[name].before.add(site);
    sites[name].had_breach = !site.breaches.empty();
    types[name.type].before.add(site);
    if (!after.sites.contains(name)) gone[name.type].add(site);
  }
  for (const auto& [name, site] : after.sites) {
    sites[name].after.add(site);
    types[name.type].after.add(site);
    // A new site may be one that has gone, under another name. If less was done, sites go for that reason.
    if (before.sites.contains(name) || yardstick.did_less) continue;
    sites[name].before.owners = gone[name.type].owners;
    sites[name].before.ends = gone[name.type].ends;
    sites[name].had_breach = !gone[name.type].breaches.empty();
  }
  for (const auto& [name, site] : sites) {
    SiteComparison comparison(name, site, types[name.type], yardstick, changes);
    comparison.compare_rules();
    comparison.compare_owners();
    comparison.compare_lives();
    comparison.compare_garbage();
  }
}

}  // namespace shakedown::lifetimes
