// Variables of the tree IR.
//
// Their types carry no layout, only what the source declared, so that a struct is one type inside a block and outside
// it. A member of a block may have an `offset`, and the decorations RowMajor (for every matrix inside it) and
// Alignment. Booleans keep their type in a block, where they take 32 bits. No struct holds a handle.
//
//   Storage          Type                                Decorations
//   uniform, buffer  a block, or arrays of one           DescriptorSet, Binding
//   uniform          any other: a uniform with no block  DescriptorSet, Binding, Offset; laid out by std140
//   push constant    a block
//   handle           image, sampler, or arrays of one    DescriptorSet, Binding
//   handle           atomic counter, or arrays of one    DescriptorSet, Binding, Offset: a word of that storage buffer
//   input, output    any, blocks included                Location or BuiltIn, on the variable or on every member
//
// The members of gl_PerVertex are variables of their own: gl_in[i].gl_Position is element i of one.

#pragma once

#include <cstdint>

#include "core/types/variable.h"

namespace shakedown::tree {

// How a parameter is passed. A handle is passed by reference; any other value is copied in, out, or both.
enum class Direction : uint8_t { kIn, kOut, kInOut };

// GLSL's `shared` and `packed` are std140 here.
enum class Packing : uint8_t { kStd140, kStd430, kScalar };

// The `initializer` of a uniform is only its value until the application sets one.
struct Variable : shakedown::Variable {
  using shakedown::Variable::Variable;

  // For an image, whose type has none, so that it can be passed to a function.
  spv::ImageFormat format = spv::ImageFormat::Unknown;

  // Set when a built-in that is an array of this many floats (for each vertex, if it is arrayed) has been given the
  // type of a vector, or of an array of vec4. The floats come in order, and those past the last are never used.
  uint32_t packed_length = 0;

  Direction direction = Direction::kIn;
  Packing packing = Packing::kStd140;

  // Internal: these seven are what linking needs to know of the source.
  bool has_declared_location = false;
  bool has_declared_binding = false;
  bool is_statically_used = false;
  bool is_statically_written = false;
  bool has_implicit_length = false;  // Its largest index sized it.
  uint8_t declared_precision = 0;    // These two are numbers of the front end's, only to be compared.
  uint8_t declared_layout = 0;

  // Adds the decoration, or changes its operand.
  void decorate(spv::Decoration kind, uint32_t operand = Decoration::kNoOperand,
                alloc::Site site = alloc::Site::current());
};

}  // namespace shakedown::tree
