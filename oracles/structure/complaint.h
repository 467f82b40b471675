// How the parts of the structure oracle fail. check_structure() catches it.

#pragma once

#include <string_view>

#include "core/alloc/fields.h"
#include "oracles/finding.h"

namespace shakedown::structure {

struct Complaint {
  const char* rule;
  const alloc::Object* where;
  const char* what;
};

inline void require(bool holds, const char* rule, const alloc::Object& where, const char* what) {
  if (!holds) throw Complaint{rule, &where, what};
}

// `printed` is the IR, with the complaint as a note.
Finding finding_of(const Complaint& complaint, std::string_view printed);

}  // namespace shakedown::structure
