// Writes random GLSL expressions of a given type. They have no side effects, and bind as tightly as a name does.
//
// `depth` bounds the nesting of operations. At 0 there are only those that convert or guard a value.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "fuzzers/glsl/context.h"
#include "fuzzers/glsl/forms.h"

namespace shakedown::fuzz::glsl {

class Expressions {
 public:
  explicit Expressions(Context& context) : c_(context) {}

  // An integer or a boolean is exact.
  std::string value(Numeric type, int depth);

  // It may not be exact, so it is fit only for an output.
  std::string loose_value(Numeric type, int depth);

  // Of `type`, or of one that converts to it implicitly.
  std::string convertible(Numeric type, int depth);

  // Null if none fits the type.
  const Form* draw_form(std::span<const Form> forms, Numeric type, bool may_be_loose);
  std::string expand(std::string_view pattern, Numeric type, int depth);

  // operands.cpp: values that keep an operation defined.
  std::string constant(Numeric type, Domain domain = Domain::kAny);
  std::string constant_equal_to(int number);
  std::string below(Numeric type, unsigned limit, int depth);  // In every component, and not negative.
  std::string divisor(Numeric type, int depth);
  std::string for_remainder(const std::string& operand, Numeric type) const;
  std::string bit_field();
  std::string small_float(Numeric type, int depth);
  std::string exact_float(Numeric type, int depth);

  // aggregates.cpp
  std::string object(const Type& type, int depth);
  std::string constant(const Type& type);
  std::string constant_expression(const Type& type, int depth);

  // places.cpp
  std::optional<Place> find_place(
      FunctionRef<bool(const Type&)> is_wanted,
      FunctionRef<bool(const Place&)> is_allowed = [](const Place&) { return true; });
  Place part_of(const Place& place, size_t index);
  Place leaf_of(Place place);                                // A scalar or a vector.
  Place components_of(const Place& vector, unsigned count);  // None comes twice, so they can be written.
  std::string swizzle(Numeric vector, unsigned count);

  // shapes.cpp: the pattern of an algebraic rule, or a near miss of one.
  struct Shape {
    std::string text;
    Numeric type;
  };
  std::string shape(Numeric type, int depth, std::string_view first_operand = {});
  Shape loose_shape(int depth);

  // lookups.cpp
  std::string lookup(Numeric type, int depth);
  Type sampler_type();
  std::string image_write();  // A statement.

  Context& context() { return c_; }

  // In dead code, an int that may stand for any operand that has a guard.
  std::string unguarded;

 private:
  // What the operands of one use of a pattern share.
  struct Use {
    Numeric result;
    Numeric integer;
    Numeric real;
    unsigned width;
    int depth;
    std::optional<Type> aggregate = {};
  };

  std::string operation(Numeric type, int depth, bool may_be_loose);
  std::string operand(char letter, Use& use);
  std::string pure_call(const Type& result, int depth);  // Empty if there is no such function.
  std::string macro_use(Numeric type, int depth);
  std::string interpolated(Numeric type);
  std::string fitting_float(Numeric real, Numeric integer, int depth);

  bool drops_guard() { return !unguarded.empty() && !is_constant_ && c_.percent(70); }
  std::string leaf(Numeric type);
  Place descend(Place place, FunctionRef<bool(const Type&)> is_wanted);
  std::string index(unsigned length);
  std::string length(Numeric type);

  Type aggregate(bool may_hold_floats);
  std::string matrix(const Type& type, int depth);
  std::string pieces(Numeric scalar, unsigned count, int depth);
  std::string part_of_temporary(Numeric type, int depth);

  Context& c_;
  bool is_indexing_ = false;
  bool is_constant_ = false;  // A constant expression is being written.
};

}  // namespace shakedown::fuzz::glsl
