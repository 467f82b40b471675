// What a generated shader shares with the pipeline: blocks, varyings, built-in variables and handles.
//
// Some of it is declared first and put in scope. The rest is declared when code asks for a new input or output.

#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/glsl/expressions.h"

namespace shakedown::fuzz::glsl {

class Interface {
 public:
  explicit Interface(Expressions& expressions) : e_(expressions), c_(expressions.context()) {}

  void declare_variables();

  std::string new_input(const Type& type);
  std::string new_input(Numeric type) { return new_input(Type::of(type)); }

  // A texture and a sampler can be combined only in the argument of a built-in function.
  std::string handle(const Type& type, bool may_be_combined = false);
  std::string new_counter();              // An atomic_uint.
  std::string new_scratch(Numeric type);  // A global that nothing else uses.

  // A statement that shows a value. One that sums shows every trip of a loop, and not only the last.
  std::string output(Numeric type, const std::string& value, bool sums);
  std::string new_buffer_member(const Type& type);

  void define(std::string_view macro);
  void require(std::string_view extension) { extensions_.emplace(extension); }

  // All that comes before the shader's own globals, with `structs` in their place.
  std::string text(std::string_view structs) const;

  // main must write these before it does anything else.
  std::vector<Place> unwritten;

  // The members of the blocks that declare_variables() made, but for run-time arrays.
  std::vector<Place> block_members;

 private:
  bool has_buffers() const { return c_.offers(kSince430); }
  std::string binding();
  void add_block();
  void add_sinks();

  // stage_variables.cpp
  std::string stage_layout();
  void add_varying(bool is_input);
  void add_built_ins();
  void add_distances();
  void add_stage_variable(std::string name, const Type& type, bool is_input, bool is_per_vertex);
  bool has_vertex_arrays(bool is_input) const;

  Expressions& e_;
  Context& c_;
  std::set<std::string_view> extensions_;
  std::string macros_;
  std::string declarations_;
  std::string inputs_;  // These three are the members of a block each.
  std::string uniforms_;
  std::string outputs_;
  std::vector<Place> sinks_;  // Where there are no buffers, outputs are added to these.
  unsigned next_binding_ = 3;
  unsigned next_counter_ = 0;
  unsigned input_locations_ = 0;
  unsigned output_locations_ = 0;
  bool has_push_constants_ = false;
};

}  // namespace shakedown::fuzz::glsl
