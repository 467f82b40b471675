// Writes random GLSL expressions of a given type. They have no side effects, and bind as tightly as a name does.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fuzzers/glsl/forms.h"
#include "fuzzers/glsl/types.h"
#include "fuzzers/swarm.h"

namespace shakedown::fuzz::glsl {

// A variable, or a part of one. Its integers and booleans have been written, so it can be read.
struct Place {
  std::string text;
  Type type;
  bool is_writable = true;
};

class Expressions {
 public:
  explicit Expressions(Swarm& swarm) : swarm_(swarm) {}

  // An integer or a boolean is exact. `depth` bounds the nesting of operations; at 0 there is none.
  std::string value(Numeric type, int depth);
  std::string object(const Type& type, int depth);

  // It may not be exact, so it is fit only for an output.
  std::string loose_value(Numeric type, int depth);

  std::string constant(Numeric type, Domain domain = Domain::kAny);
  std::string constant(const Type& type);

  // An integer that is less than `limit` in every component.
  std::string below(Numeric type, unsigned limit, int depth);
  std::string divisor(Numeric type, int depth);

  // One step into an aggregate, or all the way down to a scalar or a vector.
  Place part_of(const Place& place, size_t index);
  Place leaf_of(Place place);

  std::vector<Place> scope;
  std::function<std::string(Numeric)> new_input;  // If set, declares an input, and gives its name.

 private:
  // What the operands of one use of a pattern share.
  struct Use {
    Numeric result;
    Numeric integer;
    Numeric real;
    unsigned width;
    int depth;
  };

  const Form& draw_form(Numeric type, bool may_be_loose);
  std::string expand(const Form& form, Numeric type, int depth);
  std::string operand(char letter, const Use& use);
  std::string leaf(Numeric type);
  std::optional<Place> find_place(const std::function<bool(const Type&)>& is_wanted);
  std::string small_float(Numeric type, int depth);

  Swarm& swarm_;
  bool is_indexing_ = false;
};

}  // namespace shakedown::fuzz::glsl
