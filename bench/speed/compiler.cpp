// Whole shaders: a checked case, the front end, the compiler, and the cost of two oracles.

#include "bench/speed/peers.h"
#include "bench/speed/workload.h"
#include "core/spirv/writer.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/check_file.h"
#include "harness/compile_file.h"
#include "harness/load/glsl_source.h"
#include "harness/pass_runner.h"
#include "passes/tree/passes.h"

namespace shakedown::bench {
namespace {

using benchmark::State;

// As a fuzzer checks it, but always through the whole standard pipeline. The validator has its share of the cases.
void checked_case(State& state) {
  uint64_t count = 0;
  time_each_shader(state, [&](const Shader& shader) {
    CheckOptions options = {.behaviour = campaign::case_options(shader.text).behaviour};
    options.validate_output = ++count * campaign::kValidatedPercent % 100 < campaign::kValidatedPercent;
    const auto check = [&](const CheckOptions& each) {
      return check_file("shader.comp", shader.text, campaign::self_contained(), each);
    };
    SHAKEDOWN_ASSERT(check_comparing_last(options, check).verdict == Verdict::kPass);
  });
}

void differential_test(State& state) {
  time_each_shader(state, [](const Shader& shader) {
    against::protocol::Message request = shader.request;
    request.front() = glslang_compile(shader.text);
    spirv_val(request.front());
    const against::protocol::Message before = lavapipe_run(request);
    request.front() = spirv_opt(request.front());
    benchmark::DoNotOptimize(lavapipe_run(request) == before);
  });
}

tree::ShaderPtr to_tree(const Shader& shader) {
  return compile_to_tree({Input::Kind::kGlsl, "shader.comp", shader.text, Stage::kCompute}, {}, PassList()).value();
}

void front_end(State& state) {
  time_each_shader(state, [](const Shader& shader) { to_tree(shader); });
}

void glslang_front_end(State& state) {
  time_each_shader(state, [](const Shader& shader) { glslang_parse(shader.text); });
}

ssa::ShaderPtr through_passes(tree::Shader& tree) {
  run_unchecked(tree_schedule({}), tree);
  ssa::ShaderPtr lowered = tree::tree_to_ssa(tree).value();
  run_unchecked(schedule_after_tree({}), *lowered);
  return lowered;
}

void compiler(State& state) {
  time_each_shader(state, [](const Shader& shader) { spirv::write(*through_passes(*to_tree(shader))); });
}

void glslang_and_spirv_opt(State& state) {
  time_each_shader(state, [](const Shader& shader) { spirv_opt(glslang_compile(shader.text)); });
}

// In this and the next, ci/bench takes the front end's time off.
void passes(State& state) {
  time_each_shader(state, [](const Shader& shader) { through_passes(*to_tree(shader)); });
}

// With no attempt at a run, the behaviour oracle has nothing to do. The folding oracle is still on.
void passes_with_structure_and_ownership(State& state) {
  const CheckOptions options = {.behaviour = {.attempts = 0}};
  time_each_shader(state, [&](const Shader& shader) {
    const tree::ShaderPtr tree = to_tree(shader);
    CheckResult result;
    PassRunner runner(options, result);
    runner.start_from(*tree);
    runner.run(tree_schedule({}), *tree);
    const ssa::ShaderPtr lowered = runner.tree_to_ssa(*tree);
    runner.run(schedule_after_tree({}), *lowered);
    SHAKEDOWN_ASSERT(!runner.has_finding());
  });
}

// lavapipe works on threads of its own.
BENCHMARK(checked_case)->MeasureProcessCPUTime();
BENCHMARK(differential_test)->MeasureProcessCPUTime();
BENCHMARK(front_end);
BENCHMARK(glslang_front_end);
BENCHMARK(compiler);
BENCHMARK(glslang_and_spirv_opt);
BENCHMARK(passes);
BENCHMARK(passes_with_structure_and_ownership);

}  // namespace
}  // namespace shakedown::bench
