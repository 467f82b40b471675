// Ctrl-C, as a request to finish up.

#pragma once

#include <csignal>

namespace shakedown {

// Takes over SIGINT and SIGTERM while it lives.
class Interruptions {
 public:
  Interruptions() {
    arrived = 0;
    struct sigaction action = {};
    action.sa_handler = [](int) { arrived = 1; };
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, &old_interrupt_);
    sigaction(SIGTERM, &action, &old_terminate_);
  }
  ~Interruptions() {
    sigaction(SIGINT, &old_interrupt_, nullptr);
    sigaction(SIGTERM, &old_terminate_, nullptr);
  }
  Interruptions(const Interruptions&) = delete;
  Interruptions& operator=(const Interruptions&) = delete;

  static inline volatile std::sig_atomic_t arrived = 0;

 private:
  struct sigaction old_interrupt_ = {};
  struct sigaction old_terminate_ = {};
};

}  // namespace shakedown
