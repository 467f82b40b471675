#include "harness/reduce/trials.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/support/limits.h"
#include "harness/pass_runner.h"
#include "harness/stack.h"

namespace shakedown::reduce {

struct Trials::Mailbox {
  // By their places in the table, which a child may have built at another address.
  struct Passes {
    void push_back(const Pass* pass) {
      if (size < items.size()) items[size++] = static_cast<uint32_t>(pass - all_passes().data());
    }
    PassList list() const {
      PassList passes(size);
      for (size_t index = 0; index < size; ++index) passes[index] = &all_passes()[items[index]];
      return passes;
    }

    size_t size;
    std::array<uint32_t, size_t{1} << 16> items;
  };

  bool is_control;
  Roads roads;  // Of a control.
  bool has_passes;
  Passes to_run;
  Passes run;
  std::array<char, limits::kFileBytes> shader;
};

bool drop_commands(replay::Case& script) {
  const size_t commands = script.shader.find("\n[test]");
  if (script.extension != "shader_test" || commands == std::string::npos) return false;
  script.shader.resize(commands + 1);
  return true;
}

Trials::Trials() : checker_([this](size_t shader_size) { return serve(shader_size); }) {}

Trials::~Trials() = default;

void Trials::use_settings_of(const replay::Case& settings) {
  settings_ = settings;
  checker_.dismiss();
}

CheckResult Trials::run(std::string_view shader, const std::optional<PassList>& passes) {
  mailbox_->is_control = false;
  mailbox_->has_passes = passes.has_value();
  mailbox_->to_run.size = 0;
  for (const Pass* pass : passes.value_or(PassList())) mailbox_->to_run.push_back(pass);
  return send(shader);
}

CheckResult Trials::run_control(std::string_view shader, Roads roads) {
  mailbox_->is_control = true;
  mailbox_->roads = roads;
  return send(shader);
}

PassList Trials::passes_run() const { return mailbox_->run.list(); }

CheckResult Trials::send(std::string_view shader) {
  // The leak checker is slow, and so is the symbolizer to start. Only a crash has a use for them.
  const bool is_crash = settings_.finding->oracle == "crash";
  if (is_crash && !std::exchange(shares_symbolizer_, true)) share_symbolizer();
  const size_t size = shader.copy(mailbox_->shader.data(), mailbox_->shader.size());
  IsolationOptions options = replay::isolation_for(settings_);
  options.watches_leaks = is_crash && settings_.finding->rule == "leak";
  CheckResult result = checker_.run(size, options);
  // Any other finding is about one shader's IR, which has gone. These touch what all shaders share.
  const auto spoils = [](const Finding& finding) {
    return finding.oracle == "crash" || finding.rule == "frozen" || finding.rule == "leak";
  };
  if (std::ranges::any_of(result.findings, spoils)) checker_.dismiss();
  return result;
}

void Trials::note_step(std::string_view name) {
  announce_step(name);
  if (child_mailbox_->is_control) return;
  if (name == kFrontEndStep || name == kReadStep) child_mailbox_->run.size = 0;
  if (const Pass* pass = find_pass(name)) child_mailbox_->run.push_back(pass);
}

CheckResult Trials::serve(size_t shader_size) {
  child_mailbox_ = &*mailbox_;
  replay::Case trial = settings_;
  trial.shader.assign(mailbox_->shader.data(), shader_size);
  trial.options.on_step = note_step;
  if (!mailbox_->is_control) {
    trial.options.passes = mailbox_->has_passes ? std::optional(mailbox_->to_run.list()) : std::nullopt;
    return replay::run_here(trial);
  }
  trial.faults.clear();
  trial.load.roads = mailbox_->roads;
  trial.options.passes.emplace();
  trial.options.validate_output = false;
  if (trial.finding->oracle != "conformance") {
    trial.options.heed_expectations = false;
    drop_commands(trial);
  }
  CheckResult result = replay::run_here(trial);
  // A finding would hide that there was no defined run.
  if (!result.cause.empty()) result.verdict = Verdict::kInconclusive;
  return result;
}

}  // namespace shakedown::reduce
