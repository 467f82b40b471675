// What the analysis of declarations shares with that of statements and expressions.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "core/glsl/semantics/symbols.h"
#include "core/glsl/syntax/ast.h"
#include "core/tree/builder.h"

namespace shakedown::glsl {

// How the code so far has used a global. Expressions fill it in; redeclarations and linking read it.
struct Usage {
  Location first_use;
  Location first_write;

  // The largest constant index into the variable (key -1), or into each member of its block, while that had no size.
  std::map<int, uint32_t> largest_index;
};

struct CallSite {
  const tree::Function* caller;
  const tree::Function* callee;
  Location location;
};

struct Interface;  // What only declarations need to know of the stage, and of one unit.
struct UnitDefaults;

// The state of all the units of one stage.
struct Program {
  tree::Shader& shader;
  const alloc::Scratch& scratch;  // Owns the `constants`, and whatever else ends with the analysis.
  Interface& interface;

  // The initialisers of globals go here, and the entry point calls it first.
  tree::Function& initializers;

  // The values of the const variables whose initialisers are constant expressions. In the IR, such a variable is
  // assigned its expression like any other, so that the interpreter sees all the values that the expression may have.
  std::unordered_map<const tree::Variable*, const tree::Constant*> constants = {};

  std::unordered_set<const tree::Variable*> specialized = {};  // Those of the `constants` that are only defaults.

  std::unordered_map<const tree::Variable*, Usage> usage = {};
  std::unordered_set<const tree::Variable*> precise = {};
  std::unordered_set<const tree::Function*> precise_results = {};
  std::vector<CallSite> calls = {};  // Of the shader's own functions.
};

// The state of one unit.
struct Context {
  Program& program;
  const Language& language;
  UnitDefaults& defaults;

  // In the function that is being defined, or else in `program.initializers`.
  tree::Builder builder;
  SymbolTable symbols = {};

  TypeTable& types() const { return program.shader.types(); }
};

}  // namespace shakedown::glsl
