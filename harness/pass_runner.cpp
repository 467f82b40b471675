#include "harness/pass_runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/alloc/heap.h"
#include "core/spirv/reader.h"
#include "core/spirv/writer.h"
#include "core/ssa/clone.h"
#include "harness/load/load.h"
#include "oracles/structure/structure.h"
#include "passes/properties.h"

namespace shakedown {
namespace {

// The first of `properties` that the shader lacks.
std::optional<Property> first_lacking(Properties properties, const ssa::Shader& shader) {
  for (unsigned rest = properties; rest != 0; rest &= rest - 1) {
    const auto property = static_cast<Property>(rest & -rest);
    if (!holds(property, shader)) return property;
  }
  return std::nullopt;
}

}  // namespace

// Lives from the start of a step to the end of its checks.
class PassRunner::Step {
 public:
  Step(PassRunner& runner, std::string_view name) {
    runner.step_ = name;
    if (runner.options_.on_step != nullptr) runner.options_.on_step(name);
  }

  const alloc::Moment& start() const { return start_; }

 private:
  alloc::HoldFreedBlocks hold_;
  alloc::Moment start_;
};

PassRunner::~PassRunner() {
  result_.compared += folding_.compared();
  result_.compared_exactly += folding_.compared_exactly();
  if (!behaviour_) return;
  result_.compared += behaviour_->compared();
  result_.compared_exactly += behaviour_->compared_exactly();
  if (std::string reason = behaviour_->inconclusive_reason(); !reason.empty()) {
    result_.worsen(Verdict::kInconclusive, std::move(reason));
  }
}

bool PassRunner::holds(std::optional<Finding> finding) {
  if (finding && !std::exchange(has_finding_, true)) result_.add(std::move(*finding), step_);
  return !has_finding_;
}

std::optional<Survey> PassRunner::survey(const Step& step, const ssa::Shader& shader, Swept swept) {
  Survey found = ownership_.check(shader, step.start(), swept);
  if (!holds(found.finding) || !holds(folding_.take_finding())) return std::nullopt;
  return found;
}

Expected<ssa::ShaderPtr> PassRunner::read(std::span<const uint32_t> words, size_t entry_point) {
  const Step step(*this, kReadStep);
  Expected<ssa::ShaderPtr> shader = spirv::read(words, entry_point);
  if (shader) {
    check_first_form(step, **shader);
  } else {
    holds(folding_.take_finding());  // A wrong fold may be why it was rejected.
  }
  return shader;
}

void PassRunner::start_from(const ssa::Shader& shader) { check_first_form(Step(*this, "start"), shader); }

void PassRunner::check_first_form(const Step& step, const ssa::Shader& shader) {
  const std::optional<Survey> found = survey(step, shader);
  if (!found || !holds(check_structure(shader))) return;
  latest_ = *found;
  behaviour_.emplace(shader, options_.behaviour);
}

bool PassRunner::run(const Pass& pass, ssa::Shader& shader) {
  if (has_finding_ || !behaviour_) return false;
  const bool has_its_needs = !first_lacking(pass.needs, shader);
  const Step step(*this, pass.name);
  const bool claims_change = pass.run(shader);
  PassCounts& counts = counts_of(pass);
  ++counts.runs;
  counts.changes += claims_change ? 1 : 0;

  const std::optional<Survey> found = survey(step, shader, Swept{pass.sweeps});
  if (!found) return false;
  const Survey before = std::exchange(latest_, *found);
  if (latest_.garbage_bytes > before.garbage_bytes)
    counts.garbage_bytes += latest_.garbage_bytes - before.garbage_bytes;

  // The same bytes are the same program, which the other oracles have passed already.
  if (latest_.fingerprint != before.fingerprint) {
    if (!holds(check_structure(shader))) return false;
    if (!claims_change) {
      holds(Finding{"structure", "unreported-change", "",
                    "The pass changed the shader and said that it had not, so a loop that runs it to a fixed point "
                    "may stop early."});
      return false;
    }
    if (!holds(behaviour_->check(shader))) return false;
  }
  if (has_its_needs) check_promises(pass, shader);
  return claims_change && !has_finding_;
}

void PassRunner::check_promises(const Pass& pass, const ssa::Shader& shader) {
  const std::optional<Property> lacking = first_lacking(pass.establishes, shader);
  if (!lacking) return;
  holds(
      Finding{"structure", "broken-promise", std::string(name_of(*lacking)),
              fmt::format("The pass had all that it needs, and yet the shader does not have {}.", name_of(*lacking))});
}

void PassRunner::run_pipeline(ssa::Shader& shader) {
  holds(shakedown::run_pipeline(options_.passes, [&](const Pass& pass) { return run(pass, shader); }));
}

void PassRunner::check_copies(const ssa::Shader& shader, std::span<const uint32_t> source) {
  if (has_finding_) return;
  const Step step(*this, kWriteStep);
  const std::vector<uint32_t> written = spirv::write(shader);
  if (!survey(step, shader)) return;
  try_clone(shader, written);
  if (!has_finding_) try_round_trip(written, source);
}

void PassRunner::try_clone(const ssa::Shader& shader, std::span<const uint32_t> written) {
  const Step step(*this, kCloneStep);
  const ssa::ShaderPtr copy = ssa::clone(shader);
  if (survey(step, *copy)) holds(check_clone(*copy, written));
}

void PassRunner::try_round_trip(std::span<const uint32_t> written, std::span<const uint32_t> source) {
  const Step step(*this, kWriteStep);
  const auto report = [&](std::string subject, std::string_view what, std::string_view why) {
    holds(Finding{"structure", "round-trip", std::move(subject), fmt::format("{}:\n{}", what, why)});
  };
  if (options_.validate_output) {
    const std::optional<std::string> error = validation_error(written);
    if (error && !validation_error(source))
      return report("invalid", "The SPIR-V that was written is not valid", *error);
  }
  const Expected<ssa::ShaderPtr> back = spirv::read(written);
  if (!back && back.error().kind == Rejection::Kind::kUnsupported) {
    return result_.worsen(Verdict::kUnsupported, "after the passes: " + back.error().message);
  }
  if (!back) return report("unreadable", "The SPIR-V that was written cannot be read", back.error().message);
  if (!survey(step, **back) || !holds(check_structure(**back)) || !behaviour_) return;
  if (const std::optional<Finding> finding = behaviour_->check(**back)) {
    report(finding->rule, "The shader behaves in another way once it is written and read back", finding->detail);
  }
}

PassCounts& PassRunner::counts_of(const Pass& pass) {
  const auto found = std::ranges::find(result_.passes, pass.name, &PassCounts::pass);
  return found != result_.passes.end() ? *found : result_.passes.emplace_back(std::string(pass.name));
}

}  // namespace shakedown
