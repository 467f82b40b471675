// Holds every row of the table of faults to its witness.

#include "core/support/faults.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "harness/check_file.h"
#include "harness/isolation.h"
#include "harness/pass_runner.h"
#include "tests/faults/witness.h"
#include "tests/support/shaders.h"

namespace shakedown::test {
namespace {

const Witness* witness_of(Fault fault) {
  for (const auto witnesses : {lifetime_witnesses(), folding_witnesses(), lowering_witnesses()}) {
    const auto found = std::ranges::find(witnesses, fault, &Witness::fault);
    if (found != witnesses.end()) return &*found;
  }
  return nullptr;
}

enum class Compared : bool { kAfterEachPass, kLast };

CheckResult check_witness(const Witness& witness, Compared compared = Compared::kAfterEachPass) {
  LoadOptions load;
  load.roads = witness.road == Witness::Road::kOwn ? Roads::kOwn : Roads::kGlslang;
  CheckOptions options = {.validate_output = compared == Compared::kAfterEachPass, .on_step = announce_step};
  if (!witness.passes.empty()) options.passes = parse_pass_list(witness.passes).value();
  const auto check = [&](const CheckOptions& each) {
    if (witness.shader.contains("OpMemoryModel")) return check_module(module_of(witness.shader), each);
    return check_file(fmt::format("witness.{}", name_of(witness.stage)), whole_glsl(witness.shader), load, each);
  };
  return compared == Compared::kLast ? check_comparing_last(options, check) : check(options);
}

// In a child, since a fault may crash or leak.
CheckResult check_with_fault(const Witness& witness, Compared compared = Compared::kAfterEachPass) {
  const PlantedFault fault(witness.fault);
  CheckResult result;
  run_isolated(
      1, {}, [&](size_t) { return check_witness(witness, compared); },
      [&](size_t, const CheckResult& told) { result = told; });
  return result;
}

std::string report_of(const CheckResult& result) {
  return result.findings.empty() ? result.reason : result.findings.front().report("witness");
}

class EachFault : public testing::TestWithParam<size_t> {};

TEST_P(EachFault, IsSeenOnAWitnessThatPassesWithoutIt) {
  const FaultInfo& fault = all_faults()[GetParam()];
  const Witness* witness = witness_of(fault.fault);
  ASSERT_NE(witness, nullptr);
  CheckResult clean = check_witness(*witness);
  ASSERT_EQ(name_of(clean.verdict), "pass") << report_of(clean);

  CheckResult faulty = check_with_fault(*witness);
  if (fault.kind == FaultKind::kGarbage) {
    EXPECT_EQ(name_of(faulty.verdict), "pass") << report_of(faulty);
    EXPECT_GT(faulty.counts_of(fault.step_names).garbage_bytes, clean.counts_of(fault.step_names).garbage_bytes);
    return;
  }
  ASSERT_THAT(faulty.findings, testing::SizeIs(1)) << name_of(faulty.verdict) << " " << faulty.reason;
  const Finding& finding = faulty.findings.front();
  EXPECT_THAT(fmt::format("{} {} {}", finding.oracle, finding.rule, finding.pass),
              testing::MatchesRegex(std::string(witness->finding)))
      << report_of(faulty);
  EXPECT_THAT(fault.steps(), testing::Contains(finding.pass));
  if (finding.oracle == "behaviour") {
    EXPECT_THAT(check_with_fault(*witness, Compared::kLast).findings,
                testing::ElementsAre(testing::Property(&Finding::signature, finding.signature())));
  }
}

INSTANTIATE_TEST_SUITE_P(Planted, EachFault, testing::Range<size_t>(0, all_faults().size()), [](const auto& row) {
  std::string name(all_faults()[row.param].name);
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(Faults, WithNoneACaseThatIsComparedLastIsRunOnce) {
  const Witness shader = {Fault::kFoldSmodAsSrem, "", "", "void main() { uint x = w[1]; w[0] = x * 2u + 0u; }"};
  const CheckResult last = check_witness(shader, Compared::kLast);
  EXPECT_EQ(name_of(last.verdict), "pass");
  EXPECT_GT(last.compared, 0U);
  EXPECT_LT(last.compared * 4, check_witness(shader).compared);
}

TEST(Faults, OneOfTheReaderIsBlamedOnItInTheTripThroughSpirv) {
  const CheckResult result = check_with_fault({Fault::kInitializerOnShader, "", "fold_constants", R"(
    const uint table[4] = uint[](3u, 1u, 4u, 2u);
    void main() { w[0] = table[w[1] & 3u]; })"});
  EXPECT_THAT(result.findings, testing::ElementsAre(testing::Field(&Finding::pass, kReadStep)));
}

std::string signature_of(Fault fault, std::string_view passes, const std::string& shader) {
  return check_with_fault({fault, "", passes, shader}).findings.at(0).signature();
}

TEST(Faults, OneInCodeThatOperationsShareHasOneSignature) {
  const auto merged = [](std::string_view value) {
    return signature_of(Fault::kCseComparesOneComponent, "inline_calls,lower_vars_to_ssa,opt_copy_prop,opt_cse",
                        fmt::format(R"(uint f(vec2 a) {{ return {}; }}
                        void main() {{
                          vec3 v = vec3(w[0] & 3u, 1.0, 5.0) + 1.0;
                          w[1] = f(v.xy);
                          w[2] = f(v.xz);
                        }})",
                                    value));
  };
  EXPECT_EQ(merged("packHalf2x16(a)"), merged("floatBitsToUint(dot(a, a))"));

  const auto misplaced = [](std::string_view statement) {
    return signature_of(Fault::kStd430RowsPadded, "lower_buffer_access",
                        fmt::format(R"(
      layout(binding = 1, std430, row_major) buffer Matrices {{ mat2x3 m; uint rest[16]; }};
      void main() {{ {} }})",
                                    statement));
  };
  EXPECT_EQ(misplaced("rest[0] = 77u;"), misplaced("w[0] = rest[0];"));
}

TEST(Faults, NameOnlyStepsThatExist) {
  const std::set<std::string_view> other_steps = {kParseStep, kFrontEndStep, kReadStep, kWriteStep, kFoldStep};
  for (const FaultInfo& fault : all_faults()) {
    for (const std::string_view step : fault.steps()) {
      EXPECT_TRUE(find_pass(step) != nullptr || other_steps.contains(step)) << fault.name << ": " << step;
    }
  }
}

TEST(Faults, OneThatIsPlantedTwiceStaysUntilBothPlantingsEnd) {
  std::optional<PlantedFault> first(Fault::kFoldSmodAsSrem);
  std::optional<PlantedFault> second(Fault::kFoldSmodAsSrem);
  first.reset();
  EXPECT_TRUE(planted(Fault::kFoldSmodAsSrem));
  EXPECT_FALSE(planted(Fault::kRegisterOnScratch));
  second.reset();
  EXPECT_FALSE(planted(Fault::kFoldSmodAsSrem));
}

}  // namespace
}  // namespace shakedown::test
