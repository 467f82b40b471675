// Writes random GLSL statements. The generator fills functions with them, and the mutator adds them to any shader.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/glsl/expressions.h"

namespace shakedown::fuzz::glsl {

struct Parameter {
  std::string_view qualifier;  // "in", "out" or "inout".
  Type type;
};

struct Function {
  std::string name;
  std::optional<Type> result = {};
  std::vector<Parameter> parameters = {};
};

class Statements {
 public:
  Statements(Swarm& swarm, Expressions& expressions) : swarm_(swarm), expressions_(expressions) {}

  // Writes up to `count` statements, counting those inside others.
  void write(int count);

  void declare(const Type& type);
  void call(const Function& callee);
  void observe(const Place& place);
  void observe_constants();
  void line(std::string_view statement);
  std::string new_name(char initial);

  std::string text;
  int indent = 1;
  unsigned next_name = 0;

  // What a mutator does not know it leaves unset, and statements that need it are not written.
  std::vector<Type> types;
  std::vector<Function> callees;
  const Function* function = nullptr;
  bool may_discard = false;
  std::function<std::string(Numeric, bool in_buffer)> new_output;

 private:
  void run(int count);
  void block(std::string_view opening, std::string_view closing = "}");
  std::optional<Place> writable_place();
  void declaration();
  void assignment();
  void compound_assignment();
  void observation();
  void write_output(Numeric type, const std::string& value, bool is_exact);
  void atomic();
  void any_call();
  void selection();
  void multiway();
  void loop();
  void jump();

  Swarm& swarm_;
  Expressions& expressions_;
  int budget_ = 0;
  int nesting_ = 0;
  bool in_loop_ = false;
  bool in_switch_ = false;
};

}  // namespace shakedown::fuzz::glsl
