// Holds `lifetimes diff` to every fault of lifetimes in the table.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/lifetimes/print_diff.h"
#include "harness/shader_files.h"
#include "tests/faults/witness.h"
#include "tests/harness/lifetimes/recording.h"
#include "tests/support/shaders.h"

namespace shakedown::test {
namespace {

using lifetimes::Change;
using lifetimes::Diff;
using lifetimes::Record;

std::vector<size_t> rows_of_lifetime_faults() {
  std::vector<size_t> rows;
  for (size_t row = 0; row < all_faults().size(); ++row) {
    if (all_faults()[row].kind == FaultKind::kLifetime || all_faults()[row].kind == FaultKind::kGarbage)
      rows.push_back(row);
  }
  return rows;
}

Record record_of_corpus() {
  const std::array<std::string, 2> folders = {SHAKEDOWN_SOURCE_DIR "/corpus/seeds",
                                              SHAKEDOWN_SOURCE_DIR "/corpus/lifetimes"};
  return record_of(find_shader_files(folders).value(), {}, 2);
}

const Record& clean_record_of_corpus() {
  static const Record kRecord = record_of_corpus();
  return kRecord;
}

// The worst change names a site and a step that runs the faulty line; or, if the run did not finish, that step.
void expect_flagged(const FaultInfo& fault, const Record& clean, const Record& faulty) {
  const Diff diff = diff_records(clean, faulty).value();
  SCOPED_TRACE(diff_as_text(diff).substr(0, 1000));
  ASSERT_GT(diff.count(Change::Effect::kRegression), 0);
  const Change& worst = diff.changes.front();
  EXPECT_TRUE(worst.site || worst.kind == Change::Kind::kOutcome);
  EXPECT_TRUE(std::ranges::any_of(fault.steps(), [&](std::string_view step) { return worst.after.contains(step); }));
  EXPECT_EQ(diff_records(faulty, clean)->count(Change::Effect::kRegression), 0) << "its fix must pass";
}

class EachLifetimeFault : public testing::TestWithParam<size_t> {};

TEST_P(EachLifetimeFault, IsFlaggedOnItsWitness) {
  const FaultInfo& fault = all_faults()[GetParam()];
  const auto witness = std::ranges::find(lifetime_witnesses(), fault.fault, &Witness::fault);
  ASSERT_NE(witness, lifetime_witnesses().end());
  lifetimes::RecordOptions options;
  options.load.roads = witness->road == Witness::Road::kOwn ? Roads::kOwn : Roads::kGlslang;
  if (!witness->passes.empty()) options.passes = parse_pass_list(witness->passes).value();
  const ShaderFolder folder;
  const std::string path =
      witness->shader.contains("OpMemoryModel")
          ? folder.add("witness.spvasm", witness->shader)
          : folder.add(fmt::format("witness.{}", name_of(witness->stage)), whole_glsl(witness->shader));
  const Record clean = record_of({path}, options);
  const PlantedFault planted(fault.fault);
  expect_flagged(fault, clean, record_of({path}, options));
}

// `ci/lifetimes` sees only what the corpus reaches.
TEST_P(EachLifetimeFault, IsFlaggedOnTheCorpus) {
  const FaultInfo& fault = all_faults()[GetParam()];
  const Record& clean = clean_record_of_corpus();
  const PlantedFault planted(fault.fault);
  expect_flagged(fault, clean, record_of_corpus());
}

INSTANTIATE_TEST_SUITE_P(Planted, EachLifetimeFault, testing::ValuesIn(rows_of_lifetime_faults()), [](const auto& row) {
  std::string name(all_faults()[row.param].name);
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(LifetimesOfTheCorpus, AreTheSameEachTimeAndBreakNoRule) {
  const Record& record = clean_record_of_corpus();
  EXPECT_TRUE(diff_records(record, record_of_corpus())->is_identical);
  for (const auto& [name, site] : record.sites) {
    EXPECT_TRUE(site.breaches.empty()) << name.function;
    // An emplace() or a make_unique() that leaves a Site to its default names a function of the standard library.
    EXPECT_FALSE(name.function.starts_with("std::")) << name.type;
  }
}

}  // namespace
}  // namespace shakedown::test
