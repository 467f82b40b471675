// A deref in terms of SPIR-V ids, from which an access chain is made.

#pragma once

#include <vector>

#include "core/spirv/writer/section.h"
#include "core/types/variable.h"

namespace shakedown::spirv::writing {

struct Place {
  struct Step {
    uint32_t constant = 0;
    ValueType index_type = {};  // Void if `constant` is the index.
    Id index = 0;

    bool is_dynamic() const { return !index_type.is_void(); }
    bool operator==(const Step&) const = default;
  };

  Place child(Step step) const {
    Place inner = *this;
    inner.steps.push_back(step);
    inner.type = &type->child(step.constant);
    return inner;
  }

  bool is_physical() const { return storage == Storage::kPhysicalBuffer; }
  bool operator==(const Place&) const = default;

  Id root = 0;             // A variable or a parameter; or, for a physical buffer, a 64-bit address.
  bool is_global = false;  // Every function can name the root.
  bool non_uniform = false;
  Storage storage = {};
  const Type* root_type = nullptr;
  const Type* type = nullptr;
  std::vector<Step> steps = {};
};

}  // namespace shakedown::spirv::writing
