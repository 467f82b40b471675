#include "ralloc/call.h"

#include <string>

#include "ralloc/finding.h"
#include "ralloc/shared.h"

namespace shakedown::ralloc {

void Call::reject(const void* argument) const {
  const Object object = object_at(argument);
  if (!object) misuse("a pointer that is not from ralloc");
  if (object.block->is_alive()) {
    misuse(object.is_piece() ? "a linear child, which is not a block" : "a pointer into the middle of a block", object);
  }
  const Lock lock;
  report_and_halt("finding: dangling in " + std::string(function_) + ", which was given a freed block",
                  describe_stack("called in", *stack()) + describe_object("block", object) + describe_owners(object));
}

void Call::misuse(const char* what, const Object& object) const {
  const Lock lock;
  report_and_halt("error: " + std::string(function_) + " was given " + what,
                  describe_stack("called in", *thread.stacks.callers_of(frame_)) +
                      (object ? describe_object("block", object) : ""));
}

}  // namespace shakedown::ralloc
