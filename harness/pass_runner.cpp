#include "harness/pass_runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/alloc/heap.h"
#include "core/spirv/reader.h"
#include "core/spirv/writer.h"
#include "core/ssa/clone.h"
#include "core/tree/clone.h"
#include "core/tree/print.h"
#include "harness/blame.h"
#include "harness/load/load.h"
#include "harness/load/text.h"
#include "harness/step_watcher.h"
#include "oracles/structure/structure.h"
#include "passes/properties.h"
#include "passes/rewrites.h"
#include "passes/tree/passes.h"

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

std::optional<Finding> check_structure_of(ShaderView shader) {
  return shader.visit([](const auto& form) { return check_structure(form); });
}

}  // namespace

// Lives from the start of a step to the end of its checks.
class PassRunner::Step {
 public:
  Step(PassRunner& runner, std::string_view name) {
    runner.enter(name);
    if (watcher_ != nullptr) watcher_->started(name);
  }

  void before(ShaderView shader) const {
    if (watcher_ != nullptr) watcher_->before(shader);
  }
  void after(ShaderView shader) const {
    if (watcher_ != nullptr) watcher_->after(shader);
  }

  const alloc::Moment& start() const { return start_; }

 private:
  StepWatcher* watcher_ = StepWatcher::current;
  alloc::HoldFreedBlocks hold_;
  alloc::Moment start_;
};

PassRunner::~PassRunner() {
  result_.compared += folding_.compared();
  result_.compared_exactly += folding_.compared_exactly();
  if (!behaviour_) return;
  if (has_unconfirmed_change_) result_.is_in_doubt = true;
  result_.compared += behaviour_->compared();
  result_.compared_exactly += behaviour_->compared_exactly();
  if (std::string reason = behaviour_->inconclusive_reason(); !reason.empty()) {
    result_.worsen(Verdict::kInconclusive, std::move(reason));
    result_.cause = behaviour_->inconclusive_cause();
  }
}

void PassRunner::enter(std::string_view step) {
  step_ = step;
  options_.announce(step);
}

bool PassRunner::holds(std::optional<Finding> finding) {
  if (finding && !std::exchange(has_finding_, true)) {
    result_.add(std::move(*finding), step_);
    if (StepWatcher::current != nullptr) StepWatcher::current->failed();
  }
  return !has_finding_;
}

std::optional<Survey> PassRunner::survey(const Step& step, const alloc::Object& root, Swept swept) {
  Survey found = ownership_.check(root, step.start(), swept);
  if (!holds(found.finding) || !holds(folding_.take_finding())) return std::nullopt;
  return found;
}

bool PassRunner::survey_once(const Step& step, const alloc::Object& root) {
  return holds(ownership_.check_once(root, step.start()).finding) && holds(folding_.take_finding());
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

Expected<glsl::ast::UnitPtr> PassRunner::parse(const glsl::Source& source, const glsl::ParseOptions& options) {
  const Step step(*this, kParseStep);
  Expected<glsl::ast::UnitPtr> unit = glsl::parse(source, options);
  if (unit) {
    survey_once(step, **unit);
  } else {
    holds(check_nothing_left(step.start()));
  }
  return unit;
}

Expected<glsl::Compiled> PassRunner::compile(std::span<const glsl::Source> sources, const glsl::ParseOptions& options) {
  std::vector<glsl::ast::UnitPtr> owned;
  std::vector<const glsl::ast::Unit*> units;
  for (const glsl::Source& source : sources) {
    Expected<glsl::ast::UnitPtr> unit = parse(source, options);
    if (has_finding_) return {};
    if (!unit) return std::unexpected(std::move(unit.error()));
    units.push_back(owned.emplace_back(std::move(*unit)).get());
  }
  const Step step(*this, kFrontEndStep);
  Expected<glsl::Compiled> compiled = glsl::compile(units);
  if (compiled && compiled->shader) {
    check_first_form(step, *compiled->shader);
  } else {
    survey_once(step, *units.front());  // For leaks, frozen blocks, and a wrong fold that may be why it was rejected.
  }
  if (has_finding_) return {};
  return compiled;
}

void PassRunner::start_from(ShaderView shader) { check_first_form(Step(*this, "start"), shader); }

bool PassRunner::check_new_form(const Step& step, ShaderView shader) {
  const std::optional<Survey> found = survey(step, shader.root());
  if (!found || !holds(check_structure_of(shader))) return false;
  latest_ = *found;
  return true;
}

void PassRunner::check_first_form(const Step& step, ShaderView shader) {
  if (check_new_form(step, shader)) behaviour_.emplace(shader, options_.behaviour);
}

ssa::ShaderPtr PassRunner::tree_to_ssa(const tree::Shader& shader) {
  if (has_finding_ || !behaviour_) return nullptr;
  const Pass& pass = *find_pass(kTreeToSsa);
  const Step step(*this, pass.name);
  step.before(shader);
  Expected<ssa::ShaderPtr> lowered = tree::tree_to_ssa(shader);
  if (!lowered) {
    if (survey(step, shader)) result_.reject(lowered.error());
    return nullptr;
  }
  step.after(**lowered);
  // Where it was not asked for, it is only the way to the SSA passes and the writer.
  if (!options_.passes || std::ranges::count(*options_.passes, &pass) > 0) {
    PassCounts& counts = result_.counts_of(pass.name);
    ++counts.runs;
    ++counts.changes;
  }
  if (!check_new_form(step, **lowered) || !keeps_behaviour(pass, **lowered, 0)) return nullptr;
  return std::move(*lowered);
}

tree::ShaderPtr PassRunner::checked_clone(const tree::Shader& shader) {
  if (has_finding_) return nullptr;
  const Step step(*this, kCloneStep);
  tree::ShaderPtr copy = tree::clone(shader);
  if (!survey_once(step, *copy)) return nullptr;
  if (options_.validate_output && holds(check_structure(*copy)) && to_string(*copy) != to_string(shader)) {
    holds(Finding{"structure", "clone", "tree", "A clone is not printed as its original is:\n" + to_string(*copy)});
  }
  return has_finding_ ? nullptr : std::move(copy);
}

bool PassRunner::run(const Pass& pass, ShaderView shader, FunctionRef<bool()> run_pass) {
  if (has_finding_ || !behaviour_) return false;
  const bool has_its_needs = shader.ssa() != nullptr && !first_lacking(pass.needs, *shader.ssa());
  const Step step(*this, pass.name);
  const uint64_t earlier_rewrites = rewrites_asked();
  step.before(shader);
  const bool claims_change = run_pass();
  step.after(shader);
  PassCounts& counts = result_.counts_of(pass.name);
  ++counts.runs;
  counts.changes += claims_change ? 1 : 0;

  const std::optional<Survey> found = survey(step, shader.root(), Swept{pass.sweeps});
  if (!found) return false;
  const Survey before = std::exchange(latest_, *found);
  if (latest_.garbage_bytes > before.garbage_bytes)
    counts.garbage_bytes += latest_.garbage_bytes - before.garbage_bytes;

  // The same bytes are the same program, which the other oracles have passed already.
  if (latest_.fingerprint != before.fingerprint) {
    if (!holds(check_structure_of(shader))) return false;
    if (!claims_change) {
      holds(Finding{"structure", "unreported-change", "",
                    "The pass changed the shader and said that it had not, so a loop that runs it to a fixed point "
                    "may stop early."});
      return false;
    }
    if (!keeps_behaviour(pass, shader, rewrites_asked() - earlier_rewrites)) return false;
  }
  if (has_its_needs) check_promises(pass, *shader.ssa());
  return claims_change && !has_finding_;
}

bool PassRunner::keeps_behaviour(const Pass& pass, ShaderView shader, uint64_t rewrites) {
  if (!options_.compare_each_pass) {
    has_unconfirmed_change_ = true;
    return true;
  }
  std::optional<Finding> finding = behaviour_->check(shader);
  // Where a wrong value comes out is a matter of the shader. What tells one bug from another is what was rewritten.
  if (finding) {
    finding->subject = guilty_operation(*behaviour_, history_, pass, rewrites);
    if (!finding->subject.empty())
      finding->detail += fmt::format("\nThe first change that goes wrong is the rewriting of `{}`.", finding->subject);
  }
  history_.push_back(pass);
  return holds(std::move(finding));
}

void PassRunner::check_promises(const Pass& pass, const ssa::Shader& shader) {
  const std::optional<Property> lacking = first_lacking(pass.establishes, shader);
  if (!lacking) return;
  holds(
      Finding{"structure", "broken-promise", std::string(name_of(*lacking)),
              fmt::format("The pass had all that it needs, and yet the shader does not have {}.", name_of(*lacking))});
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
  if (survey_once(step, *copy)) holds(check_clone(*copy, written));
}

void PassRunner::try_round_trip(std::span<const uint32_t> written, std::span<const uint32_t> source) {
  const Step step(*this, kWriteStep);
  const auto report = [&](std::string subject, std::string_view what, std::string_view why) {
    enter(kWriteStep);
    holds(Finding{"structure", "round-trip", std::move(subject), fmt::format("{}:\n{}", what, why)});
  };
  // Any pass may have left what is refused here, so the complaint has to tell such mistakes apart.
  const auto refused = [&](std::string_view how, std::string_view what, std::string_view complaint) {
    report(fmt::format("{}: {}", how, loading::constant_words_of_complaint(complaint)), what, complaint);
  };
  if (options_.validate_output) {
    const std::optional<std::string> error = validation_error(written);
    if (error && !validation_error(source))
      return refused("invalid", "The SPIR-V that was written is not valid", *error);
  }
  enter(kReadStep);
  const Expected<ssa::ShaderPtr> back = spirv::read(written);
  if (!back && back.error().kind == Rejection::Kind::kUnsupported) {
    return result_.worsen(Verdict::kUnsupported, "after the passes: " + back.error().message);
  }
  if (!back) return refused("unreadable", "The SPIR-V that was written cannot be read", back.error().message);
  // No module excuses a reader that breaks a rule. A change of behaviour may be either's doing.
  if (!survey_once(step, **back) || !holds(check_structure(**back)) || !behaviour_) return;
  enter(kWriteStep);
  if (has_unconfirmed_change_) {
    has_unconfirmed_change_ = !behaviour_->confirms(**back);
  } else if (const std::optional<Finding> finding = behaviour_->check(**back)) {
    report(finding->rule, "The shader behaves in another way once it is written and read back", finding->detail);
  }
}

}  // namespace shakedown
