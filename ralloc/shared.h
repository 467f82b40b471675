// State that threads share, and the one lock that guards it. No allocation takes the lock unless it makes a root.

#pragma once

#include <mutex>

#include "ralloc/sanitizers.h"

namespace shakedown::ralloc {

class Lock {
 public:
  Lock() { mutex.lock(); }
  ~Lock() { mutex.unlock(); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

  static constinit inline std::recursive_mutex mutex;

 private:
  OwnWork work_;
};

// Made on first use and never destroyed, as the program's own constructors and destructors allocate and free.
template <class T>
class Shared {
 public:
  T& operator*() { return *(value_ != nullptr ? value_ : value_ = new T()); }
  T* operator->() { return &**this; }

 private:
  T* value_ = nullptr;
};

}  // namespace shakedown::ralloc
