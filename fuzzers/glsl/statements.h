// Writes random GLSL statements. The generator fills functions with them, and the mutator adds them to any shader.

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fuzzers/glsl/expressions.h"

namespace shakedown::fuzz::glsl {

class Statements {
 public:
  explicit Statements(Expressions& expressions) : e_(expressions), c_(expressions.context()) {}

  // Writes up to `count` statements, counting those inside others.
  void write(int count);
  void line(std::string_view statement);

  Place declare(const Type& type);
  void fill(const Place& place, bool with_constants);  // Writes all of it, and reads none.
  void observe(const Place& place);
  void observe_constants();
  void observe_shape();
  void observe_expression();  // In pieces.cpp.
  void call(const Function& callee);

  std::string text;

  // If it is unknown, no statement returns from it.
  const Function* function = nullptr;

 private:
  void run(int count);
  bool has_outputs() const { return c_.interface != nullptr && (function == nullptr || !function->is_pure); }
  std::optional<Place> writable_place();
  std::string initializer(const Type& type);
  void declaration();
  void assignment();
  void compound_assignment();
  void observation();
  void write_output(Numeric type, const std::string& value, bool is_exact);

  // effects.cpp
  void side_effects();
  void keep_result(const Place& result, const std::string& value);
  void any_call();
  void atomic();
  void image_write();
  void barrier();
  void emission();

  // control_flow.cpp
  void block(std::string_view opening, std::string_view closing = "}", std::string_view first = {},
             std::string_view last = {});
  std::string condition();
  void selection();
  void multiway();
  void shadowing_block();
  void dead_block();
  void conditional_text();
  std::string draw_jump();
  void jump();

  // loops.cpp
  void loop();
  void search();

  Expressions& e_;
  Context& c_;
  int budget_ = 0;
  int indent_ = 1;
  int nesting_ = 0;
  int trips_ = 1;  // How often the loops around may run this code.
  bool in_loop_ = false;
  bool in_switch_ = false;
  bool may_continue_ = true;  // Not if that would skip the step of a counter.
  bool may_have_returned_ = false;
};

}  // namespace shakedown::fuzz::glsl
