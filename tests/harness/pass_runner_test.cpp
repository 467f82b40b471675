// The checked pass runner, given passes that are wrong in each of the ways that it must see.

#include "harness/pass_runner.h"

#include <fmt/core.h>

#include "core/ssa/builder.h"
#include "core/support/faults.h"
#include "harness/load/link.h"
#include "tests/support/shaders.h"

namespace shakedown {
namespace {

using ssa::Shader;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kEverything = R"(
  int pick(int index) {
    int table[4] = int[](1, 2, 3, int(w[1]));
    table[w[2] & 3u] = 5;
    return table[index & 3];
  }
  void main() {
    int dividend = -7;
    ivec2 sum = ivec2(dividend >> 1, dividend % 3);
    for (uint i = 0u; i < (w[0] & 7u); ++i) sum += pick(int(i));
    w[3] = uint(sum.x * sum.y);
  })";

std::string first_finding(const CheckResult& result) {
  if (result.findings.empty()) return "";
  const Finding& finding = result.findings.front();
  return fmt::format("{} {} {}", finding.oracle, finding.rule, finding.pass);
}

CheckResult check_with(const Pass& pass) {
  return check_module(test::module_of("void main() { w[1] = w[0] - 3u; }"), {.passes = PassList{&pass}});
}

ssa::Alu& subtraction(Shader& shader) { return *collect<ssa::Alu>(shader.entry_point().blocks()).front(); }

bool add_constant(Shader& shader) {
  ssa::Builder(shader.entry_point()).integer(1);
  return true;
}

TEST(PassRunner, PassesARightPipelineAndCountsItsWork) {
  const CheckResult result = check_module(test::module_of(kEverything));
  EXPECT_EQ(first_finding(result), "");
  EXPECT_EQ(result.verdict, Verdict::kPass);
  EXPECT_GT(result.compared_exactly, 0U);
  EXPECT_EQ(result.passes.size(), test::ssa_passes().size());
  EXPECT_THAT(result.passes, Contains(AllOf(Field(&PassCounts::pass, "lower_vars_to_ssa"),
                                            Field(&PassCounts::garbage_bytes, testing::Gt(0U)))));
}

TEST(PassRunner, BlamesEachPlantedFaultOnItsStep) {
  const Words module = test::module_of(kEverything);
  const auto with = [&](Fault fault) {
    const PlantedFault planted(fault);
    return first_finding(check_module(module));
  };
  EXPECT_EQ(with(Fault::kPhiSourceOnShader), "ownership wrong-owner lower_vars_to_ssa");
  EXPECT_EQ(with(Fault::kRegisterOnScratch), "ownership dangling lower_locals_to_regs");
  EXPECT_EQ(with(Fault::kLocalInStaleFunction), "ownership wrong-owner read_spirv");
  EXPECT_EQ(with(Fault::kFoldSignedShiftAsUnsigned), "folding wrong-value opt_constant_folding");
  EXPECT_EQ(with(Fault::kFoldSmodAsSrem), "folding wrong-value opt_constant_folding");
}

TEST(PassRunner, SeesAWrongValue) {
  const auto swap_operands = [](Shader& shader) {
    const ssa::Alu& alu = subtraction(shader);
    const ssa::Source left = alu.source(0);
    alu.operand(0).set(alu.source(1));
    alu.operand(1).set(left);
    return true;
  };
  EXPECT_EQ(first_finding(check_with({"swap", nullptr, swap_operands, ""})), "behaviour wrong-value swap");
}

TEST(PassRunner, SeesMalformedIr) {
  const auto use_itself = [](Shader& shader) {
    subtraction(shader).operand(0).set(subtraction(shader));
    return true;
  };
  EXPECT_EQ(first_finding(check_with({"knot", nullptr, use_itself, ""})), "structure dominance knot");
}

TEST(PassRunner, SeesAChangeThatWasNotReported) {
  const auto quietly = [](Shader& shader) { return !add_constant(shader); };
  EXPECT_EQ(first_finding(check_with({"quiet", nullptr, quietly, ""})), "structure unreported-change quiet");
}

TEST(PassRunner, SeesABrokenPromiseUnlessANeedWasLacking) {
  const auto add_register = [](Shader& shader) {
    ssa::Builder(shader.entry_point()).reg(ValueType::boolean());
    return true;
  };
  const Pass boast{"boast", nullptr, add_register, "", 0, kNoScalarRegisters};
  EXPECT_EQ(first_finding(check_with(boast)), "structure broken-promise boast");

  const Pass spoil{"spoil", nullptr, add_register, ""};
  const Pass needy{"needy", nullptr, add_register, "", kNoScalarRegisters, kNoScalarRegisters};
  EXPECT_THAT(check_module(test::module_of("void main() {}"), {.passes = PassList{&spoil, &needy}}).findings,
              IsEmpty());
}

TEST(PassRunner, SeesASweepThatLeavesGarbage) {
  const auto litter = [](Shader& shader) {
    ssa::Builder(shader.entry_point()).integer(1).definition().remove();
    return true;
  };
  EXPECT_EQ(first_finding(check_with({"litter", nullptr, litter, ""})), "");
  EXPECT_EQ(first_finding(check_with({"litter", nullptr, litter, "", 0, 0, true})), "ownership garbage litter");
}

TEST(PassRunner, SeesAScratchOwnerThatIsKept) {
  static alloc::Root<alloc::Scratch> kept;
  const auto keep = [](Shader& /*shader*/) {
    kept = alloc::make_scratch();
    return false;
  };
  EXPECT_EQ(first_finding(check_with({"keep", nullptr, keep, ""})), "ownership leak keep");
  kept.reset();
}

TEST(PassRunner, SeesABlockThatOutlivesItsShader) {
  static const alloc::Scratch* attic = nullptr;
  const auto owner = alloc::make_scratch();
  attic = owner.get();
  const auto hoard = [](Shader& /*shader*/) {
    alloc::make<alloc::Scratch>(*attic);
    return false;
  };
  EXPECT_EQ(first_finding(check_with({"hoard", nullptr, hoard, ""})), "ownership leak free_shader");
}

TEST(PassRunner, SeesAShaderThatDoesNotSurviveSpirv) {
  const auto make_invalid = [](Shader& shader) {
    const std::array modes = {ExecutionMode{spv::ExecutionMode::OriginUpperLeft}};
    shader.environment().execution_modes.assign(shader.environment(), modes);
    return true;
  };
  EXPECT_EQ(first_finding(check_with({"spoil", nullptr, make_invalid, ""})), "structure round-trip write_spirv");
}

TEST(PassRunner, SaysWhyNoRunWasDefined) {
  const CheckResult result = check_module(test::module_of("void main() { uint zero = 0u; w[0] /= zero; }"));
  EXPECT_EQ(result.verdict, Verdict::kInconclusive);
  EXPECT_THAT(result.reason, HasSubstr("udiv"));
}

TEST(CheckModule, ChecksEveryEntryPoint) {
  const std::array modules = {test::module_of("#version 450\nvoid main() {}", Stage::kVertex),
                              test::module_of(kEverything)};
  const PlantedFault planted(Fault::kRegisterOnScratch);
  EXPECT_THAT(check_module(link_modules(modules).value()).findings,
              ElementsAre(Field(&Finding::detail, testing::StartsWith("entry point main"))));
}

TEST(Pipeline, RunsTheOptimisationsUntilNoneChangesAnything) {
  int changes_left = 3;
  const auto run = [&](const Pass& pass) { return pass.name == "opt_cse" && changes_left-- > 0; };
  EXPECT_FALSE(run_schedule(spirv_schedule(std::nullopt), run));
  EXPECT_EQ(changes_left, -1);
}

TEST(Pipeline, OptimisesAndSweepsAgainOnlyAfterAChange) {
  const auto runs_of = [](std::string_view counted, std::string_view changing) {
    int runs = 0;
    run_schedule(spirv_schedule(std::nullopt), [&](const Pass& pass) {
      runs += pass.name == counted ? 1 : 0;
      return pass.name == changing || pass.name == "sweep";
    });
    return runs;
  };
  EXPECT_EQ(runs_of("opt_cse", ""), 1);
  EXPECT_EQ(runs_of("opt_cse", "from_ssa"), 2);
  EXPECT_EQ(runs_of("sweep", ""), 1);
  EXPECT_EQ(runs_of("sweep", "regs_to_ssa"), 2);
}

TEST(Pipeline, GoesOnForAsLongAsTheShaderShrinks) {
  size_t size = 10'000;
  const auto run = [&](const Pass& pass) {
    if (pass.name != "opt_dead_cf" || size == 0) return false;
    --size;
    return true;
  };
  EXPECT_FALSE(run_schedule(spirv_schedule(std::nullopt), run, [&] { return size; }));
  EXPECT_EQ(size, 0U);
}

TEST(Pipeline, NamesAPassThatNeverSettles) {
  const auto run = [](const Pass& pass) { return pass.name == "opt_cse"; };
  EXPECT_THAT(run_schedule(spirv_schedule(std::nullopt), run).value().signature(),
              HasSubstr("structure-no-fixed-point-opt_cse"));
}

TEST(Pipeline, ParsesListsOfPasses) {
  EXPECT_THAT(parse_pass_list("sweep,opt_dce,sweep").value(),
              ElementsAre(find_pass("sweep"), find_pass("opt_dce"), find_pass("sweep")));
  EXPECT_THAT(parse_pass_list("none").value(), IsEmpty());
  EXPECT_THAT(parse_pass_list("sweep,opt_magic").error(), HasSubstr("'opt_magic'"));
  EXPECT_FALSE(parse_pass_list("sweep,"));
  EXPECT_THAT(parse_pass_list("opt_dce,sweep,inline_calls").error(), HasSubstr("cannot come after opt_dce"));
  EXPECT_FALSE(parse_pass_list("tree_to_ssa,tree_to_ssa"));
}

TEST(Pipeline, GivesEachIrItsPartOfAList) {
  const PassList passes = parse_pass_list("inline_calls,sweep,tree_to_ssa,opt_dce,sweep").value();
  const auto list = [](std::string_view names) { return parse_pass_list(names).value(); };
  EXPECT_EQ(tree_schedule(passes).passes, list("inline_calls,sweep"));
  EXPECT_EQ(schedule_after_tree(passes).passes, list("opt_dce,sweep"));
  EXPECT_EQ(spirv_schedule(passes).passes, list("sweep,opt_dce,sweep"));
}

}  // namespace
}  // namespace shakedown
