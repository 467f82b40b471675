#include "harness/lifetimes/record.h"

#include <algorithm>
#include <ranges>

namespace shakedown::lifetimes {

Amount& Amount::operator+=(const Amount& other) {
  blocks += other.blocks;
  bytes += other.bytes;
  steps += other.steps;
  return *this;
}

Amount Site::total() const {
  Amount sum;
  for (const auto& [life, amount] : lives) sum += amount;
  return sum;
}

Amount Site::garbage() const {
  Amount sum;
  for (const auto& [life, amount] : lives) {
    if (!life.unreachable.empty()) sum += amount;
  }
  return sum;
}

Site& Site::operator+=(const Site& other) {
  for (const auto& [owner, amount] : other.owners) owners[owner] += amount;
  for (const auto& [life, amount] : other.lives) lives[life] += amount;
  for (const auto& [breach, amount] : other.breaches) breaches[breach] += amount;
  return *this;
}

uint64_t Record::peak() const {
  uint64_t most = 0;
  for (const Step& step : steps) most = std::max(most, step.peak);
  return most;
}

uint64_t Record::sites_with_breaches() const {
  return std::ranges::count_if(sites, [](const auto& named) { return !named.second.breaches.empty(); });
}

const Step* Record::find_step(std::string_view name) const {
  const auto found = std::ranges::find(steps, name, &Step::name);
  return found == steps.end() ? nullptr : &*found;
}

Record& Record::operator+=(const Record& other) {
  if (other.peak() > peak()) timeline = other.timeline;
  inputs.insert(inputs.end(), other.inputs.begin(), other.inputs.end());
  for (const auto& [name, site] : other.sites) sites[name] += site;

  // A step that is new here goes just before the one that follows it there.
  auto follower = steps.end();
  for (const Step& theirs : std::views::reverse(other.steps)) {
    const auto found = std::ranges::find(steps, theirs.name, &Step::name);
    follower = found != steps.end() ? found : steps.insert(follower, {theirs.name});
    follower->runs += theirs.runs;
    follower->peak = std::max(follower->peak, theirs.peak);
    follower->live = std::max(follower->live, theirs.live);
    follower->garbage = std::max(follower->garbage, theirs.garbage);
    follower->left += theirs.left;
  }
  return *this;
}

}  // namespace shakedown::lifetimes
