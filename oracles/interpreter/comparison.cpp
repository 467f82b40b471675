#include "oracles/interpreter/comparison.h"

#include <fmt/core.h>

#include <algorithm>

namespace shakedown::interpreter {
namespace {

bool is_conflict(Agreement agreement) {
  return agreement == Agreement::kDiffers || agreement == Agreement::kLessDefined;
}

Agreement agreement_of(ValueType type, const Scalar& before, const Scalar& after) {
  return type == kBooleanWord ? compare(type, truth_of(before), truth_of(after)) : compare(type, before, after);
}

void tally(const Difference& pair, Comparison& comparison) {
  const Agreement agreement = agreement_of(pair.type, pair.before, pair.after);
  if (agreement != Agreement::kNotCompared) ++comparison.compared;
  if (agreement == Agreement::kNotCompared && is_known(pair.before)) ++comparison.lost;
  if (agreement == Agreement::kExact) ++comparison.compared_exactly;
  if (is_conflict(agreement)) comparison.differences.push_back(pair);
}

}  // namespace

Comparison compare(const Inputs& inputs, const Memory& before, const Memory& after) {
  Comparison comparison;
  for (const Write& write : before.writes()) {
    if (!write.is_live()) continue;
    const Write* later = after.find(write.place);
    const bool is_boolean = later != nullptr && later->type == kBooleanWord && write.type == ValueType::integer(32);
    tally(
        {write.place, is_boolean ? kBooleanWord : write.type, write.value, after.load(inputs, write.place, write.type)},
        comparison);
  }
  for (const Write& write : after.writes()) {
    const Write* earlier = before.find(write.place);
    if (!write.is_live() || (earlier != nullptr && earlier->type.bits >= write.type.bits)) continue;
    tally({write.place, write.type, before.load(inputs, write.place, write.type), write.value}, comparison);
  }
  const auto event = std::ranges::find_if(
      comparison.differences, [](const Difference& difference) { return is_event(difference.place.space); });
  if (event != comparison.differences.end()) std::rotate(comparison.differences.begin(), event, event + 1);
  return comparison;
}

bool conflict(ValueType type, const Scalar& before, const Scalar& after) {
  return is_conflict(agreement_of(type, before, after));
}

void recall(const Inputs& inputs, const Memory& earlier, Memory& later) {
  for (Write& write : later.writes()) {
    if (!write.is_live() || write.value.state != Scalar::State::kUnknown) continue;
    const Scalar known = earlier.load(inputs, write.place, write.type);
    if (is_known(known)) write.value = known;
  }
}

std::string value_text(const Place& place, ValueType type, const Scalar& value) {
  if (place.space != Space::kEmission) return to_string(type, value);
  if (value.bits == 0) return "nothing";
  const uint64_t stream = (value.bits - 1) / 2;
  return fmt::format("{} on stream {}",
                     value.bits == emission_code(true, stream) ? "the end of a primitive" : "a vertex", stream);
}

}  // namespace shakedown::interpreter
