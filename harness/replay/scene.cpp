#include "harness/replay/scene.h"

#include <unistd.h>

#include <csignal>

#include "core/ssa/print.h"
#include "core/tree/print.h"
#include "harness/campaign/board.h"
#include "harness/isolation.h"
#include "harness/shared_memory.h"
#include "harness/step_watcher.h"

namespace shakedown::replay {
namespace {

constexpr size_t kMaxPrintedBytes = size_t{64} << 20;

struct SharedScene {
  uint64_t run;
  campaign::BoardText<kMaxPrintedBytes> before;
  campaign::BoardText<kMaxPrintedBytes> after;
};

class Photographer : public StepWatcher {
 public:
  Photographer(std::string_view step, SharedScene& scene) : step_(step), scene_(scene) {}

  void started(std::string_view step) override {
    is_in_step_ = step == step_;
    if (!is_in_step_) return;
    ++scene_.run;
    scene_.before.set("");
    scene_.after.set("");
  }
  void before(ShaderView shader) override {
    if (is_in_step_) scene_.before.set(printed(shader));
  }
  void after(ShaderView shader) override {
    if (is_in_step_) scene_.after.set(printed(shader));
  }
  void failed() override {
    if (is_in_step_) _exit(0);
  }

 private:
  static std::string printed(ShaderView shader) {
    return shader.visit([](const auto& form) { return to_string(form); });
  }

  std::string_view step_;
  SharedScene& scene_;
  bool is_in_step_ = false;
};

class Trap : public StepWatcher {
 public:
  Trap(std::string_view step, uint64_t run) : step_(step), runs_left_(run) {}

  void started(std::string_view step) override {
    if (step != step_ || runs_left_ == 0) return;
    if (--runs_left_ == 0) raise(SIGTRAP);
  }

 private:
  std::string_view step_;
  uint64_t runs_left_;
};

}  // namespace

bool has_scene(const Finding& finding) {
  return find_pass(finding.pass) != nullptr && finding.rule != "timeout" && finding.rule != "out-of-memory";
}

Scene look_at(const Case& replayed, std::string_view step) {
  const SharedMemory<SharedScene> scene;
  Case watched = replayed;
  watched.options.on_step = announce_step;
  run_isolated(
      1, isolation_for(replayed),
      [&](size_t) {
        Photographer photographer(step, *scene);
        return run_here(watched);
      },
      [](size_t, const CheckResult&) {});
  return {scene->run, std::string(scene->before.get()), std::string(scene->after.get())};
}

CheckResult run_with_trap(const Case& replayed, std::string_view step, uint64_t run) {
  Trap trap(step, run);
  if (run == 0) raise(SIGTRAP);
  return run_here(replayed);
}

}  // namespace shakedown::replay
