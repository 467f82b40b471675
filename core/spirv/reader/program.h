// The functions of one entry point.
//
// A parameter of the IR has one exact type and storage, where one SPIR-V pointer type may cover several: a row-major
// and a column-major matrix, or a uniform and a storage buffer. So a function is read once for each list of parameters
// that its calls need, which for nearly all functions is once.

#pragma once

#include <deque>
#include <map>

#include "core/spirv/reader/frame.h"

namespace shakedown::spirv::reader {

// How one argument travels. The result, if there is one, is a last reference.
struct Parameter {
  enum class Kind : uint8_t {
    kReference,
    kValue,  // In a place that the callee only reads. An image or a sampler is one too.
    kPair,   // The image of an OpSampledImage; the next parameter is its sampler.
  };

  Kind kind;
  const Type* type;
  Storage storage;

  bool operator==(const Parameter&) const = default;
};

struct Instance {
  Instructions code;
  std::vector<Parameter> parameters;
  ssa::Function* function;
};

class Program {
 public:
  explicit Program(Declarations& declarations) : declarations_(declarations) {}

  Declarations& declarations() const { return declarations_; }

  // Reads the function into the shader's entry point, and then all that it calls.
  void read(Id entry_function);

  // Its body is read later.
  ssa::Function& callee(Id id, std::vector<Parameter> parameters);

  // Null unless the id is a Private variable for an image or a sampler. Only one function can use each.
  HandleVariable* private_handle(Id id, const ssa::Function& user);
  bool is_private_handle(Id id) const;

  // The one that was declared or finished last, which need not be the one that is being read.
  ssa::Function& latest_function() const { return *latest_function_; }

 private:
  struct PrivateHandle {
    const ssa::Function* user;
    HandleVariable variable;
  };

  // A function with all that it calls.
  struct Extent {
    uint32_t height = 0;        // Of the longest chain of calls; 0 while it is being measured.
    uint64_t instructions = 0;  // If every call were inlined.
  };

  Extent check_calls(Id function, uint32_t depth);

  Declarations& declarations_;
  std::deque<Instance> instances_;
  std::map<Id, std::vector<const Instance*>> instances_by_id_;
  std::map<Id, Extent> extents_;
  std::map<Id, PrivateHandle> private_handles_;
  ssa::Function* latest_function_ = nullptr;
};

// In function.cpp.
void read_function(Program& program, const Instance& instance);

// In open_constants.cpp. Computes those that the function uses, at its start.
void read_open_constants(Frame& frame, const Instance& instance);

// In calls.cpp. Gives a meaning to each OpFunctionParameter, and returns the place for the result, if there is one.
Variable* read_parameters(Frame& frame, const Instance& instance);

}  // namespace shakedown::spirv::reader
