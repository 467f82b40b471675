// How the parts of the structure oracle fail. check_structure() catches it.

#pragma once

#include "core/alloc/fields.h"

namespace shakedown::structure {

struct Complaint {
  const char* rule;
  const alloc::Object* where;
  const char* what;
};

inline void require(bool holds, const char* rule, const alloc::Object& where, const char* what) {
  if (!holds) throw Complaint{rule, &where, what};
}

}  // namespace shakedown::structure
