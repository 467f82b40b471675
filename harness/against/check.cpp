#include "harness/against/check.h"

#include "core/spirv/writer.h"
#include "harness/against/driver.h"
#include "harness/against/job.h"
#include "harness/against/liberties.h"
#include "harness/against/signature.h"
#include "harness/compile_file.h"
#include "harness/load/word_bytes.h"
#include "harness/pass_runner.h"

namespace shakedown::against {
namespace {

Outcome rejected(const Rejection& rejection) {
  Outcome outcome;
  outcome.result.reject(rejection);
  return outcome;
}

Outcome run_compiler(const Job& job, const Words& module) {
  if (job.target.kind == Target::Kind::kSpirvOpt) return check_spirv_opt(job, module);
  if (job.target.kind == Target::Kind::kInProcess) return check_in_process(job, module);
  return job.transform({job.target.words.begin() + 1, job.target.words.end()}, module);
}

// It gets the module as it is, since a decoration can crash it. But a value is wrong only if no liberty explains it.
Outcome check_compiler(const Job& job, const Words& module) {
  Outcome outcome = run_compiler(job, module);
  if (outcome.result.findings.empty() || outcome.result.findings.front().oracle != "behaviour") return outcome;
  const Words strict = without_liberties(module);
  if (strict == module) return outcome;
  outcome = run_compiler(job, strict);
  if (outcome.result.findings.empty()) {
    outcome.result.cause = "a decoration allows the difference";
    outcome.result.worsen(Verdict::kInconclusive,
                          "a value differs only where decorations allow less precision, no wrapping or no aliasing");
  }
  return outcome;
}

Outcome run_job(const Job& job) {
  if (job.target.compiles_glsl()) return check_front_end(job);
  // The linked glslang makes the module, so that the target is not blamed for a front end's mistakes.
  LoadOptions load_options = job.settings.load;
  load_options.validate = true;
  const Expected<Words> module = load(job.input, load_options);
  if (!module) return rejected(module.error());
  job.settings.options.announce(kCompareStep);
  return job.target.kind == Target::Kind::kVulkan ? check_driver(job, *module) : check_compiler(job, *module);
}

Outcome outcome_of(const replay::Case& tried, std::string_view path, bool seeks_guilty_pass) {
  tried.options.announce(kLoadStep);
  const auto target = parse_target(tried.against->name);
  const auto program = target ? program_of(*target) : std::unexpected(target.error());
  if (!program) return rejected({Rejection::Kind::kUnsupported, program.error()});
  const Expected<Input> input = identify(path, tried.shader, tried.load);
  if (!input) return rejected(input.error());

  Outcome outcome = run_job({*target, *program, *input, tried, seeks_guilty_pass});
  for (Finding& finding : outcome.result.findings) {
    sign(finding, *target, *input, tried.load);
    // A recorded finding was signed by its reduced shader, which this may not be.
    if (tried.finding && is_same_kind(finding, *tried.finding)) finding.subject = tried.finding->subject;
  }
  return outcome;
}

}  // namespace

Outcome examine(const replay::Case& tried, std::string_view path) {
  return outcome_of(tried, path, /*seeks_guilty_pass=*/true);
}

Outcome examine_roughly(const replay::Case& tried) {
  return outcome_of(tried, tried.file_name(), /*seeks_guilty_pass=*/false);
}

bool suits(const Target& target, std::string_view path, std::string_view shader) {
  if (target.kind != Target::Kind::kVulkan) return true;
  const Driver* driver = shared_driver(target, {}).value_or(nullptr);
  const Expected<Input> input = identify(path, shader);
  if (driver == nullptr || !input) return true;  // The check will say what is wrong.
  const auto shaders = compile_to_ssa(*input, {.roads = Roads::kOwn, .validate = false}, PassList());
  if (!shaders) return false;
  const bool is_module = input->kind == Input::Kind::kBinary;
  const Words module = is_module ? words_of(shader) : spirv::write(*shaders->front());
  return !driver->lack_for(module, *shaders->front());
}

bool blames_target(const Finding& finding) { return finding.subject.starts_with(kOutsideMark); }

}  // namespace shakedown::against
