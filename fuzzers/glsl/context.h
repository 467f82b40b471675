// What every part of the GLSL generator shares: the case's swarm and dialect, and what is in scope.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/glsl/dialect.h"
#include "fuzzers/glsl/types.h"
#include "fuzzers/swarm.h"

namespace shakedown::fuzz::glsl {

// A variable, or a part of one. Its integers and booleans have been written, so it can be read.
struct Place {
  enum class Access : uint8_t {
    kConstant,  // A constant expression.
    kReadOnly,
    kInterpolant,  // A fragment shader's input of floats.
    kVariable,     // What is written to it is seen only if it is copied to an output.
    kShared,       // Likewise, and it takes atomics.
    kOutput,
    kBuffer,
  };

  std::string text;
  Type type;
  Access access = Access::kVariable;
  unsigned limit = 0;  // If not 0, it is a loop's counter, which is at least 0 and less than this.

  bool is_writable() const { return access >= Access::kVariable; }
};

struct Parameter {
  std::string_view qualifier;  // "in", "const in", "out" or "inout".
  Type type;

  bool is_written() const { return qualifier.ends_with("out"); }
};

struct Function {
  std::string name;
  std::optional<Type> result = {};
  std::vector<Parameter> parameters = {};
  bool is_pure = false;  // It writes only its locals, so an expression may call it in any order.
};

class Interface;

// What code can name. A mutator knows less of it, and code that needs the rest is not written.
struct Surroundings {
  std::vector<Place> scope = {};
  std::vector<Function> callees = {};
  Interface* interface = nullptr;
};

class Context : public Swarm, public Surroundings {
 public:
  Context(uint64_t seed, const Dialect& written_in, Theme theme = Theme::kNone);

  bool offers(const Since& since) const { return dialect.offers(since); }
  bool is_in(Stage stage) const { return dialect.stage == stage; }

  // A letter and a number.
  std::string new_name(char initial);

  Numeric index_type() { return offers(kSince130) ? one_of({kInt, kUint}) : kInt; }
  Type matrix();

  // One of `types`, or a scalar or a vector.
  Type any_type();

  Dialect dialect;
  std::vector<Type> types;
  unsigned next_name = 0;
};

}  // namespace shakedown::fuzz::glsl
