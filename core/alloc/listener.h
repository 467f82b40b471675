// Lets a tool hear of every block that one thread makes and frees. With no listener, it costs a test of one pointer.

#pragma once

#include "core/alloc/header.h"

namespace shakedown::alloc {

// It listens on the thread that made it, for as long as it lives. Of several, only the newest hears.
class Listener {
 public:
  Listener();
  virtual ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  // The block has no layout yet. `owner` is the one that was asked for, even if it is frozen and so has refused.
  virtual void made(const Header& block, const Header* owner) = 0;

  // Its header still names its last owner.
  virtual void freed(const Header& block) = 0;

 private:
  Listener* outer_;
};

}  // namespace shakedown::alloc
