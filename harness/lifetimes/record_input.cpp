#include "harness/lifetimes/record_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/alloc/audit.h"
#include "core/spirv/reader.h"
#include "core/spirv/writer.h"
#include "harness/isolation.h"
#include "harness/lifetimes/recorder.h"
#include "harness/load/glsl_source.h"
#include "harness/own_road.h"
#include "harness/pass_runner.h"
#include "harness/piglit/script.h"
#include "passes/tree/passes.h"

namespace shakedown::lifetimes {
namespace {

constexpr std::string_view kTreeSweepStep = "sweep (tree)";
constexpr std::string_view kFreeTreeStep = "free_tree";

// The front end keeps each file's path in a block. It is given these instead, so that no size depends on a path.
class PathAliases {
 public:
  std::string alias_of(const std::string& path) {
    const size_t position = std::ranges::find(paths_, path) - paths_.begin();
    if (position == paths_.size()) paths_.push_back(path);
    return alias_at(position);
  }

  std::string with_paths(std::string text) const {
    for (size_t position = 0; position < paths_.size(); ++position) {
      const std::string alias = alias_at(position);
      for (size_t at = text.find(alias); at != std::string::npos; at = text.find(alias, at + paths_[position].size())) {
        text.replace(at, alias.size(), paths_[position]);
      }
    }
    return text;
  }

 private:
  static std::string alias_at(size_t position) { return fmt::format("<file {}>", position); }

  std::vector<std::string> paths_;
};

// Ends the work on an input.
struct Halt {
  std::string_view outcome;
  std::string_view step;
};

class InputRun {
 public:
  InputRun(const RecordOptions& options, size_t fatal_step) : options_(options), fatal_step_(fatal_step) {}

  InputRecord run(const Input& input) {
    InputEntry entry;
    std::string rejection;
    try {
      const Expected<void> done = take_roads(input);
      entry.detail = fmt::format("{}", fmt::join(roads_, " and "));
      if (!done) {
        entry.outcome = done.error().kind == Rejection::Kind::kInvalid ? kInvalid : kUnsupported;
        rejection = aliases_.with_paths(done.error().message);
      }
      end_shader(kNever);
    } catch (const Halt& halt) {
      end_shader(kCutShort);
      entry.outcome = record_.sites_with_breaches() > 0 ? kStopped : halt.outcome;
      entry.detail = fmt::format("in {}", halt.step);
    }
    alloc::take_trespasses();  // Undoes any write to a built-in, which the next input would see.
    entry.peak = record_.peak();
    record_.inputs = {std::move(entry)};
    return {std::move(record_), std::move(rejection)};
  }

 private:
  using Roots = std::vector<const alloc::Object*>;

  Expected<void> take_roads(const Input& input) {
    if (input.kind == Input::Kind::kScript) return take_script(input);
    if (input.kind != Input::Kind::kGlsl || options_.load.roads == Roads::kGlslang)
      return take_module(input, options_.load);

    const glsl::Source source = {input.path, input.contents};
    Expected<glsl::Compiled> compiled =
        in_either_flavour([&](glsl::Flavour flavour) { return front_end({&source, 1}, input.stage, flavour); });
    const bool is_too_large = compiled ? compiled->shader != nullptr && is_too_large_for_glslang(*compiled->shader)
                                       : is_past_a_limit(compiled.error());
    const Expected<void> ours = after_front_end(std::move(compiled));
    if (ours) roads_.emplace_back("own road");
    if (options_.load.roads == Roads::kOwn || (!ours && ours.error().kind == Rejection::Kind::kInvalid)) return ours;
    if (is_too_large || !take_module(input, ours ? options_.load : for_glslang_alone(options_.load))) return ours;
    roads_.emplace_back("glslang's road");
    return {};
  }

  Expected<void> take_script(const Input& input) {
    begin(kLoadStep);
    const Expected<piglit::Script> script = piglit::parse_script(input.path, input.contents);
    if (!script) return std::unexpected(script.error());
    for (const auto& [stage, sources] : script->shaders) {
      Expected<glsl::Compiled> compiled = front_end(sources, stage, glsl::Flavour::kOpenGl);
      if (compiled && compiled->link_error && script->test.link_error) continue;
      if (Expected<void> done = after_front_end(std::move(compiled)); !done) return done;
    }
    return {};
  }

  Expected<void> take_module(const Input& input, const LoadOptions& load_options) {
    begin(kLoadStep);
    const Expected<Words> words = load(input, load_options);
    const auto names = words ? spirv::entry_point_names(*words) : std::unexpected(words.error());
    if (!names) return std::unexpected(names.error());
    for (size_t entry_point = 0; entry_point < names->size(); ++entry_point) {
      begin_shader();
      begin(kReadStep);
      Expected<ssa::ShaderPtr> shader = spirv::read(*words, entry_point);
      end(shader ? Roots{shader->get()} : Roots());
      if (!shader) return std::unexpected(shader.error());
      take_ssa(std::move(*shader), spirv_schedule(options_.passes));
    }
    return {};
  }

  Expected<glsl::Compiled> front_end(std::span<const glsl::Source> sources, Stage stage, glsl::Flavour flavour) {
    const glsl::ParseOptions language = with_aliases(parse_options(stage, flavour, options_.load));
    begin_shader();
    std::vector<glsl::ast::UnitPtr> owned;
    std::vector<const glsl::ast::Unit*> units;
    for (const glsl::Source& source : sources) {
      begin(kParseStep);
      auto unit = glsl::parse({aliases_.alias_of(source.path), source.text, source.first_line}, language);
      if (!unit) {
        owned.clear();
        end({});
        return std::unexpected(unit.error());
      }
      units.push_back(owned.emplace_back(std::move(*unit)).get());
      end({units.begin(), units.end()});
    }
    begin(kFrontEndStep);
    Expected<glsl::Compiled> compiled = glsl::compile(units);
    owned.clear();
    end(compiled && compiled->shader ? Roots{compiled->shader.get()} : Roots());
    return compiled;
  }

  glsl::ParseOptions with_aliases(glsl::ParseOptions language) {
    language.include = [this, search = std::move(language.include)](glsl::Inclusion inclusion) {
      const std::string includer = aliases_.with_paths(std::string(inclusion.includer));
      inclusion.includer = includer;
      Expected<glsl::Source> source = search(inclusion);
      if (source) source->path = aliases_.alias_of(source->path);
      return source;
    };
    return language;
  }

  Expected<void> after_front_end(Expected<glsl::Compiled> compiled) {
    if (!compiled) return std::unexpected(compiled.error());
    if (!compiled->shader) return std::unexpected(rejection_of(*compiled->link_error));
    tree::ShaderPtr& tree = compiled->shader;
    run_passes(tree_schedule(options_.passes), *tree);

    begin(kTreeToSsa);
    Expected<ssa::ShaderPtr> shader = tree::tree_to_ssa(*tree);
    end(shader ? Roots{tree.get(), shader->get()} : Roots{tree.get()});
    begin(kFreeTreeStep);
    tree.reset();
    end(shader ? Roots{shader->get()} : Roots());
    if (!shader) return std::unexpected(shader.error());
    take_ssa(std::move(*shader), schedule_after_tree(options_.passes));
    return {};
  }

  void take_ssa(ssa::ShaderPtr shader, const Schedule& schedule) {
    run_passes(schedule, *shader);
    begin(kWriteStep);
    spirv::write(*shader);
    end({shader.get()});
    begin(kFreeStep);
    shader.reset();
    end({});
  }

  template <class Shader>
  void run_passes(const Schedule& schedule, Shader& shader) {
    run_schedule(schedule, [&](const Pass& pass) {
      begin(pass.sweeps && schedule.ir == Schedule::Ir::kTree ? kTreeSweepStep : pass.name);
      const bool has_changed = pass.run(shader);
      end({&shader}, pass.sweeps);
      return has_changed;
    });
  }

  void begin(std::string_view step) {
    if (++steps_ == fatal_step_) throw Halt{kCrashed, step};
    step_ = step;
    announce_step(step);
  }

  void end(const Roots& roots, bool sweeps = false) {
    if (!recorder_->end_step(step_, roots, sweeps)) throw Halt{kStopped, step_};
  }

  void begin_shader() {
    end_shader(kNever);
    recorder_.emplace();
  }

  void end_shader(std::string_view freed) {
    if (recorder_) record_ += recorder_->finish(freed);
    recorder_.reset();
  }

  const RecordOptions& options_;
  size_t fatal_step_;
  size_t steps_ = 0;
  std::string_view step_;
  std::optional<Recorder> recorder_;
  Record record_;
  PathAliases aliases_;
  std::vector<std::string_view> roads_;
};

}  // namespace

InputRecord record_input(const Input& input, const RecordOptions& options, size_t fatal_step) {
  return InputRun(options, fatal_step).run(input);
}

}  // namespace shakedown::lifetimes
