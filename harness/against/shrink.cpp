#include "harness/against/shrink.h"

#include <algorithm>
#include <span>
#include <utility>

#include "harness/against/check.h"
#include "harness/against/job.h"
#include "harness/against/spirv_opt.h"
#include "harness/extensions.h"
#include "harness/load/text.h"
#include "harness/load/word_bytes.h"
#include "harness/reduce/shader.h"
#include "harness/reduce/spirv_module.h"
#include "harness/reduce/trials.h"

namespace shakedown::against {
namespace {

using replay::Case;

// Each trial that shows a hang takes this long.
constexpr std::chrono::seconds kPatienceInTrials(1);

class Pieces {
 public:
  explicit Pieces(const Case& whole) : text_(whole.shader) {
    if (whole.extension == "spv") module_ = reduce::Module::parse(text_);
    if (module_ && module_->blocks().size() == 1) {
      for (size_t index = 0; index < module_->code.size(); ++index) {
        if (module_->code[index].is(spv::Op::OpStore)) places.push_back(index);
      }
    }
    if (whole.extension.starts_with("spv")) return;
    for (const std::string_view line : loading::split(text_, "\n")) {
      if (line.starts_with("  { ") && line.ends_with(" }")) places.push_back(line.data() - text_.data());
    }
  }

  // The shader with these pieces and no other.
  std::string with_only(std::span<const size_t> kept) const {
    std::string text(text_);
    std::optional<reduce::Module> module = module_;
    for (size_t index = places.size(); index-- > 0;) {
      const size_t place = places[index];
      if (std::ranges::binary_search(kept, place)) continue;
      if (module) {
        module->code[place] = {spv::Op::OpNop};
      } else {
        text.erase(place, line_at(place).size() + 1);
      }
    }
    if (!module) return text;
    module->compact();
    module->remove_unless_needed(module->dead_results());
    module->compact();
    return module->bytes();
  }

  // The piece that writes the variable with which a report of a wrong value starts.
  std::optional<size_t> named_by(const Finding& finding) const {
    if (module_ || finding.oracle != "behaviour") return std::nullopt;
    const std::string write = " " + finding.detail.substr(0, finding.detail.find_first_of(".[\n")) + " = ";
    const auto found = std::ranges::find_if(places, [&](size_t place) { return line_at(place).contains(write); });
    return found != places.end() ? std::optional(*found) : std::nullopt;
  }

  std::vector<size_t> places;  // Of bytes or instructions, in order.

 private:
  std::string_view line_at(size_t place) const { return text_.substr(place, text_.find('\n', place) - place); }

  std::string_view text_;
  std::optional<reduce::Module> module_;
};

class Shrinker {
 public:
  Shrinker(const Case& original, const reduce::CaseOptions& options)
      : original_(original), options_(options), state_{original} {
    best().options.on_step = nullptr;
    if (is_hang()) best().timeout = std::min<std::chrono::milliseconds>(original.timeout, kPatienceInTrials);
  }

  reduce::Reduction run() && {
    use_binary();
    shrink_flags();
    do {
      shrink_shader();
    } while (shrink_flags());
    if (is_stopped()) state_.end = reduce::Reduction::End::kStopped;
    if (best().options.behaviour.seed != 0) attempt([](Case& trial) { trial.options.behaviour.seed = 0; });
    const BehaviourOptions& inputs = best().options.behaviour;
    attempt([&](Case& trial) { trial.options.behaviour = {.seed = inputs.seed, .buffer = inputs.buffer}; });

    // Trials are impatient, so the result must stand up alone. To wait for a hang once more, there may be no time.
    best().timeout = original_.timeout;
    const bool is_unchanged = best().shader == original_.shader && best().against->name == original_.against->name;
    best() = is_unchanged || (is_hang() && is_stopped()) ? original_ : reduce::confirm(best()).value_or(original_);
    return std::move(state_);
  }

 private:
  Case& best() { return state_.best; }
  bool is_hang() const { return original_.finding->rule == "timeout"; }

  bool is_stopped() const {
    if (options_.on_progress) options_.on_progress(state_);
    return options_.should_stop && options_.should_stop();
  }

  // Only a defined run gives a wrong value, and only a valid shader reaches the target, so nothing else is asked.
  bool shows_bug(std::string_view shader) {
    ++state_.trials;
    return std::ranges::any_of(trials_.run(shader, std::nullopt).findings, [&](const Finding& finding) {
      return finding.signature() == original_.finding->signature();
    });
  }

  bool attempt(FunctionRef<void(Case&)> change) {
    if (is_stopped()) return false;
    Case changed = best();
    change(changed);
    trials_.use_settings_of(changed);
    if (!shows_bug(changed.shader)) return false;
    best() = std::move(changed);
    return true;
  }

  void use_binary() {
    if (best().extension != "spvasm") return;
    const Expected<Words> words = load(best().file_name(), best().shader);
    if (!words) return;
    attempt([&](Case& trial) {
      trial.shader = bytes_of(*words);
      trial.extension = "spv";
    });
  }

  bool shrink_flags() {
    const Target target = parse_target(best().against->name).value();
    if (target.kind != Target::Kind::kSpirvOpt) return false;
    OptimizerFlags flags(target.words);
    flags.spell_out_recipes(program_of(target).value_or(""));
    return reduce::try_edits(
        reduce::Pace::kHalving, [&] { return is_stopped(); }, [&] { return flags.passes.size(); },
        [&](size_t first, size_t size) {
          OptimizerFlags fewer = flags;
          fewer.passes.erase(fewer.passes.begin() + first, fewer.passes.begin() + first + size);
          const auto change = [&](Case& trial) { trial.against->name = Target{target.kind, fewer.words()}.name(); };
          if (fewer.passes.empty() || !attempt(change)) return false;
          flags = fewer;
          return true;
        });
  }

  void shrink_shader() {
    trials_.use_settings_of(best());
    reduce::reduce_shader(best().file_name(), best().shader, [&](std::string_view shader) { return shows_bug(shader); },
                          {.load = best().load,
                           .should_stop = [&] { return is_stopped(); },
                           .on_improvement = [&](std::string_view shader) { best().shader = shader; },
                           .validates_last = true});
  }

  const Case& original_;
  const reduce::CaseOptions& options_;
  reduce::Reduction state_;
  reduce::Trials trials_;
};

}  // namespace

std::vector<Case> failing_pieces(const Case& failing, const reduce::CaseOptions& options) {
  const Pieces pieces(failing);
  std::vector<size_t> rest = pieces.places;
  // The pieces are tried in this process, which an in-process target could take with it.
  const bool may_crash = find_in_process_target(failing.against->name) != nullptr;
  if (rest.size() < 2 || failing.finding->rule == "timeout" || may_crash) return {failing};
  const auto failure_of = [&](std::span<const size_t> kept) -> std::optional<Case> {
    if (options.should_stop && options.should_stop()) return std::nullopt;
    Case part = failing;
    part.shader = pieces.with_only(kept);
    part.finding.reset();
    std::vector<Finding> findings = examine_roughly(part).result.findings;
    if (findings.empty()) return std::nullopt;
    part.finding = std::move(findings.front());
    return part;
  };

  std::vector<Case> found;
  for (std::optional<Case> left = failing; left; left = rest.empty() ? std::nullopt : failure_of(rest)) {
    const std::optional<size_t> named = pieces.named_by(*left->finding);
    std::vector<size_t> suspects = rest;
    if (std::optional<Case> alone = named ? failure_of({&*named, 1}) : std::nullopt) {
      suspects = {*named};
      left = std::move(alone);
    }
    while (suspects.size() > 1) {
      std::span<const size_t> half = std::span(suspects).first(suspects.size() / 2);
      std::optional<Case> smaller = failure_of(half);
      if (!smaller) smaller = failure_of(half = std::span(suspects).subspan(half.size()));
      if (!smaller) break;
      suspects = std::vector(half.begin(), half.end());
      left = std::move(smaller);
    }
    // Only the piece that is left is worth the search for its pass.
    if (left->finding->pass == Target{Target::Kind::kSpirvOpt}.kind_name()) {
      left->finding.reset();
      const std::vector<Finding> findings = examine(*left).result.findings;
      if (!findings.empty()) left->finding = findings.front();
    }
    if (left->finding) found.push_back(std::move(*left));
    const auto is_suspect = [&](size_t place) { return std::ranges::binary_search(suspects, place); };
    // A target that fails with no piece at all would fail on each.
    if (std::erase_if(rest, is_suspect) == 0 || (found.size() == 2 && failure_of({}))) break;
  }
  return found;
}

reduce::Reduction shrink(const Case& original, const reduce::CaseOptions& options) {
  return Shrinker(original, options).run();
}

}  // namespace shakedown::against
