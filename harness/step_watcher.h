// Lets a tool look at the shader on either side of each checked step.

#pragma once

#include <string_view>

#include "oracles/shader_view.h"

namespace shakedown {

// While one lives, every PassRunner on this thread tells it what happens.
class StepWatcher {
 public:
  StepWatcher() { current = this; }
  virtual ~StepWatcher() { current = nullptr; }
  StepWatcher(const StepWatcher&) = delete;
  StepWatcher& operator=(const StepWatcher&) = delete;

  virtual void started(std::string_view /*step*/) {}

  // Of the step that last started, if it is a pass. No oracle has yet seen the shader after it.
  virtual void before(ShaderView /*shader*/) {}
  virtual void after(ShaderView /*shader*/) {}

  virtual void failed() {}

  static inline thread_local StepWatcher* current = nullptr;
};

}  // namespace shakedown
