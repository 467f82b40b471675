// Runs the variants of a case, cheaply. One child process serves trial after trial, and is replaced only when a trial
// has killed it or may have spoilt it.

#pragma once

#include <optional>
#include <string_view>

#include "harness/isolation.h"
#include "harness/replay/case.h"
#include "harness/shared_memory.h"

namespace shakedown::reduce {

// Cuts off a script's [test] section, whose draws take far longer than its passes. False if there is none.
bool drop_commands(replay::Case& script);

class Trials {
 public:
  Trials();
  ~Trials();
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;

  // Everything about the trials that follow but their shaders and passes. It costs a new child.
  void use_settings_of(const replay::Case& settings);

  CheckResult run(std::string_view shader, const std::optional<PassList>& passes);

  // With no pass and no planted fault. Its verdict says whether the shader itself is legal and has a defined run.
  CheckResult run_control(std::string_view shader, Roads roads);

  // Those that the latest trial ran on the last shader that it read, even if it crashed.
  PassList passes_run() const;

 private:
  struct Mailbox;

  static void note_step(std::string_view name);
  CheckResult send(std::string_view shader);
  CheckResult serve(size_t shader_size);

  static inline Mailbox* child_mailbox_ = nullptr;  // Set in a child.

  SharedMemory<Mailbox> mailbox_;
  replay::Case settings_;
  IsolatedChecker checker_;
  bool shares_symbolizer_ = false;
};

}  // namespace shakedown::reduce
