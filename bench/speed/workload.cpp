#include "bench/speed/workload.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "bench/speed/peers.h"
#include "core/spirv/reader.h"
#include "harness/against/dispatch.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/check_file.h"
#include "harness/isolation.h"
#include "harness/whole_file.h"

namespace shakedown::bench {
namespace {

namespace protocol = against::protocol;

std::vector<Shader> workload;

// Both sides run a shader on as many sets of inputs as a fuzzer's case has.
std::optional<Shader> prepared(const std::string& text) try {
  const CheckOptions options = {.behaviour = campaign::case_options(text).behaviour};
  if (check_file("shader.comp", text, campaign::self_contained(), options).verdict != Verdict::kPass) return {};
  const Module module = glslang_compile(text);
  spirv_val(module);
  const Expected<ssa::ShaderPtr> shader = spirv::read(module);
  if (!shader || against::lack_of_resources(**shader, lavapipe_limits())) return {};
  const against::Dispatches dispatches(**shader, options.behaviour);
  if (dispatches.runs.empty()) return {};
  protocol::Message request = {spirv_opt(module), protocol::pack_text("main"),
                               protocol::pack<protocol::Binding>(dispatches.bindings)};
  for (const against::Buffers& run : dispatches.runs) request.insert(request.end(), run.begin(), run.end());
  lavapipe_run(request);
  request.front() = module;
  lavapipe_run(request);
  return Shader{text, request};
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

void load_workload(std::span<char* const> paths) {
  // The peers crash on some shaders, so each is tried in a child first.
  std::vector<std::string> texts;
  for (const char* path : paths) texts.push_back(read_whole_file(path).value());
  std::vector<std::string> fit;
  run_in_children(
      texts.size(), {.watches_leaks = false}, [&](size_t index) { return Answer{prepared(texts[index]) ? "fit" : ""}; },
      [&](size_t index, const Answer& answer) {
        if (answer.text == "fit") fit.push_back(texts[index]);
      });
  size_t lines = 0;
  for (const std::string& text : fit) {
    workload.push_back(prepared(text).value());
    lines += std::ranges::count(text, '\n');
  }
  if (workload.empty()) throw std::runtime_error("no file is a compute shader that both sides can run");
  benchmark::AddCustomContext("shaders", fmt::format("{} of {} shaders, with {} lines on average", workload.size(),
                                                     paths.size(), lines / workload.size()));
}

void time_each_shader(benchmark::State& state, FunctionRef<void(const Shader&)> work) {
  while (state.KeepRunningBatch(std::ssize(workload))) {
    for (const Shader& shader : workload) work(shader);
  }
}

}  // namespace shakedown::bench
