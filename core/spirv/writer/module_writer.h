// The state of one call of write(), apart from the function at hand.

#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "core/spirv/writer/declarations.h"
#include "core/spirv/writer/place.h"

namespace shakedown::spirv::writing {

// A function as it is written for one shape of arguments: see calls.cpp. An id that the caller passes is 0 here.
struct Instance {
  const ssa::Function* function;
  std::vector<Place> arguments;
  Id id;
};

class ModuleWriter {
 public:
  explicit ModuleWriter(const ssa::Shader& shader) : shader_(shader), declarations_(shader) {}

  std::vector<uint32_t> write();

  Declarations& declarations() { return declarations_; }
  Section& code() { return code_; }

  Id glsl_set();
  Id use_global(const Variable& variable);

  // An instance that is new is written once the function at hand is done.
  Id instance(const ssa::Function& function, std::vector<Place> arguments);

 private:
  struct Global {
    Id id = 0;
    bool is_used = false;
  };

  Section preamble();
  std::vector<Id> interface();
  void write_execution_modes(Section& section, Id entry_point) const;

  const ssa::Shader& shader_;
  Declarations declarations_;
  Section code_;
  Id glsl_set_ = 0;
  std::unordered_map<const Variable*, Global> globals_;
  std::deque<Instance> instances_;
  std::unordered_multimap<const ssa::Function*, const Instance*> instances_of_;
};

}  // namespace shakedown::spirv::writing
